"""Check my run on costs that are not quadratic, and on runs that print only the change in θ."""

import numpy as np
import pytest

import ml_explorer as mx
from ml_explorer.model.regression.check import parts

rng = np.random.default_rng(0)
RAW = rng.uniform(-2, 4, (40, 2))
NUMBERS = 1 + RAW @ [1.2, -0.7] + rng.normal(size=40)
Y = (NUMBERS + rng.normal(size=40) > 1).astype(float)
X, M, ALPHA = np.column_stack([np.ones(40), RAW]), 40, 0.1


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def right(theta, x=X, alpha=ALPHA):
    return theta - alpha / M * x.T @ (sigmoid(x @ theta) - Y)


def in_place(theta):
    for j in range(3):
        theta[j] = right(theta)[j]
    return theta


def loop(update, steps=30, start=(0.0, 0.0, 0.0)):
    history = [np.array(start)]
    with np.errstate(all="ignore"):
        for _ in range(steps):
            history.append(update(history[-1].copy()))
    return np.array(history)


def check(history, alpha=ALPHA, loss="logistic", x=RAW, **options):
    y = Y if loss == "logistic" else NUMBERS
    return mx.fit(x, y, loss=loss, scaling="none", alpha=alpha, history=history.round(6), **options).check


def counted(history, gap):
    return np.column_stack([np.arange(len(history)), history])[::gap]


def cost(history):
    h = sigmoid(history @ X.T)
    return -(Y * np.log(h) + (1 - Y) * np.log(1 - h)).mean(axis=1)


RIGHT = {
    "every step": lambda: loop(right),
    "with a counter": lambda: counted(loop(right, 3000), 500),
    "every hundredth": lambda: loop(right, 600)[::100],
    "the last only": lambda: loop(right, 50)[-1:],
    "J only": lambda: cost(loop(right)),
    "another start": lambda: loop(right, start=(0.3, -0.2, 0.5)),
}


@pytest.mark.parametrize("alpha", [ALPHA, None])
@pytest.mark.parametrize("style", RIGHT)
def test_a_right_logistic_run_is_right(style, alpha):
    assert check(RIGHT[style](), alpha)["verdict"] == "right"


SLIPS = {
    "not-simultaneous": in_place,
    "no-mean": lambda t: right(t, alpha=ALPHA * M),
    "wrong-sign": lambda t: right(t, alpha=-ALPHA),
    "no-sigmoid": lambda t: t - ALPHA / M * X.T @ (X @ t - Y),
    "mirrored-sigmoid": lambda t: t - ALPHA / M * X.T @ (sigmoid(-X @ t) - Y),
    "squared-gradient": lambda t: t - ALPHA / M * X.T @ ((h := sigmoid(X @ t)) * (1 - h) * (h - Y)),
    "no-x": lambda t: t - ALPHA * np.mean(sigmoid(X @ t) - Y),
    "skipped-row": lambda t: t - ALPHA / M * X[1:].T @ (sigmoid(X @ t) - Y)[1:],
    "broadcast": lambda t: t - ALPHA / M * (X.T @ (sigmoid(X @ t)[:, None] - Y)).mean(axis=1),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_each_slip_is_named(slip):
    found = check(loop(SLIPS[slip], 12))
    assert (found["verdict"], found["slips"]) == ("wrong", [slip])


def test_an_unknown_slip_is_placed():
    history = loop(right)
    history[9:] *= 1.01
    assert check(history) == {"verdict": "wrong", "step": 9, "slips": []}


def test_ridge_and_the_other_costs():
    shrunk = loop(lambda t: right(t) - ALPHA * 3 / M * t * [0, 1, 1])
    assert check(shrunk, ridge=3.0)["verdict"] == "right"
    huber = loop(lambda t: t - ALPHA / M * X.T @ np.clip(X @ t - NUMBERS, -0.5, 0.5))
    assert check(huber, loss="huber", delta=0.5)["verdict"] == "right"
    absolute = loop(lambda t: t - ALPHA / M * X.T @ np.sign(X @ t - NUMBERS), 300)
    assert check(absolute, loss="absolute")["verdict"] == "right"
    assert check(counted(absolute[:20], 1), loss="huber", delta=0.5)["verdict"] == "wrong"


def test_a_chaotic_right_run_is_not_accused():
    wide = X * [1, 30, 30] + [0, 60, 60]
    x, y = wide.astype(np.float32), Y.astype(np.float32)
    history = loop(lambda t: t - 0.001 * (x.T @ (sigmoid(x @ t.astype(np.float32)) - y)) / 4, 300)
    assert check(history, 0.01, x=wide[:, 1:])["verdict"] != "wrong"


def test_a_run_too_long_to_follow_is_undecided(monkeypatch):
    monkeypatch.setattr(parts, "_MOST_LOOPED_STEPS", 500)
    assert check(RIGHT["with a counter"]())["verdict"] == "undecided"


@pytest.mark.parametrize(("loss", "alpha"), [("squared", ALPHA), ("squared", None), ("logistic", None)])
@pytest.mark.parametrize("shown", [np.positive, np.negative, np.abs])
def test_a_run_that_prints_only_the_change_in_theta_is_right(shown, loss, alpha):
    update = right if loss == "logistic" else lambda t: t - ALPHA / M * X.T @ (X @ t - NUMBERS)
    assert check(shown(np.diff(loop(update, 12), axis=0)), alpha, loss)["verdict"] == "right"

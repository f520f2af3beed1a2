"""Every slip is made by a really buggy loop."""

import io

import numpy as np
import pytest

from ml_explorer.common.text import InputError
from ml_explorer.files.theta_history import history_from, history_from_text
from ml_explorer.model.core.solution import solve
from ml_explorer.model.regression.check import diagnosis, student_path, with_student_run
from ml_explorer.model.regression.runs import run
from tests.oracles import scene_of

rng = np.random.default_rng(0)
RAW = np.column_stack([rng.uniform(2, 9, 47), rng.integers(1, 6, 47)])
Y = 3 + RAW @ [1.2, -0.7] + rng.normal(size=47)
M, ALPHA = len(Y), 0.01


def with_ones(features):
    return np.column_stack([np.ones(M), features])


def loop(update, x=None, steps=200, start=None):
    x = with_ones(RAW) if x is None else x
    history = [np.zeros(x.shape[1]) if start is None else start]
    with np.errstate(all="ignore"):
        for _ in range(steps):
            history.append(update(history[-1].copy(), x))
    return np.array(history)


def right(theta, x):
    return theta - ALPHA / M * x.T @ (x @ theta - Y)


def in_place(theta, x):
    for j in range(len(theta)):
        theta[j] -= ALPHA / M * np.sum((x @ theta - Y) * x[:, j])
    return theta


def printed(history, form="%.4f"):
    text = io.StringIO()
    np.savetxt(text, history, form)
    return text.getvalue()


def check(text, alpha=ALPHA, scaling="none"):
    scene = with_student_run(scene_of(RAW, Y, alpha=alpha, scaling=scaling), history_from_text(text))
    return diagnosis(solve(scene))


BUGS = {
    "not-simultaneous": lambda: loop(in_place),
    "no-mean": lambda: loop(lambda t, x: t - ALPHA * x.T @ (x @ t - Y), steps=400),
    "doubled": lambda: loop(lambda t, x: t - ALPHA * 2 / M * x.T @ (x @ t - Y)),
    "halved": lambda: loop(lambda t, x: t - ALPHA / (2 * M) * x.T @ (x @ t - Y)),
    "wrong-sign": lambda: loop(lambda t, x: t - ALPHA / M * x.T @ (Y - x @ t)),
    "no-x0": lambda: loop(right, RAW),
    "scaling": lambda: loop(right, with_ones((RAW - RAW.mean(axis=0)) / np.ptp(RAW, axis=0))),
    "other-alpha": lambda: loop(lambda t, x: t - 0.003 / M * x.T @ (x @ t - Y)),
    "unknown": lambda: loop(lambda t, x: t - ALPHA / M * x.T @ np.sign(x @ t - Y)),
}


@pytest.mark.parametrize("form", ["%.4f", "%.5g", "%.17g"])
@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("slip", BUGS)
def test_each_slip_is_named_at_its_first_step(slip, first, form):
    found = check(printed(BUGS[slip]()[first:], form))
    assert found.slips == (slip,)
    assert found.record.steps[found.first_wrong] == 1


@pytest.mark.parametrize("slip", ["not-simultaneous", "no-mean", "wrong-sign", "no-x0", "scaling"])
def test_slips_are_found_without_being_told_alpha(slip):
    found = check(printed(BUGS[slip]()), alpha=None)
    assert (found.slips, found.alpha) == ((slip,), pytest.approx(ALPHA))


def test_numpys_default_deviation_and_two_slips_at_once():
    history = loop(right, with_ones((RAW - RAW.mean(axis=0)) / RAW.std(axis=0)))
    assert check(printed(history), scaling="standard").scaling == "population"
    assert check(printed(loop(in_place)), scaling="standard").slips == ("not-simultaneous", "scaling")


def test_a_run_that_goes_wrong_later_is_caught_there():
    history = loop(right)
    history[57:] += 0.01
    found = check(printed(history))
    assert (found.slips, found.record.steps[found.first_wrong]) == (("unknown",), 57)


GOOD = loop(right, steps=300)
FORMS = {
    "four decimals": printed(GOOD),
    "without the start": printed(GOOD[1:]),
    "two decimals": printed(GOOD, "%.2f"),
    "from a random start": printed(loop(right, start=rng.normal(size=3))),
    "transposed": printed(GOOD.T),
    "numpy": str(GOOD),
    "repr": repr(GOOD),
    "lists": str(GOOD.round(6).tolist()),
    "list of arrays": str(list(GOOD)),
    "column vectors": "\n".join(str(row[:, None]) for row in GOOD),
    "csv": "theta0,theta1,theta2\n" + printed(GOOD, "%.6f,%.6f,%.6f"),
    "log with J": "\n".join(
        f"Iteration {k}: theta0={a:.4f} theta1={b:.4f} theta2={c:.4f} J=1.5"
        for k, (a, b, c) in enumerate(GOOD[1:])
    ),
    "every 50th": "Running 300 iterations\n"
    + "\n".join(f"{k} {GOOD[k].round(5)}" for k in range(50, 301, 50)),
    "octave echo": "\n".join("theta =\n\n" + printed(row, "   %.6f") for row in GOOD[1:]),
    "octave scaled": "h =\n\n   1.0e-02 *\n\n" + printed(GOOD * 100),
    "octave columns": f"h =\n\n Columns 1 through 2:\n\n{printed(GOOD[:, :2])}\n"
    f" Column 3:\n\n{printed(GOOD[:, 2])}",
}


@pytest.mark.parametrize("alpha", [ALPHA, None])
@pytest.mark.parametrize("form", FORMS)
def test_a_right_run_is_not_accused_however_it_is_printed(form, alpha):
    found = check(FORMS[form], alpha)
    assert (found.slips, found.first_wrong, found.alpha) == ((), None, pytest.approx(ALPHA))


@pytest.mark.parametrize("history", [GOOD, GOOD.round(4), GOOD.astype(np.float32), list(GOOD[:, :, None])])
def test_arrays_lie_on_the_right_path(history):
    solution = solve(with_student_run(scene_of(RAW, Y, scaling="none"), history_from(history)))
    assert diagnosis(solution).slips == ()
    assert student_path(solution) == pytest.approx(run(solution).thetas, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("import os; os.remove('x')", "no numbers"),
        ("1 2 3\n1 2\n1 2 3\n", "Line 2 has 2"),
        (str(np.zeros((2000, 3))), "left steps out"),
        ("0.1 0.2 0.3 0.4 0.5 0.6 0.7\n" * 9, "3 parameters"),
        ("nan nan nan", "not a number"),
    ],
)
def test_bad_histories_are_explained(text, cause):
    with pytest.raises(InputError, match=cause):
        check(text)


@pytest.mark.parametrize("alpha", [ALPHA, None])
@pytest.mark.parametrize(
    "shown", [np.s_[::100], np.s_[1::50], np.s_[10::10], np.s_[:, [1, 2, 0]], np.s_[::20, [1, 2, 0]]]
)
def test_a_right_run_printed_in_part_or_with_its_intercept_last_is_not_accused(shown, alpha):
    found = check(printed(loop(right, steps=600)[shown]), alpha)
    assert (found.slips, found.alpha) == ((), ALPHA)

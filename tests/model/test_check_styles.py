"""No right run, however it is printed, is called wrong."""

import os
import shutil
import subprocess

import numpy as np
import pytest

from ml_explorer.files.theta_history import history_from_text
from ml_explorer.model.core.solution import solve
from ml_explorer.model.regression.check import diagnosis
from tests.oracles import scene_of

# {t} is all of θ, {w} is θ without its intercept {b}, {g} is the gradient and {v} a numpy column.
STYLES = [
    "{t}",
    "{j}",
    "{i} {t}",
    "{i},{j}",
    "{j} {t}",
    "{i}\t{w}\t{b}\t{j}",
    "[{t}]\n{j}",
    "{v}",
    "{a} {j}",
    "Iteration {i}: Cost {j}",
    "Cost after iteration {i}: {j}",
    "Epoch [{i}/5000], Loss: {j}, lr=0.1",
    "Iteration {i}: Cost {j} dj_dw: [{g}] w: [{w}], b:{b}",
    "step {i}\ntheta = {v}\nJ(θ) = {j}",
    "w, b: {w} {b}",
    "m = {w}, c = {b}, loss = {j}",
    "θ0={b} θ1={w}",
    "After {i} iterations, theta is {a}",
    "iter {i} | gradient {g}",
    "12:00:01 INFO it={i} theta={a} time=0.25s",
    "第{i}次迭代，损失：{j}，权重：{w}，偏置：{b}",
    "疊代 {i} 次 代價={j}",
    "weights {w}",
]
FORMATS = [".0f", ".1f", ".2f", ".4f", ".8f", ".2g", ".5g", ".1e", ".3e", ""]
SCALINGS = {
    "none": lambda x: x,
    "standard": lambda x: (x - x.mean(axis=0)) / x.std(axis=0, ddof=1),
    "population": lambda x: (x - x.mean(axis=0)) / x.std(axis=0),
}


def judged(x, y, text, **options):
    return diagnosis(solve(scene_of(x, y, **options).but(check=history_from_text(text))))


def descent(x, y, alpha, start, steps):
    """(θ, J, gradient) at the start and after each step."""
    theta = start
    for _ in range(steps + 1):
        errors = x @ theta - y
        gradient = x.T @ errors / len(y)
        yield theta, errors @ errors / (2 * len(y)), gradient
        theta = theta - alpha * gradient


def line(style, counter, theta, cost, gradient, form=".6g", cost_form=".6g"):
    def spelt(values):
        return " ".join(format(value, form) for value in values.tolist())

    return style.format(
        i=counter,
        t=spelt(theta),
        w=spelt(theta[1:]),
        b=spelt(theta[:1]),
        g=spelt(gradient),
        j=format(float(cost), cost_form),
        a=theta,
        v=theta[:, None],
    )


def some_right_run(seed):
    chance = np.random.default_rng(seed)

    def any_of(*choices):
        return choices[chance.integers(len(choices))]

    count, features = any_of(5, 10, 20, 47, 100), any_of(1, 1, 2, 3)
    raw = chance.uniform(0, any_of(1, 10, 100), (count, features))
    y = any_of(1, 100) * (3 + raw @ chance.normal(size=features) + chance.normal(size=count))
    scaling = any_of("none", "none", "standard", "population")
    x = np.column_stack([np.ones(count), SCALINGS[scaling](raw)])
    alpha = float(f"{any_of(0.002, 0.05, 0.5, 1.2) / np.linalg.eigvalsh(x.T @ x / count)[-1]:.1g}")
    start = any_of(0, 0, 0, 0.01, 1) * chance.normal(size=features + 1)
    number = any_of(np.float64, np.float64, np.float32)
    gap = any_of(1, 1, 1, 7, 10, 100)
    steps = gap * any_of(3, 10, 30)
    states = list(descent(x.astype(number), y.astype(number), alpha, start.astype(number), steps))

    first = any_of(0, 1, gap)
    even = list(range(first, steps + 1, gap))
    shown = any_of(even, even, even, [*even, steps], [steps], sorted({1, 2, steps // 2, steps}))
    style, forms = STYLES[seed % len(STYLES)], (any_of(*FORMATS), any_of(*FORMATS))
    behind, cost_behind, cost_factor = any_of(0, min(first, 1)), any_of(0, 1), any_of(1, 1, 2)
    lines = [
        line(
            style,
            k - behind,
            states[k][0],
            cost_factor * states[max(k - cost_behind, 0)][1],
            states[k][2],
            *forms,
        )
        for k in shown
    ]
    text = any_of("", f"Loaded {count} rows\nalpha = {alpha}\n") + "\n".join(lines) + any_of("", "\nDone.")
    options = {
        "alpha": any_of(alpha, alpha, alpha, None),
        "scaling": any_of(scaling.replace("population", "standard"), "none"),
    }
    return raw, y, text, options


NEAR_MISSES = [
    118,
    325,
    353,
    515,
    852,
    1113,
    1586,
]  # some slip fits these by chance, or a misreading looks plain


@pytest.mark.parametrize("seed", [*range(int(os.environ.get("EXAMPLES", 3 * len(STYLES)))), *NEAR_MISSES])
def test_no_right_run_is_called_wrong(seed):
    x, y, text, options = some_right_run(seed)
    assert judged(x, y, text, **options).verdict != "wrong", text


X = np.array([2, 3, 4.5, 5, 6.5, 7, 8, 9.5])
Y = np.array([1, 3.5, 4, 7.5, 8, 11, 11.5, 15])


@pytest.mark.parametrize("style", STYLES)
def test_each_style_is_understood_and_not_merely_excused(style):
    def verdict(alpha):
        states = list(descent(np.column_stack([np.ones(8), X]), Y, alpha, np.zeros(2), 12))[1:]
        text = "\n".join(line(style, k, *state) for k, state in enumerate(states))
        return judged(X, Y, text, alpha=0.01, scaling="none").verdict

    assert (verdict(0.01), verdict(-0.01)) == ("right", "wrong")


STATES = list(descent(np.column_stack([np.ones(8), X]), Y, 0.01, np.zeros(2), 12))
PRINTOUTS = {
    "bare gradients": "\n".join(line("{g}", k, *state) for k, state in enumerate(STATES)),
    "numbered": "\n".join(line("#{i} {t}", k, *state) for k, state in enumerate(STATES)),
    "pandas": "   cost\n" + "\n".join(line("{i}  {j}", k, *state) for k, state in enumerate(STATES)),
    "summary": line("Initial cost: 39.3\nFinal w: {w}\nFinal b: {b}\nFinal cost: {j}", 12, *STATES[-1]),
}


@pytest.mark.parametrize("name", PRINTOUTS)
def test_other_printouts_are_right(name):
    assert judged(X, Y, PRINTOUTS[name], alpha=0.01, scaling="none").verdict == "right"


OCTAVE = [
    ("t", ""),
    ("disp(t')", ""),
    ("k, t, J", ""),
    ("disp([k t' J])", ""),
    ("fprintf('%f\\n', t)", ""),
    ("fprintf('Iteration %d | Cost: %f\\n', k, J)", "t"),
    ("", "H"),
    ("", "H'"),
    ("", "format long; H"),
    ("", "fixed_point_format(true); H"),
    ("", "Js"),
    ("", "Js'"),
    ("", "disp(mat2str(H, 5))"),
    ("", "fprintf('Theta found by gradient descent:\\n'); fprintf('%f\\n', t); J"),
]


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="Octave is not installed")
def test_what_octave_really_prints_is_right():
    script = f"X = [ones(8, 1) {X.tolist()}']; y = {Y.tolist()}';\n"
    for inside, after in OCTAVE:
        script += (
            "format short; t = [0; 0]; H = []; Js = [];\nfor k = 1:40\n"
            "t -= 0.01 / 8 * X' * (X * t - y); J = sumsq(X * t - y) / 16; H(k, :) = t; Js(k, 1) = J;\n"
            f"{inside}\nend\n{after}\nfixed_point_format(false); disp('@')\n"
        )
    ran = subprocess.run(["octave-cli", "-qf", "--eval", script], capture_output=True, text=True, check=True)
    verdicts = [judged(X, Y, text, alpha=0.01, scaling="none").verdict for text in ran.stdout.split("@")[:-1]]
    assert dict(zip(OCTAVE, verdicts, strict=True)) == dict.fromkeys(OCTAVE, "right")


def test_a_labelled_step_and_cost_are_not_taken_for_something_else():
    x, y, text, options = some_right_run(2126)
    assert text.endswith("Cost after iteration 3: 6.313e+00")
    assert judged(x, y, text, **options).verdict == "undecided"  # it began elsewhere

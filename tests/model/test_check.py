"""Every slip is made by a really buggy loop."""

import io
import json
from pathlib import Path

import numpy as np
import pytest

import ml_explorer as mx
from ml_explorer.cli import main
from ml_explorer.common.text import InputError
from ml_explorer.files.theta_history import history_from, history_from_text
from ml_explorer.model.core.solution import solve
from ml_explorer.model.regression.check import diagnosis, student_path, with_student_run
from ml_explorer.model.regression.runs import run
from ml_explorer.model.settings.check import StudentRun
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


LATE = ("stale-h", "no-x0")  # what they print after the first step is right
BUGS = {
    "not-simultaneous": lambda: loop(in_place),
    "no-mean": lambda: loop(lambda t, x: t - ALPHA * x.T @ (x @ t - Y), steps=400),
    "doubled": lambda: loop(lambda t, x: t - ALPHA * 2 / M * x.T @ (x @ t - Y)),
    "halved": lambda: loop(lambda t, x: t - ALPHA / (2 * M) * x.T @ (x @ t - Y)),
    "wrong-sign": lambda: loop(lambda t, x: t - ALPHA / M * x.T @ (Y - x @ t)),
    "no-x0": lambda: loop(right, RAW),
    "other-alpha": lambda: loop(lambda t, x: t - ALPHA / (M - 1) * x.T @ (x @ t - Y)),
    "no-x": lambda: loop(lambda t, x: t - ALPHA * np.mean(x @ t - Y)),
    "no-axis": lambda: loop(lambda t, x: t - ALPHA * np.mean((x @ t - Y)[:, None] * x)),
    "stale-h": lambda: loop(lambda t, x: t - ALPHA / M * x.T @ (x @ np.zeros(3) - Y)),
    "skipped-row": lambda: loop(lambda t, x: t - ALPHA / M * x[1:].T @ (x[1:] @ t - Y[1:])),
    "broadcast": lambda: loop(lambda t, x: t - ALPHA / M * (x.T @ (x @ t[:, None] - Y)).sum(axis=1)),
}


@pytest.mark.parametrize("form", ["%.4f", "%.5g", "%.17g"])
@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("slip", BUGS)
def test_each_slip_is_named_at_its_first_step(slip, first, form):
    found = check(printed(BUGS[slip]()[first:], form))
    assert found.summary() == {"verdict": "wrong", "step": 2 if slip in LATE else 1, "slips": [slip]}


@pytest.mark.parametrize("slip", ["not-simultaneous", "wrong-sign", "no-x0", "no-x", "stale-h"])
def test_slips_are_found_without_being_told_alpha(slip):
    found = check(printed(BUGS[slip]()), alpha=None)
    assert (found.slips, found.comparison.alpha) == ((slip,), pytest.approx(ALPHA))


def test_numpys_default_deviation_and_two_slips_at_once():
    history = loop(right, with_ones((RAW - RAW.mean(axis=0)) / RAW.std(axis=0)))
    assert check(printed(history), scaling="standard").comparison.suspect.scaling == "population"
    assert check(printed(loop(in_place)), scaling="standard").slips == ("not-simultaneous", "scaling")


def test_a_run_that_goes_wrong_later_is_caught_there():
    history = loop(right)
    history[57:] += 0.01
    found = check(printed(history))
    assert (found.verdict, found.step, found.slips, found.main_slip) == ("wrong", 57, (), "unknown")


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
    assert (found.verdict, found.slips, found.comparison.alpha) == ("right", (), pytest.approx(ALPHA))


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
    assert (found.verdict, found.slips, found.comparison.alpha) == ("right", (), ALPHA)


RUNS = Path(__file__).parent / "runs"
EXPECTED = json.loads((RUNS / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_printed_runs_get_their_verdict_on_the_command_line(name, capsys):
    options = ["--scaling", "none", "--alpha", "0.01", "--json", "--check", str(RUNS / name)]
    assert main(["fit", str(RUNS / "data.csv"), *options]) == 0
    found = json.loads(capsys.readouterr().out)["check"]
    if EXPECTED[name] == "right":
        assert found == {"verdict": "right", "step": None, "slips": []}
    else:
        slip = name.removesuffix(".txt")
        assert found == {"verdict": "wrong", "step": 2 if slip in LATE else 1, "slips": [slip]}


def costs_of(history):
    return ((history @ with_ones(RAW).T - Y) ** 2).mean(axis=1) / 2


def test_python_takes_costs_or_a_final_theta():
    assert mx.fit(RAW, Y).check is None
    for history in (costs_of(GOOD), GOOD[-1]):
        assert mx.fit(RAW, Y, scaling="none", alpha=ALPHA, history=history).check["verdict"] == "right"


@pytest.mark.parametrize("slip", ["not-simultaneous", "halved", "no-x", "stale-h"])
def test_a_slip_is_named_from_its_costs_alone(slip):
    found = check(printed(costs_of(BUGS[slip]()[1:]), "%.6f"))
    assert (found.verdict, found.slips) == ("wrong", (slip,))


@pytest.mark.parametrize("slip", ["not-simultaneous", "doubled", "no-x"])
def test_a_slip_is_named_from_every_20th_step(slip):
    found = check(printed(BUGS[slip]()[1::20], "%.6f"))
    assert (found.verdict, found.slips) == ("wrong", (slip,))


def test_a_mean_with_no_axis_in_the_scaling_is_named():
    history = loop(right, with_ones((RAW - RAW.mean()) / RAW.std()))
    assert check(printed(history), scaling="standard").slips == ("no-axis",)


def test_another_scaling_is_right_and_lessons_still_see_it():
    found = check(printed(loop(right, with_ones((RAW - RAW.mean(axis=0)) / np.ptp(RAW, axis=0)))))
    assert (found.verdict, found.step, found.main_slip) == ("right", None, "scaling")


def test_steps_twice_as_long_are_right_for_a_cost_without_the_half():
    history = BUGS["doubled"]()[1:20]
    log = "\n".join(
        f"θ = {theta} mse = {2 * j:.5f}" for theta, j in zip(history, costs_of(history), strict=True)
    )
    assert check(log).verdict == "right"


def test_a_wrong_cost_beside_right_steps_is_pointed_out():
    assert "not the J of these θ" in str(check(FORMS["log with J"]).sentences)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("0.1 0.2 0.3 0.4 0.5 0.6 0.7\n" * 19, "3 parameters"),
        ("theta = 0.52341 2.71123 -1.41421", "Print the step number"),
        (printed(costs_of(loop(right, start=np.array([2.0, -1, 4])))), "another start"),
        (printed(GOOD[[1, 3, 10, 30, 100, 300]]), "not clear after which steps"),
        (printed(loop(lambda t, x: t - 0.003 / M * x.T @ (x @ t - Y))), "is 0.003, the run is right"),
    ],
    ids=["other features", "final θ", "J from another start", "uneven", "another α"],
)
def test_what_cannot_be_told_is_undecided_and_passes_no_task(text, advice):
    found = check(text)
    assert (found.verdict, found.step) == ("undecided", None)
    assert found.main_slip != "none"
    assert advice in str(found.sentences)


def test_an_alpha_that_was_only_inferred_is_not_held_against_the_run():
    found = check(printed(BUGS["no-mean"]()), alpha=None)
    assert (found.verdict, found.main_slip) == ("undecided", "no-mean")


def test_a_run_as_saved_without_labels_keeps_its_meaning():
    history = loop(in_place).round(4)
    saved = {"numbers": history.tolist(), "precision": np.full(history.shape, 5e-5).tolist()}
    scene = scene_of(RAW, Y, alpha=ALPHA, scaling="none").but(check=StudentRun().patched(saved))
    assert diagnosis(solve(scene)).main_slip == "not-simultaneous"


def test_a_run_on_another_cost_is_not_judged_by_the_squared_error():
    assert mx.fit(RAW, Y, loss="absolute", alpha=ALPHA, history=GOOD[:10]).check["verdict"] != "right"

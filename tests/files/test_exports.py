import csv
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

import ml_explorer as mx
from ml_explorer.files.samples import sample_scene
from ml_explorer.files.scripts import write_script
from ml_explorer.files.spreadsheets import tab_separated, write_data, write_history
from ml_explorer.model.core.solution import solve
from ml_explorer.model.matrices.working import working
from ml_explorer.model.pca.components import components
from ml_explorer.model.pca.pair import axis_variance, pair
from ml_explorer.model.regression.landscape import landscape_run
from ml_explorer.model.regression.runs import run
from ml_explorer.model.results.regression import FitResult
from tests.oracles import literal_descent, scaled_design

NASTY = ["=1+1", 'a"b\n);system("touch hacked");#', "<b>面积\r%{\u2028coding: utf-7"]


def table(rows=25):
    rng = np.random.default_rng(0)
    cells = rng.normal([5, 2, 9], [2, 1, 3], (rows, 3))
    return {
        "label": ["@SUM(A1)", "-2+3", "普通;=1"] + ["ok"] * (rows - 3),
        **dict(zip(NASTY, cells.T, strict=True)),
    }


def classes():
    return {**table(), "label": ["no", "=yes", "=yes", "no", "no"] * 5}


CASES = {
    "plain": (table(), {}),
    "full": (
        table(),
        {"degree": 2, "products": [NASTY[:2]], "ridge": 0.5, "holdout": 0.2, "predict": [1, 2]},
    ),
    "momentum": (table(), {"variant": "momentum", "scaling": "range", "intercept": False}),
    "one at a time": (table(), {"variant": "one-at-a-time", "scaling": "none", "start": [1, 2, 3]}),
    "mini-batch": (table(), {"variant": "mini-batch"}),
    "stochastic": (table(), {"variant": "stochastic", "features": NASTY[:1]}),
    "singular": ({"a": [1.0, 2, 3, 5], "flat": [14.62] * 4, "b": [2.0, 4, 6, 10], "y": [1.0, 3, 2, 7]}, {}),
    "absolute, Adam": (table(), {"loss": "absolute", "variant": "adam", "start": [8, 1, 1], "holdout": 0.2}),
    "absolute, ridge, AdaGrad": (
        table(),
        {"loss": "absolute", "variant": "adagrad", "start": [8, 1, 1], "ridge": 3.0},
    ),
    "Huber, RMSProp": (table(), {"loss": "huber", "variant": "rmsprop", "start": [9, 1, 1]}),
    "Huber, mini-batch": (table(), {"loss": "huber", "delta": 0.7, "variant": "mini-batch", "ridge": 1.0}),
    "logistic": (classes(), {"loss": "logistic", "predict": [1, 2, 3], "holdout": 0.2, "scaling": "none"}),
    "logistic, ridge": (classes(), {"loss": "logistic", "ridge": 2.0, "degree": 2, "variant": "mini-batch"}),
    "logistic, separable": (table(), {"loss": "logistic", "positive": "ok", "degree": 5, "variant": "adam"}),
    "large": (table(3000), {}),
}


# What Octave accepts and MATLAB does not.
OCTAVE_ONLY = re.compile(
    r"\b(printf|puts|rows|columns|sumsq|meansq|ifelse|merge|postpad|prepad|vec|lookup|cbrt|lgamma)\("
    r"|\bend(if|for|while|function)\b|\buntil\b|[!#]|\*\*|[-+*/]=|\+\+|[)\]]\("
)


def octave_only(script):
    code = re.sub(r'"[^"\n]*"|%.*', "", script)
    return [found[0] for found in OCTAVE_ONLY.finditer(re.sub(r"@\([^)]*\)", "", code))]


def test_what_matlab_lacks_is_told_from_what_it_has():
    assert octave_only('printf("%d", rows(X));\nif !a, b += c(1)(2); endif') == [
        *("printf(", "rows(", "!", "+=", ")(", "endif")
    ]
    assert octave_only('fprintf("#%d", size(X, 1));  % rows(X)!\nf = @(x)(x ~= 1);') == []


def printed_by_script(solution, tmp_path, suffix, step=None):
    if suffix == ".m" and not shutil.which("octave-cli"):
        pytest.skip("GNU Octave is not installed")
    script = tmp_path / f"my_fit{suffix}"
    write_script(solution, script, step)
    if suffix == ".m":
        assert octave_only(script.read_text("utf-8")) == []
    program = [sys.executable] if suffix == ".py" else ["octave-cli", "--norc", "--no-history", "--quiet"]
    output = subprocess.run(
        [*program, script], capture_output=True, text=True, check=True, cwd=tmp_path
    ).stdout
    return {
        name: np.array(values.split(), float)
        for name, values in (line.split(" =") for line in output.splitlines())
    }


@pytest.mark.parametrize("suffix", [".py", ".m"])
def test_scripts_of_the_axis_and_of_matrices(tmp_path, suffix):
    scene = sample_scene("penguins").but(view={"workspace": "pca", "panels": ("axis",)}, pca={"angle": 30.0})
    printed = printed_by_script(solution := solve(scene), tmp_path, suffix)
    assert printed["pair_eigenvalues"] == pytest.approx(pair(solution).eigenvalues)
    assert printed["variance_along_u"] == pytest.approx([axis_variance(solution)])
    for operation in ("sum", "scalar", "associate", "identity", "transpose", "inverse", "shape"):
        solution = solve(
            scene.but(
                view={"workspace": "matrices", "panels": ("algebra",)}, matrices={"operation": operation}
            )
        )
        shown = [np.ravel(each.result.cells).astype(float) for each in working(solution).equations]
        printed = printed_by_script(solution, tmp_path, suffix)
        assert np.concatenate(list(printed.values())) == pytest.approx(np.concatenate(shown))


def test_the_plotted_scores_are_written(tmp_path):
    write_data(solve(sample_scene("wine").but(pca={"plane": (2, 4)})), tmp_path / "a.csv")
    assert mx.load(tmp_path / "a.csv").names[-1] == "PC5"


@pytest.mark.parametrize("suffix", [".py", ".m"])
@pytest.mark.parametrize("case", CASES)
def test_scripts_reproduce_the_numbers(tmp_path, case, suffix):
    data, options = CASES[case]
    exact = mx.fit(data, iterations=40, **options)
    descended, found = FitResult(exact.solution, "descent"), components(exact.solution)
    printed = printed_by_script(exact.solution, tmp_path, suffix)
    expected = {
        "accuracy": exact.accuracy,
        "theta": exact.theta,
        "theta_scaled": exact.theta_scaled,
        "J": exact.cost + exact.penalty,
        "J_without_penalty": exact.cost if exact.penalty else None,
        "prediction": exact.prediction,
        "J_held_out": exact.held_out_cost,
        "theta_descent": descended.theta,
        "J_descent": descended.cost + descended.penalty,
        "J_descent_without_penalty": descended.cost if exact.penalty else None,
        "eigenvalues": found.eigenvalues,
        "pc1": found.vectors[0, found.varying],
    }
    if exact.p_values is not None:
        expected |= {
            "standard_errors": exact.standard_errors,
            "interval_lows": exact.intervals[:, 0],
            "interval_highs": exact.intervals[:, 1],
            "p_values": exact.p_values,
            "mean_interval": exact.mean_interval,
            "prediction_interval": exact.prediction_interval,
        }
    assert printed.keys() == {name for name, value in expected.items() if value is not None}
    for name, values in printed.items():
        assert values == pytest.approx(np.ravel(expected[name]), rel=1e-9, abs=1e-11), name
    assert not (tmp_path / "hacked").exists()


def test_a_script_stops_at_the_step_on_show(tmp_path):
    solution = solve(sample_scene("city-profit"))
    printed = printed_by_script(solution, tmp_path, ".py", step=7)
    assert printed["J_descent"] == pytest.approx([run(solution).costs[7]], rel=1e-12)
    assert run(solution).costs[7] > 2 * run(solution).costs[-1]


@pytest.mark.parametrize("suffix", [".py", ".m"])
@pytest.mark.parametrize(
    ("landscape", "variant"),
    [("valleys", "momentum"), ("hills", "mini-batch"), ("saddle", "adam"), ("ravine", "one-at-a-time")],
)
def test_scripts_of_landscapes(tmp_path, suffix, landscape, variant):
    view = {"panels": ("valleys",), "landscape": landscape}
    solution = solve(sample_scene("line").but(view=view, descent={"variant": variant, "iterations": 50}))
    printed = printed_by_script(solution, tmp_path, suffix)
    assert printed.keys() == {"theta_landscape", "J_landscape"}
    assert printed["theta_landscape"] == pytest.approx(landscape_run(solution).thetas[-1], rel=1e-9)
    assert printed["J_landscape"] == pytest.approx(landscape_run(solution).costs[-1:], rel=1e-9)


def read(path):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_data_comes_out_with_its_results_and_text_stays_text(tmp_path):
    data = table()
    data[NASTY[0]][4] = np.nan
    result = mx.fit(data)
    write_data(result.solution, tmp_path / "out.csv")
    header, *rows = read(tmp_path / "out.csv")
    assert header == ["label", "'=1+1", *NASTY[1:], f"predicted {NASTY[2]}", "residual", "PC1", "PC2"]
    assert [row[0] for row in rows[:3]] == ["'@SUM(A1)", "'-2+3", "普通;=1"]
    assert rows[4][1] == rows[4][4] == rows[4][6] == ""
    numbers = np.array([row[1:] for row in rows[:4] + rows[5:]], float)
    assert numbers[:, 2].tolist() == np.delete(data[NASTY[2]], 4).tolist()
    assert numbers[:, 3] == pytest.approx(result.theta[0] + numbers[:, :2] @ result.theta[1:])
    assert numbers[:, 4] == pytest.approx(numbers[:, 2] - numbers[:, 3])
    assert numbers[:, 5:] == pytest.approx(mx.pca(data, components=2).scores)
    assert tab_separated([["=A1", -1.5, None]]) == "'=A1\t-1.5\t\r\n"


def test_the_history_has_every_step(tmp_path):
    x, y = np.array([1.0, 2, 4]), np.array([2.0, 3, 7])
    write_history(
        solve(mx.fit(x[:, None], y, alpha=0.001, iterations=3000).solution.scene), tmp_path / "h.csv"
    )
    header, *rows = read(tmp_path / "h.csv")
    numbers = np.array(rows, float)
    assert (header[0], header[-1], numbers[:, 0].tolist()) == ("iteration", "J", list(range(3001)))
    assert numbers[:, 3:5] == pytest.approx(literal_descent(scaled_design(x), y, 0.001, 3000))
    assert numbers[:, 5] == pytest.approx(((numbers[:, 1:3] @ [np.ones(3), x] - y) ** 2).mean(axis=1) / 2)

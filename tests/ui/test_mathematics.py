"""The mathematics panel: its numbers are worked through as a student would."""

import math
import re

import numpy as np
import pytest

from ml_explorer.files.samples import sample_scene
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.maths.optimisers import OPTIMISERS
from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.regression.landscape import shown_run
from ml_explorer.ui.panels.regression.formulas import live_numbers, typeset_formulas
from tests.recording import record

PLAIN = str.maketrans({"−": "-", "×": "*", ",": "", "ε": "1e-8"})
LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
PROBLEMS = {
    **{loss: {"model": {"loss": loss, "ridge": 2.0}} for loss in LOSSES},
    **{
        name: {"view": {"panels": ("valleys", "mathematics"), "landscape": name}}
        for name in ("valleys", "hills")
    },
}


def worked_out(text):
    text = re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda match: f"**({match[0].translate(LOWERED)})", text.translate(PLAIN))
    return eval(re.sub(r"√([\d.]+|\(.*?\)\))", r"sqrt(\1)", text), {"sqrt": math.sqrt})


def scene_for(variant, problem):
    scene = sample_scene("exam") if problem == "logistic" else demo_scene()
    scene = scene.but(view={"panels": ("mathematics",)}, descent={"variant": variant, "iterations": 9})
    return scene.but(**PROBLEMS[problem])


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("variant", OPTIMISERS)
def test_the_numbers_reproduce_the_next_step(variant, problem):
    solution = solve(scene_for(variant, problem))
    numbers, path = live_numbers(solution, 3), shown_run(solution)
    assert [len(rows) for rows in numbers.values()] == [
        len(each) for each in typeset_formulas(solution).values()
    ]
    for line in (line for row in numbers["cost"][:1] + numbers["update"] for line in row):
        *sums, answer = line.split(":=")[-1].split(" = ")
        if re.search(r"\d", sums[-1].translate({ord(digit): "" for digit in "₀₁"})):
            assert worked_out(sums[-1]) == pytest.approx(worked_out(answer), rel=3e-3, abs=1e-3), line
    reached = [worked_out(line.split(" = ")[-1]) for line in numbers["update"][-1]]
    assert reached == pytest.approx(path.thetas[4], rel=1e-3)
    assert worked_out(numbers["cost"][0][0].split(" = ")[-1]) == pytest.approx(path.costs[3], rel=1e-3)


def test_only_an_invertible_squared_error_is_solved_by_the_normal_equation():
    def last_formula(scene):
        return typeset_formulas(solve(scene))["normal"][0]

    assert "^{-1}" in last_formula(demo_scene())
    assert "min" in last_formula(demo_scene().but(model={"loss": "huber"}))
    assert "min" in last_formula(demo_scene().but(model={"examples": 1}))


@pytest.mark.parametrize("variant", ["batch", "one-at-a-time", "adam"])
@pytest.mark.parametrize("loss", ["squared", "huber"])
def test_nothing_is_cut_off_or_tiny_and_nothing_jumps(show, variant, loss):
    app = show(scene_for(variant, loss).but(view={"panels": ("fit", "contour", "cost", "mathematics")}))
    sizes = []
    for step in [*range(9), *range(9)]:
        app.store.go_to(step)
        drawing = record(app.panel("mathematics"))
        assert not drawing.clipped_texts() + drawing.overlapping_texts()
        assert not [word for word in drawing.words if word.endswith("…")]
        assert any(word.startswith("θ′₀ :=") for word in drawing.words)
        sizes.append(min(text.size for text in drawing.texts))
    assert min(sizes) >= 11
    assert np.ptp(sizes[9:]) == 0

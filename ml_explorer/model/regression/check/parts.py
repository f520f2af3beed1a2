"""The check as parts of a solution, and the edit that brings a student's run into a scene."""

import math

import numpy as np

from ml_explorer.common import limits
from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError, _
from ml_explorer.maths.checking.literal import Allowance, OutOfTime
from ml_explorer.maths.checking.readings import Cells, readings
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, part, solve
from ml_explorer.model.regression.check import wording
from ml_explorer.model.regression.check.judging import Diagnosis, Judge
from ml_explorer.model.regression.check.suspects import suspects_of
from ml_explorer.model.regression.edits import set_start, show_panel
from ml_explorer.model.regression.fit import best_fit, objective
from ml_explorer.model.settings.check import StudentRun

_MOST_TERMS = 100
_MOST_LOOPED_STEPS = 1_000_000  # of a cost that is not quadratic, on a small table: a few seconds
_DRAWN_STEPS = 2000  # of a right run, besides those that were printed
_PANELS = ("check", "contour", "fit", "cost")


def meant_alpha(scene: Scene) -> float | None:
    """The α that the student gave, as opposed to one that a check inferred."""
    return None if scene.descent.alpha == scene.check.guessed_alpha else scene.descent.alpha


def _is_table(run: StudentRun) -> bool:
    """A lesson's author may have typed it."""
    widths = {len(row) for row in (*run.numbers, *run.precision, run.labels or run.numbers[0])}
    return len(widths) == 1 and 0 not in widths and len(run.numbers) == len(run.precision)


def _diagnose(solution: Solution) -> Diagnosis:
    scene = solution.scene
    design = best_fit(solution).design
    run = scene.check
    terms = len(design.columns)
    if terms > _MOST_TERMS:
        raise InputError("A run can be checked for up to {limit} parameters.", limit=_MOST_TERMS)
    if not _is_table(run):
        raise InputError("A θ history is an array of numbers with one row for each step.")
    table = Cells(np.array(run.numbers), np.array(run.precision))
    start = np.append(scene.descent.start, np.zeros(terms))[:terms]
    costs = table.columns([run.labels.index("cost")]) if run.labels.count("cost") == 1 else None
    allowance = Allowance(_MOST_LOOPED_STEPS)
    judge = Judge(suspects_of(solution, allowance), meant_alpha(scene), costs)
    least_cost = 0 if scene.model.ridge or solution.rough else objective(solution).minimum
    try:
        return judge.diagnose(readings(table, run.labels, start, design.count, least_cost), terms)
    except OutOfTime:
        return judge.undecided(wording.OUT_OF_TIME)
    finally:
        allowance.left = math.inf  # drawing their path is not part of the search


@part
def diagnosis(solution: Solution) -> Diagnosis:
    scene = solution.scene
    if not scene.check.numbers:
        raise InputError("Paste the θ or J that your own Octave or numpy code printed, to have it checked.")
    key = (scene.data, scene.model, scene.check, meant_alpha(scene), scene.descent.start)
    # Their run was made on the data as it stood, so a drag changes nothing until it ends.
    return solution.recall(
        "diagnosis", key, lambda: _diagnose(solve(scene.but(drag=None)) if scene.drag else solution)
    )


def run_title(solution: Solution) -> str:
    """A lesson's example must not pass for the student's own work."""
    return _("example run") if solution.scene.check.example else _("your run")


@part
def student_path(solution: Solution) -> Floats | None:
    """Their θ, start included, in the scene's scaled coordinates. None if they did not print θ."""
    found = diagnosis(solution)
    shown = found.comparison
    if shown is None or shown.reading.quantity != "theta":
        return None
    reading = shown.reading
    program = shown.suspect.program
    if found.verdict == "right":
        # Joining the printed rows would cut the corners of the path that they lie on.
        steps = np.union1d(np.arange(min(reading.steps[-1], _DRAWN_STEPS)), reading.steps)
        path = program.thetas(shown.alpha, reading.start, steps)
    else:
        thetas = program.thetas(shown.alpha, reading.start, reading.steps)
        thetas[:, -reading.cells.width :] = reading.cells.values  # only an unprinted θ₀ is filled in
        path = np.vstack([reading.start, thetas[reading.steps > 0]])
    return best_fit(solution).design.scale(path @ shown.suspect.to_data_units)


def _with_right_run(scene: Scene, found: Diagnosis) -> Scene:
    """Descent from the same start as theirs, with the same α and as many steps."""
    if found.comparison is None:
        return scene
    reading = found.comparison.reading
    steps = min(int(reading.steps[-1]), limits.ITERATIONS)
    scene = set_start(scene, reading.start)
    scene = scene.but(descent={"variant": "batch", "iterations": steps, "stop": "never"})
    if meant_alpha(scene) is None:
        alpha = min(max(found.comparison.alpha, 1e-300), 1e300)
        scene = scene.but(descent={"alpha": alpha}, check={"guessed_alpha": alpha})
    return scene


def with_student_run(scene: Scene, history: StudentRun) -> Scene:
    """Shows their run beside the right one."""
    scene = scene.but(check=history, descent={"alpha": meant_alpha(scene)})
    scene = _with_right_run(scene, diagnosis(solve(scene)))
    keeps_panels = scene.view.workspace == "regression" and "pca" not in scene.view.panels
    panels = scene.view.panels if keeps_panels else _PANELS
    return show_panel(scene.but(view={"workspace": "regression", "panels": panels, "path": True}), "check")

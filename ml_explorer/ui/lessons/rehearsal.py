"""The next step of a lesson, got ready on a worker while the one before it is read."""

from typing import NamedTuple

from ml_explorer.files.course import COURSE
from ml_explorer.files.staging import StagedStep
from ml_explorer.model.core.solution import Solution, solve
from ml_explorer.model.lessons import facts
from ml_explorer.model.lessons.lesson import Lesson
from ml_explorer.model.topics import remarks, timeline
from ml_explorer.ui.lessons.checks import check_step
from ml_explorer.ui.panels import needs_of


class Cue(NamedTuple):
    """All that decides how a step is staged on the lesson's own data."""

    lesson: Lesson
    place: int  # from 0
    seed: int  # for the numbers of its problem


class Rehearsal(NamedTuple):
    cue: Cue
    staged: StagedStep
    solution: Solution | None  # of the scene that it begins with


def rehearse(cue: Cue) -> Rehearsal:
    """It also leaves the step's formulas typeset."""
    staged = check_step(*cue)
    if cue.lesson.name not in COURSE:  # a teacher's table may be of any size
        return Rehearsal(cue, staged, None)
    scene = staged.arrival.scene
    solution = solve(scene, [*needs_of(scene), remarks, timeline])
    facts.figures(solution, cue.lesson.steps[cue.place].fact_names())
    return Rehearsal(cue, staged, solution)

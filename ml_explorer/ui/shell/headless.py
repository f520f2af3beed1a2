"""Figures and handouts with no window, for the command line."""

from pathlib import Path

from ml_explorer.files.staging import Stage
from ml_explorer.model.core.solution import Solution
from ml_explorer.ui.export.figures import Figure, Size, figure_bytes, write_bytes
from ml_explorer.ui.export.handout import Handout
from ml_explorer.ui.lessons.checks import checked_lesson
from ml_explorer.ui.shell.app import application


def draw_figure(stage: Stage, path: Path, panel: str, size: Size | None, solved: Solution) -> None:
    """Writes nothing if drawing fails, or if no panel has anything to show."""
    application(headless=True)
    with Figure(stage, panel, size, solved) as figure:
        panels = figure.grid.shown
        problems = [problem for each in panels if (problem := each.solution.problem(each.needs))]
        if problems and len(problems) == len(panels):
            raise problems[0]
        content = figure_bytes(figure, path.suffix.lower())
    write_bytes(path, content)


def draw_handout(lesson: str, path: Path, answers: bool) -> None:
    application(headless=True)
    handout = Handout(checked_lesson(lesson), answers=answers)
    for _step in handout.steps():
        pass
    write_bytes(path, handout.content)

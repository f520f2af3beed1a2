"""Finds the mistakes in a lesson before it is shown."""

from ml_explorer.common.text import InputError, check_among
from ml_explorer.files.lessons import COURSE, SUFFIX, blaming, find_lesson
from ml_explorer.files.staging import StagedStep, faults, stage_step
from ml_explorer.model.lessons.lesson import Lesson
from ml_explorer.ui.kit.formula import typeset
from ml_explorer.ui.panels import CONTROLS, PANELS


def checked_lesson(name_or_path: str) -> Lesson:
    """A teacher's file is tried step by step now, rather than failing in front of the class."""
    lesson = find_lesson(name_or_path)
    for place in range(len(lesson.steps)) if name_or_path not in COURSE else ():
        staged = check_step(lesson, place)
        if not name_or_path.lower().endswith(SUFFIX):
            _check_handwritten(lesson, place, staged)
    return lesson


def _check_handwritten(lesson: Lesson, place: int, staged: StagedStep) -> None:
    """Mistakes that only TOML can hold: the editor cannot change what a step claims or names."""
    step, scene = lesson.steps[place], staged.arrival.scene
    if step.view and (x := step.view.get("x")):
        with blaming(lesson.name, place + 1, "view.x"):
            check_among([x], scene.model.inputs)
    if absent := set(step.select or ()) - set(staged.arrival.selection.tolist()):
        with blaming(lesson.name, place + 1, "select"):
            raise InputError("The table has no row {row}. Rows count from 0 here.", row=min(absent))
    for key in faults(step, staged):
        with blaming(lesson.name, place + 1, key):
            if key == "task.goal":
                raise InputError("The task is already done when the step begins.")
            raise InputError("A condition is false, or a quoted figure does not exist, in this scene.")


def _check_point(point: str) -> None:
    target = point.partition(":")[0]
    check_among([target], {**PANELS, **CONTROLS})
    landmarks = PANELS[target].landmark_names if target in PANELS else ()
    if landmarks is not None:
        check_among([point], [target, *(f"{target}:{name}" for name in landmarks)])


def check_step(lesson: Lesson, place: int) -> StagedStep:
    step, staged = lesson.steps[place], stage_step(lesson, place)
    views = [stage.scene.view for stage in (staged.arrival, staged.solved, staged.revealed) if stage]
    for key, names, known in (
        ("view.panels", [name for view in views for name in view.panels], PANELS),
        ("view.controls", [name for view in views for name in view.controls or ()], CONTROLS),
    ):
        with blaming(lesson.name, place + 1, key):
            check_among(names, known)
    if step.point:
        with blaming(lesson.name, place + 1, "point"):
            _check_point(step.point)
    if step.formula:
        with blaming(lesson.name, place + 1, "formula"):
            typeset(step.formula)
    return staged

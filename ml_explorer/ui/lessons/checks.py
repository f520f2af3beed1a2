"""Finds the mistakes in a lesson before it is shown."""

from ml_explorer.common.text import InputError, check_among, later
from ml_explorer.files.course import COURSE
from ml_explorer.files.lessons import SUFFIX, blaming, find_lesson
from ml_explorer.files.staging import StagedStep, faults, stage_step
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.lessons.lesson import Lesson
from ml_explorer.model.lessons.wording import shown_formula
from ml_explorer.model.matrices.working import working
from ml_explorer.ui.kit.formula import typeset
from ml_explorer.ui.panels import CONTROLS, PANELS


def checked_lesson(name_or_path: str) -> Lesson:
    """A teacher's file is tried step by step now, rather than failing in front of the class."""
    lesson = find_lesson(name_or_path)
    if name_or_path in COURSE:
        return lesson
    handwritten = not name_or_path.lower().endswith(SUFFIX)
    for place in range(len(lesson.steps)):
        staged = check_step(lesson, place)
        if handwritten:
            check_handwritten(lesson, place, staged)
    return lesson


def check_step(lesson: Lesson, place: int, seed: int = 0) -> StagedStep:
    """Stages the step at `place`, from 0. Raises InputError if it names something that there is not."""
    step = lesson.steps[place]
    staged = stage_step(lesson, place, seed=seed)
    views = [scene.view for scene in _scenes(staged)]
    with blaming(lesson.name, place + 1, "view.panels"):
        check_among([name for view in views for name in view.panels], PANELS)
    with blaming(lesson.name, place + 1, "view.controls"):
        check_among([name for view in views for name in view.controls or ()], CONTROLS)
    for key, point in step.pointers():
        with blaming(lesson.name, place + 1, key):
            _check_point(point)
    typeset_step(lesson, place, staged)
    return staged


def typeset_step(lesson: Lesson, place: int, staged: StagedStep) -> None:
    """Leaves its formulas ready to draw. Raises InputError for one that cannot be typeset."""
    for key, tex in lesson.steps[place].formulas():
        with blaming(lesson.name, place + 1, key):
            typeset(shown_formula(tex, staged.numbers), inline=not key.endswith("formula"))


def _scenes(staged: StagedStep) -> list[Scene]:
    return [stage.scene for stage in staged.stages()]


def _check_point(point: str) -> None:
    """`point` is a control, a panel, or "panel:landmark"."""
    target = point.partition(":")[0]
    check_among([target], {**PANELS, **CONTROLS})
    landmarks = PANELS[target].landmark_names if target in PANELS else ()
    if landmarks is not None:
        check_among([point], [target, *(f"{target}:{name}" for name in landmarks)])


def check_handwritten(lesson: Lesson, place: int, staged: StagedStep) -> None:
    """Mistakes that refuse a TOML file. The editor rules them out, or shows them as the step is written."""
    step = lesson.steps[place]
    scene = staged.arrival.scene
    if step.view and (x := step.view.get("x")):
        with blaming(lesson.name, place + 1, "view.x"):
            check_among([x], scene.model.inputs)
    if absent := set(step.select or ()) - set(staged.arrival.selection.tolist()):
        with blaming(lesson.name, place + 1, "select"):
            raise InputError("The table has no row {row}. Rows count from 0 here.", row=min(absent))
    for key, point in step.pointers():
        if point.startswith("algebra:"):
            with blaming(lesson.name, place + 1, key):
                _check_pointed_entry(point, staged)
    if step.matrices.keys() & {"lit", "lit_equation"}:
        with blaming(lesson.name, place + 1, "matrices.lit"):
            _check_lit_entry(scene)
    for key in faults(step, staged):
        with blaming(lesson.name, place + 1, key):
            raise InputError(fault_text(key))


def fault_text(key: str) -> str:
    """What it means that `faults` names this key."""
    if key == "task.goal":
        return later("The task is already done when the step begins.")
    if key == "task.close":
        return later("It must be false when the step begins, and true of the solution.")
    return later("A condition is false, or a quoted figure does not exist, in this scene.")


def _check_pointed_entry(point: str, staged: StagedStep) -> None:
    """The algebra's landmarks are the entries of whichever matrices the step shows."""
    names = [name for scene in _scenes(staged) for name in working(solve(scene)).landmarks()]
    check_among([point], dict.fromkeys(f"algebra:{name}" for name in names))


def _check_lit_entry(scene: Scene) -> None:
    """The panel would light the nearest entry instead, under words about another."""
    equations = working(solve(scene)).equations
    place = scene.matrices.lit_equation
    if place >= len(equations):
        raise InputError("This operation has no equation {number}. They count from 0 here.", number=place)
    result = equations[place].result
    if result.cells and scene.matrices.lit not in result.entries():
        raise InputError(
            "{name} is {shape}, so it has no entry {entry}. Rows and columns count from 0 here.",
            name=result.name,
            shape=result.shape_text,
            entry=str(list(scene.matrices.lit)),
        )

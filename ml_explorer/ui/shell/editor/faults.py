"""Finds what is wrong with each step while it is written, and says so in the editor's own words."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, Signal

from ml_explorer.common.text import InputError, _, later
from ml_explorer.files.lessons import check_spelling
from ml_explorer.files.staging import StagedStep, faults
from ml_explorer.model.lessons.attempt import LETTERS
from ml_explorer.model.lessons.lesson import Lesson, Step
from ml_explorer.model.lessons.text import words
from ml_explorer.ui.lessons.checks import check_step
from ml_explorer.ui.lessons.draft import Draft
from ml_explorer.ui.panels import CONTROLS, PANELS
from ml_explorer.ui.shell.editor.conditions import in_words, parts_of
from ml_explorer.ui.shell.editor.forms import ACTIVITIES
from ml_explorer.ui.state.runner import Runner

_TASK_FAULTS = {
    "task.goal": later("The task is already done when the step begins."),
    "task.solution": later("The solution does not reach the goal, or lacks a number that is quoted."),
    "task.close": later("“Close” must be false as the step opens, and true of the solution."),
}


def _unfinished(step: Step) -> Iterator[str]:
    for asked in (step.question, step.task, step.problem):
        if asked and not words(asked.text):
            yield _("Write what the student is asked.")
    for letter, choice in zip(LETTERS, step.question.choices if step.question else (), strict=False):
        if not words(choice.text):
            yield _("Choice {letter} is empty.").format(letter=letter)
    conditions = [parts_of(source) for _key, sources in step.conditions() for source in sources]
    if not all(each.name and each.other for each in conditions):
        yield _("A condition needs a figure, and something to compare it with.")
    if problem := step.problem:
        if not all([problem.answer, *problem.numbers.values(), *(slip.answer for slip in problem.slips)]):
            yield _("A sum is still empty.")
        if len({name.strip() for name in problem.numbers}) < len(problem.numbers):
            yield _("Two numbers have the same name.")


def _plainly(error: InputError) -> str:
    """Without the file's name and keys, which the teacher never sees."""
    values = error.message.values
    why = str(values.get("why", error))
    part = str(values.get("key", "")).partition(".")[0]
    if part in ACTIVITIES:
        return f"{_(ACTIVITIES[part].title)} › {why}"
    return _("Formula") + f" › {why}" if part == "formula" else why


def _untrue(step: Step, staged: StagedStep) -> Iterator[str]:
    stages = {"claims": staged.arrival, "question.claims": staged.revealed, "problem.claims": staged.revealed}
    stages |= {f"lines.{number}.claims": stage for number, stage in enumerate(staged.lines, 1)}
    for key in faults(step, staged):
        if key in _TASK_FAULTS:
            yield _(_TASK_FAULTS[key])
            continue
        values = staged.values(step, stages[key] or staged.arrival)
        false = [each for each in map(parts_of, dict(step.conditions())[key]) if not each.holds(values)]
        for condition in false:
            yield _("This is not true of the picture: {condition}").format(condition=in_words(condition))
        if not false:
            yield _("The words quote a live number that this picture does not have.")


def _stray_pointers(step: Step, staged: StagedStep) -> Iterator[str]:
    pointers = (step.point, *(line.point for line in step.lines))
    for point, stage in zip(pointers, (staged.arrival, *staged.lines), strict=True):
        target = point.partition(":")[0]
        view = stage.scene.view
        is_panel = target in PANELS and target in view.panels
        is_control = target in CONTROLS and (view.controls is None or target in view.controls)
        if point and not (is_panel or is_control):
            yield _("The gold ring points at something that is not on show.")


def step_faults(lesson: Lesson, place: int) -> list[str]:
    step = lesson.steps[place]
    if unfinished := list(_unfinished(step)):
        return unfinished
    try:
        check_spelling(lesson.name, place + 1, step)
        staged = check_step(lesson, place)
        return list(dict.fromkeys([*_untrue(step, staged), *_stray_pointers(step, staged)]))
    except InputError as error:
        return [_plainly(error)]


class FaultFinder(QObject):
    """Checks each step that has changed, on a worker, beginning with the one in hand."""

    found = Signal()

    def __init__(self, draft: Draft, runner: Runner, parent: QObject) -> None:
        super().__init__(parent)
        self._draft = draft
        self._runner = runner
        self._known: dict[int, tuple[Step, list[str]]] = {}  # by id; holding the step keeps that unique
        draft.changed.connect(self.check)
        draft.replaced.connect(self._forget)

    def of(self, step: Step) -> list[str] | None:
        """None until it has been checked."""
        return self._known[id(step)][1] if id(step) in self._known else None

    def _forget(self) -> None:
        self._known = {}
        self.check()

    def check(self) -> None:
        lesson = self._draft.lesson
        self._known = {id(step): self._known[id(step)] for step in lesson.steps if id(step) in self._known}
        waiting = [place for place, step in enumerate(lesson.steps) if self.of(step) is None]
        if not waiting:
            return
        place = self._draft.place if self._draft.place in waiting else waiting[0]

        def done(found: list[str]) -> None:
            self._known[id(lesson.steps[place])] = (lesson.steps[place], found)
            self.found.emit()
            self.check()

        self._runner.submit(self, lambda: step_faults(lesson, place), done)

    def stop(self) -> None:
        self._draft.changed.disconnect(self.check)
        self._draft.replaced.disconnect(self._forget)
        self._runner.cancel(self)

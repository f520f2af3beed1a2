"""What the editor's forms share: the step in hand, the edits to it, and its picture in the window."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from ml_explorer.common.text import InputError, _, language
from ml_explorer.files.capturing import SOLUTION, stage_draft, stage_of, with_changes, with_view
from ml_explorer.files.lessons import MOST_STEPS, check_spelling
from ml_explorer.files.staging import Stage, StagedStep
from ml_explorer.model.lessons.editing import Address, value_at, with_step, with_value
from ml_explorer.model.lessons.lesson import Lesson, Step
from ml_explorer.model.lessons.patch import Patch
from ml_explorer.ui.shell.workbench import Workbench


def _runnable(step: Step) -> Step:
    """The step, or a note in its place if a name, a condition or a sum is miswritten."""
    try:
        check_spelling("", 1, step)
    except InputError:
        return Step(text=_("The step can be shown once its faults are mended."))
    return step


class Session(QObject):
    reshaped = Signal()  # the forms no longer show the step, and must be made afresh
    recording_changed = Signal()

    def __init__(self, window: Workbench, parent: QObject) -> None:
        super().__init__(parent)
        self.window = window
        self.draft = window.draft
        self.language = language()  # of the words that are being typed
        self.recording: Address | None = None  # the patch that is being made in the window
        self.set_aside: dict[str, Any] = {}  # the step's activities of other kinds than the chosen one
        self._on_show: Lesson | None = None  # a lesson of one step, which lends the window a picture

    @property
    def place(self) -> int:
        return self.draft.place

    @property
    def step(self) -> Step:
        steps = self.draft.lesson.steps
        return steps[self.place] if steps else Step()

    def value(self, address: Address) -> Any:
        return value_at(self.step, address)

    def type_in(self, address: Address, value: Any) -> None:
        """For a change that its own widget shows already. A run of these is undone as one."""
        changed = with_step(self.draft.lesson, self.place, with_value(self.step, address, value))
        self.draft.edit(changed, run=(self.place, address, self.language))

    def put(self, address: Address, value: Any) -> None:
        self._reshape(with_step(self.draft.lesson, self.place, with_value(self.step, address, value)))

    def append(self, address: Address, item: Any) -> None:
        self.put(address, (*self.value(address), item))

    def remove(self, address: Address, place: int) -> None:
        items = self.value(address)
        self.put(address, (*items[:place], *items[place + 1 :]))

    def _reshape(self, lesson: Lesson) -> None:
        self.draft.edit(lesson)
        self.reshaped.emit()

    # The steps.

    def go_to(self, place: int) -> None:
        self.draft.place = max(min(place, len(self.draft.lesson.steps) - 1), 0)
        self.set_aside = {}
        self.reshaped.emit()
        self.show_picture()

    def set_steps(self, steps: list[Step], place: int) -> None:
        self.draft.edit(replace(self.draft.lesson, steps=tuple(steps)))
        self.go_to(place)

    def add_step(self) -> None:
        """After the one in hand. The window shows it already, and is left as it is."""
        steps = list(self.draft.lesson.steps)
        if len(steps) < MOST_STEPS:
            place = self.place + 1 if steps else 0
            steps.insert(place, Step(view={"controls": []}))
            self.draft.edit(with_view(replace(self.draft.lesson, steps=tuple(steps)), place, self._stage()))
            self.draft.place = place
            self.set_aside = {}
            self.reshaped.emit()

    # The window.

    def _stage(self) -> Stage:
        self.window.finish_typing()
        stage = self.window.store.stage
        if enlarged := self.window.grid.enlarged:
            return replace(stage, scene=stage.scene.but(view={"panels": (enlarged,)}))
        return stage

    @property
    def has_window(self) -> bool:
        return self._on_show is not None and self.window.course.lesson is self._on_show

    def show_picture(self, address: Address = ()) -> None:
        """With every control, except for a solution: that begins where the student does."""
        lesson = self.draft.lesson
        place = self.place
        if not lesson.steps:
            self.release_window()
            return
        words = Step(
            title=_("Step {number}").format(number=place + 1),
            text=_("This is the step's picture. A change here counts once you keep it in the editor."),
            point=self.step.point,
        )

        def show(staged: StagedStep) -> None:
            stage = staged.arrival if address == SOLUTION else stage_of(staged, address)
            controls = stage.scene.view.controls if address == SOLUTION else None
            step = words.but(view={"controls": False if controls is None else list(controls)})
            self._on_show = with_view(Lesson("", lesson.title, (step,), version=1), 0, stage)
            self.window.course.start(self._on_show)

        # A step that cannot be staged has that among its faults.
        self.window.store.runner.submit(self, lambda: stage_draft(lesson, place), show, lambda _why: None)

    def release_window(self) -> None:
        self.window.store.runner.cancel(self)
        if self.has_window:
            self.window.course.leave()

    def rehearse(self) -> None:
        """Nameless, so that it leaves no mark in anyone's progress."""
        self.window.store.runner.cancel(self)
        steps = tuple(map(_runnable, self.draft.lesson.steps))
        self.window.course.start(replace(self.draft.lesson, name="", steps=steps), self.place)

    def take_view(self) -> None:
        """Makes what the window shows the step's picture."""
        step = self.window.course.step
        if step and step.problem and self.step.problem:  # its numbers were drawn afresh, so all would differ
            self.record(())
        else:
            self._reshape(with_changes(self.draft.lesson, self.place, self._stage()))

    def record(self, address: Address) -> None:
        """Hands over to the window, until `keep` or `stop_recording`."""
        self.recording = address
        self.show_picture(address)
        self.recording_changed.emit()

    def keep(self) -> None:
        address = self.recording
        lesson = self.draft.lesson
        stage = self._stage()
        if address is None:
            return
        if address == SOLUTION:
            lesson = with_step(lesson, self.place, with_value(self.step, address, Patch()))
        changed = with_changes(lesson, self.place, stage, address)
        run = self.window.playback.run
        began = self.window.course.live
        if address and run and stage.step is None and began and began.staged.arrival.step is not None:
            # Only a number can say "the end" after an earlier patch has named a step.
            end = replace(stage, step=int(run.steps[run.resting]))
            changed = with_changes(lesson, self.place, end, address)
        self._reshape(changed)
        self.stop_recording()

    def stop_recording(self) -> None:
        self.recording = None
        self.recording_changed.emit()
        self.show_picture()

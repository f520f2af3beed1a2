"""The lesson that a teacher is writing. It outlives the editor's window."""

import dataclasses
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from ml_explorer.common.text import InputError, _
from ml_explorer.files import lessons
from ml_explorer.files.atomic import Stamp, stamp_of
from ml_explorer.model.lessons.lesson import Lesson, Step
from ml_explorer.ui.document.document import Document
from ml_explorer.ui.document.saving import Saver, Then
from ml_explorer.ui.kit.dialogs import ask, ask_to_save, choose_destination
from ml_explorer.ui.lessons.checks import check_step
from ml_explorer.ui.state.store import Store

_MOST_UNDONE = 200


class Draft(QObject):
    changed = Signal()  # the lesson, or whether it is saved
    replaced = Signal()  # by another lesson
    recovered = Signal()  # after a crash

    def __init__(self, store: Store, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._store = store
        self._window = window
        self._document = document
        self._saver = Saver(store, window)
        self.lesson = Lesson("", "", ())
        self.path: Path | None = None
        self._saved: Lesson | None = self.lesson
        self.place = 0  # the step in hand
        self.removed: list[tuple[int, Step]] = []  # steps that can be put back, with their places
        self._before: list[tuple[Lesson, int]] = []  # for undo, each with the place in hand
        self._undone: list[tuple[Lesson, int]] = []
        self._run: object = None

    @property
    def unsaved(self) -> bool:
        return self.lesson is not self._saved and bool(self.lesson.steps)

    def change(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.place = max(min(self.place, len(lesson.steps) - 1), 0)
        self.changed.emit()

    def edit(self, lesson: Lesson, run: object = None) -> None:
        """A change that can be undone. Those that follow each other with the same `run` count as one."""
        if run is None or run != self._run:
            self._before = [*self._before[-_MOST_UNDONE:], (self.lesson, self.place)]
        self._run = run
        self._undone = []
        self.change(lesson)

    @property
    def can_undo(self) -> bool:
        return bool(self._before)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def undo(self) -> None:
        self._travel(self._before, self._undone)

    def redo(self) -> None:
        self._travel(self._undone, self._before)

    def _travel(self, source: list[tuple[Lesson, int]], other: list[tuple[Lesson, int]]) -> None:
        other.append((self.lesson, self.place))
        lesson, self.place = source.pop()
        self._run = None
        present = set(map(id, lesson.steps))
        self.removed = [(place, step) for place, step in self.removed if id(step) not in present]
        self.change(lesson)

    def guard(self, then: Then) -> None:
        """Goes on once unsaved edits are saved or given up."""
        if self.unsaved:
            question = _("The lesson you are writing has changes that are not saved.")
            ask_to_save(self._window, question, lambda: self.save(then), then)
        else:
            then()

    def replace(
        self,
        lesson: Lesson,
        path: Path | None = None,
        saved: bool = True,
        then: Then | None = None,
        place: int = 0,
    ) -> None:
        """Asks about unsaved edits first."""

        def adopt() -> None:
            self.path = path
            self._saved = lesson if saved else None
            self.place = place
            self.removed = []
            self._before = []
            self._undone = []
            self._run = None
            self.change(lesson)
            self.replaced.emit()
            if then:
                then()

        self.guard(adopt)

    def take_copy(self, lesson: Lesson, place: int, then: Then) -> None:
        """Without its name, under which the original's progress is kept."""
        self.replace(dataclasses.replace(lesson, name=""), then=then, place=place)

    def open(self, path: Path) -> None:
        def read() -> tuple[Stamp | None, Lesson]:
            stamp = stamp_of(path)  # first, so that a change during reading counts as a change
            return stamp, lessons.read_lesson(path, unfinished=True)

        def done(found: tuple[Stamp | None, Lesson]) -> None:
            stamp, lesson = found
            self.replace(lesson, path, then=lambda: self._saver.remember(path, stamp))

        self._store.runner.submit(self, read, done)

    def save(self, then: Then | None = None) -> None:
        """Asks where."""
        suffix = lessons.SUFFIX
        suggestion = self.path.with_suffix(suffix) if self.path else self._document.suggestion(suffix)
        choose_destination(
            self._window, _("Save lesson"), suggestion, _("Lessons"), lambda path: self.save_to(path, then)
        )

    def save_to(self, path: Path, then: Then | None = None) -> None:
        """Asks first if the lesson has a mistake that would keep students from opening it."""
        lesson = self.lesson
        named = dataclasses.replace(lesson, name=path.name)

        def check() -> None:
            for place, step in enumerate(lesson.steps):
                lessons.check_spelling(path.name, place + 1, step)
                check_step(named, place)

        def ask_first(error: InputError) -> None:
            question = _("Step {number} is not finished. Until it is, only the editor can open this lesson.")
            ask(
                self._window,
                question.format(number=error.message.values.get("step", "?")),
                (_("Cancel"), QMessageBox.ButtonRole.RejectRole, None),
                (
                    _("Save as it is"),
                    QMessageBox.ButtonRole.AcceptRole,
                    lambda: self._write(lesson, path, then),
                ),
            )

        self._store.runner.submit(
            ("check", path), check, lambda _nothing: self._write(lesson, path, then), ask_first
        )

    def _write(self, lesson: Lesson, path: Path, then: Then | None) -> None:
        def write(seen: Stamp | None) -> None:
            lessons.save_lesson(lesson, path, seen)

        def saved() -> None:
            self.path = path
            self._saved = lesson
            self.changed.emit()
            if then:
                self.guard(then)  # more may have been edited meanwhile

        self._saver.save(path, write, saved, elsewhere=lambda: self.save(then))

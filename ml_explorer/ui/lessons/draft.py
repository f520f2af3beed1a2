"""The lesson that a teacher is writing. It outlives the editor's window."""

import dataclasses
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ml_explorer.common.text import _
from ml_explorer.files import lessons
from ml_explorer.files.atomic import Stamp, stamp_of
from ml_explorer.model.lessons.lesson import Lesson
from ml_explorer.ui.document.document import Document
from ml_explorer.ui.document.saving import Saver, Then
from ml_explorer.ui.kit.dialogs import ask_to_save, choose_destination
from ml_explorer.ui.lessons.checks import check_step, checked_lesson
from ml_explorer.ui.state.store import Store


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

    @property
    def unsaved(self) -> bool:
        return self.lesson is not self._saved and bool(self.lesson.steps)

    def change(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.changed.emit()

    def guard(self, then: Then) -> None:
        """Goes on once unsaved edits are saved or given up."""
        if self.unsaved:
            question = _("The lesson you are writing has changes that are not saved.")
            ask_to_save(self._window, question, lambda: self.save(then), then)
        else:
            then()

    def replace(
        self, lesson: Lesson, path: Path | None = None, saved: bool = True, then: Then | None = None
    ) -> None:
        """Asks about unsaved edits first."""

        def adopt() -> None:
            self.path = path
            self._saved = lesson if saved else None
            self.change(lesson)
            self.replaced.emit()
            if then:
                then()

        self.guard(adopt)

    def open(self, path: Path) -> None:
        def read() -> tuple[Stamp | None, Lesson]:
            stamp = stamp_of(path)  # first, so that a change during reading counts as a change
            return stamp, checked_lesson(str(path))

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
        lesson = self.lesson

        def write(seen: Stamp | None) -> None:
            for place in range(len(lesson.steps)):
                check_step(dataclasses.replace(lesson, name=path.name), place)
            lessons.save_lesson(lesson, path, seen)

        def saved() -> None:
            self.path = path
            self._saved = lesson
            self.changed.emit()
            if then:
                self.guard(then)  # more may have been edited meanwhile

        self._saver.save(path, write, saved, elsewhere=lambda: self.save(then))

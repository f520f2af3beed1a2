"""The lesson that a teacher is writing. It outlives the editor's window."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ml_explorer.common.text import _
from ml_explorer.files import lessons
from ml_explorer.model.lessons.lesson import Lesson
from ml_explorer.ui.document.document import Document
from ml_explorer.ui.kit.dialogs import ask_to_save, choose_destination
from ml_explorer.ui.lessons.checks import check_step
from ml_explorer.ui.state.store import Store


class Draft(QObject):
    changed = Signal()
    replaced = Signal()
    recovered = Signal()

    def __init__(self, store: Store, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._store, self._window, self._document = store, window, document
        self.lesson = Lesson("", "", ())
        self._saved: Lesson | None = self.lesson
        self.path: Path | None = None

    @property
    def unsaved(self) -> bool:
        return self.lesson is not self._saved and bool(self.lesson.steps)

    def change(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.changed.emit()

    def guard(self, then: Callable[[], object]) -> None:
        if self.unsaved:
            ask_to_save(
                self._window,
                _("The lesson you are writing has changes that are not saved."),
                lambda: self.save(then),
                then,
            )
        else:
            then()

    def replace(
        self,
        lesson: Lesson,
        path: Path | None = None,
        saved: bool = True,
        then: Callable[[], object] | None = None,
    ) -> None:
        def go() -> None:
            self.path, self._saved = path, lesson if saved else None
            self.change(lesson)
            self.replaced.emit()
            if then:
                then()

        self.guard(go)

    def save(self, then: Callable[[], object] | None = None) -> None:
        suggestion = (
            self.path.with_suffix(lessons.SUFFIX) if self.path else self._document.suggestion(lessons.SUFFIX)
        )
        choose_destination(
            self._window, _("Save lesson"), suggestion, _("Lessons"), lambda path: self.save_to(path, then)
        )

    def save_to(self, path: Path, then: Callable[[], object] | None = None) -> None:
        lesson = self.lesson

        def work() -> None:
            for place in range(len(lesson.steps)):
                check_step(dataclasses.replace(lesson, name=path.name), place)
            lessons.save_lesson(lesson, path)

        def done() -> None:
            self.path, self._saved = path, lesson
            self.changed.emit()
            if then:
                self.guard(then)

        self._store.write(path, work, done)

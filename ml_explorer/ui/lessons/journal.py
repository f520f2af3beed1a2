"""Keeps the student's progress as they work."""

from datetime import datetime

from PySide6.QtCore import QObject, Signal

from ml_explorer.common.text import InputError
from ml_explorer.files.course import COURSE
from ml_explorer.files.lessons import built_in
from ml_explorer.files.progress import load_progress, save_progress
from ml_explorer.model.lessons.lesson import Lesson
from ml_explorer.model.lessons.progress import Event, Item, Progress, after, items_of


class Journal(QObject):
    failed = Signal(str)  # to write the file

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._unsaved: Progress = {}  # so that a locked-down home can still hand in a CSV
        self._files: dict[str, Lesson] = {}  # teachers' lessons that were opened in this window

    def progress(self) -> Progress:
        """Read afresh, so that two windows keep each other's work."""
        return load_progress() | self._unsaved

    def note(self, item: Item, event: Event, fresh: bool = False) -> None:
        progress = self.progress()
        when = datetime.now().strftime("%Y-%m-%d %H:%M")
        changed = {item.key: after(item.record(progress), event, when, fresh)}
        if not self._save(progress | changed):
            self._unsaved |= changed

    def clear(self) -> None:
        self._unsaved = {}
        self._save({})

    def _save(self, progress: Progress) -> bool:
        try:
            save_progress(progress)
        except InputError as error:
            if not self._unsaved:  # once is enough
                self.failed.emit(str(error))
            return False
        self._unsaved = {}
        return True

    def meet(self, lesson: Lesson) -> None:
        if lesson.name and lesson.name not in COURSE:
            self._files[lesson.name] = lesson

    def lessons_begun(self) -> list[Lesson]:
        """Built-in lessons in which something was tried, then the teachers' lessons."""
        tried = {key.partition("/")[0] for key in self.progress()}
        return [*(built_in(name) for name in COURSE if name in tried), *self._files.values()]

    def misses(self) -> list[Item]:
        progress = self.progress()
        items = (item for lesson in self.lessons_begun() for item in items_of(lesson))
        return [item for item in items if item.record(progress).is_miss]

"""Unsaved work is copied aside as it changes, and offered back after a crash.

Each window holds a lock on its own copies, so another window can tell a crash from a neighbour at work.
"""

import json
import secrets
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from ml_explorer.common.text import InputError, _
from ml_explorer.files import lessons, scene_file
from ml_explorer.files.atomic import replacing
from ml_explorer.files.preferences import folder
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.lessons.lesson import Lesson
from ml_explorer.ui.document.document import Document
from ml_explorer.ui.kit.dialogs import Role, ask
from ml_explorer.ui.lessons.draft import Draft
from ml_explorer.ui.state.store import Store

DELAY_MS = 1500
_ORIGIN = "origin.json"


class _Origin(NamedTuple):
    name: str
    source: str  # a path, if the work came from a file


def _read_origin(place: Path) -> _Origin:
    try:
        return _Origin(*map(str, json.loads((place / _ORIGIN).read_bytes())))
    except (OSError, ValueError, TypeError):
        return _Origin(_("Untitled"), "")


def _lock(place: Path) -> QLockFile | None:
    lock = QLockFile(str(place / "lock"))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old it is
    return lock if lock.tryLock(0) else None


def _remove(place: Path) -> None:
    with suppress(OSError):
        for file in place.iterdir():
            file.unlink()
        place.rmdir()


class Recovery(QObject):
    def __init__(self, store: Store, window: QWidget, document: Document, draft: Draft) -> None:
        super().__init__(window)
        self._store, self._window, self._document, self._draft = store, window, document, draft
        self._root = folder("state") / "recovery"
        self._place = self._root / secrets.token_hex(8)
        self._locks: list[QLockFile] = []
        self._copied: tuple[Scene | None, Lesson | None] = (None, None)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.copy_now)
        for changed in (store.edited, document.changed, draft.changed):
            changed.connect(self._changed)

    def _wanted(self) -> tuple[Scene | None, Lesson | None]:
        return (
            self._document.scene if self._document.unsaved else None,
            self._draft.lesson if self._draft.unsaved else None,
        )

    def _changed(self) -> None:
        if not self._timer.isActive() and not self._store.scene.drag and self._wanted() != self._copied:
            self._timer.start()

    def _own_place(self) -> Path:
        if not self._place.exists():
            self._root.mkdir(0o700, parents=True, exist_ok=True)
            self._place.mkdir(0o700)
            self._locks += filter(None, [_lock(self._place)])
        return self._place

    def copy_now(self) -> None:
        before, (scene, lesson) = self._copied, self._wanted()
        if self._store.frozen:
            self._timer.start()
            return
        try:
            place = self._own_place()
        except OSError as error:
            self._copied = scene, lesson
            self._failed(
                InputError("“{name}” could not be written: {why}.", name=self._root, why=error.strerror)
            )
            return

        origin = _Origin(
            self._document.name, str(source.absolute()) if (source := self._document.source) else ""
        )

        def work() -> None:
            with replacing(place / _ORIGIN) as file:
                file.write(json.dumps(origin).encode())
            scene_path, lesson_path = place / f"work{scene_file.SUFFIX}", place / f"work{lessons.SUFFIX}"
            if scene != before[0] or scene is None:
                scene_file.save_scene(scene, scene_path) if scene else scene_path.unlink(missing_ok=True)
            if lesson != before[1] or lesson is None:
                lessons.save_lesson(lesson, lesson_path) if lesson else lesson_path.unlink(missing_ok=True)

        def done(_nothing: None) -> None:
            self._copied = scene, lesson
            self._changed()

        self._store.runner.submit(self, work, done, self._failed)

    def _failed(self, error: InputError) -> None:
        self._store.message_sent.emit(
            _("No recovery copy could be kept, so save your work. {why}").format(why=error)
        )

    def close(self) -> None:
        self._timer.stop()
        for lock in self._locks:
            lock.unlock()
        _remove(self._place)

    def offer(self, another_window: Callable[[], object]) -> None:
        """Each crashed window's work gets a window of its own, newest first."""
        copies = []
        with suppress(OSError):
            copies = sorted(
                ((file.stat().st_mtime, file) for file in self._root.glob("*/work.ml*")), reverse=True
            )
        for changed, file in copies:
            if lock := _lock(file.parent):
                self._locks.append(lock)
                self._ask(file.parent, lock, changed, another_window)
                return

    def _ask(
        self, place: Path, lock: QLockFile, changed: float, another_window: Callable[[], object]
    ) -> None:
        name, source = _read_origin(place)

        def discard() -> None:
            lock.unlock()
            _remove(place)
            self.offer(another_window)

        def read() -> tuple[Scene | None, Lesson | None]:
            scene, lesson = place / f"work{scene_file.SUFFIX}", place / f"work{lessons.SUFFIX}"
            return scene_file.open_scene(scene) if scene.exists() else None, lessons.read_lesson(
                lesson
            ) if lesson.exists() else None

        def restore(work: tuple[Scene | None, Lesson | None]) -> None:
            def adopt() -> None:
                # Their copy becomes this window's own, so there is no moment without one.
                self._store.runner.cancel(self)
                _remove(self._place)
                self._place, self._copied = place, work
                if work[1]:
                    self._draft.replace(work[1], saved=False, then=self._draft.recovered.emit)
                if any(file.parent != place and _lock(file.parent) for file in self._root.glob("*/work.ml*")):
                    another_window()

            if work[0]:
                self._document.replace(work[0], Path(source) if source else None, saved=False, then=adopt)
            else:
                adopt()

        when = datetime.fromtimestamp(changed).strftime("%Y-%m-%d %H:%M")
        ask(
            self._window,
            _(
                "ML Explorer ended unexpectedly, with unsaved work on “{name}” from {when}. Bring it back?"
            ).format(name=name, when=when),
            (
                _("Restore"),
                Role.AcceptRole,
                lambda: self._store.runner.submit("open", read, restore, title=_("Restoring…")),
            ),
            (_("Discard"), Role.DestructiveRole, discard),
            (_("Later"), Role.RejectRole, lock.unlock),
        )

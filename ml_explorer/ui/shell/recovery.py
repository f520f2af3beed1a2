"""Unsaved work is copied aside as it changes, and offered back after a crash.

Each window holds a lock on its own copies, so another window can tell a crash from a neighbour at work.
"""

import os
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from ml_explorer.common.reasons import reason
from ml_explorer.common.text import InputError, _
from ml_explorer.files import recovery_copy
from ml_explorer.files.preferences import folder
from ml_explorer.files.recovery_copy import Origin, Work
from ml_explorer.ui.document.document import Document
from ml_explorer.ui.document.saving import Then
from ml_explorer.ui.kit.dialogs import Role, ask
from ml_explorer.ui.lessons.draft import Draft
from ml_explorer.ui.state.store import Store

DELAY_MS = 1500
_NO_WORK = Work(Origin("", "", None))


def _lock(place: Path) -> QLockFile | None:
    """None while a running window has it. The lock lasts as long as the object."""
    lock = QLockFile(str(place / "lock"))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old it is
    return lock if lock.tryLock(0) else None


class Recovery(QObject):
    def __init__(self, store: Store, window: QWidget, document: Document, draft: Draft) -> None:
        super().__init__(window)
        self._store = store
        self._window = window
        self._document = document
        self._draft = draft
        self._root = folder("state") / "recovery"
        self._place = self._root / os.urandom(8).hex()  # made when there is something to copy
        self._locks: list[QLockFile] = []
        self._copied: Work | None = _NO_WORK  # what `_place` holds; None when that is not known
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.copy_now)
        for changed in (store.edited, document.changed, draft.changed):
            changed.connect(self._copy_soon)

    def _unsaved_work(self) -> Work:
        """Finished edits only: a drag in progress is not in the document yet."""
        document = self._document
        draft = self._draft
        if not document.unsaved and not draft.unsaved:
            return _NO_WORK
        source = str(document.source.absolute()) if document.source else ""
        return Work(
            Origin(document.name, source, document.seen),
            document.scene if document.unsaved else None,
            draft.lesson if draft.unsaved else None,
        )

    def _copy_soon(self) -> None:
        if not (self._timer.isActive() or self._store.frozen) and self._unsaved_work() != self._copied:
            self._timer.start()

    def _make_own_place(self) -> None:
        if not self._place.exists():
            self._root.mkdir(0o700, parents=True, exist_ok=True)
            self._place.mkdir(0o700)
            if lock := _lock(self._place):
                self._locks.append(lock)

    def copy_now(self) -> None:
        place = self._place
        work = self._unsaved_work()
        try:
            self._make_own_place()
        except OSError as error:
            self._copied = work  # try again after the next edit, not before
            why = InputError("“{name}” could not be written: {why}.", name=self._root, why=reason(error))
            self._failed(why)
            return

        def write() -> None:
            # Looked up on the worker: an earlier copy may still be under way at `copy_now`.
            there = self._copied
            self._copied = None
            recovery_copy.write_work(place, work, there)
            self._copied = work if place == self._place else None

        self._store.runner.submit(self, write, lambda _nothing: self._copy_soon(), self._failed)

    def _failed(self, error: InputError) -> None:
        self._store.message_sent.emit(
            _("No recovery copy could be kept, so save your work. {why}").format(why=error)
        )

    def close(self) -> None:
        self._timer.stop()
        for lock in self._locks:
            lock.unlock()
        recovery_copy.remove(self._place)

    def _newest_abandoned(self) -> tuple[Path, QLockFile, float] | None:
        """A crashed window's folder, its lock, and when it was written. Those without work are removed."""
        found = []
        for place in self._root.glob("*/"):
            if place == self._place or not (lock := _lock(place)):
                continue
            when = recovery_copy.copied_at(place)
            if when is None:
                lock.unlock()
                recovery_copy.remove(place)
            else:
                found.append((place, lock, when))
        return max(found, key=lambda each: each[2], default=None)

    def offer(self, another_window: Then) -> None:
        """Each crashed window's work gets a window of its own, newest first."""
        abandoned = self._newest_abandoned()
        if abandoned is None:
            return
        place, lock, copied_at = abandoned
        self._locks.append(lock)

        def restore() -> None:
            self._store.runner.submit(
                "open",
                lambda: recovery_copy.read_work(place),
                lambda work: self._restore(place, work, another_window),
                title=_("Restoring…"),
            )

        def discard() -> None:
            lock.unlock()
            recovery_copy.remove(place)
            self.offer(another_window)

        question = _(
            "ML Explorer ended unexpectedly, with unsaved work on “{name}” from {when}. Bring it back?"
        )
        when = datetime.fromtimestamp(copied_at).strftime("%Y-%m-%d %H:%M")
        ask(
            self._window,
            question.format(name=recovery_copy.read_origin(place).name, when=when),
            (_("Restore"), Role.AcceptRole, restore),
            (_("Discard"), Role.DestructiveRole, discard),
            (_("Later"), Role.RejectRole, lock.unlock),
        )

    def _restore(self, place: Path, work: Work, another_window: Then) -> None:
        def take_over() -> None:
            # Their copy becomes this window's own, so there is no moment without one.
            self._store.runner.cancel(self)
            recovery_copy.remove(self._place)
            self._place = place
            self._copied = work
            if work.lesson:
                self._draft.replace(work.lesson, saved=False, then=self._draft.recovered.emit)
            if self._newest_abandoned():
                another_window()

        if work.scene:
            source = Path(work.origin.source) if work.origin.source else None
            self._document.replace(work.scene, source, saved=False, then=take_over, seen=work.origin.seen)
        else:
            take_over()

"""Saving a scene or a lesson without destroying what another window or program saved meanwhile."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from ml_explorer.common.text import InputError, _
from ml_explorer.files.atomic import ChangedOnDisk, Stamp, stamp_of
from ml_explorer.ui.kit.dialogs import Role, ask
from ml_explorer.ui.state.store import Store

Then = Callable[[], object]


class Saver:
    """Knows which version of each file this window last read or wrote."""

    def __init__(self, store: Store, window: QWidget) -> None:
        self._store = store
        self._window = window
        self._seen: dict[str, Stamp | None] = {}  # by real path, so that a link is the file it leads to

    def seen(self, path: Path) -> Stamp | None:
        return self._seen.get(os.path.realpath(path))

    def remember(self, path: Path, stamp: Stamp | None) -> None:
        self._seen[os.path.realpath(path)] = stamp

    def save(self, path: Path, write: Callable[[Stamp | None], object], saved: Then, elsewhere: Then) -> None:
        """`write` runs on a worker, and is given the version that it may replace.

        If another version is there the user is asked, and `elsewhere` lets them choose another name.
        """
        store = self._store

        def start(accepted: Stamp | None = None) -> None:
            def work() -> None:
                # Looked up and kept on the worker: an earlier save may still be under way at `start`.
                write(accepted or self.seen(path))
                self.remember(path, stamp_of(path))

            title = _("Saving {name}…").format(name=path.name)
            store.runner.submit(("write", path), work, done, refused, title)

        def done(_nothing: None) -> None:
            store.confirmed.emit(_("Saved {name}").format(name=path.name))
            saved()

        def refused(error: InputError) -> None:
            if not isinstance(error, ChangedOnDisk):
                store.runner.refused.emit(error)
                return
            ask(
                self._window,
                str(error),
                (_("Save under another name…"), Role.AcceptRole, elsewhere),
                (_("Replace"), Role.DestructiveRole, lambda: start(error.found)),
                (_("Cancel"), Role.RejectRole, None),
            )

        start()

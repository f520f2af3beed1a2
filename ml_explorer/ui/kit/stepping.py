"""Long drawing has to happen on the window's thread, so it is done a slice at a time."""

from collections.abc import Callable, Generator

from PySide6.QtCore import QObject, QTimer, Signal

from ml_explorer.common.progress import Cancelled, Progress
from ml_explorer.common.text import InputError


class Slices(QObject):
    """`work` yields between slices. It may `progress.report` to `watcher`, which can cancel it."""

    stopped = Signal()

    def __init__(
        self,
        parent: QObject,
        work: Generator[None, None, None],
        refused: Callable[[str], None],
        watcher: Progress | None = None,
    ) -> None:
        super().__init__(parent)
        self._work = work
        self._refused = refused
        self._watcher = watcher or Progress()
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._next)
        self._timer.start()

    def _next(self) -> None:
        finished = True
        try:
            with self._watcher.watching():
                finished = self._watcher.cancelled or next(self._work, True) is True
        except Cancelled:
            pass
        except InputError as error:
            self._refused(str(error))
        finally:
            if finished:
                self.stop()

    def finish(self) -> None:
        """All that is left, now."""
        while self._timer.isActive():
            self._next()

    def stop(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self._work.close()
            self.stopped.emit()
            self.deleteLater()

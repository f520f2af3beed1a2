"""Long drawing has to happen on the window's thread, so it is done a slice at a time."""

from collections.abc import Callable, Generator

from PySide6.QtCore import QObject, QTimer

from ml_explorer.common.text import InputError


class Slices(QObject):
    def __init__(
        self, parent: QObject, work: Generator[None, None, None], refused: Callable[[str], None]
    ) -> None:
        super().__init__(parent)
        self._work, self._refused = work, refused
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._next)
        self._timer.start()

    def _next(self) -> None:
        finished = True
        try:
            finished = next(self._work, True) is True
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
        self._timer.stop()
        self._work.close()
        self.deleteLater()

"""Keeps the window's last picture on screen while it turns to another document or step.

The bars, the words and the panels take their new sizes one after another, and Qt would paint the plots
after each. That is slow, and it flickers.
"""

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.state.store import Store

_LONGEST = 100  # milliseconds; a slower solve has to show that it is under way
_ROUNDS = 3  # a new layout leads to a transition, and that to new axes


class Curtain(QObject):
    def __init__(self, window: QWidget, store: Store) -> None:
        super().__init__(window)
        self._window = window
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._open_once_laid_out)
        self._is_due = False
        store.leaving.connect(self._leaving)
        store.edited.connect(self._close)
        store.arrived.connect(self._arrived)

    def _leaving(self) -> None:
        """It closes only after this signal, on which pictures are taken of the panels that go."""
        self._window.setUpdatesEnabled(True)
        self._is_due = True

    def _close(self) -> None:
        if self._is_due:
            self._is_due = False
            self._window.setUpdatesEnabled(False)
            self._timer.start(_LONGEST)

    def _arrived(self) -> None:
        self._timer.start(0)

    @guarded()
    def _open_once_laid_out(self) -> None:
        for _round in range(_ROUNDS):
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            QCoreApplication.sendPostedEvents(None, QEvent.Type.MetaCall)
        self._window.setUpdatesEnabled(True)
        # Qt asks for no new painting while one that it had to skip is still owed.
        QCoreApplication.postEvent(self._window, QEvent(QEvent.Type.UpdateRequest))

"""Where a window goes, while projectors come, go and change their size."""

from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

_FRAME = QSize(40, 60)  # the title bar and the borders, with a little to spare
_SETTLING_MS = 300  # one change of screens comes as a burst of events, some of them passing


def room_on(screen: QScreen) -> QSize:
    """The largest window that fits."""
    return screen.availableSize() - _FRAME


class FullScreen(QObject):
    """Keeps a window filling one screen: the preferred, else the latest plugged in, else its own."""

    sized = Signal(QSize)  # of that screen
    ended = Signal()  # by the system, not by `leave`

    def __init__(self, window: QWidget, preferred: Callable[[], str]) -> None:
        """`preferred` gives the name of a screen, which need not be connected."""
        super().__init__(window)
        self._window = window
        self._preferred = preferred
        self._active = False
        self._geometry_before = window.saveGeometry()
        self._size_before = window.size()
        self._state_before = Qt.WindowState.WindowNoState
        self._screens_changed = False
        self._plugged_in: QScreen | None = None
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._settling.timeout.connect(self._follow)
        application = cast(QGuiApplication, QGuiApplication.instance())
        application.screenAdded.connect(self._screen_added)
        application.screenRemoved.connect(self._note_screens)
        for screen in application.screens():
            screen.geometryChanged.connect(self._note_screens)

    def enter(self) -> None:
        window = self._window
        self._active = True
        self._geometry_before = window.saveGeometry()
        self._size_before = window.size()
        self._state_before = window.windowState() & Qt.WindowState.WindowMaximized
        self._plugged_in = None
        self._fill(self._wanted_screen())
        for changed in (window.windowHandle().windowStateChanged, window.windowHandle().screenChanged):
            changed.connect(self._note_window, Qt.ConnectionType.UniqueConnection)

    def leave(self) -> None:
        self._active = False
        self._settling.stop()
        self._window.setWindowState(self._state_before)
        if _places_its_windows():
            self._window.restoreGeometry(self._geometry_before)
        else:
            QTimer.singleShot(_SETTLING_MS, self, self._restore_size)

    def _restore_size(self) -> None:
        """Under Wayland the window comes back smaller by its frame each time."""
        if self._window.windowState() == Qt.WindowState.WindowNoState:
            self._window.resize(self._size_before.boundedTo(room_on(self._window.screen())))

    def _wanted_screen(self) -> QScreen:
        screens = QGuiApplication.screens()
        preferred = [screen for screen in screens if screen.name() == self._preferred()]
        plugged_in = [screen for screen in screens if screen is self._plugged_in]
        return [*preferred, *plugged_in, self._window.screen()][0]

    def _fill(self, screen: QScreen) -> None:
        window = self._window
        self.sized.emit(screen.size())
        astray = window.isFullScreen() and window.size() != screen.size()
        if screen is not window.screen() or astray:
            window.showNormal()
            window.setScreen(screen)
            if _places_its_windows():
                window.setGeometry(screen.geometry())
        window.showFullScreen()

    def _screen_added(self, screen: QScreen) -> None:
        screen.geometryChanged.connect(self._note_screens)
        self._plugged_in = screen
        self._note_screens()

    def _note_screens(self) -> None:
        if self._active:
            self._screens_changed = True
            self._settling.start()

    def _note_window(self) -> None:
        if self._active:
            self._settling.start()

    def _follow(self) -> None:
        window = self._window
        if not window.isVisible() or window.isMinimized():
            return
        if self._screens_changed:
            self._fill(self._wanted_screen())
        elif window.isFullScreen():
            self.sized.emit(window.screen().size())  # the user may have sent it to another screen
        else:
            self.ended.emit()
        self._screens_changed = False


def _places_its_windows() -> bool:
    """Under Wayland only the compositor does. A size set there while the state changes is left wrong."""
    return not QGuiApplication.platformName().startswith("wayland")

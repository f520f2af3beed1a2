"""Present mode: full screen, large type, clicker keys, a blank screen and a halo round the pointer."""

from typing import cast

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QCursor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QMainWindow, QTableView, QWidget

from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.shell.screens import FullScreen
from ml_explorer.ui.state.appearance import Appearance

_Key = Qt.Key
_CLICKER_KEYS = {
    _Key.Key_Left,
    _Key.Key_Right,
    _Key.Key_Up,
    _Key.Key_Down,
    _Key.Key_PageUp,
    _Key.Key_PageDown,
    _Key.Key_B,
}
_LETTERS = {_Key.Key_Period, _Key.Key_F, _Key.Key_L}  # these only a box that is being typed in may keep


class _Halo(QWidget):
    """A disc that follows the pointer, so that the back row can find it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(faded(look().selection, 0.35)))
            painter.drawEllipse(QRectF(self.rect()))


class Curtain(QWidget):
    """Blanks the window, until a click or a key."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.hide()

    def drop(self) -> None:
        self.setGeometry(self.window().rect())
        self.raise_()
        self.show()

    def lift(self) -> None:
        self.hide()

    def mousePressEvent(self, event: object) -> None:
        self.lift()

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)


class Presenter(QObject):
    def __init__(self, window: QMainWindow, appearance: Appearance) -> None:
        super().__init__(window)
        self._window = window
        self._appearance = appearance
        self.blank = Curtain(window)
        self.halo = _Halo(window)
        self._full_screen = FullScreen(window, lambda: appearance.preferences.display)
        self._full_screen.sized.connect(self._fit)
        self._full_screen.ended.connect(self._stop)
        cast(QApplication, QApplication.instance()).focusChanged.connect(self._focus_changed)

    @property
    def on(self) -> bool:
        return self._appearance.projected is not None

    def toggle(self) -> None:
        if self.on:
            self._stop()
        else:
            self._full_screen.enter()
            self._window.windowHandle().installEventFilter(self)

    def _stop(self) -> None:
        self.blank.lift()
        self.halo.hide()
        self._window.windowHandle().removeEventFilter(self)
        self._appearance.project(None)
        self._full_screen.leave()

    def _fit(self, size: QSize) -> None:
        if self._appearance.projected != (size.width(), size.height()):
            self._appearance.project((size.width(), size.height()))
        self.blank.resize(size)

    def toggle_blank(self) -> None:
        if self.blank.isVisible():
            self.blank.lift()
        else:
            self.blank.drop()

    def _focus_changed(self, _old: QWidget | None, new: QWidget | None) -> None:
        if (
            self.on
            and isinstance(new, QLineEdit | QAbstractSpinBox | QTableView)
            and new.window() is self._window
        ):
            new.installEventFilter(self)

    @guarded(False)
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.ShortcutOverride and self.on and isinstance(watched, QWidget):
            key = cast(QKeyEvent, event)
            # A number box would keep these for itself, and the clicker would seem dead.
            ours = _CLICKER_KEYS | (_LETTERS if isinstance(watched, QTableView) else set())
            return key.key() in ours and not key.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if kind == QEvent.Type.MouseMove and self.on:
            side = look().px(44)
            corner = self._window.mapFromGlobal(QCursor.pos())
            self.halo.setGeometry(corner.x() - side // 2, corner.y() - side // 2, side, side)
            shown = self._appearance.preferences.pointer_highlight and not self.blank.isVisible()
            if shown != self.halo.isVisible():
                self.halo.setVisible(shown)
                self.halo.raise_()
        return False

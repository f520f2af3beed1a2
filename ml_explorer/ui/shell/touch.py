"""Makes the controls large enough for a finger, from the first time that the window is touched."""

from typing import cast

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QInputDevice, QTouchEvent
from PySide6.QtWidgets import QAbstractScrollArea, QGraphicsView, QScroller, QTableView, QWidget

from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look, style_sheet
from ml_explorer.ui.plot.pointer import TOUCH_TARGET


def _touch_styles() -> str:
    theme = look()
    side = TOUCH_TARGET
    groove = theme.px(4)
    handle = max(side, theme.px(16))
    # The handle's border is the colour of nothing, so it looks smaller than the area that takes a finger.
    unseen = (handle - max(theme.px(16), 26)) // 2
    return f"""
    QToolButton, QPushButton, QToolButton[quiet="true"], QToolButton[tool="true"], QToolButton[tab="true"] {{
        min-width: {side - 2 * theme.px(2)}px; min-height: {side - 2}px; padding: 0 {theme.px(2)}px; }}
    QCheckBox, QRadioButton, QComboBox, QLineEdit, QAbstractSpinBox {{ min-height: {side}px; }}
    QAbstractSpinBox QLineEdit {{ min-height: 0; }}
    QListView::item, QComboBox::item {{ min-height: {side}px; }}
    QMenu::item, QMenuBar::item {{ padding: {(side - theme.px(13)) // 2}px {theme.px(14)}px; }}
    QMenu::item:selected, QMenuBar::item:selected {{ background: {theme.accent}; color: {theme.paper}; }}
    QSlider {{ min-height: {handle}px; }}
    QSlider::handle:horizontal {{ width: {handle - 2 * unseen}px; margin: -{(handle - groove + 1) // 2}px 0;
        border: {unseen}px solid transparent; border-radius: {handle // 2}px; background-clip: padding; }}
    """


def _is_on_a_screen(touch: QTouchEvent) -> bool:
    return touch.deviceType() == QInputDevice.DeviceType.TouchScreen


class Touch(QObject):
    """It stays on when the mouse comes back, since a layout that kept changing would be worse."""

    changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.on = False
        self._chosen = False  # by the user, whose choice a touch does not overrule
        window.installEventFilter(self)

    def style_sheet(self) -> str:
        """For the whole window."""
        return style_sheet() + (_touch_styles() if self.on else "")

    def toggle(self) -> None:
        self._chosen = True
        self._turn(not self.on)

    def _turn(self, on: bool) -> None:
        if on != self.on:
            self.on = on
            self.changed.emit()

    @guarded(False)
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Show and watched is self._window:
            self._window.windowHandle().installEventFilter(self)  # it sees touches whoever takes them
        elif kind == QEvent.Type.TouchEnd and _is_on_a_screen(cast(QTouchEvent, event)):
            QTimer.singleShot(0, self, self._touched)  # once the touch has had its effect
        return False

    def _touched(self) -> None:
        if not self._chosen:
            self._turn(True)
        QTimer.singleShot(0, self, self.fit_lists)  # the touch may have opened a dialog or a panel

    def fit_lists(self) -> None:
        """Lists, tables and the sidebar scroll under a finger, and a table's rows are tall enough for one."""
        if not self.on:
            return
        for area in self._window.findChildren(QAbstractScrollArea):
            if not isinstance(area, QGraphicsView) and not area.property("scrolls_by_touch"):
                area.setProperty("scrolls_by_touch", True)
                # Qt turns a finger on these into the left button.
                QScroller.grabGesture(area.viewport(), QScroller.ScrollerGestureType.LeftMouseButtonGesture)
                if isinstance(area, QTableView):
                    rows = area.verticalHeader()
                    rows.setDefaultSectionSize(max(rows.defaultSectionSize(), TOUCH_TARGET))

"""Makes the controls large enough for a finger, from the first time that the window is touched."""

from typing import cast

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QInputDevice, QTouchEvent
from PySide6.QtWidgets import QAbstractScrollArea, QGraphicsView, QScroller, QTableView, QWidget

from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import TOUCH_TARGET, faded, look
from ml_explorer.ui.state.appearance import Appearance


def touch_styles() -> str:
    """To follow the theme's style sheet."""
    theme = look()
    if not theme.touch:
        return ""
    side = TOUCH_TARGET
    handle = theme.target(16)
    overhang = (handle - theme.px(4) + 1) // 2  # of the handle, on each side of the groove
    disc = theme.px(16) / handle * 0.5 + 0.4  # the share of the handle that can be seen
    inset = theme.px(2)
    return f"""
    QToolButton, QPushButton, QToolButton[quiet="true"], QToolButton[tool="true"], QToolButton[tab="true"] {{
        min-width: {side - 2 * inset}px; min-height: {side - 2}px; padding: 0 {inset}px; }}
    QCheckBox, QRadioButton, QComboBox, QLineEdit, QAbstractSpinBox {{ min-height: {side}px; }}
    QAbstractSpinBox QLineEdit {{ min-height: 0; }}
    QListView::item, QComboBox::item {{ min-height: {side}px; }}
    QMenu::item, QMenuBar::item {{ padding: {(side - theme.px(13)) // 2}px {theme.px(14)}px; }}
    QMenu::item:selected, QMenuBar::item:selected {{ background: {theme.accent}; color: {theme.paper}; }}
    QSlider {{ min-height: {handle}px; }}
    QSlider::handle:horizontal, QSlider::handle:horizontal:focus {{
        width: {handle}px; margin: -{overhang}px 0;
        background: qradialgradient(cx: 0.5, cy: 0.5, fx: 0.5, fy: 0.5, radius: 0.5,
            stop: {disc:.2f} {theme.accent}, stop: {disc + 0.05:.2f} {faded(theme.accent, 0)}); }}
    """


def _is_on_a_screen(touch: QTouchEvent) -> bool:
    return touch.deviceType() == QInputDevice.DeviceType.TouchScreen


class Touch(QObject):
    """It stays on when the mouse comes back, since a layout that kept changing would be worse."""

    def __init__(self, window: QWidget, appearance: Appearance) -> None:
        super().__init__(window)
        self._window = window
        self._appearance = appearance
        self._chosen = False  # by the user, whose choice a touch does not overrule
        window.installEventFilter(self)

    def toggle(self) -> None:
        self._chosen = True
        self._appearance.size_for_touch(not self._appearance.touch)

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
            self._appearance.size_for_touch(True)
        QTimer.singleShot(0, self, self.fit_lists)  # the touch may have opened a dialog or a panel

    def fit_lists(self) -> None:
        """Lists, tables and the sidebar scroll under a finger, and a table's rows are tall enough for one."""
        if not self._appearance.touch:
            return
        for area in self._window.findChildren(QAbstractScrollArea):
            if not isinstance(area, QGraphicsView) and not area.property("scrolls_by_touch"):
                area.setProperty("scrolls_by_touch", True)
                # Qt turns a finger on these into the left button.
                QScroller.grabGesture(area.viewport(), QScroller.ScrollerGestureType.LeftMouseButtonGesture)
                if isinstance(area, QTableView):
                    rows = area.verticalHeader()
                    rows.setDefaultSectionSize(max(rows.defaultSectionSize(), TOUCH_TARGET))

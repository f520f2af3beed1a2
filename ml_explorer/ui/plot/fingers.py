"""Turns touches on a plot into what the mouse does: one finger taps and drags, two zoom and pan."""

import math
from enum import Enum, auto
from typing import cast

from PySide6.QtCore import QDeadlineTimer, QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QEventPoint, QGuiApplication, QInputDevice, QTouchEvent

from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import TOUCH_TARGET
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.pointer import Plot, Pointer
from ml_explorer.ui.plot.view import PlotView
from ml_explorer.ui.state.store import Store

LONG_PRESS = 550  # milliseconds
_TAP_SLACK = 10  # pixels that a resting finger may wander
_TOUCHES = (QEvent.Type.TouchBegin, QEvent.Type.TouchUpdate, QEvent.Type.TouchEnd, QEvent.Type.TouchCancel)


class _Doing(Enum):
    RESTING = auto()  # it may yet become a tap, a long press or a drag
    DRAGGING = auto()
    PINCHING = auto()
    NOTHING = auto()  # until every finger is lifted


def _middle(first: Point, second: Point) -> Point:
    return (first[0] + second[0]) / 2, (first[1] + second[1]) / 2


class Fingers(QObject):
    """Nothing is held until the finger moves or lifts, so a pinch or a long press edits nothing."""

    def __init__(self, panel: Plot, store: Store, view: PlotView, pointer: Pointer) -> None:
        super().__init__(view)
        self._panel = panel
        self._store = store
        self._view = view
        self._pointer = pointer
        self._doing = _Doing.NOTHING
        self._down: dict[int, Point] = {}  # where each finger is, by its id
        self._landed: Point = (0, 0)
        self._on_screen = QPoint()  # where it landed
        self._last_tap: Point | None = None
        self._double_tap = QDeadlineTimer(0)
        self._long_press = QTimer(self, singleShot=True, interval=LONG_PRESS)
        self._long_press.timeout.connect(self._offer_menu)
        view.viewport().setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        view.viewport().ungrabGesture(Qt.GestureType.PanGesture)  # Qt's own, for scroll bars
        view.viewport().installEventFilter(self)

    @guarded(False)
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in _TOUCHES:
            return False
        touch = cast(QTouchEvent, event)
        if touch.deviceType() != QInputDevice.DeviceType.TouchScreen:
            event.ignore()  # macOS also reports the fingers on a trackpad
        elif event.type() == QEvent.Type.TouchCancel:
            self._give_up()
        else:
            self._touched(touch)
            event.accept()
        return True

    def _touched(self, event: QTouchEvent) -> None:
        points = event.points()
        pixels = [self._view.pixel_at(point.position()) for point in points]
        before = self._down
        self._down = {
            point.id(): pixel
            for point, pixel in zip(points, pixels, strict=True)
            if point.state() != QEventPoint.State.Released
        }
        if event.type() == QEvent.Type.TouchBegin:
            before = {}
            self._land(pixels[0], points[0].globalPosition().toPoint())
        if len(points) > 1:
            self._pinch(before)
        elif self._down:
            self._move(pixels[0])
        else:
            self._lift(pixels[0])

    def _land(self, pixel: Point, on_screen: QPoint) -> None:
        if self._store.frozen:  # another hand is holding something
            self._doing = _Doing.NOTHING
            return
        self._doing = _Doing.RESTING
        self._landed = pixel
        self._on_screen = on_screen
        self._pointer.by_finger = True
        self._panel.setFocus(Qt.FocusReason.MouseFocusReason)
        self._long_press.start()

    def _move(self, pixel: Point) -> None:
        if self._doing is _Doing.RESTING and math.dist(pixel, self._landed) > _TAP_SLACK:
            self._doing = _Doing.DRAGGING
            self._pointer.leave()
            self._pointer.press(self._landed)
        if self._doing is _Doing.DRAGGING:
            self._pointer.drag(pixel)

    def _lift(self, pixel: Point) -> None:
        self._long_press.stop()
        if self._doing is _Doing.DRAGGING:
            self._pointer.drag(pixel)
            self._pointer.release(pixel)
        elif self._doing is _Doing.RESTING:
            self._tap(self._landed)
        self._doing = _Doing.NOTHING

    def _tap(self, pixel: Point) -> None:
        """A hover and a click. Where hovering previews the click, that takes a second tap."""
        pointer = self._pointer
        again = self._last_tap is not None and math.dist(pixel, self._last_tap) <= TOUCH_TARGET / 2
        double = again and not self._double_tap.hasExpired()
        self._last_tap = pixel
        self._double_tap = QDeadlineTimer(QGuiApplication.styleHints().mouseDoubleClickInterval())
        if double and pointer.double_click(pixel):
            self._last_tap = None
            return
        pointer.hover(pixel)
        if again or self._store.ghost is None:
            pointer.press(pixel)
            pointer.release(pixel)
            pointer.hover(pixel)

    def _pinch(self, before: dict[int, Point]) -> None:
        """What was under the two fingers stays under them."""
        if self._doing in (_Doing.RESTING, _Doing.DRAGGING):
            self._give_up()
            self._pointer.leave()
            self._doing = _Doing.PINCHING
        pair = [finger for finger in self._down if finger in before][:2]
        if self._doing is not _Doing.PINCHING or len(pair) < 2:
            return
        were = [before[finger] for finger in pair]
        are = [self._down[finger] for finger in pair]
        old, new = _middle(*were), _middle(*are)
        self._panel.pan(old[0] - new[0], old[1] - new[1])
        self._panel.zoom(max(math.dist(*were), 1) / max(math.dist(*are), 1), new)

    def _give_up(self) -> None:
        self._long_press.stop()
        self._pointer.cancel()
        self._doing = _Doing.NOTHING

    @guarded()
    def _offer_menu(self) -> None:
        if self._doing is _Doing.RESTING:
            self._doing = _Doing.NOTHING
            self._pointer.least_reach = TOUCH_TARGET / 2
            self._panel.offer_menu(self._view.lens.data(self._landed), self._on_screen)
            self._pointer.least_reach = 0

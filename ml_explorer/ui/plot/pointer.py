"""Holds things in a plot: for the mouse and the trackpad, and on behalf of fingers and the keyboard."""

import math
from typing import ClassVar, Protocol, cast

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QInputDevice, QMouseEvent, QNativeGestureEvent, QWheelEvent

from ml_explorer.common.arrays import Floats
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import TOUCH_TARGET, look
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.view import PlotView
from ml_explorer.ui.state.store import Store

_FINGER_REACHES = (0, TOUCH_TARGET / 3, TOUCH_TARGET / 2)  # tried in turn, so that the nearest thing wins
_CLICK_SLACK = 3  # pixels
_OVERHANG = 8  # pixels outside the axes, where a thing on the edge can still be held
_ZOOM_A_NOTCH = 0.85
_NOTCH = 120  # of a wheel, in Qt's eighths of a degree
_PANNING = Qt.MouseButton.MiddleButton | Qt.MouseButton.RightButton
_EXTENDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


class Plot(Protocol):
    """What the pointer needs of the panel under it."""

    name: ClassVar[str]
    ready: bool

    def gesture_at(self, at: Point) -> Gesture | None: ...
    def ghost_at(self, at: Point) -> Floats | None: ...
    def double_click(self, at: Point) -> bool: ...
    def offer_menu(self, at: Point, where: QPoint) -> None: ...
    def zoom(self, factor: float, about: Point) -> None: ...
    def pan(self, across: float, down: float) -> None: ...
    def reset_zoom(self) -> None: ...
    def setFocus(self, reason: Qt.FocusReason, /) -> None: ...


def _is_two_finger_scroll(event: QWheelEvent) -> bool:
    """Only a trackpad's scroll has phases. Some systems give none, but name the device and count pixels."""
    named = event.deviceType() == QInputDevice.DeviceType.TouchPad and not event.pixelDelta().isNull()
    return named or event.phase() != Qt.ScrollPhase.NoScrollPhase


class Pointer(QObject):
    """Positions are in pixels from the top left corner of the axes."""

    def __init__(self, panel: Plot, store: Store, view: PlotView) -> None:
        super().__init__(view)
        self._panel = panel
        self._store = store
        self._view = view
        self.pixel: Point | None = None  # None: the pointer is elsewhere
        self.hint = ""
        self.held: Gesture | None = None
        self.extends = False  # Shift or Ctrl was down at the press
        self.by_key = False  # the gesture under way comes from the keyboard
        self.by_finger = False  # the plot was last touched, not pointed at
        self.least_reach = 0.0  # pixels; more while a finger feels for something to hold
        self._pressed: Point = (0, 0)
        self._moved = False
        self._epoch = 0
        view.viewport().installEventFilter(self)

    def reach(self, for_a_mouse: float) -> float:
        """How near, in pixels, the pointer has to be to a thing."""
        return max(look().px(for_a_mouse * look().weight), self.least_reach)

    @guarded(False)
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        match event.type():
            case QEvent.Type.Leave if not (self.held or self.by_finger):
                self.leave()
                return False
            case QEvent.Type.MouseMove:
                self._mouse_moved(cast(QMouseEvent, event))
            case QEvent.Type.MouseButtonPress | QEvent.Type.MouseButtonDblClick:
                self._mouse_pressed(cast(QMouseEvent, event))
            case QEvent.Type.MouseButtonRelease:
                self._mouse_released(cast(QMouseEvent, event))
            case QEvent.Type.Wheel:
                self._scrolled(cast(QWheelEvent, event))
            case QEvent.Type.NativeGesture:
                self._trackpad_gesture(cast(QNativeGestureEvent, event))
            case _:
                return False
        return True

    def _follow(self, event: QMouseEvent | QWheelEvent | QNativeGestureEvent) -> Point:
        self.by_finger = False
        self.pixel = self._view.pixel_at(event.position())
        self._drop_if_overtaken()
        return self.pixel

    def _drop_if_overtaken(self) -> None:
        """By Esc, an undo or a newly opened file."""
        if self.held and (not self._store.frozen or self._epoch != self._store.epoch):
            self.held = None

    def _mouse_moved(self, event: QMouseEvent) -> None:
        before = self.pixel
        pixel = self._follow(event)
        self._moved = self._moved or math.dist(pixel, self._pressed) >= _CLICK_SLACK
        if self.held:
            if self._moved:
                self.drag(pixel)
        elif event.buttons() & _PANNING and before:
            self._panel.pan(before[0] - pixel[0], before[1] - pixel[1])
        else:
            self.hover(pixel)

    def _mouse_pressed(self, event: QMouseEvent) -> None:
        pixel = self._follow(event)
        if self.held:
            return
        self._panel.setFocus(Qt.FocusReason.MouseFocusReason)
        self._pressed = pixel
        self._moved = False
        if event.button() == Qt.MouseButton.LeftButton:
            taken = event.type() == QEvent.Type.MouseButtonDblClick and self.double_click(pixel)
            if not taken:
                self.press(pixel, extends=bool(event.modifiers() & _EXTENDING))

    def _mouse_released(self, event: QMouseEvent) -> None:
        pixel = self._follow(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self.release(pixel)
        elif event.button() == Qt.MouseButton.RightButton and not (self._moved or self.held):
            self._panel.offer_menu(self._view.lens.data(pixel), event.globalPosition().toPoint())

    def _scrolled(self, event: QWheelEvent) -> None:
        pixel = self._follow(event)
        if self._store.frozen:
            return
        pinching = event.modifiers() & Qt.KeyboardModifier.ControlModifier  # as Windows reports a pinch
        if _is_two_finger_scroll(event) and not pinching:
            if not event.pixelDelta().isNull():
                self._panel.pan(-event.pixelDelta().x(), -event.pixelDelta().y())
        elif notches := event.angleDelta().y() / _NOTCH:
            self._panel.zoom(_ZOOM_A_NOTCH**notches, pixel)

    def _trackpad_gesture(self, event: QNativeGestureEvent) -> None:
        pixel = self._follow(event)
        if self._store.frozen:
            return
        match event.gestureType():
            case Qt.NativeGestureType.ZoomNativeGesture if event.value() > -1:
                self._panel.zoom(1 / (1 + event.value()), pixel)
            case Qt.NativeGestureType.PanNativeGesture:
                self._panel.pan(-event.delta().x(), -event.delta().y())
            case Qt.NativeGestureType.SmartZoomNativeGesture:
                self._panel.reset_zoom()

    def _gesture_at(self, pixel: Point) -> Gesture | None:
        lens = self._view.lens
        x, y = pixel
        overhang = TOUCH_TARGET / 2 if self.by_finger else _OVERHANG
        inside = -overhang <= x <= lens.width + overhang and -overhang <= y <= lens.height + overhang
        if not (inside and self._panel.ready and self._store.can_be_held):
            return None
        for reach in _FINGER_REACHES if self.by_finger else (0,):
            self.least_reach = reach
            gesture = self._panel.gesture_at(lens.data(pixel))
            if gesture and gesture.holds_a_thing:
                break
        self.least_reach = 0
        return gesture

    def hover(self, pixel: Point) -> None:
        gesture = self._gesture_at(pixel)
        hint = gesture.hint if gesture else ""
        self._view.viewport().setCursor(gesture.cursor if gesture else Qt.CursorShape.ArrowCursor)
        if gesture:
            self._store.point_at(gesture.row, self._panel.ghost_at(self._view.lens.data(pixel)))
        else:
            self._store.point_at()
        if hint or self.hint:
            self._view.redraw()
        self.pixel = pixel
        self.hint = hint

    def leave(self) -> None:
        self.pixel = None
        self.hint = ""
        self._store.point_at()
        self._view.redraw()

    def double_click(self, pixel: Point) -> bool:
        """Whether the panel had a use for it."""
        if not (self._panel.ready and self._store.can_be_held):
            return False
        return self._panel.double_click(self._view.lens.data(pixel))

    def press(self, pixel: Point, extends: bool = False) -> None:
        self.extends = extends
        self._moved = False
        self.held = self._gesture_at(pixel)
        if self.held:
            self.hint = ""
            self._epoch = self._store.epoch
            self._store.hold(self._panel.name)
            if self.held.cursor == Qt.CursorShape.OpenHandCursor:
                self._view.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            if self.held.press:
                self.held.press()

    def drag(self, pixel: Point) -> None:
        self._drop_if_overtaken()
        self._moved = True
        if self.held and self.held.move and self._panel.ready:
            self.held.move(self._view.lens.data(pixel))

    def release(self, pixel: Point, merge: bool = False) -> None:
        """`merge` folds the edit into the last one of the same name."""
        gesture = self.held
        self.held = None
        if gesture:
            if self._panel.ready and self._moved and gesture.release:
                gesture.release(self._view.lens.data(pixel))
            elif self._panel.ready and not self._moved and gesture.click:
                gesture.click()
            self._store.commit(gesture.label, merge)
            self._view.viewport().setCursor(gesture.cursor)

    def cancel(self) -> None:
        """Drops the drag under way, as Esc does."""
        if self.held:
            self.held = None
            self._store.revert()

    def let_go(self) -> None:
        """The plot has gone from under the pointer, so no release will come."""
        if self.held and self._store.frozen:
            QTimer.singleShot(0, self, lambda: self.release((0, 0)))

    def nudge(self, at: Point, by: Point) -> None:
        """A whole drag of `by` pixels from a data point, for the keyboard. Repeats are one undo step."""
        start = self._view.lens.pixel(at)
        end = start[0] + by[0], start[1] + by[1]
        self.by_key = True
        self.by_finger = False
        self.press(start)
        if by != (0, 0):
            self.drag(end)
        self.release(end, merge=self._moved)
        self.by_key = False

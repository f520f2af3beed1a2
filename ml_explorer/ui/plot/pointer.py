"""Turns mouse and keys over a plot into gestures, zoom and pan."""

import math
from typing import Protocol, cast

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QWheelEvent

from ml_explorer.common.arrays import Floats
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.view import PlotView
from ml_explorer.ui.state.store import Store

_CLICK_SLACK = 3  # pixels
_PANNING = Qt.MouseButton.MiddleButton | Qt.MouseButton.RightButton


class Plot(Protocol):
    """What the pointer needs of the panel under it."""

    ready: bool

    def gesture_at(self, at: Point) -> Gesture | None: ...
    def ghost_at(self, at: Point) -> Floats | None: ...
    def double_click(self, at: Point) -> bool: ...
    def offer_menu(self, at: Point, where: QPoint) -> None: ...
    def zoom(self, factor: float, about: Point) -> None: ...
    def pan(self, across: float, down: float) -> None: ...
    def setFocus(self, reason: Qt.FocusReason, /) -> None: ...


class Pointer(QObject):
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
        self._pressed: Point = (0, 0)
        self._moved, self._epoch = False, 0
        self._view.viewport().installEventFilter(self)

    @guarded(False)
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind, types = event.type(), QEvent.Type
        if kind == types.Leave and not self.held:
            self.pixel, self.hint = None, ""
            self._store.point_at()
            self._view.redraw()
        if kind not in (
            types.MouseMove,
            types.MouseButtonPress,
            types.MouseButtonRelease,
            types.MouseButtonDblClick,
            types.Wheel,
        ):
            return False
        mouse = cast(QMouseEvent, event)
        before, self.pixel = self.pixel, self._view.pixel_at(mouse.position())
        if self.held and (not self._store.frozen or self._epoch != self._store.epoch):
            self.held = None  # Esc, an undo or a newly opened file took over
        if kind == types.Wheel:
            # A trackpad also sends events that go sideways or nowhere.
            notches = cast(QWheelEvent, event).angleDelta().y() / 120
            if notches and not self._store.frozen:
                self._panel.zoom(0.85**notches, self.pixel)
        elif kind == types.MouseMove:
            self._moved = self._moved or math.dist(self.pixel, self._pressed) >= _CLICK_SLACK
            if self.held:
                self._drag(self.pixel)
            elif mouse.buttons() & _PANNING and before:
                self._panel.pan(before[0] - self.pixel[0], before[1] - self.pixel[1])
            else:
                self.hover(self.pixel)
        elif kind == types.MouseButtonRelease:
            if mouse.button() == Qt.MouseButton.LeftButton:
                self._release(self.pixel)
            elif mouse.button() == Qt.MouseButton.RightButton and not (self._moved or self.held):
                self._panel.offer_menu(self._view.lens.data(self.pixel), mouse.globalPosition().toPoint())
        elif not self.held:
            self._panel.setFocus(Qt.FocusReason.MouseFocusReason)
            self._pressed, self._moved = self.pixel, False
            self.extends = bool(
                mouse.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier)
            )
            if mouse.button() == Qt.MouseButton.LeftButton:
                at = self._view.lens.data(self.pixel)
                if not (
                    kind == types.MouseButtonDblClick and self._panel.ready and self._panel.double_click(at)
                ):
                    self._press(self.pixel)
        return True

    def _gesture_at(self, pixel: Point) -> Gesture | None:
        lens = self._view.lens
        inside = -8 <= pixel[0] <= lens.width + 8 and -8 <= pixel[1] <= lens.height + 8
        return (
            self._panel.gesture_at(lens.data(pixel))
            if inside and self._panel.ready and self._store.can_be_held
            else None
        )

    def hover(self, pixel: Point) -> None:
        gesture, at = self._gesture_at(pixel), self._view.lens.data(pixel)
        hint = gesture.hint if gesture else ""
        self._view.viewport().setCursor(gesture.cursor if gesture else Qt.CursorShape.ArrowCursor)
        self._store.point_at(gesture.row if gesture else None, self._panel.ghost_at(at) if gesture else None)
        if hint or self.hint:
            self._view.redraw()
        self.pixel, self.hint = pixel, hint

    def _press(self, pixel: Point) -> None:
        self.held = self._gesture_at(pixel)
        if self.held:
            self.hint, self._epoch = "", self._store.epoch
            self._store.hold()
            if self.held.cursor == Qt.CursorShape.OpenHandCursor:
                self._view.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            if self.held.press:
                self.held.press()

    def _drag(self, pixel: Point) -> None:
        if self.held and self.held.move and self._moved and self._panel.ready:
            self.held.move(self._view.lens.data(pixel))

    def _release(self, pixel: Point, merge: bool = False) -> None:
        gesture, self.held = self.held, None
        if gesture:
            if self._panel.ready and self._moved and gesture.release:
                gesture.release(self._view.lens.data(pixel))
            elif self._panel.ready and not self._moved and gesture.click:
                gesture.click()
            self._store.commit(gesture.label, merge)
            self._view.viewport().setCursor(gesture.cursor)

    def let_go(self) -> None:
        """The plot has gone from under the pointer, so no release will come."""
        if self.held and self._store.frozen:
            QTimer.singleShot(0, self, lambda: self._release((0, 0)))

    def nudge(self, at: Point, by: Point) -> None:
        """A whole drag of `by` pixels, for the keyboard; repeats are one undo step."""
        start = self._view.lens.pixel(at)
        end = start[0] + by[0], start[1] + by[1]
        self.extends, self._moved = False, by != (0, 0)
        self.by_key = True
        self._press(start)
        self._drag(end)
        self._release(end, merge=self._moved)
        self.by_key = False

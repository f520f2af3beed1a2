"""A panel whose body is a plot. A subclass says what to frame, what to draw and what can be held."""

from typing import ClassVar

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QMenu

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import _
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.core.scene import Scene
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import ARROW_KEYS
from ml_explorer.ui.panels.panel import Panel
from ml_explorer.ui.plot.axis import Ticks
from ml_explorer.ui.plot.fingers import Fingers
from ml_explorer.ui.plot.framing import frames, padded
from ml_explorer.ui.plot.geometry import Lens, Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Placement
from ml_explorer.ui.plot.pointer import Pointer
from ml_explorer.ui.plot.shapes import CIRCLE
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.tags import Tags
from ml_explorer.ui.plot.travel import Travel
from ml_explorer.ui.plot.view import PlotView
from ml_explorer.ui.state.store import Store

Titles = tuple[tuple[str, Ticks], tuple[str, Ticks]]
_MENU_ZOOM = 2
_KEY_ZOOM = 1.25
_SPOTLIGHT = 15  # pixels: the radius of the ring round what a lesson points at
_MOST_OF_A_RING_HIDDEN = 0.6


def _draw_hint(sketch: Sketch, hint: str, pointer: Point) -> None:
    """Above the pointer, or below it near the top. `sketch` takes pixels."""
    theme = sketch.theme
    lens = sketch.lens
    x, y = pointer
    at = min(max(x, 0), lens.width), min(max(y, 0), lens.height)
    anchor, offset = ((0, 1), (14, -12)) if y > lens.height / 3 else ((0, 0), (14, 18))
    sketch.text(at, hint, theme.paper, 11.5, anchor, offset, plate=faded(theme.ink, 0.9))


class PlotPanel(Panel):
    has_axes: ClassVar[bool] = True  # without axes and `bounds`, coordinates are pixels from the top left
    marks_travel: ClassVar[bool] = True  # False where the picture is not drawn through `Sketch`; it fades

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.view = PlotView(self._paint, self.has_axes)
        self.set_body(self.view)
        self.pointer = Pointer(self, store, self.view)
        self.fingers = Fingers(self, store, self.view, self.pointer)
        self.travel = Travel(self.view)
        self._travelled_to: Scene | None = None
        self._subject: object = None
        self._legend = Placement()
        self._named: object = None  # what the plot showed when its names were last placed
        self._drawn: tuple[object, object] = None, None
        self._zoomed = False
        self._exporting = False
        self._making_room = False
        self._landmark = ""  # the one the keyboard is on
        self.view.box.sigResized.connect(self._resized)

    def draw(self, sketch: Sketch) -> None:
        raise NotImplementedError

    def titles(self) -> Titles:
        return ("", "number"), ("", "number")

    def bounds(self) -> Bounds | None:
        """What has to be in view. The view follows only when it no longer suits, and never during a drag."""
        return None

    def equal_scales(self) -> bool:
        return False

    def subject(self) -> object:
        """When this changes, the axes mean something else: the zoom is dropped and the view framed anew."""
        return self.titles(), self.equal_scales()

    def drawn_from(self) -> object:
        """If given, the plot is not painted again while this, the hover and the selection stay equal."""
        return None

    def gesture_at(self, at: Point) -> Gesture | None:
        return None

    def landmarks(self) -> dict[str, Point]:
        """Things to hold, by name: the keyboard visits them, and lessons point at them."""
        return {}

    def mark(self, sketch: Sketch, spot: Point, colour: str, radius: float) -> None:
        """Shows which landmark the keyboard or a lesson is on. The ring is thin, so as to hide little."""
        centre = sketch.lens.pixel(spot)
        ring = centre + sketch.theme.px(radius) * CIRCLE
        words = [box for box in sketch.placement.ink.texts if box.center() != QPointF(*centre)]
        on_words = np.array([any(box.contains(x, y) for box in words) for x, y in ring.tolist()])
        if not on_words.any() or on_words.mean() > _MOST_OF_A_RING_HIDDEN:
            sketch.in_pixels.polygon(ring[:, 0], ring[:, 1], faded(colour, 0.15), colour, 2.2)
            return
        sketch.in_pixels.polygon(ring[:, 0], ring[:, 1], faded(colour, 0.15))
        ring[on_words] = np.nan  # it passes behind them
        sketch.in_pixels.curve(ring[:, 0], ring[:, 1], colour, 2.2)

    def ghost_at(self, at: Point) -> Floats | None:
        """The scaled θ that the pointer stands for, which the fit panel previews."""
        return None

    def double_click(self, at: Point) -> bool:
        return False

    def fill_menu(self, menu: QMenu, at: Point) -> None:
        if self.has_axes:
            menu.addAction(_("Reset zoom"), self.reset_zoom)

    @property
    def lens(self) -> Lens:
        return self.view.lens

    def near(self, at: Point, spot: Point, reach: float = 12) -> bool:
        return self.lens.distance(at, spot) <= self.pointer.reach(reach)

    def refresh(self) -> None:
        store = self.store
        if store.switching and self.travel.has_picture:
            return  # the step and the selection already belong to the next document
        lens_before = self.lens
        if not store.frozen:
            subject = self.subject()
            changed = subject != self._subject
            self._subject = subject
            if changed:
                self.turn_to_new_subject()
            if not self._zoomed:
                self._frame(afresh=changed)
        if store.by_hand:
            self.travel.arrive()
        elif self.scene is not self._travelled_to or self.lens != lens_before:
            self._set_out()
        self._travelled_to = self.scene
        self._redraw_if_changed()

    def _set_out(self) -> None:
        if self.marks_travel:
            self.travel.set_out(self._subject)

    def _redraw_if_changed(self) -> None:
        store = self.store
        source = self.drawn_from()
        drawn = source, store.hover, id(store.selection), store.frozen, store.spotlight, self.lens
        if source is None or drawn != self._drawn[0]:
            self.view.redraw()
        self._drawn = drawn, store.selection  # kept so that its id stays taken

    def turn_to_new_subject(self) -> None:
        self._zoomed = False
        self._legend = Placement()
        across, up = self.titles()
        self.view.x_axis.describe(*across)
        self.view.y_axis.describe(*up)

    def show_reason(self) -> None:
        self.pointer.let_go()
        super().show_reason()

    def rest(self) -> None:
        self.pointer.let_go()
        self._subject = None
        self._travelled_to = None
        self._drawn = None, None
        super().rest()

    def _frame(self, afresh: bool) -> None:
        with np.errstate(all="ignore"):
            wanted = self.bounds()
        lens = self.lens
        equal = self.equal_scales()
        if wanted is None or not np.isfinite(wanted).all():
            if not self.has_axes:
                self.view.box.invertY(True)
                self.view.show_bounds((0, lens.width, 0, lens.height))
        elif afresh or not frames(lens, wanted, equal):
            if not self._making_room:  # it resizes the plot; with equal scales two widths can alternate
                self._making_room = True
                self.view.y_axis.make_room(*padded(wanted, lens, equal)[2:], lens.height)
                self.view.plotItem.layout.activate()
                self._making_room = False
            self.view.show_bounds(padded(wanted, self.lens, equal))

    def _resized(self) -> None:
        if self.ready and (not self._zoomed or self.equal_scales()):
            self._frame(afresh=True)
            self.travel.show_axes()

    def reset_zoom(self) -> None:
        self._zoomed = False
        self._resized()
        self._set_out()

    def _look_at(self, top_left: Point, bottom_right: Point) -> None:
        if self.has_axes and self.ready:
            left, top = self.lens.data(top_left)
            right, bottom = self.lens.data(bottom_right)
            self._zoomed = True
            self.travel.arrive()
            self.view.show_bounds((left, right, bottom, top))

    def zoom(self, factor: float, about: Point) -> None:
        """Shows `factor` times as much; what is at the pixel `about` stays there."""
        x, y = about
        lens = self.lens
        top_left = x - x * factor, y - y * factor
        bottom_right = x + (lens.width - x) * factor, y + (lens.height - y) * factor
        self._look_at(top_left, bottom_right)

    def pan(self, across: float, down: float) -> None:
        self._look_at((across, down), (across + self.lens.width, down + self.lens.height))

    def offer_menu(self, at: Point, where: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if self.ready:
            self.fill_menu(menu, at)
            if self.pointer.by_finger and self.can_zoom:  # for a board that feels only one finger
                self._offer_zoom(menu, self.lens.pixel(at))
        menu.addAction(_("Enlarge or restore this panel"), self.enlarged.emit)
        menu.popup(where)

    @property
    def can_zoom(self) -> bool:
        return self.has_axes

    def _offer_zoom(self, menu: QMenu, pixel: Point) -> None:
        across = pixel[0] - self.lens.width / 2
        down = pixel[1] - self.lens.height / 2
        menu.addAction(_("Zoom in here"), lambda: self.zoom(1 / _MENU_ZOOM, pixel))
        menu.addAction(_("Zoom out"), lambda: self.zoom(_MENU_ZOOM, pixel))
        menu.addAction(_("Centre on this spot"), lambda: self.pan(across, down))

    def keyboard_spot(self) -> Point | None:
        spots = self.landmarks()
        return spots.get(self._landmark) or next(iter(spots.values()), None)

    def next_landmark(self) -> None:
        names = list(self.landmarks())
        if names:
            self._landmark = names[
                (names.index(self._landmark) + 1) % len(names) if self._landmark in names else 0
            ]

    @guarded()
    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        lens = self.lens
        if not (self.ready and self.store.up_to_date) or self.store.frozen:
            event.ignore()
        elif key in ARROW_KEYS or key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            across, down = ARROW_KEYS.get(key, (0, 0))
            stride = look().px(1 if event.modifiers() & Qt.KeyboardModifier.AltModifier else 8)
            if spot := self.keyboard_spot():
                self.pointer.nudge(spot, (across * stride, down * stride))
        elif key == Qt.Key.Key_H:
            self.next_landmark()
            self.view.redraw()
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            spot = self.keyboard_spot()
            self.zoom(
                _KEY_ZOOM if key == Qt.Key.Key_Minus else 1 / _KEY_ZOOM,
                lens.pixel(spot) if spot else (lens.width / 2, lens.height / 2),
            )
        elif key == Qt.Key.Key_0:
            self.reset_zoom()
        else:
            event.ignore()

    def _names_may_move(self) -> bool:
        """Once for each new picture: not under a drag, nor when only the pointer has moved."""
        shown = id(self.solution), self.store.step, self.store.spotlight, id(self._legend)
        if self.store.frozen or shown == self._named:
            return False
        self._named = shown
        return True

    def _draw_with_spotlight(self, sketch: Sketch) -> None:
        panel, _colon, landmark = self.store.spotlight.partition(":")
        spot = self.landmarks().get(landmark) if panel == self.name and not self.store.frozen else None
        if spot:  # names keep off the ring
            reach = sketch.theme.px(_SPOTLIGHT)
            x, y = sketch.lens.pixel(spot)
            sketch.placement.ink.texts.append(QRectF(x - reach, y - reach, 2 * reach, 2 * reach))
        self.draw(sketch)
        if spot:
            self.mark(sketch, spot, faded(sketch.theme.selection, 0.9), _SPOTLIGHT)
        if spot and self.store.invitation:
            tags = Tags(sketch)
            tags.avoid_drawn(dots=True)
            tags.add(spot, _(self.store.invitation), sketch.theme.accent, (-1, 0), 13, solid=True)

    def _paint(self, painter: QPainter) -> None:
        if not self.ready:
            return
        self._legend.begin(free=self._names_may_move())
        self._legend.put_off = self.changing_size and not self._exporting
        with np.errstate(all="ignore"):
            journey = self.travel.begin_frame()
            sketch = Sketch(painter, self.lens, self._exporting, self._legend, journey)
            self._draw_with_spotlight(sketch)
            if self._landmark and self.hasFocus() and (spot := self.keyboard_spot()):
                self.mark(sketch, spot, sketch.theme.accent, 11)
            self.travel.keep(sketch.marks, self._subject)
            sketch.end_picture()
        if self.pointer.hint and self.pointer.pixel and not self._exporting:
            _draw_hint(sketch.in_pixels, self.pointer.hint, self.pointer.pixel)

    def look_like(self, other: Panel) -> None:
        if isinstance(other, PlotPanel) and other._zoomed and other.ready:
            self._zoomed = True
            bounds = other.lens.bounds
            self.view.show_bounds(padded(bounds, self.lens, True) if self.equal_scales() else bounds)

    def subject_rect(self) -> QRect:
        area: QRect = (
            self.view.box.sceneBoundingRect().toRect().adjusted(6, 0, 0, -6).translated(self.view.pos())
        )
        return area

    def draw_body(self, painter: QPainter) -> None:
        self._exporting = True
        try:
            self.view.plotItem.scene().render(painter, QRectF(self.view.rect()), QRectF(self.view.rect()))
        finally:
            self._exporting = False

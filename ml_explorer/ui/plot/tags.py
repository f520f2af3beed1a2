"""Names written beside the things in a plot, clear of each other and of the lines that matter."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ml_explorer.common.arrays import Floats
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.ink import leader_box
from ml_explorer.ui.plot.sketch import Sketch

# Where a tag is tried: at each gap from its spot, in pixels, and each turn from the wanted side, in radians.
_GAPS = (7, 18, 32, 48, 66, 88)
_TURNS = (0, 0.5, -0.5, 1, -1, 1.57, -1.57, 2.2, -2.2, math.pi)
_GAP_WITH_LEADER = 18  # from here on, a thin line ties the tag to its spot
_LINE_SAMPLING = 5  # pixels between the points at which a line is kept clear
_MOST_DOTS_AVOIDED = 400  # the newest; a dense cloud has no gap to find


class Tags:
    """Places the tags of one drawing, first come, first served. Spots are in the sketch's coordinates."""

    def __init__(self, sketch: Sketch, bold: bool = True) -> None:
        self._sketch = sketch
        self._bold = bold
        self._view = QRectF(0, 0, sketch.lens.width, sketch.lens.height)
        self._taken: list[QRectF] = []
        self._clear_points = np.empty((0, 2))

    def avoid_box(self, box: QRectF) -> None:
        """In pixels."""
        self._taken.append(box)

    def avoid_dot(self, spot: Point, radius: float) -> None:
        x, y = self._sketch.lens.pixel(spot)
        radius *= self._sketch.theme.scale
        self.avoid_box(QRectF(x - radius, y - radius, 2 * radius, 2 * radius))

    def avoid_points(self, points: Floats) -> None:
        """The middles of (count, 2) small dots."""
        pixels = self._sketch.lens.pixels(points[:, 0], points[:, 1])
        self._clear_points = np.vstack([self._clear_points, pixels])

    def avoid_drawn(self, dots: bool) -> None:
        """All the text that the sketch has drawn so far, and perhaps its dots."""
        ink = self._sketch.placement.ink
        self._taken += ink.texts + ink.kept_clear
        if dots:
            self._clear_points = np.vstack(
                [self._clear_points, ink.dots(self._sketch.lens, _MOST_DOTS_AVOIDED)]
            )

    def avoid_line(self, start: Point, end: Point) -> None:
        lens = self._sketch.lens
        length = lens.distance(start, end)
        if length < 2 * (lens.width + lens.height):  # so neither huge nor NaN
            points = np.linspace(lens.pixel(start), lens.pixel(end), int(length / _LINE_SAMPLING) + 2)
            self._clear_points = np.vstack([self._clear_points, points])

    def add(
        self,
        spot: Point,
        text: str,
        colour: str,
        side: Point | None,
        size: float = 12.5,
        solid: bool = False,
        farthest: float = math.inf,
    ) -> bool:
        """Writes `text` on the `side` (across, up) of the spot, or on the spot itself if that is None.

        Failing that it takes the nearest free place, and with none, or a spot out of view, it is left out.
        A `solid` tag is paper on colour. It goes at most `farthest` pixels away. Returns whether it did.
        """
        sketch = self._sketch
        theme = sketch.theme
        origin = QPointF(*sketch.lens.pixel(spot))
        if not self._view.contains(origin):
            return False
        shape = QRectF(0, 0, sketch.measure(text, size, self._bold) + theme.px(8), theme.px(1.35 * size + 3))
        if place := self._best_place(origin, shape, side, farthest):
            gap, box = place
            displaced = side is None and gap > 0
            if displaced:
                sketch.dots(*spot, colour, 3.5)
            if displaced or gap >= _GAP_WITH_LEADER:
                self._draw_leader(origin, box, colour)
            ink = theme.paper if solid else colour
            plate = colour if solid else faded(theme.paper, 0.78)
            sketch.in_pixels.text(
                (box.center().x(), box.center().y()), text, ink, size, bold=self._bold, plate=plate
            )
            self.avoid_box(box)
            return True
        return False

    def _best_place(
        self, origin: QPointF, shape: QRectF, side: Point | None, farthest: float
    ) -> tuple[float, QRectF] | None:
        """The first free one whose leader runs through no text, or else the first free one."""
        texts = [text for text in self._sketch.placement.ink.texts if not text.contains(origin)]
        first_free = None
        for gap, box in self._places(origin, shape, side):
            if gap > farthest:
                break
            if self._is_free(box):
                if gap < _GAP_WITH_LEADER or not any(map(leader_box(origin, box).intersects, texts)):
                    return gap, box
                first_free = first_free or (gap, box)
        return first_free

    def _places(self, origin: QPointF, shape: QRectF, side: Point | None) -> Iterator[tuple[float, QRectF]]:
        """Gaps and boxes, the best first."""
        centred = shape.translated(origin - shape.center())
        if side is None:
            yield 0, centred
        wanted = math.atan2(side[1], side[0]) if side else math.pi / 2
        for gap in _GAPS:
            for turn in _TURNS:
                across = math.cos(wanted + turn)
                down = -math.sin(wanted + turn)
                to_edge = 1 / max(2 * abs(across) / shape.width(), 2 * abs(down) / shape.height())
                reach = self._sketch.theme.px(gap) + to_edge
                yield gap, centred.translated(reach * across, reach * down)

    def _is_free(self, box: QRectF) -> bool:
        if not self._view.contains(box) or any(map(box.intersects, self._taken)):
            return False
        x, y = self._clear_points.T
        return not ((x > box.left()) & (x < box.right()) & (y > box.top()) & (y < box.bottom())).any()

    def _draw_leader(self, origin: QPointF, box: QRectF, colour: str) -> None:
        nearest = (
            min(max(origin.x(), box.left()), box.right()),
            min(max(origin.y(), box.top()), box.bottom()),
        )
        self._sketch.in_pixels.segments((origin.x(), origin.y()), nearest, faded(colour, 0.55), 0.8)
        self._sketch.placement.ink.kept_clear.append(leader_box(origin, box))


def label(
    sketch: Sketch,
    spots: Sequence[Point] | Floats,
    text: str,
    colour: str,
    side: Point | None,
    size: float = 12,
    lines: Sequence[tuple[Point, Point]] = (),
) -> bool:
    """One tag, clear of the texts and dots drawn so far and of these `lines`. Returns whether it found room.

    It goes by the first of `spots` with room close by; failing that farther off, and at last over dots.
    """
    points = np.reshape(spots, (-1, 2))
    points = points[sketch.lens.sees(sketch.lens.pixels(*points.T))]
    close = _GAPS[0] if side else 0
    for choosy in (True, False):
        tags = Tags(sketch, bold=False)
        tags.avoid_drawn(dots=choosy)
        for start, end in lines if choosy else ():
            tags.avoid_line(start, end)
        if any(tags.add((x, y), text, colour, side, size, farthest=close) for x, y in points.tolist()):
            return True
        if any(tags.add((x, y), text, colour, side, size) for x, y in points[:1].tolist()):
            return True
    return False

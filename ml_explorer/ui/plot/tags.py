"""Names written beside the things in a plot, clear of each other and of the lines that matter."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ml_explorer.common.arrays import Floats
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.plot.geometry import Point, clipped
from ml_explorer.ui.plot.ink import leader_box, points_along
from ml_explorer.ui.plot.sketch import Sketch

# Where a tag is tried: at each gap from its spot, in pixels, and each turn from the wanted side, in radians.
_GAPS = (7, 18, 32, 48, 66, 88)
_TURNS = (0, 0.5, -0.5, 1, -1, 1.57, -1.57, 2.2, -2.2, math.pi)
_GAP_WITH_LEADER = 18  # from here on, a thin line ties the tag to its spot
_LINE_SAMPLING = 5  # pixels between the points at which a line is kept clear
_MOST_DOTS_AVOIDED = 400  # the newest; a dense cloud has no gap to find


@lru_cache(64)
def _shifts(wanted: float, gap: float, width: float, height: float) -> Floats:
    """(turns, 4): how far the sides of a box round a spot move, to lie `gap` from it at each turn."""
    angles = wanted + np.array(_TURNS)
    ways = np.column_stack([np.cos(angles), -np.sin(angles)])
    to_edge = 1 / (2 * np.abs(ways) / (width, height)).max(axis=1, keepdims=True)
    return np.tile((gap + to_edge) * ways, 2)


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
        self.avoid_lines([(start, end)])

    def avoid_lines(self, lines: Sequence[tuple[Point, Point]]) -> None:
        lens = self._sketch.lens
        ends = lens.pixels(*np.reshape(lines, (-1, 2)).T)
        segments = clipped(ends.reshape(-1, 4), lens)
        along = points_along(segments, _LINE_SAMPLING)
        self._clear_points = np.vstack([self._clear_points, along, segments.reshape(-1, 2)])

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
        for gap, boxes in self._places(origin, shape, side):
            if gap > farthest:
                break
            for box in self._free(boxes):
                if gap < _GAP_WITH_LEADER or not any(map(leader_box(origin, box).intersects, texts)):
                    return gap, box
                first_free = first_free or (gap, box)
        return first_free

    def _places(self, origin: QPointF, shape: QRectF, side: Point | None) -> Iterator[tuple[float, Floats]]:
        """Each gap with its (count, 4) boxes, the best first: left, top, right and bottom."""
        centred = np.array(shape.translated(origin - shape.center()).getCoords())
        if side is None:
            yield 0, centred[None]
        wanted = math.atan2(side[1], side[0]) if side else math.pi / 2
        for gap in _GAPS:
            yield gap, centred + _shifts(wanted, self._sketch.theme.px(gap), shape.width(), shape.height())

    def _free(self, boxes: Floats) -> Iterator[QRectF]:
        """Those that are in view and cover nothing."""
        left, top, right, bottom = boxes.T[:, :, None]
        x, y = self._clear_points.T
        covers_a_point = ((x > left) & (x < right) & (y > top) & (y < bottom)).any(axis=1)
        for corners in boxes[~covers_a_point].tolist():
            box = QRectF(QPointF(*corners[:2]), QPointF(*corners[2:]))
            if self._view.contains(box) and not any(map(box.intersects, self._taken)):
                yield box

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
        if choosy and lines:
            tags.avoid_lines(lines)
        if any(tags.add((x, y), text, colour, side, size, farthest=close) for x, y in points.tolist()):
            return True
        if any(tags.add((x, y), text, colour, side, size) for x, y in points[:1].tolist()):
            return True
    return False

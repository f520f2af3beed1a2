"""Names written beside the things in a plot, clear of each other and of the lines that matter."""

import math
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ml_explorer.common.arrays import Floats
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.sketch import Sketch

# Where a tag is tried: at each gap from its spot, in pixels, and each turn from the wanted side, in radians.
_GAPS = (7, 18, 32, 48, 66, 88)
_TURNS = (0, 0.5, -0.5, 1, -1, 1.57, -1.57, 2.2, -2.2, math.pi)
_GAP_WITH_LEADER = 18  # from here on, a thin line ties the tag to its spot
_LINE_SAMPLING = 5  # pixels between the points at which a line is kept clear


class Tags:
    """Places the tags of one drawing, first come, first served. Spots are in the sketch's coordinates."""

    def __init__(self, sketch: Sketch) -> None:
        self._sketch = sketch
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

    def avoid_line(self, start: Point, end: Point) -> None:
        lens = self._sketch.lens
        length = lens.distance(start, end)
        if length < 2 * (lens.width + lens.height):  # so neither huge nor NaN
            points = np.linspace(lens.pixel(start), lens.pixel(end), int(length / _LINE_SAMPLING) + 2)
            self._clear_points = np.vstack([self._clear_points, points])

    def add(
        self, spot: Point, text: str, colour: str, side: Point | None, size: float = 12.5, solid: bool = False
    ) -> None:
        """Writes `text` on the `side` (across, up) of the spot, or on the spot itself if that is None.

        Failing that it takes the nearest free place, and with none, or a spot out of view, it is left out.
        A `solid` tag is paper on colour.
        """
        sketch = self._sketch
        theme = sketch.theme
        origin = QPointF(*sketch.lens.pixel(spot))
        if not self._view.contains(origin):
            return
        shape = QRectF(0, 0, sketch.measure(text, size, bold=True) + theme.px(8), theme.px(1.35 * size + 3))
        for gap, box in self._places(origin, shape, side):
            if not self._is_free(box):
                continue
            displaced = side is None and gap > 0
            if displaced:
                sketch.dots(*spot, colour, 3.5)
            if displaced or gap >= _GAP_WITH_LEADER:
                self._draw_leader(origin, box, colour)
            ink = theme.paper if solid else colour
            plate = colour if solid else faded(theme.paper, 0.78)
            sketch.in_pixels.text(
                (box.center().x(), box.center().y()), text, ink, size, bold=True, plate=plate
            )
            self.avoid_box(box)
            return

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

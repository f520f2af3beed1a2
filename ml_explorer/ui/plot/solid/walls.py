"""The far walls of the box with their grid, and the numbers and names along three of its outer edges."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QTransform

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import _
from ml_explorer.ui.kit.theme import mixed
from ml_explorer.ui.kit.widgets import one_line
from ml_explorer.ui.plot.axis import Axis, Ticks
from ml_explorer.ui.plot.geometry import Lens, Point
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.solid.camera import Camera

Title = tuple[str, Ticks]

_NUMBER_SIZE = 11.5
_NAME_SIZE = 12.5
_SMALLEST_NAME = 10.5
_TICK, _GAP = 4, 3  # pixels
_FEWEST_TICKS = 2
_STRETCHES = 1, 2, 4  # an edge with too few ticks is treated as this much longer
_SHORTEST_EDGE = 30  # pixels; one that points nearly at the eye has no room for words
_NAME_ROOM = 0.85  # of the plot's height, beside an edge that is shorter
_FACE_NAME_INSET = 0.06  # of a side
_SLIGHT = 0.1  # a slope that the eye takes for none


@dataclass(frozen=True)
class Ruler:
    """What is written along one edge."""

    name: str
    shares: tuple[float, ...]  # of the edge, at which the ticks stand
    numbers: tuple[str, ...]


def ruler(axis: Axis, title: Title, low: float, high: float, length: float) -> Ruler:
    """With the ticks that `axis` would choose for a flat plot of this length."""
    name, axis.ticks = title
    step = 1.0
    values = list[float]()
    for stretch in _STRETCHES:
        levels = axis.tickValues(low, high, stretch * length)
        if levels and len(values) < _FEWEST_TICKS:
            step = levels[0][0]
            values = [value for value in levels[0][1] if low <= value <= high]
    shares = tuple((value - low) / (high - low) for value in values)
    return Ruler(one_line(name[:200]), shares, tuple(axis.tickStrings(values, 1, step)))


class Walls:
    """Places in the box are given here as shares of its sides, from 0 to 1."""

    def __init__(self, camera: Camera, rulers: list[Ruler]) -> None:
        self._rulers = rulers
        self._edges = camera.box.size[:, None] * camera.matrix  # (3, 3): each whole side as it is seen
        self._corner = camera.seen(np.array(camera.box.low))
        self._middle = np.array(camera.centre)
        self._far = (self._edges[:, 2] < -1e-9).astype(float)  # of each pair of walls, the one at the back

    def _pixels(self, shares: Floats) -> Floats:
        pixels: Floats = self._corner[:2] + shares @ self._edges[:, :2]
        return pixels

    def draw(self, sketch: Sketch) -> None:
        """All of this lies behind whatever is in the box."""
        theme = sketch.theme
        floor = self._pixels(np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]))
        grid = []
        rims = []
        for wall in range(3):
            for across, along in ((wall - 1, wall - 2), (wall - 2, wall - 1)):
                shares = (0, 1, *self._rulers[across].shares)
                lines = np.tile(self._far, (len(shares), 2, 1))
                lines[:, :, across] = np.array(shares)[:, None]
                lines[:, :, along] = 0, 1
                rims.append(lines[:2])
                grid.append(lines[2:])
        if not self._far[2]:
            sketch.polygon(floor[:, 0], floor[:, 1], mixed(theme.paper, theme.rule, 0.2), theme.rule)
        for group, colour in ((grid, mixed(theme.paper, theme.rule, 0.6)), (rims, theme.rule)):
            (x, y), (to_x, to_y) = self._pixels(np.concatenate(group)).transpose(1, 2, 0)
            sketch.segments((x, y), (to_x, to_y), colour, 0)

    def _outer_edge(self, axis: int) -> Floats:
        """(2, 3): the ends of the lowest edge along a floor axis, or of the leftmost upright one."""
        ends = np.zeros((2, 3))
        for other in range(2):
            across, down, near = self._edges[other].tolist()
            # The small terms decide when the box is seen from straight ahead or from straight above.
            # The upright edge is then the far one. The near one would stand level with a floor axis,
            # and the two would read as the left and right axes of a flat chart.
            gain = -across - _SLIGHT * near if axis == 2 else down + 1e-6 * near - 1e-9 * across
            ends[:, other] = gain > 0
        ends[:, axis] = 0, 1
        return ends

    def label(self, sketch: Sketch) -> None:
        taken: list[QRectF] = []
        for axis in (2, 0, 1):
            start, end = self._pixels(self._outer_edge(axis))
            length = math.dist(start, end)
            if length < sketch.theme.px(_SHORTEST_EDGE):
                continue
            way = (end - start) / length
            outward = np.array([way[1], -way[0]])
            if outward @ ((start + end) / 2 - self._middle) < 0:
                outward = -outward
            reach = _draw_numbers(sketch, self._rulers[axis], start, end, outward, taken)
            _draw_name(sketch, self._rulers[axis].name, (start + end) / 2 + reach * outward, outward, length)
        sketch.placement.ink.texts += taken
        self._name_faces(sketch)

    def _name_faces(self, sketch: Sketch) -> None:
        """Seen from straight ahead and above, the floor and the wall behind it look like one flat chart."""
        depth = int(np.abs(self._edges[:2, 0]).argmin())  # the floor's axis that runs away from the eye
        sideways, floor_height = np.abs(self._edges[depth, :2]).tolist()
        shortest = min(floor_height, abs(self._edges[2, 1]))
        if self._far[2] or sideways > _SLIGHT * floor_height or shortest < sketch.theme.px(_SHORTEST_EDGE):
            return
        on_floor = np.array([0.5, 0.5, 0])
        on_wall = np.array([0.5, 0.5, 1 - _FACE_NAME_INSET])
        on_floor[depth] = abs(1 - self._far[depth] - _FACE_NAME_INSET)
        on_wall[depth] = self._far[depth]
        for name, shares in ((_("floor of the box"), on_floor), (_("back wall"), on_wall)):
            x, y = self._pixels(shares).tolist()
            sketch.in_pixels.text((x, y), name, sketch.theme.muted, _NAME_SIZE)


def _draw_numbers(
    sketch: Sketch, ruler: Ruler, start: Floats, end: Floats, outward: Floats, taken: list[QRectF]
) -> float:
    """Those that fit beside what is already `taken`. Gives how far from the edge they reach."""
    theme = sketch.theme
    painter = sketch.painter
    feet = start + np.array(ruler.shares)[:, None] * (end - start)
    tips = feet + theme.px(_TICK) * outward
    sketch.segments(tuple(np.vstack([start, feet]).T), tuple(np.vstack([end, tips]).T), theme.muted, 0)

    painter.setFont(theme.font(_NUMBER_SIZE))
    painter.setPen(QColor(theme.muted))
    metrics = QFontMetricsF(painter.font())
    view = QRectF(0, 0, sketch.lens.width, sketch.lens.height)
    height = metrics.capHeight()
    gap = theme.px(_GAP)
    out_x, out_y = outward.tolist()
    thickest = 0.0
    for (x, y), number in zip(tips.tolist(), ruler.numbers, strict=True):
        width = metrics.horizontalAdvance(number)
        thickness = abs(out_x) * width + abs(out_y) * height
        thickest = max(thickest, thickness)
        box = QRectF(0, 0, width, height)
        box.moveCenter(QPointF(x, y) + QPointF(out_x, out_y) * (gap + thickness / 2))
        if view.contains(box) and not any(box.intersects(other) for other in taken):
            painter.drawText(box.bottomLeft(), number)
            taken.append(box.adjusted(-2 * gap, -gap, 2 * gap, gap))
    return theme.px(_TICK) + 3 * gap + thickest


def _room_along(lens: Lens, at: Point, way: Point, inset: float) -> tuple[float, float]:
    """How far back (below 0) and ahead of `at` a line of text, `inset` to either side, stays in view."""
    back, ahead = -math.inf, math.inf
    for start, step, sideways, size in zip(at, way, way[::-1], (lens.width, lens.height), strict=True):
        margin = inset * abs(sideways)
        if abs(step) > _SLIGHT:
            first, last = sorted(((margin - start) / step, (size - margin - start) / step))
            back = max(back, first)
            ahead = min(ahead, last)
    return back, ahead


def _draw_name(sketch: Sketch, name: str, at: Floats, outward: Floats, length: float) -> None:
    """Along its edge, just beyond `at`, and never upside down."""
    theme = sketch.theme
    painter = sketch.painter
    painter.setFont(theme.font(_NAME_SIZE))
    painter.setPen(QColor(theme.ink))
    metrics = QFontMetricsF(painter.font())
    x, y = (at + outward * metrics.capHeight() / 2).tolist()
    inset = metrics.height() / 2
    if -4 * inset < x < inset:  # beside very long numbers
        x = inset
    angle = (math.degrees(math.atan2(outward[1], outward[0])) + 0.01) % 180 - 90
    way = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    back, ahead = _room_along(sketch.lens, (x, y), way, inset)
    if outward[1] > _SLIGHT and abs(way[1]) > _SLIGHT:  # the floor's two names would cross at its near corner
        to_corner = length / 2 + inset
        back, ahead = (back, min(ahead, to_corner)) if way[1] > 0 else (max(back, -to_corner), ahead)
    room = min(ahead - back, max(length, _NAME_ROOM * sketch.lens.height))
    if (wanted := metrics.horizontalAdvance(name)) > room:  # smaller before anything is cut
        painter.setFont(theme.font(max(_NAME_SIZE * room / wanted - 0.6, _SMALLEST_NAME)))
        metrics = QFontMetricsF(painter.font())
    shown = metrics.elidedText(name, Qt.TextElideMode.ElideRight, room)
    half = metrics.horizontalAdvance(shown) / 2
    slide = min(max(0, back + half), ahead - half)  # from the middle of the edge, so as to stay in view
    x += slide * way[0]
    y += slide * way[1]
    painter.save()
    painter.translate(x, y)
    painter.rotate(angle)
    painter.drawText(QPointF(-half, metrics.capHeight() / 2), shown)
    painter.restore()
    turned = QTransform().translate(x, y).rotate(angle)
    sketch.placement.ink.texts.append(turned.mapRect(QRectF(-half, -inset, 2 * half, 2 * inset)))

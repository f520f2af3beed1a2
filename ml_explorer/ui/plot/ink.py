"""What a plot has drawn, in pixels, so that its labels can find their things and keep off all the others."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ml_explorer.common.arrays import Floats, spread
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.plot.geometry import Lens, clipped
from ml_explorer.ui.plot.mark import Kind, Mark

_CELL = 3  # pixels at scale 1, on a side of the grid in which ink is counted
_MOST_SAMPLES = 4000  # points along one stroke
_MOST_WIDE_DOTS = 1500  # more dots than this are counted by their middles alone
_OVERHANG = 10  # pixels; a dot this far outside the plot may still show
_HAIRLINE_WORTH = 0.01  # contours and grids may be written over
_RIM = np.array(
    [[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1], [0.7, 0.7], [-0.7, 0.7], [0.7, -0.7], [-0.7, -0.7]]
)


def points_along(segments: Floats, spacing: float) -> Floats:
    """(count, 2) places about `spacing` apart on (count, 4) segments."""
    starts = segments[:, :2]
    ways = segments[:, 2:] - segments[:, :2]
    lengths = np.hypot(*ways.T)
    counts = (lengths / max(spacing, lengths.sum() / _MOST_SAMPLES)).astype(np.intp) + 1
    segment = np.repeat(np.arange(len(counts)), counts)
    along = (np.arange(len(segment)) - (counts.cumsum() - counts)[segment] + 0.5) / counts[segment]
    points: Floats = starts[segment] + along[:, None] * ways[segment]
    return points


@dataclass(frozen=True, eq=False)
class Stroke:
    """Dots or lines in one style."""

    thing: tuple[Kind, str]  # the kind of its mark, and its colour without its opacity
    symbol: str  # "line", "dash", "area" or the shape of dots
    pixels: Floats  # (count, 2) for dots; otherwise (count, 4) segments
    radius: float  # of a dot, or half the width of a line; 0 for a hairline

    @property
    def is_dots(self) -> bool:
        return bool(self.pixels.shape[1] == 2)

    def points(self, spacing: float) -> Floats:
        """(count, 2): the middles of its dots, or places along its lines about `spacing` apart."""
        return self.pixels if self.is_dots else points_along(self.pixels, spacing)

    def covered(self, spacing: float) -> Floats:
        """(count, 2) points that stand for all of its ink."""
        if self.is_dots and len(self.pixels) <= _MOST_WIDE_DOTS:
            return np.reshape(self.pixels[:, None] + self.radius * _RIM, (-1, 2))
        return self.points(spacing)


def _along(points: Floats) -> Floats:
    """The (count − 1, 4) segments between (count, 2) points."""
    return np.hstack([points[:-1], points[1:]])


def _sides(corners: Floats) -> Floats:
    """The (4 count, 4) sides of boxes that are given as (count, 2 corners, 2)."""
    points = np.dstack([corners[:, [0, 1, 1, 0], 0], corners[:, [0, 0, 1, 1], 1]])
    return np.dstack([points, np.roll(points, 1, axis=1)]).reshape(-1, 4)


def _styles(mark: Mark) -> list[tuple[str, str, float]]:
    """The colour, symbol and radius of each stroke that a mark makes, at scale 1."""
    if mark.kind == "dots":
        colour, radius, shape = mark.style
        return [(colour, shape, radius)]
    if mark.kind in ("segments", "curve"):
        colour, width, dashed = mark.style
        is_data = (
            len(colour) > len("#rrggbb") or dashed
        )  # only contours and grids are opaque, solid hairlines
        return [(colour, "dash" if dashed else "line", max(width / 2, 0.5 * is_data))]
    if mark.kind == "polygon":
        fill, outline, width = mark.style
        return [(fill, "area", 0)] * bool(fill) + [(outline, "line", width / 2)] * bool(outline)
    if mark.kind == "boxes":
        return [(mark.style[1] or mark.style[0], "area", 0.5)]
    return []


def _in_view(mark: Mark, lens: Lens) -> Floats:
    """Its dots, or its segments."""
    if mark.kind == "dots":
        return mark.pixels[lens.sees(mark.pixels, _OVERHANG)]
    if mark.kind == "segments":
        return clipped(mark.pixels.reshape(-1, 4), lens)
    return clipped(_sides(mark.pixels) if mark.kind == "boxes" else _along(mark.pixels), lens)


@dataclass
class Ink:
    """It is wiped before each painting. Marks are looked into only when a label needs them."""

    marks: list[Mark] = field(default_factory=list)
    texts: list[QRectF] = field(default_factory=list)
    kept_clear: list[QRectF] = field(default_factory=list)  # of names: the leaders, and the list's place

    def strokes(self, lens: Lens, hue: str = "") -> list[Stroke]:
        """All in view, or those whose colour ends in these six digits."""
        thickness = look().scale * look().weight
        found = []
        for mark in self.marks:
            for colour, symbol, radius in _styles(mark):
                if colour.endswith(hue) and len(pixels := _in_view(mark, lens)):
                    found.append(Stroke((mark.kind, colour[-6:]), symbol, pixels, radius * thickness))
        return found

    def dots(self, lens: Lens, most: int) -> Floats:
        """(count, 2) points on the dots that were drawn last."""
        drawn = Ink([mark for mark in self.marks if mark.kind == "dots"]).strokes(lens)
        # A lone dot matters, so all of it is kept clear.
        points = [stroke.covered(0) if len(stroke.pixels) == 1 else stroke.pixels for stroke in drawn]
        return np.vstack([np.empty((0, 2)), *points])[-most:]


def leader_box(thing: QPointF, name: QRectF) -> QRectF:
    """Round the line from a thing to the nearest point of its name."""
    end = QPointF(
        min(max(thing.x(), name.left()), name.right()), min(max(thing.y(), name.top()), name.bottom())
    )
    return QRectF(thing, end).normalized().adjusted(-0.5, -0.5, 0.5, 0.5)


class InkMap:
    """Says how much ink lies under boxes, which are (count, 4): left, top, right and bottom."""

    def __init__(self, ink: Ink, lens: Lens, scale: float) -> None:
        self._ink = ink
        self._lens = lens
        self._cell = _CELL * scale
        self._shape = int(lens.height / self._cell) + 1, int(lens.width / self._cell) + 1

    @cached_property
    def _sums(self) -> Floats:
        """The ink above and to the left of each corner of the grid."""
        cells = [np.empty(0, np.intp)]
        worths = [np.empty(0)]
        for stroke in self._ink.strokes(self._lens):
            points = stroke.covered(self._cell)
            across, down = (points[self._lens.sees(points)] / self._cell).astype(np.intp).T
            cells.append(down * self._shape[1] + across)
            worths.append(np.full(len(down), 1.0 if stroke.radius else _HAIRLINE_WORTH))
        counts = np.bincount(np.concatenate(cells), np.concatenate(worths), self._shape[0] * self._shape[1])
        return np.pad(counts.reshape(self._shape).cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))

    def under(self, boxes: Floats) -> Floats:
        """(count,), of strokes alone. Each cell that a line or a dot touches counts about 1."""
        rows, columns = self._shape
        cells = np.floor(boxes / self._cell) + np.array([0, 0, 1, 1])
        left, top, right, bottom = cells.clip(0, (columns, rows, columns, rows)).astype(np.intp).T
        sums = self._sums
        found: Floats = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
        return found

    def is_blocked(self, boxes: Floats) -> np.ndarray:
        """(count,): whether each leaves the plot or touches a text or what is kept clear."""
        left, top, right, bottom = boxes.T
        blocked: np.ndarray = (
            (left < 0) | (top < 0) | (right > self._lens.width) | (bottom > self._lens.height)
        )
        for text in (*self._ink.texts, *self._ink.kept_clear):
            blocked |= (
                (left < text.right()) & (right > text.left()) & (top < text.bottom()) & (bottom > text.top())
            )
        return blocked


def some_of(points: Floats, most: int) -> Floats:
    return points[spread(len(points), most)]

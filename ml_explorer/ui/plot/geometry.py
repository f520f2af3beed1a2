"""Pixel geometry that keeps painting quick and safe whatever the numbers."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ml_explorer.common.arrays import Floats
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.ui.kit.guard import guarded

Point = tuple[float, float]
FARTHEST_PIXEL = 30_000  # Qt paints nothing sensible beyond
_FAR = 1e12  # pixels; anything farther is put here, so that sums of pixels stay finite
_CLIP_MARGIN = 20  # pixels
_FEWEST_TO_THIN = 32  # vertices
_FEWEST_TO_STRAIGHTEN = 40


def point_of(vector: Floats) -> Point:
    return float(vector[0]), float(vector[1])


@dataclass(frozen=True)
class Lens:
    """Maps data coordinates to pixels, counted from the plot's top left corner."""

    bounds: Bounds
    width: float
    height: float

    @staticmethod
    @lru_cache(16)
    def of_pixels(width: float, height: float) -> "Lens":
        return Lens((0, width, height, 0), width, height)

    @cached_property
    def scale(self) -> Point:
        """Pixels for each unit; negative where the axis points up."""
        left, right, bottom, top = self.bounds
        return self.width / (right - left or 1), self.height / (bottom - top or 1)

    @np.errstate(all="ignore")
    def pixels(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """(points, 2)"""
        points = np.empty((2, np.broadcast(x, y).size))
        across, down = points[0], points[1]
        np.subtract(np.asarray(x), self.bounds[0], out=across)
        np.subtract(np.asarray(y), self.bounds[3], out=down)
        across *= self.scale[0]
        down *= self.scale[1]
        return np.minimum(np.maximum(points, -_FAR, out=points), _FAR, out=points).T

    def pixel(self, point: Point) -> Point:
        across, down = self.scale
        x, y = (float(point[0]) - self.bounds[0]) * across, (float(point[1]) - self.bounds[3]) * down
        return min(max(x, -_FAR), _FAR), min(max(y, -_FAR), _FAR)

    @guarded()
    def data(self, pixel: Point) -> Point:
        """The inverse of `pixel`."""
        across, down = self.scale
        return self.bounds[0] + pixel[0] / across, self.bounds[3] + pixel[1] / down

    def points(self, pixels: Floats) -> Floats:
        """`data`, for (…, 2) pixels."""
        points: Floats = pixels / self.scale + (self.bounds[0], self.bounds[3])
        return points

    def distance(self, first: Point, second: Point) -> float:
        """In pixels."""
        ax, ay = self.pixel(first)
        bx, by = self.pixel(second)
        return float(np.hypot(ax - bx, ay - by))

    def sees(self, pixels: Floats, margin: float = 0) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
        """Which of the (count, 2) pixels are in view."""
        x, y = pixels[:, 0], pixels[:, 1]
        return (x >= -margin) & (x <= self.width + margin) & (y >= -margin) & (y <= self.height + margin)


def nearest_on(line: Floats, spot: Floats) -> Floats:
    """The point that is nearest to `spot` on a line through (count, 2) vertices."""
    if len(line) == 1:
        return line.ravel()
    if len(line) == 2:  # the usual straight line, which is several times quicker without arrays
        start, end, aim = (complex(*point) for point in (*line.tolist(), spot.tolist()))
        share = ((aim - start) / (end - start or 1)).real
        nearest = start + min(max(share, 0), 1) * (end - start)
        return np.array([nearest.real, nearest.imag])
    starts = line[:-1]
    ways = line[1:] - starts
    along = ((spot - starts) * ways).sum(axis=1) / ((ways * ways).sum(axis=1) + 1e-9)
    points = starts + np.minimum(np.maximum(along, 0), 1)[:, None] * ways
    found: Floats = points[np.nan_to_num(np.hypot(*(points - spot).T), nan=np.inf).argmin()]
    return found


def clipped(segments: Floats, lens: Lens) -> Floats:
    """The parts of (count, 4) segments that lie near the view; those with a NaN are dropped."""
    margin = _CLIP_MARGIN
    longest = max(lens.width, lens.height)
    if not len(segments) or (segments.min() >= -margin and segments.max() <= longest + margin):
        return segments
    size = np.array([lens.width, lens.height])
    start = segments[:, :2]
    way = segments[:, 2:] - start
    with np.errstate(all="ignore"):
        # The shares of each segment at which it crosses the view's edges.
        near = (-margin - start) / way
        far = (size + margin - start) / way
        enter = np.maximum(np.minimum(near, far).max(axis=1), 0)[:, None]
        leave = np.minimum(np.maximum(near, far).min(axis=1), 1)[:, None]
        visible: Floats = np.hstack([start + enter * way, start + leave * way])[(enter <= leave)[:, 0]]
    return visible


def _as_complex(points: Floats) -> NDArray[np.complex128]:
    """(count,) of x + iy for (count, 2) points, so that one operation does for both coordinates."""
    return np.ascontiguousarray(points, np.float64).view(np.complex128).ravel()


def thinned(points: Floats, cell: float = 2.0) -> Floats:
    """A polyline as segments, without those that pixels cannot tell from one already drawn."""
    if len(points) > _FEWEST_TO_THIN:
        cells = _as_complex(np.floor(points / cell))
        moves = np.ones(len(points), bool)
        moves[1:-1] = cells[1:-1] != cells[:-2]
        points = points[moves]
        cells = cells[moves]
        if len(points) > _FEWEST_TO_THIN:  # a zig-zag comes back to the same two cells again and again
            fresh = np.ones(len(points) - 1, bool)
            fresh[1:] = cells[2:] != cells[:-2]
            return np.hstack([points[:-1], points[1:]])[fresh]
    return np.hstack([points[:-1], points[1:]])


@np.errstate(all="ignore")
def straightened(points: Floats, tolerance: float = 0.3) -> Floats:
    """A smooth curve without the vertices that lie on the line between their neighbours."""
    vertices = _as_complex(points)
    while len(vertices) > _FEWEST_TO_STRAIGHTEN:
        before = vertices[:-2:2]
        middle = vertices[1:-1:2]
        after = vertices[2::2]
        chord = after - before
        place = (middle - before) / chord  # in chords: along it, and off it
        is_between = (place.real >= 0) & (place.real <= 1)
        idle = is_between & (np.abs(place.imag * chord) <= tolerance)
        if np.count_nonzero(idle) < max(4, len(idle) // 4):
            break
        keep = np.ones(len(vertices), bool)
        keep[1:-1:2] = ~idle
        vertices = vertices[keep]
    return vertices.view(np.float64).reshape(-1, 2)

"""What lies inside the box, and what a surface hides from the eye."""

from collections.abc import Callable

import numpy as np

from ml_explorer.common.arrays import Floats, Mask
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.solid.camera import Box, Camera

Heights = Callable[[Floats], Floats]  # of a surface, from (…, 2) places on the floor to (…)

_FIRST_LOOK = 0.004  # of the way out of the box; nearer than this, a point on the surface would hide itself
_PICKING_LOOKS = 400


def _stay(starts: Floats, ways: Floats, box: Box) -> tuple[Floats, Floats]:
    """From which multiple of its way until which each line is in the box. None is, if they are reversed."""
    slack = 1e-9 * box.size  # so that a line along a wall counts as inside
    with np.errstate(all="ignore"):
        to_low = (box.low - slack - starts) / ways
        to_high = (box.high + slack - starts) / ways
    first, last = np.minimum(to_low, to_high), np.maximum(to_low, to_high)
    enter = np.maximum(np.maximum(first[..., 0], first[..., 1]), first[..., 2])
    leave = np.minimum(np.minimum(last[..., 0], last[..., 1]), last[..., 2])
    return enter, leave


def within(box: Box, starts: Floats, ends: Floats) -> tuple[Floats, Floats, Mask]:
    """(…, 3) segments cut off at the box: their new ends, and which of them have anything left."""
    ways = ends - starts
    enter, leave = _stay(starts, ways, box)
    enter = np.maximum(enter, 0)
    leave = np.minimum(leave, 1)
    return starts + enter[..., None] * ways, starts + leave[..., None] * ways, enter <= leave


def cut_to_height(box: Box, facets: Floats) -> Floats:
    """Convex (count, corners, 3) facets that lie over the floor, cut off at the floor and the ceiling.

    Those that are left have twice the corners, of which some may coincide.
    """
    heights = facets[..., 2]
    if heights.min() >= box.low[2] and heights.max() <= box.high[2]:
        return facets
    starts, ends, kept = within(box, facets, np.roll(facets, -1, axis=1))
    corners = np.stack([starts, ends], axis=2).reshape(len(facets), -1, 3)[kept.any(axis=1)]
    kept = np.repeat(kept[kept.any(axis=1)], 2, axis=1)
    # In place of an edge that is gone, repeat the last corner that is not.
    places = np.where(kept, np.arange(kept.shape[1]), -1)
    earlier = np.maximum.accumulate(places, axis=1)
    places = np.where(earlier < 0, earlier[:, -1:], earlier)
    return np.take_along_axis(corners, places[..., None], axis=1)


def hidden(camera: Camera, points: Floats, heights: Heights, looks: int = 10) -> Mask:
    """Which of (count, 3) points have the surface between them and the eye.

    Each line of sight is followed out of the box, to see whether it changes sides. Two `looks` along it
    are enough for a surface that bends one way only.
    """
    enter, leave = _stay(points, camera.towards, camera.box)
    enter = np.maximum(enter, 0)
    shares = np.linspace(_FIRST_LOOK**0.5, 1, looks)[:, None] ** 2
    # As (3, looks, count) at first, since numpy is slow along a last axis of three.
    along = camera.towards[:, None, None] * (enter + shares * (leave - enter))
    along += np.ascontiguousarray(points.T)[:, None]
    along = along.transpose(1, 2, 0)
    above = along[..., 2] > heights(along[..., :2])
    crosses: Mask = above.any(axis=0) & ~above.all(axis=0) & (enter < leave)
    return crosses


def picked(camera: Camera, pixel: Point, heights: Heights, near: Floats) -> Floats:
    """(2,): the place on the floor over which the surface is seen at this pixel.

    Of several it is the one nearest to `near`, so that what is dragged does not jump to another hill.
    Beyond its edges the surface counts as level, so that a pixel beside it gives a place on the edge.
    """
    box = camera.box
    reach = camera.scale * float(np.linalg.norm(box.sides))
    along = camera.behind(pixel) + np.linspace(-reach, reach, _PICKING_LOOKS)[:, None] * camera.towards
    places = along[:, :2].clip(box.low[:2], box.high[:2])
    gaps = np.nan_to_num(along[:, 2] - heights(places))
    before = np.flatnonzero((gaps[:-1] > 0) != (gaps[1:] > 0))
    if not len(before):
        closest: Floats = places[np.abs(gaps).argmin()]
        return closest
    shares = gaps[before] / (gaps[before] - gaps[before + 1])
    hits = places[before] + shares[:, None] * (places[before + 1] - places[before])
    nearest: Floats = hits[np.linalg.norm((hits - near) / box.size[:2], axis=1).argmin()]
    return nearest


def interpolated(box: Box, grid: Floats) -> Heights:
    """The surface through heights that are known on the box's `floor_grid`."""
    cells = len(grid) - 1

    def heights(places: Floats) -> Floats:
        steps = np.nan_to_num((places - box.low[:2]) * (cells / box.size[:2]))
        first = steps.clip(0, cells - 1).astype(np.intp)
        across, away = np.moveaxis(steps - first, -1, 0)
        column, row = np.moveaxis(first, -1, 0)
        front = grid[row, column] * (1 - across) + grid[row, column + 1] * across
        back = grid[row + 1, column] * (1 - across) + grid[row + 1, column + 1] * across
        between: Floats = front * (1 - away) + back * away
        return between

    return heights

"""Terrains from a function's heights and the levels of its contours."""

from collections.abc import Sequence

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.ui.plot.solid.camera import Box
from ml_explorer.ui.plot.solid.marks import rim_of
from ml_explorer.ui.plot.solid.sight import Heights
from ml_explorer.ui.plot.solid.terrain import Terrain

_EVEN_RAYS = 96
_RIM_LOOKS = 100  # on each side of the floor
_RAY_LOOKS = np.append(0, np.geomspace(0.004, 1, 20))  # shares of the way from the minimum to the rim
_FLATTEST = 0.02  # the least slope, as a share of the steepest, that the rays are spread out for
_CORNERS = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])


def _lifted(places: Floats, heights: Heights) -> Floats:
    return np.concatenate([places, heights(places)[..., None]], axis=-1)


def _round_the_floor(sides_passed: Floats) -> Floats:
    """(count, 2) shares of the floor's sides, for places from 0 to 4 on the way round its edge."""
    return np.column_stack([np.interp(sides_passed, np.arange(5), each) for each in _CORNERS.T])


def _even_rays(centre: Floats, root: Floats) -> Floats:
    """Where on the way round they end. They are evenly spaced in a plane in which the contours are round."""
    _left, slopes, axes = np.linalg.svd(np.nan_to_num(root), full_matrices=False)
    angles = (np.arange(_EVEN_RAYS) + 0.5) * 2 * np.pi / _EVEN_RAYS
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    ways = circle / np.maximum(slopes / (slopes[0] or 1), _FLATTEST) @ axes
    reaches = np.abs(((ways > 0) - centre) / ways)
    x, y = (centre + reaches.min(axis=1, keepdims=True) * ways).T
    to_a_side = reaches[:, 0] < reaches[:, 1]
    on_a_side = np.where(ways[:, 0] > 0, 1 + y, 4 - y)
    at_front_or_back = np.where(ways[:, 1] > 0, 3 - x, x)
    ends: Floats = np.where(to_a_side, on_a_side, at_front_or_back)
    return ends


def _crossings(along: Floats, values: Floats, levels: Floats) -> Floats:
    """The places `along` a line at which its values pass through any level."""
    above = values > levels[:, None]
    level, before = np.nonzero(above[:, :-1] != above[:, 1:])
    share = (levels[level] - values[before]) / (values[before + 1] - values[before])
    places: Floats = along[before] + share * (along[before + 1] - along[before])
    return places


def bowl_terrain(
    box: Box, heights: Heights, bottom: Floats, root: Floats, levels: Floats, colours: Sequence[str]
) -> Terrain:
    """For a convex surface, with a ring of the mesh on each contour, so that bands have exact edges.

    `bottom` is its lowest point, (3,), which lies over the floor. Near it the height is something like
    ‖root · (place − bottom)‖². The `levels` ascend, and there is one more colour than there are levels.
    """
    low = np.array(box.low[:2])
    size = box.size[:2]

    def roots_of_rise(places: Floats) -> Floats:
        """These grow in a straight line along a parabola, so it is they that are interpolated."""
        roots: Floats = np.sqrt(np.maximum(heights(places) - bottom[2], 0))
        return roots

    # Rays go to the corners too, and to wherever a contour leaves the floor.
    wanted = np.sqrt(np.maximum(levels - bottom[2], 0))
    looks = np.linspace(0, 4, 4 * _RIM_LOOKS + 1)
    leaving = _crossings(looks, roots_of_rise(low + size * _round_the_floor(looks)), wanted)
    even = _even_rays((bottom[:2] - low) / size, root * size)
    ends = np.unique(np.nan_to_num(np.concatenate([np.arange(5), even, leaving])))
    rays = low + size * _round_the_floor(ends) - bottom[:2]

    known = roots_of_rise(bottom[:2] + _RAY_LOOKS[:, None, None] * rays)  # (looks, rays)
    after = (known < wanted[:, None, None]).sum(axis=1).clip(1, len(_RAY_LOOKS) - 1)  # (levels, rays)
    below = np.take_along_axis(known, after - 1, 0)
    above = np.take_along_axis(known, after, 0)
    between = np.nan_to_num((wanted[:, None] - below) / (above - below), nan=1).clip(0, 1)
    reaches = _RAY_LOOKS[after - 1] + between * np.diff(_RAY_LOOKS)[after - 1]
    reaches = np.vstack([np.zeros(len(rays)), reaches, np.ones(len(rays))])
    mesh = _lifted(bottom[:2] + reaches[..., None] * rays, heights)

    rings = mesh[1:-1]
    inside = reaches[1:-1] < 1 - 1e-3
    contours = np.stack([rings[:, :-1], rings[:, 1:]], axis=2)[inside[:, :-1] | inside[:, 1:]]
    tones = np.repeat(np.arange(len(colours))[:, None], len(rays) - 1, axis=1)
    return Terrain(heights, mesh, True, tones, tuple(colours), contours, mesh[-1])


def grid_terrain(
    box: Box, heights: Heights, tones: Ints, colours: Sequence[str], contours: Floats
) -> Terrain:
    """For any surface. `tones` are (cells, cells), and `contours` are (count, 2 ends, 2) on the floor."""
    mesh = _lifted(box.floor_grid(len(tones)), heights)
    return Terrain(heights, mesh, False, tones, tuple(colours), _lifted(contours, heights), rim_of(mesh))

"""The ground of a landscape with two parameters: its bands of height, contours and basins. All is cached."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor, QImage

from ml_explorer.common.arrays import Floats
from ml_explorer.maths.objectives.landscapes import Landscape
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.regression.landscape import Basins, landscape_of
from ml_explorer.ui.kit.theme import Theme, mixed
from ml_explorer.ui.plot.geometry import straightened
from ml_explorer.ui.plot.sketch import Sketch

_CONTOUR_GRID = 161  # points to a side
_IMAGE_SIDE = 640  # pixels
# The share of the ground that lies below each contour: they are closer together near the minima.
_SHARES_BELOW = (np.arange(1, 13) / 12.4) ** 1.8
_BASIN_SERIES = (3, 1, 4, 5)
_BASIN_TINT = 0.24
_BASIN_SHADE = 0.14  # how much of the shading by height is kept under a basin's colour


def basin_colour(theme: Theme, place: int) -> str:
    """For the minimum at this place."""
    return theme.serial(_BASIN_SERIES[place % len(_BASIN_SERIES)])


def box_of(landscape: Landscape) -> Bounds:
    (left, right), (bottom, top) = landscape.box
    return left, right, bottom, top


@lru_cache(8)
def levels_of(landscape: Landscape) -> Floats:
    levels: Floats = np.quantile(landscape.cost(landscape.grid(_CONTOUR_GRID)), _SHARES_BELOW)
    return levels


@lru_cache(8)
def contour_segments(landscape: Landscape) -> Floats:
    """(segments, 4): from x, y to x, y."""
    import contourpy

    grid = landscape.grid(_CONTOUR_GRID)
    tracer = contourpy.contour_generator(grid[..., 0], grid[..., 1], landscape.cost(grid))
    unit = 2 * landscape.stride() / _IMAGE_SIDE  # about a pixel
    segments = []
    for level in levels_of(landscape).tolist():
        for line in tracer.lines(level):
            points = straightened(np.asarray(line), 0.2 * unit)
            segments.append(np.hstack([points[:-1], points[1:]]))
    return np.vstack(segments)


@lru_cache(8)
def _bands(landscape: Landscape) -> np.ndarray:
    """For each pixel, from the top row down, how many contours lie below it."""
    heights = landscape.cost(landscape.grid(_IMAGE_SIDE))[::-1]
    return np.searchsorted(levels_of(landscape), heights).astype(np.uint8)


@part
def ground_work(solution: Solution) -> None:
    """Fills those caches on the worker, since the first time takes several frames."""
    landscape = landscape_of(solution.scene)
    if len(landscape.box) == 2:
        contour_segments(landscape)
        _bands(landscape)


def ground_colours(landscape: Landscape, by_basin: bool, count: int, theme: Theme) -> list[str]:
    """`count` from low to high. By basin, these are for no minimum, and as many follow for each."""
    if not by_basin:
        return [mixed(*theme.bowl, band / (count - 1)) for band in range(count)]
    greys = [mixed(theme.paper, theme.muted, _BASIN_SHADE * band / count) for band in range(count)]
    return greys + [
        mixed(grey, basin_colour(theme, place), _BASIN_TINT)
        for place in range(len(landscape.minima))
        for grey in greys
    ]


@lru_cache(4)
def _ground(landscape: Landscape, basins: Basins | None, theme: Theme) -> QImage:
    count = len(_SHARES_BELOW) + 1
    colours = ground_colours(landscape, basins is not None, count, theme)
    places = _bands(landscape)
    if basins:
        nearest_start = np.linspace(0, len(basins.ends) - 1, _IMAGE_SIDE).round().astype(np.intp)
        firsts = (count * (basins.ends[::-1] + 1)).astype(np.uint8)
        places = places + firsts[nearest_start][:, nearest_start]
    pixels = np.ascontiguousarray(places)
    image = QImage(pixels.data, _IMAGE_SIDE, _IMAGE_SIDE, _IMAGE_SIDE, QImage.Format.Format_Indexed8)
    image.setColorTable([QColor(colour).rgb() for colour in colours])
    return image.convertToFormat(QImage.Format.Format_RGB32)


def draw_terrain(sketch: Sketch, landscape: Landscape, basins: Basins | None) -> None:
    theme = sketch.theme
    segments = contour_segments(landscape)
    sketch.image(_ground(landscape, basins, theme), box_of(landscape))
    line = mixed(theme.paper, theme.muted, 0.55) if basins else mixed(theme.bowl[1], theme.data, 0.55)
    sketch.segments((segments[:, 0], segments[:, 1]), (segments[:, 2], segments[:, 3]), line, 0)

"""A large cloud as an image: darker where rows crowd, with every lone row still a dot."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor, QImage

from ml_explorer.common import progress
from ml_explorer.common.arrays import Ints
from ml_explorer.model.core.scatter import Positions
from ml_explorer.ui.plot.geometry import Lens, Point

_CHUNK = 1 << 16
Grid = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Raster:
    lens: Lens
    unselected: QImage
    selected: QImage | None
    owners: NDArray[np.int32]  # a row in each pixel, or −1

    def for_density(self, density: float) -> "Raster":
        """With so many of the screen's pixels to each of ours, so that no frame has to stretch it."""
        size = self.unselected.size() * density
        selected = self.selected.scaled(size) if self.selected else None
        return replace(self, unselected=self.unselected.scaled(size), selected=selected)

    def nearest(self, at: Point, reach: int) -> int | None:
        x, y = (round(value - 0.5) for value in self.lens.pixel(at))
        left, top = max(x - reach, 0), max(y - reach, 0)
        near = self.owners[top : max(y + reach + 1, 0), left : max(x + reach + 1, 0)]
        ys, xs = np.nonzero(near >= 0)
        if not len(xs):
            return None
        closest = np.argmin((xs + left - x) ** 2 + (ys + top - y) ** 2)
        return int(near[ys[closest], xs[closest]])


def _cells(positions: Positions, lens: Lens, width: int, height: int) -> Ints:
    """Each row's pixel in a grid with a border, which catches rows out of view and NaN."""
    cells = np.empty(len(positions.x), np.intp)
    across, down = lens.scale
    for first in range(0, len(cells), _CHUNK):
        progress.report()
        rows = slice(first, first + _CHUNK)
        x, y = (positions.x[rows] - lens.bounds[0]) * across, (positions.y[rows] - lens.bounds[3]) * down
        for values, size in ((x, width), (y, height)):
            np.floor(np.fmin(np.fmax(values, -1, out=values), size, out=values), out=values)
        y *= width + 2
        y += x
        np.add(y, width + 3, out=cells[rows], casting="unsafe")
    return cells


def _spread(grid: Grid, reach: int) -> Grid:
    """Each pixel's count over a rounded spot."""
    for turn in range(reach):
        wide = grid.copy()
        wide[:, 1:] += grid[:, :-1]
        wide[:, :-1] += grid[:, 1:]
        source = wide.copy() if turn % 2 else grid
        wide[1:] += source[:-1]
        wide[:-1] += source[1:]
        grid = wide
    return grid


def _image(
    cells: Ints, shape: tuple[int, int], reach: int, colours: list[str], groups: Ints | None
) -> QImage:
    def total(weights: NDArray[np.float64] | None = None) -> Grid:
        grid = np.zeros((shape[0] + 2) * (shape[1] + 2))
        for first in range(0, len(cells), 4 * _CHUNK):  # in slices, since this holds the interpreter's lock
            rows = slice(first, first + 4 * _CHUNK)
            # A deleted row is not drawn, and its group may have no colour.
            each = 1.0 if weights is None or groups is None else weights.take(groups[rows], mode="clip")
            np.add.at(grid, cells[rows], each)
        return _spread(grid.reshape(shape[0] + 2, -1)[1:-1, 1:-1].astype(np.float32), reach)

    counts = total()
    depth = np.log1p(counts)
    depth *= 254 / max(float(depth.max()), 4.0)
    levels = np.ceil(depth).astype(np.uint8)
    share = np.linspace(0, 1, 256)
    opacity = np.where(share > 0, np.minimum(0.42 + 0.75 * share, 1), 0)
    rgb = np.array([[c.red(), c.green(), c.blue()] for c in map(QColor, colours)], np.float64)
    if groups is None:
        shade = np.minimum(1.45 - 0.9 * share, 1)[:, None]
        table = np.column_stack([rgb[0] * shade * opacity[:, None], 255 * opacity]).astype(np.uint8)
        pixels = table.view(np.uint32)[:, 0].take(levels).view(np.uint8)
    else:
        alpha = opacity.astype(np.float32).take(levels)
        channels = [total(rgb[:, i]) / np.maximum(counts, 1) * alpha for i in range(3)]
        pixels = np.dstack([*channels, 255 * alpha]).astype(np.uint8)
    image = QImage(pixels.data, shape[1], shape[0], QImage.Format.Format_RGBA8888_Premultiplied)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


@np.errstate(all="ignore")
def rasterise(
    positions: Positions,
    lens: Lens,
    selection: Ints,
    colours: list[str],
    groups: Ints | None,
    highlight: str,
    reach: int,
) -> Raster:
    shape = max(round(lens.height), 1), max(round(lens.width), 1)
    cells = _cells(positions, lens, shape[1], shape[0])
    owners = np.full((shape[0] + 2) * (shape[1] + 2), -1, np.int32)
    for first in range(0, len(cells), 4 * _CHUNK):
        chunk = cells[first : first + 4 * _CHUNK]
        owners[chunk] = np.arange(first, first + len(chunk), dtype=np.int32)
    selected = _image(cells[selection], shape, reach, [highlight], None) if len(selection) else None
    cells[selection] = 0
    unselected = _image(cells, shape, reach, colours, groups)
    return Raster(lens, unselected, selected, owners.reshape(shape[0] + 2, -1)[1:-1, 1:-1])

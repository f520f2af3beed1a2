"""A surface that can be seen through, such as a fitted plane, cut off at the floor and the ceiling."""

from functools import cached_property, lru_cache

import numpy as np

from ml_explorer.common.arrays import Floats, Mask
from ml_explorer.ui.kit.theme import faded, mixed
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.solid.camera import Box, Camera
from ml_explorer.ui.plot.solid.marks import (
    draw_facets,
    draw_segments,
    normals_of,
    quads_of,
    rim_of,
    shadows_of,
)
from ml_explorer.ui.plot.solid.sight import Heights, cut_to_height, hidden, interpolated, within

_CELLS = 24  # along a side
_CELLS_BETWEEN_LINES = 3
_FLAT = 1e-4  # of the box's height: a sheet that bends by less is drawn as one plane
_SHADES = 16


@lru_cache(8)
def _tints(colour: str) -> list[str]:
    """From lit to shaded."""
    shares = np.linspace(0, 1, _SHADES).tolist()
    return [faded(mixed(colour, "#000000", 0.15 * share), 0.12 + 0.22 * share) for share in shares]


class Sheet:
    """It knows only the heights that it is given, so it serves any hypothesis."""

    def __init__(self, box: Box, heights: Heights) -> None:
        self._box = box
        floor = box.floor_grid(_CELLS)
        self._mesh = np.dstack([floor, heights(floor)])

    @cached_property
    def _is_flat(self) -> bool:
        heights = self._mesh[..., 2]
        shares = np.linspace(0, 1, _CELLS + 1)
        first = heights[0, 0]
        across = heights[0, -1]
        away = heights[-1, 0]
        plane = first + shares * (across - first) + shares[:, None] * (away - first)
        return bool(np.abs(heights - plane).max() <= _FLAT * self._box.size[2])

    @property
    def in_view(self) -> bool:
        heights = self._mesh[..., 2]
        return bool(heights.max() >= self._box.low[2] and heights.min() <= self._box.high[2])

    def middle(self) -> Floats:
        """(3,): a point of it, as near to the middle of the box as any."""
        points = self._mesh.reshape(-1, 3)
        offsets = np.nan_to_num((points - self._box.low) / self._box.size - 0.5, nan=np.inf)
        nearest: Floats = points[np.linalg.norm(offsets, axis=1).argmin()]
        return nearest

    def hides(self, camera: Camera, points: Floats) -> Mask:
        heights = interpolated(self._box, self._mesh[..., 2])
        return hidden(camera, points, heights, looks=2 if self._is_flat else 6)

    def _lines(self, every: int) -> tuple[Floats, Floats]:
        """The starts and ends, (count, 3) each, of the pieces of some grid lines that are in the box."""
        lines = np.concatenate([self._mesh[::every], self._mesh[:, ::every].swapaxes(0, 1)])
        if self._is_flat:
            lines = lines[:, ::_CELLS]
        starts, ends, kept = within(self._box, lines[:, :-1], lines[:, 1:])
        return starts[kept], ends[kept]

    @cached_property
    def _plane(self) -> Floats:
        """(1, corners, 3), or no facet if it misses the box."""
        return cut_to_height(self._box, quads_of(self._mesh[::_CELLS, ::_CELLS])[0])

    def draw(self, sketch: Sketch, camera: Camera, colour: str) -> None:
        if not self.in_view:
            return
        if self._is_flat:
            for x, y, _near in camera.seen(self._plane).swapaxes(1, 2):
                sketch.polygon(x, y, faded(colour, 0.18), colour)
        else:
            self._draw_cells(sketch, camera, colour)
        draw_segments(sketch, camera, *self._lines(_CELLS_BETWEEN_LINES), faded(colour, 0.35))
        self.draw_rim(sketch, camera, colour, 2.2)

    def _draw_cells(self, sketch: Sketch, camera: Camera, colour: str) -> None:
        """Layers of one tint look the same in any order, so they need no sorting."""
        quads = quads_of(self._mesh).reshape(-1, 4, 3)
        heights = quads[..., 2]
        quads = quads[(heights.max(axis=1) > self._box.low[2]) & (heights.min(axis=1) < self._box.high[2])]
        if len(quads):
            shades = (shadows_of(normals_of(camera.seen(quads))) * (_SHADES - 1)).round().astype(np.intp)
            facets = camera.seen(cut_to_height(self._box, quads))
            tints = _tints(colour)
            colours = [tints[shade] for shade in shades[: len(facets)].tolist()]
            draw_facets(sketch, facets[..., :2].reshape(-1, 2), [facets.shape[1]] * len(facets), colours)

    def draw_rim(
        self, sketch: Sketch, camera: Camera, colour: str, width: float, dashed: bool = False
    ) -> None:
        if self._is_flat:
            rims = [np.vstack([corners, corners[:1]]) for corners in self._plane]
        else:
            rim = rim_of(self._mesh)
            starts, ends, kept = within(self._box, rim[:-1], rim[1:])
            stretches = np.split(np.arange(len(kept)), np.flatnonzero(np.diff(kept)) + 1)
            rims = [np.vstack([starts[each], ends[each[-1]]]) for each in stretches if kept[each[0]]]
        for each in rims:
            x, y, _near = camera.seen(each).T
            sketch.curve(x, y, colour, width, dashed)

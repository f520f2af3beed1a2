"""A solid surface over the whole floor, lit from one side, with its contours."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.ui.kit.theme import mixed
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.solid.camera import Camera
from ml_explorer.ui.plot.solid.marks import draw_facets, draw_segments, normals_of, quads_of, shadows_of
from ml_explorer.ui.plot.solid.sight import Heights, hidden

_SHADES = 40
_DEEPEST_SHADE = 0.62  # of the way from a facet's colour to that of shadow
_UNDERSIDE = 0.35  # how much more shadow the lower side has
_SHADED_TILT = 60  # degrees; from here to straight above the shading fades, and leaves the colours of the map


@dataclass(frozen=True, eq=False)
class Terrain:
    """Its mesh is either a grid, or rings round a minimum from the lowest to the highest.

    Attributes:
        mesh: (rows + 1, columns + 1, 3). Seen from above, a step along a row and then one to the next
            row turn left in a grid, and right in rings.
        tones: (rows, columns), the place of each facet's colour in `colours`.
        contours: (count, 2 ends, 3), the pieces of the contour lines.
        rim: (count, 3), once round the edge.
    """

    heights: Heights
    mesh: Floats
    in_rings: bool
    tones: Ints
    colours: tuple[str, ...]
    contours: Floats
    rim: Floats

    @property
    def looks(self) -> int:
        """Along a line of sight, to learn what is `hidden`. Rings belong to a convex surface."""
        return 2 if self.in_rings else 12


@lru_cache(4096)
def _shaded(colour: str, shade: int, shadow: str) -> str:
    return mixed(colour, shadow, _DEEPEST_SHADE * shade / _SHADES)


def _looks_of_facets(terrain: Terrain, camera: Camera, seen: Floats) -> Ints:
    """(rows, columns): a number for each side, colour and shade; −1 for a facet without an area."""
    normals = normals_of(quads_of(seen))
    underside = (normals[..., 2] > 0) != terrain.in_rings
    strength = min((90 - camera.tilt) / (90 - _SHADED_TILT), 1)
    shadows = (0.65 * shadows_of(normals) + _UNDERSIDE * underside) * strength
    shades = (shadows * (_SHADES - 1)).round().astype(np.intp)
    return np.where(normals.any(axis=-1), (terrain.tones * _SHADES + shades) * 2 + underside, -1)


def _draw_faces(sketch: Sketch, camera: Camera, terrain: Terrain) -> None:
    """Neighbours in a row that look alike are painted as one strip.

    A line of sight meets the rows in one order, so painting them in that order, and each from far to
    near, is exact. Rings are painted upwards, since the eye is above them.
    """
    seen = camera.seen(terrain.mesh)
    looks = _looks_of_facets(terrain, camera, seen)
    begins = np.ones(looks.shape, bool)
    begins[:, 1:] = looks[:, 1:] != looks[:, :-1]
    rows, firsts = np.nonzero(begins)
    lengths = np.diff(np.append(np.flatnonzero(begins), looks.size))
    on_floor = (terrain.mesh[rows, firsts + lengths // 2, :2] - camera.box.low[:2]) @ camera.matrix[:2, 2]
    rows_come_nearer = terrain.in_rings or camera.matrix[1, 2] > 0
    order = np.lexsort((on_floor, rows if rows_come_nearer else -rows))
    order = order[looks[rows, firsts][order] >= 0]
    rows = rows[order]
    firsts = firsts[order]
    lengths = lengths[order]

    # Each outline runs out along its row of the mesh, and back along the next.
    counts = 2 * (lengths + 1)
    strip = np.repeat(np.arange(len(counts)), counts)
    corner = np.arange(counts.sum()) - (np.cumsum(counts) - counts)[strip]
    back = corner > lengths[strip]
    columns = firsts[strip] + np.where(back, counts[strip] - 1 - corner, corner)
    tones, shades = np.divmod(looks[rows, firsts] // 2, _SHADES)
    shadow = mixed(sketch.theme.ink, sketch.theme.data, 0.45)
    colours = [
        _shaded(terrain.colours[tone], shade, shadow)
        for tone, shade in zip(tones.tolist(), shades.tolist(), strict=True)
    ]
    draw_facets(sketch, seen[rows[strip] + back, columns, :2], counts.tolist(), colours)


def _draw_lines(
    sketch: Sketch, camera: Camera, terrain: Terrain, pieces: Floats, colour: str, width: float
) -> None:
    """Those of the (count, 2 ends, 3) pieces that are in sight."""
    middles = (pieces[:, 0] + pieces[:, 1]) / 2
    middles[:, 2] = terrain.heights(middles[:, :2])
    shown = pieces[~hidden(camera, middles, terrain.heights, terrain.looks)]
    draw_segments(sketch, camera, shown[:, 0], shown[:, 1], colour, width)


def draw_terrain(sketch: Sketch, camera: Camera, terrain: Terrain) -> None:
    theme = sketch.theme
    _draw_faces(sketch, camera, terrain)
    _draw_lines(sketch, camera, terrain, terrain.contours, mixed(theme.bowl[1], theme.data, 0.55), 0)
    rim = np.stack([terrain.rim[:-1], terrain.rim[1:]], axis=1)
    _draw_lines(sketch, camera, terrain, rim, theme.data, 0)

"""Gestures, marks and wording that the PCA panels share."""

import math
from typing import Any

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.pca.components import component_name
from ml_explorer.model.pca.pair import Pair, degrees_apart, pair_is_everything
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.plot.geometry import Point, point_of
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store

GAP = "    "  # between the phrases of a caption
HANDLE_RADIUS = 11
_MAGNET = 1.0  # degrees
_ON_IT = 1e-9  # degrees


def preview(store: Store, **settings: Any) -> None:
    """Shows these PCA settings while something is held."""
    store.preview(store.scene.but(pca=settings))


def turn_axis(store: Store, shown: Pair, start: float, angle: float) -> None:
    """u clicks onto an eigenvector that it comes near, unless that is where the drag began."""
    nearest = shown.best_angle + 90 * round((angle - shown.best_angle) / 90)
    if abs(angle - nearest) < _MAGNET and degrees_apart(start, nearest) > _ON_IT:
        angle = nearest
    preview(store, angle=angle % 360, snap=False)


def degrees(angle: float) -> str:
    return f"{short(round(angle, 1))}°"


def round_scale(most: float, fine: bool = False) -> float:
    """The largest scale up to this that is easily read: 1, 2 or 5 times a power of ten; if `fine`, 1 to 9."""
    power = 10.0 ** math.floor(math.log10(most))
    steps = range(9, 1, -1) if fine else (5, 2)
    return power * next((step for step in steps if step * power <= most), 1)


def pair_component_name(solution: Solution, place: int) -> str:
    """Plain PC1 is that of all the columns, which the other panels show."""
    name = component_name(place)
    return name if pair_is_everything(solution) else _("{name} of the pair").format(name=name)


def draw_handle(sketch: Sketch, at: Point, colour: str) -> None:
    """What the hand can move has this halo in every panel."""
    sketch.dots(*at, faded(colour, 0.25), HANDLE_RADIUS)
    sketch.dots(*at, colour, 6.5)


def draw_line_through(
    sketch: Sketch, through: Floats, way: Floats, colour: str, width: float = 1.5, dashed: bool = False
) -> None:
    """Across the whole view. `way` has length 1."""
    left, right, bottom, top = sketch.lens.bounds
    far = way * (right - left + top - bottom + abs(through[0] - left) + abs(through[1] - bottom))
    sketch.segments(point_of(through - far), point_of(through + far), colour, width, dashed)

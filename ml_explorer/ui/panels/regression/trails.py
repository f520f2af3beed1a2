"""The way that a run takes across a map. `points` are (recorded steps, 2), and `now` is a place in them."""

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.plot.sketch import Sketch

_MOST_DOTS = 200
_DOT_CELL = 4  # pixels; steps within one such square share a dot
START_RADIUS = HEAD_RADIUS = 8
START_REACH = 14  # pixels


def draw_path(sketch: Sketch, points: Floats, colour: str, width: float) -> None:
    """With a dot on each step. Short steps run together like beads, so that bare line is always one step."""
    sketch.curve(points[:, 0], points[:, 1], colour, width)
    cells = np.floor(sketch.lens.pixels(*points.T) / sketch.theme.px(_DOT_CELL))
    has_moved = (cells[1:] != cells[:-1]).any(axis=1)
    x, y = points[1:][has_moved][:_MOST_DOTS].T
    sketch.dots(x, y, colour, width + 0.8)


def draw_lead(sketch: Sketch, points: Floats, now: int, diverges: bool, colour: str) -> None:
    """A map's own run from its start, and faintly what is still to come."""
    theme = sketch.theme
    if now + 1 < len(points):
        ahead = points[now : now + 2 if diverges else None]  # or it hatches the map
        sketch.curve(ahead[:, 0], ahead[:, 1], faded(colour, 0.45), 0)
    draw_path(sketch, points[: now + 1], colour, 2.2)
    sketch.dots(points[0, 0], points[0, 1], theme.ink, START_RADIUS, "ring")
    sketch.dots(points[now, 0], points[now, 1], colour, HEAD_RADIUS)


def draw_rival(sketch: Sketch, points: Floats, now: int, colour: str) -> None:
    """Only as far as the current step, so that it races the others."""
    sketch.curve(points[: now + 1, 0], points[: now + 1, 1], colour, 1.6)
    sketch.dots(points[now, 0], points[now, 1], colour, 5)

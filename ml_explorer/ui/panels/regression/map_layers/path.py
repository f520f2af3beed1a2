"""The way that descent took, and the minimum that it heads for."""

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import _
from ml_explorer.model.core.scatter import Bounds, bounds_of
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.terms import moved_vector
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.panels.regression.map_layers.picture import MapPicture
from ml_explorer.ui.panels.regression.trails import HEAD_RADIUS, draw_lead
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch

_WAY_OUT = 1.4  # times as far from 0 as its tail is the head of the arrow


def _draw_descent(sketch: Sketch, picture: MapPicture) -> list[Key]:
    theme = sketch.theme
    path = picture.path
    if not picture.solution.scene.view.path:
        sketch.dots(*picture.spot(picture.theta), theme.current, HEAD_RADIUS)
        return [(moved_vector(picture.model), theme.current, "dot")]
    draw_lead(sketch, path.thetas[:, picture.pair], picture.now, path.status == "diverged", picture.colour)
    return [(_("start"), theme.ink, "ring")]


def _way_out(picture: MapPicture) -> tuple[Point, Point] | None:
    """An arrow along a θ whose every multiple does better. A slice of more parameters has no such line."""
    objective = picture.objective
    path = picture.path
    if len(objective.best) != 2 or best_fit(picture.solution).separable != "completely":
        return None

    def farthest() -> Floats:
        end: Floats = path.thetas[path.resting]
        is_ahead = end @ end > objective.best @ objective.best
        return end if is_ahead and objective.cost(1000 * end) <= objective.cost(end) else objective.best

    theta = picture.solution.recall("way out", path, farthest)
    return picture.spot(theta), picture.spot(theta * _WAY_OUT)


def _way_out_bounds(picture: MapPicture) -> Bounds | None:
    arrow = _way_out(picture)
    return bounds_of(*np.array(arrow).T) if arrow else None


def _draw_way_out(sketch: Sketch, picture: MapPicture) -> list[Key]:
    arrow = _way_out(picture)
    if not arrow:
        return []
    sketch.arrow(*arrow, sketch.theme.best)
    return [(_("J falls for ever"), sketch.theme.best, "line")]


def _draw_minimum(sketch: Sketch, picture: MapPicture) -> list[Key]:
    if not picture.objective.attained:
        return _draw_way_out(sketch, picture)
    sketch.dots(*picture.spot(picture.objective.best), sketch.theme.best, 5.5, "star")
    return [(_("minimum"), sketch.theme.best, "star")]


PATH = Layer(_draw_descent)
MINIMUM = Layer(_draw_minimum, lambda scene: scene.view.best_fit, bounds=_way_out_bounds)

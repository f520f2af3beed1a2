"""Where other samples have their minimum."""

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.model.core.scatter import Bounds, bounds_of
from ml_explorer.model.regression.fan import fan
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.panels.regression.map_layers.picture import MapPicture
from ml_explorer.ui.panels.regression.shared import fan_title
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch

_STRAY = 6  # times the median distance from the minimum; beyond it, a sample does not widen the view


def _spots(picture: MapPicture) -> Floats:
    """(samples, 2), on this map's own scaling."""
    drawn = fan(picture.solution)
    if not drawn:
        return np.empty((0, 2))
    return drawn.centre.design.scale(drawn.thetas)[:, picture.pair]


def _draw(sketch: Sketch, picture: MapPicture) -> list[Key]:
    drawn = fan(picture.solution)
    if not drawn:
        return []
    colour = faded(sketch.theme.best, 0.7)
    x, y = _spots(picture).T
    sketch.dots(x, y, colour, 3)
    return [(fan_title(drawn), colour, "dot")]


def _bounds(picture: MapPicture) -> Bounds | None:
    spots = _spots(picture)
    if not len(spots):
        return None
    distances = np.abs(spots - picture.objective.best[picture.pair])
    near = (distances <= _STRAY * np.median(distances, axis=0)).all(axis=1)
    return bounds_of(*spots[near].T)


def _landmarks(picture: MapPicture) -> dict[str, Point]:
    """The newest."""
    spots = _spots(picture)
    return {"minima": (float(spots[-1, 0]), float(spots[-1, 1]))} if len(spots) else {}


MINIMA = Layer(_draw, lambda scene: scene.view.samples > 0, (fan,), _bounds, _landmarks, ("minima",))

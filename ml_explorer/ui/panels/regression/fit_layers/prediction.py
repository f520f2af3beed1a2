"""The prediction for the inputs that were typed."""

import math

import numpy as np

from ml_explorer.common.numbers import short
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.tags import label


def _wanted(scene: Scene) -> bool:
    return scene.view.line and len(scene.view.predict) == len(scene.model.inputs)


def _spot(picture: FitPicture) -> Point:
    view = picture.scene.view
    hypothesis = best_fit(picture.solution).hypothesis if view.best_fit else picture.now
    x = picture.x_of(np.array([view.predict]))[0]
    return float(x), float(picture.up.shown(hypothesis.at(view.predict)))


def _bounds(picture: FitPicture) -> Bounds | None:
    x, y = _spot(picture)
    return None if math.isnan(x + y) else (x, x, y, y)


def _draw(sketch: Sketch, picture: FitPicture) -> list[Key]:
    theme = sketch.theme
    spot = _spot(picture)
    colour = theme.best if picture.scene.view.best_fit else theme.current
    sketch.segments((spot[0], sketch.lens.bounds[2]), spot, colour, 1, dashed=True)
    sketch.dots(*spot, colour, 6, "diamond")
    label(sketch, [spot], short(spot[1]), colour, (-1, 1), 12.5)
    return []


PREDICTION = Layer(_draw, _wanted, (run,), _bounds)

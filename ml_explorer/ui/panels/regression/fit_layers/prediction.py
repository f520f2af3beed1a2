"""The prediction for the inputs that were typed."""

import math
from collections.abc import Callable

import numpy as np

from ml_explorer.common.numbers import short
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.tags import label


def new_point_layer(
    spot_of: Callable[[FitPicture], Point], draw: Callable[[Sketch, FitPicture, Point], None], *names: str
) -> Layer[FitPicture]:
    """It keeps `view.predict` in view, as the landmark of these `names`."""

    def draw_it(sketch: Sketch, picture: FitPicture) -> list[Key]:
        draw(sketch, picture, spot_of(picture))
        return []

    def bounds(picture: FitPicture) -> Bounds | None:
        x, y = spot_of(picture)
        return (x, x, y, y) if math.isfinite(x + y) else None

    def landmarks(picture: FitPicture) -> dict[str, Point]:
        return {name: spot_of(picture) for name in names}

    return Layer(
        draw_it, lambda scene: scene.view.line and scene.has_new_point, (run,), bounds, landmarks, names
    )


def _spot(picture: FitPicture) -> Point:
    view = picture.scene.view
    hypothesis = best_fit(picture.solution).hypothesis if view.best_fit else picture.now
    x = picture.x_of(np.array([view.predict]))[0]
    return float(x), float(picture.up.shown(hypothesis.at(view.predict)))


def _draw(sketch: Sketch, picture: FitPicture, spot: Point) -> None:
    theme = sketch.theme
    colour = theme.best if picture.scene.view.best_fit else theme.current
    sketch.segments((spot[0], sketch.lens.bounds[2]), spot, colour, 1, dashed=True)
    sketch.dots(*spot, colour, 6, "diamond")
    label(sketch, [spot], short(spot[1]), colour, (-1, 1), 12.5)


PREDICTION = new_point_layer(_spot, _draw)

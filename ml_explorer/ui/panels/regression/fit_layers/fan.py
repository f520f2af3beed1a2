"""The best lines of other samples."""

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.model.regression.fan import Fan, fan
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture, for_each_line
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.panels.regression.shared import fan_title
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch

_FEW = 8  # up to this many lines are drawn boldly
_PLACES_A_DEGREE = 12  # fifty curves at full detail would take several frames
_LANDMARK_SHARE = 0.9  # of the way across the plot


def _heights(picture: FitPicture, drawn: Fan, x: Floats) -> Floats:
    return picture.up.curve(drawn.heights(picture.inputs_along(drawn.centre.design, x)))


def _draw(sketch: Sketch, picture: FitPicture) -> list[Key]:
    drawn = fan(picture.solution)
    if not drawn:
        return []
    places = len(picture.x)
    polynomial = not (picture.across.undone or picture.up.undone or picture.across.levels)
    if polynomial and not sketch.figure:
        places = min(places, _PLACES_A_DEGREE * (picture.scene.model.degree + 1))
    x = np.linspace(picture.x[0], picture.x[-1], places)
    heights = _heights(picture, drawn, x)
    across = np.broadcast_to(x, heights.shape)
    few = len(drawn) <= _FEW
    sketch.segments(
        (across[:, :-1].ravel(), heights[:, :-1].ravel()),
        (across[:, 1:].ravel(), heights[:, 1:].ravel()),
        faded(picture.group_colour or sketch.theme.best, 0.6 if few else 0.35),
        1.3 if few else 0,
    )
    return [
        (fan_title(drawn), faded(sketch.theme.muted if picture.group else sketch.theme.best, 0.5), "line")
    ]


def _landmarks(picture: FitPicture) -> dict[str, Point]:
    """On the newest line."""
    drawn = fan(picture.solution)
    lens = picture.panel.lens
    if not drawn:
        return {}
    x = lens.data((lens.width * _LANDMARK_SHARE, 0))[0]
    return {"fan": (x, float(_heights(picture.lines[0], drawn, np.array([x]))[-1, 0]))}


FAN = Layer(
    for_each_line(_draw),
    lambda scene: scene.view.line and scene.view.samples > 0,
    (fan,),
    landmarks=_landmarks,
    landmark_names=("fan",),
)

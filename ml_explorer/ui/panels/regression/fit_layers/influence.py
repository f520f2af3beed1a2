"""Where the best line would lie without the point under the pointer."""

import numpy as np

from ml_explorer.common.numbers import short
from ml_explorer.common.text import _
from ml_explorer.maths.linear.design import Hypothesis
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.regression.fan import fit_without
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture, for_each_line
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch

_ROUNDING = 1e-7  # a move below this share of the typical error is no move


def _wanted(scene: Scene) -> bool:
    """Only while the best line is on show, or it would give that line away."""
    view = scene.view
    return view.line and (view.best_fit or (view.exact and not view.path))


def _without(picture: FitPicture, row: int | None) -> Hypothesis | None:
    if row is None or picture.panel.store.frozen or not INFLUENCE.shown(picture.solution):
        return None
    return fit_without(picture.solution, row)


def influence_text(picture: FitPicture, row: int) -> list[str]:
    """For the hint beside the pointer: the change in this row's own prediction."""
    without = _without(picture, row)
    if without is None:
        return []
    fit = best_fit(picture.solution)
    inputs = picture.scene.take(picture.scene.model.inputs, np.array([row]))
    move = float(without(inputs)[0] - fit.hypothesis(inputs)[0])
    if fit.perfect or abs(move) <= _ROUNDING * fit.rmse:
        return [_("Without it, the line would stay put here")]
    move = float(picture.up.shown(without(inputs))[0] - picture.up.shown(fit.hypothesis(inputs))[0])
    if np.isnan(move):
        return []
    if move > 0:
        return [_("Without it, the line would be {distance} higher here").format(distance=short(move, 3))]
    return [_("Without it, the line would be {distance} lower here").format(distance=short(-move, 3))]


def _draw(sketch: Sketch, picture: FitPicture) -> list[Key]:
    without = None if sketch.figure else _without(picture, picture.panel.store.hover)
    if without is not None:
        heights = picture.along(without, picture.x)
        sketch.curve(picture.x, heights, faded(sketch.theme.ink, 0.6), 1.5, dashed=True)
    return []  # the hint names it, and a key would make the legend jump at every point


INFLUENCE: Layer[FitPicture] = Layer(for_each_line(_draw), _wanted, (best_fit,))

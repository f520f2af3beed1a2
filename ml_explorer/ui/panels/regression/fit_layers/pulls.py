"""Each point's pull on the line. Their mean lifts it and their mean moment turns it: that is −∇J."""

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.model.regression.cost_map import gradient_at
from ml_explorer.model.regression.fit import loss_options, objective
from ml_explorer.model.regression.runs import run, theta_at
from ml_explorer.model.regression.terms import Term, moved_symbol, prime, terms_of
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.panels.regression.fit_layers.errors import misses_of
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture, shows_line_in_units_of_cost
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.plot.arrows import draw_arrows
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch

_ROUNDING = 1e-13  # of the largest mean: pulls that cancel leave this much
_UNIT_PULL = 22  # pixels, for a cost whose pulls are pure numbers and not in y's units


def _mean_pulls(picture: FitPicture) -> Floats:
    """For each term, the mean over all training rows of pull × term: −∇J without ridge's part."""
    solution, step = picture.solution, picture.panel.store.step
    ridge = objective(solution).penalties * theta_at(solution, step)
    means: Floats = ridge - gradient_at(solution, step)
    return np.where(np.abs(means) < _ROUNDING * np.abs(means).max(), 0.0, means)


def _sums(picture: FitPicture) -> list[str]:
    model, means = picture.scene.model, _mean_pulls(picture)
    names = {
        Term(()): _("mean pull"),
        Term((model.inputs[picture.x_place],)): _("mean of pull × {x}").format(x="x" + prime(model)),
    }
    lines = []
    for place, term in enumerate(terms_of(model)):
        if term in names:
            penalised = model.ridge and term.factors  # then the pulls are not the whole slope
            slope = "" if penalised else f" = −∂J/∂{moved_symbol(model, place)}"
            lines.append(f"{names[term]}{slope} = {short(means[place], 3)}")
    return lines


def _centre(picture: FitPicture) -> Point:
    """On the line, at the mean of x."""
    means = picture.now.design.input_means[None]
    x = picture.across.shown(means[:, picture.x_place])
    return float(x[0]), float(picture.now(means)[0])


def _draw(sketch: Sketch, picture: FitPicture) -> list[Key]:
    theme, lens, loss = sketch.theme, sketch.lens, LOSSES[picture.scene.model.loss]
    misses = misses_of(picture)
    misses = misses.only(misses.training)
    pulls = -loss.slope(misses.predicted, misses.y, loss_options(picture.solution, loss))
    length = theme.px(_UNIT_PULL) / abs(lens.scale[1]) if objective(picture.solution).creased else 1.0
    tails = lens.pixels(misses.x, misses.predicted)
    tips = lens.pixels(misses.x, misses.predicted + length * pulls)
    draw_arrows(sketch, tails, tips, faded(theme.residual, 0.8), 1.2)

    tail = _centre(picture)
    if picture.scene.model.intercept:
        tip = tail[0], tail[1] + length * float(_mean_pulls(picture)[0])
        sketch.arrow(tail, tip, theme.ink, 3)
    # The sums are too long to stand among the points. Keys of one style are listed in the emptiest corner.
    keys: list[Key] = [(text, theme.ink, "line") for text in _sums(picture)]
    name = _("pulls") if misses.complete else _("pulls of {count} rows").format(count=len(pulls))
    return [(name, theme.residual, "line"), *keys]


PULLS = Layer(
    _draw,
    lambda scene: scene.view.pulls and shows_line_in_units_of_cost(scene),
    (run,),
    landmarks=lambda picture: {"pull": _centre(picture)},
    landmark_names=("pull",),
)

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
_CLEAR_OF_DOT = 7  # pixels: a pull ends at its point, whose dot would hide the head
_TURN_RADIUS = 30  # pixels
_TURN_ANGLES = np.radians(np.linspace(-110, 70, 13))


def _mean_pulls(picture: FitPicture) -> Floats:
    """For each term, the mean over all training rows of pull × term: −∇J without ridge's part."""
    solution = picture.solution
    step = picture.panel.store.step
    ridge = objective(solution).penalties * theta_at(solution, step)
    means: Floats = ridge - gradient_at(solution, step)
    return np.where(np.abs(means) < _ROUNDING * np.abs(means).max(), 0.0, means)


def _sums(picture: FitPicture, ink: str) -> list[Key]:
    model = picture.scene.model
    means = _mean_pulls(picture)
    names = {
        Term(()): _("mean pull"),
        Term((model.inputs[picture.x_place],)): _("mean of pull × {x}").format(x="x" + prime(model)),
    }
    lines: list[Key] = []
    for place, term in enumerate(terms_of(model)):
        if term in names:
            penalised = model.ridge and term.factors  # then the pulls are not the whole slope
            slope = "" if penalised else f" = −∂J/∂{moved_symbol(model, place)}"
            text = f"{names[term]}{slope} = {short(means[place])}"
            lines.append((text, ink, "dash" if term.factors else "line"))
    return lines


def _centre(picture: FitPicture) -> Point:
    """On the line, at the mean of x."""
    means = picture.now.design.input_means[None]
    x = picture.across.shown(means[:, picture.x_place])
    return float(x[0]), float(picture.now(means)[0])


def _draw_turn(sketch: Sketch, picture: FitPicture) -> None:
    """A curved arrow for the way that the pulls turn the line, about x = 0 or, once scaled, its middle."""
    model = picture.scene.model
    theme = sketch.theme
    terms = terms_of(model)
    slope_term = Term((model.inputs[picture.x_place],))
    turn = _mean_pulls(picture)[terms.index(slope_term)] if slope_term in terms else 0
    if not turn:
        return
    inputs = picture.now.design.input_means[None].copy()
    if model.scaling == "none" or not model.intercept:
        inputs[:, picture.x_place] = 0
    pivot = sketch.lens.pixels(picture.across.shown(inputs[:, picture.x_place]), picture.now(inputs))
    angles = _TURN_ANGLES if turn > 0 else _TURN_ANGLES[::-1]
    arc = pivot + theme.px(_TURN_RADIUS) * np.column_stack([np.cos(angles), -np.sin(angles)])
    sketch.in_pixels.curve(arc[:, 0], arc[:, 1], theme.ink, 2, dashed=True)
    neck = arc[-3]
    tip = arc[-1]
    wing = 0.4 * (tip - neck)[::-1] * (-1, 1)
    sketch.shape(np.array([tip, neck + wing, neck - wing]), theme.ink)


def _draw(sketch: Sketch, picture: FitPicture) -> list[Key]:
    theme = sketch.theme
    lens = sketch.lens
    loss = LOSSES[picture.scene.model.loss]
    misses = misses_of(picture)
    misses = misses.only(misses.training)
    pulls = -loss.slope(misses.predicted, misses.y, loss_options(picture.solution, loss))
    length = theme.px(_UNIT_PULL) / abs(lens.scale[1]) if objective(picture.solution).creased else 1.0
    tails = lens.pixels(misses.x, misses.predicted)
    tips = lens.pixels(misses.x, misses.predicted + length * pulls)
    draw_arrows(sketch, tails, tips, faded(theme.residual, 0.8), 1.2, theme.px(_CLEAR_OF_DOT))

    tail = _centre(picture)
    if picture.scene.model.intercept:
        tip = tail[0], tail[1] + length * float(_mean_pulls(picture)[0])
        sketch.arrow(tail, tip, theme.ink, 3)
    _draw_turn(sketch, picture)
    keys = _sums(picture, theme.ink)
    name = _("pulls") if misses.complete else _("pulls of {count} rows").format(count=len(pulls))
    return [(name, theme.residual, "line"), *keys]


PULLS = Layer(
    _draw,
    lambda scene: scene.view.pulls and shows_line_in_units_of_cost(scene),
    (run,),
    landmarks=lambda picture: {"pull": _centre(picture)},
    landmark_names=("pull",),
)

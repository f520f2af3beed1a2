"""Each row's error: as a line, or as a shape whose area is what that row adds to J."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats, Mask, spread
from ml_explorer.common.notation import rewritten
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.maths.objectives.huber import HUBER
from ml_explorer.maths.objectives.squared import SQUARED
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.regression.fit import loss_options
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.panels.regression.fit_layers.picture import (
    FitPicture,
    shows_line,
    shows_line_in_units_of_cost,
)
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch

_MOST_ERRORS = 300
_MOST_IN_A_DENSE_CLOUD = 40
_BAR_WIDTH = 9  # pixels
_SHORTEST_SEEN = 8  # pixels: a shorter error lies under its point and the line
_MOST_COATS = 6  # of tint over the whole plot: more would hide everything, and take long to paint


@dataclass(frozen=True)
class Misses:
    """Of the rows whose errors are drawn. Each array is (rows,), in the units of the axes."""

    x: Floats
    y: Floats
    predicted: Floats
    training: Mask  # the others are held out, and no part of J
    complete: bool  # no row was left out for want of room

    def only(self, rows: Mask) -> "Misses":
        return Misses(self.x[rows], self.y[rows], self.predicted[rows], self.training[rows], self.complete)


def misses_of(picture: FitPicture) -> Misses:
    panel = picture.panel
    model = picture.scene.model
    scatter = panel.scatter()
    groups = split(picture.solution).groups
    rows = panel.sample_rows(_MOST_IN_A_DENSE_CLOUD if scatter.large else scatter.positions.count)
    if groups is not None:
        rows = rows[groups[rows] < 2]  # the rest wait to be used
    complete = not scatter.large and len(rows) <= _MOST_ERRORS
    rows = rows[spread(len(rows), _MOST_ERRORS)]
    training = np.ones(len(rows), bool) if groups is None else groups[rows] == 0
    cells = picture.scene.take((*model.inputs, model.target), rows)
    y = picture.up.shown(cells[:, -1])
    predicted = picture.up.shown(picture.now(cells[:, :-1]))
    return Misses(picture.x_of(cells), y, predicted, training, complete)


def _draw_boxes(
    sketch: Sketch, corner: tuple[Floats, Floats], opposite: tuple[Floats, Floats], outlined: bool = True
) -> None:
    lens = sketch.lens
    colour = sketch.theme.residual
    sides = np.minimum(np.abs(lens.pixels(*opposite) - lens.pixels(*corner)), (lens.width, lens.height))
    tinted = np.cumsum(sides.prod(axis=1)) < _MOST_COATS * lens.width * lens.height
    for rows, fill in ((tinted, faded(colour, 0.12)), (~tinted, "")):
        if rows.any():
            ends = [(x[rows], y[rows]) for x, y in (corner, opposite)]
            sketch.boxes(ends[0], ends[1], fill, faded(colour, 0.6) if outlined else "")


def _square_widths(sketch: Sketch, misses: Misses) -> Floats:
    """In x's units, such that each looks as wide as its error is tall. Negative near the right edge."""
    across, down = sketch.lens.scale
    widths = np.abs((misses.predicted - misses.y) * down / across)
    return np.where(misses.x + widths > sketch.lens.bounds[1], -widths, widths)


def _draw_squares(sketch: Sketch, misses: Misses) -> None:
    _draw_boxes(sketch, (misses.x, misses.y), (misses.x + _square_widths(sketch, misses), misses.predicted))


def _draw_outlines(sketch: Sketch, x: list[Floats], y: list[Floats], colour: str, dashed: bool) -> None:
    """For each row, a line through its corners. `x` and `y` have a (rows,) array for each corner."""
    starts = np.concatenate(x[:-1]), np.concatenate(y[:-1])
    ends = np.concatenate(x[1:]), np.concatenate(y[1:])
    sketch.segments(starts, ends, colour, 0, dashed)


def _draw_cut_squares(sketch: Sketch, misses: Misses, delta: float) -> list[Key]:
    """Twice Huber's cost is e² − (|e| − δ)²: the square less its far corner, which leaves two arms δ wide."""
    theme = sketch.theme
    is_cut = np.abs(misses.y - misses.predicted) > delta
    _draw_squares(sketch, misses.only(~is_cut))
    if not is_cut.any():
        return []
    cut = misses.only(is_cut)
    x = cut.x
    y = cut.y
    line = cut.predicted
    far_x = x + _square_widths(sketch, cut)
    arm = delta / np.abs(y - line)  # as a share of the square's side
    inner_x = x + arm * (far_x - x)
    inner_y = line + arm * (y - line)
    _draw_boxes(sketch, (x, y), (inner_x, line), outlined=False)
    _draw_boxes(sketch, (inner_x, inner_y), (far_x, line), outlined=False)
    around_x = [x, inner_x, inner_x, far_x, far_x, x, x]
    around_y = [y, y, inner_y, inner_y, line, line, y]
    _draw_outlines(sketch, around_x, around_y, faded(theme.residual, 0.6), dashed=False)
    _draw_outlines(sketch, [inner_x, far_x, far_x], [y, y, inner_y], theme.muted, dashed=True)
    return [(_("corner cut off"), theme.muted, "dash")]


def _draw_bars(sketch: Sketch, misses: Misses, costs: Floats) -> None:
    """Each is as wide as its cost needs, which for the absolute error is one width for all."""
    widths = np.nan_to_num(costs / np.abs(misses.predicted - misses.y), posinf=0)
    halves = widths / (widths.max(initial=0) or 1) * sketch.theme.px(_BAR_WIDTH) / sketch.lens.scale[0] / 2
    _draw_boxes(sketch, (misses.x - halves, misses.y), (misses.x + halves, misses.predicted))


def _draw_areas(sketch: Sketch, picture: FitPicture, misses: Misses) -> tuple[str, list[Key]]:
    """Returns their name, and keys for whatever else goes with them."""
    loss = LOSSES[picture.scene.model.loss]
    options = loss_options(picture.solution, loss)
    if loss is SQUARED:
        _draw_squares(sketch, misses)
        return _("squared errors"), []
    if loss is HUBER:
        return _("squares, cut beyond δ"), _draw_cut_squares(sketch, misses, options["delta"])
    _draw_bars(sketch, misses, loss.value(misses.predicted, misses.y, options))
    return _("each row's cost"), []


def _draw_lines(sketch: Sketch, misses: Misses, colour: str) -> None:
    width = 1.2 if sketch.theme.weight > 1 else 0
    sketch.segments((misses.x, misses.y), (misses.x, misses.predicted), faded(colour, 0.75), width)


def _any_is_seen(sketch: Sketch, misses: Misses) -> bool:
    lens = sketch.lens
    lengths = np.abs(lens.pixels(misses.x, misses.y) - lens.pixels(misses.x, misses.predicted))
    return bool((lengths >= sketch.theme.px(_SHORTEST_SEEN)).any())


def _draw_errors(sketch: Sketch, picture: FitPicture) -> list[Key]:
    theme = sketch.theme
    view = picture.scene.view
    several_inputs = picture.others_vary
    true_to_cost = shows_line_in_units_of_cost(picture.scene)
    as_areas = view.residuals == "squares" and true_to_cost
    shown = as_areas or (view.residuals != "none" and not (view.pulls and true_to_cost))
    if not shown and not several_inputs:
        return []
    misses = misses_of(picture)
    keys: list[Key] = []
    if shown:
        summed = misses.only(misses.training)
        if as_areas:
            name, keys = _draw_areas(sketch, picture, summed)
        else:
            _draw_lines(sketch, summed, theme.residual)
            name = _("errors")
        if not misses.training.all():
            _draw_lines(sketch, misses.only(~misses.training), theme.serial(1))
        if not misses.complete:
            name = _("errors ({count} drawn)").format(count=len(misses.x))
        if as_areas or _any_is_seen(sketch, summed):
            keys.append((name, theme.residual, "square" if as_areas else "line"))
        if not misses.training.all():
            keys.append((_("held-out errors"), theme.serial(1), "line"))
    if several_inputs:
        sketch.dots(misses.x, misses.predicted, theme.current, 3.5, "cross")
        keys.append((_("each row's own prediction"), theme.current, "cross"))
    return keys


def _marks_delta(scene: Scene) -> bool:
    """With several inputs the rows are not predicted by the line on show, so a band round it would lie."""
    shows_errors = shows_line_in_units_of_cost(scene) and (scene.view.residuals != "none" or scene.view.pulls)
    return shows_errors and scene.model.loss == HUBER.name and len(scene.model.inputs) == 1


def _draw_delta(sketch: Sketch, picture: FitPicture) -> list[Key]:
    colour = sketch.theme.residual
    delta = loss_options(picture.solution, HUBER)["delta"]
    line = picture.along(picture.now, picture.x)
    for edge in (line + delta, line - delta):
        sketch.curve(picture.x, edge, colour, 1, dashed=True)
    return [(rewritten("h(x) ± δ, δ = ") + short(delta), colour, "dash")]


ERRORS = Layer(_draw_errors, shows_line, (run,))
DELTA = Layer(_draw_delta, _marks_delta, (run,))

"""A regression's figures as rows of cells, for the results panel and the command line."""

import math

from ml_explorer.common.arrays import Floats
from ml_explorer.common.notation import rewritten
from ml_explorer.common.text import _, later, translated
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.model.core.topic import Table, Value
from ml_explorer.model.regression.terms import form_of, terms_of, theta_symbol
from ml_explorer.model.results.regression import FitResult

# Each count's place in a confusion matrix: the actual class, then the predicted one.
_COUNTS = (
    (later("true positives"), (1, 1)),
    (later("false positives"), (0, 1)),
    (later("false negatives"), (1, 0)),
    (later("true negatives"), (0, 0)),
)


def _by_term(result: FitResult, titled: bool, columns: dict[str, Floats | None]) -> Table:
    """A header, then a row for each term, `titled` as in the window. A column that is None is left blank."""
    data = result.solution.scene.data
    model = result.solution.scene.model
    names = [term.title(data) for term in terms_of(model)] if titled else result.terms
    table: Table = [[_("term"), *columns]]
    for place, name in enumerate(names):
        cells = [None if column is None else float(column[place]) for column in columns.values()]
        table.append([f"{theta_symbol(model, place)}  {name}", *cells])
    return table


def coefficient_table(result: FitResult, titled: bool = False) -> Table:
    """The window leaves out a θ′ that only repeats θ. The command line's columns are always the same."""
    model = result.solution.scene.model
    form = form_of(model)
    columns: dict[str, Floats | None] = {rewritten("θ", form): result.theta}
    if model.scaling != "none" or not titled:
        columns[rewritten(translated(later("θ′ (scaled)")), form)] = result.theta_scaled
    columns[_("standard error")] = result.standard_errors
    return _by_term(result, titled, columns)


def interval_table(result: FitResult, titled: bool = False) -> Table:
    """With the same rows as `coefficient_table`; empty where there are no intervals."""
    if result.intervals is None:
        return []
    low, high = result.intervals.T
    return _by_term(result, titled, {_("95 % from"): low, _("95 % to"): high, _("p-value"): result.p_values})


def figure_table(result: FitResult) -> Table:
    """A name and a value in each row."""
    model = result.solution.scene.model
    loss = LOSSES[result.loss]
    rows: list[tuple[bool, str, Value]] = [  # whether it is shown, its name, its value
        (result.loss != "squared", _("cost"), _(loss.title)),
        *((True, _(option.title), result.loss_options[option.key]) for option in loss.options),
        (True, "J", None if result.cost is None else result.cost + (result.penalty or 0)),
        (model.ridge > 0, _("J without the penalty"), result.cost),
        (model.ridge > 0, _("ridge penalty"), result.penalty),
        (result.held_out_rows > 0, _("held-out J"), result.held_out_cost),
        (loss.classifies, _("positive class"), result.positive),
        (loss.classifies, _("accuracy"), result.accuracy),
        (result.held_out_accuracy is not None, _("held-out accuracy"), result.held_out_accuracy),
        *(
            (True, _(name), int(result.confusion[place]))
            for name, place in _COUNTS
            if result.confusion is not None
        ),
        (not loss.classifies, "RMSE", result.rmse),
        (not loss.classifies, "R²" if model.intercept else _("R² (uncentred)"), result.r2),
        (True, _("rank"), result.rank),
        (True, _("condition number"), result.condition_number if result.rank == len(result.terms) else "∞"),
        (result.alpha is not None, "α", result.alpha),
        (math.isfinite(result.alpha_limit), _("α limit"), result.alpha_limit),
        (result.iterations is not None, _("iterations"), result.iterations),
        (True, _("rows used"), result.rows),
        (True, _("rows dropped"), result.dropped_rows),
        (result.held_out_rows > 0, _("rows held out"), result.held_out_rows),
        (
            result.prediction is not None,
            _("probability") if loss.classifies else _("prediction"),
            result.prediction,
        ),
    ]
    return [[name, value] for shown, name, value in rows if shown]


def prediction_table(result: FitResult) -> Table:
    """The intervals around the prediction; empty where there are none."""
    mean = _("probability") if LOSSES[result.loss].classifies else _("mean of y")
    intervals = {mean: result.mean_interval, _("a new point"): result.prediction_interval}
    rows: Table = [[name, *ends.tolist()] for name, ends in intervals.items() if ends is not None]
    return [["", _("95 % from"), _("95 % to")], *rows] if rows else []

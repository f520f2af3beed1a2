"""Results as rows of cells, for the results panel and the command line."""

import math

from ml_explorer.common.text import _
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.model.core.topic import Table, Value
from ml_explorer.model.regression.terms import theta_symbol
from ml_explorer.model.results.figures import FitResult, PcaResult


def coefficient_table(result: FitResult) -> Table:
    model, count = result.solution.scene.model, len(result.terms)
    columns = [
        [None] * count if v is None else v.tolist()
        for v in (result.theta, result.theta_scaled, result.standard_errors)
    ]
    names = [f"{theta_symbol(model, place)}  {name}" for place, name in enumerate(result.terms)]
    return [
        [_("term"), "θ", _("θ (scaled)"), _("standard error")],
        *map(list, zip(names, *columns, strict=True)),
    ]


def figure_table(result: FitResult) -> Table:
    model = result.solution.scene.model
    rows: list[tuple[bool, str, Value]] = [
        (result.loss != "squared", _("cost"), _(LOSSES[result.loss].title)),
        *((True, _(option.title), result.loss_options[option.key]) for option in LOSSES[result.loss].options),
        (True, "J", None if result.cost is None else result.cost + (result.penalty or 0)),
        (model.ridge > 0, _("J without the penalty"), result.cost),
        (model.ridge > 0, _("ridge penalty"), result.penalty),
        (result.held_out_rows > 0, _("held-out J"), result.held_out_cost),
        (True, "RMSE", result.rmse),
        (True, "R²" if model.intercept else _("R² (uncentred)"), result.r2),
        (True, _("rank"), result.rank),
        (True, _("condition number"), result.condition_number if result.rank == len(result.terms) else "∞"),
        (result.alpha is not None, "α", result.alpha),
        (math.isfinite(result.alpha_limit), _("α limit"), result.alpha_limit),
        (result.iterations is not None, _("iterations"), result.iterations),
        (True, _("rows used"), result.rows),
        (True, _("rows dropped"), result.dropped_rows),
        (result.held_out_rows > 0, _("rows held out"), result.held_out_rows),
        (result.prediction is not None, _("prediction"), result.prediction),
    ]
    return [[name, value] for shown, name, value in rows if shown]


def component_table(result: PcaResult) -> Table:
    names = [f"PC{k + 1}" for k in range(len(result.eigenvalues))]
    return [
        ["", *names],
        [_("eigenvalue"), *result.eigenvalues.tolist()],
        [_("share explained"), *result.explained_ratio.tolist()],
        [_("cumulative share"), *result.explained_ratio.cumsum().tolist()],
        *(
            [name, *loadings]
            for name, loadings in zip(result.columns, result.components.T.tolist(), strict=True)
        ),
    ]

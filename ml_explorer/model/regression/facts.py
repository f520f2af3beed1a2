"""Figures of the fit and of descent."""

from functools import partial

import numpy as np

from ml_explorer.common.arrays import entry_of
from ml_explorer.maths.linear.least_squares import r_squared
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import ColumnName, Fact
from ml_explorer.model.data.cellwise import transform_of
from ml_explorer.model.regression.check import diagnosis
from ml_explorer.model.regression.curves import error_by_degree
from ml_explorer.model.regression.fit import (
    best_fit,
    best_held_out_cost,
    bowl,
    fit_under,
    loss_options,
    objective,
)
from ml_explorer.model.regression.grouping import grouping
from ml_explorer.model.regression.plots import x_name
from ml_explorer.model.regression.runs import pinned, run
from ml_explorer.model.regression.terms import term_count
from ml_explorer.model.regression.verdict import verdict


def _theta(place: int, of: str, solution: Solution) -> float | None:
    fit = best_fit(solution)
    theta = (
        fit.theta if of == "best" else fit.design.unscale(run(solution).thetas[0 if of == "start" else -1])
    )
    return entry_of(theta, place)


def _alpha_limit(solution: Solution) -> float:
    """A random run has none of its own, so this is batch descent's."""
    path = run(solution)
    return (
        bowl(solution).alpha_limit
        if path.optimiser.random and path.objective is bowl(solution)
        else path.limit
    )


def _ratio(top: float | None, bottom: float) -> float | None:
    return None if top is None or not bottom > 0 else float(top / bottom)


def _prediction(by_descent: bool, solution: Solution) -> float | None:
    wanted = solution.scene.view.predict
    fit = best_fit(solution)
    if not solution.scene.has_new_point:
        return None
    return (fit.design.hypothesis(run(solution).thetas[-1]) if by_descent else fit.hypothesis).at(wanted)


def _prediction_gap(solution: Solution) -> float | None:
    """Between descent's prediction and the exact one, as a share of the exact one."""
    exact = _prediction(False, solution)
    descended = _prediction(True, solution)
    return abs(descended / exact - 1) if exact and descended is not None else None


def _of_term(place: int, figure: str, solution: Solution) -> float | None:
    """What scaling subtracts from a term or divides it by, or the term of `view.predict`, raw or scaled."""
    design = best_fit(solution).design
    wanted = np.array([solution.scene.view.predict])
    if figure in ("centre", "spread"):
        values = design.centre if figure == "centre" else design.spread
    elif solution.scene.has_new_point:
        values = (design.terms(wanted) if figure == "input" else design.scaled_terms(wanted))[0]
    else:
        return None
    return entry_of(values, place)


def _start_slope(solution: Solution) -> float:
    """Along the θⱼ of the one-parameter panel."""
    slopes = objective(solution).gradient(run(solution).plan.start)
    return float(slopes[min(solution.scene.view.slice, len(slopes) - 1)])


def _stride(step: int, solution: Solution) -> float | None:
    thetas = run(solution).thetas
    return float(np.linalg.norm(thetas[step] - thetas[step - 1])) if step < len(thetas) else None


def _slope_under(loss: str, solution: Solution) -> float:
    """The first term's θ, after any intercept, at the minimum of this cost."""
    model = solution.scene.model
    return float(fit_under(solution, LOSSES[loss], model.scaling).theta[int(model.intercept)])


def _transform_key(solution: Solution, name: str) -> str:
    transform = transform_of(solution.scene.data.column(name))
    return transform.key if transform else "none"


def _best_degree(solution: Solution) -> int | None:
    curve = error_by_degree(solution)
    return None if curve.held_out is None else int(curve.sizes[curve.held_out.argmin()])


FACTS: dict[str, Fact] = {
    "rows": lambda s: len(s.scene.data),
    "m": lambda s: best_fit(s).design.count,
    "n": lambda s: len(s.scene.model.inputs),
    "terms": lambda s: term_count(s.scene.model),
    "x": lambda s: ColumnName.of(s.scene, x_name(s.scene)),
    "y": lambda s: ColumnName.of(s.scene, s.scene.model.target),
    "categories": lambda s: len(s.scene.model.levels),
    "indicators": lambda s: sum(len(s.scene.model.inputs_of(name)) for name in s.scene.model.categories),
    "colours": lambda s: len(grouped.groups) if (grouped := grouping(s)) else 0,
    "x_transform": lambda s: _transform_key(s, x_name(s.scene)),
    "y_transform": lambda s: _transform_key(s, s.scene.model.target),
    "original_axes": lambda s: int(s.scene.view.original_axes),
    "degree": lambda s: s.scene.model.degree,
    "products": lambda s: len(s.scene.model.products),
    "ridge": lambda s: s.scene.model.ridge,
    "scaling": lambda s: s.scene.model.scaling,
    "loss": lambda s: s.scene.model.loss,
    "delta": lambda s: loss_options(s, LOSSES["huber"])["delta"],
    **{f"{loss}_slope": partial(_slope_under, loss) for loss in LOSSES},
    "variant": lambda s: s.scene.descent.variant,
    "pins": lambda s: len(s.scene.pins),
    **{f"{of}{place}": partial(_theta, place, of) for of in ("best", "start", "end") for place in range(3)},
    **{
        f"{figure}{place}": partial(_of_term, place, figure)
        for figure in ("centre", "spread", "input", "scaled_input")
        for place in (1, 2)
    },
    "start_slope": _start_slope,
    "first_stride": partial(_stride, 1),
    "fifth_stride": partial(_stride, 5),
    "best_degree": _best_degree,
    "best_cost": lambda s: best_fit(s).cost,
    "start_cost": lambda s: float(run(s).costs[0]),
    "start_cost_ratio": lambda s: _ratio(run(s).costs[0], objective(s).minimum),
    "end_cost": lambda s: float(run(s).costs[-1]),
    "held_out_cost": best_held_out_cost,
    "held_out_ratio": lambda s: _ratio(best_held_out_cost(s), best_fit(s).cost),
    "r2": lambda s: r_squared(best_fit(s).design, best_fit(s).error_length),
    "rank": lambda s: best_fit(s).rank,
    "singular": lambda s: int(best_fit(s).singular),
    "condition": lambda s: bowl(s).condition,
    "alpha": lambda s: run(s).alpha,
    "alpha_limit": _alpha_limit,
    "alpha_share": lambda s: _ratio(run(s).alpha, _alpha_limit(s)),
    "outcome": lambda s: verdict(s).outcome,
    "steps": lambda s: run(s).steps_needed,
    "pinned_steps": lambda s: pinned(s)[-1].steps_needed if s.scene.pins else None,
    "prediction": partial(_prediction, False),
    "descent_prediction": partial(_prediction, True),
    "descent_prediction_gap": _prediction_gap,
    "slip": lambda s: diagnosis(s).main_slip,
}

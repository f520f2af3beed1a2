"""Figures that say how far a fit can be trusted, and what kind of table it was made from."""

from functools import partial

import numpy as np

from ml_explorer.model.core.defaults import default_features
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Fact
from ml_explorer.model.regression.fit import best_fit, held_out, split
from ml_explorer.model.regression.runs import run


def _held_out_miss(solution: Solution) -> float | None:
    """The root of the mean squared error, which is in y's own units."""
    tested = held_out(solution)
    return float(np.sqrt(2 * best_fit(solution).hypothesis.cost(tested))) if tested else None


def _slope_error(solution: Solution) -> float | None:
    """The largest standard error, the intercept's aside."""
    fit = best_fit(solution)
    errors = fit.standard_errors()
    return None if errors is None else float(errors[int(fit.design.intercept) :].max(initial=0))


def _input_mean(place: int, solution: Solution) -> float | None:
    means = best_fit(solution).design.input_means
    return float(means[place]) if place < len(means) else None


def _prediction_gap(solution: Solution) -> float | None:
    """Between descent's prediction and the exact one, as a share of the exact one."""
    wanted, fit = solution.scene.view.predict, best_fit(solution)
    if len(wanted) != len(solution.scene.model.inputs) or not (exact := fit.hypothesis.at(wanted)):
        return None
    return abs(fit.design.hypothesis(run(solution).thetas[-1]).at(wanted) / exact - 1)


FACTS: dict[str, Fact] = {
    "unseen_rows": lambda s: split(s).held_out_count,
    "unseen_miss": _held_out_miss,
    "slope_error": _slope_error,
    "possible_features": lambda s: len(default_features(s.scene.data, s.scene.model.target)),
    **{f"input_mean{place + 1}": partial(_input_mean, place) for place in range(2)},
    "descent_prediction_gap": _prediction_gap,
}

"""The parts of a solution that say how sure the fit is, or why that cannot be said."""

from typing import NamedTuple

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError
from ml_explorer.maths.linear.uncertainty import Uncertainty
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.regression.classes import classifies
from ml_explorer.model.regression.fit import best_fit


class Intervals(NamedTuple):
    """At 95 %, each as (rows, 2) of low and high."""

    mean: Floats  # for the line's own height
    prediction: Floats | None  # for the y of a new row; None where the cost has no such thing


@part
def uncertainty(solution: Solution) -> Uncertainty:
    """Refused, with the reason, wherever the formulas would mislead."""
    model = solution.scene.model
    fit = best_fit(solution)
    if model.ridge:
        raise InputError("No intervals or p-values: ridge pulls θ towards 0, so their formulas do not hold.")
    if fit.singular:
        raise InputError("No intervals or p-values: XᵀX is singular, so θ is not determined.")
    if fit.separable != "no":
        raise InputError("No intervals or p-values: the classes are separable, so θ is not determined.")
    if fit.covariance_root is not None:
        return Uncertainty(fit, fit.covariance_root, freedom=np.inf, noise=None)
    if classifies(model):
        raise InputError("No intervals or p-values: J is too flat at its minimum to measure them.")
    if model.loss != "squared":
        raise InputError("No intervals or p-values: their formulas hold only for the squared error.")
    if fit.design.count <= len(fit.theta):
        raise InputError("No intervals or p-values: they need more rows than parameters.")
    return Uncertainty.of_least_squares(fit)


def uncertainty_if_any(solution: Solution) -> Uncertainty | None:
    return None if solution.problem([uncertainty]) else uncertainty(solution)


@np.errstate(all="ignore")
def intervals_at(solution: Solution, inputs: Floats) -> Intervals:
    """For (rows, input columns). Raises InputError where there are none."""
    return Intervals(*uncertainty(solution).bands(inputs))


@part
def predicted_intervals(solution: Solution) -> Intervals | None:
    """For the one row of `view.predict`, if there is such a row and the fit has intervals."""
    scene = solution.scene
    if not scene.has_new_point or not uncertainty_if_any(solution):
        return None
    return intervals_at(solution, np.array([scene.view.predict]))


@part
def shown_bands(solution: Solution) -> Uncertainty | None:
    """What the bands are drawn from, if the view asks for them."""
    if not solution.scene.view.bands:
        return None
    found = uncertainty(solution)
    found.reach  # noqa: B018 - the first use imports scipy, which had better happen on the worker
    return found

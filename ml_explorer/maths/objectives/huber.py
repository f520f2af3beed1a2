"""J = 1/m Σ ρ(e), with ρ = e²/2 up to δ and δ(|e| − δ/2) beyond: a square that turns into a slope."""

from dataclasses import replace

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.code import Code
from ml_explorer.common.options import Option, Values, rounded_down
from ml_explorer.common.text import later
from ml_explorer.maths.objectives.interior_point import interior_point, interior_point_code
from ml_explorer.maths.objectives.loss import Loss, Minimum, Problem

# For normal errors this is 1.345 standard deviations, at which the fit is 95 % as efficient as squares.
_MEDIAN_MISSES = 2.0


def _slope(h: Floats, y: Floats, options: Values) -> Floats:
    delta = options["delta"]
    return np.minimum(np.maximum(h - y, -delta), delta)


def _value(h: Floats, y: Floats, options: Values) -> Floats:
    miss = np.abs(h - y)
    inner = np.minimum(miss, options["delta"])
    miss -= inner / 2
    values: Floats = inner * miss
    return values


def _minimise(problem: Problem, options: Values) -> Minimum:
    if np.abs(problem.predictions - problem.y).max() <= options["delta"]:  # all is within the square part
        return Minimum(np.zeros(problem.terms.shape[1]))
    return Minimum(interior_point(problem, bound=options["delta"], rounded=True))


def _choose_delta(problem: Problem) -> Values:
    """From the misses of the absolute-error line, which outliers do not inflate."""
    unpenalised = replace(problem, pull=0 * problem.pull, stiffness=0 * problem.stiffness)
    change = interior_point(unpenalised, bound=1.0, rounded=False)
    misses = np.sort(np.abs(problem.predictions + problem.terms @ change - problem.y))
    misses = misses[len(change) :]  # that line passes through this many points, whatever the noise
    misses = misses[misses > 1e-10 * np.median(np.abs(problem.y))]
    if not len(misses):
        return {"delta": 1.0}
    return {"delta": rounded_down(max(_MEDIAN_MISSES * float(np.median(misses)), 1e-150))}


HUBER = Loss(
    name="huber",
    title=later("Huber error"),
    value=_value,
    slope=_slope,
    steepest=1.0,
    minimise=_minimise,
    formula=r"\frac{1}{m}\sum_i\res{\rho_\delta(E)}",
    slope_formula=r"\res{\,\mathrm{clip}(E,\pm\delta)}",
    definition=r"\rho_\delta(e)=(e^2-\max(|e|-\delta,\,0)^2)\,/\,2",
    value_code=Code(
        "np.where(np.abs(h - y) <= delta, (h - y) ** 2 / 2, delta * (np.abs(h - y) - delta / 2))",
        "min(abs(h - y), delta) .* (abs(h - y) - min(abs(h - y), delta) / 2)",
    ),
    slope_code=Code("np.clip(h - y, -delta, delta)", "min(max(h - y, -delta), delta)"),
    minimise_code=interior_point_code(bound="delta", rounded=True),
    options=(Option("delta", later("Huber δ"), None, 1e-150, 1e150),),
    choose_options=_choose_delta,
)

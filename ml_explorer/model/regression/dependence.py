"""Features that are nearly, but not exactly, dependent."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.maths.linear.collinearity import collinearity
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.terms import terms_of

# The others explain 99 % of the feature's variance, which makes its standard error ten times as large.
_LEAST_INFLATION = 100


@dataclass(frozen=True)
class NearDependence:
    places: list[int]  # of the terms that take part, ascending


@part
def near_dependence(solution: Solution) -> NearDependence | None:
    """Only the features themselves are compared: their powers and products always resemble them."""
    fit = best_fit(solution)
    places = np.flatnonzero([len(term.factors) == 1 for term in terms_of(solution.scene.model)])
    if fit.singular or len(places) < 2:
        return None
    # Row 0 carries the means, which an intercept takes care of.
    found = collinearity(fit.design.raw[int(fit.design.intercept) :, places])
    inflated = np.flatnonzero(found.inflation >= _LEAST_INFLATION)
    if not len(inflated):
        return None
    involved = np.union1d(inflated, found.partners(int(found.inflation.argmax())))
    return NearDependence(places[involved].tolist())

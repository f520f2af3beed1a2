"""Features that are nearly, but not exactly, dependent."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.maths.linear.collinearity import collinearity
from ml_explorer.model.core.solution import Effort, Solution, part
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.terms import terms_of

# The others explain 99 % of the feature's variance, which makes its standard error ten times as large.
_LEAST_INFLATION = 100
_MOST_FOLLOWED_TERMS = 150  # with more, a drag keeps the answer from before it


@dataclass(frozen=True)
class NearDependence:
    places: list[int]  # of the terms that take part, ascending


@part
def near_dependence(solution: Solution) -> NearDependence | None:
    """Only different columns count: a column's powers, transforms and indicators always resemble it."""
    scene = solution.scene
    key = scene.data, scene.model
    if solution.effort == Effort.FRAME and len(terms_of(scene.model)) > _MOST_FOLLOWED_TERMS:
        solution.provisional = True
        return solution.recall("near dependence", key, lambda: _near_dependence(solution))
    return solution.remember("near dependence", key, _near_dependence(solution))


def _near_dependence(solution: Solution) -> NearDependence | None:
    scene = solution.scene
    fit = best_fit(solution)
    terms = terms_of(scene.model)
    places = np.flatnonzero([len(term.factors) == 1 for term in terms])
    if fit.singular or len(places) < 2:
        return None
    # Row 0 carries the means, which an intercept takes care of.
    found = collinearity(fit.design.raw[int(fit.design.intercept) :, places])
    involved: set[int] = set()
    for inflated in np.flatnonzero(found.inflation >= _LEAST_INFLATION).tolist():
        partners = places[found.partners(inflated)].tolist()
        sources = {scene.data.source_name(terms[place].factors[0]) for place in partners}
        if len(sources) > 1:
            involved.update(partners)
    return NearDependence(sorted(involved)) if involved else None

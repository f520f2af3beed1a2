"""Which θ change when a line in the fit panel is moved by hand."""

import math

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.regression.fit_axes import x_name
from ml_explorer.model.regression.grouping import Group
from ml_explorer.model.regression.terms import terms_of
from ml_explorer.model.settings.regression import indicator_name


def line_change(scene: Scene, group: Group, x: float, pivot: float | None) -> tuple[Floats, bool]:
    """The change of θ that raises a group's line by 1 at `x`, and whether that turns the line.

    Given a `pivot`, it turns about that x if it can. A group's own terms are used where it has them, so
    that the other lines keep still; parallel lines turn together. Without an intercept, lines turn about 0.
    """
    model = scene.model
    name = x_name(scene)
    places = {tuple(sorted(term.factors)): place for place, term in enumerate(terms_of(model))}
    indicators = [indicator_name(category, label) for category, label in group.items()]

    def first_of(*terms: tuple[str, ...]) -> int | None:
        keys = (tuple(sorted(factors)) for factors in terms)
        return next((places[key] for key in keys if key in places), None)

    height = first_of(*((indicator,) for indicator in indicators), ())
    own_slope = first_of(*((name, indicator) for indicator in indicators))
    slope = own_slope
    if own_slope is None and name in model.chosen:
        slope = first_of((name,))
    base = first_of(()) if own_slope is None else height  # the term that keeps the pivot still
    if base is None:
        pivot = 0.0

    change = np.zeros(len(terms_of(model)))
    if slope is not None and pivot is not None and x != pivot and math.isfinite(x - pivot):
        change[slope] = 1 / (x - pivot)
        if base is not None:
            change[base] = -pivot / (x - pivot)
        return change, True
    if height is not None:
        change[height] = 1
    return change, False

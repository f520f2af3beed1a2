"""Figures that say how far a fit can be trusted, and what kind of table it was made from."""

from functools import partial

import numpy as np

from ml_explorer.common.arrays import entry_of
from ml_explorer.model.core.defaults import default_features
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Fact
from ml_explorer.model.regression.dependence import near_dependence
from ml_explorer.model.regression.fan import fan
from ml_explorer.model.regression.fit import best_fit, held_out
from ml_explorer.model.regression.other_samples import sample_numbers
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.uncertainty import predicted_intervals, uncertainty_if_any

_ENDS = (("low", 0), ("high", 1))  # of an interval


def _held_out_miss(solution: Solution) -> float | None:
    """The root of the mean squared error, which is in y's own units."""
    tested = held_out(solution)
    return float(np.sqrt(2 * best_fit(solution).hypothesis.cost(tested))) if tested else None


def _slope_error(solution: Solution) -> float | None:
    """The largest standard error, the intercept's aside."""
    found = uncertainty_if_any(solution)
    first = int(solution.scene.model.intercept)
    return float(found.standard_errors[first:].max(initial=0)) if found else None


def _interval_end(place: int, end: int, solution: Solution) -> float | None:
    found = uncertainty_if_any(solution)
    return float(found.intervals()[place, end]) if found and place < len(found.fit.theta) else None


def _p_value(place: int, solution: Solution) -> float | None:
    found = uncertainty_if_any(solution)
    known = found and place < len(found.fit.theta) and not found.fit.perfect
    return float(found.p_values()[place]) if found and known else None


def _band_end(band: str, end: int, solution: Solution) -> float | None:
    """At `view.predict`."""
    ends = getattr(predicted_intervals(solution), band, None)
    return None if ends is None else float(ends[0, end])


def _fan_spread(place: int, solution: Solution) -> float | None:
    """The standard deviation of one θ over the other samples."""
    drawn = fan(solution)
    if drawn is None or len(drawn) < 2 or place >= len(drawn.centre.theta):
        return None
    return float(drawn.thetas[:, place].std(ddof=1))


def _nearly_dependent(solution: Solution) -> int:
    found = near_dependence(solution)
    return len(found.places) if found else 0


def _input_mean(place: int, solution: Solution) -> float | None:
    return entry_of(best_fit(solution).design.input_means, place)


FACTS: dict[str, Fact] = {
    "unseen_rows": lambda s: split(s).held_out_count,
    "unseen_miss": _held_out_miss,
    "slope_error": _slope_error,
    **{f"{end}{place}": partial(_interval_end, place, side) for end, side in _ENDS for place in range(3)},
    **{f"p_value{place}": partial(_p_value, place) for place in range(3)},
    **{
        f"{band}_{end}": partial(_band_end, band, side)
        for band in ("mean", "prediction")
        for end, side in _ENDS
    },
    "samples": lambda s: len(sample_numbers(s.scene)),
    **{f"fan_spread{place}": partial(_fan_spread, place) for place in range(3)},
    "nearly_dependent": _nearly_dependent,
    "possible_features": lambda s: len(default_features(s.scene.data, s.scene.model.target)),
    **{f"input_mean{place + 1}": partial(_input_mean, place) for place in range(2)},
}

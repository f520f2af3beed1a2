"""Figures of what the cost map shows. Every θ here is the θ′ that descent moves."""

from functools import partial

import numpy as np

from ml_explorer.common.arrays import entry_of
from ml_explorer.maths.objectives.relief import suits_equal_scales
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Fact
from ml_explorer.model.regression.cost_map import next_step, shown_pair
from ml_explorer.model.regression.fit import objective
from ml_explorer.model.regression.runs import run


def _first_change(solution: Solution) -> np.ndarray:
    before, _slopes, after = next_step(solution, run(solution), 0)
    return np.asarray(after[0] - before[0])


_VECTORS = {
    "scaled_best": lambda s: objective(s).best,
    "scaled_start": lambda s: run(s).plan.start,
    "start_gradient": lambda s: objective(s).gradient(run(s).plan.start),
    "first_change": _first_change,
}


def _entry(vector: str, place: int, solution: Solution) -> float | None:
    return entry_of(_VECTORS[vector](solution), place)


def _eigenvalue(place: int, solution: Solution) -> float:
    """Of the squared error's curvature over the map's two θⱼ, the steeper first."""
    root = objective(solution).guide.root(shown_pair(solution))
    return float(np.linalg.svd(root, compute_uv=False)[place] ** 2)


def _equal_scales(solution: Solution) -> int:
    return int(suits_equal_scales(objective(solution), shown_pair(solution), not solution.scene.view.path))


FACTS: dict[str, Fact] = {
    **{f"{vector}{place}": partial(_entry, vector, place) for vector in _VECTORS for place in range(2)},
    "steep_eigenvalue": partial(_eigenvalue, 0),
    "flat_eigenvalue": partial(_eigenvalue, 1),
    "equal_scales": _equal_scales,
}

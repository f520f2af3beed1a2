"""Figures of the run on a made-up cost."""

from functools import partial

import numpy as np

from ml_explorer.common.arrays import entry_of
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Fact
from ml_explorer.model.regression.landscape import basins, landscape_of, landscape_pins, landscape_run
from ml_explorer.model.regression.verdict import landscape_verdict


def _coordinate(step_place: int, place: int, solution: Solution) -> float | None:
    return entry_of(landscape_run(solution).thetas[step_place], place)


def _pinned_steps(solution: Solution) -> int | None:
    return landscape_pins(solution)[-1].converged_at if solution.scene.pins else None


def _global_share(solution: Solution) -> float | None:
    """Of all starts, those from which a run ends at a global minimum; only while the view shows basins."""
    found = basins(solution)
    landscape = landscape_of(solution.scene)
    if found is None:
        return None
    lowest = [place for place, minimum in enumerate(landscape.minima) if landscape.is_global(minimum)]
    return float(np.isin(found.ends, lowest).mean())


FACTS: dict[str, Fact] = {
    "landscape": lambda s: s.scene.view.landscape,
    "landscape_minima": lambda s: len(landscape_of(s.scene).minima),
    "landscape_least": lambda s: landscape_of(s.scene).minimum,
    "landscape_outcome": lambda s: landscape_verdict(s).outcome,
    "landscape_alpha": lambda s: landscape_run(s).alpha,
    "landscape_steps": lambda s: landscape_run(s).converged_at,
    "landscape_cost": lambda s: float(landscape_run(s).costs[-1]),
    "landscape_global_share": _global_share,
    "landscape_pinned_steps": _pinned_steps,
    **{f"landscape_start{place}": partial(_coordinate, 0, place) for place in range(2)},
    **{f"landscape_end{place}": partial(_coordinate, -1, place) for place in range(2)},
}

"""The shape of J, for the map, the surface and the other panels that draw it."""

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError
from ml_explorer.maths.objectives.relief import Relief, TableCost, half_widths, relief_of
from ml_explorer.maths.objectives.row_cost import RowCost
from ml_explorer.maths.optimisers.optimiser import State
from ml_explorer.maths.optimisers.run import Run
from ml_explorer.model.core.solution import Effort, Solution, part
from ml_explorer.model.regression.dependence import near_dependence
from ml_explorer.model.regression.fit import best_fit, bowl, objective, thinned_objective
from ml_explorer.model.regression.runs import run, theta_at
from ml_explorer.model.regression.terms import term_count

# How many losses, each of one row at one θ, are worked out for the contours.
_MOST_CELLS = {Effort.FRAME: 60_000, Effort.QUICK: 4_000_000, Effort.FULL: 4_000_000}
_ROUNDING = 1e-14  # a θ that is relatively this near to the minimum is the minimum


@part
def shown_pair(solution: Solution) -> list[int]:
    """The places of the two θⱼ on the axes."""
    scene = solution.scene
    count = term_count(solution.scene.model)
    if count < 2:
        raise InputError("With one parameter, J is a curve and not a bowl: see the panel “One parameter”.")
    if (pair := scene.view.pair) and pair[0] != pair[1] and max(pair) < count:
        return list(pair)
    # Dependent terms show the trough. The key keeps the axes as they are through a drag.
    nearly = near_dependence(solution)
    dependent = nearly.places if nearly else best_fit(solution).dependent.tolist()
    return solution.recall(
        "map axes", (scene.data, scene.model), lambda: dependent[-2:] if len(dependent) > 1 else [0, 1]
    )


def relief_around(solution: Solution, slot: str, cost: TableCost, start: Floats) -> Relief | None:
    """Of `cost` over the shown pair, from the minimum to well beyond `start`. A Bowl needs none."""
    if not isinstance(cost, RowCost):
        return None
    pair = shown_pair(solution)
    slot_name = ("relief", slot)
    key = (cost, pair)
    known: Relief | None = solution.recall_if_known(slot_name, key)
    if solution.effort == Effort.FRAME:
        solution.provisional = True
        if known:  # only the start is moving
            return known
    widths = half_widths(cost, pair, start)
    size = np.log2(widths).round().tolist()  # a start that has moved only a little needs no new relief
    cells = _MOST_CELLS[solution.effort]
    relief = solution.recall(
        (slot_name, "exact"), (key, size, cells), lambda: relief_of(cost, pair, widths, cells)
    )
    return solution.remember(slot_name, key, relief)


@part
def relief(solution: Solution) -> Relief | None:
    """Of the model's cost. None for the squared error, whose contours are exact ellipses."""
    return relief_around(solution, "current", objective(solution), run(solution).plan.start)


@part
def quick_objective(solution: Solution) -> TableCost:
    """The model's J, on so few of the rows that a panel can ask for a whole curve as it paints."""
    return thinned_objective(solution, solution.scene.model.scaling)


@np.errstate(all="ignore")
def gradient_at(solution: Solution, step: int | None) -> Floats:
    """Of the whole of J, at this step of the current run."""
    path = run(solution)
    theta = theta_at(solution, step)
    squares = bowl(solution)
    if path.objective is squares and np.allclose(theta, squares.best, rtol=_ROUNDING, atol=0):
        return np.zeros_like(theta)  # working it out would show rounding error as a slope
    return solution.recall("gradient", (path, step), lambda: path.objective.gradient(theta))


@np.errstate(all="ignore")
def next_step(solution: Solution, path: Run, step: int | None) -> tuple[State, Floats, State]:
    """`Run.step_from`, which may visit every row, kept for all the panels that ask."""
    return solution.recall("next step", (path, step), lambda: path.step_from(path.index_of(step)))

"""The parts of a solution that concern descent on the table."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, positions_in
from ml_explorer.maths.linear.design import Design, Hypothesis
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.maths.objectives.bowl import Bowl
from ml_explorer.maths.objectives.objective import Objective
from ml_explorer.maths.objectives.row_cost import RowCost
from ml_explorer.maths.optimisers import OPTIMISERS
from ml_explorer.maths.optimisers.optimiser import Plan
from ml_explorer.maths.optimisers.run import MOST_RECORDED, Run, default_alpha, descend
from ml_explorer.model.core.solution import Effort, Solution, part
from ml_explorer.model.regression.fit import (
    best_fit,
    fit_under,
    objective_with_scaling,
    squares_fit,
    thinned_objective,
)
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.sampling import has_time_for
from ml_explorer.model.settings.regression import Descent, Pin

# Steps of the literal loop, shared among a scene's runs.
_MOST_STEPS = {Effort.FRAME: 256, Effort.QUICK: 8000}
_FEWEST_STEPS = 64
_LIGHT_STEP_CELLS, _MOST_HEAVY_STEPS = 1500, 128  # in a frame, steps that visit more cells are fewer
_MOST_BATCH_CELLS = 200_000  # that a run of mini-batches may fetch in a frame
_FEWEST_BATCHES = 8
_MOST_LIGHT_TERMS = 150  # with more, even a closed form's steps are heavy
_SHARE_WORTH_KEEPING = 0.25  # of the rows; batches that take so many at once will soon want them all again
_FARTHEST_START = 1e150


def run_on(
    objective: Objective,
    descent: Descent,
    start: Floats,
    rows: Callable[[Ints], Floats],
    earlier_alpha: float | None = None,
) -> Run:
    """`rows` gives the objective's rows at some places, for the random optimisers.

    An `earlier_alpha` is passed on to `default_alpha`.
    """
    optimiser = OPTIMISERS[descent.variant]
    start = start.clip(-_FARTHEST_START, _FARTHEST_START)
    plan = Plan(objective, start, descent.alpha or 0.0, descent.values_of(optimiser.options), rows)
    if descent.alpha is None:
        plan = replace(plan, alpha=default_alpha(optimiser, plan, descent.iterations, earlier_alpha))
    return descend(optimiser, plan, descent.iterations, descent.stop)


def _most_steps(solution: Solution, objective: Objective, descent: Descent) -> int:
    """How many of this run's steps the solve has time for."""
    optimiser = OPTIMISERS[descent.variant]
    in_a_frame = solution.effort == Effort.FRAME
    runs = 1 + len(solution.scene.pins)
    most = descent.iterations
    loops = not (isinstance(objective, Bowl) and optimiser.shortcut)
    if loops and solution.effort in _MOST_STEPS:
        most = min(most, max(_MOST_STEPS[solution.effort] // runs, _FEWEST_STEPS))
        if in_a_frame and objective.step_cells > _LIGHT_STEP_CELLS:
            most = min(most, _MOST_HEAVY_STEPS)
    if in_a_frame and len(objective.best) > _MOST_LIGHT_TERMS:
        most = min(most, _MOST_HEAVY_STEPS)
    if in_a_frame and optimiser.batch_size:
        cells = optimiser.batch_size(descent.values_of(optimiser.options)) * (len(objective.best) + 1)
        most = min(most, max(_MOST_BATCH_CELLS // cells, _FEWEST_BATCHES))
    return most


def run_in_time(
    solution: Solution, slot: Hashable, objective: Objective, descent: Descent, make: Callable[[Descent], Run]
) -> Run:
    """The run that `make` gives. It is cut short if it has to make every step and there is no time."""
    whole: Run | None = solution.recall_if_known(slot, (objective, descent))
    if whole:
        return whole
    most = _most_steps(solution, objective, descent)
    if descent.iterations > most:
        short = descent.but(iterations=most)
        path = solution.recall((slot, "short"), (objective, short), lambda: make(short))
        # A short run of batches has not seen those that could lower the default α.
        if path.last_step == most or (path.optimiser.random and descent.alpha is None):
            solution.mark_rough()
        # A long run records only some steps, and which they are depends on its length.
        solution.provisional |= descent.iterations >= MOST_RECORDED
        return path
    return solution.remember(slot, (objective, descent), make(descent))


def padded_start(descent: Descent, terms: int) -> Floats:
    start = np.zeros(terms)
    start[: len(descent.start)] = descent.start[:terms]
    return start


def _training_terms(solution: Solution, design: Design, training: Ints, places: Ints) -> Floats:
    """A fresh (places, terms and then y) array of `training[places]`, in the data's units."""
    scene = solution.scene
    names = (*scene.model.inputs, scene.model.target)
    rows = training[places]

    def terms(cells: Floats) -> Floats:
        return np.ascontiguousarray(np.column_stack([design.terms(cells[:, :-1]), cells[:, -1]]))

    if len(places) < _SHARE_WORTH_KEEPING * len(training):
        return terms(scene.take(names, rows))
    at_rest = solution.recall(
        "training terms", (scene.data, scene.model), lambda: terms(scene.data.take(names, training))
    )
    found: Floats = at_rest[places]
    if scene.drag:
        held = positions_in(scene.drag.grip.rows, rows)[1]
        found[held] = terms(scene.take(names, rows[held]))
    return found


def run_with(
    solution: Solution,
    descent: Descent,
    scaling: str,
    cost: Objective | None = None,
    earlier_alpha: float | None = None,
) -> Run:
    """A whole run on the table, however long it takes. `cost` may stand in for the model's own."""
    design = squares_fit(solution, scaling).design

    # The run keeps this function. If that held `solution`, neither would be freed before a full collection.
    bare = Solution(solution.scene, solution)
    in_use = split(solution)

    def scaled_rows(places: Ints) -> Floats:
        rows = _training_terms(bare, design, in_use.training_rows, places)
        rows -= np.append(design.centre, 0)
        rows /= np.append(design.spread, 1)
        return rows

    start = padded_start(descent, len(design.columns))
    return run_on(
        cost or objective_with_scaling(solution, scaling), descent, start, scaled_rows, earlier_alpha
    )


def _table_run(solution: Solution, slot: Hashable, descent: Descent, scaling: str) -> Run:
    """On a sample, where all the rows are at hand but there is no time to walk over them."""
    cost = objective_with_scaling(solution, scaling)
    alpha_slot = "default alpha", slot
    alpha_key = solution.scene.data, solution.scene.model, scaling, descent.but(start=())
    slot = "run", slot
    too_many_rows = isinstance(cost, RowCost) and not has_time_for(solution, cost.sample)
    if too_many_rows and descent.iterations and not solution.recall_if_known(slot, (cost, descent)):
        solution.mark_rough()
        cost = thinned_objective(solution, scaling)
        slot = "thinned", slot

    def make(allowed: Descent) -> Run:
        hurried = solution.effort == Effort.FRAME and allowed != descent
        earlier_alpha = solution.recall_if_known(alpha_slot, alpha_key) if hurried else None
        path = run_with(solution, allowed, scaling, cost, earlier_alpha)
        if path.optimiser.random and not solution.scene.drag:
            solution.remember(alpha_slot, alpha_key, path.alpha)
        return path

    return run_in_time(solution, slot, cost, descent, make)


@part
def run(solution: Solution) -> Run:
    """The current run. Without a path it has no steps, and only holds the θ that the hand has set."""
    scene = solution.scene
    fit = best_fit(solution)  # whatever shows a run asks for this too
    descent = scene.descent if scene.view.path else scene.descent.but(iterations=0)
    if scene.view.exact and not scene.view.path:
        descent = descent.but(start=tuple(fit.scaled.tolist()))
    path = _table_run(solution, "current", descent, scene.model.scaling)
    if not scene.drag:  # α's slider goes by the default, whose curvatures are too slow for its thread
        path.optimiser.default_alpha(path.plan)
    return path


def theta_at(solution: Solution, step: int | None) -> Floats:
    """The scaled θ at this step of the current run; None is where it rests."""
    path = run(solution)
    theta: Floats = path.thetas[path.index_of(step)]
    return theta


def hypothesis_at(solution: Solution, step: int | None) -> Hypothesis:
    design = best_fit(solution).design
    key = run(solution), step
    return solution.recall("hypothesis", key, lambda: design.hypothesis(theta_at(solution, step)))


@dataclass(frozen=True, eq=False)
class PinnedRun:
    pin: Pin
    run: Run
    design: Design
    thetas: Floats  # in the scene's scaled coordinates, whatever the pin's own scaling
    steps_needed: int | None


@part
def pinned(solution: Solution) -> list[PinnedRun]:
    runs = []
    shown = best_fit(solution).design
    for place, pin in enumerate(solution.scene.pins):
        path = _table_run(solution, place, pin.descent, pin.scaling)
        design = fit_under(solution, LOSSES[solution.scene.model.loss], pin.scaling).design
        thetas = path.thetas if design is shown else shown.scale(design.unscale(path.thetas))
        runs.append(PinnedRun(pin, path, design, thetas, path.steps_needed))
    return runs

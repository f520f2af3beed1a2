"""One run of descent: where it went, where it stopped and how it ended."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from ml_explorer.common import limits, progress
from ml_explorer.common.arrays import Floats, Ints, Mask
from ml_explorer.common.lazy import cached_property
from ml_explorer.common.options import rounded_down
from ml_explorer.maths.objectives.bowl import Bowl
from ml_explorer.maths.objectives.objective import Objective
from ml_explorer.maths.optimisers.optimiser import Optimiser, Plan, State
from ml_explorer.maths.optimisers.shuffling import batches, stretches_of_batches
from ml_explorer.maths.optimisers.walk import walk
from ml_explorer.maths.track import Track

Status = Literal["converged", "unfinished", "diverged"]
Stop = Literal["converged", "exact", "never"]
MOST_RECORDED = 2001
# How near the minimum θ has to be, relative to the size of the problem.
CONVERGED = 1e-5
EXACT = 1e-13
_BLOWN_UP = 1e12  # a run is cut where J has grown this much, long before it overflows
_RUNAWAY = 100  # a random run that stays this many times higher than it began has diverged
_FEWEST_BATCHES_SEEN = 1500  # by the default α, so that it is the same for any short run


@dataclass(frozen=True, eq=False)
class Run(Track):
    optimiser: Optimiser
    plan: Plan
    states: State  # each (recorded steps, n)
    limit: float  # the α above which it diverges; infinite where no such limit is known
    status: Status
    converged_at: int | None

    @property
    def thetas(self) -> Floats:
        """(recorded steps, n), in the objective's own coordinates: scaled, for a table."""
        return self.states[0]

    @property
    def objective(self) -> Objective:
        return self.plan.objective

    @property
    def alpha(self) -> float:
        return self.plan.alpha

    @cached_property
    def remaining(self) -> Floats:
        """At each recorded step, how far J is above the minimum that it is heading for."""
        return self.objective.remaining(self.thetas, self.costs - self.objective.minimum)

    @cached_property
    def steps_needed(self) -> int | None:
        """To converge. A closed form can look beyond the run's end, up to the limit on iterations."""
        if self.status != "unfinished" or not has_closed_form(self.optimiser, self.objective):
            return self.converged_at
        return _first_arrival(self.optimiser, self.plan, self.last_step, limits.ITERATIONS, CONVERGED)

    @cached_property
    def resting(self) -> int:
        """The end, or for a diverging run the first step at which J has plainly grown."""
        grown = self.costs > 2 * max(self.costs[0], self.objective.variation)
        return int(grown.argmax()) if self.status == "diverged" and grown.any() else len(self.steps) - 1

    def every_step(self) -> tuple[Ints, Floats]:
        """The steps from 0 to the last, and θ after each."""
        steps = np.arange(self.last_step + 1)
        if len(steps) == len(self.steps):
            return steps, self.thetas
        return steps, states_after(self.optimiser, self.plan, steps)[0]

    def step_from(self, place: int) -> tuple[State, Floats, State]:
        """The state at a recorded place, the slope that the next step uses for each θⱼ, and what follows."""
        gradient = self.objective.gradient
        done = int(self.steps[place])
        if self.optimiser.batch_size:
            size = self.optimiser.batch_size(self.plan.options)
            gradient = partial(gradient, rows=batches(self.plan, size, done, 1)[0])
        seen = []

        def watched(theta: Floats) -> Floats:
            seen.append(gradient(theta))
            return seen[-1]

        before = tuple(values[place] for values in self.states)
        after = self.optimiser.step(before, watched, self.plan, done + 1)
        # An optimiser that looks once for each θⱼ uses one entry of each gradient.
        return before, seen[-1] if len(seen) != len(before[0]) else np.diagonal(seen), after


def has_closed_form(optimiser: Optimiser, objective: Objective) -> bool:
    """Whether any step can be had without making those before it."""
    return optimiser.shortcut is not None and isinstance(objective, Bowl) and not optimiser.random


def states_after(optimiser: Optimiser, plan: Plan, steps: Ints) -> State:
    """`steps` ascend from 0."""
    if optimiser.shortcut and isinstance(plan.objective, Bowl):
        return optimiser.shortcut.jump(plan.objective, plan, steps)
    return walk(optimiser, plan, steps)[1]


def alpha_limit(optimiser: Optimiser, plan: Plan) -> float:
    if optimiser.shortcut and optimiser.shortcut.limit and isinstance(plan.objective, Bowl):
        return optimiser.shortcut.limit(plan.objective, plan)
    return np.inf


def default_alpha(optimiser: Optimiser, plan: Plan, iterations: int, earlier: float | None = None) -> float:
    """A round α. For a random optimiser, not even the steepest batch of the whole run overshoots with it.

    The α of an `earlier`, longer run on much the same rows spares a look at the batches past this one.
    """
    alpha = earlier or optimiser.default_alpha(plan)
    if optimiser.batch_size:
        size = optimiser.batch_size(plan.options)
        seen = iterations if earlier else max(iterations, _FEWEST_BATCHES_SEEN)
        for stretch in stretches_of_batches(plan, size, seen):
            progress.report()
            steepest = float(plan.objective.steepness(stretch).max())
            alpha = min(alpha, 0.5 / max(steepest, 1e-300))
    return rounded_down(min(max(alpha, 1e-300), 1e300))


def _first_of_tail(arrived: Mask) -> int:
    """Where the final unbroken stretch of True begins."""
    outside = np.flatnonzero(~arrived)
    return int(outside[-1]) + 1 if len(outside) else 0


def _first_arrival(optimiser: Optimiser, plan: Plan, low: int, high: int, tolerance: float) -> int | None:
    """The step after `low`, up to `high`, from which a run with a closed form stays at the minimum."""
    objective = plan.objective
    while high > low + 1:
        steps = np.unique(np.append(np.geomspace(low + 1, high, 48).round().astype(np.intp), 0))
        thetas = states_after(optimiser, plan, steps)[0][1:]
        place = 1 + _first_of_tail(objective.arrived(thetas, objective.excess(thetas), plan.start, tolerance))
        if place == len(steps):
            return None
        low = max(low, int(steps[place - 1]))
        high = int(steps[place])
    return high


def _recorded(last: int) -> Ints:
    if last < MOST_RECORDED:
        return np.arange(last + 1)
    later = np.append(np.geomspace(500, last, 375), np.linspace(500, last, 375)).round().astype(np.intp)
    # In pairs, so that a zig-zag keeps both of its sides.
    return np.unique(np.concatenate([np.arange(500), later - 1, later]))


def _ceiling(objective: Objective, first_excess: float) -> float:
    """The excess at which a run counts as blown up."""
    return min(_BLOWN_UP * max(first_excess, objective.variation, objective.minimum, 1e-300), 1e300)


def _walked(optimiser: Optimiser, plan: Plan, iterations: int, stop: Stop) -> tuple[Ints, State]:
    """By the literal loop, which ends soon after the run has blown up or may stop."""
    objective = plan.objective
    ceiling = _ceiling(objective, float(objective.excess(plan.start)))

    def over(before: Floats, theta: Floats) -> bool:
        both = np.array([before, theta])
        excess = objective.excess(both)
        if not excess[1] < ceiling:
            return True
        if stop == "never" or not objective.arrived(both, excess, plan.start, CONVERGED).all():
            return False
        return stop == "converged" or bool(np.abs(theta - before).max() <= EXACT / 10 * np.abs(theta).max())

    return walk(optimiser, plan, _recorded(iterations), over)


def _tame_count(objective: Objective, excess: Floats) -> tuple[int, bool]:
    """How many of the recorded steps to keep, and whether the run blew up."""
    tame = excess < _ceiling(objective, float(excess[0]))
    if tame.all():
        return len(excess), False
    count = max(int(tame.argmin()), 1)
    shows_the_leap = count < len(excess) and excess[count] < 1e300
    return count + int(shows_the_leap), True


def _ran_away(objective: Objective, excess: Floats) -> bool:
    """One bad batch at the very end is not divergence, so it goes by the last tenth."""
    lately = np.median(excess[-max(len(excess) // 10, 1) :])
    return bool(lately > _RUNAWAY * max(excess[0], objective.variation))


def descend(optimiser: Optimiser, plan: Plan, iterations: int, stop: Stop = "never") -> Run:
    """For `iterations` steps, or until J is least to the eye ("converged") or to the last digit."""
    objective = plan.objective
    limit = alpha_limit(optimiser, plan)
    closed_form = has_closed_form(optimiser, objective)
    tolerance = EXACT if stop == "exact" else CONVERGED
    if closed_form and stop != "never" and iterations >= MOST_RECORDED and plan.alpha <= limit:
        iterations = _first_arrival(optimiser, plan, 0, iterations, tolerance) or iterations
    jumps = optimiser.shortcut is not None and isinstance(objective, Bowl)
    if jumps:
        steps = _recorded(iterations)
        states = states_after(optimiser, plan, steps)
    else:
        steps, states = _walked(optimiser, plan, iterations, stop)

    thetas = states[0]
    excess = np.nan_to_num(objective.excess(thetas), nan=1e300, posinf=1e300)
    end, blown = _tame_count(objective, excess)
    first = _first_of_tail(objective.arrived(thetas[:end], excess[:end], plan.start, CONVERGED))
    status: Status = "unfinished"
    converged_at = None
    if first < end and not blown:
        status = "converged"
        converged_at = int(steps[first])
        if first and closed_form:  # it may lie between two recorded steps
            converged_at = _first_arrival(
                optimiser, plan, int(steps[first - 1]), int(steps[first]), CONVERGED
            )
        if stop == "converged":
            end = first + 1
        elif stop == "exact" and jumps:
            end = min(end, _first_of_tail(objective.arrived(thetas, excess, plan.start, EXACT)) + 1)
    elif blown or plan.alpha > limit or (jumps and optimiser.random and _ran_away(objective, excess)):
        status = "diverged"
    return Run(
        steps=steps[:end],
        costs=objective.minimum + excess[:end],
        optimiser=optimiser,
        plan=plan,
        states=tuple(values[:end] for values in states),
        limit=limit,
        status=status,
        converged_at=converged_at,
    )

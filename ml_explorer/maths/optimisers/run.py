"""One run of descent: where it went, where it stopped and how it ended."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ml_explorer.common import limits
from ml_explorer.common.arrays import EPSILON, Floats, Ints, Mask
from ml_explorer.maths.optimisers.variant import Plan, Variant

Status = Literal["converged", "unfinished", "diverged"]
MOST_RECORDED = 2001
CONVERGED, EXACT = 1e-5, 1e-13  # how near the minimum, relative to the size of the problem
_BLOWN_UP = 1e12  # a run is cut where J has grown this much, long before it overflows


@dataclass(frozen=True, eq=False)
class Run:
    variant: Variant
    plan: Plan
    steps: Ints  # the recorded steps: all of them, unless the run is long
    thetas: Floats  # scaled
    costs: Floats
    limit: float
    status: Status
    converged_at: int | None

    @property
    def alpha(self) -> float:
        return self.plan.alpha

    @property
    def last_step(self) -> int:
        return int(self.steps[-1])

    @property
    def oscillates(self) -> bool:
        """Each step overshoots the valley's floor by more than half the way it came."""
        return self.alpha > 0.75 * self.limit

    @cached_property
    def steps_needed(self) -> int | None:
        """To converge, however long that takes within the limit on iterations."""
        if self.status != "unfinished" or self.variant.random:
            return self.converged_at
        return _first_arrival(self.variant, self.plan, self.last_step, limits.ITERATIONS, CONVERGED)

    def index_of(self, step: int | None) -> int:
        """The place of the last recorded step up to `step`; None is where the run is best shown."""
        return self.resting if step is None else int(np.searchsorted(self.steps, step, "right")) - 1

    @cached_property
    def resting(self) -> int:
        """The end, or for a diverging run the first step at which J has plainly grown."""
        grown = self.costs > 2 * max(self.costs[0], self.plan.bowl.variation)
        return int(grown.argmax()) if self.status == "diverged" and grown.any() else len(self.steps) - 1

    def every_step(self) -> tuple[Ints, Floats]:
        steps = np.arange(self.last_step + 1)
        return steps, self.thetas if len(steps) == len(self.steps) else self.variant.states(self.plan, steps)


def _arrived(plan: Plan, thetas: Floats, excess: Floats, tolerance: float) -> Mask:
    """Both J and θ have to be close: along a flat valley J alone says little."""
    bowl = plan.bowl
    size = float(bowl.y @ bowl.y) / (2 * bowl.count)
    yardstick = bowl.variation or size or float(bowl.excess(plan.start))
    near = excess <= max(tolerance**2 * yardstick, (256 * EPSILON) ** 2 * size)
    candidates = np.flatnonzero(near)
    away = thetas[candidates] - bowl.best
    if bowl.rank < len(bowl.best):
        away = away @ bowl.modes[1].T
    reach = max(
        float(bowl.best @ bowl.best), float(plan.start @ plan.start), 1e-12 * size / (bowl.steepest or 1)
    )
    near[candidates] = np.einsum("ij,ij->i", away, away) <= (10 * tolerance) ** 2 * reach
    return near


def _first_of_tail(arrived: Mask) -> int:
    """Where the final unbroken stretch of True begins."""
    outside = np.flatnonzero(~arrived)
    return int(outside[-1]) + 1 if len(outside) else 0


def _first_arrival(variant: Variant, plan: Plan, low: int, high: int, tolerance: float) -> int | None:
    while high > low + 1:
        steps = np.unique(np.append(np.geomspace(low + 1, high, 48).round().astype(np.intp), 0))
        thetas = variant.states(plan, steps)[1:]
        place = 1 + _first_of_tail(_arrived(plan, thetas, plan.bowl.excess(thetas), tolerance))
        if place == len(steps):
            return None
        low, high = max(low, int(steps[place - 1])), int(steps[place])
    return high


def _recorded(last: int) -> Ints:
    if last < MOST_RECORDED:
        return np.arange(last + 1)
    later = np.append(np.geomspace(500, last, 375), np.linspace(500, last, 375)).round().astype(np.intp)
    # In pairs, so that a zig-zag keeps both of its sides.
    return np.unique(np.concatenate([np.arange(500), later - 1, later]))


def descend(variant: Variant, plan: Plan, iterations: int, stop: str = "never") -> Run:
    bowl, limit = plan.bowl, variant.limit(plan)
    unstable = not variant.random and plan.alpha > limit and variant.diverges_above_limit(plan)
    tolerance = EXACT if stop == "exact" else CONVERGED
    if stop != "never" and iterations >= MOST_RECORDED and not (variant.random or unstable):
        iterations = _first_arrival(variant, plan, 0, iterations, tolerance) or iterations
    steps = _recorded(iterations)
    thetas = variant.states(plan, steps)
    excess = np.nan_to_num(bowl.excess(thetas), nan=1e300, posinf=1e300)
    tame = excess < min(_BLOWN_UP * max(excess[0], bowl.variation, bowl.minimum, 1e-300), 1e300)
    end = len(steps) if tame.all() else max(int(tame.argmin()), 1)
    if end < len(steps) and excess[end] < 1e300:
        end += 1
    blown = not tame.all()
    arrived = _arrived(plan, thetas[:end], excess[:end], CONVERGED)
    first, converged_at = _first_of_tail(arrived), None
    status: Status = "unfinished"
    if first < end and not blown:
        status, converged_at = "converged", int(steps[first])
        if first and not variant.random:
            converged_at = _first_arrival(variant, plan, int(steps[first - 1]), converged_at, CONVERGED)
        if stop != "never":
            done = first if stop == "converged" else _first_of_tail(_arrived(plan, thetas, excess, EXACT))
            end = min(end, done + 1)
    elif blown or unstable or (variant.random and excess[-1] > 100 * max(excess[0], bowl.variation)):
        status = "diverged"
    return Run(
        variant, plan, steps[:end], thetas[:end], bowl.minimum + excess[:end], limit, status, converged_at
    )

"""The literal loop, which serves for any optimiser on any cost."""

import itertools
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.maths.optimisers.optimiser import Gradient, Optimiser, Plan, State
from ml_explorer.maths.optimisers.shuffling import stretches_of_batches

_CHECK_EVERY = 32  # steps
_YIELD_EVERY = 512
_SLOW_STEP_CELLS = 100_000  # a step over this many is worth a look at Cancel by itself


def _gradients(optimiser: Optimiser, plan: Plan, steps: int) -> Iterator[Gradient]:
    """The gradient that each step in turn sees."""
    gradient = plan.objective.gradient
    if optimiser.batch_size is None:
        return itertools.repeat(gradient, steps)
    stretches = stretches_of_batches(plan, optimiser.batch_size(plan.options), steps)
    return (partial(gradient, rows=batch) for batches in stretches for batch in batches)


def walk(
    optimiser: Optimiser, plan: Plan, steps: Ints, over: Callable[[Floats, Floats], bool] | None = None
) -> tuple[Ints, State]:
    """The states after `steps`, which ascend from 0.

    Now and then it asks `over` about the last two θ. If that ends the run, the steps that it returns
    are those before, and the one at which it ended.
    """
    state: State = (plan.start, *(np.zeros_like(plan.start) for _name in optimiser.running))
    wanted = set(steps.tolist())
    kept = {0: state}
    last = int(steps[-1])
    slow = max(plan.objective.step_cells, plan.start.size**2) > _SLOW_STEP_CELLS
    for t, gradient in enumerate(_gradients(optimiser, plan, last), 1):
        before = state[0]
        state = optimiser.step(state, gradient, plan, t)
        if t in wanted:
            kept[t] = state
        if slow or t % _YIELD_EVERY == 0:
            progress.report(t / last)
        if t % _YIELD_EVERY == 0:
            time.sleep(0)  # lets the window's thread have the interpreter
        if t % _CHECK_EVERY == 0 and over and over(before, state[0]):
            kept[t] = state
            break
    return np.array(list(kept), np.intp), tuple(map(np.array, zip(*kept.values(), strict=True)))

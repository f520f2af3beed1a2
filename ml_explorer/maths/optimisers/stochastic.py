"""Each step follows the gradient on the next few rows of a stream that is reshuffled every epoch."""

import math
import time
from dataclasses import replace

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.text import later
from ml_explorer.maths.optimisers.variant import Plan, Variant, steady_alpha

_MOST_TERMS_TO_CHAIN = 16  # above this, multiplying the steps' matrices costs more than a loop


def _stride(plan: Plan) -> int:
    return max(1, min(2048, 500_000 // (plan.batch_size * (len(plan.start) + 1))))


def _batches(plan: Plan, first: int, count: int) -> Floats:
    rows = plan.shuffled(first * plan.batch_size, count * plan.batch_size)
    return rows.reshape(count, plan.batch_size, -1)


def _chained(plan: Plan, batches: Floats, state: Floats) -> Floats:
    """Each step is a matrix on [θ, −1]. Chaining them in √n groups takes 2√n numpy calls, not n."""
    count, size = len(batches), len(state)
    side = math.isqrt(count - 1) + 1
    maps = np.tile(np.diag(np.append(1 - plan.alpha * plan.bowl.penalties, 1.0)), (side * side, 1, 1))
    pulls = batches[:, :, :-1].transpose(0, 2, 1) * (plan.alpha / plan.batch_size)
    maps[:count, :-1] -= pulls @ batches
    groups = maps.reshape(side, side, size, size)
    for i in range(1, side):
        groups[:, i] = groups[:, i] @ groups[:, i - 1]
    entries = np.tile(state, (side, 1))
    for i in range(1, side):
        entries[i] = groups[i - 1, -1] @ entries[i - 1]
    states: Floats = groups.reshape(side, -1, size) @ entries[:, :, None]
    return states.reshape(-1, size)[:count]


def _looped(plan: Plan, batches: Floats, state: Floats) -> Floats:
    states = np.empty((len(batches), len(state)))
    kept = np.append(1 - plan.alpha * plan.bowl.penalties, 1.0)
    pulls = batches * (plan.alpha / plan.batch_size)
    pulls[:, :, -1] = 0
    for i, (batch, pull) in enumerate(zip(batches, pulls, strict=True)):
        states[i] = state = kept * state - batch @ state @ pull
        if i % 256 == 255:
            time.sleep(0)  # lets the window's thread have the interpreter
    return states


def _states(plan: Plan, steps: Ints) -> Floats:
    walk = _chained if len(plan.start) <= _MOST_TERMS_TO_CHAIN else _looped
    thetas = np.full((len(steps), len(plan.start)), np.nan)
    thetas[0], state, last = plan.start, np.append(plan.start, -1.0), int(steps[-1])
    for done in range(0, last, _stride(plan)):
        progress.report(done / last)
        states = walk(plan, _batches(plan, done, min(_stride(plan), last - done)), state)
        wanted = slice(*np.searchsorted(steps, [done + 1, done + len(states) + 1]))
        thetas[wanted], state = states[steps[wanted] - done - 1, :-1], states[-1]
        if not np.isfinite(state).all():
            break
    return thetas


def _safe_alpha(plan: Plan) -> float:
    """Small enough that not even the steepest of the first batches overshoots."""
    terms = _batches(plan, 0, min(_stride(plan), 1500))[:, :, :-1]
    steepest = np.einsum("ijk,ijk->i", terms, terms).max() / plan.batch_size + plan.bowl.penalties[-1]
    return min(steady_alpha(plan), 0.5 / float(steepest)) if steepest > 1e-300 else 1.0


MINI_BATCH = Variant(
    "mini-batch",
    later("Mini-batch"),
    _states,
    safe_alpha=_safe_alpha,
    random=True,
    options=("batch_size", "seed"),
)
STOCHASTIC = Variant(
    "stochastic",
    later("Stochastic"),
    lambda plan, steps: _states(replace(plan, batch_size=1), steps),
    safe_alpha=lambda plan: _safe_alpha(replace(plan, batch_size=1)),
    random=True,
    options=("seed",),
)

"""Batch descent's step, with the gradient of only the next few rows of a shuffled stream."""

import math
import time
from dataclasses import replace

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.options import Option
from ml_explorer.common.text import later
from ml_explorer.maths.objectives.bowl import Bowl
from ml_explorer.maths.optimisers.batch import BATCH
from ml_explorer.maths.optimisers.optimiser import Plan, Shortcut, State
from ml_explorer.maths.optimisers.shuffling import stretches_of_batches

_MOST_TERMS_TO_CHAIN = 16  # above this, multiplying the steps' matrices costs more than a loop
_SEED = Option("seed", later("Shuffle seed"), 0, 0, 2**31, whole=True, advanced=True, control="shuffle")
_BATCH_SIZE = Option("batch_size", later("Batch size"), 8, 1, 4096, whole=True)


def _chained(bowl: Bowl, alpha: float, batches: Floats, state: Floats) -> Floats:
    """Each step is a matrix on [θ, −1]. Chaining them in √n groups takes 2√n numpy calls, not n."""
    count = len(batches)
    size = len(state)
    side = math.isqrt(count - 1) + 1
    maps = np.tile(np.diag(np.append(1 - alpha * bowl.penalties, 1.0)), (side * side, 1, 1))
    pulls = batches[:, :, :-1].transpose(0, 2, 1) * (alpha / batches.shape[1])
    maps[:count, :-1] -= pulls @ batches
    groups = maps.reshape(side, side, size, size)
    for i in range(1, side):
        groups[:, i] = groups[:, i] @ groups[:, i - 1]
    entries = np.tile(state, (side, 1))  # the state on entering each group
    for i in range(1, side):
        entries[i] = groups[i - 1, -1] @ entries[i - 1]
    states: Floats = groups.reshape(side, -1, size) @ entries[:, :, None]
    return states.reshape(-1, size)[:count]


def _looped(bowl: Bowl, alpha: float, batches: Floats, state: Floats) -> Floats:
    """The same states as `_chained`, one after another."""
    states = np.empty((len(batches), len(state)))
    kept = np.append(1 - alpha * bowl.penalties, 1.0)
    pulls = batches * (alpha / batches.shape[1])
    pulls[:, :, -1] = 0
    for i, (batch, pull) in enumerate(zip(batches, pulls, strict=True)):
        states[i] = state = kept * state - batch @ state @ pull
        if i % 256 == 255:
            time.sleep(0)  # lets the window's thread have the interpreter
    return states


def _jump(bowl: Bowl, plan: Plan, steps: Ints, size: int) -> State:
    advance = _chained if len(plan.start) <= _MOST_TERMS_TO_CHAIN else _looped
    thetas = np.full((len(steps), len(plan.start)), np.nan)
    thetas[0] = plan.start
    state = np.append(plan.start, -1.0)
    done = 0
    last = int(steps[-1])
    for batches in stretches_of_batches(plan, size, last):
        progress.report(done / last)
        states = advance(bowl, plan.alpha, batches, state)
        wanted = slice(*np.searchsorted(steps, [done + 1, done + len(states) + 1]))
        thetas[wanted] = states[steps[wanted] - done - 1, :-1]
        state = states[-1]
        done += len(states)
        if not np.isfinite(state).all():
            break
    return (thetas,)


MINI_BATCH = replace(
    BATCH,
    name="mini-batch",
    title=later("Mini-batch"),
    options=(_BATCH_SIZE, _SEED),
    batch_size=lambda options: int(options["batch_size"]),
    shortcut=Shortcut(lambda bowl, plan, steps: _jump(bowl, plan, steps, int(plan.options["batch_size"]))),
)
STOCHASTIC = replace(
    BATCH,
    name="stochastic",
    title=later("Stochastic"),
    options=(_SEED,),
    batch_size=lambda options: 1,
    shortcut=Shortcut(lambda bowl, plan, steps: _jump(bowl, plan, steps, 1)),
)

"""The endless stream of rows that the random optimisers draw on: every epoch visits each row once."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, generator
from ml_explorer.maths.optimisers.optimiser import Plan

_SHUFFLED_TOGETHER = 16_384  # rows; small tables have many epochs shuffled in one call
_MOST_STEPS_AT_ONCE = 2048
_MOST_CELLS_AT_ONCE = 500_000


def _epochs_together(rows: int) -> int:
    return -(-_SHUFFLED_TOGETHER // rows)


@lru_cache(2)
def _shuffled_group(rows: int, seed: int, group: int) -> Ints:
    epochs = np.tile(np.arange(rows), (_epochs_together(rows), 1))
    return generator("shuffle", seed, group).permuted(epochs, axis=1, out=epochs).ravel()


def shuffled_order(rows: int, seed: int, first: int, count: int) -> Ints:
    """`count` places below `rows`, from position `first` of the stream."""
    length = _epochs_together(rows) * rows
    last = first + max(count, 1) - 1
    stretches = []
    for group in range(first // length, last // length + 1):
        offset = group * length
        stretches.append(_shuffled_group(rows, seed, group)[max(first - offset, 0) : first + count - offset])
    return np.concatenate(stretches)


def batches(plan: Plan, size: int, first: int, count: int) -> Floats:
    """(count, size, values in a row): the rows of `count` steps, after `first` steps have been made."""
    total = plan.objective.count
    order = shuffled_order(total, int(plan.options["seed"]), first * size, count * size)
    rows = plan.rows(np.arange(total)).take(order, axis=0) if len(order) > total else plan.rows(order)
    return rows.reshape(count, size, -1)


def stretches_of_batches(plan: Plan, size: int, steps: int) -> Iterator[Floats]:
    """The `batches` of the first `steps` steps, as many at a time as fit in a little memory."""
    stretch = max(min(_MOST_STEPS_AT_ONCE, _MOST_CELLS_AT_ONCE // (size * (len(plan.start) + 1))), 1)
    for done in range(0, steps, stretch):
        yield batches(plan, size, done, min(stretch, steps - done))

"""Which rows a model learns from, and which are held out to test it."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import NO_ROWS, Floats, Ints, Mask, generator
from ml_explorer.common.lazy import cached_property
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.regression.category_checks import check_levels_are_learnt
from ml_explorer.model.regression.terms import check_terms
from ml_explorer.model.settings.regression import Model


@dataclass(frozen=True, eq=False)
class Split:
    """Which rows the model learns from and which test it."""

    size: int  # of the table; each mask has this length
    training: Mask | None  # None: every row
    held_out: Mask | None  # None: no row
    dropped: int  # for a gap in a column in use
    pool: Mask | None = None  # the rows that could be used for training, if some are set aside

    @cached_property
    def training_rows(self) -> Ints:
        return np.arange(self.size) if self.training is None else np.flatnonzero(self.training)

    @cached_property
    def groups(self) -> Ints | None:
        """0 for a training row, 1 for a held-out row, 2 for a row that waits to be used."""
        if self.pool is None or self.training is None:
            return None
        groups = np.zeros(self.size, np.intp) if self.held_out is None else self.held_out.astype(np.intp)
        groups[self.pool & ~self.training] = 2
        return groups

    @cached_property
    def available(self) -> int:
        """How many rows could be used for training."""
        rows = self.training if self.pool is None else self.pool
        return self.size if rows is None else int(np.count_nonzero(rows))

    @cached_property
    def held_out_rows(self) -> Ints:
        return NO_ROWS if self.held_out is None else np.flatnonzero(self.held_out)

    @property
    def held_out_count(self) -> int:
        return len(self.held_out_rows)


def split_rows(
    data: Dataset,
    names: tuple[str, ...],
    share: float,
    seed: int,
    examples: int | None,
    first_rows: bool = False,
) -> Split:
    """Of the rows with no gap in `names`, holds out a `share`, and trains on `examples` of the others."""
    complete = data.complete(names)
    count = data.size if complete is None else int(np.count_nonzero(complete))
    dropped = len(data) - count
    held_count = min(round(share * count), count - 1)  # one row always stays to learn from
    if held_count <= 0 and examples is None:
        return Split(data.size, complete, None, dropped)

    pool = np.ones(data.size, bool) if complete is None else complete
    held_out = None
    if held_count > 0:
        held_out = _drawn(pool, held_count, _lots("held out", seed, data.size))
        pool = pool & ~held_out
    training = pool
    if examples is not None:
        training = _drawn(pool, examples, _example_lots(seed, data.size, first_rows))
    return Split(data.size, training, held_out, dropped, pool)


def example_order(pool: Mask, model: Model, most: int) -> Ints:
    """Up to `most` rows of the pool, in the order in which they become examples."""
    lots = _example_lots(model.seed, len(pool), model.first_rows)
    rows = np.flatnonzero(_drawn(pool, most, lots))
    return rows[np.argsort(lots[rows])]


def _lots(purpose: str, seed: int, size: int) -> Floats:
    """A row's lot depends on its number alone, so adding or deleting others reshuffles nothing."""
    return generator(purpose, seed).random(size)


def _example_lots(seed: int, size: int, first_rows: bool) -> Floats:
    return np.arange(size, dtype=float) if first_rows else _lots("examples", seed, size)


def _drawn(pool: Mask, count: int, lots: Floats) -> Mask:
    """The rows of the pool with the lowest lots, so a larger `count` only adds rows."""
    if count >= np.count_nonzero(pool):
        return pool
    last_lot = np.partition(lots[pool], count - 1)[count - 1]
    drawn: Mask = pool & (lots <= last_lot)
    return drawn


@part
def split(solution: Solution) -> Split:
    """It stays the same object while the same rows are in use, so it serves as a key."""
    data = solution.scene.data
    model = solution.scene.model
    check_terms(model, data)
    key = (data, (*model.inputs, model.target), model.holdout, model.seed, model.examples, model.first_rows)

    def checked_split() -> Split:
        rows = split_rows(*key)
        if rows.held_out is not None and rows.pool is not None:
            check_levels_are_learnt(model, data, rows.pool)
        return rows

    return solution.recall("split", key, checked_split)

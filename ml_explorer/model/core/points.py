"""The rows as points in three columns."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, Mask, generator
from ml_explorer.common.text import InputError
from ml_explorer.model.core.scatter import MOST_DOTS, column_of
from ml_explorer.model.core.solution import Solution

_SAMPLE_ROWS = 1200  # of a large table, few enough to be drawn in every frame


@dataclass(frozen=True, eq=False)
class Points:
    """As they were before any drag; `scene.take(names, rows)` has them as they are now.

    Attributes:
        columns: three arrays, by row number.
        keep: which rows are in the picture; None for all.
        sample: every row in the picture, or a fixed random choice from a large table; ascending.
        low, high: (3,), the extremes of the rows in the picture.
    """

    names: tuple[str, ...]
    columns: list[Floats]
    keep: Mask | None
    count: int
    sample: Ints
    low: Floats
    high: Floats

    @property
    def large(self) -> bool:
        return self.count > MOST_DOTS


def points_of(solution: Solution, names: tuple[str, ...], needed: tuple[str, ...]) -> Points:
    """The three columns `names`, for the rows that have no gap in any that is `needed`."""
    data = solution.scene.data

    def compute() -> Points:
        keep = data.complete(needed)
        rows = np.arange(data.size) if keep is None else np.flatnonzero(keep)
        if not len(rows):
            raise InputError("No row has a value in each of the three columns.")
        parts = data.parts(names)
        columns = [column_of(parts, place) for place in range(3)]
        kept = columns if keep is None else [column[rows] for column in columns]
        low = np.array([column.min() for column in kept])
        high = np.array([column.max() for column in kept])
        sample = rows
        if len(rows) > MOST_DOTS:
            sample = rows[np.sort(generator("points").choice(len(rows), _SAMPLE_ROWS, replace=False))]
        return Points(names, columns, keep, len(rows), sample, low, high)

    return solution.recall("points", (data, names, needed), compute)


def first_among(wanted: Iterable[str], offered: tuple[str, ...], count: int) -> tuple[str, ...]:
    """`count` of the offered names, or as many as there are; those that are wanted come first."""
    chosen = [name for name in wanted if name in offered]
    return tuple(dict.fromkeys([*chosen, *offered[:count]]))[:count]

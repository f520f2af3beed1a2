"""The levels of a text column: the labels that its rows really have."""

from collections.abc import Iterable

import numpy as np

from ml_explorer.common.arrays import Ints, Mask
from ml_explorer.model.data.cellwise import source_of
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.data.derived import formula_of


def label_places(column: Column, rows: Mask | None) -> Ints:
    """The places in `labels` that occur in these rows. None stands for every row."""
    cells = column.values if rows is None else column.values[rows]
    return np.flatnonzero(np.bincount(cells[np.isfinite(cells)].astype(np.intp)))


def levels_of(column: Column, rows: Mask | None, most: int | None = None) -> tuple[str, ...]:
    """The labels that occur in these rows, sorted. None at all if there are more than `most`."""
    places = label_places(column, rows)
    if most is not None and len(places) > most:
        return ()
    return tuple(sorted(column.labels[place] for place in places.tolist()))


def with_the_same_gaps(data: Dataset, names: Iterable[str]) -> list[str]:
    """These columns, with each derived one replaced by its sources, which are known without any sums."""
    plain = []
    for column in map(data.column, names):
        formula = formula_of(source_of(column))
        plain += with_the_same_gaps(data, formula.sources) if formula else [column.name]
    return plain

"""What a move of some rows does to columns that are transforms of one another.

A move adds one step to a column in every row that is held. Adding to `log(x)` multiplies `x`, and
adding to `x` moves `log(x)` by a different amount in each row. Such a column is *bent* by the move.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.model.data.cellwise import from_source, source_of, to_source, transform_of
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset

Steps = Mapping[str, float]  # how far each column is moved
_NEAREST_TO_ZERO = 0.99  # the share of the way there that a drag may take a cell which must not reach it


def bent_places(data: Dataset, names: tuple[str, ...], steps: Steps) -> list[int]:
    """The places among `names` of the columns that the move bends."""
    if not data.cellwise_in_use([*names, *steps]):
        return []
    moved = [(name, data.source_name(name)) for name, step in steps.items() if step]
    return [
        place
        for place, name in enumerate(names)
        if any(source == data.source_name(name) and other != name for other, source in moved)
    ]


def bent_cells(data: Dataset, name: str, rows: Ints, steps: Steps) -> Floats:
    """A column's values in these rows, once they have been moved."""
    column = data.column(name)
    source = source_of(column)
    cells = source.values[rows]
    for moved_name, step in steps.items():
        moved = data.column(moved_name)
        if step and source_of(moved) is source:
            shifted = to_source(moved, from_source(moved, cells) + step)
            cells = np.where(np.isnan(shifted), cells, shifted)
    return from_source(column, cells)


def _short_of_zero(column: Column, rows: Ints, step: float, from_below_too: bool) -> float:
    values = column.values[rows]
    step = max(step, -_NEAREST_TO_ZERO * float(values.min(where=values >= 0, initial=np.inf)))
    if from_below_too:
        step = min(step, -_NEAREST_TO_ZERO * float(values.max(where=values < 0, initial=-np.inf)))
    return step


def possible_steps(data: Dataset, rows: Ints, steps: Steps, in_use: Iterable[str]) -> dict[str, float]:
    """The steps, cut short where a row would leave the plot because a transform `in_use` is undefined."""
    columns = [data.column(name) for name in data.cellwise_in_use([*in_use, *steps])]
    possible = dict(steps)
    for column in columns:
        transform = transform_of(column)
        if transform is None:
            continue
        guarded = [source_of(column)] if transform.gives_any_number else [source_of(column), column]
        for each in guarded:
            if step := possible.get(each.name):
                possible[each.name] = _short_of_zero(each, rows, step, transform.takes_negatives)
    return possible

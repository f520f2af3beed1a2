"""The ways in which a printed table can be read: which columns are θ or J, and after which steps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from ml_explorer.common import limits
from ml_explorer.common.arrays import Floats, Ints

# "change" is what the last step added to θ, and "distance" the same without its signs.
Quantity = Literal["theta", "cost", "gradient", "change", "distance"]
CHANGES: tuple[Quantity, ...] = ("change", "distance")
_BELOW_LEAST = 0.4  # of the least J; a column that goes lower is no J, even with rows skipped
_MOST_OTHER_COLUMNS = 3  # beside θ and its gradient, in a table without labels


@dataclass(frozen=True, eq=False)
class Cells:
    """Printed numbers, and how far rounding may have moved each. Both are (rows, columns)."""

    values: Floats
    precision: Floats

    def __len__(self) -> int:
        return len(self.values)

    @property
    def width(self) -> int:
        return int(self.values.shape[1])

    def rows(self, chosen: slice) -> "Cells":
        return Cells(self.values[chosen], self.precision[chosen])

    def columns(self, chosen: slice | Sequence[int]) -> "Cells":
        return Cells(self.values[:, chosen], self.precision[:, chosen])

    def transposed(self) -> "Cells":
        return Cells(self.values.T, self.precision.T)

    def folded(self, width: int) -> "Cells":
        """One list of numbers as rows of this width; an incomplete last row is left out."""
        whole = self.values.size // width * width
        return Cells(
            self.values.ravel()[:whole].reshape(-1, width), self.precision.ravel()[:whole].reshape(-1, width)
        )


@dataclass(frozen=True, eq=False)
class Reading:
    """A claim: from `start`, this quantity had these values after these steps.

    θ with one column too few is θ without its intercept.
    """

    quantity: Quantity
    cells: Cells
    steps: Ints
    counted: bool  # the steps were printed; otherwise they are a guess
    start: Floats
    start_precision: Floats  # not 0 where the start is itself a printed row
    factor: float = 1.0  # the printed figure over ours: 2 for a J with 1/m in place of 1/(2m)
    plain: bool = False  # these columns could hardly be anything else
    complete: bool = True  # it leaves no column unexplained

    def first(self, count: int) -> Self:
        return replace(self, cells=self.cells.rows(slice(count)), steps=self.steps[:count])

    def at(self, steps: Ints) -> Self:
        return replace(self, steps=steps)


@dataclass(frozen=True, eq=False)
class _Columns:
    """Part of a table taken as one quantity, before its steps and start are settled."""

    quantity: Quantity
    cells: Cells
    counter: Ints | None
    plain: bool = False
    complete: bool = True


def _as_counter(column: Floats) -> Ints | None:
    whole = (column == column.round()).all()
    in_range = column[0] >= 0 and column[-1] <= limits.ITERATIONS
    return column.astype(np.intp) if whole and in_range and (np.diff(column) > 0).all() else None


def _in_each_order(
    quantity: Quantity, cells: Cells, counter: Ints | None, terms: int, plain: bool = False
) -> Iterator[_Columns]:
    """The intercept comes first, or last where it is called b, or last because the powers descend."""
    places = tuple(range(cells.width))
    if cells.width == terms:
        for order in dict.fromkeys([places, places[-1:] + places[:-1], places[::-1]]):
            yield _Columns(quantity, cells.columns(order), counter, plain)
    elif cells.width == terms - 1 and cells.width > 0:
        yield _Columns(quantity, cells, counter)


def _as_changes(cells: Cells, counter: Ints | None, terms: int) -> Iterator[_Columns]:
    """Such readings can clear a run, but never accuse it."""
    for quantity in CHANGES:
        if cells.width == terms and (quantity == "change" or (cells.values >= 0).all()):
            for columns in _in_each_order(quantity, cells, counter, terms):
                yield replace(columns, complete=False)


def _labelled(table: Cells, labels: Sequence[str], terms: int) -> Iterator[list[_Columns]]:
    def called(*names: str) -> Cells:
        return table.columns([place for place, label in enumerate(labels) if label in names])

    counter = _as_counter(called("step").values[:, 0]) if "step" in labels else None
    named = called("theta").width == terms
    thetas = called("theta") if named else called("theta", "")
    yield list(_in_each_order("theta", thetas, counter, terms, plain=named or "cost" not in labels))
    if "cost" in labels and (len(table) > 1 or called("cost").width == 1):
        yield [_Columns("cost", called("cost").columns([0]), counter)]
    yield list(_in_each_order("gradient", called("gradient"), counter, terms))
    # A name such as "delta theta" or "α·grad" may have been taken for θ's or the gradient's.
    yield [each for cells in (thetas, called("gradient")) for each in _as_changes(cells, counter, terms)]


def _unlabelled(table: Cells, terms: int) -> Iterator[list[_Columns]]:
    """First the readings that account for every column, then those that pick some out."""
    whole: list[_Columns] = []
    picked: list[_Columns] = []
    is_list = 1 in table.values.shape
    if is_list and table.values.size > terms > 1:
        whole += _in_each_order("theta", table.folded(terms), None, terms)
    for cells in (table, table.transposed()):
        counter = _as_counter(cells.values[:, 0]) if cells.width > 1 else None
        layouts: list[tuple[Ints | None, Cells]] = [(None, cells)]
        if counter is not None:
            layouts.insert(0, (counter, cells.columns(slice(1, None))))
        for steps, rest in layouts:
            # With as many rows as θ has terms, or near it, the table might lie either way.
            plain = not is_list and steps is counter and len(rest) > rest.width
            # θ₀ may happen to go up in whole numbers, but far more often that is a counter.
            (whole if steps is counter else picked).extend(_in_each_order("theta", rest, steps, terms, plain))
            if rest.width == terms > 1 and not is_list:
                picked += _in_each_order("gradient", rest, steps, terms)
            picked += _as_changes(rest, steps, terms)
            if rest.width == 1:
                whole.append(_Columns("cost", rest, steps))
            elif rest.width <= 2 * terms + _MOST_OTHER_COLUMNS and steps is counter:
                picked += [_Columns("cost", rest.columns([end]), steps) for end in (0, -1)]
                spare = rest.width - terms
                for left in range(spare + 1) if spare > 0 else ():
                    window = rest.columns(slice(left, left + terms))
                    beside_cost = spare == 1
                    found = _in_each_order("theta", window, steps, terms, plain and beside_cost)
                    (whole if beside_cost else picked).extend(found)
    yield whole
    yield [replace(each, complete=False) for each in picked]


def cost_factors(count: int) -> tuple[float, ...]:
    """The usual costs over ours: with 1/(2m), with 1/m, with 1/2, and the bare sum."""
    return 1.0, 2.0, float(count), 2.0 * count


def _anchored(columns: _Columns, start: Floats, count: int, least_cost: float) -> Iterator[Reading]:
    """A counter starts at 0 or at 1, and a row is printed before or after the update."""
    quantity = columns.quantity
    cells = columns.cells
    counted = columns.counter is not None
    counter = np.arange(len(cells)) if columns.counter is None else columns.counter
    zeros = np.zeros(len(start))
    factors = [1.0, -1.0] if quantity == "change" else [1.0]  # what is added to θ, or what is taken off
    first_step = int(quantity in CHANGES)
    if quantity == "cost":
        lowest = (cells.values + cells.precision).min()
        factors = [each for each in cost_factors(count) if lowest >= _BELOW_LEAST * each * least_cost]
    for factor in factors:
        for origin in (zeros, start) if start.any() else (zeros,):
            for lag in (0, 1, -1):
                if counter[0] + lag >= first_step and counter[-1] + lag > 0:
                    yield Reading(
                        quantity,
                        cells,
                        counter + lag,
                        counted,
                        origin,
                        zeros,
                        factor,
                        columns.plain,
                        columns.complete,
                    )
    if quantity == "theta" and len(cells) > 1:
        # From an unknown start, the first row is the start of all that can be checked.
        lacking = (len(start) - cells.width, 0)
        yield Reading(
            quantity,
            cells.rows(slice(1, None)),
            counter[1:] - counter[0],
            counted,
            np.pad(cells.values[0], lacking),
            np.pad(cells.precision[0], lacking),
            plain=columns.plain,
            complete=columns.complete,
        )


def readings(
    table: Cells, labels: Sequence[str], start: Floats, count: int, least_cost: float
) -> list[list[Reading]]:
    """Groups of readings. A group is worth trying only when none before it explains the table.

    `start` is a start to try besides zero, `count` is m, and no θ has a J below `least_cost`.
    """
    groups = list(_labelled(table, labels, len(start))) if any(labels) else []
    one_list = len(table) == 1 and len(set(labels)) == 1  # it may hold a whole history
    if not any(groups) or one_list:
        for group in _unlabelled(table, len(start)):
            groups.append([replace(each, plain=False) for each in group] if any(labels) else group)
    anchored = [
        [each for columns in group for each in _anchored(columns, start, count, least_cost)]
        for group in groups
    ]
    return [group for group in anchored if group]

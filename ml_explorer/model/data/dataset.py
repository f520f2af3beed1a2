"""A table that never changes: every edit makes a new one that shares the old one's cells."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, Mask, positions_in
from ml_explorer.common.text import InputError, Message, listed
from ml_explorer.model.data.column import Column, Sheet
from ml_explorer.model.data.derived import DerivedSheet, formula_of, up_to_date
from ml_explorer.model.settings.recipe import Recipe


def name_key(name: str) -> str:
    """Names match regardless of case and outer spaces."""
    return name.strip().casefold()


@dataclass(frozen=True, eq=False)
class Dataset:
    """A row keeps its number for good: a deleted one is only listed in `removed`.

    Derived columns catch up with an edit when the table becomes a scene's.
    """

    columns: tuple[Column, ...] = field(repr=False)
    name: str = ""
    notes: tuple[Message, ...] = ()  # what the reader skipped or decided
    credit: Message | None = None  # origin and licence, or that the data is generated
    recipe: Recipe | None = None  # how to generate it again
    image_shape: tuple[int, int] | None = None  # set when each row's numbers are a picture
    removed: tuple[Ints, ...] = field(default=(), repr=False)

    @property
    def size(self) -> int:
        """Row numbers run below this, deleted rows included."""
        return len(self.columns[0])

    def __len__(self) -> int:
        return self.size - sum(map(len, self.removed))

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        loose = {name_key(column.name): column for column in reversed(self.columns)}
        return loose | {column.name: column for column in self.columns}

    @cached_property
    def derived(self) -> list[tuple[Column, DerivedSheet]]:
        """The columns that are worked out from others, each with its sheet."""
        return [(column, column.sheet) for column in self.columns if isinstance(column.sheet, DerivedSheet)]

    def __contains__(self, name: str) -> bool:
        return name in self._by_name or name_key(name) in self._by_name

    def column(self, name: str) -> Column:
        if name not in self:
            raise InputError(
                "There is no column “{name}”. The columns are {names}.", name=name, names=listed(self.names)
            )
        return self._by_name[name if name in self._by_name else name_key(name)]

    def __getitem__(self, name: str) -> Floats:
        """A column's values by row number. Not to be written to."""
        return self.column(name).values

    def complete(self, names: Iterable[str] = ()) -> Mask | None:
        """The rows that are not deleted and have no gap in these columns; None when that is all."""
        gappy = [column for column in map(self.column, names) if column.has_gaps]
        if not gappy and not self.removed:
            return None
        keep = np.ones(self.size, bool)
        for rows in self.removed:
            keep[rows] = False
        for column in gappy:
            keep &= np.isfinite(column.values)
        return keep

    def rows(self, names: Iterable[str] = ()) -> Ints:
        """The numbers of the `complete` rows."""
        keep = self.complete(names)
        return np.arange(self.size) if keep is None else np.flatnonzero(keep)

    def place_of(self, row: int) -> int:
        """How many rows that are not deleted come before this one."""
        return row - sum(int(np.searchsorted(rows, row)) for rows in self.removed)

    def parts(self, names: Sequence[str]) -> list[Floats]:
        """These columns as few 2-D arrays, side by side, without copying or reordering memory."""
        parts: list[Floats] = []
        previous, first = None, 0
        for column in map(self.column, names):
            if column.changes:
                parts.append(column.values[:, None])
                previous = None
                continue
            if previous and previous.sheet is column.sheet and previous.place + 1 == column.place:
                parts.pop()
            else:
                first = column.place
            parts.append(column.sheet.cells[:, first : column.place + 1])
            previous = column
        return parts

    def take(self, names: Sequence[str], rows: Ints) -> Floats:
        """A fresh (rows, names) array."""
        return np.hstack([part[rows] for part in self.parts(names)])

    def with_columns(self, *changed: Column) -> Self:
        """Columns take the place of their namesakes; new names go at the end."""
        columns = {column.name: column for column in (*self.columns, *changed)}
        return replace(self, columns=tuple(columns.values()))

    def only(self, names: Iterable[str]) -> Self:
        return replace(self, columns=tuple(map(self.column, names)))

    def fixed(self, names: Iterable[str]) -> Self:
        """Only these columns, of which the derived ones keep their present values and follow nothing."""
        columns = (Column.of(c.name, c.values) if formula_of(c) else c for c in map(self.column, names))
        return replace(self, columns=tuple(columns))

    def moved(self, rows: Ints, by: Mapping[str, float]) -> Self:
        """Moving a derived column moves the cells that it comes from."""
        steps = {self.column(name): step for name, step in by.items()}
        data = self.with_columns(*(c.shifted(rows, step) for c, step in steps.items() if not formula_of(c)))
        for column, step in steps.items():
            if formula_of(column) and step:
                data = data._with_cells(column, rows, column.values[rows] + step)
        return data

    def _with_cells(self, column: Column, rows: Ints, wanted: Floats) -> Self:
        """Sets cells of a plain column, or those behind a derived one where they can be worked out."""
        if not isinstance(column.sheet, DerivedSheet):
            return self.with_columns(column.assigned(rows, wanted))
        names = column.sheet.formula.sources
        with np.errstate(all="ignore"):
            cells = column.sheet.outcome().sources_for(column.place, self.take(names, rows), wanted)
        known = np.isfinite(cells).all(axis=1)
        data = self
        for name, values in zip(names, cells[known].T, strict=True):
            data = data._with_cells(data.column(name), rows[known], values)
        return data

    def with_row(self, values: Mapping[str, float]) -> Self:
        """Adds row number `size`; columns that are not named get a gap, or follow their sources."""
        columns = (c if formula_of(c) else c.extended(values.get(c.name, np.nan)) for c in self.columns)
        data = replace(self, columns=tuple(columns))
        row = np.array([self.size])
        for column, _sheet in self.derived:
            if column.name in values:
                data = up_to_date(data)._with_cells(column, row, np.array([values[column.name]]))
        return data

    def without_rows(self, rows: Ints) -> Self:
        """`rows` ascend."""
        return replace(self, removed=(*self.removed, rows[positions_in(self.rows(), rows)[1]]))

    def compacted(self) -> Self:
        """A copy of the table with its rows numbered afresh and no trace of edits."""
        keep = self.complete()
        sheet = Sheet(np.empty((len(self), len(self.columns)), order="F"))
        for place, column in enumerate(self.columns):
            sheet.cells[:, place] = column.values if keep is None else column.values[keep]
        columns = (replace(c, sheet=sheet, place=i, changes=(), added=0) for i, c in enumerate(self.columns))
        return replace(self, columns=tuple(columns), removed=())

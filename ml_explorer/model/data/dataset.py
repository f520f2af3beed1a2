"""A table that never changes: every edit makes a new one that shares the old one's cells."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Self

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, Mask, positions_in
from ml_explorer.common.lazy import cached_property
from ml_explorer.common.text import InputError, Message, _, listed
from ml_explorer.model.data import titles
from ml_explorer.model.data.cellwise import (
    Indicator,
    cellwise_column,
    check_transformable,
    rule_of,
    source_of,
    to_source,
    transform_of,
)
from ml_explorer.model.data.column import Column, FollowingSheet, Sheet
from ml_explorer.model.settings.recipe import Recipe


def name_key(name: str) -> str:
    """Names match regardless of case and outer spaces."""
    return name.strip().casefold()


def _follows(column: Column) -> bool:
    """Whether its values come from other columns."""
    return isinstance(column.sheet, FollowingSheet) or rule_of(column) is not None


def _stretches(columns: list[Column]) -> list[list[Column]]:
    """The first and the last of each stretch of columns that lie side by side. An edited one stands alone."""
    stretches = [[column, column] for column in columns[:1]]
    for previous, column in pairwise(columns):
        adjacent = previous.sheet is column.sheet and previous.place + 1 == column.place
        if adjacent and not previous.changes and not column.changes:
            stretches[-1][1] = column
        else:
            stretches.append([column, column])
    return stretches


@dataclass(frozen=True, eq=False)
class Dataset:
    """A row keeps its number for good: a deleted one is only listed in `removed`.

    Derived columns catch up with an edit when the table becomes a scene's. A name such as `log(price)` or
    `smoker=yes` serves wherever a column's does, though it is not among `columns`: see cellwise.py.
    """

    columns: tuple[Column, ...] = field(repr=False)
    name: str = ""
    notes: tuple[Message, ...] = ()  # what the reader skipped or decided
    credit: Message | None = None  # origin and licence, or that the data is generated
    recipe: Recipe | None = None  # how to generate it again
    image_shape: tuple[int, int] | None = None  # set when each row's numbers are a picture
    removed: tuple[Ints, ...] = field(default=(), repr=False)
    sample: str = ""  # which built-in table it is, if any; that gives its columns their titles

    @property
    def size(self) -> int:
        """Row numbers run below this, deleted rows included."""
        return len(self.columns[0])

    def __len__(self) -> int:
        return self.size - sum(map(len, self.removed))

    @property
    def shown_name(self) -> str:
        """Only our own tables have a credit, and a name to translate."""
        return _(self.name) if self.credit else self.name

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def _by_key(self) -> dict[str, Column]:
        return {name_key(column.name): column for column in reversed(self.columns)}

    @cached_property
    def derived(self) -> list[Column]:
        """The columns that a formula works out from others."""
        return [column for column in self.columns if isinstance(column.sheet, FollowingSheet)]

    @cached_property
    def text_names(self) -> frozenset[str]:
        return frozenset(column.name for column in self.columns if column.kind == "text")

    @cached_property
    def _cellwise(self) -> dict[str, Column | None]:
        """Filled as they are asked for."""
        return {}

    def _own_column(self, name: str) -> Column | None:
        return self._by_name[name] if name in self._by_name else self._by_key.get(name_key(name))

    def _find(self, name: str) -> Column | None:
        if (own := self._own_column(name)) is not None:
            return own
        if name not in self._cellwise:
            self._cellwise[name] = cellwise_column(name, self._own_column)
        return self._cellwise[name]

    def __contains__(self, name: str) -> bool:
        return self._find(name) is not None

    def column(self, name: str) -> Column:
        column = self._find(name)
        if column is None:
            check_transformable(name, self._own_column)
            raise InputError(
                "There is no column “{name}”. The columns are {names}.", name=name, names=listed(self.names)
            )
        return column

    def _columns(self, names: Iterable[str]) -> list[Column]:
        """`column` of each, without a call for those that are spelt exactly: there may be thousands."""
        known = self._by_name
        return [known[name] if name in known else self.column(name) for name in names]

    def source_name(self, name: str) -> str:
        """`price` for `log(price)`, `smoker` for `smoker=yes`, and for any other column its own name."""
        return source_of(self.column(name)).name

    def cellwise_in_use(self, names: Iterable[str]) -> list[str]:
        """The transforms and indicators among these names."""
        return [
            name
            for name in names
            if name not in self._by_name and name in self and rule_of(self.column(name))
        ]

    def title(self, name: str, unit: bool = True) -> str:
        """What the window calls a column. Only built-in tables have titles other than their names."""
        column = self._find(name) if self.sample else None
        if column is None:
            return name
        source = source_of(column).name
        rule = rule_of(column)
        words, measure = titles.column_title(self.sample, source)
        if isinstance(rule, Indicator):
            return f"{words}={self.label_title(source, rule.label)}"
        if rule:
            return rule.title_for(titles.within_brackets(words, measure if unit else ""))
        return titles.with_unit(words, measure if unit else "")

    def label_title(self, name: str, label: str) -> str:
        """What the window calls a label of this text column."""
        return str(titles.label_title(self.sample, name, label))

    def short_titles(self, names: Iterable[str]) -> tuple[str, ...]:
        """Without units, for where there is little room or the numbers have none."""
        return tuple(self.title(name, unit=False) for name in names) if self.sample else tuple(names)

    def retitled(self, sentence: object) -> str:
        """A message about this table, as the window words it. The command line keeps the stable names."""
        return titles.retitled(self.sample, str(sentence)) if self.sample else str(sentence)

    def __getitem__(self, name: str) -> Floats:
        """A column's values by row number. Not to be written to."""
        return self.column(name).values

    def complete(self, names: Iterable[str] = ()) -> Mask | None:
        """The rows that are not deleted and have no gap in these columns; None when that is all."""
        gappy = [column for column in self._columns(names) if column.has_gaps]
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
        return [
            first.values[:, None] if first.changes else first.sheet.cells[:, first.place : last.place + 1]
            for first, last in _stretches(self._columns(names))
        ]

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
        columns = (Column.of(c.name, c.values) if _follows(c) else c for c in map(self.column, names))
        return replace(self, columns=tuple(columns))

    def moved(self, rows: Ints, by: Mapping[str, float]) -> Self:
        """Moving a derived or transformed column moves the cells that it comes from."""
        steps = {self.column(name): step for name, step in by.items()}
        data = self.with_columns(*(c.shifted(rows, step) for c, step in steps.items() if not _follows(c)))
        for column, step in steps.items():
            if _follows(column) and step:
                present = data.column(column.name)
                data = data.with_cells(present, rows, present.values[rows] + step)
        return data

    def with_cells(self, column: Column, rows: Ints, wanted: Floats) -> Self:
        """Sets cells of a plain column, or those behind a derived one where they can be worked out."""
        if transform_of(column):
            cells = to_source(column, wanted)
            defined = np.isfinite(cells)
            return self.with_cells(source_of(column), rows[defined], cells[defined])
        if rule_of(column):  # a label cannot be moved
            return self
        if not isinstance(column.sheet, FollowingSheet):
            return self.with_columns(column.assigned(rows, wanted))
        names = column.sheet.sources
        with np.errstate(all="ignore"):
            cells = column.sheet.sources_for(column.place, self.take(names, rows), wanted)
        known = np.isfinite(cells).all(axis=1)
        data = self
        for name, values in zip(names, cells[known].T, strict=True):
            data = data.with_cells(data.column(name), rows[known], values)
        return data

    def with_row(self, values: Mapping[str, float]) -> Self:
        """Adds row number `size`; columns that are not named get a gap. Derived ones follow their sources."""
        values = dict(values)
        for column in map(self.column, self.cellwise_in_use(values)):
            if transform_of(column):
                values[source_of(column).name] = float(to_source(column, np.array(values[column.name])))
        columns = (c if c in self.derived else c.extended(values.get(c.name, np.nan)) for c in self.columns)
        return replace(self, columns=tuple(columns))

    def without_rows(self, rows: Ints) -> Self:
        """`rows` ascend."""
        return replace(self, removed=(*self.removed, rows[positions_in(self.rows(), rows)[1]]))

    def compacted(self) -> Self:
        """A copy of the table with its rows numbered afresh and no trace of edits."""
        keep = self.complete()
        sheet = Sheet(np.empty((len(self), len(self.columns)), order="F"))
        for place, column in enumerate(self.columns):
            sheet.cells[:, place] = column.values if keep is None else column.values[keep]
        columns = (c.but(sheet=sheet, place=i, changes=(), added=0) for i, c in enumerate(self.columns))
        return replace(self, columns=tuple(columns), removed=())

"""Columns that are worked out from other columns, and follow them.

A `Formula` is the recipe, and all that a file keeps. Its results lie in a `DerivedSheet`, so whoever
reads a `Column` need not know that it is derived. Every `Scene` passes its table through `up_to_date`,
which only swaps outdated sheets for new ones; a sheet does its sums when it is first read.

Transforms and indicators, whose cells each follow one other cell, are simpler: see cellwise.py.

A new kind of derived column is a subclass of `Formula`, added to `AnyFormula` in files/scene_file.py.
"""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.model.data.column import CellwiseCache, Column, FollowingSheet
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.settings.base import Settings
from ml_explorer.model.settings.components import Pca
from ml_explorer.model.settings.regression import Model

# Undo keeps every version of a sheet, but only these few keep their numbers: the one on show, the one
# being solved, and the one being saved.
_VERSIONS_KEPT = 3


@dataclass(frozen=True)
class Conditions:
    """Whatever a formula's result depends on besides its sources."""

    columns: tuple[str, ...] = ()
    settings: Any = None  # compared with ==


@dataclass(frozen=True, eq=False)
class Outcome:
    cells: Floats  # (rows, outputs); NaN where there is no value
    # The way back. Given an output's place, some rows' source cells as (rows, sources) and the values
    # wanted for that output, it gives the source cells that would yield them.
    sources_for: Callable[[int, Floats, Floats], Floats]


class Formula(Settings, frozen=True, tag_field="kind"):
    """Makes one or more outputs from the source columns. A column's `place` says which output it is."""

    sources: tuple[str, ...]

    def most_outputs(self) -> int:
        return 1

    def conditions(self, data: Dataset, model: Model, pca: Pca) -> Conditions:
        """Called for every new scene, so it reads no cells."""
        return Conditions()

    def work_out(self, data: Dataset, conditions: Conditions, outputs: int) -> Outcome:
        """`data` has only the sources and the columns that `conditions` names."""
        raise NotImplementedError


@dataclass(frozen=True)
class Move:
    """A drag in progress, as far as derived columns are to follow it."""

    rows: Ints
    by: Mapping[str, float]


class DerivedSheet(FollowingSheet):
    """The first `outputs` outputs of a formula, on one version of its sources."""

    def __init__(
        self,
        formula: Formula,
        inputs: Dataset,
        conditions: Conditions,
        outputs: int,
        earlier: "DerivedSheet | None" = None,
    ) -> None:
        self.formula = formula
        self.sources = formula.sources
        self._inputs = inputs
        self.conditions = conditions
        self._outputs = outputs
        self.cellwise: CellwiseCache = earlier.cellwise if earlier else {}
        self._token = object()  # stands for this sheet in `_recent`, which all its versions share
        self._recent: deque[tuple[object, Outcome]] = (
            earlier._recent if earlier else deque(maxlen=_VERSIONS_KEPT)
        )

    def is_for(self, inputs: Dataset, conditions: Conditions, outputs: int) -> bool:
        return (
            inputs.columns == self._inputs.columns
            and inputs.removed is self._inputs.removed
            and conditions == self.conditions
            and outputs == self._outputs
        )

    def outcome(self) -> Outcome:
        """Does the sums, unless they were done lately."""
        for token, outcome in tuple(self._recent):
            if token is self._token:
                return outcome
        outcome = self.formula.work_out(self._inputs, self.conditions, self._outputs)
        self._recent.append((self._token, outcome))
        return outcome

    def sources_for(self, place: int, cells: Floats, wanted: Floats) -> Floats:
        return self.outcome().sources_for(place, cells, wanted)

    @property
    def cells(self) -> Floats:
        return self.outcome().cells

    @property
    def height(self) -> int:
        return self._inputs.size


def formula_of(column: Column) -> Formula | None:
    """None for a column that holds its own values."""
    return column.sheet.formula if isinstance(column.sheet, DerivedSheet) else None


def derived_column(data: Dataset, name: str, formula: Formula, place: int = 0) -> Column:
    """To be added to `data`. It learns of the settings when that table becomes a scene's."""
    sources = dict.fromkeys(map(data.source_name, formula.sources))
    return Column(name, DerivedSheet(formula, data.only(sources), Conditions(), place + 1), place)


def up_to_date(data: Dataset, settings: tuple[Model, Pca] | None = None, move: Move | None = None) -> Dataset:
    """The table with its derived columns following their sources; `data` itself if they already do.

    Without `settings`, each keeps the conditions that it had.
    """
    outputs: dict[Formula, int] = {}
    for column in data.derived:
        if formula := formula_of(column):
            outputs[formula] = max(outputs.get(formula, 0), column.place + 1)
    sheets: dict[Formula, DerivedSheet] = {}
    fresh: dict[str, Column] = {}

    def followed(name: str) -> Column:
        column = data.column(name)
        if not isinstance(column.sheet, DerivedSheet):
            return column
        if name not in fresh:
            formula = column.sheet.formula
            if formula not in sheets:
                sheets[formula] = followed_sheet(column.sheet)
            sheet = sheets[formula]
            fresh[name] = column if sheet is column.sheet else column.but(sheet=sheet)
        return fresh[name]

    def followed_sheet(sheet: DerivedSheet) -> DerivedSheet:
        formula = sheet.formula
        conditions = formula.conditions(data, *settings) if settings else sheet.conditions
        names = dict.fromkeys(map(data.source_name, [*formula.sources, *conditions.columns]))
        inputs = replace(data, columns=tuple(map(followed, names)))
        sources = set(map(data.source_name, formula.sources))
        if move and (
            steps := {name: by for name, by in move.by.items() if data.source_name(name) in sources}
        ):
            inputs = inputs.moved(move.rows, steps)
        if sheet.is_for(inputs, conditions, outputs[formula]):
            return sheet
        return DerivedSheet(formula, inputs, conditions, outputs[formula], sheet)

    columns = data.derived
    changed = [followed(column.name) for column in columns if followed(column.name) is not column]
    return data.with_columns(*changed) if changed else data


def with_new_row(data: Dataset, values: Mapping[str, float]) -> Dataset:
    """Like `Dataset.with_row`, but a value for a derived column sets the cells behind it."""
    row = np.array([data.size])
    longer = data.with_row(values)
    for column in data.derived:
        if column.name in values:
            longer = up_to_date(longer).with_cells(column, row, np.array([values[column.name]]))
    return longer

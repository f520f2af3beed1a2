"""Columns that need only be named: `log(price)`, `1/weight`, `smoker=yes`.

Each cell of one comes from the cell beside it in a single source column. No table lists or stores
them: `Dataset.column` makes one when it is asked for such a name, so it can never be stale.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.code import Code
from ml_explorer.common.text import InputError
from ml_explorer.model.data.column import Column, Sheet
from ml_explorer.model.settings.regression import indicator_name

_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]\d+)?", re.ASCII)


def _finite_or_gap(function: Callable[[Floats], Floats], values: Floats) -> Floats:
    with np.errstate(all="ignore"):
        results = function(values)
    return np.where(np.isfinite(results), results, np.nan)


@dataclass(frozen=True)
class Transform:
    """A function of a number, and the way back. Both give NaN where they are undefined."""

    key: str  # in lessons' conditions
    spelling: str  # in names, with {} for the column
    shown: str  # in the window
    function: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]
    code: Code  # in scripts, with {} for the values
    takes_negatives: bool = False
    gives_any_number: bool = False

    def name_for(self, source: str) -> str:
        return self.spelling.format(source)

    def title_for(self, source: str) -> str:
        """√ and 1/ need no brackets round a single word."""
        one_word = source.isidentifier() and not self.shown.startswith("log")
        return (self.shown.replace("({})", "{}") if one_word else self.shown).format(source)

    def forward(self, cells: Floats) -> Floats:
        return _finite_or_gap(self.function, cells)

    def back(self, values: Floats) -> Floats:
        return _finite_or_gap(self.inverse, values)


def _square_of_root(roots: Floats) -> Floats:
    return np.where(roots >= 0, roots * roots, np.nan)


def _reciprocal(values: Floats) -> Floats:
    return 1 / values


def _power_of_ten(exponents: Floats) -> Floats:
    return np.power(10.0, exponents)


TRANSFORMS = (
    Transform(
        "log", "log({})", "log({})", np.log, np.exp, Code("np.log({})", "log({})"), gives_any_number=True
    ),
    Transform(
        "log10",
        "log10({})",
        "log₁₀({})",
        np.log10,
        _power_of_ten,
        Code("np.log10({})", "log10({})"),
        gives_any_number=True,
    ),
    Transform("sqrt", "sqrt({})", "√({})", np.sqrt, _square_of_root, Code("np.sqrt({})", "sqrt({})")),
    Transform(
        "reciprocal",
        "1/{}",
        "1/({})",
        _reciprocal,
        _reciprocal,
        Code("1 / {}", "1 ./ {}"),
        takes_negatives=True,
    ),
)


@dataclass(frozen=True)
class Indicator:
    """1 where a column has this label or number, 0 where it has another, and a gap where it has none."""

    label: str
    cell: float  # the label's place among the column's `labels`, or the number itself

    def name_for(self, source: str) -> str:
        return indicator_name(source, self.label)

    def forward(self, cells: Floats) -> Floats:
        return np.where(np.isnan(cells), np.nan, cells == self.cell)


class CellwiseSheet(Sheet):
    """One rule applied to each cell of a source column, when it is first read."""

    def __init__(self, source: Column, rule: Transform | Indicator) -> None:
        self.source = source
        self.rule = rule

    @property
    def cells(self) -> Floats:
        # Undo keeps every version of the source, so only the one last read keeps these numbers.
        source = self.source
        slot = (source.place, self.rule)
        version = (source.sheet, source.changes)
        known = source.sheet.cellwise.get(slot)
        if known is None or known[0] != version:
            known = version, self.rule.forward(source.values)[:, None]
            source.sheet.cellwise[slot] = known
        return known[1]

    @property
    def height(self) -> int:
        return len(self.source)


def source_of(column: Column) -> Column:
    """The column whose cells lie behind this one: itself, unless it is a transform or an indicator."""
    return column.sheet.source if isinstance(column.sheet, CellwiseSheet) else column


def rule_of(column: Column) -> Transform | Indicator | None:
    return column.sheet.rule if isinstance(column.sheet, CellwiseSheet) else None


def transform_of(column: Column) -> Transform | None:
    rule = rule_of(column)
    return rule if isinstance(rule, Transform) else None


def is_indicator(column: Column) -> bool:
    return isinstance(rule_of(column), Indicator)


def from_source(column: Column, cells: Floats) -> Floats:
    """The values that this column would have for these cells of its source."""
    rule = rule_of(column)
    return rule.forward(cells) if rule else cells


def to_source(column: Column, values: Floats) -> Floats:
    """The cells that would give a plain or transformed column these values."""
    transform = transform_of(column)
    return transform.back(values) if transform else values


def _readings(name: str, find: Callable[[str], Column | None]) -> Iterator[CellwiseSheet]:
    """Names and labels may themselves hold "=" or brackets, so there can be several."""
    for sign in re.finditer("=", name):
        source = find(name[: sign.start()])
        label = name[sign.end() :]
        if source is not None and label in source.labels:
            yield CellwiseSheet(source, Indicator(label, source.labels.index(label)))
        elif source is not None and source.kind == "number" and _NUMBER.fullmatch(label):
            yield CellwiseSheet(source, Indicator(repr(float(label)).removesuffix(".0"), float(label)))
    for transform in TRANSFORMS:
        before, after = map(re.escape, transform.spelling.split("{}"))
        spelled = re.fullmatch(f"{before}(.+){after}", name.strip(), re.IGNORECASE | re.DOTALL)
        if spelled and (source := find(spelled[1])) is not None:
            yield CellwiseSheet(source, transform)


def cellwise_column(name: str, find: Callable[[str], Column | None]) -> Column | None:
    """The column that `name` spells, if any. `find` looks up the table's own columns."""
    for sheet in _readings(name, find):
        if isinstance(sheet.rule, Indicator) or sheet.source.kind == "number":
            return Column(sheet.rule.name_for(sheet.source.name), sheet)
    return None


def check_transformable(name: str, find: Callable[[str], Column | None]) -> None:
    """Says why a name that gave no column did not, if it is because of what its source holds."""
    for sheet in _readings(name, find):
        raise InputError(
            "“{name}” cannot be worked out, because “{source}” does not hold plain numbers.",
            name=name,
            source=sheet.source.name,
        )

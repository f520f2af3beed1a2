"""Columns whose numbers carry different units: percentages among fractions, or several currencies."""

from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ml_explorer.common.arrays import Floats, Ints, Mask
from ml_explorer.common.text import Message
from ml_explorer.files.tables.spellings import CURRENCIES, UNIT

Units = NDArray[np.uint8]  # places in _MARKS
Cell = Callable[[int], str]  # the text in a row
_MARKS = ("", "%", *CURRENCIES)
_PERCENT = _MARKS.index("%")


def units_of(numbers: pl.Series) -> Units:
    marks = numbers.str.extract(UNIT, 0).fill_null("")
    return marks.cast(pl.Enum(_MARKS)).to_physical().to_numpy().astype(np.uint8)


def reconcile(name: str, values: Floats, units: Units, lines: Ints, cell: Cell) -> list[Message]:
    """Brings `values` to one unit, in place."""
    notes = (
        _one_currency(name, values, units, lines),
        _one_scale(name, values, units == _PERCENT, lines, cell),
    )
    return [note for note in notes if note]


def _one_currency(name: str, values: Floats, units: Units, lines: Ints) -> Message | None:
    """No exchange rate is known, so only the commonest currency is kept. Zero is zero in any."""
    priced = (units > _PERCENT) & (np.abs(values) > 0)
    counts = np.bincount(units[priced])
    marks = list(pl.Series(units[priced]).unique(maintain_order=True))
    if len(marks) < 2:
        return None
    meant = {mark: CURRENCIES[_MARKS[mark]].split() for mark in marks}
    groups = [[mark for mark in marks if code in meant[mark]] for codes in meant.values() for code in codes]
    kept = max(groups, key=lambda group: counts[group].sum())
    foreign = np.flatnonzero(priced & ~np.isin(units, kept))
    if not len(foreign):
        return None
    values[foreign] = np.nan
    return Message(
        "“{name}” mixes currencies. Amounts that are not in {kept} count as missing: {count:,}, "
        "the first being in {other} on line {line}.",
        name=name,
        kept=_MARKS[kept[0]],
        count=len(foreign),
        other=_MARKS[units[foreign[0]]],
        line=int(lines[foreign[0]]),
    )


def _one_scale(name: str, values: Floats, signed: Mask, lines: Ints, cell: Cell) -> Message | None:
    """Their sizes tell 0.04 among 5% and 6% from a bare 4."""
    sized = np.abs(values) > 0
    percents, bare = sized & signed, sized & ~signed
    if not percents.any() or not bare.any():
        return None
    rows = bare
    if np.median(np.abs(values[percents])) >= 10 * np.median(np.abs(values[bare])):
        rows, factor = (bare, 100) if percents.sum() >= bare.sum() else (percents, 0.01)
        values[rows] = pl.Series(values[rows] * factor).round_sig_figs(15).to_numpy()
    first = int(rows.argmax())
    value = f"{values[first]:.15g}" + ("%" if rows is bare else "")
    return Message(
        "Only some numbers of “{name}” have a percent sign; “{text}” on line {line} was read as {value}.",
        name=name,
        text=cell(first),
        line=int(lines[first]),
        value=value,
    )

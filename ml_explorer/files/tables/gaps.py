"""Numbers that stand for gaps: those that the user declares, and far-off ones such as −999."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ml_explorer.common.arrays import Floats, spread
from ml_explorer.common.text import Message, listed
from ml_explorer.files.tables.options import Findings
from ml_explorer.files.tables.spellings import parse_number
from ml_explorer.model.data.column import Column, Sheet
from ml_explorer.model.data.dataset import Dataset

_SIZES = [float(f"{'9' * whole}.{'9' * decimals}") for whole in range(2, 8) for decimals in range(5)]
NINES = (*_SIZES, *(-size for size in _SIZES))
_FEW_VALUES = 5  # fewer distinct values than this say little about a column's range
_SAMPLE_ROWS = 200
_MOST_NOTES = 3


def without_gap_codes(data: Dataset, findings: Findings) -> Dataset:
    """Only a file's numbers are doubted, since a program that passes arrays can write NaN."""
    if declared := _numbers(findings.given.missing):
        numeric = [column for column in data.columns if column.kind == "number"]
        data = data.with_columns(*(_without(column, declared) for column in numeric))
    if not findings.source:
        return data
    trusted = _numbers(findings.given.keep_values)
    taken: dict[str, list[str]] = defaultdict(list)
    doubted: dict[str, list[str]] = defaultdict(list)
    changed = []
    for column in _suspects(data):
        gaps, doubts = _far_values(column.values, trusted)
        changed.append(_without(column, gaps))
        for value in gaps + doubts:
            (taken if value in gaps else doubted)[f"{value:.15g}"].append(column.name)
    others, findings.notes = findings.notes, []  # these can change a fit most, so they come first
    for text, names in taken.items():
        note = Message("{value} in {names} was read as a gap.", value=text, names=listed(names))
        note.hint = Message("--keep-values keeps it.")
        findings.offer(note, Message("Keep {value}", value=text), keep_values=(text,))
    for text in sorted(doubted, key=lambda text: -len(doubted[text]))[:_MOST_NOTES]:
        note = Message(
            "{value} lies far from the other values of {names}.", value=text, names=listed(doubted[text])
        )
        note.hint = Message("If it marks gaps, give --missing {value}.", value=text)
        findings.offer(note, Message("Treat {value} as missing", value=text), missing=(text,))
    findings.notes += others
    return data.with_columns(*changed) if changed else data


def _numbers(texts: Iterable[str]) -> list[float]:
    return [number for number in map(parse_number, texts) if number is not None]


def _without(column: Column, codes: list[float]) -> Column:
    gaps = np.isin(column.values, codes)
    if not gaps.any():
        return column
    return column.but(sheet=Sheet(np.where(gaps, np.nan, column.values)[:, None]), place=0)


def _suspects(data: Dataset) -> list[Column]:
    """A quick look at all columns together: which have an extreme that may be far off?"""
    names = [column.name for column in data.columns if column.kind == "number" and not column.identifier]
    found: list[bool] = []
    for cells in data.parts(names):
        sample = cells[spread(len(cells), _SAMPLE_ROWS)]
        suspect = np.zeros(cells.shape[1], bool)
        for extreme in (np.fmin.reduce(cells), np.fmax.reduce(cells)):
            rest = np.where(sample == extreme, np.nan, sample)
            low, high = np.fmin.reduce(rest), np.fmax.reduce(rest)
            near = (np.maximum(low - extreme, extreme - high) <= high - low) & ((extreme >= 0) | (low < 0))
            suspect |= np.isin(extreme, NINES) | np.isinf(extreme)
            if not near.all():
                suspect |= ~near & ((cells == extreme).sum(0) > 1)
        found += suspect.tolist()
    return [data.column(name) for name, suspect in zip(names, found, strict=True) if suspect]


def _far_values(values: Floats, trusted: list[float]) -> tuple[list[float], list[float]]:
    """The values that are gaps, and those that only may be."""
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    nines = np.isin(distinct, NINES)
    gaps = [v for v in distinct[nines].tolist() if v not in trusted and _is_gap(v, distinct[~nines])]
    left = ~np.isin(distinct, gaps)
    distinct = distinct[left]
    notable = (nines | (counts > 1))[left]
    ends = [(0, distinct[1:]), (-1, distinct[:-1])] if len(distinct) else []
    doubts = [float(distinct[end]) for end, rest in ends if notable[end] and _is_far(distinct[end], rest)]
    return gaps, [value for value in doubts if value not in trusted]


def _is_far(value: float, rest: Floats) -> bool:
    """Its distance from the other values, which ascend, is measured against their range."""
    if len(rest) < 2:
        return False
    if len(rest) < _FEW_VALUES:
        ranges = 10.0
    elif value < 0:
        ranges = 0.1 if rest[0] >= 0 else 1.0  # the only negative value stands out anyway
    else:
        ranges = 2.0
    return bool(max(rest[0] - value, value - rest[-1]) > ranges * (rest[-1] - rest[0]))


def _is_gap(nines: float, rest: Floats) -> bool:
    if nines > 0:
        # 99 is an ordinary score or percentage, and 999 an ordinary price among others that end in 9.
        dwarfs = nines >= 999 and _is_far(nines, rest) and nines > 4 * rest[-1]
        return bool(dwarfs and np.mean(rest % 10 >= 9) < 0.5)
    only_negative = len(rest) > 1 and rest[0] >= 0
    return (only_negative and nines < -99) or (_is_far(nines, rest) and nines < 2 * rest[0])

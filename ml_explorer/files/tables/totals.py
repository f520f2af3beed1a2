"""Rows that sum up other rows. A row is one only when its label and its arithmetic both say so."""

from collections.abc import Callable, Iterator
from itertools import takewhile

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, Mask
from ml_explorer.files.tables.cells import MEAN, OPEN_FORMS, STATISTIC, TOTAL
from ml_explorer.files.tables.scan import Scan

_ROUNDING = 5e-3  # how far a total may be off, since its parts were rounded
_MOST_COLUMNS = 50
_MOST_STATISTICS = 12
_MOST_DOUBTS = 3


class Totals:
    """`proven` rows are summaries. `labelled` ones have only the label, `bare` ones only the arithmetic."""

    def __init__(self, scan: Scan, rows: Mask, numeric: Mask) -> None:
        self._scan = scan
        self._columns = np.flatnonzero(numeric)[:_MOST_COLUMNS]
        self._sums = rows & (scan.forms == TOTAL).any(1)
        self.proven = np.zeros_like(rows)
        self.labelled: list[int] = []
        self._find_statistics(rows)
        if self._sums.any():
            self._find_sums(rows & ~self._sums & ~self.proven)
        rest = np.flatnonzero(rows & ~self.proven)
        ends = [(int(rest[0]), rest[1:]), (int(rest[-1]), rest[:-1])] if len(rest) > 3 else []
        self.bare = [row for row, parts in ends if not self._sums[row] and self._holds(_is_sum, row, parts)]

    def _readings(self, column: int) -> Iterator[Floats]:
        """The decimal mark is not settled yet, so 1,234 may be either."""
        values = self._scan.values[:, column]
        yield values
        if (grouped := np.isin(self._scan.forms[:, column], OPEN_FORMS)).any():
            yield np.where(grouped, 1000 * values, values)

    def _holds(self, test: Callable[[Floats, int, Ints], bool], row: int, parts: Ints) -> bool:
        """Whether most of the row's numbers pass this test against the other rows, its `parts`."""
        filled = [column for column in self._columns if np.isfinite(self._scan.values[row, column])]
        passed = [any(test(values, row, parts) for values in self._readings(column)) for column in filled]
        return 2 * sum(passed) > len(passed)

    def _find_statistics(self, rows: Mask) -> None:
        """Means and the like end the table. The rows that a mean is taken over show where the data ends."""
        forms = self._scan.forms
        places = np.flatnonzero(rows & ~self._sums)
        last_rows = places[: -_MOST_STATISTICS - 1 : -1].tolist()
        tail = list(takewhile(lambda row: MEAN in forms[row] or STATISTIC in forms[row], last_rows))
        for count in range(len(tail), 0, -1):
            if any(
                MEAN in forms[row] and self._holds(_is_mean, row, places[:-count]) for row in tail[:count]
            ):
                self.proven[tail[:count]] = True
                del tail[:count]
                break
        self.labelled += tail[:_MOST_DOUBTS]

    def _find_sums(self, parts: Mask) -> None:
        """Each may total the group above it, the group below it, or the whole table.

        One column that adds up is enough, since others may be ratios. A group of one row must be repeated.
        """
        rows = np.flatnonzero(self._sums)
        adds_up = np.zeros(len(rows), bool)
        repeats = np.ones((3, len(rows)), bool)
        for column in self._columns:
            for values in self._readings(column):
                terms = np.where(parts, np.nan_to_num(values), 0)
                close = _is_close(values[rows], _group_sums(terms, rows))
                adds_up |= (close & (values[rows] != 0) & (_group_sums(terms != 0, rows) > 1)).any(0)
            repeats &= close | np.isnan(values[rows])
        adds_up |= repeats.any(0) & np.isfinite(self._scan.values[rows][:, self._columns]).any(1)
        if adds_up.mean() < 0.5:  # the label is an ordinary value, and a match inside the table is chance
            adds_up[1:-1] = False
        self.proven[rows[adds_up]] = True
        self.labelled += rows[~adds_up][-_MOST_DOUBTS:].tolist()


def _is_mean(values: Floats, row: int, parts: Ints) -> bool:
    """As far as its digits are shown."""
    terms = values[parts][np.isfinite(values[parts])]
    stated = values[row]
    decimals = next((count for count in range(7) if round(stated, count) == stated), 6)
    slack = 0.501 * 10.0**-decimals if decimals else min(0.5, _ROUNDING * abs(stated))
    return len(terms) > 1 and bool(abs(terms.mean() - stated) <= slack)


def _is_sum(values: Floats, row: int, parts: Ints) -> bool:
    # Most rows are ruled out by a few others.
    if not 0 < np.nansum(np.abs(values[parts[:100]])) <= (1 + _ROUNDING) * abs(values[row]):
        return False
    terms = np.nan_to_num(values[parts])
    return bool(np.count_nonzero(terms) > 2 and _is_close(values[row], terms.sum()))


def _group_sums(terms: Floats | Mask, rows: Ints) -> Floats:
    """(3, rows): the sums back to the previous of these rows, on to the next, and over the whole table."""
    running = np.cumsum(terms, dtype=np.float64)
    groups = np.diff(running[rows], prepend=0, append=running[-1])
    return np.array([groups[:-1], groups[1:], np.full(len(rows), running[-1])])


def _is_close(stated: Floats, computed: Floats) -> Mask:
    return np.abs(stated - computed) <= _ROUNDING * np.abs(stated)

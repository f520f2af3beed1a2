"""Which rows under the header are data, and which are blanks, comments, totals or notes."""

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, Mask
from ml_explorer.common.text import Message
from ml_explorer.files.tables.cells import COMMENT, DATE, EMPTY, TOTAL, is_number, is_word
from ml_explorer.files.tables.grid import quoted_row
from ml_explorer.files.tables.scan import Scan
from ml_explorer.files.tables.spellings import EXTREMES

_QUOTED_ROWS = 5
_LONGEST_FOOTER = 200


def data_rows(scan: Scan, names: list[str] | None, notes: list[Message]) -> Mask:
    keep = np.ones(len(scan.lines), bool)
    totals, remarks = np.zeros_like(keep), np.zeros_like(keep)
    numeric = np.ones(scan.forms.shape[1], bool)
    if scan.forms.max(initial=0) >= DATE:
        body = _Body(scan)
        keep, numeric = ~body.blank, body.numeric
        if numeric.any():
            end = body.second_table(names, notes)
            keep[end:] = False
            remarks = body.remarks() & keep
            footer = body.footer_start(keep & ~remarks)
            totals = body.totals(keep & ~remarks, footer)
            remarks[footer:end] |= keep[footer:end] & ~totals[footer:end] & ~body.labelled[footer:end]
            keep &= ~remarks & ~totals
        rows = np.flatnonzero(keep)
        if len(rows) and (blanks := int(body.blank[rows[0] : rows[-1]].sum())):
            notes.append(Message("Blank rows skipped: {count:,}.", count=blanks))
    rows = np.flatnonzero(keep)
    for order in (rows, rows[::-1]):  # yearbooks put the whole country first
        if _ends_in_bare_total(scan, order, numeric):
            totals[order[-1]], keep[order[-1]] = True, False
    _report(scan, np.flatnonzero(totals | remarks), totals, notes)
    return keep


class _Body:
    def __init__(self, scan: Scan) -> None:
        self.scan, forms = scan, scan.forms
        numbers, words = is_number(forms), is_word(forms)
        self.filled = (forms != EMPTY).sum(1, dtype=np.int32)
        self.blank = self.filled == 0
        # Rows of words alone, such as notes, say nothing about what a column holds.
        counted = np.asarray((forms <= DATE).any(1))
        of_numbers = np.count_nonzero(numbers, 0)
        self.numeric = (of_numbers > 0) & (of_numbers >= np.count_nonzero(words & counted[:, None], 0))
        self.numbers = numbers[:, self.numeric].sum(1, dtype=np.int32)
        self.words = words[:, self.numeric].sum(1, dtype=np.int32)
        self.labelled = (forms == TOTAL).any(1) & (self.numbers > 0)
        if len(lone := np.flatnonzero(self.labelled)) == 1 and self._is_namesake(int(lone[0])):
            self.labelled[:] = False
        self.typical = np.median(self.filled[counted][:10_000]) if counted.any() else 0

    def _is_namesake(self, row: int) -> bool:
        """Whether the row is somebody called Max or Min: in most columns, other rows go further."""
        cells = self.scan.row_texts([row])[0]
        sign = sum(EXTREMES.get(cell.strip().casefold(), 0) for cell in cells)
        if not sign or self.words[row]:
            return False
        values = (sign * self.scan.values[:, column] for column in np.flatnonzero(self.numeric)[:50])
        return bool(np.mean([(each > each[row] + 1e-3 * abs(each[row])).any() for each in values]) >= 0.5)

    def remarks(self) -> Mask:
        """Comments, units, repeated headers and headings."""
        commented = self.scan.forms[:, 0] == COMMENT
        if not self.numeric[0] and commented.sum() > (~self.blank).sum() / 2:
            commented[:] = False  # labels such as "#12"
        elif not self.numeric[0]:
            commented &= self.numbers < self.numeric.sum()
        lone = (self.filled == 1) & (self.typical > 1) & (self.words == 1)
        units = np.zeros(len(lone), bool)
        units[:1] = (self.words[:1] > 0) & (self.numeric.sum() > 1) & ~(self.scan.forms[:1] == DATE).any()
        return np.asarray(commented | ((self.numbers == 0) & ((self.words > 1) | lone | units)))

    def second_table(self, names: list[str] | None, notes: list[Message]) -> int:
        """The row where a table with another header starts, or the number of rows."""
        headers = (self.numbers == 0) & (self.words > 1)
        after_data = np.cumsum(self.numbers > 0) > 0
        apart = self.blank | (self.filled == 1)
        found = np.flatnonzero(headers[1:-1] & apart[:-2] & after_data[1:-1] & (self.numbers[2:] > 0)) + 1
        rows = found[:20].tolist()
        for row, cells in zip(rows, self.scan.row_texts(rows), strict=True):
            if names and [cell.strip() for cell in cells] != [name.strip() for name in names]:
                notes.append(
                    Message(
                        "Another table starts on line {line} (“{text}”) and was not read.",
                        line=int(self.scan.lines[row]),
                        text=quoted_row(cells),
                    )
                )
                return int(row)
        return len(self.blank)

    def footer_start(self, candidates: Mask) -> int:
        """The first of the totals and notes that end the table."""
        rows = np.flatnonzero(candidates)[-_LONGEST_FOOTER:].tolist()
        start = len(candidates)
        gaps = np.flatnonzero(self.blank[: max(rows, default=0)])
        last_gap = gaps[-1] if len(gaps) and gaps[-1] > len(candidates) / 2 else len(candidates)
        for row in reversed(rows):
            worded = is_word(self.scan.forms[row]).any() and self.filled[row] < self.typical
            lone = self.filled[row] == 1 and not self.numbers[row]
            misplaced = self.words[row] and self.words[row] >= self.numbers[row]
            apart = row > last_gap
            if not (self.labelled[row] or (misplaced and apart) or (worded and (lone or misplaced or apart))):
                break
            start = row
        return start if rows and start > rows[0] else len(candidates)

    def totals(self, candidates: Mask, footer: int) -> Mask:
        """Rows labelled as totals, unless such labels are an ordinary value of their column."""
        totals: Mask = self.labelled & candidates
        inner = np.flatnonzero(totals[:footer])
        if not len(inner):
            return totals
        proven = (self.scan.forms[inner][:, self.numeric] == TOTAL).any(1)
        adds_up, compared = np.zeros(len(inner), int), np.zeros(len(inner), int)
        for column in np.flatnonzero(self.numeric)[:50]:
            stated = self.scan.values[inner, column]
            parts = np.where(candidates & ~totals, np.nan_to_num(self.scan.values[:, column]), 0)
            running = np.cumsum(parts)
            since_last = np.diff(running[inner], prepend=0)
            adds_up += (stated != 0) & (_close(stated, since_last) | _close(stated, running[-1:]))
            compared += np.isfinite(stated)
        proven |= 2 * adds_up >= np.maximum(compared, 1)
        if proven.mean() < 0.5:
            ordinary = (self.scan.forms[inner[~proven]] == TOTAL).any(0)
            totals[footer:] &= (self.scan.forms[footer:, ~ordinary] == TOTAL).any(1)
            totals[inner] = False
        else:
            totals[inner] = proven
        return totals


def _close(stated: Floats, computed: Floats, tolerance: float = 1e-4) -> Mask:
    return np.abs(stated - computed) <= tolerance * np.abs(stated)


def _ends_in_bare_total(scan: Scan, rows: Ints, numeric: Mask) -> bool:
    """Whether the last row has no label but is the sum of the others, in too many ways for chance."""
    if len(rows) < 4:
        return False
    columns = np.flatnonzero(numeric & np.isfinite(scan.values[rows[-1]]))
    unlabelled = ((scan.forms[rows[-1]] == EMPTY) & (scan.forms[rows[-4:-1]] != EMPTY).all(0)).any()
    if not len(columns) or not (unlabelled or (len(columns) > 1 and len(rows) > 4)):
        return False
    above = np.zeros(len(scan.lines), bool)
    above[rows[:-1]] = True
    slack = 5e-3 if unlabelled and len(columns) > 1 else 1e-9  # the parts may have been rounded
    one_signed = False  # values on both sides of 0 can add up to an ordinary row, such as the origin
    for column in columns[:50]:
        values = scan.values[:, column]
        parts = above & np.isfinite(values) & (values != 0)
        if not _close(values[rows[-1:]], values.sum(where=parts, keepdims=True), slack)[0] or parts.sum() < 3:
            return False
        one_signed |= np.count_nonzero(parts & (values > 0)) in (0, parts.sum())
    return one_signed


def _report(scan: Scan, skipped: Ints, totals: Mask, notes: list[Message]) -> None:
    shown = skipped[:_QUOTED_ROWS].tolist()
    for row, cells in zip(shown, scan.row_texts(shown), strict=True):
        line, text = int(scan.lines[row]), quoted_row(cells)
        if totals[row]:
            notes.append(
                Message("Line {line} (“{text}”) sums up other rows and was skipped.", line=line, text=text)
            )
        else:
            notes.append(Message("Line {line} (“{text}”) is not data and was skipped.", line=line, text=text))
    if len(skipped) > len(shown):
        notes.append(Message("Further totals and notes skipped: {count:,}.", count=len(skipped) - len(shown)))
    for line, text in scan.misfits[:3]:
        notes.append(
            Message(
                "Line {line} (“{text}”) has too many or too few cells and was skipped.", line=line, text=text
            )
        )
    if len(scan.misfits) > 3:
        notes.append(
            Message(
                "Further lines skipped for too many or too few cells: {count:,}.", count=len(scan.misfits) - 3
            )
        )

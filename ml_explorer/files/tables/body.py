"""Which rows under the header are data, and which are blanks, comments, totals or notes."""

import numpy as np

from ml_explorer.common.arrays import Mask
from ml_explorer.common.text import Message, later
from ml_explorer.files.tables.cells import COMMENT, DATE, EMPTY, MISSING, TOTAL, is_number, is_word
from ml_explorer.files.tables.grid import Layout, quoted_row
from ml_explorer.files.tables.options import Findings
from ml_explorer.files.tables.scan import Scan
from ml_explorer.files.tables.totals import Totals

_QUOTED_ROWS = 5
_MOST_HEADERS = 2000
_TOTAL = later("Line {line} (“{text}”) is part of a summary of other rows, and was skipped.")
_MISFIT = later("Line {line} (“{text}”) has too many or too few cells and was skipped.")
_REMARK = later("Line {line} (“{text}”) is not data and was skipped.")
_SECOND_TABLE = later("Another table starts on line {line} (“{text}”) and was not read.")
_CLOSED_UP = later("Line {line} had too many cells, and was read without its empty ones: “{text}”.")
_LABELLED = later("Line {line} (“{text}”) was kept: only its label was found to suggest a summary.")
_BARE = later("Line {line} (“{text}”) is about the sum of the others, but has no such label and was kept.")


def data_rows(scan: Scan, layout: Layout, findings: Findings) -> Mask:
    body = _Body(scan, layout, findings)
    wanted, unwanted = (
        np.isin(scan.lines, lines) for lines in (findings.given.keep_lines, findings.given.skip_lines)
    )
    open_rows = ~wanted & ~unwanted
    rows = ~body.blank & (scan.lines >= layout.first_line)
    misfits = rows & np.isin(scan.lines, list(scan.misfits))
    rows &= ~misfits
    remarks = np.zeros_like(rows)
    if body.numeric.any() and body.has_words:
        headers, end = body.headers(rows)
        if end < len(rows):
            body.report(_SECOND_TABLE, [end], skipped=True)
        rows[end:] = misfits[end:] = False
        remarks = rows & (headers | body.remarks(rows))
    totals = Totals(scan, rows & ~remarks, body.numeric)
    keep: Mask = (rows & ~remarks & ~totals.proven & ~unwanted) | wanted
    closed_up = np.flatnonzero(keep & np.isin(scan.lines, scan.closed_up)).tolist()
    for template, doubted in ((_LABELLED, totals.labelled), (_BARE, totals.bare), (_CLOSED_UP, closed_up)):
        body.report(template, [row for row in doubted if open_rows[row]], skipped=False)
    for template, skipped in ((_MISFIT, misfits), (_REMARK, remarks), (_TOTAL, totals.proven)):
        body.report(template, np.flatnonzero(skipped & open_rows).tolist(), skipped=True)
    inside = slice(int(keep.argmax()), len(keep) - int(keep[::-1].argmax())) if keep.any() else slice(0)
    if blanks := int(np.count_nonzero((body.blank & ~keep)[inside])):
        findings.note(Message("Blank rows skipped: {count:,}.", count=blanks))
    return keep


class _Body:
    """Counts for each row. `numbers` and `words` count only the columns that are `numeric`."""

    def __init__(self, scan: Scan, layout: Layout, findings: Findings) -> None:
        self.scan = scan
        self.names = layout.names
        self.findings = findings
        forms = scan.forms
        self.blank = np.asarray(forms.min(1, initial=EMPTY) == EMPTY)
        self.numeric = np.asarray(forms.min(0, initial=EMPTY) < DATE)
        self.has_words = forms.max(initial=0) > DATE and bool((words := is_word(forms)).any())
        if not self.has_words:
            return
        # Rows of words alone, such as notes, say nothing about what a column holds.
        self.valued = np.asarray(forms.min(1) <= DATE)
        numbers = is_number(forms)
        self.numeric &= np.count_nonzero(numbers, 0) >= np.count_nonzero(words & self.valued[:, None], 0)
        self.filled = (forms != EMPTY).sum(1, dtype=np.int32)
        self.numbers = numbers[:, self.numeric].sum(1, dtype=np.int32)
        self.words = words[:, self.numeric].sum(1, dtype=np.int32)

    def headers(self, rows: Mask) -> tuple[Mask, int]:
        """The rows that repeat the header, and the row where a table with another header starts."""
        repeats = np.zeros_like(rows)
        after_data = np.cumsum(rows & self.valued) > 0
        found = np.flatnonzero(rows & (self.numbers == 0) & (self.words > 0))[:_MOST_HEADERS].tolist()
        for row, cells in zip(found, self.scan.row_texts(found), strict=True):
            if [cell.strip() for cell in cells] == self.names:
                repeats[row] = True
                continue
            set_apart = after_data[row] and self.filled[row - 1] <= 1 and not self.valued[row - 1]
            heads_data = self.valued[row + 1 : row + 2].any()
            if self.names and set_apart and heads_data and self.words[row] > 1:
                return repeats, row
        return repeats, len(rows)

    def remarks(self, rows: Mask) -> Mask:
        """Comments, headings, the units above the data and the notes below it."""
        forms = self.scan.forms
        valued = np.flatnonzero(rows & self.valued)
        if not len(valued):
            return np.zeros_like(rows)
        typical = np.median(self.filled[valued[:10_000]])
        place = np.arange(len(rows))
        comments = (forms[:, 0] == COMMENT) & (self.numeric[0] | ~self.valued)  # "#12" may be a label
        headings = (self.filled == 1) & (self.words == 1) & (typical > 1)
        units = (place < valued[0]) & (self.words > 0) & (self.numeric.sum() > 1)
        blanks = np.flatnonzero(self.blank[: np.flatnonzero(rows)[-1]])
        set_apart = place > (blanks[-1] if len(blanks) and blanks[-1] > len(rows) / 2 else len(rows))
        prose = ~self.valued & ~(forms == MISSING).any(1) & (set_apart | (self.filled < typical))
        note_like = prose | (set_apart & (self.words > 0) & (self.words >= self.numbers))
        # A total may stand between two notes.
        ordinary = np.flatnonzero(rows & ~note_like & ~(forms == TOTAL).any(1))
        notes = note_like & (place > ordinary.max(initial=valued[0]))
        return np.asarray(comments | headings | units | notes)

    def report(self, template: str, rows: list[int], skipped: bool) -> None:
        """Quotes the first rows, each with the offer to overrule the reader."""
        shown = rows[:_QUOTED_ROWS]
        for line, cells in zip(self.scan.lines[shown].tolist(), self.scan.row_texts(shown), strict=True):
            note = Message(template, line=line, text=self.scan.misfits.get(line) or quoted_row(cells))
            if template == _SECOND_TABLE:
                self.findings.note(note)
            elif skipped:
                self.findings.offer(note, Message("Keep line {line}", line=line), keep_lines=(line,))
            else:
                self.findings.offer(note, Message("Skip line {line}", line=line), skip_lines=(line,))
        if more := len(rows) - len(shown):
            self.findings.note(Message("Further such lines: {count:,}.", count=more))

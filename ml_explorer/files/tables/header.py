"""Where the table starts and which row names its columns."""

import numpy as np

from ml_explorer.common.arrays import Floats, Mask
from ml_explorer.common.text import Message
from ml_explorer.files.tables.cells import EMPTY, is_number, is_word
from ml_explorer.files.tables.grid import Layout, quoted_row
from ml_explorer.files.tables.head import MARKER, PROSE, Head
from ml_explorer.files.tables.options import Ambiguous, Findings
from ml_explorer.files.tables.text_grid import TextGrid

_MOST_TITLES = 40


def find_layout(grid: TextGrid, findings: Findings) -> Layout:
    given = findings.given
    head = Head(grid, given)
    start = next((row for row in range(len(head.lines)) if head.is_data(row)), len(head.lines))
    if given.header_row is None:
        header = _find_header(head, start, findings)
    else:
        header = 0 if given.header_row else None
    if header is None or head.lines[header] in given.keep_lines:
        # A row with numbers in their places is data, whatever else it holds.
        start = next((row for row in range(start) if head.fitting[row] and not head.comment[row]), start)
        start = start if start < len(head.lines) else 0
        _note_titles(head, start, findings)
        return Layout(_width(head, start, 0), int(head.lines[start]))

    first, last, names = head.stacked_names(header)
    _note_titles(head, first, findings)
    line = int(head.lines[header])
    breaks = sum(name.count("\n") for name in head.cells(last))
    if _lacks_corner(head, header, names):
        names = ["", *names]
    width = _width(head, last + 1, len(names))
    if (head.forms[head.body, len(names) : width] != EMPTY).any():
        findings.note(Message("The rows have more cells than line {line} has names.", line=line))
    return Layout(width, int(head.lines[last]) + 1 + breaks, line, (names + [""] * width)[:width])


def _find_header(head: Head, start: int, findings: Findings) -> int | None:
    """`start` is the first row that reads as data."""
    if not head.measured:
        return 0
    wide = [row for row in range(start + _MOST_TITLES)[: len(head.lines)] if head.is_wide(row)]
    wide = [row for row in wide if not head.comment[row]]
    worded = [row for row in wide if head.clashing[row] > head.fitting[row]]
    if above := [row for row in worded if row < start] or [row for row in worded if _ends_titles(head, row)]:
        best = _best_header(head, above)
        # Words that only span groups of columns leave the naming to the years below them.
        spans = best + 1 == start < len(head.lines) - 1 and head.filled[best] < head.typical
        if not (spans and _numbers_are_names(head, start)):
            return best
        wide = [start]
    if start and head.comment[start - 1] and _is_commented_header(head, start - 1):
        return start - 1
    row = min(start, *wide[:1], len(head.lines))
    if row >= len(head.lines) - 1 or head.lines[row] in findings.given.keep_lines:
        return row if row < start else None
    verdict = _numbers_are_names(head, row)
    # Too few names for the cells below, as when commas are both separators and decimal marks.
    short = row and not head.spaced and 1 < is_word(head.forms[row - 1]).sum() == head.counts[row - 1]
    if verdict is False and short and not head.is_prose(row - 1):
        row = row - 1
        verdict = None
    line = int(head.lines[row])
    if verdict is None:
        raise Ambiguous(
            "Line {line} (“{text}”) may or may not be the column names.",
            Message("Give the header row (--header-row {line}, or 0 for none).", line=line),
            option="header_row",
            choices=(line, 0),
            line=line,
            text=quoted_row(head.cells(row)),
        )
    if verdict:
        note = Message("Line {line} holds numbers, but was taken as the column names.", line=line)
        findings.offer(note, Message("Keep line {line}", line=line), keep_lines=(line,))
    return row if verdict else None


def _ends_titles(head: Head, row: int) -> bool:
    """Whether the lines above this row only look like data, as "2024" and "Rate,100" do."""
    if head.clashing[row] < min(head.measured, 2) or not row:
        return False
    narrower = head.filled[:row].max() < head.typical
    settings = is_word(head.forms[:row, 0]).all() and not head.follows(row)
    return bool(narrower or settings)


def _best_header(head: Head, rows: list[int]) -> int:
    """The fullest row of words. Of two in succession the lower explains the upper, unless that is prose."""

    def merit(row: int) -> tuple[int, float]:
        corner = int(head.forms[row, 0] == EMPTY and head.numeric[0])  # an index needs no name
        named = int(head.clashing[row] + head.fitting[row]) + corner
        return named, -abs(head.filled[row] + corner - head.typical)

    best = max(reversed(rows), key=merit)
    while best - 1 in rows and head.follows(best) and merit(best - 1) == merit(best):
        if head.is_prose(best - 1) and not head.is_prose(best):
            break
        best -= 1
    return best


def _is_commented_header(head: Head, row: int) -> bool:
    """As numpy writes one: a name for each column, and no sign of prose."""
    cells = head.cells(row)
    names = [name for name in head.names(row) if name]
    if head.fitting[row] or not head.typical <= len(names) <= head.width:
        return False
    if not head.spaced and len(cells) > 1 and not cells[1].startswith(" "):
        return not any(name.endswith(":") or ": " in name for name in names)
    marker_as_name = head.spaced and MARKER.fullmatch(names[0])
    runs_on = row > 0 and head.comment[row - 1] and head.counts[row - 1] == head.counts[row]
    return not (marker_as_name or runs_on or PROSE.search(" ".join(names)))


def _numbers_are_names(head: Head, row: int) -> bool | None:
    """Whether a first row with numbers is a header, as in "town,2019,2020". None if nothing tells."""
    columns = np.flatnonzero(head.numeric & is_number(head.forms[row]))
    first = head.values[row, columns]
    below = head.values[head.body[head.body > row]][:, columns]
    worded = bool(head.clashing[row])
    if not len(first) or not len(below):
        return worded
    steps = np.diff(np.clip(first, -1e300, 1e300))
    ordered = (steps > 0).all() or (steps < 0).all()
    years = ordered and _are_years(first).all() and _are_years(below).mean(0).min() < 0.5
    counting = (first == np.arange(len(first))).all()
    if worded:
        return True if years or counting else None
    if years and len(first) > 1:
        return True if np.abs(steps).max() <= 10 else None
    has_corner = head.forms[row, 0] == EMPTY and head.forms[row + 1, 0] != EMPTY
    # Whole numbers in order above columns of fractions may be wavelengths, or pandas' 0, 1, 2.
    unlike = ordered and (first % 1 == 0).all() and (below % 1 > 0).any(0).all()
    if counting and (has_corner or (unlike and len(first) > 2)):
        return True
    outside = ((below < first).all(0) | (below > first).all(0)).all() and len(below) > 4
    return None if unlike and len(first) > 1 and (counting or (outside and len(first) > 2)) else False


def _are_years(values: Floats) -> Mask:
    return np.isin(values, np.arange(1800, 2101))


def _lacks_corner(head: Head, header: int, names: list[str]) -> bool:
    """R and pandas write no name, not even an empty one, above their row names."""
    body = head.body[head.body > header]
    if len(names) != head.width - 1 or not len(body) or (head.forms[body, head.width - 1] == EMPTY).all():
        return False
    first = head.values[body, 0]
    return not head.numeric[0] or bool((first == np.floor(first)).all() and len(set(first)) == len(first))


def _width(head: Head, start: int, named: int) -> int:
    if head.spaced:
        return head.width
    # Without a header, rows that leave off their empty last cells must not make the full ones misfits.
    common = np.flatnonzero(np.bincount(head.counts[start:], minlength=1) > len(head.counts) / 4)
    return max(head.width, named, 0 if named else int(common.max(initial=0)))


def _note_titles(head: Head, count: int, findings: Findings) -> None:
    if rows := [row for row in range(count) if head.lines[row] not in findings.given.keep_lines]:
        text = quoted_row(head.cells(rows[0]))
        findings.note(
            Message(
                "Lines skipped above the table: {count:,}, starting with “{text}”.",
                count=len(rows),
                text=text,
            )
        )

"""Where the table starts and which row names its columns."""

import re
from dataclasses import dataclass, field

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError, Message
from ml_explorer.files.tables.cells import EMPTY, is_number, is_word
from ml_explorer.files.tables.grid import Grid, quoted_row
from ml_explorer.files.tables.head import Head
from ml_explorer.files.tables.options import Ambiguous

_UNIT = re.compile(
    r"[(\[（].*[)\]）]|(?:[kcmµμn]?(?:[mgsVAWNJlL]|Pa|Hz)|°?[CFK]|h|min|ft|lb|[%$€£元]|USD|EUR)[²³23]?(?:/\w+)?"
)


@dataclass(frozen=True)
class Layout:
    width: int
    first_line: int
    header_line: int = 0
    names: list[str] | None = None
    notes: list[Message] = field(default_factory=list)


def find_layout(grid: Grid, header_row: int | None) -> Layout:
    try:
        head = Head(grid)
    except InputError:
        if header_row and not grid.head().cells.str.strip_chars().str.len_bytes().sum():
            raise InputError("Line {line} is empty, so it cannot be the header.", line=header_row) from None
        raise
    count = len(head.lines)
    start = _first_data_row(head)
    notes: list[Message] = []
    header: int | None
    if header_row:
        if head.lines[0] != header_row:
            raise InputError("Line {line} is empty, so it cannot be the header.", line=header_row)
        header = 0
    elif header_row == 0:
        header = None
        start = next((row for row in range(start) if head.fitting[row] and not head.comment[row]), start)
    else:
        header = _find_header(head, start, notes)
    if header is None:
        start = start if start < count else 0
        return Layout(_width(head, start, 0), int(head.lines[start]), notes=_skipped(head, start) + notes)

    first, last, names = head.stacked_names(header)
    breaks = sum(name.count("\n") for name in head.cells(last) if grid.separator)
    after = int(head.lines[last]) + 1 + breaks
    if _lacks_corner(head, header, names):
        names = ["", *names]
    width = _width(head, last + 1, len(names))
    if (head.forms[head.body, len(names) : width] != EMPTY).any():
        notes.append(
            Message("The rows have more cells than line {line} has names.", line=int(head.lines[header]))
        )
    names = (names + [""] * width)[:width]
    return Layout(width, after, int(head.lines[header]), names, _skipped(head, first) + notes)


def _first_data_row(head: Head) -> int:
    """A lone number above the names, such as a year, is a title."""
    count = len(head.lines)
    rows = (row for row in range(count) if head.is_data(row))
    start = next(rows, count)
    if start == count or head.filled[start] > 1 or head.typical <= 1:
        return start
    later = next((row for row in rows if head.filled[row] > 1), start)
    names = (row for row in range(later) if head.clashing[row] > max(head.fitting[row], 1))
    return later if next(names, start) > start else start


def _find_header(head: Head, start: int, notes: list[Message]) -> int | None:
    count = len(head.lines)
    if not head.measured:
        return 0
    above = [row for row in range(start) if not head.comment[row] and head.is_wide(row)]
    worded = [row for row in above if head.clashing[row] > head.fitting[row]]
    if worded:
        best = _best_header(head, worded)
        if not _heads_groups(head, best, start):
            return best
        above = []
    elif (late := _header_below_settings(head, start)) is not None:
        return late
    elif start and head.comment[start - 1] and _is_commented_header(head, start - 1):
        return start - 1
    row = above[0] if above else start
    if row >= count - 1:
        return row if above else None
    verdict = _numbers_are_names(head, row)
    if verdict is False and row and not head.spaced and _is_short_header(head, row - 1):
        row, verdict = row - 1, None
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
        notes.append(Message("Line {line} holds numbers, but was taken as the column names.", line=line))
    return row if verdict else None


def _best_header(head: Head, rows: list[int]) -> int:
    """The fullest row of words. Of two in succession, the lower gives units, or the upper is a title."""

    def merit(row: int) -> tuple[int, float]:
        corner = int(head.forms[row, 0] == EMPTY and head.numeric[0])  # an index needs no name
        return int(head.clashing[row] + head.fitting[row]) + corner, -abs(
            head.filled[row] + corner - head.typical
        )

    best = max(reversed(rows), key=merit)
    while best - 1 in rows and head.lines[best] - head.lines[best - 1] == 1:
        upper, lower = (
            [cell for cell in head.cells(row) if cell.strip()] or ["?"] for row in (best - 1, best)
        )
        units = sum(bool(_UNIT.fullmatch(cell.strip())) for cell in lower) > len(lower) / 2
        prose = head.spaced or upper[0].endswith(":") or (upper[-1][0] == " " and lower[-1][0] != " ")
        setting = len(upper) == 2 and head.measured == 2
        if merit(best - 1) < merit(best) or ((prose or setting) and not units):
            break
        best -= 1
    return best


def _heads_groups(head: Head, row: int, start: int) -> bool:
    """Whether a row of words only spans groups of columns, which the years below it name."""
    names = [name.strip() for name in head.cells(row)]
    if start != row + 1 or start >= len(head.lines) - 1 or len(set(names[1:]) - {""}) >= head.typical - 1:
        return False
    years = head.values[start, head.numeric]
    return bool(len(years) > 1 and _are_years(years).all() and _numbers_are_names(head, start))


def _header_below_settings(head: Head, start: int) -> int | None:
    """A header under lines such as "Year,2024", which look like data themselves."""
    for row in range(start + 1, min(len(head.lines) - 1, start + 40)):
        if head.clashing[row] == head.measured and head.is_wide(row) and not head.comment[row]:
            narrower = head.filled[start:row].max() < head.typical
            set_apart = narrower or head.lines[row] - head.lines[row - 1] > 1
            labelled = is_word(head.forms[start:row, 0]).all()
            if labelled and set_apart and head.is_data(row + 1):
                return row
    return None


def _is_short_header(head: Head, row: int) -> bool:
    """Too few names for the cells below, as when commas are both separators and decimal marks."""
    words = int(is_word(head.forms[row]).sum())
    prose = any(cell.startswith(" ") for cell in head.cells(row))
    return bool(1 < words == head.counts[row] and not prose and not head.comment[row])


def _is_commented_header(head: Head, row: int) -> bool:
    names = [name for name in head.names(row) if name.strip()]
    labelled = any(name.endswith(":") or ": " in name for name in names)
    return not labelled and not head.fitting[row] and head.typical <= len(names) <= head.width


def _numbers_are_names(head: Head, row: int) -> bool | None:
    """Whether a first row with numbers is a header, as in "town,2019,2020". None if nothing tells."""
    columns = np.flatnonzero(head.numeric & is_number(head.forms[row]))
    first = head.values[row, columns]
    below = head.values[head.body[head.body > row]][:, columns]
    worded, corner = bool(head.clashing[row]), head.forms[row, 0] == EMPTY and head.forms[row + 1, 0] != EMPTY
    if not len(first) or not len(below):
        return worded
    steps = np.diff(np.clip(first, -1e300, 1e300))
    even = len(first) > 1 and steps[0] != 0 and bool((steps == steps[0]).all())
    years = bool(_are_years(first).all() and ((steps > 0).all() or (steps < 0).all()))
    if years and _are_years(below).mean(0).min() < 0.5:
        if len(first) > 1 or worded:
            return True if worded or np.abs(steps).max() <= 10 else None
        near = (np.abs(below - first) < 500).any()
        return False if near else None if is_word(head.forms[row]).any() else False
    counting = bool((first == np.arange(len(first))).all())
    whole_below = (below == np.floor(below)).all(0)
    if worded:
        return True if years or counting or (even and len(first) > 2) else None
    if counting and corner:
        return True
    if counting and len(first) > 1 and not whole_below.any():
        return True if len(first) > 2 else None
    ordered = len(first) > 2 and (even or (steps > 0).all())
    if ordered and not whole_below.any() and (first == np.floor(first)).all():
        outside = ((below < first) | np.isnan(below)).all(0) | ((below > first) | np.isnan(below)).all(0)
        return None if outside.all() and len(below) > 4 else False
    return None if years and len(first) > 1 and even and abs(steps[0]) == 1 else False


def _are_years(values: Floats) -> Floats:
    return np.asarray((values >= 1800) & (values <= 2100) & (values == np.floor(values)), np.float64)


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


def _skipped(head: Head, count: int) -> list[Message]:
    if not count:
        return []
    return [
        Message(
            "Lines skipped above the table: {count:,}, starting with “{text}”.",
            count=count,
            text=quoted_row(head.cells(0)),
        )
    ]

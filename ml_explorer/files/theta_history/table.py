"""From lines to a table: one row for each time that the program printed its state."""

from collections import Counter
from decimal import Decimal
from itertools import pairwise, takewhile

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError
from ml_explorer.files.theta_history.labels import Entry
from ml_explorer.files.theta_history.lines import Line
from ml_explorer.model.settings.check import StudentRun

Shape = tuple[str, ...]  # the names of a line's entries; lines from one print statement share it
_OVERFLOWED = 1e150
_NO_DIGITS = -999  # the place of the leading digit of 0
_SHORT = 2  # digits; so few may be an exact start such as 0 or 0.5, with its zeros trimmed


def _shape(entries: list[Entry]) -> Shape:
    return tuple(entry.name for entry in entries)


def _check_even(lines: list[Line], usual: Shape) -> None:
    """Among lines of bare numbers, one of another length has been damaged."""
    places = [place for place, line in enumerate(lines) if line.bare and _shape(line.entries) == usual]
    inside = lines[places[0] : places[-1]] if places else []
    odd = [line for line in inside if line.bare and len(line.entries) != len(usual)]
    if len(odd) == 1:
        raise InputError(
            "Line {line} has {found} numbers where the others have {usual}: “{text}”.",
            line=odd[0].number,
            found=len(odd[0].entries),
            usual=len(usual),
            text=odd[0].text.strip()[:60],
        )


def _interleaved_rows(lines: list[Line]) -> list[list[Entry]]:
    """Where each step prints several lines, a row ends when a kind of line comes round again."""
    rows: list[list[Entry]] = [[]]
    seen: set[Shape] = set()
    for line in lines:
        if _shape(line.entries) in seen:
            rows.append([])
            seen.clear()
        rows[-1] += line.entries
        seen.add(_shape(line.entries))
    usual = Counter(map(_shape, rows)).most_common(1)[0][0]
    return [row for row in rows if _shape(row) == usual]


def _rows(lines: list[Line]) -> list[list[Entry]]:
    """Lines that are printed less often than the rest are the program's other output."""
    counts = Counter(_shape(line.entries) for line in lines)
    usual, most = counts.most_common(1)[0]
    if most == 1:  # only the end of the run was printed
        telling = [line for line in lines if line.bare or any(entry.role for entry in line.entries)]
        return [[entry for line in telling or lines for entry in line.entries]]
    _check_even(lines, usual)
    regular = [line for line in lines if counts[_shape(line.entries)] >= max(most - 1, 2)]
    turns = sum(_shape(one.entries) != _shape(other.entries) for one, other in pairwise(regular))
    if turns >= most:
        return _interleaved_rows(regular)
    # One history after another: θ's is the widest.
    widest = max((_shape(line.entries) for line in regular), key=len)
    return [line.entries for line in regular if _shape(line.entries) == widest]


def _precision(rows: list[list[Decimal]]) -> Floats:
    """Half a unit in each number's last digit, or a whole one where "%d" may have cut the rest off."""
    last = np.array([[value.as_tuple().exponent for value in row] for row in rows], float)
    first = np.array([[value.adjusted() if value else _NO_DIGITS for value in row] for row in rows], float)
    # A printed start is often exact. It is then as precise as the other numbers of its kind.
    if (first[0] - last[0] < _SHORT).all():
        most_digits = (first - last).max(axis=0)
        last[0] = np.minimum(last[0], np.maximum(last.min(axis=0), first[0] - most_digits))
    if (first[:, 0] == _NO_DIGITS).all() and len(rows[0]) > len(rows) > 1:  # a step in each column
        last[:, 0] = last[:, :2].min(axis=1)
    precision: Floats = np.where(last == 0, 1, 0.5 * 10.0 ** last.clip(-300, 290))
    return precision


def _is_usable(row: list[Entry]) -> bool:
    return all(entry.value.is_finite() and abs(entry.value) < _OVERFLOWED for entry in row)


def table_of(lines: list[Line]) -> StudentRun:
    if not lines:
        raise InputError("There are no numbers here. Paste θ or J as your code printed it.")
    rows = list(takewhile(_is_usable, _rows(lines)))  # the steps before an overflow tell why it came
    if len(lines) == 1 and not rows:  # a whole history on one line
        rows = [row for row in [list(takewhile(lambda entry: _is_usable([entry]), lines[0].entries))] if row]
    if not rows:
        raise InputError("The first step is already infinite or not a number, so there is no run to check.")
    values = [[entry.value for entry in row] for row in rows]
    if len(values) > 2 and values[-1] == values[-2] != values[-3]:
        values.pop()  # printed in the loop, and once more after it
    labels = tuple(entry.role for entry in rows[0] if entry.role != "other")
    return StudentRun(
        numbers=tuple(tuple(map(float, row)) for row in values),
        precision=tuple(map(tuple, _precision(values).tolist())),
        labels=labels if any(labels) else (),
    )

"""Reads the numbers that a student's code printed. It is only ever read as text."""

import re
import unicodedata
from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
from charset_normalizer import from_bytes

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError
from ml_explorer.model.settings.check import StudentRun

_MOST_BYTES = 4_000_000
_NUMBER = re.compile(
    r"(?<![A-Za-zθ_\d.])[-+]?(?:(?:\d{1,320}(?:\.\d{0,60})?|\.\d{1,60})(?:[eE][-+]?\d{1,3})?|(?i:nan|inf)\b)"
)
# Digits that are not values: theta[0] =, theta(1):, Theta 0:, shape=(3, 2), the total in "5/400".
_INDEX = re.compile(
    r"(?i)(?<=[a-zθ])(?:[\[(]\d{1,4}(?:, ?\d{1,4})?[\])])(?= ?[=:])"
    r"|(?<=theta) \d(?= ?[=:])|shape=\([\d, ]{0,30}\)|(?<=\d) ?/ ?\d{1,9}"
)
_FACTOR = re.compile(r"\s*(1\.?0*e[-+]?\d{1,3})\s*\*\s*")
_COLUMNS = re.compile(r"\s*Columns? (\d{1,9})\b.*")
Line = tuple[int, str, list[Decimal]]


def _check_size(size: int) -> None:
    if size > _MOST_BYTES:
        raise InputError("This θ history is longer than 4 MB. The first few thousand steps are enough.")


def _lines(text: str) -> list[Line]:
    """Undoes how numpy wraps long rows, and how Octave scales a matrix and prints it in column blocks."""
    lines: list[Line] = []
    factor, block_start, continued, open_row = Decimal(1), 0, None, False
    for number, line in enumerate(text.splitlines(), 1):
        if scaled := _FACTOR.fullmatch(line):
            factor = Decimal(scaled[1]).normalize()
        elif columns := _COLUMNS.fullmatch(line):
            block_start, continued = (len(lines), None) if columns[1] == "1" else (block_start, block_start)
        elif not line.lstrip().startswith(("#", "%")):
            if line.rstrip().endswith("="):
                factor, continued = Decimal(1), None
            if re.fullmatch(r"\s*\.\.\.,?\s*", line) or re.search(r"\d\.?,? +\.\.\.,? +[-\d]", line):
                raise InputError(
                    "Line {line} has “...” where numpy left steps out. Save them with np.savetxt.",
                    line=number,
                )
            for piece in re.split(r"(?<=[\])])[, ]*(?=(?:array\()?[\[(])|;", _INDEX.sub("", line)):
                values = [Decimal(found) * factor for found in _NUMBER.findall(piece)]
                if values and continued is not None and continued < len(lines):
                    lines[continued][2].extend(values)
                    continued += 1
                elif values and open_row:
                    lines[-1][2].extend(values)
                elif values:
                    lines.append((number, piece, values))
                open_row = (
                    "]" not in piece
                    and bool(values)
                    and (open_row or "[[" in piece or piece.startswith(" ["))
                )
    return lines


def _precision(rows: list[list[Decimal]]) -> Floats:
    """Half a unit in each number's last digit. Trimmed zeros, as in "0." or "0.5", are not rounding."""
    last = np.array([[value.as_tuple().exponent for value in row] for row in rows], float)
    first = np.array([[value.adjusted() if value else -999 for value in row] for row in rows], float)
    fractional = last < 0
    usual = np.maximum(last.min(), first - (first - last).max(where=first > -999, initial=0))
    half_units: Floats = 0.5 * 10.0 ** np.minimum(last, usual + 2 * (fractional | (first > 3))).clip(
        -300, 290
    )
    return half_units


def history_from_text(text: str) -> StudentRun:
    _check_size(len(text))
    lines = _lines(unicodedata.normalize("NFKC", text).replace("−", "-"))
    if not lines:
        raise InputError("There are no numbers here. Paste θ as your code printed it, one step on each line.")
    width = Counter(len(values) for _number, _text, values in lines).most_common(1)[0][0]
    rows = []
    for number, line, values in lines:
        if len(values) == width:
            if not all(value.is_finite() and abs(value) < 1e150 for value in values):
                break  # the run overflowed; the steps before it tell why
            rows.append(values)
        elif not re.search(r"[^\W\d_]{2}", line):  # a line with words is the program's other output
            raise InputError(
                "Line {line} has {found} numbers where the others have {usual}: “{text}”.",
                line=number,
                found=len(values),
                usual=width,
                text=line.strip()[:60],
            )
    if not rows:
        raise InputError("The first step is already infinite or not a number, so there is no run to check.")
    return StudentRun(
        tuple(tuple(map(float, row)) for row in rows), tuple(map(tuple, _precision(rows).tolist()))
    )


def read_history(path: Path) -> str:
    try:
        _check_size(path.stat().st_size)
        match = from_bytes(
            path.read_bytes(), cp_isolation=["utf_8", "utf_16", "gb18030", "cp950", "cp1252"]
        ).best()
    except OSError as error:
        raise InputError("“{name}” could not be read: {why}.", name=path, why=error.strerror) from None
    if match is None:
        raise InputError("“{name}” is not a text file. Save θ with np.savetxt or csvwrite.", name=path.name)
    return str(match)


def history_from(source: Any) -> StudentRun:
    """From a path, or from an array with one row a step."""
    if isinstance(source, str | Path):
        return history_from_text(read_history(Path(source)))
    try:
        array = np.asarray(source)
        rows = array.astype(np.result_type(array.dtype, np.float32)).reshape(len(array), -1)
        text = "\n".join(" ".join(row) for row in rows[: 150_000 // max(rows.shape[1], 1) + 2].astype(str))
    except (TypeError, ValueError):
        raise InputError("A θ history is an array of numbers with one row for each step.") from None
    return history_from_text(text)

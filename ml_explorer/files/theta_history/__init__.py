"""Reads the numbers that a student's code printed. It is only ever read as text."""

from pathlib import Path
from typing import Any

import numpy as np

from ml_explorer.common.reasons import reason
from ml_explorer.common.text import InputError
from ml_explorer.files.decoding import decode
from ml_explorer.files.theta_history.lines import lines_of
from ml_explorer.files.theta_history.table import table_of
from ml_explorer.model.settings.check import StudentRun

_MOST_BYTES = 4_000_000
_MOST_NUMBERS = 150_000  # of an array; as text they stay within the limit on bytes


def _check_size(size: int) -> None:
    if size > _MOST_BYTES:
        raise InputError("This θ history is longer than 4 MB. The first few thousand steps are enough.")


def history_from_text(text: str) -> StudentRun:
    _check_size(len(text))
    return table_of(lines_of(text))


def read_history(path: Path) -> str:
    try:
        _check_size(path.stat().st_size)
        content = path.read_bytes()
    except OSError as error:
        raise InputError("“{name}” could not be read: {why}.", name=path, why=reason(error)) from None
    return decode(content)


def history_from(source: Any) -> StudentRun:
    """From a path, or from an array: θ with one row a step, J at each step, or the final θ."""
    if isinstance(source, str | Path):
        return history_from_text(read_history(Path(source)))
    try:
        array = np.asarray(source)
        rows = array.astype(np.result_type(array.dtype, np.float32)).reshape(len(array), -1)
        kept = rows[: _MOST_NUMBERS // max(rows.shape[1], 1) + 2]
        # As text, each number shows how many digits it was rounded to.
        text = "\n".join(" ".join(row) for row in kept.astype(str))
    except (TypeError, ValueError):
        raise InputError("A θ history is an array of numbers with one row for each step.") from None
    return history_from_text(text)

"""Results on standard output."""

import json
import unicodedata
from collections.abc import Iterable
from typing import Any

from ml_explorer.model.core.topic import Table, Value


def _safe(text: str) -> str:
    """A column's name must not be able to steer the terminal."""
    return "".join(" " if unicodedata.category(c) in ("Cc", "Zl", "Zp") else c for c in text)


def _text(cell: Value) -> str:
    return "—" if cell is None else f"{cell:.10g}" if isinstance(cell, float) else _safe(str(cell))


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def print_table(table: Table, left: int = 1) -> None:
    """The first `left` columns are aligned left."""
    rows = [[_text(cell) for cell in row] for row in table]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - _width(text)) for text, width in zip(row, widths, strict=True)]
        print("  ".join(row[i] + gap if i < left else gap + row[i] for i, gap in enumerate(gaps)).rstrip())
    print()


def print_lines(lines: Iterable[object]) -> None:
    for line in lines:
        print(_safe(str(line)))


def print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))

"""Columns of text or of mixed objects in memory. They go through the rules for cells in files."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import polars as pl

from ml_explorer.files.tables.columns import type_columns
from ml_explorer.files.tables.grid import BLOCK_CELLS, Block, Layout
from ml_explorer.files.tables.options import Findings
from ml_explorer.files.tables.scan import Scan
from ml_explorer.model.data.column import Column

_NUMBER_TYPES = (int, float, np.integer, np.floating, Decimal)


def text_columns(names: list[str], columns: Sequence[Any], findings: Findings) -> list[Column]:
    """From arrays and polars series of strings. A column with no values is left out."""
    height, step = len(columns[0]), max(BLOCK_CELLS // len(columns), 1000)
    texts, typed = [], np.zeros((len(columns), height), bool)
    for place, cells in enumerate(columns):
        if not isinstance(cells, pl.Series):
            typed[place] = [isinstance(cell, _NUMBER_TYPES) for cell in cells.tolist()]
            cells = pl.Series(list(map(_text, cells.tolist())), dtype=pl.String)
        texts.append(cells)
    blocks = []
    for start in range(0, height, step):
        cells = pl.concat([column.slice(start, step) for column in texts])
        lines = np.arange(start, min(start + step, height)) + 1
        blocks.append((Block(cells, lines, typed[:, start : start + step].ravel()), start / height))
    scan = Scan(lambda: iter(blocks), len(names), findings.given)
    return type_columns(scan, np.ones(height, bool), Layout(len(names), 1, names=names), ",", findings)


def _text(cell: object) -> str | None:
    if cell is None:
        return None
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return str(cell).encode(errors="replace").decode()

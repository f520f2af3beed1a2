"""Columns of text or of mixed objects in memory. They go through the rules for cells in files."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl

from ml_explorer.common import progress
from ml_explorer.files.tables.columns import type_columns
from ml_explorer.files.tables.grid import BLOCK_CELLS, Block, Layout
from ml_explorer.files.tables.options import Findings
from ml_explorer.files.tables.scan import Scan
from ml_explorer.files.tables.unpacker import cell_text
from ml_explorer.model.data.column import Column


def text_columns(named: Mapping[str, Any], findings: Findings) -> list[Column]:
    """From arrays and polars series of strings. A column with no values is left out."""
    texts = [
        cells if isinstance(cells, pl.Series) else pl.Series(map(_text, cells.tolist()))
        for cells in named.values()
    ]
    lines = 1 + np.arange(len(texts[0]))
    step = max(BLOCK_CELLS // len(texts), 1000)

    def blocks(_pointed: object) -> Iterator[Block]:
        for start in range(0, len(lines), step):
            progress.report(start / len(lines))
            cells = pl.concat(column.slice(start, step) for column in texts)
            yield Block(cells, lines[start : start + step], share_read=(start + step) / len(lines))

    scan = Scan(blocks, len(texts), findings.given)
    mixed = {place: cells for place, cells in enumerate(named.values()) if isinstance(cells, np.ndarray)}
    stored = [
        place for place, cells in mixed.items() if any(isinstance(c, float) and c % 1 > 0 for c in cells)
    ]
    layout = Layout(len(texts), 1, names=list(named), stored=stored)
    return type_columns(scan, np.ones(len(lines), bool), layout, ",", findings)


def _text(cell: object) -> str:
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return "" if cell is None else cell_text(cell).encode(errors="replace").decode()

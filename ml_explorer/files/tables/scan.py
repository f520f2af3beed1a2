"""One pass over all cells that keeps their values and forms, and later looks at the text of a few."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import polars as pl

from ml_explorer.common import limits, progress
from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.files.tables.cells import COMMA, PLAIN, POINT, POINT_OR_GROUP, Forms, read_cells
from ml_explorer.files.tables.grid import Block
from ml_explorer.files.tables.options import ImportOptions
from ml_explorer.files.tables.units import Units

Blocks = Callable[[], Iterator[tuple[Block, float]]]
_SHARE_OF_WORK = 0.8


class Scan:
    """`values`, `forms` and `units` are (rows, columns), in Fortran order."""

    def __init__(self, blocks: Blocks, width: int, options: ImportOptions) -> None:
        self._blocks, self._width, self._options = blocks, width, options
        self._last: list[tuple[Block, float]] = []  # kept, since totals and notes are quoted from the end
        # Columns whose decimal point is proven; their numbers need no closer look.
        self.pointed, self.has_units = np.zeros(width, bool), np.zeros(width, bool)
        self.misfits: dict[int, str] = {}
        self.closed_up: list[int] = []
        parts, lines, count = [], [np.empty(0, np.intp)], 0
        for block, done in blocks():
            count += len(block.lines)
            limits.check_table_size(count, width)
            parts.append(self._read(block))
            lines.append(block.lines)
            self._last = [(block, done)]
            self.misfits |= block.misfits
            self.closed_up += block.closed_up
            progress.report(_SHARE_OF_WORK * done)
        self.lines = np.concatenate(lines)
        self.values = np.empty((count, width), order="F")
        self.forms, self.units = (np.zeros((count, width), np.uint8, order="F") for _ in range(2))
        while parts:  # each is freed as soon as it is copied
            values, forms, units = parts.pop()
            rows, count = slice(count - len(values), count), count - len(values)
            self.values[rows], self.forms[rows] = values, forms
            if units.any():
                self.units[rows] = units
                self.has_units |= units.any(0)
            progress.report()

    def _read(self, block: Block) -> tuple[Floats, Forms, Units]:
        height = len(block.lines)
        unmarked = np.repeat(self.pointed, height)
        if block.typed is not None:
            unmarked |= block.typed
        values, forms, units = read_cells(block.cells, unmarked, self._options.missing)
        shape = self._width, height
        values, forms, units = values.reshape(shape).T, forms.reshape(shape).T, units.reshape(shape).T
        if self._options.decimal != "," and forms.any():
            self.pointed |= (forms == POINT).sum(0) > 2 * (forms == COMMA).sum(0)
            forms[((forms == POINT) | (forms == POINT_OR_GROUP)) & self.pointed] = PLAIN
        return values, forms, units

    def _again(self, first_line: int) -> Iterable[tuple[Block, float]]:
        """The blocks once more, or only the last if it holds this line."""
        return self._last if first_line >= self._last[0][0].lines[0] else self._blocks()

    def texts(self, rows: Ints, columns: Ints) -> list[str]:
        """Of the cells at (rows, columns)."""
        cells, lines = np.full(len(rows), "", object), self.lines[rows]
        for block, _done in self._again(lines.min()) if len(rows) else ():
            inside = (lines >= block.lines[0]) & (lines <= block.lines[-1])
            cells[inside] = block.at(np.searchsorted(block.lines, lines[inside]), columns[inside])
            if block.lines[-1] >= lines.max():
                break
            progress.report()
        return list(cells)

    def row_texts(self, rows: list[int]) -> list[list[str]]:
        across = np.arange(self._width)
        cells = self.texts(np.repeat(np.array(rows, np.intp), len(across)), np.tile(across, len(rows)))
        return [cells[start : start + len(across)] for start in range(0, len(cells), len(across))]

    def whole_columns(self, columns: Ints) -> list[pl.Series]:
        parts: list[list[pl.Series]] = [[] for _ in columns]
        for block, done in self._again(self.lines[0]) if len(columns) else ():
            height = len(block.lines)
            for part, column in zip(parts, columns.tolist(), strict=True):
                # Gathered, since a slice would keep the whole block in memory.
                part.append(block.cells.gather(column * height + np.arange(height)))
            progress.report(_SHARE_OF_WORK + (1 - _SHARE_OF_WORK) * done)
        return [pl.concat(part) for part in parts]

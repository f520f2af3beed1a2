"""One pass over all cells that keeps their values and forms, and later looks at the text of a few."""

from collections.abc import Callable, Iterator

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
    """`values` and `forms` are (rows, columns), in Fortran order."""

    def __init__(self, blocks: Blocks, width: int, options: ImportOptions) -> None:
        self._blocks, self._width, self._options = blocks, width, options
        self._only: Block | None = None
        # Columns whose decimal point is proven; their numbers need no closer look.
        self.pointed = np.zeros(width, bool)
        self.misfits: dict[int, str] = {}
        self.closed_up: list[int] = []
        self._units: list[tuple[slice, Units]] = []  # of the blocks that have any
        values: list[Floats] = []
        forms: list[Forms] = []
        lines: list[Ints] = [np.empty(0, np.intp)]
        count = 0
        for block, done in blocks():
            count += len(block.lines)
            limits.check_table_size(count, width)
            self._only = None if values else block
            block_values, block_forms, units = self._read(block)
            if units.any():
                self._units.append((slice(count - len(block.lines), count), units))
            values.append(block_values)
            forms.append(block_forms)
            lines.append(block.lines)
            self.misfits |= block.misfits
            self.closed_up += block.closed_up
            progress.report(_SHARE_OF_WORK * done)
        self.lines = np.concatenate(lines)
        self.values = np.empty((count, width), order="F")
        self.forms = np.empty((count, width), np.uint8, order="F")
        while values:
            rows = slice(count - len(values[-1]), count)
            self.values[rows], self.forms[rows], count = values.pop(), forms.pop(), rows.start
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

    def units(self, column: int) -> Units | None:
        """The unit of each row's number in this column; None if no number has one."""
        if not any(units[:, column].any() for _rows, units in self._units):
            return None
        found = np.zeros(len(self.lines), np.uint8)
        for rows, units in self._units:
            found[rows] = units[:, column]
        return found

    def texts(self, rows: Ints, columns: Ints, whole: Ints) -> tuple[list[str], list[pl.Series]]:
        """The text of the cells at (rows, columns), and of the `whole` columns."""
        cells = np.full(len(rows), "", object)
        parts: list[list[pl.Series]] = [[] for _ in whole]
        start, end = 0, len(self.lines) if len(whole) else int(rows.max(initial=-1)) + 1
        for block, done in [(self._only, 1.0)] if self._only or not end else self._blocks():
            if block is None or start >= end:
                break
            height = len(block.lines)
            inside = (rows >= start) & (rows < start + height)
            if inside.any():
                cells[inside] = block.at(rows[inside] - start, columns[inside])
            for part, column in zip(parts, whole.tolist(), strict=True):
                # Gathered, since a slice would keep the whole block in memory.
                part.append(block.cells.gather(column * height + np.arange(height)))
            start += height
            progress.report(_SHARE_OF_WORK + (1 - _SHARE_OF_WORK) * done if len(whole) else None)
        return cells.tolist(), [pl.concat(part) for part in parts]

    def row_texts(self, rows: list[int]) -> list[list[str]]:
        across = np.arange(self._width)
        cells = self.texts(
            np.repeat(np.array(rows, np.intp), len(across)), np.tile(across, len(rows)), across[:0]
        )[0]
        return [cells[start : start + len(across)] for start in range(0, len(cells), len(across))]

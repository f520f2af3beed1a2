"""One pass over all cells that keeps their values and forms, and later looks at the text of a few."""

from collections.abc import Callable, Iterable

import numpy as np
import polars as pl

from ml_explorer.common import limits, progress
from ml_explorer.common.arrays import Floats, Ints, Mask
from ml_explorer.files.tables.cells import COMMA, PLAIN, POINT, POINT_OR_GROUP, Forms, Units, read_cells
from ml_explorer.files.tables.grid import Block
from ml_explorer.files.tables.options import ImportOptions

# Gives all blocks. Told which columns have a proven decimal point, it may give numbers in place of text.
Blocks = Callable[[Mask | None], Iterable[Block]]


class Scan:
    """`values`, `forms` and `units` are (rows, columns), in Fortran order."""

    def __init__(self, blocks: Blocks, width: int, options: ImportOptions) -> None:
        self._blocks = blocks
        self._width = width
        self._options = options
        self._last: Block | None = None  # kept, since totals and notes are quoted from the end
        # Columns whose decimal point is proven; their numbers need no closer look.
        self.pointed = np.zeros(width, bool)
        self.misfits: dict[int, str] = {}
        self.closed_up: list[int] = []
        parts = []
        lines = [np.empty(0, np.intp)]
        count = 0
        for block in blocks(None if options.missing else self.pointed):
            count += len(block.lines)
            limits.check_table_size(count, width)
            parts.append(self._read(block))
            lines.append(block.lines)
            self._last = block if block.cells.dtype == pl.String else None
            self.misfits |= block.misfits
            self.closed_up += block.closed_up
        self.lines = np.concatenate(lines)
        self.values = np.empty((count, width), order="F")
        self.forms, self.units = (np.zeros((count, width), np.uint8, order="F") for _ in range(2))
        while parts:  # each is freed as soon as it is copied
            values, forms, units = parts.pop()
            rows = slice(count - len(values), count)
            count = count - len(values)
            self.values[rows] = values
            self.forms[rows] = forms
            if units.any():
                self.units[rows] = units
            progress.report()

    def _read(self, block: Block) -> tuple[Floats, Forms, Units]:
        unmarked = np.repeat(self.pointed, len(block.lines))
        values, forms, units = read_cells(block.cells, unmarked, self._options.missing)
        shape = self._width, len(block.lines)
        values = values.reshape(shape).T
        forms = forms.reshape(shape).T
        units = units.reshape(shape).T
        if self._options.decimal != "," and forms.any():
            self.pointed |= (forms == POINT).sum(0) > 2 * (forms == COMMA).sum(0)
            forms[((forms == POINT) | (forms == POINT_OR_GROUP)) & self.pointed] = PLAIN
        return values, forms, units

    def _again(self, first_line: int) -> Iterable[Block]:
        """The blocks once more, as text, or only the last if it holds this line."""
        return [self._last] if self._last and first_line >= self._last.lines[0] else self._blocks(None)

    def row_texts(self, rows: list[int]) -> list[list[str]]:
        lines = self.lines[rows]
        texts = dict[int, list[str]]()
        for block in self._again(lines.min()) if rows else ():
            for row in np.flatnonzero(np.isin(block.lines, lines)).tolist():
                texts[block.lines[row]] = block.row(row)
            if block.lines[-1] >= lines.max():
                break
        return [texts[line] for line in lines]

    def column_texts(self, places: Ints) -> list[pl.Series]:
        parts: list[list[pl.Series]] = [[] for _ in places]
        for block in self._again(self.lines[0]) if len(places) else ():
            for part, place in zip(parts, places.tolist(), strict=True):
                part.append(block.column(place))
        return [pl.concat(part) for part in parts]

"""One pass over all cells that keeps their values and forms, and later looks at the text of a few."""

from collections.abc import Callable, Iterable

import numpy as np
import polars as pl

from ml_explorer.common import limits
from ml_explorer.common.arrays import Floats, Ints, Mask
from ml_explorer.files.tables.cells import (
    COMMA,
    DATE,
    MISSING,
    PLAIN,
    POINT,
    POINT_OR_GROUP,
    Forms,
    Units,
    is_number,
    read_cells,
)
from ml_explorer.files.tables.grid import Block
from ml_explorer.files.tables.growing import Growing
from ml_explorer.files.tables.options import ImportOptions

# Gives all blocks. Told which columns have a proven decimal point, it may give numbers in place of text.
Blocks = Callable[[Mask | None], Iterable[Block]]
_SPARE_ROOM = 1.05
_LEAST_WORDS_PER_NUMBER = 0.1  # in a column that may turn out to be text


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
        # By place, the blocks' cells of each column that has so far been text. It saves a second pass.
        self._texts: dict[int, list[pl.Series]] = {}
        values, forms, units = Growing(width, np.float64), Growing(width, np.uint8), Growing(width, np.uint8)
        lines = [np.empty(0, np.intp)]
        count = 0
        for block in blocks(None if options.missing else self.pointed):
            is_first = count == 0
            count += len(block.lines)
            limits.check_table_size(count, width)
            expected = _expected_rows(count, block.share_read, width)
            block_values, block_forms, block_units = self._read(block)
            values.add(block_values, expected)
            forms.add(block_forms, expected)
            units.add(block_units, expected)
            self._keep_texts(block, block_forms, is_first)
            lines.append(block.lines)
            self._last = block if block.cells.dtype == pl.String else None
            self.misfits |= block.misfits
            self.closed_up += block.closed_up
        self.lines = np.concatenate(lines)
        self.values = values.finished()
        self.forms = forms.finished()
        self.units = units.finished()

    def _keep_texts(self, block: Block, forms: Forms, is_first: bool) -> None:
        if block.cells.dtype != pl.String:
            self._texts = {}
        elif is_first or self._texts:
            words = np.count_nonzero((forms >= DATE) & (forms < MISSING), axis=0)
            is_text = words >= _LEAST_WORDS_PER_NUMBER * np.count_nonzero(is_number(forms), axis=0)
            self._texts = {
                place: [*self._texts.get(place, ()), block.column(place)]
                for place in np.flatnonzero(is_text).tolist()
                if is_first or place in self._texts
            }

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
        parts: dict[int, list[pl.Series]] = {
            place: [] for place in places.tolist() if place not in self._texts
        }
        for block in self._again(self.lines[0]) if parts else ():
            for place, part in parts.items():
                part.append(block.column(place))
        self._texts |= parts
        return [pl.concat(self._texts[place]) for place in places.tolist()]


def _expected_rows(count: int, share_read: float, width: int) -> int:
    """Rather too many than too few."""
    if share_read >= 1:
        return count
    return min(int(_SPARE_ROOM * count / share_read), limits.CELLS // width)

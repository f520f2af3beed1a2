"""The first rows of a table: what each holds, and the names that it would give."""

import re
from itertools import zip_longest

import numpy as np

from ml_explorer.common import limits
from ml_explorer.common.text import InputError
from ml_explorer.files.tables.cells import COMMENT, DATE, EMPTY, is_number, is_word, read_cells
from ml_explorer.files.tables.grid import BLOCK_CELLS
from ml_explorer.files.tables.options import ImportOptions
from ml_explorer.files.tables.splitting import is_spaces
from ml_explorer.files.tables.text_grid import TextGrid

MARKER = re.compile(r"\s*(?:#+|%+|//)(?:\s+(?!of )|$)")
PROSE = re.compile(
    r"(?i:\b(?:the|of|in|on|by|from|for|with|and|is|are|was|were|this|our|my|data|file|table)\b(?![(\[/]))"
    r"|[:：，。=]|[.,!?](?: |$)|[的是]|数据|資料|^[A-Z][a-z]+(?: [a-z]{2,})+$"
)


class Head:
    """The first rows that are not blank, beside what the body of the table looks like."""

    def __init__(self, grid: TextGrid, options: ImportOptions) -> None:
        self.rows = grid.head(options.header_row or 1)
        self.spaced = is_spaces(grid.separator)
        filled = self.rows.per_row((self.rows.cells.str.strip_chars() != "").fill_null(False).to_numpy())
        self.places = np.flatnonzero((filled > 0) & ~np.isin(self.rows.lines, options.skip_lines))
        if options.header_row and options.header_row not in self.rows.lines[self.places[:1]]:
            raise InputError("Line {line} is empty, so it cannot be the header.", line=options.header_row)
        if not len(self.places):
            raise InputError("The table is empty.")
        widest = int(self.rows.counts.max())
        limits.check_table_size(1, widest)
        self.places = self.places[: 2 * BLOCK_CELLS // widest]
        block = self.rows.block(widest, self.places)
        values, forms, _units = read_cells(block.cells, missing=options.missing)
        self.values = values.reshape(widest, -1).T
        self.forms = forms.reshape(widest, -1).T
        self.lines, self.counts = block.lines, self.rows.counts[self.places]
        self.filled = (self.forms != EMPTY).sum(1)

        readable = self.forms <= DATE
        self.comment = self.forms[:, 0] == COMMENT
        for row in np.flatnonzero(self.comment & readable.any(1)).tolist():
            self.comment[row] = bool(MARKER.match(self.cells(row)[0]))  # "#12" is a label
        candidates = np.flatnonzero(readable.any(1) & ~self.comment)
        if not len(candidates):
            candidates = np.arange(len(self.places))
        by_width = np.bincount(self.counts[candidates], readable[candidates].sum(1) + 0.5)
        self.width = len(by_width) - 1 - int(by_width[::-1].argmax())
        body = candidates[self.counts[candidates] == self.width]
        self.body = body[len(body) > 1 :]
        self.typical = float(np.median(self.filled[self.body]))

        numbers = is_number(self.forms)
        dates = self.forms == DATE
        words = is_word(self.forms)
        of_numbers, of_dates, of_words = (mask[self.body].sum(0) for mask in (numbers, dates, words))
        self.numeric = (of_numbers > of_dates) & (of_numbers >= of_words)
        dated = ~self.numeric & (of_dates > of_words)
        self.measured = int((self.numeric | dated).sum())
        self.fitting = (numbers & self.numeric | dates & dated).sum(1)
        self.clashing = (words & (self.numeric | dated) | dates & self.numeric).sum(1)

    def cells(self, row: int) -> list[str]:
        return self.rows.row(int(self.places[row]))

    def is_wide(self, row: int) -> bool:
        """Has cells enough to name the columns, which a title has not."""
        if self.spaced:
            return bool(
                self.counts[row] in (self.width, self.width - 1) and self.counts[row] > self.width / 2
            )
        corner = self.forms[row, 0] == EMPTY
        return bool(self.filled[row] + corner > self.typical / 2)

    def follows(self, row: int) -> bool:
        """Stands directly under the row before."""
        return bool(self.lines[row] == self.lines[row - 1] + 1)

    def is_prose(self, row: int) -> bool:
        """A sentence or a setting that the separator happens to cut, as in "Sales, spring"."""
        cells = self.cells(row)
        if self.spaced:
            return bool(PROSE.search(" ".join(cells)))
        return bool(self.comment[row] or cells[0].endswith(":") or any(c.startswith(" ") for c in cells))

    def is_data(self, row: int) -> bool:
        if self.comment[row] or self.clashing[row] or (self.spaced and self.counts[row] != self.width):
            return False
        return bool(self.fitting[row])

    def names(self, row: int) -> list[str]:
        names = self.cells(row)
        if self.comment[row] and (marker := MARKER.match(names[0])):
            rest = names[0][marker.end() :]
            if rest and names[0].lstrip()[0] != "%":
                names[0] = rest
            elif not rest and self.spaced and len(names) > self.width:
                del names[0]
        return [name.replace("\ufeff", "").strip() for name in names]

    def stacked_names(self, header: int) -> tuple[int, int, list[str]]:
        """The header's first and last row, and its names. Merged cells spread these over two rows."""
        names = self.names(header)
        for top in (header, header - 1):
            if self.spaced or not 0 <= top < len(self.lines) - 2 or not self.follows(top + 1):
                continue
            forms = self.forms[top : top + 2]
            other = 2 * top + 1 - header
            unnamed = (self.forms[header] == EMPTY) & (self.forms[other] != EMPTY) & self.numeric
            first = self.values[top + 2 :, 0]
            unnamed[0] &= first[np.isfinite(first)][:3].tolist() != [0, 1, 2]  # pandas' index has no name
            worded = (is_word(forms) | (forms == EMPTY)).all() and not self.comment[top : top + 2].any()
            prose = self.counts[top] < self.width or self.is_prose(top)
            if worded and unnamed.any() and not prose and self.filled[top : top + 2].min() > 1:
                group = ""
                names = []
                for upper, lower in zip_longest(self.names(top), self.names(top + 1), fillvalue=""):
                    group = upper or (lower and group)
                    names.append(f"{group} {lower}".strip())
                    group = lower and group
                return top, top + 1, names
        return header, header, names

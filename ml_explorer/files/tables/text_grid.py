"""CSV, TSV and aligned text, read a slice at a time."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, repeat
from typing import BinaryIO

from ml_explorer.common import limits, progress
from ml_explorer.common.arrays import Mask
from ml_explorer.common.text import InputError
from ml_explorer.files.decoding import guess_encoding
from ml_explorer.files.tables.grid import HEAD_ROWS, PREVIEW_LINES, Block, Rows
from ml_explorer.files.tables.options import ImportOptions
from ml_explorer.files.tables.separator import choose_separator
from ml_explorer.files.tables.splitting import is_spaces, split_blocks, split_rows

SLICE = 4 << 20
_FIRST_SLICE = SLICE // 8  # all that a glance sees; later ones may be read as numbers, which is quicker
_HEAD_CHARACTERS = 40_000
_LONGEST_LINE = 32 << 20
_MOST_LINES_IN_A_CELL = 1000
_WRAPPED_LINE = re.compile(r'^"((?:[^"\n]++|"")*+)"$', re.MULTILINE)
_WRAPPED_NAMES = re.compile(r'"[^\n]*[,;\t]"*[^\W\d]')
_MARKUP = re.compile(r"(?i)\s*(?:<(?:!doctype|\?xml|html|head|meta|style|body|div|table)[\s>]|MIME-Version:)")
_ARFF = re.compile(r"(?i)(?:\s|%.*\n)*+@relation\s")
_ARFF_QUOTED = re.compile(r"(?m)(?:^|(?<=,)) *'((?:[^'\\\n]|\\.)*+)'")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


class TextGrid:
    def __init__(
        self, file: BinaryIO, options: ImportOptions, pasted: bool = False, glance: bool = False
    ) -> None:
        """With `glance`, only the start of the file is looked at."""
        self._file = file
        self._glance = glance
        self._size = file.seek(0, io.SEEK_END)
        self.encoding = "utf_8" if pasted else options.encoding or guess_encoding(file)
        self.garbled_line: int | None = None
        self._heads: dict[int, Rows] = {}  # by their first line
        self._wrapped = self.is_arff = False
        head = self._head_text(options.header_row or 1)
        self.is_arff = bool(_ARFF.match(head))
        # Lines pasted into one column of a spreadsheet are saved with quotes round each.
        if _WRAPPED_NAMES.match(head) and not _WRAPPED_LINE.sub("", head).strip():
            self._wrapped = True
            head = self._head_text(options.header_row or 1)
        if _MARKUP.match(head):
            raise InputError(
                "The file is HTML or XML. Open it in a spreadsheet, and save it as .xlsx or .csv."
            )
        if len(_CONTROL.findall(head)) > len(head) / 50:
            raise InputError(
                "The file is not a table that can be read: it holds binary data, or text in an unusual "
                "encoding (--encoding names one)."
            )
        given = "\t" if options.separator in ("\\t", "tab") else options.separator
        if given is not None and not is_spaces(given) and (len(given) != 1 or given in '"\r\n\0'):
            raise InputError("“{text}” cannot be the separator; give a single character.", text=given)
        self.separator = given or ("," if self.is_arff else choose_separator(head, pasted))

    def _slices(self, first_line: int, size: int) -> Iterator[str]:
        """Whole lines, not cut inside a quoted cell."""
        self._file.seek(0)
        try:
            stream = io.TextIOWrapper(self._file, self.encoding, errors="replace")
        except (LookupError, ValueError):
            raise InputError("There is no encoding “{name}”.", name=self.encoding) from None
        try:
            for _ in range(first_line - 1):
                if not _line(stream):
                    return
            for wanted in chain([min(size, _FIRST_SLICE)], repeat(size)):
                if not (text := stream.read(wanted)):
                    return
                progress.report()
                parts = [text + _line(stream)]
                in_quotes = _ends_in_quotes(parts[0], began_in_quotes=False)
                while in_quotes and len(parts) < _MOST_LINES_IN_A_CELL and parts[-1]:
                    parts.append(_line(stream))
                    in_quotes = _ends_in_quotes(parts[-1], began_in_quotes=True)
                text = "".join(parts).removeprefix("\ufeff")
                if self._wrapped:
                    text = _WRAPPED_LINE.sub(lambda line: line[1].replace('""', '"'), text)
                if self.is_arff:
                    text = _ARFF_QUOTED.sub(_in_double_quotes, text)
                yield text if text.endswith("\n") else text.rstrip("\x1a\0") + "\n"
        except UnicodeError:
            raise InputError("The file is not text in the encoding “{name}”.", name=self.encoding) from None
        finally:
            if not self._file.closed:
                stream.detach()

    def all_lines(self, first_line: int = 1) -> Iterator[str]:
        for text in self._slices(first_line, _HEAD_CHARACTERS):
            yield from text[:-1].split("\n")

    def _head_text(self, first_line: int) -> str:
        lines: list[str] = []
        filled = length = 0
        for line in islice(self.all_lines(first_line), 100 * HEAD_ROWS):
            lines.append(line)
            filled = filled + bool(line)
            length = length + len(line)
            if filled >= HEAD_ROWS or length > (_HEAD_CHARACTERS if filled >= 12 else _LONGEST_LINE):
                break
        return "\n".join(lines) + "\n"

    def first_lines(self) -> tuple[str, ...]:
        return tuple(next(self._slices(1, SLICE), "").split("\n")[:-1][:PREVIEW_LINES])

    def head(self, first_line: int) -> Rows:
        """The first rows from this line on."""
        if first_line not in self._heads:
            self._heads[first_line] = split_rows(self._head_text(first_line), self.separator, first_line)
        return self._heads[first_line]

    def _check_size(self, first_line: int, width: int) -> None:
        """If the first lines suggest too many cells, all are counted, which is quicker than reading them."""
        first = next(self._slices(first_line, SLICE), "") if self._size > limits.CELLS else ""
        if first.count("\n") * width * self._size > limits.CELLS * len(first):
            limits.check_table_size(sum(text.count("\n") for text in self._slices(first_line, SLICE)), width)

    def blocks(self, first_line: int, width: int, pointed: Mask | None) -> Iterator[Block]:
        """All rows from this line on. See split_blocks for `pointed`."""
        if not self._glance:
            self._check_size(first_line, width)
        for number, text in enumerate(self._slices(first_line, SLICE)):
            if self.garbled_line is None and (place := text.find("\ufffd")) >= 0:
                self.garbled_line = first_line + text.count("\n", 0, place)
            share_read = 1.0 if self._glance else self._file.tell() / self._size
            for block in split_blocks(text, self.separator, first_line, width, pointed if number else None):
                progress.report(share_read)
                yield replace(block, share_read=share_read)
            if self._glance:
                return
            if number and not block.cells.dtype.is_float():
                pointed = None  # there are words, so further tries would be wasted
            # Only a quoted cell can span lines, so without one there is no need to count them.
            first_line = first_line + text.count("\n") if '"' in text else int(block.lines[-1]) + 1


def _ends_in_quotes(text: str, began_in_quotes: bool) -> bool:
    """A stray quote, as in 5" nail, would upset a count, so the last quote decides where it can."""
    if '"' not in text:
        return began_in_quotes
    text = text.replace('""', "")
    before, quote, after = text.rpartition('"')
    if quote and before[-1:].isalnum():
        return False
    if quote and after[:1].isalnum():
        return True
    return began_in_quotes != bool(text.count('"') % 2)


def _in_double_quotes(cell: re.Match[str]) -> str:
    """ARFF has single quotes and backslashes."""
    return '"' + re.sub(r"\\(.)", r"\1", cell[1]).replace('"', '""') + '"'


def _line(stream: io.TextIOWrapper) -> str:
    line = stream.readline(_LONGEST_LINE)
    if len(line) == _LONGEST_LINE:
        raise InputError(
            "A line of the file is over 32 MB long; a table has at most {limit:,} columns.",
            limit=limits.COLUMNS,
        )
    return line

"""CSV, TSV and aligned text, read a slice at a time."""

import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

import charset_normalizer

from ml_explorer.common import limits, progress
from ml_explorer.common.text import InputError
from ml_explorer.files.tables.grid import HEAD_ROWS, Block, Rows
from ml_explorer.files.tables.options import ImportOptions
from ml_explorer.files.tables.separator import choose_separator
from ml_explorer.files.tables.splitting import is_spaces, split_blocks, split_rows

SLICE = 4 << 20
_HEAD_CHARACTERS = 40_000
_LONGEST_LINE = 32 << 20
_LIKELY_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "cp1252"]
_WRAPPED_LINE = re.compile(r'^"((?:[^"\n]++|"")*+)"$', re.MULTILINE)
_WRAPPED_NAMES = re.compile(r'"[^\n]*[,;\t]"*[^\W\d]')
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


class TextGrid:
    def __init__(
        self, file: BinaryIO, options: ImportOptions, pasted: bool = False, glance: bool = False
    ) -> None:
        """With `glance`, only the start of the file is looked at."""
        self._file, self._glance = file, glance
        self._size = file.seek(0, io.SEEK_END)
        self._head_line = options.header_row or 1
        self.encoding = options.encoding or self._guess_encoding()
        self.garbled_line: int | None = None
        self._wrapped = False
        self._head = self._read_head()
        # Lines pasted into one column of a spreadsheet are saved with quotes round each.
        if _WRAPPED_NAMES.match(self._head) and not _WRAPPED_LINE.sub("", self._head).strip():
            self._wrapped = True
            self._head = self._read_head()
        if len(_CONTROL.findall(self._head)) > len(self._head) / 50:
            raise InputError(
                "The file is not a table that can be read: it holds binary data, or text in an unusual "
                "encoding (--encoding names one)."
            )
        given = "\t" if options.separator in ("\\t", "tab") else options.separator
        if given is not None and not is_spaces(given) and (len(given) != 1 or given in '"\r\n\0'):
            raise InputError("“{text}” cannot be the separator; give a single character.", text=given)
        self.separator: str | None = given or choose_separator(self._head, pasted)

    def _guess_encoding(self) -> str:
        found = charset_normalizer.from_bytes(
            self._first_accents(), cp_isolation=_LIKELY_ENCODINGS, threshold=100, preemptive_behaviour=False
        )
        # The ranking expects prose; among digits, a valid UTF-8 minus sign can lose to mojibake.
        best = next((match for match in found if "utf_8" in match.could_be_from_charset), found.best())
        return "utf_8" if best is None or "utf_8" in best.could_be_from_charset else best.encoding

    def _first_accents(self) -> bytes:
        """The first lines that are not ASCII, however far down."""
        self._file.seek(0)
        while piece := self._file.read(1 << 18):
            progress.report()
            if piece.startswith((b"\xff\xfe", b"\xfe\xff")):
                return piece[:4096]
            if not piece.isascii():
                lines = (piece + self._file.readline(_LONGEST_LINE)).splitlines(keepends=True)
                return b"".join(islice((line for line in lines if not line.isascii()), 200))
            if self._glance and self._file.tell() > 16 * SLICE:
                break
        return b""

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
            while text := stream.read(size):
                parts = [text, _line(stream)]
                quotes = sum(part.count('"') for part in parts if '"' in part)
                while quotes % 2 and len(parts) < 1000 and parts[-1]:
                    parts.append(_line(stream))
                    quotes += parts[-1].count('"')
                text = "".join(parts).removeprefix("\ufeff")
                if self._wrapped:
                    text = _WRAPPED_LINE.sub(lambda line: line[1].replace('""', '"'), text)
                yield text if text.endswith("\n") else text.rstrip("\x1a\0") + "\n"
        except UnicodeError:
            raise InputError("The file is not text in the encoding “{name}”.", name=self.encoding) from None
        finally:
            if not self._file.closed:
                stream.detach()

    def _read_head(self) -> str:
        lines: list[str] = []
        filled = length = 0
        for text in self._slices(self._head_line, _HEAD_CHARACTERS):
            for line in text[:-1].split("\n"):
                lines.append(line)
                filled, length = filled + bool(line), length + len(line)
                enough = filled >= HEAD_ROWS or (filled >= 12 and length > _HEAD_CHARACTERS)
                if enough or length > _LONGEST_LINE or len(lines) > 100 * HEAD_ROWS:
                    return "\n".join(lines) + "\n"
        return "\n".join(lines) + "\n"

    def first_lines(self, count: int) -> tuple[str, ...]:
        text = next(self._slices(1, _HEAD_CHARACTERS), "")
        return tuple(line[:1000] for line in text.split("\n")[:-1][:count])

    def head(self) -> Rows:
        return split_rows(self._head, self.separator or ",", self._head_line)

    def blocks(self, first_line: int, width: int) -> Iterator[tuple[Block, float]]:
        if not self._glance and self._size > limits.CELLS:
            limits.check_table_size(self._count_lines() - first_line + 1, width)
        for text in self._slices(first_line, SLICE // 8 if self._glance else SLICE):
            if self.garbled_line is None and (place := text.find("\ufffd")) >= 0:
                self.garbled_line = first_line + text.count("\n", 0, place)
            for block in split_blocks(text, self.separator or ",", first_line, width):
                yield block, self._file.tell() / self._size
            if self._glance:
                return
            # The last row of a block may span lines, or be left out; only then is counting needed.
            simple = (
                '"' not in text and not block.misfits and len(block.lines) and block.lines[0] == first_line
            )
            first_line = int(block.lines[-1]) + 1 if simple else first_line + text.count("\n")

    def _count_lines(self) -> int:
        self._file.seek(0)
        count = 0
        while piece := self._file.read(SLICE):
            progress.report()
            count += piece.count(b"\n") or piece.count(b"\r")
        return count


def _line(stream: io.TextIOWrapper) -> str:
    line = stream.readline(_LONGEST_LINE)
    if len(line) == _LONGEST_LINE:
        raise InputError(
            "A line of the file is over 32 MB long; a table has at most {limit:,} columns.",
            limit=limits.COLUMNS,
        )
    return line

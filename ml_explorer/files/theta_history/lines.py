"""Printed text as lines of entries, with the layout of numpy and of Octave undone."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import pairwise

from ml_explorer.common.text import InputError
from ml_explorer.files.theta_history.labels import NUMBER, Entry, named, read_line, role_of

_JOINED = "\v"  # stands for a line break inside one array, so that lines can still be counted
_COLUMN_VECTOR = re.compile(rf"\[(?:\[ *{NUMBER} *\][\s,]*)+\]", re.IGNORECASE)
_INNERMOST_ARRAY = re.compile(r"\[[^\[\]]*\]")
_BETWEEN_ROWS = re.compile(r"(?<=[\])])[, ]*(?=(?:array\()?[\[(])|;")
_LEFT_OUT = re.compile(r"^\s*\.\.\.,?\s*$|\d\.?,?\s+\.\.\.,?\s+[-\d]")
_COMMENT = re.compile(r"\s*(?:%|#(?!\d))")  # "#12" is a counter
_OCTAVE_FACTOR = re.compile(r"\s*(1\.?0*e[-+]?\d{1,3})\s*\*\s*")
_OCTAVE_COLUMNS = re.compile(r"\s*Columns? (\d{1,9})\b.*")


@dataclass
class Line:
    number: int  # from 1
    text: str
    entries: list[Entry]
    bare: bool  # it has no words of its own


@dataclass
class _Block:
    """Lines of bare numbers, under the words that came before them."""

    heading: list[str]
    lines: list[Line] = field(default_factory=list)
    factor: Decimal = Decimal(1)  # Octave prints a matrix as this times the numbers shown
    continued: int | None = None  # Octave prints wide matrices in parts; the line that the next one extends

    def add(self, line: Line) -> None:
        line.entries = [replace(entry, value=entry.value * self.factor) for entry in line.entries]
        if self.continued is not None and self.continued < len(self.lines):
            self.lines[self.continued].entries += line.entries
            self.continued += 1
        else:
            self.lines.append(line)

    @property
    def is_column(self) -> bool:
        return bool(self.lines) and all(len(line.entries) == 1 for line in self.lines)

    @property
    def _has_index(self) -> bool:
        """pandas numbers its rows in a first column that has no title."""
        if len(self.lines) < 2 or len(self.lines[0].entries) != len(self.heading) + 1 or not self.heading:
            return False
        firsts = [line.entries[0].value for line in self.lines]
        return all(each.as_tuple().exponent == 0 for each in firsts) and all(
            a < b for a, b in pairwise(firsts)
        )

    def labelled_lines(self, recurs: bool) -> list[Line]:
        """A column becomes one line if it is called θ, or if such columns are printed again and again."""
        lines = self.lines
        is_vector = any(role_of(word) in ("theta", "gradient") for word in self.heading)
        if self.is_column and (is_vector or recurs):
            lines = [replace(lines[0], entries=[line.entries[0] for line in lines])]
        heading = [word for word in self.heading if role_of(word) != "step"]
        titles = ["step", *self.heading] if self._has_index else self.heading
        for line in lines:
            values = [entry.value for entry in line.entries]
            line.entries = named(titles if len(titles) == len(values) else heading, values)
        return lines


def _with_arrays_joined(text: str) -> str:
    """numpy prints a column vector, or a long row, over several lines."""
    text = _COLUMN_VECTOR.sub(lambda found: "[" + re.sub(r"[\[\]]", " ", found[0]) + "]", text)
    return _INNERMOST_ARRAY.sub(lambda found: found[0].replace("\n", _JOINED), text)


def _numbered(text: str) -> list[tuple[int, str]]:
    plain = "\n".join(unicodedata.normalize("NFKC", text).replace("−", "-").splitlines())
    numbered = []
    number = 1
    for line in _with_arrays_joined(plain).split("\n"):
        if _LEFT_OUT.search(line):
            raise InputError(
                "Line {line} has “...” where numpy left steps out. Save them with np.savetxt.", line=number
            )
        if not _COMMENT.match(line):
            numbered.append((number, line))
        number += 1 + line.count(_JOINED)
    return numbered


def lines_of(text: str) -> list[Line]:
    """Every line that has numbers on it."""
    block = _Block([])
    parts: list[Line | _Block] = [block]
    for number, line in _numbered(text):
        if factor := _OCTAVE_FACTOR.fullmatch(line):
            block.factor = Decimal(factor[1]).normalize()
            continue
        if columns := _OCTAVE_COLUMNS.fullmatch(line):
            block.continued = None if columns[1] == "1" else 0
            continue
        for piece in _BETWEEN_ROWS.split(line):
            entries, heading = read_line(piece)
            if heading or any(entry.name or entry.role for entry in entries):
                block = _Block(heading)
                parts += [Line(number, piece, entries, bare=False), block]
            elif entries:
                block.add(Line(number, piece, entries, bare=True))

    heights = [len(part.lines) for part in parts if isinstance(part, _Block) and part.is_column]
    recurs = len(heights) > 1 and len(set(heights)) == 1
    lines: list[Line] = []
    for part in parts:
        lines += part.labelled_lines(recurs) if isinstance(part, _Block) else [part]
    for each in lines:
        each.entries = [entry for entry in each.entries if entry.role != "other"]
    return [each for each in lines if each.entries]

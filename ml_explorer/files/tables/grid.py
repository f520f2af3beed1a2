"""Cells as text, in the shape that every kind of file is brought to."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np
import polars as pl

from ml_explorer.common.arrays import Floats, Ints, Mask

HEAD_ROWS = 1000
BLOCK_CELLS = 500_000
PREVIEW_LINES = 2000


@dataclass(frozen=True)
class Layout:
    """Where a table lies in its grid. Lines count from 1, and places of columns from 0."""

    width: int
    first_line: int
    header_line: int = 0
    names: list[str] | None = None
    texts: Collection[int] = ()  # the places that the file declares to hold categories
    target: int | None = None  # likewise


@dataclass(frozen=True)
class Block:
    """Consecutive rows of one width."""

    cells: pl.Series  # column after column
    lines: Ints  # each row's line in the file, from 1
    typed: Mask | None = None  # cells that the file stores as numbers, whose point is beyond doubt
    misfits: dict[int, str] = field(default_factory=dict)  # by line, the rows that were cut or padded
    closed_up: tuple[int, ...] = ()  # lines that fit once their empty cells were dropped

    def at(self, rows: Ints, columns: Ints) -> list[str]:
        return self.cells.gather(columns * len(self.lines) + rows).fill_null("").to_list()


@dataclass(frozen=True)
class Rows:
    """Consecutive rows of any lengths."""

    cells: pl.Series  # row after row
    counts: Ints
    lines: Ints
    typed: Mask | None = None

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    def row(self, index: int) -> list[str]:
        return self.cells.slice(int(self.starts[index]), int(self.counts[index])).fill_null("").to_list()

    def per_row(self, amounts: Mask | Ints) -> Floats:
        """The sum over each row of an amount for each cell."""
        owners = np.repeat(np.arange(len(self.counts)), self.counts)
        return np.bincount(owners, amounts, len(self.counts)).astype(np.float64)

    def part(self, first: int, count: int) -> "Rows":
        counts, lines = self.counts[first : first + count], self.lines[first : first + count]
        return Rows(self.cells.slice(int(self.starts[first]), int(counts.sum())), counts, lines)

    def block(self, width: int, rows: Ints) -> Block:
        """These rows, cut or padded to `width`."""
        across = np.arange(width)[:, None]
        inside = (across < self.counts[rows]).ravel()
        places = np.where(inside, (across + self.starts[rows]).ravel(), len(self.cells))
        padded = pl.concat([self.cells, pl.Series([None], dtype=pl.String)], rechunk=True)
        typed = None if self.typed is None else np.append(self.typed, False)[places]
        return Block(padded.gather(places), self.lines[rows], typed)


class Grid(Protocol):
    separator: str | None  # None where cells need no splitting

    def first_lines(self) -> tuple[str, ...]:
        """For the preview."""

    def head(self, first_line: int) -> Rows:
        """The first rows from this line on."""

    def blocks(self, first_line: int, width: int) -> Iterator[tuple[Block, float]]:
        """All rows from this line on, each time with the share of the file that is done."""


def quoted(text: str, most: int = 60) -> str:
    """A user's text, short enough for a sentence."""
    text = " ".join(text[: 20 * most].split())
    return text if len(text) <= most else text[:most] + "…"


def quoted_row(cells: list[str]) -> str:
    return quoted(" ".join(cells))

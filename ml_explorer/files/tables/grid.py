"""The shapes in which cells are handed on."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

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
    stored: Collection[int] = ()  # the places where a workbook or frame holds fractions as numbers


@dataclass(frozen=True)
class Block:
    """Consecutive rows of one width."""

    cells: pl.Series  # column after column
    lines: Ints  # each row's line in the file, from 1
    misfits: dict[int, str] = field(default_factory=dict)  # by line, the rows that were cut or padded
    closed_up: tuple[int, ...] = ()  # lines that fit once their empty cells were dropped
    share_read: float = 1.0  # of the whole source, up to about the end of this block

    def row(self, index: int) -> list[str]:
        return self.cells.gather(np.arange(index, len(self.cells), len(self.lines))).fill_null("").to_list()

    def column(self, place: int) -> pl.Series:
        """Gathered, since a slice would keep the whole block in memory."""
        return self.cells.gather(place * len(self.lines) + np.arange(len(self.lines)))


@dataclass(frozen=True)
class Rows:
    """Consecutive rows of any lengths."""

    cells: pl.Series  # row after row
    counts: Ints
    lines: Ints

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    def row(self, index: int) -> list[str]:
        return self.cells.slice(int(self.starts[index]), int(self.counts[index])).fill_null("").to_list()

    def per_row(self, amounts: Mask | Ints) -> Floats:
        """The sum over each row of an amount for each cell."""
        owners = np.repeat(np.arange(len(self.counts)), self.counts)
        return np.bincount(owners, amounts, len(self.counts)).astype(np.float64)

    def block(self, width: int, rows: Ints) -> Block:
        """These rows, cut or padded to `width`."""
        across = np.arange(width)[:, None]
        inside = (across < self.counts[rows]).ravel()
        places = np.where(inside, (across + self.starts[rows]).ravel(), len(self.cells))
        padded = pl.concat([self.cells, pl.Series([None], dtype=pl.String)], rechunk=True)
        return Block(padded.gather(places), self.lines[rows])


def quoted(text: str, most: int = 60) -> str:
    """A user's text, short enough for a sentence."""
    text = " ".join(text[: 20 * most].split())
    return text if len(text) <= most else text[:most] + "…"


def quoted_row(cells: list[str]) -> str:
    return quoted(" ".join(cells))

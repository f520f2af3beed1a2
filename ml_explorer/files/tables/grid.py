"""Cells as text, in the shape that every kind of file is brought to."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import polars as pl

from ml_explorer.common.arrays import Ints, Mask

HEAD_ROWS = 1000
BLOCK_CELLS = 500_000


@dataclass(frozen=True)
class Block:
    """Consecutive rows of one width."""

    cells: pl.Series  # column after column
    lines: Ints  # each row's line in the file, from 1
    typed: Mask | None = None  # cells that the file stores as numbers, whose point is beyond doubt
    misfits: tuple[tuple[int, str], ...] = ()  # line and text of rows left out for their length

    def at(self, rows: Ints, columns: Ints) -> list[str]:
        return self.cells.gather(columns * len(self.lines) + rows).fill_null("").to_list()


@dataclass(frozen=True)
class Rows:
    """Consecutive rows of any lengths."""

    cells: pl.Series  # row after row
    counts: Ints
    lines: Ints
    typed: Mask | None = None

    @property
    def starts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    def row(self, index: int) -> list[str]:
        return self.cells.slice(int(self.starts[index]), int(self.counts[index])).fill_null("").to_list()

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

    def head(self) -> Rows:
        """The first rows, from the header row on if the user named one."""

    def blocks(self, first_line: int, width: int) -> Iterator[tuple[Block, float]]:
        """All rows from this line on, each time with the share of the file that is done."""


def quoted(text: str, most: int = 60) -> str:
    """A user's text, short enough for a sentence."""
    text = " ".join(text[: 20 * most].split())
    return text if len(text) <= most else text[:most] + "…"


def quoted_row(cells: list[str]) -> str:
    return quoted(" ".join(cells))

"""Lines of text into cells. Polars does it wherever it can, since it lets go of the GIL."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl

from ml_explorer.common.arrays import Mask
from ml_explorer.files.tables.grid import BLOCK_CELLS, Block, Rows, quoted_row

_CELL_BETWEEN_SPACES = {" ": r'"(?:[^"]|"")*"|[^ \t\u3000]+', "  ": r"[^ \t]+(?: [^ \t]+)*"}
_QUOTED_MISFITS = 20
_WIDEST_FRAME = 300  # beyond this, a polars column for each costs more than the cells do


def is_spaces(separator: str | None) -> bool:
    return separator in _CELL_BETWEEN_SPACES


def split_rows(text: str, separator: str, first_line: int) -> Rows:
    """`text` holds whole lines, each ending in a line feed."""
    if '"' in text and not is_spaces(separator):
        return _split_quoted(text, separator, first_line)
    lines = pl.Series([text[:-1]]).str.split("\n").explode(empty_as_null=False)
    if is_spaces(separator):
        rows = lines.str.extract_all(_CELL_BETWEEN_SPACES[separator])
    else:
        rows = lines.str.split(separator)
    cells = rows.explode(empty_as_null=False)
    if '"' in text:
        cells = cells.str.strip_prefix('"').str.strip_suffix('"').str.replace_all('""', '"', literal=True)
    return Rows(cells, rows.list.len().to_numpy().astype(np.intp), first_line + np.arange(len(rows)))


def _split_quoted(text: str, separator: str, first_line: int) -> Rows:
    lines = [line + "\n" for line in text[:-1].split("\n")]
    cells: list[str] = []
    counts = []
    starts = []
    for start, row in _records(lines, separator, padded=f'{separator} "' in text):
        cells += row
        counts.append(len(row))
        starts.append(first_line + start)
    return Rows(pl.Series(cells, dtype=pl.String), np.array(counts, np.intp), np.array(starts, np.intp))


def _records(lines: list[str], separator: str, padded: bool) -> Iterator[tuple[int, list[str]]]:
    """A quote that never closes properly spoils its own line only, not the rows after it."""
    mark = re.escape(separator)
    lenient_cell = re.compile(rf' *"((?:[^"]|"")*)" *{mark}|([^{mark}]*){mark}')
    start = 0
    while start < len(lines):
        base = start
        rest = map(lines.__getitem__, range(base, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=padded, strict=True)
        try:
            for row in reader:
                end = base + reader.line_num
                if end > start + 1 and _are_whole_rows(lines[start:end], separator, len(row)):
                    raise csv.Error
                yield start, row
                start = end
        except csv.Error:
            found = lenient_cell.findall(lines[start][:-1] + separator)
            yield start, [inner.replace('""', '"') or bare for inner, bare in found]
            start += 1


def _are_whole_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether two stray quotes, such as ditto marks, only seem to join these lines into one cell."""
    rows = [line[:-1].split(separator) for line in lines]
    return all(len(row) == width for row in rows) and (width > 2 or '"' in rows[0])


def split_blocks(
    text: str, separator: str, first_line: int, width: int, pointed: Mask | None
) -> Iterator[Block]:
    """Cells come as floats if the `pointed` columns hold bare numbers, and the others integers."""
    if block := _split_regular(text, separator, first_line, width, pointed):
        yield block
        return
    rows = split_rows(text, separator, first_line)
    unfit = closed_up = np.zeros(len(rows.counts), bool)
    if is_spaces(separator):
        # With no separator to mark a gap, nothing tells which cell of a short row is absent.
        unfit = (rows.counts != width) & (rows.counts > 0)
    elif (rows.counts > width).any():
        filled = (rows.cells.str.strip_chars() != "").to_numpy()
        beyond = np.arange(len(filled)) - np.repeat(rows.starts, rows.counts) >= width
        unfit = rows.per_row(filled & beyond) > 0
        closed_up = unfit & (rows.per_row(filled) == width)  # as with a doubled tab
        cells = rows.cells.filter(filled | ~np.repeat(closed_up, rows.counts))
        rows = Rows(cells, np.where(closed_up, width, rows.counts), rows.lines)
    misfits = dict.fromkeys(rows.lines[unfit & ~closed_up].tolist(), "")
    for row in np.flatnonzero(unfit & ~closed_up)[:_QUOTED_MISFITS].tolist():
        misfits[int(rows.lines[row])] = quoted_row(rows.row(row))
    step = max(2 * BLOCK_CELLS // width, 1)
    every_row = np.arange(len(rows.lines))
    first = rows.block(width, every_row[:step])
    yield replace(first, misfits=misfits, closed_up=tuple(rows.lines[closed_up].tolist()))
    for start in range(step, len(every_row), step):
        yield rows.block(width, every_row[start : start + step])


def _split_regular(
    text: str, separator: str, first_line: int, width: int, pointed: Mask | None
) -> Block | None:
    """None unless every line is one row of at most `width` cells."""
    if is_spaces(separator) or not separator.isascii() or width > _WIDEST_FRAME:
        return None
    if '"' in text and f'{separator} "' in text:
        return None
    # A header of our own fixes the width, whatever the first line holds.
    names = [f"c{place}" for place in range(width)]
    data = (separator.join(names) + "\n").encode() + text.encode()
    count = int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))) - 1
    if count * width > 2 * len(data) + BLOCK_CELLS:
        return None
    attempts: list[list[type[pl.DataType]]] = [[pl.String] * width]
    if pointed is not None:
        attempts.insert(0, [pl.Float64 if has_point else pl.Int64 for has_point in pointed])
    for types in attempts:
        with suppress(pl.exceptions.PolarsError):
            frame = pl.read_csv(data, separator=separator, schema=dict(zip(names, types, strict=True)))
            cells = pl.concat(frame.cast({pl.Int64: pl.Float64}).get_columns(), rechunk=False)
            if frame.height == count and (cells.dtype == pl.String or cells.is_finite().all()):
                return Block(cells, first_line + np.arange(count))
    return None

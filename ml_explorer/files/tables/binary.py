"""Workbooks, Parquet and .mat files, as the child process unpacks them."""

import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from ml_explorer.common import limits
from ml_explorer.common.text import InputError, listed
from ml_explorer.files.tables.child import unpacked
from ml_explorer.files.tables.grid import HEAD_ROWS, PREVIEW_LINES, Block, Rows
from ml_explorer.files.tables.memory import from_frame
from ml_explorer.files.tables.options import Findings
from ml_explorer.model.data.dataset import Dataset, name_key

# The memory that unpacking may take. A sheet is laid out whole, so one far cell would take gigabytes.
_MOST_BYTES = 3 * limits.FILE_BYTES
_WORKBOOK_BYTES, _BYTES_PER_WORKBOOK_BYTE = 300 << 20, 20


class SheetGrid:
    separator: str | None = None

    def __init__(self, name: str, sheets: tuple[str, ...], slices: Iterator[Any]) -> None:
        self.name, self.sheets = name, sheets
        self._slices: list[Rows] = []
        self._height = 0
        for texts, typed, counts in slices:
            lines = self._height + 1 + np.arange(len(counts))
            self._height += len(counts)
            limits.check_table_size(self._height, max(counts))
            cells = pl.Series(texts, dtype=pl.String)
            self._slices.append(Rows(cells, np.array(counts), lines, np.frombuffer(typed, np.bool_)))

    def first_lines(self) -> tuple[str, ...]:
        return tuple("\t".join(rows.row(row)) for rows in self._slices for row in range(len(rows.lines)))

    def head(self, first_line: int) -> Rows:
        for rows in self._slices:
            filled = np.flatnonzero(
                (rows.per_row((rows.cells != "").to_numpy()) > 0) & (rows.lines >= first_line)
            )
            if len(filled):
                return rows.part(int(filled[0]), HEAD_ROWS)
        raise InputError("The table is empty.")

    def blocks(self, first_line: int, width: int) -> Iterator[tuple[Block, float]]:
        for rows in self._slices:
            if len(wanted := np.flatnonzero(rows.lines >= first_line)):
                yield rows.block(width, wanted), int(rows.lines[-1]) / self._height


def sheets_of(path: Path, wanted: str | None, glance: bool) -> Iterator[SheetGrid]:
    """The wanted sheet, or else each visible one in turn."""
    size = path.stat().st_size
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    limits.check_unpacked_size(size)
    most_bytes = min(_WORKBOOK_BYTES + _BYTES_PER_WORKBOOK_BYTE * size, _MOST_BYTES)
    damaged = InputError("The file is a damaged workbook, or an archive that is not a workbook.")
    large = InputError("A sheet spans more cells than the limit. Delete any that lie far from the table.")

    def unpack(name: str | None) -> tuple[dict[str, bool], Iterator[Any]]:
        job = ("sheet", str(path), name, PREVIEW_LINES if glance else None)
        results = unpacked(job, most_bytes, damaged, large)
        return next(results), results

    visible, slices = unpack(wanted)
    names = [name for name in visible if visible[name]] or list(visible)
    if wanted is not None:
        names = [wanted] if wanted in visible else [n for n in visible if name_key(n) == name_key(wanted)][:1]
        if not names:
            raise InputError(
                "There is no sheet “{name}”. The sheets are {names}.", name=wanted, names=listed(visible)
            )
    for name in names:
        already_unpacked = name == (names[0] if wanted is None else wanted)
        yield SheetGrid(name, tuple(visible), slices if already_unpacked else unpack(name)[1])


def read_parquet(path: Path, findings: Findings, glance: bool) -> Dataset:
    damaged = InputError("The Parquet file is damaged or encrypted.")
    with tempfile.TemporaryDirectory() as folder:
        arrow = Path(folder, "table.arrow")
        job = ("parquet", str(path.absolute()), str(arrow), limits.CELLS, PREVIEW_LINES if glance else None)
        (shape,) = unpacked(job, _MOST_BYTES, damaged, _too_large())
        limits.check_table_size(*shape)
        frame = pl.read_ipc(arrow.read_bytes())
    # A long text that is stored once may stand in every row.
    texts = [cells for cells in frame if cells.dtype == pl.String]
    limits.check_unpacked_size(sum(int(cells.str.len_bytes().cast(pl.Int64).sum()) for cells in texts))
    return from_frame(frame, findings)


def mat_variables(path: Path) -> dict[str, Any]:
    damaged = InputError("The file “{name}” is damaged.", name=path.name)
    return dict(unpacked(("mat", str(path)), _MOST_BYTES, damaged, _too_large()))


def _too_large() -> InputError:
    return InputError("The file is damaged, or unpacks to more than the limit of 2 GB.")

"""Sheets of xlsx, xls and ods files."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, BinaryIO

import numpy as np
import polars as pl
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ml_explorer.common import limits
from ml_explorer.common.text import InputError, listed
from ml_explorer.files.tables.grid import HEAD_ROWS, Block, Rows
from ml_explorer.files.tables.unpacked import check_archive, check_xls
from ml_explorer.model.data.dataset import name_key

_SLICE_CELLS = 20_000  # cells pass through Python here, so slices are short


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except PasswordError:
        raise InputError("The workbook is protected by a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError):
        raise InputError("The file is a damaged workbook, or an archive that is not a workbook.") from None


class Workbook:
    def __init__(self, file: BinaryIO, zipped: bool) -> None:
        with _refusing_damage():
            (check_archive if zipped else check_xls)(file)
            file.seek(0)
            self._book = CalamineWorkbook.from_filelike(file)
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in sheets)
        self.visible = tuple(sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible)

    def named(self, wanted: str) -> str:
        for name in sorted(self.sheets, key=lambda name: name != wanted):
            if name_key(name) == name_key(wanted):
                return name
        raise InputError(
            "There is no sheet “{name}”. The sheets are {names}.", name=wanted, names=listed(self.sheets)
        )

    def grid(self, name: str, header_row: int | None, glance: bool) -> "SheetGrid":
        with _refusing_damage():
            return SheetGrid(
                self._book.get_sheet_by_name(name, load_merged_cells=False), header_row or 1, glance
            )


class SheetGrid:
    separator: str | None = None

    def __init__(self, sheet: CalamineSheet, head_line: int, glance: bool) -> None:
        limits.check_table_size(sheet.height, sheet.width)
        self._sheet, self._head_line, self._glance = sheet, head_line, glance
        self._height = sheet.end[0] + 1 if sheet.end else 0

    def _slices(self, first_line: int, step: int) -> Iterator[Rows]:
        if not self._height:
            return
        rows: Iterator[Any] = islice(self._sheet.iter_rows(preserve_errors=True), first_line - 1, None)
        while some := list(islice(rows, step)):
            cells = list(chain.from_iterable(some))
            typed = np.array([type(cell) is float for cell in cells], np.bool_)
            texts = pl.Series(list(map(_text, cells)), dtype=pl.String)
            yield Rows(texts, np.array(list(map(len, some))), first_line + np.arange(len(some)), typed)
            first_line += len(some)

    def _step(self) -> int:
        return max(_SLICE_CELLS // max(self._sheet.width, 1), 12)

    def first_lines(self, count: int) -> tuple[str, ...]:
        rows = next(self._slices(1, count), None)
        return tuple("\t".join(rows.row(row))[:1000] for row in range(len(rows.lines))) if rows else ()

    def head(self) -> Rows:
        top = self._sheet.start[0] + 1 if self._sheet.start and self._head_line == 1 else self._head_line
        nothing = np.empty(0, np.intp)
        empty = Rows(pl.Series([], dtype=pl.String), nothing, nothing)
        return next(self._slices(top, min(self._step(), HEAD_ROWS)), empty)

    def blocks(self, first_line: int, width: int) -> Iterator[tuple[Block, float]]:
        for rows in islice(self._slices(first_line, self._step()), 1 if self._glance else None):
            yield rows.block(width, np.arange(len(rows.lines))), int(rows.lines[-1]) / self._height


def _text(cell: Any) -> str:
    if type(cell) is float:
        return repr(cell).removesuffix(".0")
    return "#N/A" if type(cell) is CellError else str(cell).removesuffix(" 00:00:00")

"""Opens a source, tells its kind by its first bytes, and leads it through the rules."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ml_explorer.common import limits, progress
from ml_explorer.common.text import InputError, Message, listed
from ml_explorer.files.tables.body import data_rows
from ml_explorer.files.tables.columns import Findings, type_columns
from ml_explorer.files.tables.grid import Grid
from ml_explorer.files.tables.header import find_layout
from ml_explorer.files.tables.memory import finished
from ml_explorer.files.tables.options import Ambiguous, ImportOptions, Preview
from ml_explorer.files.tables.scan import Scan
from ml_explorer.files.tables.text_grid import TextGrid
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset

PREVIEW_ROWS = 50


class Reading:
    """One attempt to read a table. What it learns before a refusal still serves the preview."""

    def __init__(self, options: ImportOptions, glance: bool = False) -> None:
        self._given, self._glance = options, glance
        self._findings = Findings(options)
        self._sheets: tuple[str, ...] = ()
        self._lines: tuple[str, ...] = ()

    def file(self, source: Path | str) -> Dataset:
        path = Path(source)
        with _refusing_failures(path.name), _opened(path) as file:
            start = file.read(8)
            if start.startswith(b"PAR1") and not start[4:].isalnum():
                from ml_explorer.files.tables.parquet import read_parquet

                return read_parquet(file, path.name, self._given, PREVIEW_ROWS if self._glance else None)
            if start.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")):
                return self._workbook(file, path.name, zipped=start.startswith(b"PK"))
            return self._text(TextGrid(file, self._given, glance=self._glance), path.name)

    def pasted(self, text: str) -> Dataset:
        with _refusing_failures(""):
            file = io.BytesIO(text.encode(errors="replace"))
            return self._text(TextGrid(file, self._given.but(encoding="utf_8"), True, self._glance), "")

    def preview(self, source: Path | str, pasted: bool) -> Preview:
        data, problem = None, None
        try:
            data = _first_rows(self.pasted(str(source)) if pasted else self.file(source))
        except InputError as error:
            problem = error
        return Preview(self._findings.options, self._sheets, data, self._lines, problem)

    def _text(self, grid: TextGrid, name: str) -> Dataset:
        self._findings.options = self._given.but(encoding=grid.encoding, separator=grid.separator)
        if self._glance:
            self._lines = grid.first_lines(PREVIEW_ROWS)
        data = self._table(grid, name)
        if grid.garbled_line is None:
            return data
        note = Message(
            "Line {line} has characters that are not valid in the encoding {name}; --encoding names another.",
            line=grid.garbled_line,
            name=grid.encoding,
        )
        return replace(data, notes=(*data.notes, note))

    def _workbook(self, file: BinaryIO, name: str, zipped: bool) -> Dataset:
        """Reads the chosen sheet, or else the first with a table to fit, or else the first with numbers."""
        from ml_explorer.files.tables.workbook import Workbook

        book = Workbook(file, zipped)
        self._sheets = book.sheets
        chosen = self._given.sheet
        refusals, meagre = [], []
        for sheet in (book.visible or book.sheets) if chosen is None else [book.named(chosen)]:
            self._findings = Findings(self._given.but(sheet=sheet))
            grid = book.grid(sheet, self._given.header_row, self._glance)
            if self._glance:
                self._lines = grid.first_lines(PREVIEW_ROWS)
            if chosen is None and len(book.sheets) > 1:
                others = listed(other for other in book.sheets if other != sheet)
                self._findings.notes.append(
                    Message(
                        "The sheet “{name}” was read. The workbook also has {names}.",
                        name=sheet,
                        names=others,
                    )
                )
            try:
                data = self._table(grid, name)
                if len(data) > 2 and sum(c.kind != "text" and not c.identifier for c in data.columns) > 1:
                    return data
                meagre.append((data, self._findings, self._lines))
            except Ambiguous:
                raise
            except InputError as error:
                refusals.append((error, self._findings, self._lines))
        if meagre:
            data, self._findings, self._lines = meagre[0]
            return data
        if not refusals:
            raise InputError("The table is empty.")
        refusal, self._findings, self._lines = refusals[0]
        raise refusal

    def _table(self, grid: Grid, name: str) -> Dataset:
        findings = self._findings
        layout = find_layout(grid, self._given.header_row)
        findings.options = findings.options.but(header_row=layout.header_line)
        findings.notes += layout.notes
        scan = Scan(lambda: grid.blocks(layout.first_line, layout.width), layout.width, self._given.decimal)
        keep = data_rows(scan, layout.names, findings.notes)
        if not keep.any():
            raise InputError("The table has a header but no rows of data.")
        about_layout = len(findings.notes)
        columns = type_columns(scan, keep, layout.names, grid.separator, findings)
        findings.notes[:] = (
            findings.notes[about_layout:] + findings.notes[:about_layout]
        )  # what costs data first
        progress.report(1.0)
        return finished(list(columns.values()), name, findings.notes)


def _opened(path: Path) -> BinaryIO:
    if path.is_dir():
        raise InputError("“{path}” is a folder, not a table.", path=path)
    if not path.exists():
        raise InputError("There is no file “{path}”.", path=path)
    if not path.is_file():
        raise InputError("“{path}” is not an ordinary file. Save the table to a file first.", path=path)
    size = path.stat().st_size
    limits.check_file_size(size)
    if not size:
        raise InputError("The file “{name}” is empty.", name=path.name)
    return path.open("rb")


@contextmanager
def _refusing_failures(name: str) -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):
            yield
    except OSError as error:
        raise InputError(
            "The file “{name}” cannot be read: {why}.", name=name, why=error.strerror or error
        ) from None
    except MemoryError:
        raise InputError("There is not enough memory to read the table.") from None
    except BaseException as error:
        # Each Rust library panics with a class of its own, which is no Exception and cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise InputError("The file “{name}” is damaged.", name=name) from None


def _first_rows(data: Dataset) -> Dataset:
    columns = tuple(
        Column.of(column.name, column.values[:PREVIEW_ROWS], column.kind, column.labels, column.identifier)
        for column in data.columns
    )
    return replace(data, columns=columns)

"""Opens a source, tells its kind by its first bytes, and leads it through the rules."""

import io
import tempfile
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
from polars.exceptions import PanicException

from ml_explorer.common import limits, progress
from ml_explorer.common.reasons import reason
from ml_explorer.common.text import InputError, Message
from ml_explorer.files.tables import kinds
from ml_explorer.files.tables.body import data_rows
from ml_explorer.files.tables.columns import type_columns
from ml_explorer.files.tables.declared import declared_layout
from ml_explorer.files.tables.grid import PREVIEW_LINES
from ml_explorer.files.tables.header import find_layout
from ml_explorer.files.tables.memory import finished
from ml_explorer.files.tables.options import ENCODINGS, Findings, ImportOptions, Source
from ml_explorer.files.tables.scan import Scan
from ml_explorer.files.tables.text_grid import TextGrid
from ml_explorer.model.data.dataset import Dataset


class Reading:
    """One attempt to read a table. With `glance`, only its start is looked at."""

    def __init__(self, source: Source, options: ImportOptions, glance: bool = False) -> None:
        self.source = source
        self.given = options
        self.glance = glance
        self.findings = Findings(options, source)

    def read(self) -> Dataset:
        name = self.source.name if isinstance(self.source, Path) else ""
        try:
            with np.errstate(all="ignore"):
                if isinstance(self.source, Path):
                    data = self._file(self.source)
                else:
                    data = self._text(io.BytesIO(self.source.encode(errors="replace")), pasted=True)
        except OSError as error:
            raise InputError(
                "The file “{name}” cannot be read: {why}.", name=name, why=reason(error)
            ) from None
        except MemoryError:
            raise InputError("There is not enough memory to read the table.") from None
        except PanicException:
            raise InputError("The file “{name}” is damaged.", name=name) from None
        progress.report(1.0)
        return replace(data, name=name)

    def preview(self) -> Findings:
        try:
            self.findings.data = self.read()
        except InputError as error:
            self.findings.problem = error
        return self.findings

    def _file(self, path: Path, unpacked: bool = False) -> Dataset:
        _check_path(path)
        kind = kinds.kind_of(path)
        if kind in ("gzip", "zip"):
            if unpacked:
                raise InputError("The archive holds another archive. Unpack it first.")
            with tempfile.TemporaryDirectory() as folder:
                return self._file(kinds.unpack(path, kind, Path(folder)), unpacked=True)
        if kind == "text":
            with path.open("rb") as file:
                return self._text(file)
        return self._binary(path, kind)

    def _binary(self, path: Path, kind: str) -> Dataset:
        from ml_explorer.files.tables import binary  # text need not wait for what watches a child process

        if kind == "workbook":
            text, stored = binary.sheet_text(path, self.findings, self.glance)
            as_tsv = self.given.but(encoding="utf_8", separator="\t")
            return self._table(TextGrid(io.BytesIO(text.encode()), as_tsv, glance=self.glance), stored)
        if kind == "parquet":
            return binary.read_parquet(path, self.findings, self.glance)
        return binary.read_mat(path, self.findings)

    def _text(self, file: BinaryIO, pasted: bool = False) -> Dataset:
        grid = TextGrid(file, self.given, pasted, self.glance)
        self.findings.decided |= {"encoding": grid.encoding, "separator": grid.separator}
        data = self._table(grid)
        name = ENCODINGS.get(grid.encoding, grid.encoding)
        change = Message("Change the encoding…")
        if grid.garbled_line is not None:
            doubt = Message(
                "Line {line} has characters that are not valid in the encoding {name}.",
                line=grid.garbled_line,
                name=grid.encoding,
            )
        elif not self.given.encoding and not grid.encoding.startswith("utf"):
            doubt = Message("The encoding was guessed to be {name}.", name=name)
        else:
            return data
        doubt.hint = Message("--encoding names another.")
        self.findings.offer(doubt, change, asks="encoding")
        return replace(data, notes=(self.findings.notes[-1], *data.notes))

    def _table(self, grid: TextGrid, stored: Collection[int] = ()) -> Dataset:
        findings = self.findings
        kept_lines = self.given.keep_lines
        if self.glance:
            findings.lines = grid.first_lines()
        declared = declared_layout(grid) if self.given.header_row is None else None
        layout = replace(declared or find_layout(grid, findings), stored=stored)
        findings.decided["header_row"] = layout.header_line
        first_line = min((layout.first_line, *kept_lines))
        scan = Scan(partial(grid.blocks, first_line, layout.width), layout.width, self.given)
        last_line = int(scan.lines.max(initial=layout.first_line - 1))
        if not self.glance and (line := max((0, *kept_lines, *self.given.skip_lines))) > last_line:
            raise InputError("There is no line {line}; the last is {last}.", line=line, last=last_line)
        keep = data_rows(scan, layout, findings)
        if self.glance:
            findings.kept = dict.fromkeys(range(1, min(layout.first_line, PREVIEW_LINES)), False)
            findings.kept |= zip(scan.lines[:PREVIEW_LINES].tolist(), keep.tolist(), strict=False)
        if not keep.any():
            raise InputError("The table has a header but no rows of data.")
        about_layout, findings.notes = findings.notes, []  # what costs data comes first
        data = finished(type_columns(scan, keep, layout, grid.separator, findings), findings)
        return replace(data, notes=(*data.notes, *about_layout))


def _check_path(path: Path) -> None:
    if path.is_dir():
        raise InputError("“{path}” is a folder, not a table.", path=path)
    if not path.exists():
        raise InputError("There is no file “{path}”.", path=path)
    if not path.is_file():
        raise InputError("“{path}” is not an ordinary file. Save the table to a file first.", path=path)
    limits.check_file_size(path.stat().st_size)
    if not path.stat().st_size:
        raise InputError("The file “{name}” is empty.", name=path.name)

"""Workbooks, Parquet and .mat files, as the child process unpacks them."""

import tempfile
import zipfile
from pathlib import Path

import numpy as np
import polars as pl

from ml_explorer.common import limits
from ml_explorer.common.text import InputError, Message, listed
from ml_explorer.files.tables.child import unpacked
from ml_explorer.files.tables.grid import PREVIEW_LINES
from ml_explorer.files.tables.memory import from_columns, from_object
from ml_explorer.files.tables.options import Findings
from ml_explorer.model.data.dataset import Dataset

# The memory that unpacking may take. A sheet is laid out whole, so one far cell would take gigabytes.
_MOST_BYTES = 3 * limits.FILE_BYTES
_WORKBOOK_BYTES = 300 << 20
_BYTES_PER_WORKBOOK_BYTE = 20


def sheet_text(path: Path, findings: Findings, glance: bool) -> tuple[str, set[int]]:
    """The chosen or likeliest sheet as TSV, and the places of the columns that store fractions."""
    size = path.stat().st_size
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    limits.check_unpacked_size(size)
    most_bytes = min(_WORKBOOK_BYTES + _BYTES_PER_WORKBOOK_BYTE * size, _MOST_BYTES)
    damaged = InputError("The file is a damaged workbook, or an archive that is not a workbook.")
    large = InputError("A sheet spans more cells than the limit. Delete any that lie far from the table.")
    wanted = findings.given.sheet
    job = ("sheet", str(path), wanted, PREVIEW_LINES if glance else None)
    names, name, text, stored = unpacked(job, most_bytes, damaged, large)
    findings.sheets = tuple(names)
    findings.decided["sheet"] = name
    if name is None and wanted is not None:
        raise InputError(
            "There is no sheet “{name}”. The sheets are {names}.", name=wanted, names=listed(names)
        )
    if wanted is None and len(names) > 1:
        others = listed(other for other in names if other != name)
        note = Message("The sheet “{name}” was read. The workbook also has {names}.", name=name, names=others)
        findings.offer(note, Message("Choose a sheet…"), asks="sheet")
    return text, stored


def read_parquet(path: Path, findings: Findings, glance: bool) -> Dataset:
    damaged = InputError("The Parquet file is damaged or encrypted.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        arrow = Path(folder, "table.arrow")
        job = ("parquet", str(path.absolute()), str(arrow), limits.CELLS, PREVIEW_LINES if glance else None)
        limits.check_table_size(*unpacked(job, _MOST_BYTES, damaged, _too_large()))
        with arrow.open("rb") as file:
            frame = pl.read_ipc(file)
    # A long text that is stored once may stand in every row.
    texts = [cells for cells in frame if cells.dtype == pl.String]
    limits.check_unpacked_size(sum(int(cells.str.len_bytes().cast(pl.Int64).sum()) for cells in texts))
    return from_object(frame, findings)


def read_mat(path: Path, findings: Findings) -> Dataset:
    """The main variable is X, or else the largest. Those with as many rows join it, and y comes last."""
    damaged = InputError("The file “{name}” is damaged.", name=path.name)
    variables = unpacked(("mat", str(path)), _MOST_BYTES, damaged, _too_large())
    usable = {name: cells for name, cells in variables.items() if np.ndim(cells) == 2 and cells.size}
    matrices = {name: cells.T if len(cells) == 1 else cells for name, cells in usable.items()}
    if not matrices:
        raise InputError("The table has no column of numbers.")
    main = max(matrices, key=lambda name: (name == "X", matrices[name].size))
    height = len(matrices[main])
    used = [name for name in matrices if len(matrices[name]) == height]
    used.sort(key=lambda name: (name in ("y", "Y"), name != main))
    limits.check_table_size(height, sum(matrices[name].shape[1] for name in used))
    if others := [name for name in variables if name not in used]:
        findings.note(
            Message(
                "Variables left out, as they are not matrices with the {count:,} rows of “{name}”: {names}.",
                count=height,
                name=main,
                names=listed(others),
            )
        )
    header = []
    columns = []
    for name in used:
        width = matrices[name].shape[1]
        header += [f"{name}{place + 1}" for place in range(width)] if width > 1 else [name]
        columns += list(matrices[name].T)
    return from_columns(header, columns, findings)


def _too_large() -> InputError:
    return InputError("The file is damaged, or unpacks to more than the limit of 2 GB.")

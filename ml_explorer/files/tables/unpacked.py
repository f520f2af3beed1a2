"""How large a workbook is once unpacked. Calamine lays each sheet out whole, so this comes first."""

import re
import zipfile
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import polars as pl

from ml_explorer.common import limits, progress
from ml_explorer.common.text import InputError

_PIECE = 2 << 20
_ROOMY = 5_000_000  # cells that a sheet may span however few are filled
_PREFIX = r"<(?:[\w.-]+:)?"
_XLS_SHEET_START = bytes.fromhex("0908 1000 0006 1000")
_XLS_CELLS = (0x000E0203, 0x000A027E, 0x000A00FD, 0x00080205)  # number, short number, text, error
_ODS_TAG = re.compile(r"<[\w.-]+:(table|table-row|table-cell|covered-table-cell)(\s[^>]*|/)?>")
_ODS_REPEAT = re.compile(r"number-(?:rows|columns)-repeated\s*=\s*[\"']\+?([0-9]+)")


def check_unpacked_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise InputError("The file unpacks to {size:.1f} GB; the limit is 2 GB.", size=size / 1024**3)


def check_extent(rows: int, columns: int, filled: int) -> None:
    if rows * columns > max(_ROOMY, 100 * filled):
        raise InputError(
            "A sheet spans {rows:,} rows and {columns:,} columns but is nearly empty, which is past the "
            "limit on cells. Delete the cells that lie far from the table.",
            rows=rows,
            columns=columns,
        )
    limits.check_table_size(rows, columns)


def check_archive(file: BinaryIO) -> None:
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        check_unpacked_size(sum(member.file_size for member in members))
        if any(member.filename.endswith("workbook.bin") for member in members):
            raise InputError("Binary workbooks (.xlsb) cannot be read. Save the file as .xlsx.")
        for member in members:
            # Reading a member to its end also proves that it is no larger than it claims.
            if member.filename == "content.xml":
                _check_ods(_pieces(archive, member))
            elif member.filename.lower().endswith((".xml", ".rels")):
                _check_xlsx(_pieces(archive, member))


def check_xls(file: BinaryIO) -> None:
    """Finds cell records by their first four bytes, which spares reading the container around them."""
    file.seek(0)
    total = 0
    for sheet in file.read().split(_XLS_SHEET_START)[1:]:
        progress.report()
        octets = np.frombuffer(sheet, np.uint8)
        starts = np.ndarray(max(len(sheet) - 7, 0), "<u4", sheet, strides=(1,))
        found = np.flatnonzero(np.isin(starts, _XLS_CELLS, kind="sort"))
        found = found[octets[found + 7] == 0]  # there are 256 columns
        if len(found):
            rows = int((octets[found + 4] + 256 * octets[found + 5].astype(int)).max()) + 1
            columns = int(octets[found + 6].max()) + 1
            check_extent(rows, columns, len(sheet) // 6)
            total += rows * columns
    limits.check_table_size(total, 1)


def _pieces(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[str]:
    """XML that is cut only between tags."""
    with archive.open(member) as stream:
        rest = b""
        while piece := stream.read(_PIECE):
            progress.report()
            whole, mark, rest = (rest[-_PIECE:] + piece).rpartition(b">")
            yield (whole + mark).decode("latin-1")


def _check_xlsx(pieces: Iterator[str]) -> None:
    rows = columns = filled = 0
    in_sheet = False
    for piece in pieces:
        in_sheet = in_sheet or "sheetData" in piece
        if not in_sheet:
            continue
        # Cells that only carry a style close themselves, and take no room.
        tags = (
            pl.Series([piece]).str.extract_all(_PREFIX + r"c(?:\s[^>]*[^/>])?>").explode(empty_as_null=False)
        )
        filled += len(tags)
        places = tags.str.extract(r"""\sr\s*=\s*["']([A-Za-z]+[0-9]+)""").drop_nulls().str.to_uppercase()
        if len(places):
            numbers = places.str.strip_chars_start("ABCDEFGHIJKLMNOPQRSTUVWXYZ").cast(pl.Float64).to_numpy()
            letters = max(
                places.str.strip_chars_end("0123456789").unique(), key=lambda name: (len(name), name)
            )
            rows = max(rows, int(np.minimum(numbers.max(), 1e12)))
            columns = max(
                columns, sum((ord(a) - 64) * 26**power for power, a in enumerate(letters[:8][::-1]))
            )
    check_extent(rows, columns, filled)


def _check_ods(pieces: Iterator[str]) -> None:
    row = column = rows = columns = filled = repeats = total = 0
    for piece in pieces:
        for match in _ODS_TAG.finditer(piece):
            tag, attributes = match[1], match[2] or ""
            repeat = _ODS_REPEAT.search(attributes) if "repeated" in attributes else None
            count = int(repeat[1]) if repeat else 1
            if tag == "table":
                check_extent(rows, columns, filled)
                total += rows * columns
                row = rows = columns = filled = 0
            elif tag == "table-row":
                row, column, repeats = row + count, 0, count
            else:
                column += count
                if "value" in attributes or "formula" in attributes:
                    rows, columns, filled = row, max(columns, column), filled + count * repeats
    check_extent(rows, columns, filled)
    limits.check_table_size(total + rows * columns, 1)

"""Parquet files, measured by their footer before anything is unpacked."""

import io
import os
import subprocess
import sys
import tempfile
import time
from typing import Any, BinaryIO

import polars as pl

from ml_explorer.common import limits, progress
from ml_explorer.common.text import InputError
from ml_explorer.files.tables.frames import from_frame
from ml_explorer.files.tables.options import ImportOptions
from ml_explorer.files.tables.unpacked import check_unpacked_size
from ml_explorer.model.data.dataset import Dataset

# Field numbers in the format's FileMetaData, RowGroup, ColumnChunk and ColumnMetaData.
_ROWS, _ROW_GROUPS = 3, 4
_GROUP_COLUMNS, _GROUP_ROWS = 1, 3
_CHUNK_METADATA, _UNPACKED_BYTES = 3, 6


_UNPACK = """
import sys, polars as pl
frame = pl.scan_parquet(sys.stdin.buffer, n_rows=int(sys.argv[1]))
nested = [name for name, kind in frame.collect_schema().items() if kind.is_nested()]
frame.with_columns(pl.lit(None).alias(name) for name in nested).collect().write_ipc(sys.stdout.buffer)
"""


def read_parquet(file: BinaryIO, name: str, options: ImportOptions, most_rows: int | None) -> Dataset:
    try:
        _check_size(file)
        frame = _unpack(file, most_rows or limits.CELLS)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OSError, RecursionError):
        raise InputError("The Parquet file is damaged or encrypted.") from None
    # A long text that is stored once may stand in every row.
    check_unpacked_size(
        sum(int(cells.str.len_bytes().cast(pl.Int64).sum()) for cells in frame if cells.dtype == pl.String)
    )
    return from_frame(frame, name, options)


def _unpack(file: BinaryIO, most_rows: int) -> pl.DataFrame:
    """In a process of its own, because one wrong byte can make polars abort the one it runs in."""
    with tempfile.TemporaryFile() as unpacked:
        command = [sys.executable, "-P", "-c", _UNPACK, str(most_rows)]
        os.lseek(file.fileno(), 0, os.SEEK_SET)
        with subprocess.Popen(command, stdin=file, stdout=unpacked, stderr=subprocess.DEVNULL) as child:
            try:
                while child.poll() is None:
                    progress.report()
                    time.sleep(0.01)
            finally:
                child.kill()
        if child.returncode:
            raise ValueError
        unpacked.seek(0)
        return pl.read_ipc(unpacked.read())


def _check_size(file: BinaryIO) -> None:
    file.seek(-8, io.SEEK_END)
    length = int.from_bytes(file.read(4), "little")
    file.seek(-8 - length, io.SEEK_END)
    footer = _Thrift(file.read(length)).struct()
    groups = footer.get(_ROW_GROUPS, [])
    rows = max(footer[_ROWS], sum(group[_GROUP_ROWS] for group in groups))
    limits.check_table_size(rows, max((len(group[_GROUP_COLUMNS]) for group in groups), default=1))
    chunks = [chunk for group in groups for chunk in group[_GROUP_COLUMNS]]
    check_unpacked_size(sum(chunk[_CHUNK_METADATA][_UNPACKED_BYTES] for chunk in chunks))


class _Thrift:
    """Just enough of the compact protocol for the footer, whose sizes polars does not give out."""

    def __init__(self, data: bytes) -> None:
        self._data, self._place = data, 0

    def struct(self) -> dict[int, Any]:
        fields, number = {}, 0
        while start := self._byte():
            number = number + (start >> 4) if start >> 4 else self._value(4)
            fields[number] = start & 15 == 1 if start & 15 < 3 else self._value(start & 15)
        return fields

    def _byte(self) -> int:
        self._place += 1
        return self._data[self._place - 1]

    def _unsigned(self) -> int:
        value = 0
        for shift in range(0, 70, 7):
            byte = self._byte()
            value |= (byte & 127) << shift
            if byte < 128:
                return value
        raise ValueError

    def _value(self, kind: int) -> Any:
        match kind:
            case 1 | 2 | 3:  # a boolean in a list, or a byte
                return self._byte()
            case 4 | 5 | 6:  # integers, zigzag coded
                value = self._unsigned()
                return (value >> 1) ^ -(value & 1)
            case 7 | 8:  # a double or bytes, passed over
                length = 8 if kind == 7 else self._unsigned()
                self._place += length
                return self._data[self._place - 1]
            case 9 | 10:  # a list or set
                start = self._byte()
                return [
                    self._value(start & 15) for _ in range(start >> 4 if start < 0xF0 else self._unsigned())
                ]
            case 12:
                return self.struct()
        raise ValueError

"""Parquet files, measured by their footer before anything is unpacked."""

import io
from dataclasses import replace
from typing import Any, BinaryIO

import polars as pl

from ml_explorer.common import limits
from ml_explorer.common.text import InputError
from ml_explorer.files.tables.frames import from_frame, is_usable, left_out
from ml_explorer.files.tables.options import ImportOptions
from ml_explorer.files.tables.unpacked import check_unpacked_size
from ml_explorer.model.dataset import Dataset

# Field numbers in the format's FileMetaData, RowGroup, ColumnChunk and ColumnMetaData.
_ROWS, _ROW_GROUPS = 3, 4
_GROUP_COLUMNS, _GROUP_ROWS = 1, 3
_CHUNK_METADATA, _UNPACKED_BYTES = 3, 6


def read_parquet(file: BinaryIO, name: str, options: ImportOptions, most_rows: int | None) -> Dataset:
    try:
        _check_size(file)
        file.seek(0)
        schema = pl.read_parquet_schema(file)
        usable = [place for place, dtype in enumerate(schema.values()) if is_usable(dtype)]
        if not usable:
            raise InputError("The table has no column of numbers.")
        file.seek(0)
        frame = pl.read_parquet(file, columns=usable, n_rows=most_rows)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, OSError, RecursionError, pl.exceptions.PolarsError):
        raise InputError("The Parquet file is damaged or encrypted.") from None
    # A long text that is stored once may stand in every row.
    check_unpacked_size(
        sum(int(cells.str.len_bytes().cast(pl.Int64).sum()) for cells in frame if cells.dtype == pl.String)
    )
    data = from_frame(frame, name, options)
    return replace(
        data, notes=(*left_out([title for title in schema if not is_usable(schema[title])]), *data.notes)
    )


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

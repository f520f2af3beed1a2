"""Arrays, mappings and data frames as datasets. Polars is imported only for columns of text."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ml_explorer.common import limits
from ml_explorer.common.text import InputError
from ml_explorer.files.tables.gaps import without_gap_codes
from ml_explorer.files.tables.names import default_names, is_identifier, unique_names
from ml_explorer.files.tables.options import AUTOMATIC, Findings, ImportOptions
from ml_explorer.model.data.column import Column, Sheet
from ml_explorer.model.data.dataset import Dataset

_PLAIN_TYPES = (type(None), int, float, np.integer, np.floating, np.bool_)


def from_memory(data: Any, name: str = "", options: ImportOptions = AUTOMATIC) -> Dataset:
    """A float64 array is shared, not copied. Its infinities stay, and count as gaps like NaN."""
    return data if isinstance(data, Dataset) else replace(from_object(data, Findings(options)), name=name)


def from_object(data: Any, findings: Findings) -> Dataset:
    if _is_from(data, "polars", "Series") or (_is_from(data, "pandas", "Series") and data.name is not None):
        data = data.to_frame()
    if _is_from(data, "polars", "DataFrame"):
        data = data.to_dict()
    if isinstance(data, Mapping) or _is_from(data, "pandas", "DataFrame"):
        items = list(data.items())
        return from_columns([str(key) for key, _ in items], [_array(cells) for _, cells in items], findings)
    cells = _array(data)
    if cells.dtype.names:
        return from_object({field: cells[field] for field in cells.dtype.names}, findings)
    if not cells.ndim:
        kind = type(data).__name__
        raise InputError("Data is a path, an array, a mapping or a frame, not {kind}.", kind=kind)
    if cells.ndim > 2:
        raise InputError("The data has {count} dimensions; a table has rows and columns.", count=cells.ndim)
    cells = cells[:, None] if cells.ndim == 1 else cells
    _check_shape(len(cells), cells.shape[1], findings)
    if cells.dtype.kind not in "biuf":
        return from_columns(None, list(cells.T), findings)
    sheet = Sheet(cells.astype(np.float64, copy=False))
    names = default_names([True] * cells.shape[1])
    return finished([Column(title, sheet, place) for place, title in enumerate(names)], findings)


def from_columns(header: list[str] | None, arrays: list[Any], findings: Findings) -> Dataset:
    """From 1-D arrays, and polars series of strings."""
    given = header or default_names([True] * len(arrays))
    titles = dict(zip(unique_names(given), given, strict=True))
    for name, cells in zip(titles, arrays, strict=True):
        if len(cells.shape) != 1 or len(cells) != len(arrays[0]):
            raise InputError("“{name}” is not one column with as many rows as the others.", name=name)
    _check_shape(len(arrays[0]) if arrays else 0, len(arrays), findings)
    by_kind: dict[str, dict[str, Any]] = {"number": {}, "date": {}, "text": {}}
    for name, (kind, cells) in zip(titles, map(_typed, arrays), strict=True):
        by_kind[kind][name] = cells
    columns = {name: Column.of(name, days, "date") for name, days in by_kind["date"].items()}
    sheet = Sheet(np.array(list(by_kind["number"].values()), np.float64).T)
    for place, name in enumerate(by_kind["number"]):
        identifier = is_identifier(titles[name], sheet.cells[:, place])
        columns[name] = Column(name, sheet, place, identifier=identifier)
    if by_kind["text"]:
        from ml_explorer.files.tables.frames import text_columns

        columns |= {column.name: column for column in text_columns(by_kind["text"], findings)}
    ordered = [columns[name] for name in titles if name in columns]
    if header is None:
        names = default_names([column.kind == "number" for column in ordered])
        ordered = [column.but(name=name) for column, name in zip(ordered, names, strict=True)]
    return finished(ordered, findings)


def finished(columns: Sequence[Column], findings: Findings) -> Dataset:
    if all(column.kind == "text" for column in columns):
        raise InputError("The table has no column of numbers.")
    data = without_gap_codes(Dataset(tuple(columns)), findings)
    return replace(data, notes=tuple(findings.notes))


def _check_shape(rows: int, columns: int, findings: Findings) -> None:
    if not rows or not columns:
        raise InputError("The table is empty.")
    if findings.given.skip_lines or findings.given.keep_lines:
        raise InputError("Only text files and workbooks have lines to skip or keep.")
    limits.check_table_size(rows, columns)


def _is_from(data: object, library: str, name: str) -> bool:
    """Whether it is of this class, without importing the library."""
    return isinstance(data, getattr(sys.modules.get(library), name, ()))


def _array(data: Any) -> Any:
    """An array, or a polars series of strings."""
    if _is_from(data, "polars", "Series"):
        return _from_polars(data)
    if _is_from(data, "pandas", "Series"):
        return _from_pandas(data)
    try:
        cells = np.asarray(data)
    except (ValueError, TypeError):
        raise InputError("The rows do not all have the same length.") from None
    if cells.dtype.kind == "c":
        raise InputError("Complex numbers cannot be used.")
    if cells.dtype.kind == "U" and not isinstance(data, np.ndarray):
        return np.array(data, object)  # keeps numbers that stand among words as numbers
    if hasattr(data, "mask") and hasattr(data, "filled") and cells.dtype.kind in "biuf":
        return data.astype(np.float64).filled(np.nan)
    return cells


def _from_polars(series: Any) -> Any:
    import polars as pl

    if series.dtype.is_nested() or series.dtype == pl.Binary:  # no plain values, so it will be left out
        return pl.Series(dtype=pl.String).clear(len(series))
    if series.dtype.is_numeric() or series.dtype == pl.Boolean:
        # A decimal is rounded correctly only by way of its digits.
        series = (series.cast(pl.String) if series.dtype.is_decimal() else series).cast(pl.Float64)
    in_numpy = series.dtype in (pl.Float64, pl.Date, pl.Datetime, pl.Duration, pl.Object)
    return series.to_numpy() if in_numpy else series.cast(pl.String)


def _from_pandas(series: Any) -> Any:
    if series.dtype.kind in "biuf":
        return series.to_numpy(np.float64, na_value=np.nan)
    if getattr(series.dtype, "tz", None):
        series = series.dt.tz_convert(None)
    if series.dtype.kind in "Mm" and isinstance(series.dtype, np.dtype):
        return series.to_numpy()
    return series.astype(object).to_numpy(object, na_value=None)


def _typed(cells: Any) -> tuple[str, Any]:
    """The kind of column and its cells. Durations, and objects that are all numbers, become floats."""
    kind = cells.dtype.kind if isinstance(cells, np.ndarray) else "U"
    if kind == "m":
        return "number", cells / np.timedelta64(1, "D")
    if kind == "M":
        return "date", (cells - np.datetime64(0, "D")) / np.timedelta64(1, "D")
    if kind == "O" and all(issubclass(each, _PLAIN_TYPES) for each in set(map(type, cells))):
        with suppress(OverflowError):
            return "number", cells.astype(np.float64)
    return "number" if kind in "biuf" else "text", cells

"""Arrays, mappings and data frames as datasets. Polars is imported only for columns of text."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ml_explorer.common import limits
from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError, Message
from ml_explorer.files.tables.names import default_names, is_identifier, unique_names
from ml_explorer.files.tables.options import AUTOMATIC
from ml_explorer.model.data.column import Column, Sheet
from ml_explorer.model.data.dataset import Dataset


def from_memory(data: Any, name: str = "") -> Dataset:
    """A float64 array is shared, not copied. Its infinities stay, and count as gaps like NaN."""
    if isinstance(data, Dataset):
        return data
    if _is_from(data, "polars", "DataFrame", "Series"):
        from ml_explorer.files.tables.frames import from_frame

        return from_frame(data.to_frame() if _is_from(data, "polars", "Series") else data, name)
    if _is_from(data, "pandas", "Series"):
        data = _from_pandas(data) if data.name is None else data.to_frame()
    if isinstance(data, Mapping) or _is_from(data, "pandas", "DataFrame"):
        items = list(data.items())
        return _from_columns([str(key) for key, _ in items], [_array(cells) for _, cells in items], name)
    cells = _array(data)
    if cells.dtype.names:
        return from_memory({field: cells[field] for field in cells.dtype.names}, name)
    if not cells.ndim:
        raise InputError(
            "Data is a path, an array, a mapping or a frame, not {kind}.", kind=type(data).__name__
        )
    if cells.ndim > 2:
        raise InputError("The data has {count} dimensions; a table has rows and columns.", count=cells.ndim)
    cells = cells[:, None] if cells.ndim == 1 else cells
    check_shape(*cells.shape)
    if cells.dtype.kind not in "biuf":
        return _from_columns(None, list(cells.T), name)
    sheet = Sheet(cells.astype(np.float64, copy=False))
    names = default_names([True] * cells.shape[1])
    return Dataset(tuple(Column(title, sheet, place) for place, title in enumerate(names)), name)


def check_shape(rows: int, columns: int) -> None:
    if not rows or not columns:
        raise InputError("The table is empty.")
    limits.check_table_size(rows, columns)


def finished(columns: Sequence[Column], name: str, notes: Sequence[Message]) -> Dataset:
    if all(column.kind == "text" for column in columns):
        raise InputError("The table has no column of numbers.")
    return Dataset(tuple(columns), name, tuple(notes))


def number_columns(header: Sequence[str], names: Sequence[str], cells: Floats) -> list[Column]:
    sheet = Sheet(cells)
    return [
        Column(name, sheet, place, identifier=is_identifier(given, cells[:, place]))
        for place, (given, name) in enumerate(zip(header, names, strict=True))
    ]


def _is_from(data: object, library: str, *classes: str) -> bool:
    module = sys.modules.get(library)
    return module is not None and isinstance(data, tuple(getattr(module, name, ()) for name in classes))


def _from_pandas(series: Any) -> NDArray[Any]:
    kind = series.dtype.kind
    if kind in "biuf":
        return np.asarray(series.to_numpy(np.float64, na_value=np.nan))
    if kind == "M" and getattr(series.dtype, "tz", None):
        series = series.dt.tz_convert(None)
    if kind in "Mm" and isinstance(series.dtype, np.dtype):
        return np.asarray(series.to_numpy())
    return np.asarray(series.astype(object).to_numpy(object, na_value=None))


def _array(data: Any) -> NDArray[Any]:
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
        return np.asarray(data.astype(np.float64).filled(np.nan))
    return cells


def _typed(cells: NDArray[Any]) -> NDArray[Any]:
    """Objects that are all numbers or None become floats."""
    if cells.dtype.kind == "m":
        return np.asarray(cells / np.timedelta64(1, "D"))
    if cells.dtype.kind == "O" and all(
        kind is type(None) or issubclass(kind, int | float | np.integer | np.floating | np.bool_)
        for kind in set(map(type, cells))
    ):
        try:
            return cells.astype(np.float64)
        except OverflowError:
            return cells
    return cells


def _from_columns(header: list[str] | None, arrays: list[NDArray[Any]], name: str) -> Dataset:
    given = header or default_names([True] * len(arrays))
    names = unique_names(given)
    for title, cells in zip(names, arrays, strict=True):
        if cells.ndim != 1 or len(cells) != len(arrays[0]):
            raise InputError("“{name}” is not one column with as many rows as the others.", name=title)
    check_shape(len(arrays[0]) if arrays else 0, len(arrays))
    arrays = list(map(_typed, arrays))
    places = [place for place, cells in enumerate(arrays) if cells.dtype.kind in "biuf"]
    numbers = np.empty((len(arrays[0]), len(places)), order="F")
    for index, place in enumerate(places):
        numbers[:, index] = arrays[place]
    numeric = number_columns([given[place] for place in places], [names[place] for place in places], numbers)
    columns = dict(zip(places, numeric, strict=True))
    for place, cells in enumerate(arrays):
        if cells.dtype.kind == "M":
            days = (cells - np.datetime64(0, "D")) / np.timedelta64(1, "D")
            columns[place] = Column.of(names[place], days, "date")
    notes: list[Message] = []
    if others := {place: cells for place, cells in enumerate(arrays) if place not in columns}:
        from ml_explorer.files.tables.frames import object_columns

        columns |= object_columns(others, names, AUTOMATIC, notes)
    ordered = [columns[place] for place in sorted(columns)]
    if header is None:
        names = default_names([column.kind == "number" for column in ordered])
        ordered = [replace(column, name=title) for column, title in zip(ordered, names, strict=True)]
    return finished(ordered, name, notes)

"""The values to predict for, read by the same rules as the table that was fitted."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError, listed
from ml_explorer.files import tables
from ml_explorer.files.tables.gaps import NINES
from ml_explorer.model.data.column import Kind, parse_date, parse_time
from ml_explorer.model.data.dataset import Dataset


def parse_input(text: str) -> float | None:
    """A typed number, date or time."""
    readings = (parse(text) for parse in (tables.parse_number, parse_date, parse_time))
    return next((value for value in readings if value is not None), None)


def typed_value(text: str, kind: Kind) -> float:
    """For a column of numbers, dates or times."""
    value = {"date": parse_date, "time": parse_time}.get(kind, tables.parse_number)(text)
    if value is not None:
        return value
    if kind == "date":
        raise InputError("“{text}” is not a date. Write it as 2024-03-31.", text=text)
    if kind == "time":
        raise InputError("“{text}” is not a time. Write it as 9:05 or 9:05:30.", text=text)
    whole, decimal = text.replace(",", ""), text.replace(",", ".")
    if None not in map(tables.parse_number, (whole, decimal)):
        raise InputError(
            "“{text}” could be {whole} or {decimal}. Type one of these.",
            text=text,
            whole=whole,
            decimal=decimal,
        )
    raise InputError("“{text}” is not a number.", text=text)


def lacking(names: tuple[str, ...]) -> InputError:
    return InputError("A prediction needs a value for each of {names}.", names=listed(names))


def _named_table(inputs: Any, names: tuple[str, ...]) -> Dataset | None:
    if isinstance(inputs, str | os.PathLike):
        # A value to predict for may well lie far from the others.
        as_written = tables.ImportOptions(keep_values=tuple(map(repr, NINES)))
        return tables.read_table(Path(inputs).expanduser(), as_written)
    if hasattr(inputs, "columns"):
        return tables.from_memory(inputs)
    # A pandas Series is one row if the names are its labels, and otherwise a column.
    if isinstance(inputs, Mapping) or (hasattr(inputs, "keys") and all(name in inputs for name in names)):
        return tables.from_memory(
            {key: cells if np.ndim(cells) else [cells] for key, cells in inputs.items()}
        )
    return None


def input_rows(inputs: Any, names: tuple[str, ...]) -> Floats:
    """(rows, names), with dates in days."""
    table, chosen = _named_table(inputs, names), list(names)
    if table is None:
        try:
            cells = np.asarray(inputs)
        except ValueError:
            raise lacking(names) from None
        if cells.ndim < 2:
            cells = cells.reshape((-1, 1) if len(names) == 1 else (1, -1))
        if cells.shape[1:] != (len(names),):
            raise lacking(names)
        if cells.dtype.kind in "biuf":
            return cells.astype(np.float64, copy=False)
        table = tables.from_memory(cells)
        chosen = table.names
    if len(chosen) != len(names) or any(n not in table or table.column(n).kind == "text" for n in chosen):
        raise lacking(names)
    return table.take(chosen, table.rows())

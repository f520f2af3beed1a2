"""Columns that already have types. Those of text go through the rules for cells in files."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ml_explorer.common import progress
from ml_explorer.common.arrays import Mask
from ml_explorer.common.text import Message, listed
from ml_explorer.files.tables.columns import Findings, type_columns
from ml_explorer.files.tables.grid import BLOCK_CELLS, Block
from ml_explorer.files.tables.memory import check_shape, finished, number_columns
from ml_explorer.files.tables.names import unique_names
from ml_explorer.files.tables.options import AUTOMATIC, ImportOptions
from ml_explorer.files.tables.scan import Scan
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset

_NUMBER_TYPES = (int, float, np.integer, np.floating, Decimal)
_TICKS_A_DAY = {"ms": 86_400e3, "us": 86_400e6, "ns": 86_400e9}


def _is_usable(dtype: pl.DataType) -> bool:
    return not dtype.is_nested() and dtype not in (pl.Binary, pl.Null)


def _left_out(names: list[str]) -> list[Message]:
    if not names:
        return []
    return [
        Message("Columns without plain numbers, dates or text were left out: {names}.", names=listed(names))
    ]


def from_frame(frame: pl.DataFrame, name: str, options: ImportOptions = AUTOMATIC) -> Dataset:
    check_shape(*frame.shape)
    header, series = frame.columns, frame.get_columns()
    names = unique_names(header)
    notes = _left_out([cells.name for cells in series if not _is_usable(cells.dtype)])
    columns: dict[int, Column] = {}
    texts, objects, numeric = {}, {}, []
    for place, cells in enumerate(series):
        dtype = cells.dtype
        if dtype.is_numeric() or dtype in (pl.Boolean, pl.Duration):
            numeric.append(place)
        elif dtype in (pl.Date, pl.Datetime):
            columns[place] = Column.of(names[place], _floats(cells), "date")
        elif dtype == pl.Object:
            objects[place] = cells.to_numpy()
        elif _is_usable(dtype):
            texts[place] = cells.cast(pl.String)
    numbers = np.empty((frame.height, len(numeric)), order="F")
    for index, place in enumerate(numeric):
        progress.report()
        numbers[:, index] = _floats(series[place])
    typed = number_columns([header[place] for place in numeric], [names[place] for place in numeric], numbers)
    columns.update(zip(numeric, typed, strict=True))
    columns |= _text_columns(texts, None, names, options, notes) | object_columns(
        objects, names, options, notes
    )
    return finished([columns[place] for place in sorted(columns)], name, notes)


def _floats(cells: pl.Series) -> NDArray[np.float64]:
    if isinstance(cells.dtype, pl.Datetime | pl.Duration):
        ticks = cells.to_physical().cast(pl.Float64).to_numpy()
        return np.asarray(ticks / _TICKS_A_DAY[cells.dtype.time_unit])
    # A decimal is rounded correctly only by way of its digits.
    cells = cells.cast(pl.String) if cells.dtype.is_decimal() else cells.to_physical()
    return cells.cast(pl.Float64).to_numpy()


def object_columns(
    arrays: Mapping[int, NDArray[Any]], names: Sequence[str], options: ImportOptions, notes: list[Message]
) -> dict[int, Column]:
    texts, typed = {}, []
    for place, array in arrays.items():
        cells = array.tolist()
        texts[place] = pl.Series(list(map(_text, cells)), dtype=pl.String)
        typed.append(np.array([isinstance(cell, _NUMBER_TYPES) for cell in cells]))
    return _text_columns(texts, np.array(typed), names, options, notes)


def _text(cell: object) -> str | None:
    if cell is None:
        return None
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return str(cell).encode(errors="replace").decode()


def _text_columns(
    texts: Mapping[int, pl.Series],
    typed: Mask | None,
    names: Sequence[str],
    options: ImportOptions,
    notes: list[Message],
) -> dict[int, Column]:
    if not texts:
        return {}
    places = list(texts)
    height, step = len(texts[places[0]]), max(BLOCK_CELLS // len(places), 1000)
    blocks = [
        (
            Block(
                pl.concat([cells.slice(start, step) for cells in texts.values()]),
                np.arange(start, min(start + step, height)) + 1,
                None if typed is None else typed[:, start : start + step].ravel(),
            ),
            start / height,
        )
        for start in range(0, height, step)
    ]
    scan = Scan(lambda: iter(blocks), len(places), options.decimal)
    header = [names[place] for place in places]
    columns = type_columns(scan, np.ones(height, bool), header, ",", Findings(options, notes))
    return {places[index]: column for index, column in columns.items()}

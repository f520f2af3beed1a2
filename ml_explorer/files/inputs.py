"""The values to predict for, read by the same rules as the table that was fitted."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError
from ml_explorer.files import tables
from ml_explorer.files.tables.gaps import NINES
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.data.cellwise import Indicator, source_of, transform_of
from ml_explorer.model.data.column import Column, Kind, parse_date, parse_time
from ml_explorer.model.data.dataset import Dataset, name_key
from ml_explorer.model.regression.options import split_at_commas
from ml_explorer.model.regression.predicting import (
    Answer,
    asked_names,
    inputs_for,
    lacking,
    level_named,
    transformed,
)
from ml_explorer.model.regression.terms import check_terms
from ml_explorer.model.settings.regression import indicator_name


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
    whole = text.replace(",", "")
    decimal = text.replace(",", ".")
    if None not in map(tables.parse_number, (whole, decimal)):
        raise InputError(
            "“{text}” could be {whole} or {decimal}. Type one of these.",
            text=text,
            whole=whole,
            decimal=decimal,
        )
    raise InputError("“{text}” is not a number.", text=text)


def typed_inputs(scene: Scene, words: Sequence[str]) -> tuple[float, ...]:
    """The model's inputs, from one typed word for each of `asked_names`."""
    names = asked_names(scene)
    if len(words) != len(names):
        raise lacking(names)
    kinds = [scene.data.column(name).kind for name in names]
    answers = [_typed_answer(word, kind) for word, kind in zip(words, kinds, strict=True)]
    return inputs_for(scene, answers)


def _typed_answer(word: str, kind: Kind) -> Answer:
    if kind == "text":
        return word
    value = parse_input(word)  # a date may be given in days too
    return typed_value(word, kind) if value is None else value


def _cells_by_name(inputs: Any, names: tuple[str, ...]) -> dict[str, Any]:
    """Each column of whatever the caller gave, as a sequence of cells."""
    if hasattr(inputs, "columns"):
        return {str(key): inputs[key] for key in inputs.columns}
    # A pandas Series is one row if the names are its labels, and otherwise a column.
    if isinstance(inputs, Mapping) or (hasattr(inputs, "keys") and all(name in inputs for name in names)):
        return {str(key): cells if np.ndim(cells) else [cells] for key, cells in inputs.items()}
    try:
        cells = np.asarray(inputs)
    except ValueError:
        raise lacking(names) from None
    if cells.dtype.kind == "U":
        cells = np.array(inputs, object)  # keeps the numbers that stand among labels as numbers
    if cells.ndim < 2:
        cells = cells.reshape((-1, 1) if len(names) == 1 else (1, -1))
    if cells.shape[1:] != (len(names),):
        raise lacking(names)
    return dict(zip(names, cells.T, strict=True))


def _numbers(name: str, cells: Any) -> Column:
    if isinstance(cells, np.ndarray) and cells.ndim == 1 and cells.dtype.kind in "biuf":
        return Column.of(name, cells)
    return tables.from_memory({name: cells}).columns[0].but(name=name)


def _labels(name: str, cells: Any) -> Column:
    """Taken as they are: the reader would make numbers of labels such as "2007"."""
    places: dict[str, int] = {}
    is_gap = _gaps(cells)
    values = [
        np.nan if gap else places.setdefault(str(cell), len(places))
        for cell, gap in zip(cells, is_gap, strict=True)
    ]
    return Column.of(name, np.array(values, np.float64), "text", list(places))


def _gaps(cells: Any) -> list[bool]:
    if hasattr(cells, "isna"):  # pandas has several kinds of gap
        return list(cells.isna())
    return [cell is None or cell != cell or cell == "" for cell in cells]


def _table_of(inputs: Any, scene: Scene) -> Dataset:
    if isinstance(inputs, Dataset):
        return inputs
    if isinstance(inputs, str | os.PathLike):
        # A value to predict for may well lie far from the others.
        as_written = tables.ImportOptions(keep_values=tuple(map(repr, NINES)))
        return tables.read_table(Path(inputs).expanduser(), as_written)
    names = asked_names(scene)
    wanted = set(map(name_key, (*names, *scene.model.chosen)))
    categories = set(map(name_key, scene.model.categories))
    columns = tuple(
        _labels(name, cells) if name_key(name) in categories else _numbers(name, cells)
        for name, cells in _cells_by_name(inputs, names).items()
        if name_key(name) in wanted
    )
    if len({len(column) for column in columns}) != 1:
        raise lacking(names)
    return Dataset(columns)


def _indicators(scene: Scene, category: str, column: Column) -> dict[str, Floats]:
    """NaN in the rows that have no label."""
    levels = scene.model.categories[category]
    places = np.full(len(column), np.nan)  # among the levels
    cells, first_rows = np.unique(column.values, return_index=True)
    for cell, row in zip(cells.tolist(), first_rows.tolist(), strict=True):
        if np.isfinite(cell):
            places[column.values == cell] = levels.index(level_named(scene, category, column.text(row)))
    return {
        indicator_name(category, label): Indicator(label, place).forward(places)
        for place, label in enumerate(levels)
    }


def input_rows(inputs: Any, scene: Scene) -> Floats:
    """(rows, the model's inputs), from rows with a value for each of `asked_names`. Dates are in days."""
    table = _table_of(inputs, scene)
    names = asked_names(scene)
    values: dict[str, Floats] = {}
    for name in scene.model.chosen:
        if name not in table:
            raise lacking(names)
        column = table.column(name)
        if name in scene.model.categories:
            values |= _indicators(scene, name, column)
        elif column.kind == "text":
            raise lacking(names)
        else:
            values[name] = (
                transformed(scene, name, source_of(column).values) if transform_of(column) else column.values
            )
    rows = np.array([values[name] for name in scene.model.inputs]).T
    return rows[table.rows()] if table.removed else rows


def one_input_row(inputs: Any, scene: Scene) -> tuple[float, ...]:
    """Like `input_rows`, for a single row. A string has its values with commas between them."""
    check_terms(scene.model, scene.data)
    if isinstance(inputs, str):
        is_label = any(inputs in levels for _name, levels in scene.model.levels)
        return typed_inputs(scene, [inputs] if is_label else split_at_commas(inputs))
    rows = input_rows(inputs, scene)
    if len(rows) != 1:
        raise lacking(asked_names(scene))
    return tuple(rows[0].tolist())

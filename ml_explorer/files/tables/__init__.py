"""Users' own tables, read by one set of rules: see docs/tables.md."""

from pathlib import Path

import numpy as np

from ml_explorer.common.text import InputError
from ml_explorer.files.tables.names import default_names, is_identifier, unique_names
from ml_explorer.files.tables.options import AUTOMATIC, ENCODINGS, SUFFIXES, Ambiguous, ImportOptions, Preview
from ml_explorer.model.column import Column, Sheet
from ml_explorer.model.dataset import Dataset

__all__ = ["ENCODINGS", "SUFFIXES", "Ambiguous", "ImportOptions", "Preview", "from_memory", "read_table"]


def read_table(source: Path | str, options: ImportOptions = AUTOMATIC) -> Dataset:
    import polars as pl

    try:
        frame = pl.read_csv(Path(source).read_bytes(), infer_schema_length=None)
    except (OSError, pl.exceptions.PolarsError) as error:
        raise InputError("The file cannot be read: {why}", why=error) from None
    columns = []
    for name, cells in zip(unique_names(frame.columns), frame, strict=True):
        if cells.dtype.is_numeric():
            values = cells.cast(pl.Float64).to_numpy()
            columns.append(Column.of(name, values, identifier=is_identifier(cells.name, values)))
        else:
            labels, codes = np.unique(cells.cast(pl.String).fill_null("").to_list(), return_inverse=True)
            columns.append(Column.of(name, codes.astype(float), "text", labels.tolist()))
    return Dataset(tuple(columns), Path(source).name)


def from_memory(data: object, name: str = "") -> Dataset:
    cells = np.asarray(data, np.float64)
    sheet = Sheet(cells.reshape(len(cells), -1))
    names = default_names([True] * sheet.cells.shape[1])
    return Dataset(tuple(Column(title, sheet, place) for place, title in enumerate(names)), name)

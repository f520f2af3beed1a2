"""The child process that unpacks workbooks, Parquet and .mat files.

One wrong byte can make their libraries abort, or take all memory. This file is run as a script and
imports nothing of the program, so that it starts quickly. A frozen program is started with FLAG instead.
"""

import pickle
import sys
from collections.abc import Iterator
from datetime import timedelta
from itertools import chain, islice
from pathlib import Path
from typing import Any

FLAG = "--unpack-table"
_SLICE_CELLS = 100_000


def sheet(path: str, name: str | None, most_rows: int | None) -> Iterator[Any]:
    """The sheets' names and visibility, then slices (texts, typed, counts) of this or the first visible."""
    import python_calamine as calamine

    try:
        with open(path, "rb") as file:
            book = calamine.CalamineWorkbook.from_filelike(file)
    except calamine.CalamineError:  # only when it goes by the file's ending does calamine give a reason
        book = calamine.CalamineWorkbook.from_path(path)
    sheets = [each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
    visible = {each.name: each.visible == calamine.SheetVisibleEnum.Visible for each in sheets}
    yield visible
    name = max(visible, key=visible.__getitem__, default="") if name is None else name
    if name not in visible or not (found := book.get_sheet_by_name(name, load_merged_cells=False)).end:
        return
    rows: Iterator[Any] = islice(found.iter_rows(preserve_errors=True), most_rows)
    while some := list(islice(rows, max(_SLICE_CELLS // found.width, 12))):
        cells = [cell / timedelta(days=1) if type(cell) is timedelta else cell for cell in chain(*some)]
        texts = ["#N/A" if type(cell) is calamine.CellError else _text(cell) for cell in cells]
        yield texts, bytes(type(cell) is float for cell in cells), list(map(len, some))


def _text(cell: Any) -> str:
    if type(cell) is float:
        return repr(cell).removesuffix(".0")
    return str(cell).removesuffix(" 00:00:00")


def parquet(path: str, arrow_path: str, most_cells: int, most_rows: int | None) -> Iterator[Any]:
    """The shape. Unless that is too large, the table goes to an Arrow file, with nested columns emptied."""
    import polars as pl

    frame = pl.scan_parquet(path, glob=False, hive_partitioning=False)
    schema, height = frame.collect_schema(), frame.select(pl.len()).collect().item()
    yield height, len(schema)
    if height * len(schema) <= most_cells:
        emptied = [pl.lit(None).alias(name) for name, kind in schema.items() if kind.is_nested()]
        frame.slice(0, most_rows).with_columns(emptied).collect().write_ipc(arrow_path)


def mat(path: str) -> Iterator[Any]:
    """Each variable's name, with its array if it has plain numbers."""
    from scipy.io import loadmat

    for name, value in loadmat(path, appendmat=False).items():
        if not name.startswith("__"):
            plain = type(value).__name__ == "ndarray" and value.dtype.kind in "biuf"
            yield name, value if plain else None


def main(folder: str) -> None:
    """Does the job that the folder holds, and leaves its results there one after another."""
    job, *arguments = pickle.loads(Path(folder, "job").read_bytes())
    with Path(folder, "results").open("wb") as file:
        try:
            for result in globals()[job](*arguments):
                pickle.dump(result, file, pickle.HIGHEST_PROTOCOL)
        except BaseException as error:  # a panic in Rust is no Exception
            Path(folder, "failure").write_text(ascii(error))


if __name__ == "__main__":
    main(sys.argv[1])

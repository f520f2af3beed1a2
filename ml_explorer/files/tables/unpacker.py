"""The child process that unpacks workbooks, Parquet and .mat files.

One wrong byte can make their libraries abort, or take all memory. This file is run as a script and
imports nothing of the program, so that it starts quickly. A frozen program is started with FLAG instead.
"""

import csv
import io
import pickle
import re
import sys
from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

FLAG = "--unpack-table"
_NUMBER = re.compile(r"(?:^|\t)[^\w\t]*\d")  # roughly: a cell that starts with a digit or a sign
_JUDGED_CHARACTERS = 1 << 20


def sheet(path: str, wanted: str | None, most_rows: int | None) -> Any:
    """All sheets' names; then the wanted or likeliest one's name, TSV, and columns with stored fractions."""
    import python_calamine as calamine

    try:
        with open(path, "rb") as file:
            book = calamine.CalamineWorkbook.from_filelike(file)
    except calamine.CalamineError:  # only when it goes by the file's ending does calamine give a reason
        book = calamine.CalamineWorkbook.from_path(path)
    sheets = [each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets]
    if wanted is None:
        chosen = [each.name for each in sheets if each.visible == calamine.SheetVisibleEnum.Visible] or names
    else:
        chosen = (
            [wanted] if wanted in names else [n for n in names if n.strip().lower() == wanted.strip().lower()]
        )

    tried = []
    for name in chosen:
        found = book.get_sheet_by_name(name, load_merged_cells=False)
        tried.append(
            (name, *_tsv(islice(found.iter_rows(preserve_errors=True), most_rows) if found.end else ()))
        )
        if all(_promise(tried[-1][1])):
            break
    return names, *max(tried, key=lambda each: _promise(each[1]), default=(None, "", ()))


def _tsv(rows: Iterable[list[Any]]) -> tuple[str, set[int]]:
    """Cells lose their line breaks, so that the lines of the text are the rows of the sheet."""
    file = io.StringIO()
    stored = set[int]()
    writer = csv.writer(file, delimiter="\t", lineterminator="\n")
    for row in rows:
        texts = []
        for place, cell in enumerate(row):
            if type(cell) is float:
                texts.append(_number_text(cell))
                if cell % 1:
                    stored.add(place)
            else:
                text = cell if type(cell) is str else cell_text(cell)
                texts.append(" ".join(text.splitlines()))
        writer.writerow(texts if any(texts) else ())
    return file.getvalue(), stored


def _promise(text: str) -> tuple[bool, bool]:
    """Whether a sheet has three rows with two numbers, and whether it has any number."""
    lines = text[:_JUDGED_CHARACTERS].split("\n")
    rows = (line for line in lines if len(_NUMBER.findall(line)) >= 2)
    return len(list(islice(rows, 3))) == 3, any(map(_NUMBER.search, lines))


def _number_text(number: float) -> str:
    """Its point is beyond doubt: 1.2340, as 1.234 may be a thousand."""
    text = str(number).removesuffix(".0")
    return text + "0" if text[-4:-3] == "." and 1 <= abs(number) < 1000 else text


def cell_text(cell: object) -> str:
    if isinstance(cell, timedelta):
        cell = cell / timedelta(days=1)
    if isinstance(cell, float):
        return _number_text(cell)
    text = "#N/A" if type(cell).__name__ == "CellError" else str(cell)
    return text.removesuffix(" 00:00:00") if isinstance(cell, datetime) else text


def parquet(path: str, arrow_path: str, most_cells: int, most_rows: int | None) -> tuple[int, int]:
    """The shape. Unless that is too large, the table goes to an Arrow file, with nested columns emptied."""
    import polars as pl

    frame = pl.scan_parquet(path, glob=False, hive_partitioning=False)
    schema = frame.collect_schema()
    height = frame.select(pl.len()).collect().item()
    if height * len(schema) <= most_cells:
        emptied = [pl.lit(None).alias(name) for name, kind in schema.items() if kind.is_nested()]
        frame.slice(0, most_rows).with_columns(emptied).sink_ipc(arrow_path, compression="uncompressed")
    return height, len(schema)


def mat(path: str) -> Any:
    """The variables by name. All but arrays of plain numbers are None."""
    from scipy.io import loadmat

    return {
        name: value if type(value).__name__ == "ndarray" and value.dtype.kind in "biuf" else None
        for name, value in loadmat(path, appendmat=False).items()
        if not name.startswith("__")
    }


def main(folder: str) -> None:
    """Does the job that the folder holds, and leaves its result there."""
    job, *arguments = pickle.loads(Path(folder, "job").read_bytes())
    try:
        with Path(folder, "result").open("wb") as file:
            pickle.dump(globals()[job](*arguments), file, pickle.HIGHEST_PROTOCOL)
    except BaseException as error:  # a panic in Rust is no Exception
        Path(folder, "failure").write_text(ascii(error))


if __name__ == "__main__":
    main(sys.argv[1])

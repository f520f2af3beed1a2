"""The stated limits. Check them before taking the memory."""

from ml_explorer.common.text import InputError

FILE_BYTES = 2 * 1024**3
CELLS = 200_000_000
COLUMNS = 20_000
TERMS = 10_000
DEGREE = 20
LEVELS = 100  # of a category among the features
ITERATIONS = 10_000_000
UNPACKING_MINUTES = 10


def check_file_size(size: int) -> None:
    if size > FILE_BYTES:
        raise InputError("The file holds {size:.1f} GB; the limit is 2 GB.", size=size / 1024**3)


def check_unpacked_size(size: int) -> None:
    if size > FILE_BYTES:
        raise InputError("The file unpacks to more than the limit of 2 GB.")


def check_table_size(rows: int, columns: int) -> None:
    if columns > COLUMNS:
        raise InputError(
            "The table has {count:,} columns; the limit is {limit:,}.", count=columns, limit=COLUMNS
        )
    if rows * columns > CELLS:
        raise InputError("The table has {count:,} cells; the limit is 200 million.", count=rows * columns)

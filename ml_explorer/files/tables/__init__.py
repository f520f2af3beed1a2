"""Users' own tables, read by one set of rules: see docs/tables.md.

Polars and the other readers are imported only when a table is read.
"""

from pathlib import Path

from ml_explorer.files.tables.memory import from_memory
from ml_explorer.files.tables.options import AUTOMATIC, Ambiguous, Findings, ImportOptions, Source
from ml_explorer.files.tables.spellings import parse_number
from ml_explorer.model.data.dataset import Dataset

__all__ = ["Ambiguous", "ImportOptions", "from_memory", "parse_number"]


def read_table(path: Path | str, options: ImportOptions = AUTOMATIC) -> Dataset:
    """Raises InputError, or Ambiguous when an option must settle how to read the file."""
    from ml_explorer.files.tables.reading import Reading

    return Reading(Path(path), options).read()


def read_pasted(text: str, options: ImportOptions = AUTOMATIC) -> Dataset:
    from ml_explorer.files.tables.reading import Reading

    return Reading(text, options).read()


def preview(source: Source, options: ImportOptions = AUTOMATIC) -> Findings:
    """How the start of a file or of pasted text reads. A refusal is returned as the `problem`."""
    from ml_explorer.files.tables.reading import Reading

    return Reading(source, options, glance=True).preview()

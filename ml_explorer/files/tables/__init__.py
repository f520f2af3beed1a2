"""Users' own tables, read by one set of rules: see docs/tables.md.

Polars and the other readers are imported only when a table is read.
"""

from pathlib import Path

from ml_explorer.files.tables.memory import from_memory
from ml_explorer.files.tables.options import AUTOMATIC, ENCODINGS, SUFFIXES, Ambiguous, ImportOptions, Preview
from ml_explorer.files.tables.spellings import parse_number
from ml_explorer.model.data.dataset import Dataset

__all__ = [
    "ENCODINGS",
    "SUFFIXES",
    "Ambiguous",
    "ImportOptions",
    "Preview",
    "from_memory",
    "parse_number",
    "preview",
    "preview_pasted",
    "read_pasted",
    "read_table",
]


def read_table(source: Path | str, options: ImportOptions = AUTOMATIC) -> Dataset:
    """Raises InputError, or Ambiguous when an option must settle how to read the file."""
    from ml_explorer.files.tables.reading import Reading

    return Reading(options).file(source)


def read_pasted(text: str, options: ImportOptions = AUTOMATIC) -> Dataset:
    from ml_explorer.files.tables.reading import Reading

    return Reading(options).pasted(text)


def preview(source: Path | str, options: ImportOptions = AUTOMATIC) -> Preview:
    """How the start of a file reads. A refusal is returned as the `problem`."""
    from ml_explorer.files.tables.reading import Reading

    return Reading(options, glance=True).preview(source, pasted=False)


def preview_pasted(text: str, options: ImportOptions = AUTOMATIC) -> Preview:
    from ml_explorer.files.tables.reading import Reading

    return Reading(options, glance=True).preview(text, pasted=True)

import math

import pytest

from ml_explorer.files.tables import ImportOptions, read_table


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as a file."""

    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ImportOptions(**options))

    return read


@pytest.fixture(scope="session")
def contents():
    """A dataset as plain lists: floats for numbers, strings for dates and labels, None for gaps."""

    def cells(column):
        if column.kind == "number":
            return [value if math.isfinite(value) else None for value in column.values.tolist()]
        return [column.text(row) or None for row in range(len(column))]

    return lambda data: {column.name: cells(column) for column in data.columns}

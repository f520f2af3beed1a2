import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest

from ml_explorer.common.text import InputError
from ml_explorer.files.tables import from_memory


def test_array_is_shared():
    cells = np.array([[1, 2, 3], [4, np.inf, 6]])
    data = from_memory(cells, "mine")
    assert (data.name, data.names, data.rows(data.names).tolist()) == ("mine", ["x1", "x2", "y"], [0])
    assert np.shares_memory(data.parts(data.names)[0], cells)


def test_numbers_need_no_heavy_imports():
    code = (
        "import sys; from ml_explorer.files.tables import from_memory, parse_number;"
        "from_memory([[1, 2]]); from_memory({'a': [1, None]}); parse_number('−1');"
        "print({'polars', 'chardet', 'scipy', 'psutil', 'python_calamine'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ([1, 2], {"y": [1, 2]}),
        ([[1.234, "a", 2], [None, "b", 4]], {"x1": [1.234, None], "x2": ["a", "b"], "y": [2, 4]}),
        (np.ma.masked_equal([[1, 2], [-9, 4]], -9), {"x1": [1, None], "y": [2, 4]}),
        (np.array([(1, 2.5)], [("a", int), ("b", float)]), {"a": [1], "b": [2.5]}),
        (
            {"a": range(2), 7: ["$1.50", "NA"], "A": (True, False)},
            {"a": [0, 1], "7": [1.5, None], "A (2)": [1, 0]},
        ),
        (pl.DataFrame({"a": [True, None], "b": ["u", "v"]}), {"a": [1, None], "b": ["u", "v"]}),
        (pd.Series([1, 2], name="price"), {"price": [1, 2]}),
    ],
)
def test_kinds_of_data(contents, data, expected):
    assert contents(from_memory(data)) == expected


def test_pandas_frame(contents):
    frame = pd.DataFrame(
        {
            "id": [5, 6, 7],
            0: pd.array([1, None, 3], "Int64"),
            "flag": pd.array([True, None, False], "boolean"),
            "town": pd.Categorical(["A", None, "A"]),
            "name": pd.array(["u", None, "v"], "string"),
            "when": pd.to_datetime(["2024-01-02 08:00+08:00", None, "2024-01-03 14:00+08:00"]),
            "mixed": [1.5, "oops", "2"],
        }
    )
    data = from_memory(frame)
    assert contents(data) == {
        "id": [5, 6, 7],
        "0": [1, None, 3],
        "flag": [1, None, 0],
        "town": ["A", None, "A"],
        "name": ["u", None, "v"],
        "when": ["2024-01-02", None, "2024-01-03 06:00:00"],
        "mixed": [1.5, None, 2],
    }
    assert [column.name for column in data.columns if column.identifier] == ["id"]
    assert "oops" in str(data.notes[0])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ([[1, 2], [3]], "same length"),
        ({"a": [1, 2], "b": [3]}, "“b”"),
        (np.zeros((2, 2, 2)), "3 dimensions"),
        (None, "not NoneType"),
        ([], "empty"),
        ({}, "empty"),
        ([1j], "Complex"),
        ({"a": ["u", "v"]}, "no column of numbers"),
        (np.broadcast_to(np.int8(1), (10**8, 3)), "200 million"),
    ],
)
def test_refusals(data, cause):
    with pytest.raises(InputError, match=cause):
        from_memory(data)

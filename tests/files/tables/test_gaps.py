import numpy as np
import pytest

import ml_explorer as mx
from ml_explorer.cli import main

SCORES = [12, 15, 16, 19, 22, 23, 27, 28]


def table(values):
    return "x,y\n" + "".join(f"{row},{value}\n" for row, value in enumerate(values))


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (SCORES, [-999]),
        (SCORES, [-99, -99]),
        (SCORES, [9999, -9999]),
        ([-20, -5, 0, 12, 30], [-99.99]),
        ([100_000, 250_000, 500_000], [-999]),
        ([1, 2, 3, 1, 2], [999, 999]),
    ],
)
def test_far_off_nines_are_gaps_until_the_user_keeps_them(read, contents, values, codes):
    data = read(table(values + codes))
    assert contents(data)["y"] == values + [None] * len(codes)
    assert {str(note.label) for note in data.notes} == {f"Keep {code}" for code in codes}
    assert read(table(values + codes), keep_values=tuple(map(str, codes)))["y"].tolist() == values + codes


@pytest.mark.parametrize(
    "values",
    [
        [55, 61, 70, 82, 99, 99],
        [420, 650, 700, 810, 999],
        [49, 99, 129, 149, 199, 999],
        [-120, -99, -30, 4, 80],
        [-97.1, -97.5, -98, -97.2, -97.7, -99.99],
        [3, 5, 4, 6, 2, 99],
    ],
)
def test_nines_among_their_like_are_data(read, values):
    assert read(table(values))["y"].tolist() == values


def test_another_repeated_far_value_is_named_and_can_be_declared(tmp_path, capsys):
    x = np.arange(300.0)
    y = np.where(x % 7 == 0, -200, 1000 - 3 * x)
    path = tmp_path / "air.csv"
    path.write_text(table(y))
    assert "-200 lies far from the other values of “y”" in mx.fit(path).notices[0]
    for missing in (-200, "-200.0", [7000, "−200"]):
        assert mx.fit(path, missing=missing).theta == pytest.approx([1000, -3])
    assert mx.fit(x, y, missing=-200).theta == pytest.approx([1000, -3])
    assert y[0] == -200
    assert main(["fit", str(path), "--missing", "-200,-1", "--json"]) == 0
    assert '"dropped_rows": 43' in capsys.readouterr().out


def test_words_can_be_declared_too(read, contents):
    data = read("n,x,y\nA,tbd,1\ntbd,tbd,2\nB,5,3\n", missing=("tbd",))
    assert (contents(data), data.notes) == ({"n": ["A", None, "B"], "x": [None, None, 5], "y": [1, 2, 3]}, ())


def test_values_to_predict_for_are_taken_as_written(tmp_path):
    (tmp_path / "new.csv").write_text("x\n1\n2\n3\n999\n")
    assert mx.fit({"x": [1, 2], "y": [2, 4]}).predict(tmp_path / "new.csv") == pytest.approx([2, 4, 6, 1998])

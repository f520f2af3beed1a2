import numpy as np
import pytest

from ml_explorer.common.progress import Cancelled, Progress
from ml_explorer.common.text import InputError
from ml_explorer.files.tables import Ambiguous, preview, read_pasted, text_grid
from ml_explorer.files.tables.growing import Growing

XY = {"x": [1, 3, 5], "y": [2, 4, 9]}
ROWS = "1,2\n3,4\n5,9\n"


@pytest.mark.parametrize(
    ("text", "noted"),
    [
        ("x,y\r1,2\r3,4\r5,9", None),
        ("x,y\n1,2,\n3,4,\n5,9,\n\n,,\n", None),
        ("# x,y\n" + ROWS, None),
        ("# x y\n1 2\n3 4\n5 9\n", None),
        ('"x", "y"\n"1", 2\n"3", 4\n"5", 9\n', None),
        ("\ufeff\ufeffx , y\u00a0\n" + ROWS, None),
        ("x，y\n1，2\n3，4\n5，9\n", None),
        ("sep=;\nx;y\n1;2\n3;4\n5;9\n", "sep="),
        ("Sales, spring\nx,y\n" + ROWS, "Sales"),
        ("Exported,2024-01-05\nRate,100\n\nx,y\n" + ROWS, "Exported"),
        ("x,y\ns,m/s\n" + ROWS, "m/s"),
        ("x,y\nHours spent,Result\n{},{}\n" + ROWS, "Hours spent"),
        ("x,y\n-,kg\n" + ROWS, "kg"),
        ("x,y\n1,2\n\n3,4\n5,9\n", "Blank rows"),
        ("x,y\n1,2\n# checked,7\n3,4\n5,9\n", "checked"),
        ("x,y\n1,2\nx,y\n3,4\n5,9\n", "Line 3"),
        ("x,y\n1,2\n1,234.5,3\n3,4\n5,9\n", "Line 3"),
        ("x y\n1 2\n7\n3 4\n5 9\n", "Line 3"),
        ("2024\nx,y\n" + ROWS, "2024"),
        ("x,void,y\n1,,2\n3,,4\n5,,9\n", "void"),
        ("x,y\n" + ROWS + "合计,15\n", "合计"),
        ("x,y\n" + ROWS + "\nSource: survey, 2024\n", "Source"),
        ("x,y\n" + ROWS + "\nu,v\n7,8\n", "Another table"),
    ],
)
def test_only_the_table_is_read_and_the_rest_reported(read, contents, text, noted):
    data = read(text)
    assert contents(data) == XY
    assert noted in " ".join(map(str, data.notes)) if noted else not data.notes


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\n1,5\n2,25\n", {"x": [1.5, 2.25]}),
        ("1,5;2,5\n3,5;4\n", {"x1": [1.5, 3.5], "y": [2.5, 4]}),
        ("x y\n1,5 2,5\n3,25 4\n", {"x": [1.5, 3.25], "y": [2.5, 4]}),
        ("A,1\nB,2\n", {"x1": ["A", "B"], "y": [1, 2]}),
        ("2019,3.5\n2020,4\n", {"x1": [2019, 2020], "y": [3.5, 4]}),
        ("2019,2020\n1.5,2.5\n", {"2019": [1.5], "2020": [2.5]}),
        ("0,1,2\n.5,.25,1.5\n", {"0": [0.5], "1": [0.25], "2": [1.5]}),
        ("Place,Sales,\ntown,2019,2020\nA,1,2\n", {"town": ["A"], "2019": [1], "2020": [2]}),
        ("a,b\n1990,2000\n1,2\n", {"a": [1990, 1], "b": [2000, 2]}),
        ('Sales in 2024\nn,y (k$)\nA," 1,50 "\nB," 2,50 "\n', {"n": ["A", "B"], "y (k$)": [1.5, 2.5]}),
        ("% change,y\n1,2\n", {"% change": [1], "y": [2]}),
        ("a,A, a,a (2)\n1,2,3,4\n", {"a": [1], "A (3)": [2], "a (4)": [3], "a (2)": [4]}),
        ("n,y\nA,oops\nB,4\nC,6\n", {"n": ["A", "B", "C"], "y": [None, 4, 6]}),
        ("n,y\nAnna,1\nBob,9\nMax,4\n", {"n": ["Anna", "Bob", "Max"], "y": [1, 9, 4]}),
        (
            "n,x,y\n全国,10,8\nA,1,2\nB,2,2\nC,3,3\nD,4,1\n",
            {"n": [*"ABCD"], "x": [1, 2, 3, 4], "y": [2, 2, 3, 1]},
        ),
        ("n,x,y\nA,1,20\nB,2,30\nC,3,50\nSum,6,100.1\n", {"n": [*"ABC"], "x": [1, 2, 3], "y": [20, 30, 50]}),
        ("x,y\n0,0\n1,2\n-1,-2\n2,5\n-2,-5\n", {"x": [0, 1, -1, 2, -2], "y": [0, 2, -2, 5, -5]}),
        ("x,Price,\n,low,high\n1,2,3\n4,5,6\n", {"x": [1, 4], "Price low": [2, 5], "Price high": [3, 6]}),
        ("Sales, spring,\n,x,y\n0,5,7\n1,6,9\n", {"#1": [0, 1], "x": [5, 6], "y": [7, 9]}),
        ("2024\n,x,y\n,m,kg\n0,5,7\n1,6,9\n", {"#1": [0, 1], "x": [5, 6], "y": [7, 9]}),
        ("A,B,\n,x,y\n0,5,7\n1,6,9\n2,4,4\n", {"#1": [0, 1, 2], "x": [5, 6, 4], "y": [7, 9, 4]}),
        ("x,P,,\n,a,b,c\n1,2,3,4\n", {"x": [1], "P a": [2], "P b": [3], "P c": [4]}),
        ("x  Price, EUR\n1  2,5\n2  3,5\n", {"x": [1, 2], "Price, EUR": [2.5, 3.5]}),
        ("d,y\n01/2024,1\n11/2024,2\n", {"d": ["2024-01-01", "2024-11-01"], "y": [1, 2]}),
        ("n,2020年,2021年\nA,1,2\nB,3,5\n", {"n": ["A", "B"], "2020年": [1, 3], "2021年": [2, 5]}),
        ("n,y\n#1,5\n#2,6\n", {"n": ["#1", "#2"], "y": [5, 6]}),
        ("q,y\naverage,7\nbad,3\naverage,2\n", {"q": ["average", "bad", "average"], "y": [7, 3, 2]}),
        ("n,y\nA,1\nB,3\nSubtotal,4\nC,2\nSubtotal,2\nTotal,6\n", {"n": ["A", "B", "C"], "y": [1, 3, 2]}),
        ("the town  y\nNew York  3\nParis     5\n", {"the town": ["New York", "Paris"], "y": [3, 5]}),
        ('"a\nb",y\n5" x,1\n"open,2\n"c\nd",3\n', {"a\nb": ['5" x', '"open', "c\nd"], "y": [1, 2, 3]}),
    ],
)
def test_layouts(read, contents, text, expected):
    assert contents(read(text)) == expected


@pytest.mark.parametrize(
    "text", ["oops,2,3\n1,2,3\n4,5,6\n", "400,450,700\n" + ".1,.2,.3\n" * 5, "x,y\n1,5,2,5\n3,5,4,25\n"]
)
def test_doubtful_header_asks(read, text):
    with pytest.raises(Ambiguous, match="--header-row 1") as caught:
        read(text)
    assert (caught.value.option, caught.value.choices) == ("header_row", (1, 0))


def test_options_override(read, contents):
    assert contents(read("7,8\n1,2\n3,4\n", header_row=2)) == {"1": [3], "2": [4]}
    assert contents(read("2019,2020\n1.5,2\n", header_row=0)) == {"x1": [2019, 1.5], "y": [2020, 2]}
    assert contents(read("x:y\n1:2\n", separator=":")) == {"x": [1], "y": [2]}
    assert read("цена,y\n1,2\n".encode("cp1251"), encoding="cp1251").names == ["цена", "y"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"header_row": 99}, "Line 99"),
        ({"separator": "ab"}, "separator"),
        ({"encoding": "klingon"}, "encoding"),
        ({"encoding": "hex"}, "encoding"),
        ({"encoding": "utf_16"}, "encoding"),
    ],
)
def test_bad_options_are_refused(read, options, cause):
    with pytest.raises(InputError, match=cause):
        read("x,y\n" + ROWS, **options)


@pytest.mark.parametrize(
    ("name", "second", "expected"),
    [("No.", 2, True), ("序号", 2, True), ("PassengerId", 2, True), ("id", 1, False), ("paid", 2, False)],
)
def test_identifiers(read, name, second, expected):
    assert read(f"{name},y\n1,5\n{second},6\n").columns[0].identifier is expected


def test_pasted_cells(contents):
    assert contents(read_pasted("x\ty\r\n1\t2\r\n3\t4\r\n5\t9\r\n")) == XY
    assert contents(read_pasted("1,5\n2,25")) == {"y": [1.5, 2.25]}
    assert contents(read_pasted("x,y\n" + ROWS)) == XY
    assert preview("x\ty\n1,234\t1\n").problem.option == "decimal"


def test_the_last_slice_decides_for_the_first(read, monkeypatch):
    monkeypatch.setattr(text_grid, "SLICE", 300)
    rows = [f'"{row}\nb";1.{row:03};{row}' for row in range(200)]
    data = read("\n".join(["n;x;y", *rows, "最后的建筑面积;2,5;没有数据"]).encode("gbk"))
    assert data["x"].tolist() == [*range(1000, 1200), 2.5]
    assert [data.column("n").text(row) for row in (199, 200)] == ["199\nb", "最后的建筑面积"]
    assert str(data.notes[1]).startswith("Line 402: “没有数据”")


@pytest.mark.parametrize("odd", ["7", "", "NA", "inf", "oops", "1.234", "$5", "007", " 8", "1e3", "9" * 30])
def test_slices_that_are_read_as_numbers_give_what_their_text_would(read, contents, monkeypatch, odd):
    rows = [f"{row}.25,{row % 7}" for row in range(200)]
    rows[100], rows[150] = f"100.25,{odd}", f"{odd},3"
    text = "\n".join(["x,y", *rows, "19900.25,594"])
    whole = read(text)
    monkeypatch.setattr(text_grid, "SLICE", 200)
    sliced = read(text)
    assert contents(sliced) == contents(whole)
    assert list(map(str, sliced.notes)) == list(map(str, whole.notes))


@pytest.mark.parametrize("size", [60, 70, 83, 200])
def test_a_stray_quote_does_not_make_a_slice_end_inside_a_cell(read, monkeypatch, size):
    monkeypatch.setattr(text_grid, "SLICE", size)
    labels = ['5" nail', "plain", *["one\nmore", "plain"] * 20]
    cells = [f'"{label}"' if "\n" in label else label for label in labels]
    data = read("x,n\n" + "".join(f"{row}.5,{cell}\n" for row, cell in enumerate(cells)))
    assert [data.column("n").text(row) for row in range(len(data))] == labels


def test_repeated_words_read_as_they_would_one_by_one(read, contents, monkeypatch):
    words = ["NA", "$5", "7%", " 8", "oops", "1,234.5", "3"]
    text = "x;y;n\n" + "".join(f"{row}.5;{words[row % 7]};{'ab'[row % 2]}\n" for row in range(70))
    singly = read(text)
    monkeypatch.setattr("ml_explorer.files.tables.cells._FEW_CELLS", 2)
    together = read(text)
    assert contents(together) == contents(singly)
    assert list(map(str, together.notes)) == list(map(str, singly.notes))


@pytest.mark.parametrize("expected", [0, 7, 40, 41, 1000])
def test_rows_are_kept_whatever_number_was_expected(expected):
    cells = np.random.default_rng(0).normal(size=(40, 3))
    growing = Growing(3, np.float64)
    for block in np.split(cells, [1, 10, 11, 30]):
        growing.add(block, expected)
    whole = growing.finished()
    assert whole.flags.f_contiguous
    assert np.array_equal(whole, cells)


def test_large_table_is_exact_and_lies_in_one_sheet(read):
    values = np.random.default_rng(0).normal(size=(30_000, 3))
    data = read(
        "a,n,b,c\n" + "".join(f"{a},r{row},{b},{c}\n" for row, (a, b, c) in enumerate(values.tolist()))
    )
    (cells,) = data.parts(["a", "b", "c"])
    assert cells.flags.f_contiguous
    assert np.array_equal(cells, values)
    assert data.column("n").labels[29_999] == "r29999"


def test_widest_table(read):
    data = read("\n".join(",".join([str(row + 0.5)] * 20_000) for row in range(3)))
    assert (len(data.names), data["y"].tolist()) == (20_000, [0.5, 1.5, 2.5])


def test_progress_and_cancel(read):
    progress = Progress()
    with progress.watching():
        read("x,y\n" + ROWS)
        assert progress.fraction == 1
        progress.cancelled = True
        with pytest.raises(Cancelled):
            read("x,y\n" + ROWS)


def test_preview_shows_the_start_and_the_decisions(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("Title\nx;y\n" + "1,5;2\n" * 500)
    shown = preview(path)
    assert (len(shown.data), shown.lines[:2], shown.problem) == (500, ("Title", "x;y"), None)
    assert (shown.options.separator, shown.options.decimal, shown.options.header_row) == (";", ",", 2)
    assert "no file" in str(preview(tmp_path / "absent.csv").problem)


@pytest.mark.parametrize("mark", [",", ";", "\t"])
def test_spaces_in_every_row_do_not_outweigh_a_separator(read, contents, mark):
    rows = [("sale day", "y"), ("2024-01-05 morning", "1"), ("2024-01-06 evening", "2")]
    data = read("".join(mark.join(row) + "\n" for row in rows))
    assert contents(data) == {"sale day": ["2024-01-05 morning", "2024-01-06 evening"], "y": [1, 2]}


def test_chinese_times_and_weekdays(read, contents):
    data = read("日期,y\n2024/1/5 下午 03:00:00,1\n2024/2/15 上午12:30,2\n2024年3月25日 星期一,4\n")
    assert contents(data)["日期"] == ["2024-01-05 15:00:00", "2024-02-15 00:30:00", "2024-03-25"]


def test_quotes_round_whole_lines(read, contents):
    assert contents(read('"x,""y, z"""\n"1,2"\n"3,4.5"\n')) == {"x": [1, 3], "y, z": [2, 4.5]}
    assert contents(read('"price, net"\n"1,2"\n"3,4"\n')) == {"price, net": [1.2, 3.4]}

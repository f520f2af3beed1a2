import gzip
import io
import os
import subprocess
import sys
import zipfile
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import psutil
import pytest
from scipy.io import savemat

from ml_explorer.common import limits
from ml_explorer.common.text import InputError
from ml_explorer.files.tables import ImportOptions, child, preview, read_table

WORKBOOKS = Path(__file__).parent / "workbooks"


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "About"
    book.active["A1"] = "Invented figures"
    sales = book.create_sheet("Sales")
    for row in [[], ["Title"], ["day", 2019, 2020], [datetime(2024, 1, 2, 6), 1.234, "2,5"]]:
        sales.append(row)
    sales.append([date(2024, 1, 3), "#DIV/0!", "oops"])
    sales.append([date(2024, 1, 4), 0.1 + 0.7, 3.125])
    book.create_sheet("Other").append([7, 8])
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


def test_first_sheet_with_numbers_is_read(workbook, contents):
    data = read_table(workbook)
    assert contents(data) == {
        "day": ["2024-01-02 06:00:00", "2024-01-03", "2024-01-04"],
        "2019": [1.234, None, 0.1 + 0.7],
        "2020": [2.5, None, 3.125],
    }
    assert "“About”, “Other”" in str(data.notes[1])
    assert str(data.notes[0]).startswith("Line 5: “oops”")


def test_stored_numbers_say_nothing_of_the_decimal_mark_in_texts(read, contents):
    def sheet(*texts):
        book, file = openpyxl.Workbook(), io.BytesIO()
        for row in [("stored\nhere", "text"), *zip((1.234, 2.5), texts, strict=True)]:
            book.active.append(row)
        book.save(file)
        return file.getvalue()

    assert contents(read(sheet("1.234", "2,5"))) == {"stored here": [1.234, 2.5], "text": [1234, 2.5]}
    with pytest.raises(InputError, match=r"Line 2: “1,234”.*--decimal"):
        read(sheet("1,234", "2,345"))
    assert contents(read(sheet("1,234", "2,345"), decimal=","))["stored here"] == [1.234, 2.5]


def test_choice_of_sheet(workbook, contents):
    assert contents(read_table(workbook, ImportOptions(sheet="other"))) == {"x1": [7], "y": [8]}
    with pytest.raises(InputError, match=r"no sheet “Costs”.*“Sales”"):
        read_table(workbook, ImportOptions(sheet="Costs"))
    shown = preview(workbook)
    assert shown.sheets == ("About", "Sales", "Other")
    assert (shown.options.sheet, shown.options.header_row, shown.lines[2]) == ("Sales", 3, "day\t2019\t2020")


@pytest.mark.parametrize("name", ["sales.xls", "sales.ods"])
def test_other_workbooks(name, contents):
    data = read_table(WORKBOOKS / name)
    assert data.names == ["day", "town", "area", "price"]
    assert [cells[0] for cells in contents(data).values()] == ["2024-01-01", "town 0", 1.234, 100]
    assert len(data) == 4
    assert str(data.notes[-1]).startswith("Line 9 (“Total 414”)")


def test_parquet(tmp_path, contents):
    columns = {
        "id": [1, 2],
        "when": [datetime(2024, 1, 2, 6), None],
        "town": pl.Series(["A", None], dtype=pl.Categorical),
        "tags": [[1], [2]],
        "written": ["1,5", "NA"],
        "price": [Decimal("0.10"), Decimal("2.30")],
    }
    pl.DataFrame(columns).write_parquet(tmp_path / "d[1].parquet")
    data = read_table(tmp_path / "d[1].parquet")
    assert contents(data) == {
        "id": [1, 2],
        "when": ["2024-01-02 06:00:00", None],
        "town": ["A", None],
        "written": [1.5, None],
        "price": [0.1, 2.3],
    }
    assert data.column("id").identifier
    assert "“tags”" in str(data.notes[0])


@pytest.mark.parametrize(
    ("name", "encoding"), [("−θ €", "utf-8"), ("Größe €", "cp1252"), ("建筑面积", "gbk"), ("價格", "utf-16")]
)
def test_encodings(read, name, encoding):
    assert read(f"{name},y\n1,2\n3,4\n".encode(encoding)).names == [name, "y"]


def test_undecodable_bytes_are_reported(read):
    assert "Line 3" in str(read(b"n,y\na,1\n\xff,2\n", encoding="utf_8").notes[0])


TABLE = b"x,y\n1,2\n3,5\n"
XY = {"x": [1, 3], "y": [2, 5]}


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_one_table_inside_an_archive(read, contents, workbook):
    beside = {"README.txt": "About", "__MACOSX/._t.csv": "", "chart.png": ""}
    assert contents(read(gzip.compress(TABLE))) == XY
    assert contents(read(zipped(**beside, **{"data/t.csv": TABLE}))) == XY
    assert read(zipped(book=workbook.read_bytes())).names == ["day", "2019", "2020"]


def test_an_archive_is_held_to_the_size_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 5000)
    for pack in (gzip.compress, lambda content: zipped(table=content)):
        with pytest.raises(InputError, match="unpacks to more than the limit"):
            read(pack(TABLE * 1000))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"$FL2@(#) IBM SPSS" + bytes(99), "SPSS.*CSV"),
        (b"<stata_dta><header>", "Stata.*export delimited"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "of R .*write.csv"),
        (gzip.compress(b"X\n\0\0\0\3\0\4"), "of R .*write.csv"),
        (b"MATLAB 7.3 MAT-file", "save -v7"),
        (b"# name: X\n# type: matrix\n 1\n 2\n\n# name: y\n# type: matrix\n 3\n 4\n", "Octave.*save -v7"),
        (b"MATLAB 5.0 MAT-file" + bytes(200), "damaged"),
        (b"\xef\xbb\xbf\n<html xmlns:x='x'><table><tr><td>1", "HTML.*spreadsheet"),
        ("<table><tr><td>1".encode("utf-16"), "HTML"),
        (zipped(a=TABLE, b=TABLE), "several files: “a”, “b”"),
        (gzip.compress(TABLE)[:-9], "damaged"),
        (gzip.compress(gzip.compress(TABLE)), "another archive"),
        (b"@relation r\n@attribute x real\n@data\n{0 1}\n", "Sparse"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_named_with_the_way_out(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_variables_with_the_rows_of_the_main_one_are_the_columns(read, contents):
    file = io.BytesIO()
    savemat(file, {"y": [5, 6, 7], "Xval": np.ones((9, 2)), "X": [[1, 2], [3, 4], [5, 9]], "about": "text"})
    data = read(file.getvalue())
    assert list(contents(data).items()) == [("X1", [1, 3, 5]), ("X2", [2, 4, 9]), ("y", [5, 6, 7])]
    assert "3 rows of “X”: “Xval”, “about”" in str(data.notes[0])


def test_arff(read, contents):
    data = read(
        "% About, briefly\n@RELATION r\n\n@ATTRIBUTE 'the town' string\n@attribute grade{1,2}\n"
        "@attribute day date yyyy-MM-dd\n@attribute 面积\tNUMERIC\n@data\n"
        "'O\\'Hare, IL', 1, 2024-01-05, 1.5\n% a remark\n?,2,2024-01-06,?\n北京,1,2024-01-07,3\n"
    )
    assert contents(data) == {
        "the town": ["O'Hare, IL", None, "北京"],
        "grade": ["1", "2", "1"],
        "day": ["2024-01-05", "2024-01-06", "2024-01-07"],
        "面积": [1.5, None, 3],
    }


def test_orange_declares_categories_and_the_target(read, contents):
    data = read("y\tkind\tn\tx\ncontinuous\t0 1\tc\tc\nclass\t\tmeta\t\n2\t0\t7\t1\n5\t1\t8\t3\n")
    assert list(contents(data).items()) == [("kind", ["0", "1"]), ("n", ["7", "8"]), *XY.items()]


def test_the_child_process_does_not_run_the_users_script_again(workbook, tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text(f"import ml_explorer as mx\nprint(len(mx.load({str(workbook)!r})))\n")
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])}
    assert subprocess.run([sys.executable, script], capture_output=True, env=environment).stdout.split() == [
        b"3"
    ]


def test_a_frozen_program_is_its_own_child(workbook, monkeypatch):
    start = subprocess.Popen
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(
        child.subprocess,
        "Popen",
        lambda words, **rest: start([words[0], "-m", "ml_explorer", *words[1:]], **rest),
    )
    assert len(read_table(workbook, ImportOptions(sheet="Sales"))) == 3


def test_a_failed_look_at_the_childs_memory_does_not_fail_the_file(workbook, monkeypatch):
    looks = []

    def refuse(process):
        looks.append(process)
        raise OSError(87, "Invalid parameter")

    monkeypatch.setattr(psutil.Process, "memory_info", refuse)
    assert len(read_table(workbook, ImportOptions(sheet="Sales"))) == 3
    assert looks


def test_the_child_is_stopped_at_its_memory_bound():
    with pytest.raises(InputError, match="far from the table"):
        read_table(WORKBOOKS / "far-cell.xls")

from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from ml_explorer.common.text import InputError
from ml_explorer.files.tables import ImportOptions, preview, read_table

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

import numpy as np
import pytest
from numpy import nan

from ml_explorer.files.tables import Ambiguous, parse_number

SPELLINGS = {
    "−1.5": -1.5,
    "–2": -2,
    "(1,234.5)": -1234.5,
    "$(3.50)": -3.5,
    "-$4": -4,
    "$-4": -4,
    "5-": -5,
    "+6": 6,
    "１２．５": 12.5,
    "1 234,5": 1234.5,
    "1\u202f234\u00a0€": 1234,
    "1’234.5": 1234.5,
    "1.234.567": 1234567,
    "12,34,567": 1234567,
    "$1,234": 1234,
    "0,125": 0.125,
    "3 %": 3,
    "120元": 120,
    "USD 7": 7,
    "'8": 8,
    "1.5D+03": 1500,
    "1,5E-3": 0.0015,
    "\u200e9": 9,
    "CHF 12.–": 12,
    "1.200,- €": 1200,
    "-12,--": -12,
    " $ -   ": 0,
    "1.5×10^3": 1500,
    "−2,5 · 10⁻³": -0.0025,
    "1.234万": 12340,
    "￥1,200萬元": 12_000_000,
    "3亿": 3e8,
    "2·5": 2.5,
    "―𝟒𝟐": -42,
    "kr. 5,50": 5.5,
    "2020年": 2020,
}
NOT_NUMBERS = ["900-950", "10²", "1 2", "1,2,3", "1.2.3", "<5", "(5", "-5-", "1_000", "0x10", "5 kg", "½"]


@pytest.mark.parametrize(("text", "value"), SPELLINGS.items())
def test_spelling_reads_the_same_typed_and_in_a_file(read, text, value):
    assert parse_number(text) == value
    assert read(f"x\ty\n0\t1\n{text}\t2\n")["x"][1] == value


@pytest.mark.parametrize("text", NOT_NUMBERS)
def test_stray_is_missing_and_quoted_with_its_line(read, contents, text):
    data = read(f"x\ty\n1\t1\n{text}\t2\n3\t3\n")
    assert parse_number(text) is None
    assert contents(data)["x"] == [1, None, 3]
    assert str(data.notes[0]).startswith(f"Line 3: “{text}”")


@pytest.mark.parametrize(
    "text", ["", " ", "NA", "n/a", "NaN", "-inf", "-", "—", "?", "#NAME?", "Err:502", "1e999"]
)
def test_gap_is_never_zero(read, contents, text):
    assert contents(read(f"x,y\n1,1\n{text},2\n3,3\n"))["x"] == [1, None, 3]
    assert parse_number(text) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('x,y\n"1,234",1\n"2,345",2.5\n', [1234, 2345]),
        ("x;y\n1,234;1\n2,345;2,5\n", [1.234, 2.345]),
        ("x;y\n1.234;1\n2.345;2,5\n", [1234, 2345]),
        ("x;y\n1.234;1\n2.345.678;2\n", [1234, 2345678]),
        ("x;y\n1,234;1.5\n2,5;2.5\n", [1.234, 2.5]),
        ("x,y\n1.234,1\n2.345,2\n", [1.234, 2.345]),
    ],
)
def test_decimal_mark_comes_from_the_column_then_the_file(read, text, expected):
    assert read(text)["x"].tolist() == expected


@pytest.mark.parametrize(
    ("text", "option", "choice", "expected"),
    [
        ('x,y\n"1,234",1\n"2,345",2\n', "decimal", ".", [1234, 2345]),
        ("x;y\n1.234;1\n2.345;2\n", "decimal", ",", [1234, 2345]),
        ("x\ty\n1,234\t1\n2,345\t2\n", "decimal", ",", [1.234, 2.345]),
        ("x,y\n03/04/2024,1\n05/04/2024,2\n", "date_order", "dmy", ["2024-04-03", "2024-04-05"]),
        ("x,y\n03/04/2024,1\n05/04/2024,2\n", "date_order", "mdy", ["2024-03-04", "2024-05-04"]),
        ("x,y\n25/03/24,1\n26/03/24,2\n", "date_order", "dmy", ["2024-03-25", "2024-03-26"]),
        ("x,y\n24/03/25,1\n24/03/26,2\n", "date_order", "ymd", ["2024-03-25", "2024-03-26"]),
    ],
)
def test_doubt_asks_and_the_answer_settles_it(read, contents, text, option, choice, expected):
    with pytest.raises(Ambiguous, match=f"Line 2.*--{option.replace('_', '-')}") as caught:
        read(text)
    assert caught.value.option == option
    assert choice in caught.value.choices
    assert contents(read(text, **{option: choice}))["x"] == expected
    assert parse_number("1,234") is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2024/3/5", "2024-03-05"),
        ("2024年3月5日", "2024-03-05"),
        ("25.03.2024", "2024-03-25"),
        ("3/25/24", "2024-03-25"),
        ("05-Mar-24", "2024-03-05"),
        ("Tuesday, March 5, 2024", "2024-03-05"),
        ("Mar 2024", "2024-03-01"),
        ("2024-03", "2024-03-01"),
        ("2024-03-05 12:30 AM", "2024-03-05 00:30:00"),
        ("2024-03-05T10:00:15-03:30", "2024-03-05 13:30:15"),
    ],
)
def test_dates(read, contents, text, expected):
    assert contents(read(f"day\ty\n{text}\t1\n"))["day"] == [expected]


def test_one_date_column_settles_another(read, contents):
    assert contents(read("a,b,y\n03/04/2024,25/04/2024,1\n"))["a"] == ["2024-04-03"]


def test_impossible_date_is_quoted(read, contents):
    data = read("day,y\n2023-02-28,1\n2023-02-29,2\n2023-03-01,3\n")
    assert contents(data)["day"] == ["2023-02-28", None, "2023-03-01"]
    assert "Line 3: “2023-02-29”" in str(data.notes[0])


def test_numbers_with_units_are_text(read):
    assert read("mass,y\n5 kg,1\n6 kg,2\n7 kg,3\n").column("mass").kind == "text"


@pytest.mark.parametrize(
    ("written", "values"),
    [
        ("5% 6% 0.4", [5, 6, nan]),
        ("0.05 0.06 4.1% 0.12", [0.05, 0.06, nan, 0.12]),
        ("5% 0 6% 7%", [5, 0, 6, 7]),
        ("$5 $6 €7 8 -$9", [5, 6, nan, 8, -9]),
        ("£5 6€ EUR7 $8", [nan, 6, 7, nan]),
        ("US$5 $6 HK$7 USD8 €0", [5, 6, nan, 8, 0]),
        ("¥5 6元 RMB7 ￥8 9", [5, 6, 7, 8, 9]),
    ],
)
def test_cells_in_another_unit_are_missing_and_quoted_as_written(read, written, values):
    cells = written.split()
    data = read("\n".join(["x,rate", *(f"{n}.5,{cell}" for n, cell in enumerate(cells))]))
    np.testing.assert_array_equal(data["rate"], values)
    strays = [f"Line {row + 2}: “{cells[row]}”" for row in np.flatnonzero(np.isnan(values))]
    assert [str(note).split(" is ")[0] for note in data.notes] == strays

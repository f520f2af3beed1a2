import numpy as np
import pytest

import ml_explorer as mx
from ml_explorer.files.inputs import typed_value


def column(cells, name="when"):
    return f"{name};y\n" + "".join(f"{cell};{row % 3}\n" for row, cell in enumerate(cells.split("|")))


def test_one_notice_names_every_column_left_out(read):
    rows = [f"{n},2024-01-0{n},9:0{n},{n > 2},{n if n < 3 else ''},{n * n},{n % 4}" for n in range(1, 9)]
    data = read("\n".join(["id,day,time,member,retake,x,y", *rows]))
    expected = (
        "Columns left out by default: “id” (row identifiers); “day” (dates); “time” (times); "
        "“member” (text); “retake” (too many gaps)."
    )
    assert expected in mx.fit(data).notices
    assert expected in mx.pca(data).notices
    assert expected in mx.cluster(data).notices
    assert expected not in mx.fit(data, features="day").notices
    assert list(data.column("member").labels) == ["False", "True"]


@pytest.mark.parametrize("seed", range(20))
def test_default_columns_keep_half_of_the_usable_rows(seed):
    chance = np.random.default_rng(seed)
    cells = chance.normal(size=(300, 12))
    cells[:, 2:][chance.random((300, 10)) < chance.choice([0.02, 0.2, 0.6, 0.95], 10)] = np.nan
    fit, pca = mx.fit(cells), mx.pca(cells)
    with_target = np.isfinite(mx.load(cells)[fit.target]).sum()
    assert 2 * fit.rows >= with_target >= 150
    assert pca.rows >= 150
    assert {"x1", "x2"} <= {fit.target, *fit.features} & set(pca.columns)


def test_lost_rows_name_the_columns_that_cost_them():
    table = {"a": [1, None, 3, 4, 9, 2, 8], "b": [None, 2, None, 1, 7, 4, 4], "y": [1, 5, 2, 8, 3, 4, 0]}
    assert "Rows left out for a missing value: 3, in “b”, “a”." in mx.fit(table).notices
    assert "Rows left out of PCA for a missing value: 3, in “b”, “a”." in mx.pca(table).notices
    assert "Rows left out of k-means for a missing value: 3, in “b”, “a”." in mx.cluster(table).notices


def test_jottings_beside_the_table_are_named_and_stay_out_of_the_fit(read):
    fit = mx.fit(read("x,y,,slope,1.75\n1,2,,r2,0.94\n3,4,,,\n5,9,,,\n"))
    assert (fit.features, fit.target, fit.rows) == (["x"], "y", 3)
    assert "“slope” (text); “1.75” (too many gaps)" in " ".join(fit.notices)


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ("4411|K 220|90312|B/7 15|3307", "text"),
        ("101|102|12B|104|14A", "text"),
        ("12|about 15|13|ca. 9|20", "number"),
        ("12|<5|13|<5|20", "number"),
        ("12|O5|13|14|20", "number"),
    ],
)
def test_codes_are_text_but_strays_do_not_make_a_column_so(read, cells, kind):
    assert read(column(cells)).columns[0].kind == kind


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("NO", "12|45|31|8", False),
        ("index", "100|103|107|112", False),
        ("index", "0|1|3|4", True),
        ("No", "11|12|13|14", True),
    ],
)
def test_a_name_that_may_be_a_measure_needs_values_that_count(read, name, cells, expected):
    assert read(column(cells, name)).columns[0].identifier is expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("2020Q1|2020-Q2|Q3 2020|4Q2020", "2020-01-01|2020-04-01|2020-07-01|2020-10-01"),
        ("2020年第一季度|2020年2季度|2020.3/4|2020M11", "2020-01-01|2020-04-01|2020-07-01|2020-11-01"),
        ("Dec-23|Jan-24", "2023-12-01|2024-01-01"),
        ("2月28日|3月5日", "2001-02-28|2001-03-05"),
        ("2月29日|3月5日 08:30", "2000-02-29|2000-03-05 08:30:00"),
        ("30-Dec|2-Jan|Jan 5", "2001-12-30|2002-01-02|2002-01-05"),
        ("20231229|20231231|20240102|20240229", "2023-12-29|2023-12-31|2024-01-02|2024-02-29"),
        ("9:05|3:30 pm|下午 3:30|12:10 AM", "09:05:00|15:30:00|15:30:00|00:10:00"),
        (
            "26:10:05|2 days 03:00:00|4:05.3|1h 5m|12:01.25",
            "26:10:05|51:00:00|00:04:05.300|01:05:00|00:12:01.250",
        ),
    ],
)
def test_dates_and_times(read, contents, cells, expected):
    assert contents(read(column(cells)))["when"] == expected.split("|")


def test_a_guess_at_a_date_is_shown_and_can_be_overruled(read, contents):
    assert "“Mar-05” is 2005-03-01" in str(read(column("Mar-05|Mar-06")).notes[0])
    assert contents(read(column("Mar-05|Mar-06"), date_order="mdy"))["when"] == ["2001-03-05", "2001-03-06"]
    assert contents(read(column("45358|45367", "Date")))["Date"] == ["2024-03-07", "2024-03-16"]
    assert read(column("45358|45367", "Date"), keep_values=("45358",))["Date"].tolist() == [45358, 45367]
    for cells in ("45358|45367", "20231229|20231231|20240102|20240230", "20231229|20240105"):
        assert read(column(cells, "price")).columns[0].kind == "number"


def test_times_count_in_days(read):
    data = read("km,time\n1,0:06:00\n2,0:12:00\n4,0:24:00\n")
    assert mx.fit(data).theta == pytest.approx([0, 6 / 1440])
    assert typed_value("0:06", "time") == data["time"][0]

import csv
import io
import random
import statistics

import pytest

import ml_explorer as mx
from ml_explorer.common.text import InputError
from ml_explorer.files.tables import ImportOptions, preview, read_pasted

BODY = "n,x,y\nA,1,20\nB,2,35\nC,4,50\nD,6,11\n"
X, Y = [1, 2, 4, 6], [20, 35, 50, 11]
LABELS = ["AL", "SD", "Average", "Good", "Max", "Min", "Count", "Median", "#12", "% off", '"', '5"', "北京"]


def said(data):
    return " ".join(map(str, data.notes))


@pytest.mark.parametrize("seed", range(4))
def test_no_table_of_ordinary_rows_loses_one(seed):
    chance = random.Random(seed)
    for _ in range(60):
        count, width = chance.randint(3, 12), chance.randint(2, 4)
        rows = [[chance.randint(1, 9000) / 100 for _ in range(width)] for _ in range(count)]
        # Each of these has looked like a reason to drop the row.
        row, accident = chance.choice([0, -1, -1]), chance.choice(["sum", "mean", "gap", "label"])
        others = rows[1:] if row == 0 else rows[:-1]
        if accident in ("sum", "mean"):
            rule = sum if accident == "sum" else statistics.mean
            rows[row] = [round(rule(column), 2) for column in zip(*others, strict=True)]
        elif accident == "gap":
            rows[row][chance.randrange(width)] = chance.choice(["", "NA"])
        labels = chance.choices(LABELS, k=count)
        labels[row] = chance.choice([*LABELS, "Total", "全国"] if accident == "label" else ["", "Zed"])
        names = [f"v{place}" for place in range(width)]
        place = chance.choice([0, 0, width, None])
        lines = [names[:], *map(list, rows)]
        if place is not None:
            for line, label in zip(lines, ["name", *labels], strict=True):
                line.insert(place, label)
        text = io.StringIO()
        csv.writer(text, delimiter=chance.choice(",;\t")).writerows(lines)
        data = read_pasted(text.getvalue())
        read = [[data.column(name).text(row) for name in names] for row in range(len(data))]
        assert read == [[f"{v:.15g}" if v not in ("", "NA") else "" for v in r] for r in rows], (
            text.getvalue()
        )


@pytest.mark.parametrize(
    "footer",
    [
        "Total,13,116",
        "全国,2.7,116",
        "合 计,,116",
        "Average,3.25,29",
        "Mean,3.3,29.0\nMedian,3,27.5\nSD,2.22,17.15\nMin,1,11\nMax,6,50\nCount,4,4",
        "最高分,6,50\n最低分,1,11\n平均分,3.25,29",
        "平均,3.25,29\n总计,13,116",
        "Total,13,116\nMean,3.25,29\n\nSource: our own",
    ],
)
def test_label_and_arithmetic_together_make_a_total(read, footer):
    data = read(BODY + footer)
    assert (data["x"].tolist(), data["y"].tolist()) == (X, Y)
    assert "Line 6" in said(data)


def test_totals_among_look_alikes(read):
    assert read(BODY + "SD,7,4\nTotal,20,120")["x"].tolist() == [*X, 7]
    assert read(BODY + "SD,7,4\nMean,4,24")["x"].tolist() == [*X, 7]
    assert read('n,y\nA,950\nB,"1,200"\nC,"2,000.5"\nTotal,"4,150.5"')["y"].tolist() == [950, 1200, 2000.5]
    assert read("n,y\nTotal,3\nA,1\nB,2\nTotal,9\nA,4\nB,5")["y"].tolist() == [1, 2, 4, 5]
    assert len(read("firm,year,y\nBP,2020,5\nTotal,2020,7\nBP,2021,6\nTotal,2021,9")) == 4


@pytest.mark.parametrize(
    ("last", "note"),
    [
        ("E,13,116", "about the sum"),
        (",13,116", "about the sum"),
        ("Total,9,70", "its label"),
        ("Max,6,50", "its label"),
    ],
)
def test_half_the_evidence_keeps_the_row_and_offers_to_skip_it(read, last, note):
    data = read(BODY + last)
    (offer,) = data.notes
    assert (len(data), note in str(offer), str(offer.label)) == (5, True, "Skip line 6")
    assert mx.load(offer.source, skip_lines=offer.options.skip_lines)["y"].tolist() == Y


@pytest.mark.parametrize(
    ("text", "line", "y"),
    [
        (BODY + "Total,13,116", 6, [*Y, 116]),
        (BODY + "E,7,8,9", 6, [*Y, 8]),
        (BODY + "\nm,u,v\nE,7,8", 8, [*Y, 8]),
        ("Rate,5,\n\n" + BODY, 1, [None, *Y]),
        ("x y\n1 2\n7\n3 4\n", 3, [2, None, 4]),
        ("x,y\n1,2\n#7,9\n3,4\n", 3, [2, 9, 4]),
        ("2019,2020\n1.5,2.5\n", 1, [2020, 2.5]),
    ],
)
def test_any_skipped_line_can_be_brought_back(read, contents, text, line, y):
    assert len(read(text)) == len(y) - 1
    assert contents(read(text, keep_lines=(line,)))["y"] == y


def test_any_line_can_be_skipped(read):
    data = read(BODY + "Total,13,116", skip_lines=(2, 4))
    assert data["y"].tolist() == [35, 11]
    assert read("a,b\nx,y\n1,2\n", skip_lines=(2,)).names == ["a", "b"]
    assert preview(BODY, ImportOptions(skip_lines=(3,))).kept == {
        1: False,
        2: True,
        3: False,
        4: True,
        5: True,
    }


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"skip_lines": "99"}, "no line 99; the last is 5"),
        ({"skip_lines": "2,x"}, "“x” is not a line"),
        ({"keep_lines": 0}, "“0” is not a line"),
        ({"keep_lines": [3], "skip_lines": range(2, 4)}, "Line 3 cannot be both"),
    ],
)
def test_bad_lines_are_refused(tmp_path, options, cause):
    (tmp_path / "t.csv").write_text(BODY)
    with pytest.raises(InputError, match=cause):
        mx.load(tmp_path / "t.csv", **options)


def test_rows_with_words_for_numbers_are_rows_with_gaps(read, contents):
    assert contents(read(BODY + "E,absent,absent\nF,7,8\nG,NA,NA"))["y"] == [*Y, None, 8, None]


def test_stray_quotes_swallow_no_rows_but_a_quoted_cell_may_span_lines(read, contents):
    assert read('n,y\na,1\n",2\n",3\nb,4\n')["y"].tolist() == [1, 2, 3, 4]
    assert read('n,x,y\n"big,1,2\nrod,3,4\n5",5,6\n')["y"].tolist() == [2, 4, 6]
    assert contents(read('n,y\n"Main St, 5\nTown",3\nb,4\n'))["n"] == ["Main St, 5\nTown", "b"]


@pytest.mark.parametrize(
    ("comment", "names"),
    [
        ("# a b c", ["a", "b", "c"]),
        ("# Made with numpy\n# on Monday at noon\n# t x(m) v", ["t", "x(m)", "v"]),
        ("# sea level", None),
        ("# Sea level readings", None),
        ("# heights of waves", None),
        ("# measured last year.", None),
        ("# north tide gauge\n# mean sea level", None),
    ],
)
def test_a_comment_is_the_header_only_where_it_plainly_is_one(read, comment, names):
    assert read(comment + "\n3 1 12\n1 4 15\n4 2 15\n").names == (names or ["x1", "x2", "y"])

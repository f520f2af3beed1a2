"""Random tables, written in random forms, read back exactly."""

import csv
import io
from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from ml_explorer.files.tables import read_pasted, read_table

NAMES = ["area", "Price (k$)", "größe", "建筑面积", "a,b", 'say "x"', "<b>x", "=1+1", "two\nlines", "θ₁"]
LABELS = ["north", "New York", "a;b", "c, d", '5" nail', "lot 7", "北京", "one\ntwo"]
FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")


@st.composite
def number_column(draw, rows, decimal):
    group = draw(st.sampled_from(["", " ", "\u202f", "'", "," if decimal == "." else "."]))
    unit = draw(st.sampled_from(["{}", "${}", "{} €", "{}%", " {} "]))
    negative = draw(st.sampled_from(["-{}", "−{}", "({})", "{}-"]))
    digits = draw(st.sampled_from([{}, {}, FULL_WIDTH]))
    gap = draw(st.sampled_from(["", "NA", "#DIV/0!"]))
    cents = draw(st.lists(st.integers(-(10**10), 10**10), min_size=rows, max_size=rows))
    values, texts = [amount / 100 for amount in cents], []
    for value in values:
        text = unit.format(f"{abs(value):,.2f}".translate({ord(","): group, ord("."): decimal}))
        texts.append((negative.format(text) if value < 0 else text).translate(digits))
    if draw(st.booleans()):
        row = draw(st.integers(0, rows - 2))
        values[row], texts[row] = None, gap
    return values, texts


@st.composite
def tables(draw):
    rows, decimal = draw(st.integers(3, 12)), draw(st.sampled_from(".,"))
    columns = draw(st.lists(number_column(rows, decimal), min_size=1, max_size=4))
    labels = draw(st.lists(st.sampled_from(LABELS), min_size=rows, max_size=rows))
    columns.insert(draw(st.integers(0, len(columns))), (labels, labels))
    if draw(st.booleans()):
        days = [
            date(2024, 1, 25),
            *draw(st.lists(st.dates(date(1970, 1, 1), date(2060, 1, 1)), min_size=rows)),
        ]
        form = draw(st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"]))
        columns.insert(0, ([str(day) for day in days[:rows]], [day.strftime(form) for day in days[:rows]]))
    names = draw(st.permutations(NAMES))[: len(columns)]
    lines = [names, *map(list, zip(*(texts for _, texts in columns), strict=True))]
    above = draw(st.sampled_from([[], [["Sales in 2024"]], [["# exported"], ["Second title"], []]]))
    below = draw(st.sampled_from([[], [[]], [[], ["Source: our own"]]]))
    if draw(st.booleans()):
        lines.insert(draw(st.integers(1, rows)), [])
    lines = above + lines + below
    if draw(st.booleans()):
        lines = [line + [""] * (len(names) + 1 - len(line)) for line in lines]
    return {name: values for name, (values, _) in zip(names, columns, strict=True)}, lines


def written(lines, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(lines)
    return text.getvalue()


@settings(max_examples=120)
@given(
    table=tables(),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_saved_table_reads_back(tmp_path, contents, table, separator, quoting, ending, encoding):
    expected, lines = table
    text = written(lines, delimiter=separator, quoting=quoting, lineterminator=ending)
    path = tmp_path / "table.csv"
    path.write_bytes(text.encode(encoding))
    assert contents(read_table(path)) == expected


@given(table=tables())
def test_pasted_table_reads_back(contents, table):
    expected, lines = table
    assert contents(read_pasted(written(lines, delimiter="\t"))) == expected


@given(
    values=st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=4),
    form=st.sampled_from(["{!r}", "{:.25e}", "{:.6f}", "{:>30.17g}"]),
    separator=st.sampled_from([",", " ", "\t"]),
)
def test_numbers_are_rounded_as_python_rounds_them(values, form, separator):
    texts = [form.format(value) for value in values]
    data = read_pasted(f"x{separator}y\n" + "".join(f"{text}{separator}0.5\n" for text in texts))
    assert data["x"].tolist() == [float(text) for text in texts]

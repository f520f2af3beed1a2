import io
import os
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from ml_explorer.common.text import InputError
from ml_explorer.files.tables import read_table

HERE = Path(__file__).parent
UNDER_A_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (600 << 20, 600 << 20))
from ml_explorer.common.text import InputError
from ml_explorer.files.tables import read_table
for path in sys.argv[1:]:
    try:
        print(read_table(path))
    except InputError as error:
        print(error)
"""


def xlsx(**cells):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for place, value in {"A1": "x", "B1": "y", "A2": 1, "B2": 2, **cells}.items():
        book.active[place] = value
    book.save(file)
    return file.getvalue()


def repacked(archive, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return file.getvalue()


def test_a_text_file_past_the_limit_is_refused_before_its_cells_are_read(read, monkeypatch):
    monkeypatch.setattr("ml_explorer.common.limits.CELLS", 1000)
    assert len(read("x,y\n" + "".join(f"{row},{row % 7}\n" for row in range(500)))) == 500
    monkeypatch.delattr("ml_explorer.files.tables.text_grid.split_blocks")
    with pytest.raises(InputError, match="1,200 cells"):
        read("x,y\n" + "".join(f"{row},{row % 7}\n" for row in range(600)))


def test_paths_that_hold_no_table(tmp_path):
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)
    for name in ("absent.csv", "nul\0.csv", "long" * 999):
        with pytest.raises(InputError, match=r"no file|cannot be read"):
            read_table(tmp_path / name)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (random.Random(0).randbytes(2000), "binary"),
        (b"\n \n", "empty"),
        (xlsx()[:900], "damaged workbook"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged workbook"),
        (b"PAR1\x15\x00 cut short", "Parquet"),
        (b"1," * 20_001 + b"1\n", "20,000"),
    ],
    ids=["junk", "blank", "xlsx", "xls", "parquet", "wide"],
)
def test_refusal_names_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is enforced on Linux")
def test_limits_refuse_before_the_memory_is_taken(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(3 << 30)
    (tmp_path / "far.xlsx").write_bytes(xlsx(XFD1048576=1))
    (tmp_path / "sparse.xlsx").write_bytes(xlsx(CA1000000=1))
    (tmp_path / "bomb.xlsx").write_bytes(xlsx())
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "a") as archive:
        archive.writestr("xl/sharedStrings2.xml", "")
        archive.filelist[-1].file_size = 3 << 30
    ods = (HERE / "workbooks/sales.ods").read_bytes()
    repeats = b'<table:table-row table:number-rows-repeated="900000"><table:table-cell '
    cell = (
        b'table:number-columns-repeated="900" office:value-type="float" office:value="1"/></table:table-row>'
    )
    end = b"</table:table>"
    (tmp_path / "repeats.ods").write_bytes(repacked(ods, lambda xml: xml.replace(end, repeats + cell + end)))
    zeros = pl.select(pl.repeat(False, 1_000_000).alias(str(column)) for column in range(201))
    zeros.write_parquet(tmp_path / "bomb.parquet", statistics=False)
    causes = {
        tmp_path / "huge.csv": "limit is 2 GB",
        tmp_path / "far.xlsx": "far from the table",
        tmp_path / "sparse.xlsx": "far from the table",
        HERE / "workbooks/far-cell.xls": "far from the table",
        tmp_path / "bomb.xlsx": "limit of 2 GB",
        tmp_path / "repeats.ods": "more cells than the limit",
        tmp_path / "bomb.parquet": "limit is 200 million",
    }
    # Thread stacks count against the cap, so their number must not depend on the computer.
    few_threads = os.environ | {"POLARS_MAX_THREADS": "2", "OPENBLAS_NUM_THREADS": "1"}
    run = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP, *causes], capture_output=True, text=True, env=few_threads
    )
    assert run.returncode == 0, run.stderr
    for cause, line in zip(causes.values(), run.stdout.splitlines(), strict=True):
        assert cause in line


def damaged(content, chance):
    content = bytearray(content)
    for _ in range(chance.choice([1, 3, 10])):
        place = chance.randrange(len(content))
        content[place] = chance.choice([chance.randrange(256), *b'\0\xff",;\n\r #-.9'])
    return bytes(content)


def outcome(read, content):
    try:
        data = read(content)
    except InputError as error:
        return "refused" if str(error) else None
    whole = {len(column) for column in data.columns} == {len(data)} and all(map(str, data.notes))
    return "read" if whole and len(data) else None


def test_damaged_text_is_read_or_refused(read):
    chance = random.Random(1)
    samples = [
        path.read_bytes() for path in sorted((HERE / "samples").glob("*.[ct]??")) if path.stat().st_size
    ]
    pieces = [
        "1",
        "2,5",
        "1.234",
        "x",
        '"',
        ",",
        ";",
        "\t",
        " ",
        "\n",
        "\n",
        "#",
        "Total",
        "1/2/03",
        "NA",
        "é",
    ]
    contents = [damaged(chance.choice(samples), chance) for _ in range(80)]
    contents += ["".join(chance.choices(pieces, k=chance.randrange(30))) for _ in range(120)]
    assert {outcome(read, content) for content in contents} == {"read", "refused"}


def test_damaged_workbooks_are_read_or_refused(read):
    chance = random.Random(2)
    xls, ods = ((HERE / "workbooks" / name).read_bytes() for name in ("sales.xls", "sales.ods"))
    contents = [damaged(book, chance) for book in (xls, ods, xlsx()) for _ in range(5)]
    contents += [
        repacked(book, lambda xml: damaged(xml, chance) if b"<row" in xml or b"table-row" in xml else xml)
        for book in (ods, xlsx())
        for _ in range(5)
    ]
    assert {outcome(read, content) for content in contents} == {"read", "refused"}


def test_damaged_parquet_is_read_or_refused(read):
    chance, file = random.Random(3), io.BytesIO()
    pl.DataFrame({"town": ["A", "B"], "y": [1.5, 2]}).write_parquet(file, compression="uncompressed")
    assert {outcome(read, damaged(file.getvalue(), chance)) for _ in range(8)} == {"read", "refused"}

"""What each cell is by itself. Cells of all columns go through together, so width costs nothing."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ml_explorer.common.arrays import Floats, Mask
from ml_explorer.files.tables import spellings
from ml_explorer.files.tables.units import Units, units_of

Forms = NDArray[np.uint8]
_SHORT_NUMBER = r"^ *[+-]?[0-9]*[.,]?[0-9]+(?:[eE][+-]?[0-9]+)? *$"


# The forms that a cell can have. They are plain integers, since an IntEnum would widen arrays to int64.
PLAIN = 0  # a number whatever the decimal mark
POINT = 1  # a number only with a decimal point
COMMA = 2  # a number only with a decimal comma
POINT_OR_GROUP = 3  # 1.234, held as the smaller reading
COMMA_OR_GROUP = 4  # 1,234, likewise
DATE = 5  # or a time
WORD = 6
TOTAL = 7  # a word that labels sums
STATISTIC = 8  # a word that labels means and the like
COMMENT = 9  # a word that starts as comments do
MISSING = 10  # "NA" and error cells
EMPTY = 11


def is_number(forms: Forms) -> Mask:
    return forms < DATE


def is_word(forms: Forms) -> Mask:
    return (forms >= WORD) & (forms <= COMMENT)


def matches(cells: pl.Series, pattern: str) -> Mask:
    return cells.str.contains(pattern).fill_null(False).to_numpy()


def plain(cells: pl.Series) -> pl.Series:
    if cells.str.len_bytes().sum() != cells.str.len_chars().sum():
        cells = cells.str.replace_many(spellings.PLAIN_CHARACTERS)
    return cells.str.strip_chars()


def read_cells(
    cells: pl.Series, unmarked: Mask | None = None, missing: Sequence[str] = ()
) -> tuple[Floats, Forms, Units]:
    """Values (NaN for all but numbers), forms, and the numbers' units.

    Bare numbers under `unmarked` count as PLAIN, which saves looking for their decimal mark.
    """
    if missing:
        cells = cells.zip_with(~cells.str.strip_chars().is_in(missing).fill_null(False), pl.Series(["NA"]))
    values = _floats(cells)
    forms, units = np.zeros(len(cells), np.uint8), np.zeros(len(cells), np.uint8)
    bare = np.isfinite(values)
    marked = np.flatnonzero(bare if unmarked is None else bare & ~unmarked)
    if len(marked):
        forms[marked] = _mark_forms(cells.gather(marked), ".", POINT, POINT_OR_GROUP)
    if bare.all():
        return values, forms, units
    values[~bare], forms[~bare] = np.nan, EMPTY
    rest = np.flatnonzero(~bare & cells.is_not_null().to_numpy())
    short = rest[matches(cells.gather(rest), _SHORT_NUMBER)]
    if len(short):
        values[short], forms[short] = _read_short_numbers(cells.gather(short))
        rest = rest[~np.isfinite(values[rest])]
    if len(rest):
        texts = _respelled(plain(cells.gather(rest)))
        values[rest], forms[rest] = _read_dressed_numbers(texts)
        read = np.isfinite(values[rest])
        units[rest[read]] = units_of(texts.filter(read))
        words = np.flatnonzero(~read)
        if len(words):
            values[rest[words]], forms[rest[words]] = np.nan, _word_forms(texts.gather(words))
    return values, forms, units


def _respelled(cells: pl.Series) -> pl.Series:
    unusual = cells.str.contains(spellings.RESPELLED)
    if not unusual.any():
        return cells
    usual = cells
    for pattern, replacement in spellings.RESPELLINGS.items():
        usual = usual.str.replace(pattern, replacement)
    return usual.str.replace_many(spellings.SUPERSCRIPTS).zip_with(unusual, cells)


def _floats(cells: pl.Series) -> Floats:
    if len(cells) < 50_000:
        return cells.cast(pl.Float64, strict=False).to_numpy(writable=True)
    # Polars casts a column on one thread, so many cells go as several columns.
    step = -(-len(cells) // 4)
    parts = [cells.slice(start, step).to_frame().lazy() for start in range(0, len(cells), step)]
    casts = pl.collect_all([part.cast(pl.Float64, strict=False) for part in parts], engine="in-memory")
    return np.concatenate([chunk.to_numpy() for cast in casts for chunk in cast.to_series().get_chunks()])


def _mark_forms(numbers: pl.Series, mark: str, certain: int, doubtful: int) -> Forms:
    forms: Forms = numbers.str.contains(mark, literal=True).to_numpy() * np.uint8(certain)
    if forms.any():
        forms[(forms != PLAIN) & matches(numbers, spellings.ONE_GROUP)] = doubtful
    return forms


def _read_short_numbers(cells: pl.Series) -> tuple[Floats, Forms]:
    """A quicker way for the commonest cases: padding and decimal commas."""
    cells = cells.str.strip_chars()
    forms = _mark_forms(cells, ".", POINT, POINT_OR_GROUP) + _mark_forms(cells, ",", COMMA, COMMA_OR_GROUP)
    return _floats(cells.str.replace(",", ".", literal=True)), forms


def _read_dressed_numbers(cells: pl.Series) -> tuple[Floats, Forms]:
    values, forms = np.full(len(cells), np.nan), np.zeros(len(cells), np.uint8)
    found = np.flatnonzero(matches(cells, spellings.DRESSED_NUMBER))
    if not len(found):
        return values, forms
    cells = cells.gather(found)
    digits = cells.str.strip_chars(spellings.DRESS)
    point, comma = matches(digits, spellings.WITH_POINT), matches(digits, spellings.WITH_COMMA)
    has_point, has_comma = matches(digits, r"\."), matches(digits, ",")
    comma = comma & ~(point & has_comma & matches(cells, spellings.POINT_CURRENCY))
    by_comma = comma & (~point | has_comma)
    common = {" ": "", "'": "", "d": "e", "D": "e"}
    sizes = _floats(digits.str.replace_many({**common, ",": ""}))
    if by_comma.any():
        sizes = np.where(by_comma, _floats(digits.str.replace_many({**common, ".": "", ",": "."})), sizes)
    sizes[~(point | comma)] = np.nan
    values[found] = np.where(matches(cells, spellings.NEGATIVE), -sizes, sizes)
    one_group = matches(digits, spellings.ONE_GROUP)
    forms[found] = np.select(
        [~has_point & ~has_comma, comma & one_group & has_comma, one_group & has_point, by_comma],
        [PLAIN, COMMA_OR_GROUP, POINT_OR_GROUP, COMMA],
        POINT,
    )
    return values, forms


def _word_forms(cells: pl.Series) -> Forms:
    patterns = {
        EMPTY: "^$",
        MISSING: spellings.NO_NUMBER,
        DATE: spellings.DATE_OR_TIME,
        COMMENT: spellings.COMMENT,
        TOTAL: spellings.label(spellings.TOTAL),
        STATISTIC: spellings.label("|".join(spellings.STATISTICS.values())),
    }
    return np.select([matches(cells, each) for each in patterns.values()], list(patterns), WORD).astype(
        np.uint8
    )

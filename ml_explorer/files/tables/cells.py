"""What each cell is by itself. Cells of all columns go through together, so width costs nothing."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ml_explorer.common.arrays import Floats, Mask
from ml_explorer.files.tables import spellings

Forms = NDArray[np.uint8]
Units = NDArray[np.uint8]  # places in spellings.UNITS
NO_UNIT = 0
PERCENT = 1
_UNIT_PLACES = {mark: place for place, marks in enumerate(spellings.UNITS) for mark in marks.split()}
_FEW_CELLS = 10_000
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
MEAN = 8  # one that labels means
STATISTIC = 9  # one that labels medians, extremes and the like
COMMENT = 10  # a word that starts as comments do
MISSING = 11  # "NA" and error cells
EMPTY = 12
OPEN_FORMS = [POINT_OR_GROUP, COMMA_OR_GROUP]  # their values depend on the decimal mark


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
    forms = np.zeros(len(cells), np.uint8)
    units = np.zeros(len(cells), np.uint8)
    if cells.dtype == pl.Float64:  # already read, with nulls for empty cells
        values = cells.to_numpy()
        return values, ~np.isfinite(values) * np.uint8(EMPTY), units
    values = floats(cells)
    bare = np.isfinite(values)
    marked = np.flatnonzero(bare if unmarked is None else bare & ~unmarked)
    if len(marked):
        numbers = cells if len(marked) == len(cells) else cells.gather(marked)
        forms[marked] = _mark_forms(numbers, ".", POINT, POINT_OR_GROUP)
    if bare.all():
        return values, forms, units
    values[~bare] = np.nan
    forms[~bare] = EMPTY
    rest = np.flatnonzero(~bare & cells.is_not_null().to_numpy())
    if len(rest):
        values[rest], forms[rest], units[rest] = _read_each_once(cells.gather(rest))
    return values, forms, units


def _read_each_once(cells: pl.Series) -> tuple[Floats, Forms, Units]:
    """Categories and marks for gaps repeat, and finding that out costs less than reading them."""
    if len(cells) < _FEW_CELLS or 2 * cells.to_frame().select(pl.all().approx_n_unique()).item() > len(cells):
        return _read_written(cells)
    distinct = cells.unique()
    places = cells.cast(pl.Enum(distinct)).to_physical().to_numpy()
    values, forms, units = _read_written(distinct)
    return values[places], forms[places], units[places]


def _read_written(cells: pl.Series) -> tuple[Floats, Forms, Units]:
    """Cells that are neither bare numbers nor null."""
    values = np.full(len(cells), np.nan)
    forms = np.full(len(cells), EMPTY, np.uint8)
    units = np.zeros(len(cells), np.uint8)
    short = matches(cells, _SHORT_NUMBER)
    if short.any():
        values[short], forms[short] = _read_short_numbers(cells.filter(short))
    rest = np.flatnonzero(~np.isfinite(values))
    if len(rest):
        texts = _respelled(plain(cells.gather(rest)))
        values[rest], forms[rest] = _read_dressed_numbers(texts)
        read = np.isfinite(values[rest])
        if read.any():
            marks = texts.filter(read).str.extract(spellings.UNIT, 0)
            units[rest[read]] = marks.replace_strict(_UNIT_PLACES, default=NO_UNIT).to_numpy()
        words = np.flatnonzero(~read)
        if len(words):
            values[rest[words]] = np.nan
            forms[rest[words]] = _word_forms(texts.gather(words))
    return values, forms, units


def _respelled(cells: pl.Series) -> pl.Series:
    unusual = cells.str.contains(spellings.RESPELLED)
    if not unusual.any():
        return cells
    usual = cells
    for pattern, replacement in spellings.RESPELLINGS.items():
        usual = usual.str.replace(pattern, replacement)
    return usual.str.replace_many(spellings.SUPERSCRIPTS).zip_with(unusual, cells)


def floats(cells: pl.Series) -> Floats:
    """NaN for all but bare numbers."""
    # Unlike a series, a query casts on several threads.
    cast = cells.to_frame().lazy().cast(pl.Float64, strict=False).collect(engine="streaming")
    return cast.to_series().to_numpy(writable=True)


def _mark_forms(numbers: pl.Series, mark: str, certain: int, doubtful: int) -> Forms:
    forms: Forms = numbers.str.contains(mark, literal=True).to_numpy() * np.uint8(certain)
    if forms.any():
        forms[(forms != PLAIN) & matches(numbers, spellings.ONE_GROUP)] = doubtful
    return forms


def _read_short_numbers(cells: pl.Series) -> tuple[Floats, Forms]:
    """A quicker way for the commonest cases: padding and decimal commas."""
    cells = cells.str.strip_chars()
    forms = _mark_forms(cells, ".", POINT, POINT_OR_GROUP) + _mark_forms(cells, ",", COMMA, COMMA_OR_GROUP)
    return floats(cells.str.replace(",", ".", literal=True)), forms


def _read_dressed_numbers(cells: pl.Series) -> tuple[Floats, Forms]:
    values = np.full(len(cells), np.nan)
    forms = np.zeros(len(cells), np.uint8)
    found = np.flatnonzero(matches(cells, spellings.DRESSED_NUMBER))
    if not len(found):
        return values, forms
    cells = cells.gather(found)
    digits = cells.str.strip_chars(spellings.DRESS)
    point = matches(digits, spellings.WITH_POINT)
    comma = matches(digits, spellings.WITH_COMMA)
    has_point = matches(digits, r"\.")
    has_comma = matches(digits, ",")
    comma = comma & ~(point & has_comma & matches(cells, spellings.POINT_CURRENCY))
    by_comma = comma & (~point | has_comma)
    common = {" ": "", "'": "", "d": "e", "D": "e"}
    sizes = floats(digits.str.replace_many({**common, ",": ""}))
    if by_comma.any():
        sizes = np.where(by_comma, floats(digits.str.replace_many({**common, ".": "", ",": "."})), sizes)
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
        MEAN: spellings.label(spellings.MEAN),
        STATISTIC: spellings.label(spellings.STATISTIC),
    }
    found = [matches(cells, pattern) for pattern in patterns.values()]
    return np.select(found, list(patterns), WORD).astype(np.uint8)

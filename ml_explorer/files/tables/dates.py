"""Dates as days since 1970 and times as days, with the order of day and month decided from whole columns."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats
from ml_explorer.files.tables import spellings
from ml_explorer.files.tables.cells import floats, matches, plain
from ml_explorer.files.tables.options import DateOrder

_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
_SLICE = 50_000
_PARTS = r"^[^0-9]*([0-9]+)(?:[^0-9]+([0-9]+))?(?:[^0-9]+([0-9]+))?"
_DATE_NAME = re.compile(r"(?i)(?<![a-z])(?:date|datum|fecha)(?![a-z])|日期")
_LIKELY_DIGITS = 1900_01_01, 2100_12_31
_SERIAL_1970, _LIKELY_SERIALS = 25_569, (20_000, 60_000)  # a spreadsheet's days; 1954 to 2064


class Dates:
    """The distinct cells of one column, read in each order. NaN where that gives no date."""

    def __init__(self, cells: pl.Series, given: DateOrder | None) -> None:
        cells = plain(cells).str.to_lowercase()
        self.are_times = matches(cells, f"^(?:{spellings.DURATION})$").mean() > 0.5
        self.guessed = bool(self.are_times)  # whether the reading should be shown to the user
        self._yearless = False
        if self.are_times:
            days = np.tile(_durations(cells), (len(_ORDERS), 1))
        else:
            cells = self._respelled(cells, given)
            starts = range(0, len(cells), _SLICE)
            days = np.hstack([self._read(cells.slice(start, _SLICE)) for start in starts])
        if self._yearless:  # a list that only ever steps back from winter to January runs into a new year
            steps = np.nan_to_num(np.diff(days[0], prepend=np.nan))
            days += 365 * np.cumsum(steps < 0) * ((steps >= 0) | (steps < -180)).all()
        self.readings = dict(zip(_ORDERS, days, strict=True))
        counts = np.isfinite(days).sum(1)
        best = [order for order, count in zip(_ORDERS, counts, strict=True) if count == counts.max()]
        self.orders = [given] if given else best

    def _respelled(self, cells: pl.Series, given: DateOrder | None) -> pl.Series:
        end = "( +[^ ]*[0-9]:.*| *[星周週].*)?$"  # a time or a weekday
        if not matches(cells, f"^(?:{spellings.RESPELLED_DAY}){end}").any():
            return cells
        if given == "mdy":
            cells = cells.str.replace(f"^{spellings.MONTH_OF_YEAR}$", "${1} ${2}")
        self.guessed = matches(cells, f"^{spellings.MONTH_OF_YEAR}$").any().item()
        for pattern, usual in spellings.DAY_RESPELLINGS.items():
            cells = cells.str.replace(f"^{pattern}{end}", f"{usual}${{{re.compile(pattern).groups + 1}}}")
        self._yearless = matches(cells, r"\{year\}").any().item()
        self.guessed |= self._yearless
        year = "2000" if matches(cells, "^29 feb|-0?2-29").any() else "2001"
        return cells.str.replace_many({"{year}": year, **spellings.QUARTERS})

    def _read(self, cells: pl.Series) -> Floats:
        """(orders, cells)."""
        progress.report()
        cells = cells.zip_with(cells.str.contains(f"^{spellings.DATE}$"), pl.Series([None], dtype=pl.String))
        time = _time_of_day(cells, 24) if matches(cells, ":").any() else 0.0
        cells = cells.str.replace(spellings.TIME + "$", "").str.replace("^([0-9]+)/([0-9]{4})$", "${2}-${1}")
        first, second, third = map(floats, cells.str.extract_groups(_PARTS).struct.unnest())
        names = cells.str.extract(f"({'|'.join(spellings.MONTHS)})")
        named = floats(names.replace_strict(spellings.MONTHS, range(1, 13), default=None))
        year_first = matches(cells, "^[^0-9]*[0-9]{4}")
        by_name = np.isfinite(named)
        fixed = _date(
            np.where(year_first, first, second),
            np.where(by_name, named, second),
            np.where(year_first, np.where(np.isnan(third), 1, third), first),
        )
        is_open = ~year_first & ~by_name & np.isfinite(first)
        if not is_open.any():
            return np.tile(fixed + time, (len(_ORDERS), 1))
        short_year = np.where(matches(cells, "^[0-9]{2}[^0-9]"), first, np.nan)
        parts = (third, second, first), (third, first, second), (short_year, second, third)
        return np.where(is_open, [_date(*each) for each in parts], fixed) + time

    def first_disagreement(self, orders: Sequence[DateOrder] = _ORDERS) -> int | None:
        """The first cell that these orders read differently."""
        readings = np.nan_to_num([self.readings[order] for order in orders], nan=np.inf)
        differing = np.flatnonzero((readings != readings[0]).any(0))
        return int(differing[0]) if len(differing) else None


def numbers_as_dates(name: str, values: Floats) -> Floats | None:
    """Days since 1970, if all are like 20240305, or are a spreadsheet's days under a name like "date"."""
    named = _DATE_NAME.search(name)
    earliest, latest = _LIKELY_DIGITS
    if not named and not any(earliest <= value <= latest for value in values[:5].tolist()):
        return None
    if not (present := np.isfinite(values)).any():
        return None
    if named and ((values >= _LIKELY_SERIALS[0]) & (values <= _LIKELY_SERIALS[1]))[present].all():
        return values - _SERIAL_1970
    likely = (values >= earliest) & (values <= latest) & (values % 1 == 0)
    days = _days(np.where(likely, values, np.nan))
    # One eight-digit number in thirty is a date by chance.
    return days if np.isfinite(days[present]).all() and (named or len(np.unique(days[present])) > 3) else None


def _durations(cells: pl.Series) -> Floats:
    valid = matches(cells, f"^(?:{spellings.DURATION})$")
    whole_days = np.nan_to_num(floats(cells.str.extract("^([0-9]+) day")))
    cells = cells.str.replace(r"^([0-9]+:[0-9]+\.)", "0:${1}")  # a fraction shows that these are seconds
    cells = cells.str.replace(r"^([0-9]+) ?[h小]\D*([0-9]+).*", "${1}:${2}")
    cells = cells.str.replace(":([0-9])(:|$)", ":0${1}${2}")
    valid = valid & matches(cells, spellings.TIME + "$")
    return np.where(valid, whole_days + _time_of_day(cells, np.inf), np.nan)


def _days(digits: Floats) -> Floats:
    """From numbers like 20240305. NaN where there is no such day."""
    texts = pl.Series(digits).cast(pl.Int64, strict=False).cast(pl.String).str.zfill(8)
    return floats(texts.str.to_date("%Y%m%d", strict=False, cache=False).to_physical())


def _date(year: Floats, month: Floats, day: Floats) -> Floats:
    """Two digits stand for 1969 to 2068, as in POSIX."""
    year = np.where(year < 69, year + 2000, np.where(year < 100, year + 1900, year))
    return _days(np.where((month < 100) & (day < 100), 10_000 * year + 100 * month + day, np.nan))


def _time_of_day(cells: pl.Series, most_hours: float) -> Floats:
    """In days; in UTC where the cell gives an offset."""
    parts = cells.str.extract_groups(spellings.TIME + "$").struct.unnest()
    hour, minute, second, zone, zone_minute = (
        np.nan_to_num(floats(parts[name])) for name in ("hour", "minute", "second", "zone", "zone_minute")
    )
    valid = (hour <= most_hours) & (minute < 60) & (second < 61)
    half = parts["half"].fill_null(parts["noon"])
    hour = np.where(matches(half, "."), hour % 12 + 12 * matches(half, "p|下"), hour)
    minutes = (hour - zone) * 60 + minute - np.copysign(zone_minute, zone)
    return np.where(valid, (minutes * 60 + second) / 86_400, np.nan)

"""Dates as days since 1970, with the order of day and month decided from whole columns."""

import numpy as np
import polars as pl

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats
from ml_explorer.files.tables import spellings
from ml_explorer.files.tables.cells import matches, plain
from ml_explorer.files.tables.options import DateOrder

_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
_SLICE = 50_000
_PARTS = r"^[^0-9]*([0-9]+)(?:[^0-9]+([0-9]+))?(?:[^0-9]+([0-9]+))?"


class Dates:
    """The distinct cells of one column, read in each order. NaN where that gives no date."""

    def __init__(self, cells: pl.Series) -> None:
        self.readings: dict[DateOrder, Floats] = {order: np.full(len(cells), np.nan) for order in _ORDERS}
        self.year_in_doubt = False
        # The distinct first and last parts of the dates that leave their order open.
        self._firsts: set[float] = set()
        self._lasts: set[float] = set()
        for start in range(0, len(cells), _SLICE):
            progress.report()
            self._read(plain(cells.slice(start, _SLICE)).str.to_lowercase(), slice(start, start + _SLICE))
        self.ordered = bool(self._firsts)

    def _read(self, cells: pl.Series, rows: slice) -> None:
        cells = cells.zip_with(cells.str.contains(spellings.DATE), pl.Series([None], dtype=pl.String))
        time = _time_of_day(cells) if matches(cells, ":").any() else 0.0
        cells = cells.str.replace(spellings.TIME + "$", "").str.replace("^([0-9]+)/([0-9]{4})$", "${2}-${1}")
        first, second, third = map(_numbers, cells.str.extract_groups(_PARTS).struct.unnest())
        names = cells.str.extract(f"({'|'.join(spellings.MONTHS)})")
        named = _numbers(names.replace_strict(spellings.MONTHS, range(1, 13), default=None))
        year_first = matches(cells, "^[^0-9]*[0-9]{4}")
        by_name = np.isfinite(named)
        fixed = _days(
            np.where(year_first, first, _full_year(second)),
            np.where(by_name, named, second),
            np.where(year_first, np.where(np.isnan(third), 1, third), first),
        )
        open_order = ~year_first & ~by_name & np.isfinite(first)
        padded = matches(cells, "^[0-9]{2}[^0-9]")
        parts: dict[DateOrder, tuple[Floats, Floats, Floats]] = {
            "dmy": (third, second, first),
            "mdy": (third, first, second),
            "ymd": (np.where(padded, first, np.nan), second, third),
        }
        for order, (year, month, day) in parts.items():
            days = (
                np.where(open_order, _days(_full_year(year), month, day), fixed)
                if open_order.any()
                else fixed
            )
            self.readings[order][rows] = days + time
        self._firsts.update(np.unique(first[open_order]).tolist())
        self._lasts.update(np.unique(third[open_order]).tolist())

    def orders(self) -> list[DateOrder]:
        """The orders that read the most cells."""
        counts = {order: np.isfinite(days).sum() for order, days in self.readings.items()}
        best = [order for order in _ORDERS if counts[order] == max(counts.values())]
        # In 25/03/24, 26/03/24, … the part that changes least is the year.
        if len(best) > 1 and "ymd" in best and len(self._lasts) < len(self._firsts):
            best.remove("ymd")
            self.year_in_doubt = True
        return best

    def first_disagreement(self, orders: list[DateOrder]) -> int | None:
        if not self.ordered:
            return None
        readings = np.nan_to_num([self.readings[order] for order in orders], nan=np.inf)
        differing = np.flatnonzero((readings != readings[0]).any(0))
        return int(differing[0]) if len(differing) else None


def _numbers(cells: pl.Series) -> Floats:
    return cells.cast(pl.Float64, strict=False).to_numpy()


def _full_year(year: Floats) -> Floats:
    """Two digits stand for 1969 to 2068, as in POSIX."""
    return np.where(year < 69, year + 2000, np.where(year < 100, year + 1900, year))


def _days(year: Floats, month: Floats, day: Floats) -> Floats:
    valid = np.isfinite(year) & (month >= 1) & (month <= 12) & (day >= 1)
    months = np.where(valid, (year - 1970) * 12 + month - 1, 0).astype(np.int64).astype("datetime64[M]")
    start, end = (
        moment.astype("datetime64[D]").astype(np.int64)
        for moment in (months, months + np.timedelta64(1, "M"))
    )
    return np.where(valid & (day <= end - start), start + day - 1, np.nan)


def _time_of_day(cells: pl.Series) -> Floats:
    """In days; in UTC where the cell gives an offset."""
    parts = cells.str.extract_groups(spellings.TIME + "$").struct.unnest()
    hour, minute, second, zone, zone_minute = (
        np.nan_to_num(_numbers(parts[name])) for name in ("hour", "minute", "second", "zone", "zone_minute")
    )
    valid = (hour <= 24) & (minute < 60) & (second < 61)
    half = parts["half"].fill_null(parts["noon"])
    hour = np.where(matches(half, "."), hour % 12 + 12 * matches(half, "p|下"), hour)
    minutes = (hour - zone) * 60 + minute - np.copysign(zone_minute, zone)
    return np.where(valid, (minutes * 60 + second) / 86_400, np.nan)

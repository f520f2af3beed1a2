"""A column whose edited versions share one array, so that undo costs only the rows that changed."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import msgspec
import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.lazy import cached_property

Kind = Literal["number", "date", "time", "text"]
# The transforms and indicators of a sheet's columns that were last read, each with its version.
CellwiseCache = dict[object, tuple[object, Floats]]


@dataclass(frozen=True, eq=False)
class _Change:
    rows: Ints
    value: float | Floats  # one for all the rows, or one for each
    relative: bool


class Sheet:
    """Unedited columns that lie side by side in one 2-D array, which is never written to."""

    def __init__(self, cells: Floats) -> None:
        self._cells = cells
        # Only the newest edited version of each column is kept whole.
        self.newest: dict[int, tuple[tuple[_Change, ...], Floats]] = {}
        self.cellwise: CellwiseCache = {}

    @property
    def cells(self) -> Floats:
        return self._cells

    @property
    def height(self) -> int:
        return len(self._cells)

    @cached_property
    def may_have_gaps(self) -> list[bool]:
        """For each column. A gap spoils any sum that it is in, and one sum over all cells is quickest."""
        cells = self.cells
        with np.errstate(all="ignore"):
            if cells.flags.forc and math.isfinite(np.vdot(flat := cells.ravel("K"), flat)):
                return [False] * cells.shape[1]
            return list((~np.isfinite(np.ones(len(cells)) @ cells)).tolist())


class FollowingSheet(Sheet):
    """Columns that are worked out from the `sources`: see derived.py."""

    sources: tuple[str, ...]

    def sources_for(self, place: int, cells: Floats, wanted: Floats) -> Floats:
        """Some rows' (rows, sources) `cells`, changed so that column `place` has the `wanted` values."""
        raise NotImplementedError


class Column(msgspec.Struct, frozen=True, eq=False, dict=True):
    """Values are float64 and NaN where missing.

    Dates are days since 1970, times of day and durations are days, and text is places in `labels`.
    It is a Struct since a table may have thousands, and a frozen dataclass takes ten times as long to make.
    """

    name: str
    sheet: Sheet
    place: int = 0
    kind: Kind = "number"
    labels: Sequence[str] = ()
    identifier: bool = False
    changes: tuple[_Change, ...] = ()
    added: int = 0

    @classmethod
    def of(
        cls,
        name: str,
        values: Floats,
        kind: Kind = "number",
        labels: Sequence[str] = (),
        identifier: bool = False,
    ) -> Self:
        return cls(name, Sheet(np.asarray(values, np.float64)[:, None]), 0, kind, labels, identifier)

    def but(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)

    def __len__(self) -> int:
        return self.sheet.height + self.added

    @property
    def values(self) -> Floats:
        """Not to be written to."""
        original = self.sheet.cells[:, self.place]
        if not self.changes:
            return original
        done, values = self.sheet.newest.get(self.place, ((), original))
        if done == self.changes:
            return values
        if done != self.changes[: len(done)]:
            done = ()
            values = original
        values = np.concatenate([values, np.full(len(self) - len(values), np.nan)])
        for change in self.changes[len(done) :]:
            values[change.rows] = values[change.rows] + change.value if change.relative else change.value
        self.sheet.newest[self.place] = self.changes, values
        return values

    @property
    def has_gaps(self) -> bool:
        suspect = bool(self.changes) or self.sheet.may_have_gaps[self.place]
        return suspect and not self._is_finite

    @cached_property
    def _is_finite(self) -> bool:
        return bool(np.isfinite(self.values).all())

    def shifted(self, rows: Ints, by: float) -> Self:
        return self.but(changes=(*self.changes, _Change(rows, by, relative=True)))

    def assigned(self, rows: Ints, value: float | Floats) -> Self:
        return self.but(changes=(*self.changes, _Change(rows, value, relative=False)))

    def extended(self, value: float) -> Self:
        return self.but(added=self.added + 1).assigned(np.array([len(self)]), value)

    def text(self, row: int) -> str:
        """The cell at full precision; empty where it is missing."""
        value = float(self.values[row])
        if not np.isfinite(value):
            return ""
        if self.kind == "text":
            return self.labels[int(value)]
        if self.kind == "date":
            return date_text(value)
        if self.kind == "time":
            return time_text(value)
        return repr(value).removesuffix(".0")


def parse_date(text: str) -> float | None:
    """Days since 1970, from a date as `date_text` writes it."""
    try:
        moment = np.datetime64(text.strip(), "s") if re.match(r" *\d{4}-\d\d", text) else None
    except ValueError:
        return None
    return None if moment is None else float((moment - np.datetime64(0, "s")) / np.timedelta64(1, "D"))


def parse_time(text: str) -> float | None:
    """Days, from 9:05 or from a time as `time_text` writes it."""
    if not (found := re.fullmatch(r"\s*(-?)(\d{1,9}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?\s*", text)):
        return None
    seconds = int(found[2]) * 3600 + int(found[3]) * 60 + float(found[4] or 0)
    return (-seconds if found[1] else seconds) / 86_400


def time_text(days: float) -> str:
    """Hours, minutes and seconds, to the millisecond. The hours run on past 24."""
    if abs(days) > 1e7:
        return repr(days)
    minutes, milliseconds = divmod(round(abs(days) * 86_400_000), 60_000)
    seconds = f"{milliseconds / 1000:06.3f}".removesuffix(".000")
    return f"{'-' if days < 0 else ''}{minutes // 60:02}:{minutes % 60:02}:{seconds}"


def date_text(days: float) -> str:
    if abs(days) > 1e7:
        return repr(days)
    moment = np.datetime64(round(days * 86_400), "s")
    return str(moment).replace("T", " ").removesuffix(" 00:00:00")

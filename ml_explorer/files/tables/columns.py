"""From scanned cells to typed columns, each decided from all of its rows."""

from collections.abc import Collection
from itertools import islice

import numpy as np
import polars as pl

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats, Ints, Mask
from ml_explorer.common.text import Message, later, listed
from ml_explorer.files.tables.cells import COMMA, DATE, EMPTY, MISSING, OPEN_FORMS, PLAIN, POINT, WORD
from ml_explorer.files.tables.dates import Dates, numbers_as_dates
from ml_explorer.files.tables.grid import Layout, quoted
from ml_explorer.files.tables.names import default_names, is_identifier, unique_names
from ml_explorer.files.tables.numerals import settle
from ml_explorer.files.tables.options import Ambiguous, Findings
from ml_explorer.files.tables.scan import Scan
from ml_explorer.files.tables.spellings import CODE, NO_LABEL
from ml_explorer.model.data.column import Column, Sheet

_STRAY = later(
    "Line {line}: “{text}” is not written like the other cells of “{name}”, and counts as missing."
)
_QUOTED_STRAYS = 10
_LEAST_SHARE_OF_CODES = 0.1


def type_columns(scan: Scan, keep: Mask, layout: Layout, separator: str, findings: Findings) -> list[Column]:
    """The columns worth keeping, in the file's order, but with a declared target last."""
    typing = _Typing(scan, keep, layout, findings)
    comma = typing.decimal_commas(separator, layout.stored)
    columns = typing.number_columns(comma) | typing.other_columns()
    typing.report_strays()
    return [columns[place] for place in sorted(columns, key=lambda place: (place == layout.target, place))]


class _Typing:
    """A `row` counts the kept rows, and a `place` all the columns of the file."""

    def __init__(self, scan: Scan, keep: Mask, layout: Layout, findings: Findings) -> None:
        self.scan = scan
        self.keep = keep
        self.header = layout.names
        self.findings = findings
        self.rows = np.flatnonzero(keep)
        self.lines = scan.lines[keep]
        self.all_rows = keep.all()
        self.forms = scan.forms if self.all_rows else scan.forms.T.compress(keep, 1).T
        self.strays: dict[int, Ints] = {}  # by place, the rows whose filled cells count as missing
        self.counts = np.zeros((EMPTY + 1, layout.width), np.intp)  # (forms, places)
        self.counts[PLAIN] = len(self.rows)
        for place in np.flatnonzero(self.forms.any(0)):
            self.counts[:, place] = np.bincount(self.forms[:, place], minlength=EMPTY + 1)
        self.numbers, self.present = self.counts[:DATE].sum(0), self.counts[:MISSING].sum(0)
        self.used = np.asarray(self.present > 0)
        open_kind = self.used & ~np.isin(np.arange(layout.width), list(layout.texts))
        self.numeric = open_kind & (2 * self.numbers >= self.present)
        self.numeric[self._code_columns()] = False
        self.dated = open_kind & ~self.numeric & (2 * self.counts[DATE] >= self.present)
        if self.header is None:
            places = np.flatnonzero(self.used).tolist()
            self.names = dict(zip(places, default_names(self.numeric[self.used].tolist()), strict=True))
        else:
            self.names = dict(enumerate(unique_names(self.header)))
            self._report_columns(self.header)

    def _code_columns(self) -> Ints:
        """Whole numbers among cells like "K 220" are codes that happen to have no letter."""
        least = np.maximum(_LEAST_SHARE_OF_CODES * self.present, 2)
        whole = (self.counts[PLAIN] == self.numbers) & ~self.scan.pointed
        places = np.flatnonzero(self.numeric & whole & (self.counts[WORD] >= least))
        codes = np.zeros(len(least), np.intp)
        for place, cells in zip(places, self._texts(places), strict=True):
            codes[place] = cells.filter(self.forms[:, place] == WORD).str.contains(CODE).sum()
        return np.flatnonzero(codes >= least)

    def _texts(self, places: Ints) -> list[pl.Series]:
        texts = self.scan.column_texts(places)
        return texts if self.all_rows else [cells.gather(self.rows) for cells in texts]

    def _report_columns(self, header: list[str]) -> None:
        note = self.findings.note
        if empty := [name for name, used in zip(header, self.used, strict=True) if name and not used]:
            note(
                Message(
                    "Columns without plain numbers, dates or text were left out: {names}.",
                    names=listed(empty),
                )
            )
        if renamed := [
            new for place, new in self.names.items() if header[place].strip() not in ("", new.strip())
        ]:
            note(Message("Repeated column names were numbered: {names}.", names=listed(renamed)))

    def number_columns(self, comma: Mask) -> dict[int, Column]:
        places = np.flatnonzero(self.numeric).tolist()
        cells = self.scan.values if self.numeric.all() else self.scan.values.T[places].T
        sheet = Sheet(cells if self.all_rows else cells.T.compress(self.keep, 1).T)
        irregular = np.asarray(self.forms.any(0) | self.scan.units.any(0))
        columns = {}
        for index, place in enumerate(places):
            progress.report()
            name = self.names[place]
            values = sheet.cells[:, index]
            if irregular[place]:
                units = self.scan.units[self.rows, place]
                self.strays[place] = settle(values, self.forms[:, place], units, bool(comma[place]))
            identifier = self.header is not None and is_identifier(self.header[place], values)
            columns[place] = Column(name, sheet, index, identifier=identifier)
            if not identifier and (days := numbers_as_dates(name, values)) is not None:
                first = f"{values[np.isfinite(values)][0]:.15g}"
                if first not in self.findings.given.keep_values:
                    columns[place] = Column.of(name, days, "date")
                    note = self._reading(place, columns[place])
                    self.findings.offer(note, Message("Read as numbers"), keep_values=(first,))
        counting = len(places) > 2 and len(self.rows) > 4 and sheet.cells[0, 0] in (0, 1)
        if self.header is None and counting and (np.diff(sheet.cells[:, 0]) == 1).all():
            name = self.names[places[0]]
            self.findings.note(
                Message("“{name}” counts up by one, so it may only number the rows.", name=name)
            )
        return columns

    def decimal_commas(self, separator: str, stored: Collection[int]) -> Mask:
        """The columns whose mark is a comma. Their own cells decide, then those of the other columns."""
        counts = self.counts
        pointed = self.scan.pointed
        comma = self.numeric & ~pointed & (counts[COMMA] > counts[POINT])
        point = self.numeric & ~comma & (pointed | (counts[POINT] > 0))
        # Stored numbers have a point, however the texts among them are written.
        if (mixed := np.isin(np.arange(len(point)), list(stored))).any():
            point &= ~mixed
            self.forms[np.isin(self.forms, (POINT, COMMA)) & mixed] = PLAIN
        agreed = None if point.any() == comma.any() else "," if comma.any() else "."
        if mark := self.findings.given.decimal or agreed:
            self.findings.decided["decimal"] = mark
            return np.full(len(comma), mark == ",")
        silent = self.numeric & ~point & ~comma
        with_point, with_comma = silent & (counts[OPEN_FORMS] > 0)
        if with_comma.any() or (with_point.any() and (comma.any() or separator == ";")):
            place = int((with_point | with_comma).argmax())
            raise Ambiguous(
                "Line {line}: “{text}” in “{name}” could have a decimal mark or a thousands separator.",
                Message("Give the decimal mark (--decimal . or --decimal ,)."),
                option="decimal",
                choices=(".", ","),
                **self._about(place, int(np.isin(self.forms[:, place], OPEN_FORMS).argmax())),
            )
        # Programs write 1.234 between commas and spaces; spreadsheets of any country write tabs and cells.
        if with_point.any() and separator == "\t":
            names = listed(self.names[place] for place in np.flatnonzero(with_point).tolist())
            self.findings.note(
                Message(
                    "In {names}, the point of numbers like 1.234 was read as a decimal point.", names=names
                )
            )
        return np.asarray(comma)

    def _about(self, place: int, row: int) -> dict[str, object]:
        """What a message says of a cell."""
        text = quoted(self.scan.row_texts([int(self.rows[row])])[0][place])
        return {"line": int(self.lines[row]), "text": text, "name": self.names[place]}

    def report_strays(self) -> None:
        every = ((row, place) for place, rows in self.strays.items() for row in rows)
        shown = list(islice(every, _QUOTED_STRAYS))
        texts = self.scan.row_texts([int(self.rows[row]) for row, _place in shown])
        for (row, place), cells in zip(shown, texts, strict=True):
            about = {"line": int(self.lines[row]), "text": quoted(cells[place]), "name": self.names[place]}
            self.findings.note(Message(_STRAY, **about))
        if more := sum(map(len, self.strays.values())) - len(shown):
            self.findings.note(Message("Further such cells that count as missing: {count:,}.", count=more))

    def other_columns(self) -> dict[int, Column]:
        places = np.flatnonzero(self.used & ~self.numeric)
        given = self.findings.given
        columns = {}
        dates = {}
        for place, cells in zip(places.tolist(), self._texts(places), strict=True):
            progress.report()
            codes, labels = _encode(cells, given.missing, has_gaps=self.present[place] < len(cells))
            columns[place] = Column.of(self.names[place], codes, "text", tuple(labels.to_list()))
            if self.dated[place]:
                dates[place] = Dates(labels, given.date_order)
        for place in dates:
            columns[place] = self._date_column(place, columns[place], dates)
        return columns

    def _date_column(self, place: int, text: Column, dates: dict[int, Dates]) -> Column:
        """All columns of dates share one order if they can."""
        own = dates[place]
        codes = text.values
        shared = [order for order in own.orders if all(order in other.orders for other in dates.values())]
        orders = shared or own.orders
        days = np.append(own.readings[orders[0]], np.nan)[np.nan_to_num(codes, nan=-1).astype(np.intp)]
        if 2 * np.isfinite(days).sum() < self.present[place]:
            return text  # such as the seasons 2019-20, 2020-21
        if (label := own.first_disagreement(orders)) is not None:
            raise Ambiguous(
                "Line {line}: the date “{text}” in “{name}” can be read in more than one order.",
                Message("Give the date order (--date-order {orders}).", orders="|".join(orders)),
                option="date_order",
                choices=orders,
                **self._about(place, int((codes == label).argmax())),
            )
        if shared and own.first_disagreement() is not None:
            self.findings.decided["date_order"] = orders[0]
        filled = (self.forms[:, place] < MISSING) & np.isfinite(codes)
        self.strays[place] = np.flatnonzero(filled & np.isnan(days))
        column = Column.of(text.name, days, "time" if own.are_times else "date")
        if own.guessed:
            self.findings.note(self._reading(place, column))
        return column

    def _reading(self, place: int, column: Column) -> Message:
        """Shows by its first cell how a column of dates or times was read."""
        row = int(np.isfinite(column.values).argmax())
        about = self._about(place, row)
        if column.kind == "time":
            days = f"{column.values[row]:.6g}"
            return Message("The times in “{name}” count in days: “{text}” is {value}.", value=days, **about)
        return Message("“{name}” was read as dates: “{text}” is {value}.", value=column.text(row), **about)


def _encode(cells: pl.Series, missing: tuple[str, ...], has_gaps: bool) -> tuple[Floats, pl.Series]:
    """Codes (NaN for gaps), and the labels in order of appearance."""
    cells = cells.str.strip_chars()
    labels = cells.unique(maintain_order=True)
    if has_gaps:
        labels = labels.filter(~labels.str.contains(NO_LABEL) & ~labels.is_in(missing))
    if len(labels) == len(cells):  # each row has its own, so there is nothing to look up
        return np.arange(len(cells), dtype=np.float64), labels
    return cells.cast(pl.Enum(labels), strict=False).to_physical().to_numpy().astype(np.float64), labels

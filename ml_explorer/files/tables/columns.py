"""From scanned cells to typed columns, each decided from all of its rows."""

from functools import partial
from itertools import islice

import numpy as np
import polars as pl

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats, Ints, Mask
from ml_explorer.common.text import Message, listed
from ml_explorer.files.tables.cells import COMMA_OR_GROUP, DATE, EMPTY, MISSING, PLAIN, POINT_OR_GROUP, WORD
from ml_explorer.files.tables.dates import Dates, numbers_as_dates
from ml_explorer.files.tables.decimals import apply_mark, is_open, shown_marks
from ml_explorer.files.tables.grid import Layout, quoted
from ml_explorer.files.tables.labels import as_sequence, encode
from ml_explorer.files.tables.names import default_names, is_identifier, unique_names
from ml_explorer.files.tables.options import Ambiguous, Findings
from ml_explorer.files.tables.scan import Scan
from ml_explorer.files.tables.spellings import CODE
from ml_explorer.files.tables.units import reconcile
from ml_explorer.model.data.column import Column, Sheet

_QUOTED_STRAYS = 10
_LEAST_SHARE_OF_CODES = 0.1


def type_columns(
    scan: Scan, keep: Mask, layout: Layout, separator: str | None, findings: Findings
) -> list[Column]:
    """The columns worth keeping, in the file's order, but with a declared target last."""
    typing = _Typing(scan, keep, layout, findings)
    columns = typing.number_columns(separator) | typing.other_columns()
    return [columns[place] for place in sorted(columns, key=lambda place: (place == layout.target, place))]


class _Typing:
    """A `row` counts the kept rows, and a `place` all the columns of the file."""

    def __init__(self, scan: Scan, keep: Mask, layout: Layout, findings: Findings) -> None:
        self.scan, self.header, self.findings = scan, layout.names, findings
        self.rows, self.lines, self.all_rows = np.flatnonzero(keep), scan.lines[keep], keep.all()
        self.forms = scan.forms if self.all_rows else scan.forms.T.compress(keep, 1).T
        self.irregular = np.asarray(self.forms.any(0))
        self.counts = np.zeros((EMPTY + 1, layout.width), np.intp)  # (forms, places)
        self.counts[PLAIN] = len(self.rows)
        for place in np.flatnonzero(self.irregular):
            self.counts[:, place] = np.bincount(self.forms[:, place], minlength=EMPTY + 1)
        self.numbers, self.present = self.counts[:DATE].sum(0), self.counts[:MISSING].sum(0)
        self.used = self._used()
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

    def _used(self) -> Mask:
        used = np.asarray(self.present > 0)
        if self.header is not None and any(name.strip() for name in self.header):
            # A few cells under no name, or beyond an empty column, are jottings beside the table.
            nameless = np.array([not name.strip() for name in self.header])
            beyond = np.cumsum(nameless & ~used & (np.cumsum(used) > 1)) > 0
            used &= ~((nameless | beyond) & (2 * self.counts[EMPTY] > len(self.rows)))
        return used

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
        texts = self.scan.whole_columns(places)
        return texts if self.all_rows else [cells.gather(self.rows) for cells in texts]

    def _cell(self, place: int, row: int) -> str:
        return quoted(self.scan.row_texts([int(self.rows[row])])[0][place])

    def _report_columns(self, header: list[str]) -> None:
        note, unused = self.findings.note, np.flatnonzero(~self.used).tolist()
        if empty := [header[place] for place in unused if header[place] and not self.present[place]]:
            note(Message("Columns with no values were left out: {names}.", names=listed(empty)))
        if beside := [self.names[place] for place in unused if self.present[place]]:
            note(Message("Cells beside the table were left out, in columns {names}.", names=listed(beside)))
        if renamed := [
            new for place, new in self.names.items() if header[place].strip() not in ("", new.strip())
        ]:
            note(Message("Repeated column names were numbered: {names}.", names=listed(renamed)))

    def number_columns(self, separator: str | None) -> dict[int, Column]:
        comma = self._decimal_commas(separator)
        places = np.flatnonzero(self.numeric).tolist()
        sheet = Sheet(self._numeric_cells(places))
        columns, strays = {}, {}
        for index, place in enumerate(places):
            name, values = self.names[place], sheet.cells[:, index]
            if self.irregular[place]:
                strays[place] = apply_mark(values, self.forms[:, place], bool(comma[place]))
            if self.scan.has_units[place]:
                units, cell = self.scan.units[self.rows, place], partial(self._cell, place)
                self.findings.notes += reconcile(name, values, units, self.lines, cell)
            identifier = self.header is not None and is_identifier(self.header[place], values)
            columns[place] = Column(name, sheet, index, identifier=identifier)
            if not identifier and (days := numbers_as_dates(name, values)) is not None:
                first = f"{values[np.isfinite(values)][0]:.15g}"
                if first not in self.findings.given.keep_values:
                    columns[place] = Column.of(name, days, "date")
                    note = self._reading(place, columns[place])
                    self.findings.offer(note, Message("Read as numbers"), keep_values=(first,))
        self._report_strays(strays)
        counting = len(places) > 2 and len(self.rows) > 4 and sheet.cells[0, 0] in (0, 1)
        if self.header is None and counting and (np.diff(sheet.cells[:, 0]) == 1).all():
            name = self.names[places[0]]
            self.findings.note(
                Message("“{name}” counts up by one, so it may only number the rows.", name=name)
            )
        return columns

    def _decimal_commas(self, separator: str | None) -> Mask:
        point, comma = (shown & self.numeric for shown in shown_marks(self.counts, self.scan.pointed))
        agreed = None if point.any() == comma.any() else "," if comma.any() else "."
        if mark := self.findings.given.decimal or agreed:
            self.findings.decided["decimal"] = mark
            return np.full(len(comma), mark == ",")
        silent = self.numeric & ~point & ~comma
        with_point, with_comma = silent & (self.counts[[POINT_OR_GROUP, COMMA_OR_GROUP]] > 0)
        if with_comma.any() or (with_point.any() and (comma.any() or separator == ";")):
            place = int((with_point | with_comma).argmax())
            raise Ambiguous(
                "Line {line}: “{text}” in “{name}” could have a decimal mark or a thousands separator.",
                Message("Give the decimal mark (--decimal . or --decimal ,)."),
                option="decimal",
                choices=(".", ","),
                **self._about(place, int(is_open(self.forms[:, place]).argmax())),
            )
        # Programs write 1.234 between commas and spaces; spreadsheets of any country write tabs and cells.
        if with_point.any() and separator in ("\t", None):
            names = listed(self.names[place] for place in np.flatnonzero(with_point).tolist())
            self.findings.note(
                Message(
                    "In {names}, the point of numbers like 1.234 was read as a decimal point.", names=names
                )
            )
        return np.asarray(comma)

    def _about(self, place: int, row: int) -> dict[str, object]:
        """What a message says of a cell."""
        return {"line": int(self.lines[row]), "text": self._cell(place, row), "name": self.names[place]}

    def _numeric_cells(self, places: list[int]) -> Floats:
        if self.all_rows and self.numeric.all():
            return self.scan.values
        values = np.empty((len(self.rows), len(places)), order="F")
        for index, place in enumerate(places):
            values[:, index] = self.scan.values[:, place][slice(None) if self.all_rows else self.rows]
            progress.report()
        return values

    def _report_strays(self, strays: dict[int, Ints]) -> None:
        every = ((row, place) for place, rows in strays.items() for row in rows)
        rows, places = np.array(list(islice(every, _QUOTED_STRAYS)), np.intp).reshape(-1, 2).T
        for row, place, text in zip(rows, places, self.scan.texts(self.rows[rows], places), strict=True):
            self.findings.note(
                Message(
                    "Line {line}: “{text}” does not read as a number of “{name}”, and counts as missing.",
                    line=int(self.lines[row]),
                    text=quoted(text),
                    name=self.names[place],
                )
            )
        if more := sum(map(len, strays.values())) - len(rows):
            note = Message("Further cells that are not numbers and count as missing: {count:,}.", count=more)
            self.findings.note(note)

    def other_columns(self) -> dict[int, Column]:
        places, given = np.flatnonzero(self.used & ~self.numeric), self.findings.given
        columns, dates = {}, {}
        for place, cells in zip(places.tolist(), self._texts(places), strict=True):
            progress.report()
            codes, labels = encode(cells, given.missing)
            columns[place] = Column.of(self.names[place], codes, "text", as_sequence(labels))
            if self.dated[place]:
                dates[place] = Dates(labels, given.date_order)
        for place in dates:
            columns[place] = self._date_column(place, columns[place], dates)
        return columns

    def _date_column(self, place: int, text: Column, dates: dict[int, Dates]) -> Column:
        """All columns of dates share one order if they can."""
        own, codes = dates[place], text.values
        shared = [order for order in own.orders if all(order in other.orders for other in dates.values())]
        orders = shared or own.orders
        days = np.append(own.readings[orders[0]], np.nan)[np.nan_to_num(codes, nan=-1).astype(np.intp)]
        if 2 * np.isfinite(days).sum() < self.present[place]:
            return text  # such as the seasons 2019-20, 2020-21
        if own.depends_on_order and (label := own.first_disagreement(orders)) is not None:
            raise Ambiguous(
                "Line {line}: the date “{text}” in “{name}” can be read in more than one order.",
                Message("Give the date order (--date-order {orders}).", orders="|".join(orders)),
                option="date_order",
                choices=orders,
                **self._about(place, int((codes == label).argmax())),
            )
        if own.depends_on_order and shared:
            self.findings.decided["date_order"] = orders[0]
        if len(
            strays := np.flatnonzero(np.isnan(days) & (self.forms[:, place] < MISSING) & np.isfinite(codes))
        ):
            self.findings.note(
                Message(
                    "Cells of “{name}” that are not dates count as missing: {count:,}, the first being "
                    "“{text}” on line {line}.",
                    count=len(strays),
                    **self._about(place, int(strays[0])),
                )
            )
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

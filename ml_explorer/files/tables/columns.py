"""From scanned cells to typed columns, each decided from all of its rows."""

import re
from dataclasses import dataclass, field
from typing import NoReturn

import numpy as np
import polars as pl

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats, Mask
from ml_explorer.common.text import Message, listed
from ml_explorer.files.tables import cells
from ml_explorer.files.tables.cells import COMMA, COMMA_OR_GROUP, DATE, EMPTY, MISSING, POINT, POINT_OR_GROUP
from ml_explorer.files.tables.dates import Dates
from ml_explorer.files.tables.decimals import choose_marks
from ml_explorer.files.tables.grid import quoted
from ml_explorer.files.tables.labels import as_sequence, encode
from ml_explorer.files.tables.names import default_names, is_identifier, unique_names
from ml_explorer.files.tables.options import Ambiguous, DateOrder, ImportOptions
from ml_explorer.files.tables.scan import Scan
from ml_explorer.files.tables.spellings import NUMBER_WITH_UNIT
from ml_explorer.files.tables.units import reconcile
from ml_explorer.model.data.column import Column, Sheet

_QUOTED_STRAYS = 10


@dataclass
class Findings:
    """The options as decided so far, and what the user should be told."""

    options: ImportOptions
    notes: list[Message] = field(default_factory=list)


def type_columns(
    scan: Scan, keep: Mask, header: list[str] | None, separator: str | None, findings: Findings
) -> dict[int, Column]:
    """The columns worth keeping, by their place in the file."""
    return _Typing(scan, keep, header, findings).columns(separator)


class _Typing:
    def __init__(self, scan: Scan, keep: Mask, header: list[str] | None, findings: Findings) -> None:
        self.scan, self.header, self.findings = scan, header, findings
        self.rows = np.flatnonzero(keep)
        self.all_rows = len(self.rows) == len(keep)
        self.forms = scan.forms if self.all_rows else scan.forms.T.compress(keep, 1).T
        self.irregular = np.asarray(self.forms.any(0))
        self.counts = np.zeros((len(cells.Form), len(self.irregular)), np.intp)
        self.counts[cells.PLAIN] = len(self.rows)
        for place in np.flatnonzero(self.irregular):
            self.counts[:, place] = np.bincount(self.forms[:, place], minlength=len(cells.Form))
        self.numbers, dates = self.counts[:DATE].sum(0), self.counts[DATE]
        self.present = self.counts[:MISSING].sum(0)
        self.used = self._used()
        self.numeric = self.used & (2 * self.numbers >= self.present)
        self.dated = self.used & ~self.numeric & (2 * dates >= self.present)
        places = np.flatnonzero(self.used).tolist()
        if header is None:
            self.names = dict(zip(places, default_names(self.numeric[self.used].tolist()), strict=True))
        else:
            self.names = dict(enumerate(unique_names(header)))
            self._report_columns(header)
        self.strays: list[tuple[int, int]] = []
        self.stray_count = 0

    def _used(self) -> Mask:
        used = np.asarray(self.present > 0)
        if self.header is not None and any(name.strip() for name in self.header):
            # A few cells under no name, or beyond an empty column, are jottings beside the table.
            nameless = np.array([not name.strip() for name in self.header])
            beyond = np.cumsum(nameless & ~used & (np.cumsum(used) > 1)) > 0
            used &= ~((nameless | beyond) & (2 * self.counts[EMPTY] > len(self.rows)))
        return used

    def _report_columns(self, header: list[str]) -> None:
        notes = self.findings.notes
        unused = np.flatnonzero(~self.used).tolist()
        if empty := [header[place] for place in unused if header[place] and not self.present[place]]:
            notes.append(Message("Columns with no values were left out: {names}.", names=listed(empty)))
        if beside := [self.names[place] for place in unused if self.present[place]]:
            notes.append(
                Message("Cells beside the table were left out, in columns {names}.", names=listed(beside))
            )
        if renamed := [
            name for place, name in self.names.items() if header[place].strip() and name != header[place]
        ]:
            notes.append(Message("Repeated column names were numbered: {names}.", names=listed(renamed)))

    def columns(self, separator: str | None) -> dict[int, Column]:
        columns = self._numeric_columns(separator)
        others = np.flatnonzero(self.used & ~self.numeric)
        stray_rows, stray_places = np.array(self.strays, np.intp).reshape(-1, 2).T
        stray_texts, texts = self.scan.texts(self.rows[stray_rows], stray_places, others)
        for (row, place), text in zip(self.strays, stray_texts, strict=True):
            self._report_stray(row, place, text)
        if (more := self.stray_count - len(self.strays)) > 0:
            self.findings.notes.append(
                Message("Further cells that are not numbers and count as missing: {count:,}.", count=more)
            )
        coded = {}
        for place in others.tolist():
            progress.report()
            text_cells = texts.pop(0)
            coded[place] = encode(text_cells if self.all_rows else text_cells.gather(self.rows))
        columns |= self._date_columns({place: coded[place] for place in np.flatnonzero(self.dated).tolist()})
        for place, (codes, labels) in coded.items():
            if place not in columns:
                columns[place] = Column.of(self.names[place], codes, "text", as_sequence(labels))
                if len(labels) > 2 and all(
                    re.match(NUMBER_WITH_UNIT, text) for text in labels.head(100).to_list()
                ):
                    self.findings.notes.append(
                        Message(
                            "“{name}” was read as text, since its numbers carry units, as in “{text}”.",
                            name=self.names[place],
                            text=quoted(labels[0]),
                        )
                    )
        mixed = np.flatnonzero(self.used & ~self.numeric & (5 * self.numbers >= self.present)).tolist()
        if mixed:
            self.findings.notes.append(
                Message(
                    "Columns with more words than numbers were read as text: {names}.",
                    names=listed(self.names[place] for place in mixed),
                )
            )
        return dict(sorted(columns.items()))

    def _line(self, row: int) -> int:
        return int(self.scan.lines[self.rows[row]])

    def _numeric_columns(self, separator: str | None) -> dict[int, Column]:
        options = self.findings.options
        marks = choose_marks(
            self.counts, self.scan.pointed & self.numeric, self.numeric, options.decimal, separator
        )
        if marks.undecided.any():
            self._ask_for_decimal(int(marks.undecided.argmax()))
        self.findings.options = options.but(decimal=marks.common)
        if marks.assumed.any():
            self.findings.notes.append(
                Message(
                    "In {names}, the point of numbers like 1.234 was read as a decimal point.",
                    names=listed(self.names[place] for place in np.flatnonzero(marks.assumed).tolist()),
                )
            )
        places = np.flatnonzero(self.numeric).tolist()
        sheet = Sheet(self._numeric_cells(places))
        columns = {}
        for index, place in enumerate(places):
            values = sheet.cells[:, index]
            if self.irregular[place]:
                self._apply_mark(values, place, bool(marks.comma[place]))
            if (units := self.scan.units(place)) is not None:
                lines = self.scan.lines[self.rows]
                self.findings.notes += reconcile(self.names[place], values, units[self.rows], lines)
            identifier = self.header is not None and is_identifier(self.header[place], values)
            columns[place] = Column(self.names[place], sheet, index, identifier=identifier)
        return columns

    def _numeric_cells(self, places: list[int]) -> Floats:
        if self.all_rows and self.numeric.all():
            return self.scan.values
        values = np.empty((len(self.rows), len(places)), order="F")
        for index, place in enumerate(places):
            values[:, index] = self.scan.values[:, place][slice(None) if self.all_rows else self.rows]
            progress.report()
        return values

    def _apply_mark(self, values: Floats, place: int, comma: bool) -> None:
        forms, counts = self.forms[:, place], self.counts[:, place]
        group, foreign = (POINT_OR_GROUP, POINT) if comma else (COMMA_OR_GROUP, COMMA)
        if counts[group]:
            values[forms == group] = np.rint(values[forms == group] * 1000)
        if counts[foreign] or self.present[place] > self.numbers[place]:
            strays = np.flatnonzero((forms == foreign) | ((forms >= DATE) & (forms < MISSING)))
            values[strays] = np.nan
            self.stray_count += len(strays)
            self.strays += [(row, place) for row in strays[: _QUOTED_STRAYS - len(self.strays)].tolist()]

    def _report_stray(self, row: int, place: int, text: str) -> None:
        self.findings.notes.append(
            Message(
                "Line {line}: “{text}” does not read as a number of “{name}”, and counts as missing.",
                line=self._line(row),
                text=quoted(text),
                name=self.names[place],
            )
        )

    def _ask_for_decimal(self, place: int) -> NoReturn:
        row = int(np.isin(self.forms[:, place], (POINT_OR_GROUP, COMMA_OR_GROUP)).argmax())
        raise Ambiguous(
            "Line {line}: “{text}” in “{name}” could have a decimal mark or a thousands separator.",
            Message("Give the decimal mark (--decimal . or --decimal ,)."),
            option="decimal",
            choices=(".", ","),
            line=self._line(row),
            text=quoted(self.scan.row_texts([int(self.rows[row])])[0][place]),
            name=self.names[place],
        )

    def _date_columns(self, coded: dict[int, tuple[Floats, pl.Series]]) -> dict[int, Column]:
        given = self.findings.options.date_order
        dates = {place: Dates(labels) for place, (_, labels) in coded.items()}
        fitting = {place: [given] if given else column.orders() for place, column in dates.items()}
        columns = {}
        for place, (codes, labels) in coded.items():
            progress.report()
            shared = [order for order in fitting[place] if all(order in other for other in fitting.values())]
            orders = shared or fitting[place]
            days = np.append(dates[place].readings[orders[0]], np.nan)[
                np.nan_to_num(codes, nan=-1).astype(np.intp)
            ]
            if 2 * np.isfinite(days).sum() < self.present[place]:
                continue  # such as the seasons 2019-20, 2020-21
            if (label := dates[place].first_disagreement(orders)) is not None:
                self._ask_for_order(place, int((codes == label).argmax()), labels[label], orders)
            if dates[place].ordered and shared:
                self.findings.options = self.findings.options.but(date_order=orders[0])
            if dates[place].year_in_doubt and orders[0] == "dmy":
                self.findings.notes.append(
                    Message("The dates in “{name}” were read as day, month, year.", name=self.names[place])
                )
            strays = np.flatnonzero(np.isnan(days) & (self.forms[:, place] < MISSING) & np.isfinite(codes))
            if len(strays):
                self.findings.notes.append(
                    Message(
                        "Cells of “{name}” that are not dates count as missing: {count:,}, the first being "
                        "“{text}” on line {line}.",
                        name=self.names[place],
                        count=len(strays),
                        text=quoted(labels[int(codes[strays[0]])]),
                        line=self._line(int(strays[0])),
                    )
                )
            columns[place] = Column.of(self.names[place], days, "date")
        return columns

    def _ask_for_order(self, place: int, row: int, text: str, orders: list[DateOrder]) -> NoReturn:
        raise Ambiguous(
            "Line {line}: the date “{text}” in “{name}” can be read in more than one order.",
            Message("Give the date order (--date-order {orders}).", orders="|".join(orders)),
            option="date_order",
            choices=orders,
            line=self._line(row),
            text=quoted(text),
            name=self.names[place],
        )

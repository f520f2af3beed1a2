"""The exact fit's figures, to read and to copy."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView

from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.files.spreadsheets import tab_separated
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.core.topic import Table, Value
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.uncertainty import uncertainty
from ml_explorer.model.results.regression import FitResult
from ml_explorer.model.results.regression_tables import (
    coefficient_table,
    figure_table,
    interval_table,
    prediction_table,
)
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.table_view import Index, TableView
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span, one_line, tip
from ml_explorer.ui.panels.panel import Panel
from ml_explorer.ui.panels.regression.equation import usable_digits
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.state.store import Store

_ROOT = QModelIndex()
_DIGITS = 5
_NUMBER_WIDTH = 90  # pixels
_WIDE = 7 * _NUMBER_WIDTH + 40  # from here on, the intervals fit beside the coefficients


@dataclass(frozen=True)
class _Tables:
    coefficients: Table
    intervals: Table  # with the same rows, or none
    figures: Table

    def laid_out(self, wide: bool, headed: bool = False) -> Table:
        """As one rectangle, with the intervals beside the coefficients or below them.

        If `headed`, the figures have a heading of their own, so that they are not read as more θ.
        """
        if wide and self.intervals:
            terms = [left + right[1:] for left, right in zip(self.coefficients, self.intervals, strict=True)]
        else:
            terms = self.coefficients + self.intervals
        heading: Table = [[_("the whole fit"), _("value")]] if headed else []
        width = max(map(len, terms))
        return [row + [""] * (width - len(row)) for row in terms + heading + self.figures]


@part
def results_tables(solution: Solution) -> _Tables:
    result = FitResult(solution)
    figures = figure_table(result) + prediction_table(result)
    return _Tables(coefficient_table(result, titled=True), interval_table(result, titled=True), figures)


def _theta_digits(solution: Solution) -> dict[tuple[int, int], int]:
    """By row and column: enough to work out the curve from what is shown."""
    fit = best_fit(solution)
    counts = usable_digits(fit.design, fit.theta, _DIGITS)
    return {(1 + place, 1): count for place, count in enumerate(counts)}


def _shown(cell: Value, digits: int = _DIGITS) -> str:
    if isinstance(cell, str):
        return one_line(cell)
    return f"{cell:,}" if isinstance(cell, int) else short(cell, digits)


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table: Table = [[""] * 4]
        self.digits: dict[tuple[int, int], int] = {}  # of the cells that may need more than usual

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table[0])

    @guarded()
    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        cell = self.table[index.row()][index.column()]
        text = "" if cell is None else str(cell)
        return tip(text) if role == Qt.ItemDataRole.ToolTipRole else text

    def cell(self, row: int, column: int) -> tuple[str, str | None, bool]:
        cells = self.table[row]
        heads_figures = cells[:2] == [_("the whole fit"), _("value")]
        heading = column == 0 or heads_figures or (isinstance(cells[2], str) and cells[2] != "")
        text = _shown(cells[column], self.digits.get((row, column), _DIGITS))
        return text, look().window if heading else None, column > 0


class ResultsPanel(Panel):
    name = "results"
    title = later("Results")
    wish = Wish(shape=1.6, share=1.2)
    needs = (results_tables,)
    can_be_rough = True

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.model = _Model()
        self.table = TableView(self.model, self.model.cell)
        self.table.setAccessibleName(_(self.title))
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        self.table.verticalHeader().setMinimumSectionSize(1)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.set_body(self.table)
        self.copy_tool = self.add_tool(_("Copy"), _("Copy at full precision, for a spreadsheet"), self.copy)

    def copy(self) -> None:
        if self.ready:
            table = results_tables(self.solution).laid_out(wide=True)
            QGuiApplication.clipboard().setText(tab_separated([*table, ["y", self.scene.model.target]]))

    @guarded()
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            self.table.keyPressEvent(event)

    def caption(self) -> list[Span]:
        reason = self.solution.problem([uncertainty])
        return [(str(reason) if reason else _("The exact fit"), look().muted)]

    def describe(self) -> str:
        rows = results_tables(self.solution).laid_out(wide=True)[:30]
        return "\n".join([self.caption_line.text, *("  ".join(map(_shown, row)).rstrip() for row in rows)])

    def refresh(self) -> None:
        table = results_tables(self.solution).laid_out(wide=self.width() >= look().px(_WIDE), headed=True)
        resized = len(table) != len(self.model.table) or len(table[0]) != len(self.model.table[0])
        if resized:
            self.model.beginResetModel()
        self.model.table = table
        self.model.digits = _theta_digits(self.solution)
        if resized:
            self.model.endResetModel()
            self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        if not self.store.frozen:
            self._share_room()
        self.table.viewport().update()

    @guarded()
    def resizeEvent(self, event: object) -> None:
        super().resizeEvent(event)
        if self.ready:
            self.refresh()

    def _share_room(self) -> None:
        """Names get what the numbers can spare. Rows are squeezed a little, and none is cut in half."""
        theme = look()
        rows = self.model.table
        room = self.table.size()
        widest = max(self.table.fontMetrics().horizontalAdvance(_shown(row[0])) for row in rows[:50])
        thetas = [self.model.cell(row, 1)[0] for row in range(min(len(rows), 50))]
        theta_width = max(map(self.table.fontMetrics().horizontalAdvance, thetas)) + theme.px(14)
        others = len(rows[0]) - 2
        spare = room.width() - max(theta_width, theme.px(_NUMBER_WIDTH)) - others * theme.px(_NUMBER_WIDTH)
        name_width = min(widest + theme.px(14), max(spare, room.width() * 3 // 10))
        self.table.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Fixed)
        self.table.setColumnWidth(0, name_width)
        self.table.setColumnWidth(1, max(theta_width, (room.width() - name_width) // (others + 1)))
        shown = max(min(len(rows), room.height() // theme.px(17)), 1)
        self.table.verticalHeader().setDefaultSectionSize(max(min(room.height() // shown, theme.px(23)), 1))

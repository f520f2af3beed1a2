"""The exact fit's figures, to read and to copy."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView

from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.files.spreadsheets import tab_separated
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.core.topic import Table, Value
from ml_explorer.model.results.figures import fit_result
from ml_explorer.model.results.report import coefficient_table, figure_table
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.table_view import Index, TableView
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span, one_line, tip
from ml_explorer.ui.panels.panel import Panel
from ml_explorer.ui.state.store import Store

_ROOT = QModelIndex()


@part
def results_table(solution: Solution) -> Table:
    """The header, the terms, then the other figures."""
    result = fit_result(solution)
    return coefficient_table(result) + [[*row, "", ""] for row in figure_table(result)]


def _shown(cell: Value) -> str:
    return (
        one_line(cell) if isinstance(cell, str) else f"{cell:,}" if isinstance(cell, int) else short(cell, 5)
    )


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table: Table = [[""] * 4]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else 4

    @guarded()
    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        cell = self.table[index.row()][index.column()]
        text = "" if cell is None else str(cell)
        return tip(text) if role == Qt.ItemDataRole.ToolTipRole else text

    def cell(self, row: int, column: int) -> tuple[str, str | None, bool]:
        named = column == 0
        return _shown(self.table[row][column]), look().window if row == 0 or named else None, not named


class ResultsPanel(Panel):
    name, title = "results", later("Results")
    needs = (results_table,)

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
        self.copy_tool = self.add_tool(_("Copy"), _("Copy at full precision, for a spreadsheet"))
        self.copy_tool.setCheckable(False)
        self.copy_tool.clicked.connect(self.copy)

    def copy(self) -> None:
        if self.ready:
            result = fit_result(self.solution)
            QGuiApplication.clipboard().setText(
                tab_separated([*coefficient_table(result), *figure_table(result), ["y", result.target]])
            )

    @guarded()
    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.copy() if event.matches(QKeySequence.StandardKey.Copy) else self.table.keyPressEvent(event)

    def caption(self) -> list[Span]:
        return [(_("The exact fit"), look().muted)]

    def describe(self) -> str:
        return "\n".join("  ".join(map(_shown, row)) for row in results_table(self.solution)[:30])

    def refresh(self) -> None:
        table = results_table(self.solution)
        resized = len(table) != len(self.model.table)
        if resized:
            self.model.beginResetModel()
        self.model.table = table
        if resized:
            self.model.endResetModel()
        if not self.store.frozen:
            self._share_room()
        self.table.viewport().update()

    @guarded()
    def resizeEvent(self, event: object) -> None:
        super().resizeEvent(event)
        self._share_room()

    def _share_room(self) -> None:
        """Names get what the numbers can spare. Rows are squeezed a little, and none is cut in half."""
        theme, rows, room = look(), self.model.table, self.table.size()
        widest = max(self.table.fontMetrics().horizontalAdvance(_shown(row[0])) for row in rows[:50])
        spare = room.width() - 3 * theme.px(90)
        self.table.setColumnWidth(0, min(widest + theme.px(14), max(spare, room.width() * 3 // 10)))
        shown = max(min(len(rows), room.height() // theme.px(17)), 1)
        self.table.verticalHeader().setDefaultSectionSize(max(min(room.height() // shown, theme.px(23)), 1))

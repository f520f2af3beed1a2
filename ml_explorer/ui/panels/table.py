"""The data as an editable table, linked to the plots. Only the cells in view are ever read."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QObject, QPersistentModelIndex, Qt

from ml_explorer.common.arrays import Ints, positions_in
from ml_explorer.common.numbers import short
from ml_explorer.common.text import InputError, _, later, listed
from ml_explorer.files.inputs import typed_value
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.derived import formula_of
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.table_view import TableView
from ml_explorer.ui.kit.theme import look, mixed
from ml_explorer.ui.kit.widgets import Span, one_line, tip
from ml_explorer.ui.panels.panel import Panel
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.state.store import Store

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()


@part
def table_rows(solution: Solution) -> Ints:
    data = solution.scene.data
    for _column, sheet in data.derived:
        sheet.outcome()  # here on the worker, not while the table is painted
    return solution.recall("table", data, data.rows)


def with_cell(column: Column, row: int, text: str) -> Column:
    """From what the user typed; nothing leaves a gap."""
    if formula := formula_of(column):
        raise InputError(
            "“{name}” is worked out from {sources}. Change those cells instead.",
            name=column.name,
            sources=listed(formula.sources),
        )
    value: float = np.nan
    if text.strip() and column.kind == "text":
        labels = column.labels if text in column.labels else [*column.labels, text]
        column, value = replace(column, labels=labels), labels.index(text)
    elif text.strip():
        value = typed_value(text, column.kind)
    return column.assigned(np.array([row]), float(value))


class DataModel(QAbstractTableModel):
    def __init__(self, scene: Scene, store: Store | None = None) -> None:
        """Without a store it is only to look at."""
        super().__init__()
        self.scene, self.rows, self._store = (
            scene,
            scene.data.rows() if store is None else np.arange(0),
            store,
        )

    def show(self, scene: Scene, rows: Ints) -> None:
        if len(rows) != len(self.rows) or scene.data.names != self.scene.data.names:
            self.beginResetModel()
            self.scene, self.rows = scene, rows
            self.endResetModel()
        self.scene, self.rows = scene, rows

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.scene.data.columns)

    @guarded()
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return section + 1 if role == Role.DisplayRole else None
        name = self.scene.data.title(self.scene.data.columns[section].name)
        return one_line(name) if role == Role.DisplayRole else tip(name) if role == Role.ToolTipRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled
        return flags | Qt.ItemFlag.ItemIsEditable if self._store else flags

    def cell(self, place: int, column_place: int) -> tuple[str, str | None, bool]:
        """Its text, its background, and whether it is a number."""
        row, column, store = int(self.rows[place]), self.scene.data.columns[column_place], self._store
        text, shade = one_line(self.scene.data.label_title(column.name, column.text(row))), None
        if column.kind == "number" and text:
            value = (
                self.scene.take((column.name,), np.array([row]))[0, 0]
                if self.scene.drag
                else column.values[row]
            )
            text = text if column.identifier or store is None else short(float(value), 6)
        if store and (row == store.hover or positions_in(store.selection, np.array([row]))[1][0]):
            shade = mixed(look().paper, look().selection, 0.5 if row == store.hover else 0.3)
        return text, shade, column.kind == "number"

    @guarded()
    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.EditRole, Role.ToolTipRole):
            text = self.scene.data.columns[index.column()].text(int(self.rows[index.row()]))
            return tip(text) if role == Role.ToolTipRole else text
        return None

    @guarded(False)
    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        store, row = self._store, int(self.rows[index.row()])
        if store is None or store.scene.data is not self.scene.data or str(value) == self.data(index):
            return False
        data = store.scene.data
        try:
            column = with_cell(data.columns[index.column()], row, str(value))
        except InputError as error:
            store.message_sent.emit(str(error))
            return False
        store.edit(_("Edit a cell"), store.scene.but(data=data.with_columns(column)))
        return True


class TablePanel(Panel):
    name, title = "table", later("Data table")
    wish = Wish(shape=1.1, share=0.8)
    needs = (table_rows,)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.model = DataModel(store.scene, store)
        self.table = TableView(self.model, self.model.cell)
        self.table.setAccessibleName(_(self.title))
        self.table.clears_cells = lambda: len(store.selection) < 2
        self.table.setMouseTracking(True)
        self.table.entered.connect(lambda index: store.point_at(int(self.model.rows[index.row()])))
        self.table.picked.connect(self._picked)
        self.table.viewport().installEventFilter(self)
        self.set_body(self.table)
        self._fitted_to = ""
        self._anchor, self._followed = 0, (store.hover, store.selection)

    @guarded(False)
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.store.point_at()
        return False

    def _picked(self, place: int, keys: Qt.KeyboardModifier) -> None:
        if not keys & Qt.KeyboardModifier.ShiftModifier:
            self._anchor = place
        rows = self.model.rows[min(place, self._anchor) : max(place, self._anchor) + 1]
        self.store.select(
            np.setxor1d(self.store.selection, rows) if keys & Qt.KeyboardModifier.ControlModifier else rows
        )

    def caption(self) -> list[Span]:
        data = self.scene.data
        size = _("{rows:,} rows, {columns:,} columns.").format(rows=len(data), columns=len(data.columns))
        return [
            (
                f"{size} " + _("Double-click a cell to change it.") * (not self.is_figure),
                look().muted,
            )
        ]

    def _fit_titles(self) -> None:
        """A built-in table's titles have units, which must not be cut off."""
        data, header = self.scene.data, self.table.horizontalHeader()
        self._fitted_to = data.sample
        for place in range(len(data.columns) if data.sample else 0):
            header.resizeSection(place, max(header.sectionSizeHint(place), header.defaultSectionSize()))

    def refresh(self) -> None:
        store, (hover, selection) = self.store, self._followed
        self.model.show(self.scene, table_rows(self.solution))
        if self.scene.data.sample != self._fitted_to:
            self._fit_titles()
        self._followed = store.hover, store.selection
        row = store.hover if store.hover != hover else None
        if row is None and store.selection is not selection and len(store.selection):
            row = int(store.selection[0])
        if row is not None and not (self.table.underMouse() or self.table.hasFocus()):
            first_column = max(self.table.columnAt(0), 0)
            self.table.scrollTo(self.model.index(self.scene.data.place_of(row), first_column))
        self.table.viewport().update()

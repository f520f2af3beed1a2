"""The data as an editable table, linked to the plots. Only the cells in view are ever read."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QObject, Qt

from ml_explorer.common.arrays import NO_ROWS, Ints, positions_in
from ml_explorer.common.numbers import short
from ml_explorer.common.text import InputError, _, later, listed
from ml_explorer.files.inputs import typed_value
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.derived import formula_of
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.table_view import Index, TableView
from ml_explorer.ui.kit.theme import look, mixed
from ml_explorer.ui.kit.widgets import Span, one_line, tip
from ml_explorer.ui.panels.panel import Panel
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.state.store import Store

Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_DIGITS = 6
# How much of the selection's colour a row's background has.
_HOVERED_SHADE = 0.5
_SELECTED_SHADE = 0.3


@part
def table_rows(solution: Solution) -> Ints:
    """The row at each place of the table. They differ once rows have been deleted."""
    data = solution.scene.data
    # Derived columns do their sums here on the worker, not while the table is painted.
    data.parts([column.name for column in data.derived])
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
        column = column.but(labels=labels)
        value = labels.index(text)
    elif text.strip():
        value = typed_value(text, column.kind)
    return column.assigned(np.array([row]), float(value))


class DataModel(QAbstractTableModel):
    """Qt's row numbers are places in `rows`."""

    def __init__(self, scene: Scene, store: Store | None = None) -> None:
        """Without a store it is only to look at."""
        super().__init__()
        self.scene = scene
        self.rows = scene.data.rows() if store is None else NO_ROWS  # a panel's rows come with `show`
        self._store = store

    def show(self, scene: Scene, rows: Ints) -> None:
        if len(rows) != len(self.rows) or scene.data.names != self.scene.data.names:
            self.beginResetModel()
            self.scene = scene
            self.rows = rows
            self.endResetModel()
        self.scene = scene
        self.rows = rows

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.scene.data.columns)

    @guarded()
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return section + 1 if role == Role.DisplayRole else None
        name = self.scene.data.title(self.scene.data.columns[section].name)
        if role == Role.DisplayRole:
            return one_line(name)
        return tip(name) if role == Role.ToolTipRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled
        return flags | Qt.ItemFlag.ItemIsEditable if self._store else flags

    def _text(self, row: int, column: Column) -> str:
        """Rounded where it can be edited, and following a drag."""
        text = one_line(self.scene.data.label_title(column.name, column.text(row)))
        if column.kind != "number" or not text or column.identifier or self._store is None:
            return text
        if self.scene.drag:
            return short(float(self.scene.take((column.name,), np.array([row]))[0, 0]), _DIGITS)
        return short(float(column.values[row]), _DIGITS)

    def _background(self, row: int) -> str | None:
        if self._store is None:
            return None
        if row == self._store.hover:
            return mixed(look().paper, look().selection, _HOVERED_SHADE)
        _places, is_selected = positions_in(self._store.selection, np.array([row]))
        return mixed(look().paper, look().selection, _SELECTED_SHADE) if is_selected[0] else None

    def cell(self, place: int, column_place: int) -> tuple[str, str | None, bool]:
        """Its text, its background, and whether it is a number."""
        row = int(self.rows[place])
        column = self.scene.data.columns[column_place]
        return self._text(row, column), self._background(row), column.kind == "number"

    @guarded()
    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.EditRole, Role.ToolTipRole):
            text = self.scene.data.columns[index.column()].text(int(self.rows[index.row()]))
            return tip(text) if role == Role.ToolTipRole else text
        return None

    @guarded(False)
    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        store = self._store
        if store is None or store.scene.data is not self.scene.data:  # the table on show is out of date
            return False
        if str(value) == self.data(index):
            return False
        row = int(self.rows[index.row()])
        data = store.scene.data
        try:
            column = with_cell(data.columns[index.column()], row, str(value))
        except InputError as error:
            store.message_sent.emit(str(error))
            return False
        store.edit(_("Edit a cell"), store.scene.but(data=data.with_columns(column)))
        return True


class TablePanel(Panel):
    name = "table"
    title = later("Data table")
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
        self._fitted_to = ""  # the sample whose titles the columns are wide enough for
        self._anchor = 0  # the place from which Shift extends the selection
        self._last_hover = store.hover
        self._last_selection = store.selection

    @guarded(False)
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.store.point_at()
        return False

    def _picked(self, place: int, keys: Qt.KeyboardModifier) -> None:
        if not keys & Qt.KeyboardModifier.ShiftModifier:
            self._anchor = place
        rows = self.model.rows[min(place, self._anchor) : max(place, self._anchor) + 1]
        if keys & Qt.KeyboardModifier.ControlModifier:
            rows = np.setxor1d(self.store.selection, rows)
        self.store.select(rows)

    def caption(self) -> list[Span]:
        data = self.scene.data
        text = _("{rows:,} rows, {columns:,} columns.").format(rows=len(data), columns=len(data.columns))
        if not self.is_figure:
            text += " " + _("Double-click a cell to change it.")
        return [(text, look().muted)]

    def _fit_titles(self) -> None:
        """A built-in table's titles have units, which must not be cut off."""
        data = self.scene.data
        header = self.table.horizontalHeader()
        self._fitted_to = data.sample
        for place in range(len(data.columns)):
            needed = header.sectionSizeHint(place) if data.sample else 0
            header.resizeSection(place, max(needed, header.defaultSectionSize()))

    def _row_newly_pointed_at(self) -> int | None:
        """Since this was last asked: the hovered row, or else the first of a new selection."""
        hover = self.store.hover
        selection = self.store.selection
        hover_is_new = hover != self._last_hover
        selection_is_new = selection is not self._last_selection
        self._last_hover = hover
        self._last_selection = selection
        if hover_is_new and hover is not None:
            return hover
        return int(selection[0]) if selection_is_new and len(selection) else None

    def refresh(self) -> None:
        self.model.show(self.scene, table_rows(self.solution))
        if self.scene.data.sample != self._fitted_to:
            self._fit_titles()
        row = self._row_newly_pointed_at()
        is_in_use = self.table.underMouse() or self.table.hasFocus()  # then it must not scroll away
        if row is not None and not is_in_use:
            first_column = max(self.table.columnAt(0), 0)
            self.table.scrollTo(self.model.index(self.scene.data.place_of(row), first_column))
        self.table.viewport().update()

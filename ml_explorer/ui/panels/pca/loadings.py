"""How much of each column goes into each component."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt

from ml_explorer.common.numbers import percent
from ml_explorer.common.text import _, later, listed
from ml_explorer.maths.pca import Components
from ml_explorer.model.pca.components import component_name, components, kept_count, pca_columns
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.table_view import Index, TableView
from ml_explorer.ui.kit.theme import look, mixed
from ml_explorer.ui.kit.widgets import Span, one_line, tip
from ml_explorer.ui.panels.panel import Panel
from ml_explorer.ui.state.store import Store

Role = Qt.ItemDataRole
_ROOT = QModelIndex()


class LoadingsModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.names: tuple[str, ...] = ()
        self.vectors, self._shares = np.empty((0, 0)), np.empty(0)

    def show(self, names: tuple[str, ...], found: Components) -> None:
        reshaped = names != self.names or found.vectors.shape != self.vectors.shape
        if reshaped:
            self.beginResetModel()
        self.names, self.vectors, self._shares = names, found.vectors, found.explained
        if reshaped:
            self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.names) * (not parent.isValid())

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.vectors) * (not parent.isValid())

    @guarded()
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return one_line(self.names[section])[:40]
        return f"{component_name(section)}\n{percent(self._shares[section])}"

    @guarded()
    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        text = repr(float(self.vectors[index.column(), index.row()]))
        return {Role.DisplayRole: text, Role.ToolTipRole: tip(text)}.get(Role(role))

    def cell(self, row: int, component: int) -> tuple[str, str | None, bool]:
        theme, value = look(), float(self.vectors[component, row])
        shade = mixed(theme.paper, theme.serial(value < 0), 0.55 * min(abs(value), 1))
        return f"{round(value, 3) + 0.0:.3f}".replace("-", "−"), shade, True


class LoadingsPanel(Panel):
    name, title = "loadings", later("Loadings")
    needs = (components, kept_count)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.model = LoadingsModel()
        self.table = TableView(self.model, self.model.cell)
        self.table.setAccessibleName(_(self.title))
        self.table.horizontalHeader().setDefaultSectionSize(look().px(76))
        self.table.verticalHeader().setResizeContentsPrecision(200)
        self.table.verticalHeader().setMaximumWidth(look().px(170))
        self.set_body(self.table)

    def refresh(self) -> None:
        found = components(self.solution)
        if found.vectors is not self.model.vectors:
            self.model.show(pca_columns(self.solution), found)
            self.table.viewport().update()
            self.table.horizontalHeader().viewport().update()

    def caption(self) -> list[Span]:
        return [(_("Each component is this weighted sum of the columns"), look().ink)]

    def describe(self) -> str:
        heaviest = np.argsort(-np.abs(self.model.vectors[0]))[:3].tolist()
        return _("PC1 gives most weight to {names}.").format(
            names=listed(self.model.names[k] for k in heaviest)
        )

"""How much of each column goes into each component."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QPainter

from ml_explorer.common.numbers import percent
from ml_explorer.common.text import _, later, listed
from ml_explorer.maths.pca import Components
from ml_explorer.model.pca.components import component_name, components, pca_columns
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.table_view import Index, TableView
from ml_explorer.ui.kit.theme import look, mixed
from ml_explorer.ui.kit.widgets import Span, one_line, tip
from ml_explorer.ui.panels.panel import Panel
from ml_explorer.ui.panels.pca.heat import LOWEST_ROW, HeatTable, hundredths, name_margin
from ml_explorer.ui.panels.pca.shared import GAP
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store

Role = Qt.ItemDataRole
_ROOT = QModelIndex()
# In pixels at the theme's scale 1.
_HEADERS = 40
_NARROWEST_COMPONENT = 26


def _thousandths(value: float) -> str:
    return f"{round(value, 3) + 0.0:.3f}".replace("-", "−")


class LoadingsModel(QAbstractTableModel):
    """A row for each column of the data, and a column for each component."""

    def __init__(self) -> None:
        super().__init__()
        self.names: tuple[str, ...] = ()
        self.vectors = np.empty((0, 0))
        self._shares = np.empty(0)

    def show(self, names: tuple[str, ...], found: Components) -> None:
        reshaped = names != self.names or found.vectors.shape != self.vectors.shape
        if reshaped:
            self.beginResetModel()
        self.names = names
        self.vectors = found.vectors
        self._shares = found.explained
        if reshaped:
            self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.vectors)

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
        """As `TableView` asks for it."""
        theme = look()
        value = float(self.vectors[component, row])
        shade = mixed(theme.paper, theme.serial(1 if value < 0 else 0), 0.55 * min(abs(value), 1))
        return _thousandths(value), shade, True


class LoadingsPanel(PlotPanel):
    """A heat table while every column of the data fits; otherwise a table that scrolls lies over it."""

    name = "loadings"
    title = later("Loadings")
    wish = Wish(shape=0.9, share=0.9)
    needs = (components,)
    has_axes = False

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.model = LoadingsModel()
        self.table = TableView(self.model, self.model.cell)
        self.table.setParent(self)
        self.table.hide()
        self.table.setAccessibleName(_(self.title))
        self.table.horizontalHeader().setDefaultSectionSize(look().px(76))
        self.table.verticalHeader().setResizeContentsPrecision(200)
        self.table.verticalHeader().setMaximumWidth(look().px(170))
        self.view.box.sigResized.connect(self._place_table)

    @property
    def _scrolls(self) -> bool:
        needed = look().px(_HEADERS) + look().px(LOWEST_ROW) * len(pca_columns(self.solution))
        return needed > self.lens.height

    def _heat(self) -> HeatTable:
        """Of as many components as fit."""
        found = components(self.solution)
        names = self.scene.data.short_titles(pca_columns(self.solution))
        room = self.lens.width - min(name_margin(names), 0.3 * self.lens.width) - look().px(4)
        count = min(max(int(room / look().px(_NARROWEST_COMPONENT)), 1), len(found.vectors))
        headers = [(component_name(place), percent(found.explained[place])) for place in range(count)]
        heat = HeatTable(self.lens, names, headers)
        if heat.tight:
            headers = [(component_name(place), f"{found.explained[place]:.0%}") for place in range(count)]
            heat = HeatTable(self.lens, names, headers)
        return heat

    def _place_table(self) -> None:
        self.table.setGeometry(self.view.geometry())
        self.table.setVisible(self.ready and self._scrolls)
        if self.ready:
            self.caption_line.show_spans(self.caption())

    def drawn_from(self) -> object:
        return components(self.solution)

    def refresh(self) -> None:
        found = components(self.solution)
        if found.vectors is not self.model.vectors:
            self.model.show(self.scene.data.short_titles(pca_columns(self.solution)), found)
            self.table.viewport().update()
            self.table.horizontalHeader().viewport().update()
        super().refresh()
        self._place_table()

    def show_reason(self) -> None:
        self.table.hide()
        super().show_reason()

    def caption(self) -> list[Span]:
        spans = [(_("Each component is this weighted sum of the columns"), look().ink)]
        total = len(components(self.solution).vectors)
        if not self._scrolls and (count := self._heat().columns) < total:
            cut = _("first {count} of {all:,}").format(count=count, all=total)
            spans.insert(0, (cut + GAP, look().muted))
        return spans

    def describe(self) -> str:
        heaviest = np.argsort(-np.abs(self.model.vectors[0]))[:3].tolist()
        names = listed(self.model.names[place] for place in heaviest)
        return _("PC1 gives most weight to {names}.").format(names=names)

    def draw(self, sketch: Sketch) -> None:
        if self._scrolls:
            return
        heat = self._heat()
        weights = components(self.solution).vectors[: heat.columns].T

        def text_of(row: int, component: int) -> str:
            weight = float(weights[row, component])
            return _thousandths(weight) if heat.roomy else hundredths(weight, heat.tight)

        heat.draw(sketch, weights, text_of, 1)

    def gesture_at(self, at: Point) -> Gesture | None:
        cell = None if self._scrolls else self._heat().cell_at(at)
        if cell is None:
            return None
        row, component = cell
        weight = float(components(self.solution).vectors[component, row])
        name = self.scene.data.title(pca_columns(self.solution)[row])
        hint = f"{component_name(component)}, {name}: {weight!r}"
        return Gesture(hint=one_line(hint), cursor=Qt.CursorShape.ArrowCursor)

    def look_like(self, other: Panel) -> None:
        if isinstance(other, LoadingsPanel):
            self.table.scroll_like(other.table)

    def draw_body(self, painter: QPainter) -> None:
        if self._scrolls:
            self.table.draw(painter)
        else:
            super().draw_body(painter)

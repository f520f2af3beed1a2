"""Σ as a heat map."""

import numpy as np
from PySide6.QtCore import Qt

from ml_explorer.common.number_lists import in_a_row
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.model.pca.components import covariances
from ml_explorer.model.pca.pair import pair_names
from ml_explorer.model.pca.products import entry_axes
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span, one_line
from ml_explorer.ui.panels.pca.heat import HeatTable, hundredths
from ml_explorer.ui.panels.pca.shared import GAP, preview
from ml_explorer.ui.panels.pca.tiles import middle, outline
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch

_PAIR_PANELS = ("axis", "axis-variance", "basis")
_ROUNDING = 1e-13  # an entry this small beside the variances is what rounding has left of 0
_DESCRIBED = 4  # rows and columns, for screen readers


class CovariancePanel(PlotPanel):
    name = "covariance"
    title = later("Covariance matrix Σ")
    wish = Wish(shape=1.1, share=0.85)
    landmark_names = ("cell",)
    needs = (covariances,)
    has_axes = False

    def _table(self) -> HeatTable:
        return HeatTable(self.lens, self.scene.data.short_titles(covariances(self.solution).names))

    def _pair_places(self) -> list[int]:
        """Where x and y of the pair are in the table; nothing unless both are."""
        names = covariances(self.solution).names
        chosen = pair_names(self.scene)
        if self.scene.pca.of_scores or len(chosen) < 2 or not all(name in names for name in chosen):
            return []
        return [names.index(name) for name in chosen]

    def _chosen_cell(self) -> tuple[int, int] | None:
        places = self._pair_places()
        row, column = entry_axes(self.scene.pca)
        return (places[row], places[column]) if places else None

    def _pair_is_on_show(self) -> bool:
        return self.scene.view.shows(*_PAIR_PANELS)

    def drawn_from(self) -> object:
        return covariances(self.solution), self._pair_places(), self._pair_is_on_show(), self.scene.pca.entry

    def caption(self) -> list[Span]:
        shown = covariances(self.solution)
        text = _("Variances on the diagonal, covariances off it")
        if self.scene.pca.of_scores:
            text = _("Of the scores: eigenvalues on the diagonal, 0 off it")
        elif self.scene.pca.standardize:
            text = _("Standardised, so these are correlations")
        spans = [(text, look().ink)]
        if shown.total > len(shown.names):
            cut = _("first {count} of {all:,}").format(count=len(shown.names), all=shown.total)
            spans.append((GAP + cut, look().muted))
        return spans

    def describe(self) -> str:
        names = self.scene.data.short_titles(covariances(self.solution).names[:_DESCRIBED])
        lines = [
            f"{name}: " + in_a_row(self._text(row, column, 4) for column in range(len(names)))
            for row, name in enumerate(names)
        ]
        return "\n".join([self.caption_line.text, *lines])

    @property
    def _holds_correlations(self) -> bool:
        return self.scene.pca.standardize and not self.scene.pca.of_scores

    def _both_vary(self, row: int, column: int) -> bool:
        matrix = covariances(self.solution).matrix
        return bool(matrix[row, row] and matrix[column, column])

    def _text(self, row: int, column: int, digits: int) -> str:
        if self._holds_correlations and not self._both_vary(row, column):
            return short(None)  # a constant has no correlation
        matrix = covariances(self.solution).matrix
        yardstick = matrix[row, row] ** 0.5 * matrix[column, column] ** 0.5
        if self.scene.pca.of_scores:
            yardstick = matrix[0, 0]
        value = matrix[row, column]
        return short(value if abs(value) > _ROUNDING * yardstick else 0, digits)

    def draw(self, sketch: Sketch) -> None:
        table = self._table()
        matrix = covariances(self.solution).matrix

        def text_of(row: int, column: int) -> str:
            """With room, the same three digits as the axis panel gives."""
            if not table.roomy and self._holds_correlations and self._both_vary(row, column):
                return hundredths(float(matrix[row, column]), table.tight)
            return self._text(row, column, 2 if table.tight else 3)

        largest = float(np.abs(matrix).max())
        table.draw(sketch, matrix / largest, text_of, largest)
        places = self._pair_places()
        if self._pair_is_on_show() and table.rows > 2:  # the 2 × 2 Σ that those panels speak of
            for row in places:
                for column in places:
                    outline(sketch, table.cell(row, column), sketch.theme.current)
        if (cell := self._chosen_cell()) and (self._pair_is_on_show() or self.scene.pca.entry):
            outline(sketch, table.cell(*cell), sketch.theme.current, 3)

    def mark(self, sketch: Sketch, spot: Point, colour: str, radius: float) -> None:
        """A frame, since a ring would cross the digits."""
        table = self._table()
        if cell := table.cell_at(spot):
            gap = sketch.theme.px(3)
            outline(sketch, table.cell(*cell).adjusted(-gap, -gap, gap, gap), colour, 3)

    def landmarks(self) -> dict[str, Point]:
        table = self._table()
        row, column = self._chosen_cell() or (min(1, table.rows - 1), 0)
        return {"cell": middle(table.cell(row, column))}

    def _pick(self, row: int, column: int) -> None:
        """Shows the cloud behind a cell, in a new panel if need be."""
        store = self.store
        names = covariances(self.solution).names
        if row == column or not (0 <= row < len(names) and 0 <= column < len(names)):
            return
        wanted: tuple[str, ...] = _PAIR_PANELS
        if self.scene.pca.of_scores:
            wanted = ("pca",)
            preview(store, plane=(column, row))
        else:
            preview(store, pair=(names[column], names[row]), entry="yx" if self.scene.pca.entry else None)
        view = store.scene.view
        if not view.in_lesson and not view.shows(*wanted):
            store.preview(store.scene.but(view={"panels": (*view.panels, wanted[0])}))

    def gesture_at(self, at: Point) -> Gesture | None:
        cell = self._table().cell_at(at)
        if cell is None:
            return None
        row, column = cell
        names = self.scene.data.short_titles(covariances(self.solution).names)
        hint = one_line(f"{names[row]}, {names[column]}: {self._text(row, column, 10)}")
        cursor = Qt.CursorShape.PointingHandCursor
        places = self._pair_places()

        def light() -> None:
            preview(self.store, entry="xy"[places.index(row)] + "xy"[places.index(column)])

        def move(to: Point) -> None:
            if self.pointer.by_key:  # one cell a press, over the diagonal
                across, down = (int(step) for step in np.sign(np.subtract(to, at).round(3)))
                stride = 2 if row + down == column + across else 1
                self._pick(row + stride * down, column + stride * across)

        if self.scene.pca.products and row in places and column in places:
            hint += "\n" + _("Click to draw this entry's products")
            return Gesture(_("Light an entry"), hint, move, click=light, cursor=cursor)
        if row == column:
            return Gesture(hint=hint, cursor=Qt.CursorShape.ArrowCursor)
        hint += "\n" + _("Click to plot this pair")
        return Gesture(_("Choose the pair"), hint, move, click=lambda: self._pick(row, column), cursor=cursor)

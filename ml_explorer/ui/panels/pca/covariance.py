"""Σ as a heat map."""

import numpy as np
from PySide6.QtCore import Qt

from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.model.pca.components import covariances
from ml_explorer.model.pca.pair import pair_names
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span, one_line
from ml_explorer.ui.panels.pca.heat import HeatTable
from ml_explorer.ui.panels.pca.shared import preview
from ml_explorer.ui.panels.pca.tiles import middle, outline
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch

_PAIR_PANELS = ("axis", "axis-variance")


class CovariancePanel(PlotPanel):
    name, title = "covariance", later("Covariance matrix Σ")
    landmark_names = ("cell",)
    needs, has_axes = (covariances,), False

    def _table(self) -> HeatTable:
        return HeatTable(self.lens, covariances(self.solution).names)

    def _picked(self) -> tuple[int, int] | None:
        """The cell of the pair on show."""
        names, chosen = covariances(self.solution).names, pair_names(self.scene)
        if self.scene.pca.of_scores or len(chosen) < 2 or not all(name in names for name in chosen):
            return None
        return names.index(chosen[1]), names.index(chosen[0])

    def _outlined(self) -> tuple[int, int] | None:
        return self._picked() if any(name in self.scene.view.panels for name in _PAIR_PANELS) else None

    def drawn_from(self) -> object:
        return covariances(self.solution), self._outlined()

    def caption(self) -> list[Span]:
        settings, shown = self.scene.pca, covariances(self.solution)
        text = _("Variances on the diagonal, covariances off it")
        if settings.of_scores:
            text = _("Of the scores: eigenvalues on the diagonal, 0 off it")
        elif settings.standardize:
            text = _("Standardised, so these are correlations")
        spans = [(text, look().ink)]
        if shown.total > len(shown.names):
            cut = _("first {count} of {all:,}").format(count=len(shown.names), all=shown.total)
            spans.append((f"    {cut}", look().muted))
        return spans

    def describe(self) -> str:
        shown = covariances(self.solution)
        lines = [
            f"{name}: " + ", ".join(self._text(row, column, 4) for column in range(min(len(shown.names), 4)))
            for row, name in enumerate(shown.names[:4])
        ]
        return "\n".join([self.caption_line.text, *lines])

    def _text(self, row: int, column: int, digits: int) -> str:
        matrix = covariances(self.solution).matrix
        value, settings = matrix[row, column], self.scene.pca
        if settings.standardize and not settings.of_scores and not matrix[row, row] * matrix[column, column]:
            return short(None)  # a constant has no correlation
        # What is left of a zero after rounding would only distract.
        yardstick = (
            matrix[0, 0]
            if self.scene.pca.of_scores
            else matrix[row, row] ** 0.5 * matrix[column, column] ** 0.5
        )
        return short(value if abs(value) > 1e-13 * yardstick else 0, digits)

    def draw(self, sketch: Sketch) -> None:
        table, matrix, settings = self._table(), covariances(self.solution).matrix, self.scene.pca
        tight = table.cell(0, 0).width() < sketch.theme.px(40)

        def text_of(row: int, column: int) -> str:
            if (
                settings.of_scores
                or not settings.standardize
                or not matrix[row, row] * matrix[column, column]
            ):
                return self._text(row, column, 2 if tight else 3)
            text = f"{round(float(matrix[row, column]), 2) + 0.0:.2f}".replace("-", "−")
            return text.replace("1.00", "1").replace("0.", ".") if tight else text

        table.draw(sketch, matrix / np.abs(matrix).max(), text_of)
        if cell := self._outlined():
            outline(sketch, table.cell(*cell), sketch.theme.current, 2)

    def landmarks(self) -> dict[str, Point]:
        table = self._table()
        return {"cell": middle(table.cell(*(self._picked() or (min(1, table.count - 1), 0))))}

    def gesture_at(self, at: Point) -> Gesture | None:
        table, names, store = self._table(), covariances(self.solution).names, self.store
        if (cell := table.cell_at(at)) is None:
            return None
        row, column = cell
        hint = one_line(f"{names[row]}, {names[column]}: {self._text(row, column, 10)}")
        if row == column:
            return Gesture(hint=hint, cursor=Qt.CursorShape.ArrowCursor)

        def pick(row: int, column: int) -> None:
            if row == column or not (0 <= row < table.count and 0 <= column < table.count):
                return
            of_scores, panels = self.scene.pca.of_scores, store.scene.view.panels
            preview(
                store, **({"plane": (column, row)} if of_scores else {"pair": (names[column], names[row])})
            )
            wanted = ("pca",) if of_scores else _PAIR_PANELS
            if store.scene.view.controls is None and not any(name in panels for name in wanted):
                store.preview(store.scene.but(view={"panels": (*panels, wanted[0])}))

        def move(to: Point) -> None:
            if self.pointer.by_key:  # one cell a press, over the diagonal
                across, down = (int(step) for step in np.sign(np.subtract(to, at).round(3)))
                stride = 2 if row + down == column + across else 1
                pick(row + stride * down, column + stride * across)

        hint += "\n" + _("Click to plot this pair")
        cursor = Qt.CursorShape.PointingHandCursor
        return Gesture(_("Choose the pair"), hint, move, click=lambda: pick(row, column), cursor=cursor)

"""The best fit's errors, row by row: honest views for any number of features."""

from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.maths.linear.least_squares import r_squared
from ml_explorer.model.core.scatter import Bounds, Scatter
from ml_explorer.model.regression.classes import classifies
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.plots import predicted_points, residual_points
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import Titles
from ml_explorer.ui.panels.regression.shared import row_keys, row_styles
from ml_explorer.ui.panels.scatter_panel import ScatterPanel
from ml_explorer.ui.plot.sketch import Sketch


class _ErrorPanel(ScatterPanel):
    can_be_rough = True

    def hint_columns(self) -> tuple[str, ...]:
        return (*self.scene.model.inputs[:4], self.scene.model.target)

    def subject(self) -> object:
        return super().subject(), self.scene.model.inputs

    def caption(self) -> list[Span]:
        fit = best_fit(self.solution)
        figures = f"R² = {short(r_squared(fit.design, fit.error_length))}    RMSE = {short(fit.rmse)}"
        if classifies(self.scene.model):
            figures = f"J = {short(fit.cost)}"
        if self.scene.model.holdout:
            figures = _("training") + "  " + figures
        return [(_("best fit") + "    ", look().best), (figures, look().ink)]

    def predicted_title(self) -> str:
        return _("predicted {name}").format(name=self.scene.data.title(self.scene.model.target))


class PredictedPanel(_ErrorPanel):
    name = "predicted"
    title = later("Predicted against actual")
    needs = (predicted_points,)

    def scatter(self) -> Scatter:
        return predicted_points(self.solution)

    def titles(self) -> Titles:
        return (self.scene.data.title(self.scene.model.target), "number"), (self.predicted_title(), "number")

    def draw(self, sketch: Sketch) -> None:
        ends = sketch.lens.bounds[:2]
        self.draw_rows(sketch, row_styles(self.solution))
        sketch.curve(ends, ends, sketch.theme.best, 1.8, dashed=True)
        sketch.legend([(_("no error"), sketch.theme.best, "dash"), *row_keys(self.solution)])


class ResidualPanel(_ErrorPanel):
    name = "residuals"
    title = later("Residuals")
    needs = (residual_points,)

    def scatter(self) -> Scatter:
        return residual_points(self.solution)

    def titles(self) -> Titles:
        return (self.predicted_title(), "number"), (_("actual − predicted"), "number")

    def bounds(self) -> Bounds | None:
        left, right, bottom, top = super().bounds() or (0, 1, -1, 1)
        reach = max(-bottom, top, 1e-12 * max(abs(left), abs(right)))  # rounding is not a pattern
        return left, right, -reach, reach

    def draw(self, sketch: Sketch) -> None:
        self.draw_rows(sketch, row_styles(self.solution))
        sketch.curve(sketch.lens.bounds[:2], (0, 0), sketch.theme.best, 1.8, dashed=True)
        sketch.legend(row_keys(self.solution))

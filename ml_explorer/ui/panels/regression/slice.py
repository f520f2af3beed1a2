"""J along one θⱼ, with the tangent that sets the next step."""

import numpy as np
from PySide6.QtCore import Qt

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.regression.edits import set_start
from ml_explorer.model.regression.fit import objective
from ml_explorer.model.regression.runs import run, theta_at
from ml_explorer.model.regression.terms import term_count, theta_symbol
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import PlotPanel, Titles
from ml_explorer.ui.panels.regression.shared import theta_title
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch


class SlicePanel(PlotPanel):
    name, title = "slice", later("One parameter")
    landmark_names = ("theta",)
    needs = (run,)

    @property
    def place(self) -> int:
        return min(self.scene.view.slice, term_count(self.scene.model) - 1)

    def _with(self, value: float) -> Floats:
        theta = theta_at(self.solution, self.store.step).copy()
        theta[self.place] = value
        return theta

    def parabola(self) -> tuple[float, float, float, float]:
        """θⱼ, J, and J's slope and curvature along θⱼ, at the current step."""
        bowl, theta, j = objective(self.solution), theta_at(self.solution, self.store.step), self.place
        with np.errstate(all="ignore"):
            return theta[j], float(bowl.cost(theta)), bowl.gradient(theta)[j], bowl.guide.axis_curvatures[j]

    def titles(self) -> Titles:
        return (theta_title(self.scene.data, self.scene.model, self.place), "number"), (_("cost J"), "number")

    def bounds(self) -> Bounds | None:
        path, j = run(self.solution), self.place
        bowl, start = objective(self.solution), path.plan.start
        curvature, best = bowl.guide.axis_curvatures[j] or 1, bowl.best[j]
        away = max(abs(start[j] - best), abs(path.thetas[path.resting, j] - best))
        highest = max(path.costs[0], path.costs[path.resting])  # a diverging run rests above its start
        reach = 1.25 * max(away, (2 * max(bowl.variation, bowl.minimum) / curvature) ** 0.5) or 1
        return (
            best - reach,
            best + reach,
            0,
            max(highest * 1.15, bowl.minimum + curvature * reach**2 / 2),
        )

    def caption(self) -> list[Span]:
        value, _cost, slope, _curvature = self.parabola()
        symbol, theme = theta_symbol(self.scene.model, self.place), look()
        held = [("    " + _("the other θ held still"), theme.muted)] * (term_count(self.scene.model) > 1)
        return [
            (f"{symbol} = {short(value)}    ", theme.current),
            (f"∂J/∂{symbol} = {short(slope)}", theme.residual),
            *held,
        ]

    def draw(self, sketch: Sketch) -> None:
        theme, path, (left, right, _bottom, top) = sketch.theme, run(self.solution), sketch.lens.bounds
        value, cost, slope, curvature = self.parabola()
        away = np.linspace(left, right, 129) - value
        sketch.curve(value + away, cost + slope * away + curvature * away**2 / 2, theme.data, 2.5)
        keys: list[Key] = []
        if self.scene.view.best_fit and curvature:
            sketch.dots(
                value - slope / curvature, cost - slope * slope / curvature / 2, theme.best, 5.5, "star"
            )
        if self.scene.view.path:
            ends = np.array([-1, 1]) * (right - left) / 4
            sketch.curve(value + ends, cost + slope * ends, theme.residual, 1.8, dashed=True)
            keys.append((_("tangent"), theme.residual, "dash"))
            now = path.index_of(self.store.step)
            if term_count(self.scene.model) == 1:  # otherwise earlier steps lie on other curves
                trail = path.thetas[: min(now + 1, 40), 0], path.costs[: min(now + 1, 40)]
                sketch.curve(*trail, theme.current, 1)
                sketch.dots(*trail, theme.current, 3.5)
            if now + 1 < len(path.steps) and path.steps[now + 1] == path.steps[now] + 1:
                move = path.thetas[now + 1, self.place] - value
                landing = cost + slope * move + curvature * move**2 / 2
                sketch.arrow((value, cost), (value + move, cost), theme.current)
                sketch.segments((value + move, cost), (value + move, landing), theme.current, 1, dashed=True)
                sketch.dots(value + move, landing, theme.current, 5, "ring")
                keys.append((_("next step"), theme.current, "ring"))
        sketch.dots(value, cost, theme.current, 7)
        if cost - slope * slope / (curvature or np.inf) / 2 > top:
            sketch.text(((left + right) / 2, top), "↑ " + _("off the chart"), theme.warning, 13, (0.5, 0))
        sketch.legend(keys, bottom=True)

    def landmarks(self) -> dict[str, Point]:
        return {"theta": self.parabola()[:2]}

    def ghost_at(self, at: Point) -> Floats | None:
        return self._with(at[0])

    def gesture_at(self, at: Point) -> Gesture | None:
        theta, place = self._with(0), self.place

        def move(to: Point) -> None:
            theta[place], self.store.step = to[0], 0
            self.store.preview(set_start(self.store.scene, theta))

        hint = _("Drag to start somewhere else")
        return Gesture(
            _("Move the start"), hint, move, click=lambda: move(at), cursor=Qt.CursorShape.SizeHorCursor
        )

"""J along one θⱼ, with the tangent that sets the next step."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt

from ml_explorer.common.arrays import Floats
from ml_explorer.common.notation import notation
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.maths.objectives.row_cost import RowCost
from ml_explorer.model.core.scatter import Bounds, bounds_of
from ml_explorer.model.regression.cost_map import gradient_at, next_step, quick_objective
from ml_explorer.model.regression.edits import set_start
from ml_explorer.model.regression.fit import best_fit, objective
from ml_explorer.model.regression.runs import run, theta_at
from ml_explorer.model.regression.terms import moved_symbol, moved_vector, term_count
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import PlotPanel, Titles
from ml_explorer.ui.panels.regression.shared import conversion, theta_title
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch

_POINTS_OF_THE_CURVE = 257
_LEVEL = 1e-12  # of J: a dip smaller than this is rounding
_LONGEST_TRAIL = 40  # steps


@dataclass(frozen=True)
class Tangent:
    """At the current step."""

    theta: float  # θⱼ
    cost: float
    slope: float  # ∂J/∂θⱼ


class SlicePanel(PlotPanel):
    name = "slice"
    title = later("One parameter")
    landmark_names = ("theta",)
    needs = (run, quick_objective)
    can_be_rough = True

    @property
    def place(self) -> int:
        return min(self.scene.view.slice, term_count(self.scene.model) - 1)

    def _with(self, value: float) -> Floats:
        theta = theta_at(self.solution, self.store.step).copy()
        theta[self.place] = value
        return theta

    @np.errstate(all="ignore")
    def tangent(self) -> Tangent:
        path = run(self.solution)
        step = self.store.step
        now = path.index_of(step)
        slope = gradient_at(self.solution, step)[self.place]
        return Tangent(float(path.thetas[now, self.place]), float(path.costs[now]), float(slope))

    def _costs(self, values: Floats, theta: Floats) -> Floats:
        """J at each of these values of θⱼ, with the rest of `theta` held still."""
        cost = quick_objective(self.solution)
        j = self.place
        if isinstance(cost, RowCost):
            thetas = np.tile(theta, (len(values), 1))
            thetas[:, j] = values
            return cost.cost(thetas)
        away = values - theta[j]  # a parabola, which is quick however many terms there are
        costs: Floats = cost.cost(theta) + away * (
            cost.gradient(theta)[j] + away * cost.axis_curvatures[j] / 2
        )
        return costs

    def _curve(self, values: Floats) -> Floats:
        """Through the current θ and its J, even where the shape comes from only some of the rows."""
        here = self.tangent()
        costs = self._costs(np.append(values, here.theta), theta_at(self.solution, self.store.step))
        return costs[:-1] + (here.cost - float(costs[-1]))

    def titles(self) -> Titles:
        return (theta_title(self.scene.data, self.scene.model, self.place), "number"), (_("cost J"), "number")

    def bounds(self) -> Bounds | None:
        if corners := self.scene.view.slice_corners:
            return bounds_of(*np.transpose(corners))
        path = run(self.solution)
        cost = objective(self.solution)
        j = self.place
        guide = cost.guide
        best = cost.best[j]
        natural = (2 * max(guide.variation, guide.minimum) / (guide.axis_curvatures[j] or 1)) ** 0.5
        travelled = np.abs(path.thetas[[0, path.resting], j] - best).max()
        reach = 1.25 * max(travelled, natural) or 1
        highest = max(path.costs[0], path.costs[path.resting])  # a diverging run rests above its start
        walls = self._costs(np.array([best - reach, best + reach]), cost.best)
        return best - reach, best + reach, 0, max(highest * 1.15, walls.max())

    def caption(self) -> list[Span]:
        theme = look()
        model = self.scene.model
        here = self.tangent()
        symbol = moved_symbol(model, self.place)
        spans = [(f"{symbol} = {short(here.theta)}    ", theme.current)]
        if self.scene.view.path:  # the derivative goes with the tangent, which only descent draws
            spans.append((f"∂J/∂{symbol} = {short(here.slope)}", theme.residual))
        else:
            spans.append((f"J = {short(here.cost)}", theme.residual))
        if term_count(model) > 1:
            held = _("the other {theta} held still").format(theta=moved_vector(model))
            if notation() == "wb":
                held = _("the other parameters held still")
            spans.append(("    " + held, theme.muted))
        return spans

    def _conversion(self, theta: Floats) -> list[str]:
        return conversion(self.scene.model, best_fit(self.solution).design, theta, [self.place])

    def describe(self) -> str:
        theta = theta_at(self.solution, self.store.step)
        return "\n".join([self.caption_line.text, *self._conversion(theta)])

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        view = self.scene.view
        here = self.tangent()
        left, right, _bottom, top = sketch.lens.bounds
        values = np.linspace(left, right, _POINTS_OF_THE_CURVE)
        costs = self._curve(values)
        sketch.curve(values, costs, theme.data, 2.5)
        keys: list[Key] = []
        shaped_by = quick_objective(self.solution)
        if isinstance(shaped_by, RowCost) and len(shaped_by.sample.y) < shaped_by.count:
            name = _("J, estimated from {count:,} rows").format(count=len(shaped_by.sample.y))
            keys.append((name, theme.data, "line"))
        if view.path:
            keys += self._draw_descent(sketch, here)
        sketch.dots(here.theta, here.cost, theme.current, 7)
        lowest = int(costs.argmin())
        dip = min(costs[0], costs[-1]) - costs[lowest]
        if view.best_fit and dip > _LEVEL * abs(costs[lowest]):
            sketch.dots(values[lowest], costs[lowest], theme.best, 5.5, "star")
            if term_count(self.scene.model) > 1:  # then it is not the minimum that the map shows
                keys.append((_("lowest on this curve"), theme.best, "star"))
        if costs[lowest] > top:
            sketch.text(((left + right) / 2, top), "↑ " + _("off the chart"), theme.warning, 13, (0.5, 0))
        sketch.legend(keys, bottom=True)

    def _draw_descent(self, sketch: Sketch, here: Tangent) -> list[Key]:
        theme = sketch.theme
        path = run(self.solution)
        left, right = sketch.lens.bounds[:2]
        ends = np.array([-1, 1]) * (right - left) / 4
        sketch.curve(here.theta + ends, here.cost + here.slope * ends, theme.residual, 1.8, dashed=True)
        keys: list[Key] = [(_("tangent"), theme.residual, "dash")]
        now = path.index_of(self.store.step)
        if term_count(self.scene.model) == 1:  # otherwise earlier steps lie on other curves
            made = slice(min(now + 1, _LONGEST_TRAIL))
            sketch.curve(path.thetas[made, 0], path.costs[made], theme.current, 1)
            sketch.dots(path.thetas[made, 0], path.costs[made], theme.current, 3.5)
        if now + 1 < len(path.steps):
            _before, _slopes, after = next_step(self.solution, path, self.store.step)
            theta = float(after[0][self.place])
            landing = theta, float(self._curve(np.array([theta]))[0])
            sketch.arrow((here.theta, here.cost), (theta, here.cost), theme.current)
            sketch.segments((theta, here.cost), landing, theme.current, 1, dashed=True)
            sketch.dots(*landing, theme.current, 5, "ring")
            keys.append((_("next step"), theme.current, "ring"))
        return keys

    def landmarks(self) -> dict[str, Point]:
        here = self.tangent()
        return {"theta": (here.theta, here.cost)}

    def ghost_at(self, at: Point) -> Floats | None:
        return self._with(at[0])

    def gesture_at(self, at: Point) -> Gesture | None:
        theta = self._with(at[0])
        place = self.place
        hint = "\n".join([*self._conversion(theta), _("Drag to start somewhere else")])

        def move(to: Point) -> None:
            theta[place] = to[0]
            self.store.step = 0
            self.store.preview(set_start(self.store.scene, theta))

        return Gesture(
            _("Move the start"), hint, move, click=lambda: move(at), cursor=Qt.CursorShape.SizeHorCursor
        )

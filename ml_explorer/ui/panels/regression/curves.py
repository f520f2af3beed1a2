"""Training and held-out error against the degree, or against the number of examples."""

from collections.abc import Callable
from typing import ClassVar

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import InputError, _, later
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.core.solution import Part, Solution, part
from ml_explorer.model.regression.curves import ErrorCurve, error_by_degree, error_by_examples
from ml_explorer.model.regression.edits import change_model
from ml_explorer.model.regression.fit import best_fit, best_held_out_cost, bowl
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.counting import choosing_count
from ml_explorer.ui.panels.plot_panel import PlotPanel, Titles
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.shapes import Shape
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.tags import label

_LEAST_DECADES = 0.15  # in view, so that a slight difference looks slight
_ROOM_FOR_THE_DROP = 0.1  # of the height, for the words under a curve that leaves the plot
_KEY_PRESSES_ACROSS = 50
_MOST_DECADES = 3  # in view above the highest training error


def _rounding(solution: Solution) -> float:
    """A J below this says nothing about the model."""
    surface = bowl(solution)
    return max(1e-14 * surface.variation, 1e-28 * float(surface.y @ surface.y) / surface.count, 1e-300)


def _with_errors(curve_of: Callable[[Solution], ErrorCurve]) -> Part:
    def checked(solution: Solution) -> ErrorCurve:
        curve = curve_of(solution)
        if max(curve.training.max(), 0 if curve.held_out is None else curve.held_out.max()) <= _rounding(
            solution
        ):
            raise InputError("Each of these models fits perfectly, so there is no error to compare.")
        return curve

    return part(checked)


class _CurvePanel(PlotPanel):
    setting: ClassVar[str]
    across: ClassVar[str]
    can_be_rough = True

    def curve(self) -> ErrorCurve:
        found: ErrorCurve = self.needs[0](self.solution)
        return found

    def now(self) -> int:
        raise NotImplementedError

    def _heights(self, costs: Floats | float) -> Floats:
        heights: Floats = np.log10(
            np.maximum(costs, max(self.curve().training.max() * 1e-4, _rounding(self.solution)))
        )
        return heights

    def titles(self) -> Titles:
        up = _("J without the penalty") if self.scene.model.ridge else _("cost J")
        return (_(self.across), "count"), (_("{title}, log scale").format(title=up), "log")

    def bounds(self) -> Bounds | None:
        curve = self.curve()
        costs = (
            curve.training
            if curve.held_out is None
            else np.append(curve.training[len(curve.sizes) // 3 :], curve.held_out)
        )
        low, high = float(self._heights(costs).min()), float(self._heights(costs).max())
        if self._heights(curve.training.min()) < low:
            low -= _ROOM_FOR_THE_DROP * (high - low)
        spare = max(_LEAST_DECADES - (high - low), 0) / 2
        ceiling = float(self._heights(curve.training.max())) + _MOST_DECADES
        heights = [low - spare, min(high + spare, ceiling), *np.log10(self.scene.view.cost_heights)]
        return curve.sizes[0], curve.sizes[-1], min(heights), max(heights)

    def caption(self) -> list[Span]:
        fit = best_fit(self.solution)
        tested = best_held_out_cost(self.solution)
        theme = look()
        training = (_("training J = {cost}").format(cost=short(fit.cost)) + "    ", theme.data)
        if tested is None:
            return [training, (_("Hold some rows out to test it."), theme.muted)]
        return [
            training,
            (_("held-out J = {cost}").format(cost=short(tested)), theme.serial(1)),
        ]

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        curve = self.curve()
        sketch.vertical(self.now(), theme.current, 2)
        keys = [self._draw_costs(sketch, curve.training, _("training"), theme.data, "dot")]
        if curve.held_out is not None:
            keys.append(self._draw_costs(sketch, curve.held_out, _("held out"), theme.serial(1), "diamond"))
        self._name_the_drop(sketch)
        sketch.legend([*keys, (_("this fit"), theme.current, "line")], right=True)

    def _draw_costs(self, sketch: Sketch, costs: Floats, name: str, colour: str, shape: Shape) -> Key:
        sketch.curve(self.curve().sizes, self._heights(costs), colour, 2)
        sketch.dots(self.curve().sizes, self._heights(costs), colour, 4, shape)
        return name, colour, shape

    def _name_the_drop(self, sketch: Sketch) -> None:
        """A few examples are fitted so well that their J lies below the plot."""
        curve = self.curve()
        lens = sketch.lens
        below = self._heights(curve.training) < lens.bounds[2]
        if below.any():
            least = float(curve.training.min())
            cost = short(least if least > _rounding(self.solution) else 0, 2)
            spot = float(curve.sizes[below][-1]), lens.data((0, lens.height - sketch.theme.px(12)))[1]
            label(sketch, [spot], "↓ " + _("down to {cost}").format(cost=cost), sketch.theme.data, (1, 0))

    def landmarks(self) -> dict[str, Point]:
        return {self.setting: (self.now(), sum(self.lens.bounds[2:]) / 2)}

    def gesture_at(self, at: Point) -> Gesture | None:
        low, high = self.curve().sizes[[0, -1]].tolist()
        stride = max((high - low) // _KEY_PRESSES_ACROSS, 1)
        hint = _("Click or drag to go there")

        def choose(count: int) -> None:
            self.store.preview(change_model(self.store.scene, **{self.setting: count}))

        return choosing_count(self, at, (low, high), choose, _(self.title), lambda count: hint, stride)


class DegreePanel(_CurvePanel):
    name = "degrees"
    title = later("Error against degree")
    wish = Wish(shape=1.6, share=0.9)
    landmark_names = ("degree",)
    needs = (_with_errors(error_by_degree), best_fit, best_held_out_cost)
    setting = "degree"
    across = later("degree")

    def now(self) -> int:
        return self.scene.model.degree


class ExamplesPanel(_CurvePanel):
    name = "examples"
    title = later("Error against examples")
    wish = Wish(shape=1.6, share=0.9)
    landmark_names = ("examples",)
    needs = (_with_errors(error_by_examples), best_fit, best_held_out_cost)
    setting = "examples"
    across = later("training examples")

    def now(self) -> int:
        return best_fit(self.solution).design.count

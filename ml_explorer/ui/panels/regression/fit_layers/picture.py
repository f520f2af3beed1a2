"""What the fit panel tells its layers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.maths.linear.design import Design, Hypothesis
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.regression.classes import classifies
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.fit_axes import FitAxis, fit_axes, inputs_along, kin_of_x, x_of_rows
from ml_explorer.model.regression.grouping import Group, grouping, inputs_in_group
from ml_explorer.model.regression.plots import x_name
from ml_explorer.model.regression.runs import hypothesis_at
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.panels.scatter_panel import ScatterPanel
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch

_POINTS_OF_A_CURVE = 257
_LABEL_SHARES = np.linspace(0.92, 0.08, 15)  # of the plot's width


@dataclass(frozen=True)
class FitPicture:
    panel: ScatterPanel
    group: Group = field(default_factory=dict)  # of one among the `lines`
    group_colour: str = ""

    @property
    def solution(self) -> Solution:
        return self.panel.solution

    @property
    def scene(self) -> Scene:
        return self.panel.scene

    @cached_property
    def now(self) -> Hypothesis:
        """At the current step. A layer that uses it needs `run`."""
        return hypothesis_at(self.solution, self.panel.store.step)

    @property
    def ghost(self) -> Hypothesis | None:
        """The one that the pointer stands for in another panel."""
        theta = self.panel.store.ghost
        fit = best_fit(self.solution)
        return fit.design.hypothesis(theta) if theta is not None and len(theta) == len(fit.theta) else None

    @cached_property
    def heights(self) -> Floats:
        """Of the current line, at each `x`."""
        return self.heights_of(self.now)

    @cached_property
    def x_place(self) -> int:
        """Which of the model's inputs is on the axis."""
        return self.scene.model.inputs.index(x_name(self.scene))

    @cached_property
    def x(self) -> Floats:
        """From the left edge to the right, at enough places to draw the model's line or curve."""
        model = self.scene.model
        bent = self.across.undone or self.up.undone or self.across.levels or kin_of_x(self.scene)
        straight = (
            not classifies(model)
            and model.degree == 1
            and all(a != b for a, b in model.products)
            and not bent
        )
        return np.linspace(*self.panel.lens.bounds[:2], 2 if straight else _POINTS_OF_A_CURVE)

    @cached_property
    def across(self) -> FitAxis:
        return fit_axes(self.scene)[0]

    @cached_property
    def up(self) -> FitAxis:
        """Whatever the hypothesis gives has to pass through `up.shown` before it is drawn."""
        return fit_axes(self.scene)[1]

    @property
    def lines(self) -> list["FitPicture"]:
        """One picture for each line: of each group, if the colours are those of the model's categories."""
        return self._group_lines or [self]

    @cached_property
    def _group_lines(self) -> list["FitPicture"]:
        grouped = self.solution.results.get(grouping)
        if not grouped or not grouped.in_model:
            return []
        places = dict.fromkeys(place for place, _role in grouped.kinds if place < len(grouped.groups))
        return [FitPicture(self.panel, grouped.groups[place], look().serial(place)) for place in places]

    @cached_property
    def others_vary(self) -> bool:
        """Whether the model has inputs that the lines have to hold at their means."""
        model = self.scene.model
        categories = [*self.lines[0].group, self.across.name] if self.across.levels else self.lines[0].group
        indicators = [name for category in categories for name in model.inputs_of(category)]
        return len(model.inputs) > len({x_name(self.scene), *kin_of_x(self.scene), *indicators})

    def label_places(self) -> Floats:
        """The x at which a line may be named, the best first."""
        left, right = self.panel.lens.bounds[:2]
        return left + (right - left) * _LABEL_SHARES

    def along(self, hypothesis: Hypothesis, x: Floats) -> Floats:
        """The line's height in the plot at each x, with the other inputs at their means."""
        return self.up.curve(hypothesis(self.inputs_along(hypothesis.design, x)))

    def heights_of(self, hypothesis: Hypothesis) -> Floats:
        """At each `x`, for a hypothesis with the design of the current one."""
        return self.up.curve(hypothesis(self._line_inputs))

    @cached_property
    def _line_inputs(self) -> Floats:
        return self.inputs_along(self.now.design, self.x)

    def inputs_along(self, design: Design, x: Floats) -> Floats:
        """(len(x), inputs): the rows that the line is drawn for."""
        inputs = inputs_along(self.scene, design.input_means, x)
        if self.across.levels and self.across.name in self.group:  # its line lies over its own level alone
            elsewhere = np.round(x) != self.across.levels.index(self.group[self.across.name])
            gaps = elsewhere | np.isnan(inputs).any(axis=1)
            return np.where(gaps[:, None], np.nan, inputs_in_group(self.scene.model, inputs, self.group))
        return inputs_in_group(self.scene.model, inputs, self.group) if self.group else inputs

    def x_of(self, inputs: Floats) -> Floats:
        """Where rows of (rows, inputs) lie across the plot."""
        return x_of_rows(self.scene, lambda place: inputs[:, place])


Draw = Callable[[Sketch, FitPicture], list[Key]]


def for_each_line(draw: Draw) -> Draw:
    """Makes a layer that draws one line, or something about it, do so for every group's."""

    def draw_all(sketch: Sketch, picture: FitPicture) -> list[Key]:
        return list(dict.fromkeys(key for line in picture.lines for key in draw(sketch, line)))

    return draw_all


def shows_line(scene: Scene) -> bool:
    return scene.view.line


def shows_line_in_units_of_cost(scene: Scene) -> bool:
    """Where the axis undoes a transformation of y, lengths and areas on it are not those that J adds up."""
    return scene.view.line and not fit_axes(scene)[1].undone and not classifies(scene.model)

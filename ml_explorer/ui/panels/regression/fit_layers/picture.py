"""What the fit panel tells its layers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.maths.linear.design import Design, Hypothesis
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.regression.plots import x_name
from ml_explorer.model.regression.runs import hypothesis_at
from ml_explorer.ui.panels.scatter_panel import ScatterPanel

_POINTS_OF_A_CURVE = 257


@dataclass(frozen=True)
class FitPicture:
    panel: ScatterPanel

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

    @cached_property
    def x_place(self) -> int:
        """Which of the model's inputs is on the axis."""
        return self.scene.model.inputs.index(x_name(self.scene))

    @cached_property
    def x(self) -> Floats:
        """From the left edge to the right, at enough places to draw the model's line or curve."""
        model = self.scene.model
        straight = model.degree == 1 and all(a != b for a, b in model.products)
        return np.linspace(*self.panel.lens.bounds[:2], 2 if straight else _POINTS_OF_A_CURVE)

    def along(self, hypothesis: Hypothesis, x: Floats) -> Floats:
        """The line's height at each x, with the other inputs at their means."""
        return hypothesis(self.inputs_along(hypothesis.design, x))

    def inputs_along(self, design: Design, x: Floats) -> Floats:
        """(len(x), inputs): the rows that the line is drawn for."""
        inputs = np.tile(design.input_means, (len(x), 1))
        inputs[:, self.x_place] = x
        return inputs


def shows_line(scene: Scene) -> bool:
    return scene.view.line

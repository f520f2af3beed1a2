"""Descent on a made-up cost with two valleys, to set beside J, which has one."""

import numpy as np
from numpy.polynomial import Polynomial
from PySide6.QtCore import Qt

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import _, later
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.regression.edits import set_start
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import PlotPanel, Titles
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch

_COST = Polynomial([1.1, 0.4, -2.8, 0, 4])
_SLOPE = _COST.deriv()
_GLOBAL, _RIDGE, _LOCAL = sorted(_SLOPE.roots().real.tolist())
_REACH, _ALPHA, _MOST_STEPS = 1.05, 0.025, 100


class ValleysPanel(PlotPanel):
    """It shares the start and the step with the real run: its θ is the last θⱼ's offset from the minimum."""

    name, title = "valleys", later("Two valleys")
    landmark_names = ("start",)
    needs = (run,)

    def _unit(self) -> float:
        bowl = run(self.solution).plan.bowl
        return float(2 * max(bowl.variation, bowl.minimum) / (bowl.axis_curvatures[-1] or 1)) ** 0.5 or 1.0

    def start(self) -> float:
        plan = run(self.solution).plan
        return float(np.clip((plan.start[-1] - plan.bowl.best[-1]) / self._unit(), -_REACH, _REACH))

    def walk(self) -> Floats:
        """Up to the current step, or to rest once the real run has ended."""
        step, thetas = self.store.step, [self.start()]
        for _step in range(_MOST_STEPS if step is None else min(step, _MOST_STEPS)):
            thetas.append(thetas[-1] - _ALPHA * _SLOPE(thetas[-1]))
        return np.array(thetas)

    def titles(self) -> Titles:
        return ("θ", "number"), (_("cost J"), "number")

    def bounds(self) -> Bounds | None:
        return -_REACH, _REACH, -0.3, float(_COST(_REACH))

    def caption(self) -> list[Span]:
        return [(_("A made-up cost, not this table's."), look().muted)]

    def describe(self) -> str:
        return f"{self.caption_line.text} → " + (
            _("local minimum") if self.start() > _RIDGE else _("global minimum")
        )

    def draw(self, sketch: Sketch) -> None:
        theme, thetas, across = sketch.theme, self.walk(), np.linspace(*sketch.lens.bounds[:2], 129)
        sketch.curve(across, _COST(across), theme.data, 2.5)
        for theta, name in ((_GLOBAL, _("global minimum")), (_LOCAL, _("local minimum"))):
            sketch.text((theta, float(_COST(theta))), name, theme.ink, anchor=(0.5, 0), offset=(0, 12))
        sketch.dots(thetas, _COST(thetas), theme.current, 3.5)
        sketch.dots(thetas[0], _COST(thetas[0]), theme.ink, 8, "ring")
        sketch.dots(thetas[-1], _COST(thetas[-1]), theme.current, 7)

    def landmarks(self) -> dict[str, Point]:
        return {"start": (self.start(), float(_COST(self.start())))}

    def gesture_at(self, at: Point) -> Gesture | None:
        plan, unit = run(self.solution).plan, self._unit()

        def move(to: Point) -> None:
            start = np.append(plan.start[:-1], plan.bowl.best[-1] + unit * to[0])
            self.store.preview(set_start(self.store.scene, start))

        hint = _("Drag to start somewhere else")
        return Gesture(
            _("Move the start"), hint, move, click=lambda: move(at), cursor=Qt.CursorShape.SizeHorCursor
        )

"""Descent on a made-up cost with two valleys, to set beside J, which has one."""

import numpy as np
from numpy.polynomial import Polynomial
from PySide6.QtCore import Qt

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import _, later
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.regression.landscape import landscape_run, with_landscape_start
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import PlotPanel, Titles
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch

_COST = Polynomial([1.1, 0.4, -2.8, 0, 4])
_GLOBAL, _RIDGE, _LOCAL = sorted(_COST.deriv().roots().real.tolist())
_REACH = 1.05


class ValleysPanel(PlotPanel):
    name, title = "valleys", later("Two valleys")
    landmark_names = ("start",)
    needs = (landscape_run,)

    def start(self) -> float:
        return float(landscape_run(self.solution).plan.start[0])

    def walk(self) -> Floats:
        path = landscape_run(self.solution)
        return path.thetas[: path.index_of(self.store.step) + 1, 0]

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
        def move(to: Point) -> None:
            self.store.preview(with_landscape_start(self.store.scene, self.solution, np.array(to[:1])))

        hint = _("Drag to start somewhere else")
        return Gesture(
            _("Move the start"), hint, move, click=lambda: move(at), cursor=Qt.CursorShape.SizeHorCursor
        )

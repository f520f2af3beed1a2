"""The variance along u against u's angle."""

import numpy as np

from ml_explorer.common.numbers import short, subscript
from ml_explorer.common.text import _, later
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.pca.pair import axis_angle, axis_error, axis_variance, pair, pair_is_everything
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.pca.shared import GAP, degrees, draw_handle, turn_axis
from ml_explorer.ui.panels.plot_panel import PlotPanel, Titles
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch

_ANGLES = np.linspace(0, 180, 61)


class AxisVariancePanel(PlotPanel):
    name = "axis-variance"
    title = later("Variance along the axis")
    wish = Wish(shape=1.6, share=0.8)
    landmark_names = ("u",)
    needs = (pair, axis_variance, axis_error, pair_is_everything)

    def titles(self) -> Titles:
        return (_("angle of u (degrees)"), "number"), ("uᵀΣu", "number")

    def bounds(self) -> Bounds:
        return 0, 180, 0, 1.15 * pair(self.solution).eigenvalues[0]

    def _spot(self) -> Point:
        return axis_angle(self.solution) % 180, axis_variance(self.solution)

    def caption(self) -> list[Span]:
        angle, variance = self._spot()
        text = _("uᵀΣu = {value} at {angle}").format(value=short(variance), angle=degrees(angle))
        first, second = (short(value) for value in pair(self.solution).eigenvalues)
        spans = [(text, look().current)]
        if not self.scene.pca.eigenvectors:
            return spans
        spans.append((f"{GAP}λ₁ = {first}{GAP}λ₂ = {second}", look().best))
        if not pair_is_everything(self.solution):
            spans.append((GAP + _("of the pair"), look().muted))
        return spans

    def describe(self) -> str:
        best = pair(self.solution).best_angle
        text = _("The variance is greatest at {best} and least at {worst}.").format(
            best=degrees(best), worst=degrees((best + 90) % 180)
        )
        return f"{text}\n{self.caption_line.text}"

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        shown = pair(self.solution)
        spot = self._spot()
        sketch.curve(_ANGLES, shown.variance_along(_ANGLES), theme.data, 2.2)
        if self.scene.pca.eigenvectors and not shown.round:
            for place, value in enumerate(shown.eigenvalues.tolist()):
                at = (shown.best_angle + 90 * place) % 180, value
                sketch.segments((at[0], 0), at, faded(theme.best, 0.7), 1, dashed=True)
                sketch.dots(*at, theme.best, 5, "diamond" if place else "star")
                sketch.text(at, f"λ{subscript(place + 1)}", theme.best, 13, (0, 1), (9, -7), bold=True)
        sketch.segments((spot[0], 0), spot, theme.current, 1.5)
        draw_handle(sketch, spot, theme.current)

    def landmarks(self) -> dict[str, Point]:
        return {"u": self._spot()}

    def gesture_at(self, at: Point) -> Gesture:
        shown = pair(self.solution)
        start = axis_angle(self.solution)

        def move(to: Point) -> None:
            half_turn = 180 * (start // 180)  # u keeps to the one that it is in
            turn_axis(self.store, shown, start, half_turn + min(max(to[0], 0), 179.9))

        return Gesture(_("Turn the axis"), _("Drag to turn the axis"), move, click=lambda: move(at))

"""The map of J, with the way descent took."""

from typing import ClassVar

import numpy as np
from PySide6.QtCore import Qt

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import InputError, _, later
from ml_explorer.maths.objectives.relief import TableCost, half_widths
from ml_explorer.maths.optimisers.run import Run
from ml_explorer.model.core.scatter import Bounds, bounds_of
from ml_explorer.model.core.solution import Part, Solution, part
from ml_explorer.model.regression.cost_map import shown_pair
from ml_explorer.model.regression.edits import set_start
from ml_explorer.model.regression.fit import best_fit, objective_with_scaling
from ml_explorer.model.regression.runs import PinnedRun, pinned, run
from ml_explorer.model.regression.terms import theta_symbol
from ml_explorer.model.settings.regression import Model
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import PlotPanel, Titles
from ml_explorer.ui.panels.regression.layer import Layer, landmark_names_of, shown_layers, work_of
from ml_explorer.ui.panels.regression.map_layers import MAP_LAYERS
from ml_explorer.ui.panels.regression.map_layers.path import MINIMUM, PATH
from ml_explorer.ui.panels.regression.map_layers.picture import MapPicture
from ml_explorer.ui.panels.regression.rings import Rings
from ml_explorer.ui.panels.regression.shared import outcome_text, slice_remark, theta_title
from ml_explorer.ui.plot.framing import union
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch


def frame_of(bowl: TableCost, pair: list[int], start: Floats, share: float = 0.55) -> Bounds | None:
    (x, y), (across, up) = bowl.best[pair], share * half_widths(bowl, pair, start)
    return union((x - across, x + across, y - up, y + up), bounds_of(start[pair[:1]], start[pair[1:]]))


class ContourPanel(PlotPanel):
    name, title = "contour", later("Cost map")
    landmark_names = ("start", *landmark_names_of(MAP_LAYERS))
    needs: ClassVar[tuple[Part, ...]] = (run, shown_pair)
    extras: ClassVar[tuple[Part, ...]] = work_of(MAP_LAYERS)
    all_layers: ClassVar[tuple[Layer[MapPicture], ...]] = MAP_LAYERS

    @property
    def path(self) -> Run:
        return run(self.solution)

    @property
    def model(self) -> Model:
        return self.scene.model

    @property
    def objective(self) -> TableCost:
        return objective_with_scaling(self.solution, self.model.scaling)

    @property
    def pair(self) -> list[int]:
        return shown_pair(self.solution)

    def titles(self) -> Titles:
        first, second = (theta_title(self.scene.data, self.model, place) for place in self.pair)
        return (first, "number"), (second, "number")

    def equal_scales(self) -> bool:
        return self.model.scaling != "none"

    def bounds(self) -> Bounds | None:
        path = self.path
        # Moved by hand, θ has its whole ring to walk along.
        frame = frame_of(self.objective, self.pair, path.plan.start, 0.55 if self.scene.view.path else 1)
        # A diverging path is framed only as far as it is still readable.
        seen = path.thetas[: path.resting + 1][path.costs[: path.resting + 1] <= 4 * path.costs[0]]
        layers = (layer.bounds(self.picture()) for layer in self.layers())
        return union(frame, bounds_of(*seen[:, self.pair].T), *layers)

    def caption(self) -> list[Span]:
        theme, path = look(), self.path
        symbols = [theta_symbol(self.model, place) for place in self.pair]
        theta = path.thetas[path.index_of(self.store.step), self.pair]
        values = ", ".join(f"{symbol} = {short(value)}" for symbol, value in zip(symbols, theta, strict=True))
        name = (f"J({', '.join(symbols)})    ", theme.ink)
        return [name, *(slice_remark(self.model, self.scene.view.path) or [(values, theme.current)])]

    def describe(self) -> str:
        path = self.path
        start, best = (
            ", ".join(map(short, theta[self.pair])) for theta in (path.plan.start, path.objective.best)
        )
        text = _("Contours of J. Descent starts at ({start}); the minimum is at ({best}).").format(
            start=start, best=best
        )
        return f"{text}\n{self.caption_line.text}"

    def _spot(self, theta: Floats) -> Point:
        return float(theta[self.pair[0]]), float(theta[self.pair[1]])

    def picture(self) -> MapPicture:
        return MapPicture(self.solution, self.model, self.objective, self.path, self.pair, self.store.step)

    def layers(self) -> list[Layer[MapPicture]]:
        return shown_layers(self.all_layers, self.solution)

    def draw(self, sketch: Sketch) -> None:
        theme, picture, bowl = sketch.theme, self.picture(), self.objective
        rings = Rings(sketch, bowl.guide.root(self.pair), self._spot(bowl.best), bowl.minimum)
        rings.draw()
        rings.label(sketch.lens.pixel(self._spot(self.path.plan.start)))
        if not self.scene.view.path:
            rings.draw_through(sketch.lens.pixel(self._spot(picture.theta)), theme.current)
        keys = [key for layer in self.layers() for key in layer.draw(sketch, picture)]
        if self.pointer.pixel and self.store.ghost is not None and not sketch.figure:
            rings.draw_through(self.pointer.pixel, theme.ink)
        sketch.legend(keys)

    def landmarks(self) -> dict[str, Point]:
        spots = {"start": self._spot(self.path.plan.start)}
        for layer in self.layers():
            spots |= layer.landmarks(self.picture())
        return spots

    def _with_pair(self, theta: Floats, at: Point) -> Floats:
        theta = theta.copy()
        theta[self.pair] = at
        return theta

    def ghost_at(self, at: Point) -> Floats | None:
        return self._with_pair(self.path.objective.best, at)

    def gesture_at(self, at: Point) -> Gesture | None:
        start = self.path.plan.start
        spot = self._spot(start)
        on_it = self.near(at, spot, 14)
        offset = (spot[0] - at[0], spot[1] - at[1]) if on_it else (0, 0)

        def move(to: Point) -> None:
            self.move_start(self._with_pair(start, (to[0] + offset[0], to[1] + offset[1])))

        if on_it:
            return Gesture(_("Move the start"), _("Drag to start somewhere else"), move)
        with np.errstate(all="ignore"):
            cost = self.path.objective.cost(self._with_pair(self.path.objective.best, at))
        hint = f"J = {short(float(cost))}\n" + _("Click to start here")
        return Gesture(
            _("Move the start"), hint, move, click=lambda: move(at), cursor=Qt.CursorShape.CrossCursor
        )

    def move_start(self, theta: Floats) -> None:
        self.store.preview(set_start(self.store.scene, theta))


@part
def _last_pin(solution: Solution) -> PinnedRun:
    if not solution.scene.pins:
        raise InputError("Pin a run to see it here on its own map.")
    return pinned(solution)[-1]


class PinnedContourPanel(ContourPanel):
    """The newest pinned run on the map of its own scaling."""

    name, title = "pinned-contour", later("Pinned run's cost map")
    needs, extras = (_last_pin, shown_pair), (best_fit,)
    all_layers = (PATH, MINIMUM)
    landmark_names = ("start",)

    @property
    def path(self) -> Run:
        return _last_pin(self.solution).run

    @property
    def model(self) -> Model:
        return self.scene.model.but(scaling=self.scene.pins[-1].scaling)

    def caption(self) -> list[Span]:
        scaling = _("unscaled") if self.model.scaling == "none" else _("scaled")
        outcome = outcome_text(self.path.status, _last_pin(self.solution).steps_needed)
        return [(f"{scaling}, α = {short(self.path.alpha, 3)}: {outcome}", look().ink)]

    def ghost_at(self, at: Point) -> Floats | None:
        theta = _last_pin(self.solution).design.unscale(self._with_pair(self.path.objective.best, at))
        return best_fit(self.solution).design.scale(theta)

    def move_start(self, theta: Floats) -> None:
        scene = self.store.scene
        if scene.pins:
            *others, pin = scene.pins
            moved = set_start(scene.but(descent=pin.descent), theta).descent
            self.store.preview(scene.but(pins=(*others, pin.but(descent=moved))))

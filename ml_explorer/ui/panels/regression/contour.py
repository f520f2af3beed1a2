"""The map of J, with the way descent took."""

from typing import ClassVar

import numpy as np
from PySide6.QtCore import Qt

from ml_explorer.common.arrays import Floats
from ml_explorer.common.number_lists import in_a_row
from ml_explorer.common.numbers import as_typed, short
from ml_explorer.common.text import InputError, _, later
from ml_explorer.maths.linear.design import Design
from ml_explorer.maths.objectives.relief import Relief, TableCost, map_widths, suits_equal_scales
from ml_explorer.maths.optimisers.run import Run
from ml_explorer.model.core.scatter import Bounds, bounds_of
from ml_explorer.model.core.solution import Part, Solution, part
from ml_explorer.model.regression.cost_map import relief, relief_around, shown_pair
from ml_explorer.model.regression.edits import set_start
from ml_explorer.model.regression.fit import best_fit, objective_with_scaling
from ml_explorer.model.regression.runs import PinnedRun, pinned, run
from ml_explorer.model.regression.terms import moved_symbol, term_count
from ml_explorer.model.regression.timeline import outcome_of
from ml_explorer.model.settings.regression import Model
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import PlotPanel, Titles
from ml_explorer.ui.panels.regression.layer import Layer, landmark_names_of, shown_layers, work_of
from ml_explorer.ui.panels.regression.map_layers import MAP_LAYERS
from ml_explorer.ui.panels.regression.map_layers.axes import BOWL_AXES
from ml_explorer.ui.panels.regression.map_layers.gradient import FIELD, STEP_PARTS
from ml_explorer.ui.panels.regression.map_layers.path import MINIMUM, PATH
from ml_explorer.ui.panels.regression.map_layers.picture import READABLE_GROWTH, MapPicture
from ml_explorer.ui.panels.regression.shared import conversion, slice_remark, theta_title
from ml_explorer.ui.panels.regression.trails import START_REACH
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.plot.framing import union
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch

_SEEN_STRETCH = 1.05  # less than this is not worth a word


class ContourPanel(PlotPanel):
    name = "contour"
    title = later("Cost map")
    wish = Wish(shape=1.1)
    landmark_names = ("start", *landmark_names_of(MAP_LAYERS))
    needs: ClassVar[tuple[Part, ...]] = (run, shown_pair, relief)
    extras: ClassVar[tuple[Part, ...]] = work_of(MAP_LAYERS)
    all_layers: ClassVar[tuple[Layer[MapPicture], ...]] = MAP_LAYERS
    can_be_rough = True

    @property
    def path(self) -> Run:
        return run(self.solution)

    @property
    def model(self) -> Model:
        return self.scene.model

    @property
    def design(self) -> Design:
        return best_fit(self.solution).design

    @property
    def relief(self) -> Relief | None:
        return relief(self.solution)

    @property
    def objective(self) -> TableCost:
        return objective_with_scaling(self.solution, self.model.scaling)

    @property
    def pair(self) -> list[int]:
        return shown_pair(self.solution)

    def picture(self) -> MapPicture:
        return MapPicture(
            self.solution,
            self.model,
            self.objective,
            self.relief,
            self.path,
            self.pair,
            self.store.step,
            self.lens,
            self.path_colour(),
        )

    def path_colour(self) -> str:
        return look().current

    def layers(self) -> list[Layer[MapPicture]]:
        return shown_layers(self.all_layers, self.solution)

    def titles(self) -> Titles:
        first, second = (theta_title(self.scene.data, self.model, place) for place in self.pair)
        return (first, "number"), (second, "number")

    @property
    def _whole_ring(self) -> bool:
        """Moved by hand, θ has its whole ring to walk along."""
        return not self.scene.view.path

    def equal_scales(self) -> bool:
        return suits_equal_scales(self.objective, self.pair, self._whole_ring)

    def bounds(self) -> Bounds | None:
        if corners := self.scene.view.map_corners:
            return bounds_of(*np.transpose(corners))
        path = self.path
        picture = self.picture()
        x, y = picture.spot(self.objective.best)
        across, up = map_widths(self.objective, self.pair, path.plan.start, self._whole_ring)
        shown = slice(path.resting + 1)
        readable = path.thetas[shown][path.costs[shown] <= READABLE_GROWTH * path.costs[0]]
        return union(
            (x - across, x + across, y - up, y + up),
            bounds_of(*readable[:, self.pair].T),
            *(layer.bounds(picture) for layer in self.layers()),
        )

    def _values(self, theta: Floats) -> str:
        return ", ".join(f"{moved_symbol(self.model, place)} = {short(theta[place])}" for place in self.pair)

    def caption(self) -> list[Span]:
        theme = look()
        path = self.path
        arguments = [moved_symbol(self.model, place) for place in self.pair]
        symbols = ", ".join(sorted(arguments, key=lambda symbol: symbol.startswith("b")))  # J(w, b)
        values = [(self._values(path.thetas[path.index_of(self.store.step)]), theme.current)]
        return [
            (f"J({symbols})    ", theme.ink),
            *(slice_remark(self.model, self.scene.view.path, self.objective.attained) or values),
        ]

    def describe(self) -> str:
        path = self.path
        start = in_a_row(map(short, path.plan.start[self.pair]))
        best = in_a_row(map(short, path.objective.best[self.pair]))
        text = _("Contours of J. Descent starts at ({start}); the minimum is at ({best}).")
        if not path.objective.attained:
            text = _("Contours of J, which has no minimum. Descent starts at ({start}).")
        lines = [text.format(start=start, best=best), self.caption_line.text]
        return "\n".join(lines + self._conversion(path.thetas[path.index_of(self.store.step)]))

    def _conversion(self, theta: Floats) -> list[str]:
        return conversion(self.model, self.design, theta, self.pair)

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        picture = self.picture()
        view = self.scene.view
        rings = picture.rings(sketch)
        rings.draw()
        has_bold_ring = view.path and view.step_parts and term_count(self.model) == 2
        has_own_ring = has_bold_ring or not view.path
        if BOWL_AXES not in self.layers():  # the steep axis runs where the numbers would stand
            bold_through = picture.spot(picture.theta) if has_own_ring else None
            rings.label(picture.spot(self.path.plan.start), bold_through)
        self._draw_stretch(sketch)
        # With more parameters θ is off the slice, so the ring through its shadow is not its own.
        keys: list[Key] = []
        if has_own_ring:
            # In the colour of a path it would pass for part of one.
            colour, width = (theme.data, 2.5) if view.path else (theme.current, 0)
            is_drawn = rings.draw_through(picture.spot(picture.theta), colour, width)
            if is_drawn and term_count(self.model) == 2:
                keys.append((_("same J as the dot"), colour, "line"))
        keys += [key for layer in self.layers() for key in layer.draw(sketch, picture)]
        if self.pointer.pixel and self.store.ghost is not None and not sketch.figure:
            rings.draw_through(sketch.lens.data(self.pointer.pixel), theme.ink)
        sketch.legend(keys)

    def _draw_stretch(self, sketch: Sketch) -> None:
        """Where a unit is longer on one axis than on the other, angles and shapes are not true."""
        theme = sketch.theme
        lens = sketch.lens
        units = np.abs(lens.scale)
        stretch = units.max() / units.min()
        if stretch > _SEEN_STRETCH:
            symbol = moved_symbol(self.model, self.pair[int(units.argmax())])
            text = _("{theta} axis stretched {times}×").format(theta=symbol, times=short(stretch, 2))
            corner = (0, lens.height)
            plate = faded(theme.paper, 0.8)
            sketch.in_pixels.text(corner, text, theme.ink, 11.5, (0, 1), (4, -4), plate=plate)

    def landmarks(self) -> dict[str, Point]:
        picture = self.picture()
        spots = {"start": picture.spot(self.path.plan.start)}
        for layer in self.layers():
            spots |= layer.landmarks(picture)
        return spots

    def _with_pair(self, theta: Floats, at: Point) -> Floats:
        theta = theta.copy()
        theta[self.pair] = at
        return theta

    def ghost_at(self, at: Point) -> Floats | None:
        return self._with_pair(self.objective.best, at)

    def _readout(self, theta: Floats) -> list[str]:
        return [self._values(theta), *self._conversion(theta)]

    @np.errstate(all="ignore")
    def gesture_at(self, at: Point) -> Gesture | None:
        start = self.path.plan.start
        spot = self.picture().spot(start)
        on_it = self.near(at, spot, START_REACH)
        offset = (spot[0] - at[0], spot[1] - at[1]) if on_it else (0, 0)

        def move(to: Point) -> None:
            self.move_start(self._with_pair(start, (to[0] + offset[0], to[1] + offset[1])))

        if on_it:
            hint = "\n".join([*self._readout(start), _("Drag to start somewhere else")])
            return Gesture(_("Move the start"), hint, move)
        theta = self._with_pair(self.objective.best, at)
        cost = f"J = {short(float(self.objective.cost(theta)))}"
        hint = "\n".join([cost, *self._readout(theta), _("Click to start here")])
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


@part
def _last_pin_relief(solution: Solution) -> Relief | None:
    last = _last_pin(solution)
    cost = objective_with_scaling(solution, last.pin.scaling)
    return relief_around(solution, "pinned", cost, last.run.plan.start)


class PinnedContourPanel(ContourPanel):
    """The newest pinned run on the map of its own scaling."""

    name = "pinned-contour"
    title = later("Pinned run's cost map")
    needs = (_last_pin, shown_pair, _last_pin_relief, best_fit)
    extras = (best_fit,)
    all_layers = (FIELD, PATH, MINIMUM, BOWL_AXES, STEP_PARTS)
    landmark_names = ("start", *landmark_names_of(all_layers))

    @property
    def path(self) -> Run:
        return _last_pin(self.solution).run

    @property
    def model(self) -> Model:
        return self.scene.model.but(scaling=self.scene.pins[-1].scaling)

    @property
    def design(self) -> Design:
        return _last_pin(self.solution).design

    @property
    def relief(self) -> Relief | None:
        return _last_pin_relief(self.solution)

    def path_colour(self) -> str:
        """The one that this run has in the other panels."""
        return look().serial(len(self.scene.pins) - 1)

    def caption(self) -> list[Span]:
        scaling = _("unscaled") if self.model.scaling == "none" else _("scaled")
        return [(f"{scaling}, α = {as_typed(self.path.alpha)}: {outcome_of(self.path)}", look().ink)]

    def ghost_at(self, at: Point) -> Floats | None:
        theta = self.design.unscale(self._with_pair(self.objective.best, at))
        return best_fit(self.solution).design.scale(theta)

    def move_start(self, theta: Floats) -> None:
        scene = self.store.scene
        if scene.pins:
            *others, pin = scene.pins
            moved = set_start(scene.but(descent=pin.descent), theta).descent
            self.store.preview(scene.but(pins=(*others, pin.but(descent=moved))))

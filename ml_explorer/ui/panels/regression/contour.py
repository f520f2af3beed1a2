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
from ml_explorer.model.regression.check import student_path
from ml_explorer.model.regression.edits import set_start
from ml_explorer.model.regression.fit import best_fit, objective_with_scaling
from ml_explorer.model.regression.runs import PinnedRun, pinned, run
from ml_explorer.model.regression.terms import term_count, theta_symbol
from ml_explorer.model.settings.regression import Model
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import PlotPanel, Titles
from ml_explorer.ui.panels.regression.rings import Rings
from ml_explorer.ui.panels.regression.shared import outcome_text, pin_title, slice_remark, theta_title
from ml_explorer.ui.plot.framing import union
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch


@part
def shown_pair(solution: Solution) -> list[int]:
    """The two θⱼ on the axes."""
    scene, count = solution.scene, term_count(solution.scene.model)
    if count < 2:
        raise InputError("With one parameter, J is a curve and not a bowl: see the panel “One parameter”.")
    if (pair := scene.view.pair) and pair[0] != pair[1] and max(pair) < count:
        return list(pair)
    # Dependent terms show the trough. The key keeps the axes as they are through a drag.
    dependent = best_fit(solution).dependent.tolist()
    return solution.recall(
        "map axes", (scene.data, scene.model), lambda: dependent[-2:] if len(dependent) > 1 else [0, 1]
    )


def frame_of(bowl: TableCost, pair: list[int], start: Floats, share: float = 0.55) -> Bounds | None:
    (x, y), (across, up) = bowl.best[pair], share * half_widths(bowl, pair, start)
    return union((x - across, x + across, y - up, y + up), bounds_of(start[pair[:1]], start[pair[1:]]))


def draw_path(sketch: Sketch, points: Floats, colour: str, width: float) -> None:
    """With a dot on each step that stands clear of the one before."""
    sketch.curve(points[:, 0], points[:, 1], colour, width)
    first = points[1:41]
    strides = np.hypot(*np.diff(sketch.lens.pixels(*points[:41].T), axis=0).T)
    x, y = first[strides > sketch.theme.px(7)].T
    sketch.dots(x, y, colour, width + 0.8)


class ContourPanel(PlotPanel):
    name, title = "contour", later("Cost map")
    landmark_names = ("start",)
    needs: ClassVar[tuple[Part, ...]] = (run, shown_pair)
    extras: ClassVar[tuple[Part, ...]] = (pinned, student_path)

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
        first, second = (theta_title(self.model, place) for place in self.pair)
        return (first, "number"), (second, "number")

    def equal_scales(self) -> bool:
        return self.model.scaling != "none"

    def bounds(self) -> Bounds | None:
        path = self.path
        # Moved by hand, θ has its whole ring to walk along.
        frame = frame_of(self.objective, self.pair, path.plan.start, 0.55 if self.scene.view.path else 1)
        # A diverging path is framed only as far as it is still readable.
        seen = path.thetas[: path.resting + 1][path.costs[: path.resting + 1] <= 4 * path.costs[0]]
        if student_path in self.extras and (theirs := self.solution.results.get(student_path)) is not None:
            seen = np.vstack([seen, theirs[path.objective.cost(theirs) <= 4 * path.costs[0]]])
        return union(frame, bounds_of(*seen[:, self.pair].T))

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

    def draw_comparisons(self, sketch: Sketch) -> list[Key]:
        theme = sketch.theme
        keys: list[Key] = []
        for place, each in enumerate(self.solution.results.get(pinned, ())):
            if "cost" not in self.scene.view.panels:  # otherwise that panel names them
                keys.append((pin_title(self.scene, each), theme.serial(place), "line"))
            x, y = each.thetas[:, self.pair].T
            sketch.curve(x, y, theme.serial(place), 1.6)
        if (theirs := self.solution.results.get(student_path)) is not None:
            sketch.curve(theirs[:, self.pair[0]], theirs[:, self.pair[1]], faded(theme.ink, 0.6), 5)
            keys.append((_("your run"), theme.ink, "line"))
        return keys

    def draw(self, sketch: Sketch) -> None:
        theme, path, view = sketch.theme, self.path, self.scene.view
        bowl, now = self.objective, path.index_of(self.store.step)
        start, best, current = (self._spot(theta) for theta in (path.plan.start, bowl.best, path.thetas[now]))
        rings = Rings(sketch, bowl.guide.root(self.pair), best, bowl.minimum)
        rings.draw()
        rings.label(sketch.lens.pixel(start))
        keys = self.draw_comparisons(sketch)
        if view.path:
            points = path.thetas[:, self.pair]
            if now + 1 < len(points):
                ahead = points[now : now + 2 if path.status == "diverged" else None]  # or it hatches the map
                sketch.curve(ahead[:, 0], ahead[:, 1], faded(theme.current, 0.45), 0)
            draw_path(sketch, points[: now + 1], theme.current, 2.2)
            sketch.dots(*start, theme.ink, 8, "ring")
            keys.append((_("start"), theme.ink, "ring"))
        else:
            rings.draw_through(sketch.lens.pixel(current), theme.current)
        sketch.dots(*current, theme.current, 8)
        keys.append((_("this step") if view.path else "θ", theme.current, "dot"))
        if view.best_fit:
            sketch.dots(*best, theme.best, 5.5, "star")
            keys.append((_("minimum"), theme.best, "star"))
        if self.pointer.pixel and self.store.ghost is not None and not sketch.figure:
            rings.draw_through(self.pointer.pixel, theme.ink)
        sketch.legend(keys)

    def landmarks(self) -> dict[str, Point]:
        return {"start": self._spot(self.path.plan.start)}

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

    def draw_comparisons(self, sketch: Sketch) -> list[Key]:
        return []

    def ghost_at(self, at: Point) -> Floats | None:
        theta = _last_pin(self.solution).design.unscale(self._with_pair(self.path.objective.best, at))
        return best_fit(self.solution).design.scale(theta)

    def move_start(self, theta: Floats) -> None:
        scene = self.store.scene
        if scene.pins:
            *others, pin = scene.pins
            moved = set_start(scene.but(descent=pin.descent), theta).descent
            self.store.preview(scene.but(pins=(*others, pin.but(descent=moved))))

"""Descent on a made-up cost: a curve where it has one parameter, and a map where it has two."""

from typing import ClassVar

import numpy as np
from PySide6.QtCore import Qt

from ml_explorer.common.arrays import Floats
from ml_explorer.common.notation import rewritten
from ml_explorer.common.numbers import as_typed, short
from ml_explorer.common.text import _, later
from ml_explorer.maths.objectives.landscapes import Landscape
from ml_explorer.maths.optimisers.run import Run
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.core.solution import Part
from ml_explorer.model.regression.landscape import (
    Basins,
    basins,
    landscape_of,
    landscape_pins,
    landscape_run,
    only_landscape,
    with_landscape_start,
)
from ml_explorer.model.regression.symbols import landscape_form
from ml_explorer.model.regression.timeline import run_titles
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import PlotPanel, Titles
from ml_explorer.ui.panels.regression.terrain import basin_colour, box_of, draw_terrain, ground_work
from ml_explorer.ui.panels.regression.trails import HEAD_RADIUS, START_REACH, draw_lead, draw_rival
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.tags import label

_POINTS_OF_THE_CURVE = 129
_UNDER_THE_CURVE = 0.2  # of its height, for the names of the minima
_NAME_SIZE = 11.5
_BELOW = (0, -1)
_ROOM_BY_A_HEAD = 45  # pixels to the next head, for a name to be clearly its own


class ValleysPanel(PlotPanel):
    name = "valleys"
    title = later("Landscape")
    landmark_names: ClassVar[tuple[str, ...]] = ("start", "global-minimum", "local-minimum", "saddle")
    needs: ClassVar[tuple[Part, ...]] = (landscape_run, landscape_pins, basins)
    extras = (ground_work,)
    can_be_rough = True

    @property
    def landscape(self) -> Landscape:
        return landscape_of(self.scene)

    @property
    def is_map(self) -> bool:
        return len(self.landscape.box) == 2

    def _points(self, thetas: Floats) -> Floats:
        """Where (count, n) thetas are in the plot, as (count, 2)."""
        return thetas if self.is_map else np.column_stack([thetas, self.landscape.cost(thetas)])

    def _spot(self, theta: Floats) -> Point:
        x, y = self._points(theta[None])[0].tolist()
        return x, y

    def titles(self) -> Titles:
        across, up = ("θ₀", "θ₁") if self.is_map else ("θ", _("cost J"))
        form = landscape_form(self.scene)
        return (rewritten(across, form), "number"), (rewritten(up, form), "number")

    def subject(self) -> object:
        return super().subject(), self.landscape

    def equal_scales(self) -> bool:
        return self.is_map

    def bounds(self) -> Bounds | None:
        if self.is_map:
            return box_of(self.landscape)
        top = float(self.landscape.cost(self.landscape.grid(2)).max())
        left, right = self.landscape.box[0]
        return left, right, self.landscape.minimum - _UNDER_THE_CURVE * top, top

    def caption(self) -> list[Span]:
        theme = look()
        path = landscape_run(self.solution)
        cost = f"J = {short(path.costs[path.index_of(self.store.step)])}"
        if self.scene.descent.variant != "batch":
            cost = f"{_(path.optimiser.title)}, {cost}"
        if self.scene.descent.alpha is None and not only_landscape(
            self.scene
        ):  # the control shows the table's
            cost += ", " + _("its own α = {alpha}").format(alpha=as_typed(path.alpha))
        return [(_("A made-up cost, not from the data.") + "    ", theme.muted), (cost, theme.current)]

    def _name_of_minimum(self, theta: Floats) -> str:
        return _("global minimum") if self.landscape.is_global(theta) else _("local minimum")

    def describe(self) -> str:
        path = landscape_run(self.solution)
        text = f"{_(self.landscape.title)}. {self.caption_line.text}"
        if path.status != "converged":
            return text
        reached = self.landscape.minima[self.landscape.nearest_minimum(path.thetas[-1])]
        return f"{text} → {self._name_of_minimum(reached)}"

    def coloured_runs(self) -> tuple[list[Run], list[str]]:
        """The current one, and then the pinned ones."""
        pins = landscape_pins(self.solution)
        return [landscape_run(self.solution), *pins], [look().current, *map(look().serial, range(len(pins)))]

    def draw(self, sketch: Sketch) -> None:
        ends = basins(self.solution)
        if self.is_map:
            draw_terrain(sketch, self.landscape, ends)
        else:
            self._draw_curve(sketch, ends)
        runs, colours = self.coloured_runs()
        keys = self._draw_lead(sketch, runs[0])  # first, or its dots would hide the rivals
        for path, colour in zip(runs[1:], colours[1:], strict=True):
            draw_rival(sketch, self._points(path.thetas), path.index_of(self.store.step), colour)
        sketch.legend(keys + self.draw_names(sketch, runs, colours, ends))

    def draw_names(
        self, sketch: Sketch, runs: list[Run], colours: list[str], ends: Basins | None
    ) -> list[Key]:
        keys: list[Key] = []
        if self.scene.view.best_fit:
            self._draw_features(sketch, coloured=ends is not None)
        if len(runs) > 1:
            keys += self._name_runs(sketch, runs, colours)
        if ends and (ends.ends < 0).any():
            keys.append((_("reaches no minimum"), sketch.theme.rule, "square"))
        return keys

    def in_sight(self, theta: Floats) -> bool:
        """On a surface, a hill may be in the way."""
        return True

    def _draw_curve(self, sketch: Sketch, ends: Basins | None) -> None:
        theme = sketch.theme
        left, right, bottom, _top = sketch.lens.bounds
        if ends:  # the ground under each stretch of starts that end alike
            points = self._points(ends.starts)
            for stretch in np.split(np.arange(len(points)), np.flatnonzero(np.diff(ends.ends)) + 1):
                x, y = points[stretch[0] : stretch[-1] + 2].T
                end = int(ends.ends[stretch[0]])
                colour = faded(basin_colour(theme, end), 0.3) if end >= 0 else faded(theme.rule, 0.6)
                sketch.polygon([x[0], *x, x[-1]], [bottom, *y, bottom], colour)
        x, y = self._points(np.linspace(left, right, _POINTS_OF_THE_CURVE)[:, None]).T
        sketch.curve(x, y, theme.data, 2.5)

    def _draw_lead(self, sketch: Sketch, path: Run) -> list[Key]:
        theme = sketch.theme
        points = self._points(path.thetas)
        now = path.index_of(self.store.step)
        if not self.scene.view.path:
            sketch.dots(points[0, 0], points[0, 1], theme.current, HEAD_RADIUS)
            return [(rewritten("θ", landscape_form(self.scene)), theme.current, "dot")]
        draw_lead(sketch, points, now, path.status == "diverged", sketch.theme.current)
        return [(_("start"), theme.ink, "ring"), (_("this step"), theme.current, "dot")]

    def _draw_features(self, sketch: Sketch, coloured: bool) -> None:
        theme = sketch.theme
        landscape = self.landscape
        for place, theta in enumerate(landscape.minima):
            if not self.in_sight(theta):
                continue
            lowest = landscape.is_global(theta)
            colour = basin_colour(theme, place) if coloured else theme.best if lowest else theme.ink
            sketch.dots(*self._spot(theta), colour, 5.5 if lowest else 3.5, "star" if lowest else "diamond")
            label(sketch, [self._spot(theta)], self._name_of_minimum(theta), colour, _BELOW, _NAME_SIZE)
        for saddle in filter(self.in_sight, np.array(landscape.saddles)):
            spot = self._spot(saddle)
            sketch.dots(*spot, theme.ink, 4.5, "cross")
            label(sketch, [spot], _("saddle point"), theme.ink, _BELOW, _NAME_SIZE)

    def _name_runs(self, sketch: Sketch, runs: list[Run], colours: list[str]) -> list[Key]:
        """Each by its head. Returns keys for those that are in a crowd, out of view or found no room."""
        keys: list[Key] = []
        heads = [self._spot(path.thetas[path.index_of(self.store.step)]) for path in runs]
        reach = sketch.theme.px(_ROOM_BY_A_HEAD)
        for head, title, colour in zip(heads, map(str, run_titles(runs)), colours, strict=True):
            is_crowded = sum(sketch.lens.distance(head, other) < reach for other in heads) > 1
            if is_crowded or not label(sketch, [head], title, colour, (1, 0), _NAME_SIZE):
                keys.append((title, colour, "line"))
        return keys

    def landmarks(self) -> dict[str, Point]:
        landscape = self.landscape
        spots = {"start": self._spot(landscape_run(self.solution).plan.start)}
        for theta in landscape.minima:
            spots.setdefault(
                "global-minimum" if landscape.is_global(theta) else "local-minimum", self._spot(theta)
            )
        for saddle in landscape.saddles[:1]:
            spots["saddle"] = self._spot(np.array(saddle))
        return spots

    @np.errstate(all="ignore")
    def gesture_at(self, at: Point) -> Gesture | None:
        count = len(self.landscape.box)
        start = self.landmarks()["start"]
        on_it = self.near(at, start, START_REACH)
        offset = np.subtract(start, at) if on_it else np.zeros(2)
        shown = self.solution

        def move(to: Point) -> None:
            self.store.preview(with_landscape_start(self.store.scene, shown, (to + offset)[:count]))

        if on_it:
            return Gesture(_("Move the start"), _("Drag to start somewhere else"), move)
        theta = np.clip(at[:count], *np.transpose(self.landscape.box))
        hint = f"J = {short(float(self.landscape.cost(theta)))}\n" + _("Click to start here")
        return Gesture(
            _("Move the start"), hint, move, click=lambda: move(at), cursor=Qt.CursorShape.CrossCursor
        )

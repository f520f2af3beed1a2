"""The points and the line through them."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.maths.linear.design import Hypothesis
from ml_explorer.model.core.scatter import Bounds, Scatter
from ml_explorer.model.regression.edits import add_point, set_start
from ml_explorer.model.regression.fit import best_fit, split
from ml_explorer.model.regression.plots import data_points, x_name
from ml_explorer.model.regression.runs import hypothesis_at, run, theta_at
from ml_explorer.model.regression.terms import Term, terms_of
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import Titles
from ml_explorer.ui.panels.regression.equation import equation
from ml_explorer.ui.panels.regression.shared import row_styles
from ml_explorer.ui.panels.scatter_panel import ScatterPanel
from ml_explorer.ui.plot.framing import union
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store

_MOST_RESIDUALS = 300
_BLANK_CANVAS: Bounds = (0, 10, 0, 10)
_BRUSH_SPACING = 22  # pixels between drawn points


class FitPanel(ScatterPanel):
    name, title = "fit", later("Fitted line")
    landmark_names = ("point", "line", "line-end")
    needs, extras = (data_points,), (run,)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.draw_tool = self.add_tool(_("Draw"), _("Click or drag in the plot to add points"))
        self.draw_tool.toggled.connect(self.reset_zoom)
        self._was_empty = False

    def scatter(self) -> Scatter:
        return data_points(self.solution)

    @property
    def fitted(self) -> bool:
        return self.scene.view.line and run in self.solution.results

    def refresh(self) -> None:
        if (empty := not len(self.scene.data)) and not self._was_empty:
            self.draw_tool.setChecked(True)
        self._was_empty = empty
        super().refresh()

    def turn_to_new_subject(self) -> None:
        self.draw_tool.setChecked(not len(self.scene.data))
        super().turn_to_new_subject()

    def titles(self) -> Titles:
        x, y = (self.scene.data.column(name) for name in (x_name(self.scene), self.scene.model.target))
        return (x.name, "date" if x.kind == "date" else "number"), (
            y.name,
            "date" if y.kind == "date" else "number",
        )

    def bounds(self) -> Bounds | None:
        bounds = self.scatter().positions.bounds
        if bounds and self.draw_tool.isChecked():  # the canvas must not shrink round the first points
            left, right, bottom, top = self.lens.bounds
            if union(bounds, (left, right, bottom, top)) == (left, right, bottom, top):
                return None
        if spot := self._prediction():
            bounds = union(bounds, (spot[0], spot[0], spot[1], spot[1]))
        if bounds and self.fitted and not self.scene.view.path:  # the line has to be within the hand's reach
            heights = self.along(hypothesis_at(self.solution, self.store.step), np.linspace(*bounds[:2], 9))
            if heights.max() < bounds[2] or heights.min() > bounds[3]:
                bounds = union(bounds, (bounds[0], bounds[1], heights[4], heights[4]))
        return bounds or _BLANK_CANVAS

    def along(self, hypothesis: Hypothesis, x: Floats) -> Floats:
        """The line's height, with the other inputs at their means."""
        inputs = np.tile(hypothesis.design.input_means, (len(x), 1))
        inputs[:, self.scene.model.inputs.index(x_name(self.scene))] = x
        return hypothesis(inputs)

    def _prediction(self) -> Point | None:
        wanted, inputs = self.scene.view.predict, self.scene.model.inputs
        if not self.fitted or len(wanted) != len(inputs):
            return None
        exact = self.scene.view.best_fit
        hypothesis = (
            best_fit(self.solution).hypothesis if exact else hypothesis_at(self.solution, self.store.step)
        )
        return wanted[inputs.index(x_name(self.scene))], hypothesis.at(wanted)

    def caption(self) -> list[Span]:
        theme = look()
        if not self.fitted:
            return [(_("Points: {count:,}").format(count=self.scatter().positions.count), theme.muted)]
        path, design = run(self.solution), best_fit(self.solution).design
        room = self.caption_line.width() / theme.px(6.6) - 25  # J has to fit too
        text = equation(
            self.scene.model, design, design.unscale(theta_at(self.solution, self.store.step)), room=room
        )
        return [
            (text, theme.current),
            (f"    J = {short(path.costs[path.index_of(self.store.step)])}", theme.residual),
        ]

    def describe(self) -> str:
        (x, _across), (y, _up) = self.titles()
        text = _("{count:,} points of {y} against {x}.").format(
            count=self.scatter().positions.count, x=x, y=y
        )
        if self.fitted:
            design = best_fit(self.solution).design
            theta = design.unscale(theta_at(self.solution, self.store.step))
            text += "\n" + equation(self.scene.model, design, theta, 15)
        return text

    def draw(self, sketch: Sketch) -> None:
        theme, view, model = sketch.theme, self.scene.view, self.scene.model
        keys: list[Key] = []
        if not self.fitted:
            self.draw_rows(sketch, row_styles(self.solution))
            if not len(self.scene.data):
                middle = sketch.lens.data((sketch.lens.width / 2, sketch.lens.height / 2))
                sketch.text(middle, _("Click or drag here to draw points"), theme.muted, 15)
            return
        fit, now = best_fit(self.solution), hypothesis_at(self.solution, self.store.step)
        straight = model.degree == 1 and all(a != b for a, b in model.products)
        x = np.linspace(*sketch.lens.bounds[:2], 2 if straight else 257)
        if self.scatter().large:
            self.draw_rows(sketch, row_styles(self.solution))
        errors = self._draw_residuals(sketch, now)
        if not self.scatter().large:
            self.draw_rows(sketch, row_styles(self.solution))
        sketch.curve(x, self.along(now, x), theme.current, 3)
        keys.append(
            (_("h(x), others at their means") if len(model.inputs) > 1 else "h(x)", theme.current, "line")
        )
        if view.best_fit:
            sketch.curve(x, self.along(fit.hypothesis, x), theme.best, 1.8, dashed=True)
            keys.append((_("best fit"), theme.best, "dash"))
        if self.store.ghost is not None and len(self.store.ghost) == len(fit.theta):
            sketch.curve(x, self.along(fit.design.hypothesis(self.store.ghost), x), faded(theme.ink, 0.6), 2)
        if split(self.solution).held_out is not None:
            errors.append((_("held out"), theme.serial(1), "diamond"))
        if model.examples is not None and model.examples < split(self.solution).available:
            errors.append((_("not used yet"), row_styles(self.solution).colours[-1], "dot"))
        if spot := self._prediction():
            sketch.segments((spot[0], sketch.lens.bounds[2]), spot, theme.best, 1, dashed=True)
            sketch.dots(*spot, theme.best, 6, "diamond")
            sketch.text(
                spot,
                short(spot[1]),
                theme.best,
                anchor=(1, 1),
                offset=(-8, -6),
                bold=True,
                plate=faded(theme.paper, 0.8),
            )
        sketch.legend(keys + errors)

    def _draw_residuals(self, sketch: Sketch, now: Hypothesis) -> list[Key]:
        theme, scene, style = sketch.theme, self.scene, self.scene.view.residuals
        several = len(scene.model.inputs) > 1
        if style == "none" and not several:
            return []
        rows = self.sample_rows(40 if self.scatter().large else _MOST_RESIDUALS)
        if (groups := split(self.solution).groups) is not None:
            rows = rows[groups[rows] < 2]
        cells = scene.take((*scene.model.inputs, scene.model.target), rows)
        x, y, predicted = cells[:, scene.model.inputs.index(x_name(scene))], cells[:, -1], now(cells[:, :-1])
        keys: list[Key] = []
        if style == "squares":
            across, down = sketch.lens.scale
            side = np.abs((predicted - y) * down / across)
            wide = np.where(x + side > sketch.lens.bounds[1], x - side, x + side)
            self._draw_squares(sketch, x, y, wide, predicted)
        elif style == "lines":
            sketch.segments(
                (x, y), (x, predicted), faded(theme.residual, 0.75), 1.2 if theme.weight > 1 else 0
            )
        if style != "none":
            name = _("squared errors") if style == "squares" else _("errors")
            if self.scatter().positions.count > _MOST_RESIDUALS:
                name = _("errors of {count} rows").format(count=len(rows))
            keys.append((name, theme.residual, "square" if style == "squares" else "line"))
        if several:
            sketch.dots(x, predicted, theme.current, 3.5, "cross")
            keys.append((_("each row's own prediction"), theme.current, "cross"))
        return keys

    def _draw_squares(self, sketch: Sketch, x: Floats, y: Floats, wide: Floats, predicted: Floats) -> None:
        sides = np.minimum(np.abs((predicted - y) * sketch.lens.scale[1]), sketch.lens.height)
        # Layers of tint beyond a few hide everything and take long to paint.
        tinted = np.cumsum(sides**2) < 6 * sketch.lens.width * sketch.lens.height
        for rows, fill in ((tinted, faded(sketch.theme.residual, 0.12)), (~tinted, "")):
            sketch.boxes(
                (x[rows], y[rows]), (wide[rows], predicted[rows]), fill, faded(sketch.theme.residual, 0.6)
            )

    def hint_columns(self) -> tuple[str, ...]:
        return x_name(self.scene), self.scene.model.target

    def column_moves(self, across: float, up: float) -> dict[str, float]:
        return {self.scene.model.target: up, x_name(self.scene): across}

    def _on_line(self, share: float) -> Point:
        x = self.lens.data((self.lens.width * share, 0))[0]
        return x, float(self.along(hypothesis_at(self.solution, self.store.step), np.array([x]))[0])

    def landmarks(self) -> dict[str, Point]:
        spots = super().landmarks()
        if self.fitted:
            for name, shares in (
                ("line", (0.5, 0.55, 0.45, 0.6, 0.4)),
                ("line-end", (0.85, 0.9, 0.8, 0.75, 0.95)),
            ):
                free = (
                    spot
                    for spot in map(self._on_line, shares)
                    if self.scatter().large or self.row_at(spot) is None
                )
                spots[name] = next(free, None) or self._on_line(shares[0])
        return spots

    def gesture_at(self, at: Point) -> Gesture | None:
        if self.draw_tool.isChecked():
            row = None if self.scatter().large else self.row_at(at)
            return self._brush(at) if row is None else self.grab_row(row, at)
        # In a dense cloud there is a point everywhere, so there the line comes first.
        if self.scatter().large and self._touches_line(at, 3):
            return self._grab_line(at)
        return super().gesture_at(at)

    def grab_space(self, at: Point) -> Gesture:
        return self._grab_line(at) if self._touches_line(at, 8) else super().grab_space(at)

    def _touches_line(self, at: Point, reach: float) -> bool:
        if not self.fitted or (self.scene.view.exact and not self.scene.view.path):
            return False
        reach *= look().scale
        x = at[0] + np.array([-reach, 0, reach]) / self.lens.scale[0]
        with np.errstate(all="ignore"):
            gaps = (self.along(hypothesis_at(self.solution, self.store.step), x) - at[1]) * self.lens.scale[1]
        return bool(gaps.min() <= reach and gaps.max() >= -reach)

    def _grab_line(self, at: Point) -> Gesture:
        """The middle lifts the line; an end turns it about the other end."""
        store, model, design = self.store, self.scene.model, best_fit(self.solution).design
        scaled, share = theta_at(self.solution, store.step), self.lens.pixel(at)[0] / self.lens.width
        linear, terms = Term((x_name(self.scene),)), terms_of(model)
        turns = linear in terms and (abs(share - 0.5) > 1 / 6 or not model.intercept)
        pivot = (
            self.lens.data((self.lens.width * (0.1 if share > 0.5 else 0.9), 0))[0]
            if model.intercept
            else 0.0
        )
        change = np.zeros(len(terms))  # of θ, for a rise of 1 at the pointer
        if turns and at[0] != pivot:
            change[0] = -pivot / (at[0] - pivot)
            change[terms.index(linear)] = 1 / (at[0] - pivot)
        elif model.intercept:
            change[0] = 1

        def move(to: Point) -> None:
            store.step = 0
            with np.errstate(all="ignore"):
                store.preview(set_start(store.scene, scaled + design.scale(change) * (to[1] - at[1])))

        hint = _("Drag to turn the line") if turns else _("Drag to lift the line")
        return Gesture(_("Move the line"), hint, move, cursor=Qt.CursorShape.SizeVerCursor)

    def _brush(self, at: Point) -> Gesture:
        store, last = self.store, [at]

        def add(to: Point) -> None:
            last[0] = to
            store.preview(add_point(store.scene, self.column_moves(*to)))

        def move(to: Point) -> None:
            if self.lens.distance(last[0], to) > look().px(_BRUSH_SPACING):
                add(to)

        return Gesture(_("Add points"), "", move, lambda: add(at), cursor=Qt.CursorShape.CrossCursor)

    def _add(self, at: Point) -> None:
        self.store.edit(_("Add points"), add_point(self.store.scene, self.column_moves(*at)))

    def double_click(self, at: Point) -> bool:
        if free := not self.draw_tool.isChecked() and self.row_at(at) is None:
            self._add(at)
        return free

    def fill_menu(self, menu: QMenu, at: Point) -> None:
        menu.addAction(_("Add a point here"), lambda: self._add(at))
        super().fill_menu(menu, at)

"""The points and the line through them."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import _, later
from ml_explorer.model.core.scatter import Bounds, Scatter
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.regression.edits import add_point, set_start
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.fit_axes import fit_axes
from ml_explorer.model.regression.grouping import grouping
from ml_explorer.model.regression.line_moves import line_change
from ml_explorer.model.regression.plots import data_points
from ml_explorer.model.regression.runs import run, theta_at
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import Titles
from ml_explorer.ui.panels.regression.equation import equation, equation_and_cost
from ml_explorer.ui.panels.regression.fit_layers import FIT_LAYERS
from ml_explorer.ui.panels.regression.fit_layers.influence import influence_text
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture
from ml_explorer.ui.panels.regression.layer import Layer, landmark_names_of, shown_layers, work_of
from ml_explorer.ui.panels.scatter_panel import ScatterPanel
from ml_explorer.ui.plot.framing import union
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store

_BLANK_CANVAS: Bounds = (0, 10, 0, 10)
_LEVEL_SPAN = 0.7
_BRUSH_SPACING = 22  # pixels between drawn points


class FitPanel(ScatterPanel):
    name = "fit"
    title = later("Fitted line")
    landmark_names = ("point", "line", "line-end", *landmark_names_of(FIT_LAYERS))
    can_be_rough = True
    needs = (data_points,)
    extras = (grouping, best_fit, run, *work_of(FIT_LAYERS))

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.draw_tool = self.add_tool(_("Add points"), _("Click or drag in the plot to add points"))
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
        across, up = fit_axes(self.scene)
        if across.levels:
            return (self.scene.data.title(across.name), "none"), self.column_axis(up.name)
        return self.column_axis(across.name), self.column_axis(up.name)

    def bounds(self) -> Bounds | None:
        bounds = self.scatter().positions.bounds
        if bounds and self.draw_tool.isChecked():  # the canvas must not shrink round the first points
            left, right, bottom, top = self.lens.bounds
            if union(bounds, (left, right, bottom, top)) == (left, right, bottom, top):
                return None
        bounds = union(bounds, *(layer.bounds(FitPicture(self)) for layer in self.layers()))
        if bounds and (kept := self.scene.view.fit_heights):
            bounds = union(bounds, (bounds[0], bounds[1], min(kept), max(kept)))
        if bounds and self.lines_need_reaching():
            heights = self._heights(np.linspace(*bounds[:2], 9))
            if heights.max() < bounds[2] or heights.min() > bounds[3]:
                bounds = union(bounds, (bounds[0], bounds[1], heights[4], heights[4]))
        return bounds or _BLANK_CANVAS

    def lines_need_reaching(self) -> bool:
        """Moved by hand, the line has to be in view."""
        return self.fitted and not self.scene.view.path

    def layers(self) -> list[Layer[FitPicture]]:
        return shown_layers(FIT_LAYERS, self.solution)

    def _heights(self, x: Floats) -> Floats:
        """Of the current line, or the first group's."""
        picture = FitPicture(self)
        return picture.lines[0].along(picture.now, x)

    def _nearest_line(self, at: Point) -> FitPicture:
        picture = FitPicture(self)
        if len(picture.lines) == 1 or not self.fitted:
            return picture.lines[0]
        x = np.array(at[:1])
        if picture.across.levels:
            x = x.round().clip(0, len(picture.across.levels) - 1)
        distances = [abs(line.along(picture.now, x)[0] - at[1]) for line in picture.lines]
        return picture.lines[int(np.nan_to_num(distances, nan=np.inf).argmin())]

    def caption(self) -> list[Span]:
        return self.caption_leaving(0)

    def caption_leaving(self, spare: int) -> list[Span]:
        """With room for so many more characters."""
        theme = look()
        if not self.fitted:
            return [(_("Points: {count:,}").format(count=self.scatter().positions.count), theme.muted)]
        spans = equation_and_cost(self.solution, self.store.step, self.caption_room / theme.px(6.6) - spare)
        return spans if self.scene.view.cost_caption else spans[:1]

    def describe(self) -> str:
        (x, _across), (y, _up) = self.titles()
        text = _("{count:,} points of {y} against {x}.").format(
            count=self.scatter().positions.count, x=x, y=y
        )
        if self.fitted:
            design = best_fit(self.solution).design
            theta = design.unscale(theta_at(self.solution, self.store.step))
            text += "\n" + equation(self.scene, design, theta, 15)
        return text

    def draw(self, sketch: Sketch) -> None:
        picture = FitPicture(self)
        keys = [key for layer in self.layers() for key in layer.draw(sketch, picture)]
        self.draw_keys(sketch, keys)
        if not len(self.scene.data):
            middle = sketch.lens.data((sketch.lens.width / 2, sketch.lens.height / 2))
            sketch.text(middle, _("Click or drag here to draw points"), sketch.theme.muted, 15)

    def draw_keys(self, sketch: Sketch, keys: list[Key]) -> None:
        """h(x) comes first."""
        sketch.legend(sorted(keys, key=lambda key: key[1] not in (sketch.theme.current, sketch.theme.ink)))

    def hint_columns(self) -> tuple[str, ...]:
        return tuple(axis.name for axis in fit_axes(self.scene))

    def row_text(self, row: int) -> str:
        return "\n".join([super().row_text(row), *influence_text(FitPicture(self), row)])

    def column_moves(self, across: float, up: float) -> dict[str, float]:
        x, y = (axis.name for axis in fit_axes(self.scene))
        steps = {y: up, x: across}
        data = self.scene.data  # a label cannot be moved
        return {name: step for name, step in steps.items() if data.source_name(name) not in data.text_names}

    def _on_line(self, share: float) -> Point:
        x = self.lens.data((self.lens.width * share, 0))[0]
        if fit_axes(self.scene)[0].levels:  # the first level's line lies about 0
            x = (share - 0.5) * _LEVEL_SPAN
            line = self._nearest_line((x, 0))
            return x, float(line.along(line.now, np.array([x]))[0])
        return x, float(self._heights(np.array([x]))[0])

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
        for layer in self.layers():
            spots |= layer.landmarks(FitPicture(self))
        return {name: spot for name, spot in spots.items() if np.isfinite(spot).all()}

    def gesture_at(self, at: Point) -> Gesture | None:
        if self.draw_tool.isChecked():
            row = None if self.scatter().large else self.row_at(at)
            return self._brush(at) if row is None else self.grab_row(row, at)
        # In a dense cloud there is a point everywhere, so there the line comes first.
        if self.scatter().large and (gesture := self.line_gesture(at, 3)):
            return gesture
        return super().gesture_at(at)

    def grab_space(self, at: Point) -> Gesture:
        return self.line_gesture(at, 8) or super().grab_space(at)

    @property
    def can_move_line(self) -> bool:
        return self.fitted and (self.scene.view.path or not self.scene.view.exact)

    def line_gesture(self, at: Point, reach: float) -> Gesture | None:
        """If the line is within so many pixels."""
        return self._grab_line(at) if self.can_move_line and self._touches_line(at, reach) else None

    def _touches_line(self, at: Point, reach: float) -> bool:
        reach = max(reach * look().scale, self.pointer.least_reach)
        x = at[0] + np.array([-reach, 0, reach]) / self.lens.scale[0]
        line = self._nearest_line(at)
        with np.errstate(all="ignore"):
            gaps = (line.along(line.now, x) - at[1]) * self.lens.scale[1]
        return bool(gaps.min() <= reach and gaps.max() >= -reach)

    def _grab_line(self, at: Point) -> Gesture:
        """The middle lifts the line; an end turns it about the other end."""
        store = self.store
        model = self.scene.model
        design = best_fit(self.solution).design
        scaled = theta_at(self.solution, store.step)
        line = self._nearest_line(at)
        share = self.lens.pixel(at)[0] / self.lens.width
        far_end = self.lens.data((self.lens.width * (0.1 if share > 0.5 else 0.9), 0))[0]
        x, pivot = line.across.in_model([at[0], far_end]).tolist()
        in_middle = abs(share - 0.5) <= 1 / 6 and model.intercept
        change, turns = line_change(self.scene, line.group, x, None if in_middle else pivot)

        def move(to: Point) -> None:
            before, after = line.up.in_model([at[1], to[1]])
            if np.isfinite(after - before):
                store.step = 0
                with np.errstate(all="ignore"):
                    store.preview(set_start(store.scene, scaled + design.scale(change) * (after - before)))

        hint = _("Drag to turn the line") if turns else _("Drag to lift the line")
        return Gesture(_("Move the line"), hint, move, cursor=Qt.CursorShape.SizeVerCursor)

    def with_point(self, scene: Scene, at: Point, start: Point) -> Scene:
        """It joins the group whose line was nearest to the `start` of the stroke."""
        return add_point(scene, self.column_moves(*at), self._nearest_line(start).group)

    def _brush(self, at: Point) -> Gesture:
        store = self.store
        last = [at]

        def add(to: Point) -> None:
            last[0] = to
            store.preview(self.with_point(store.scene, to, at))

        def move(to: Point) -> None:
            if self.lens.distance(last[0], to) > look().px(_BRUSH_SPACING):
                add(to)

        return Gesture(_("Add points"), "", move, lambda: add(at), cursor=Qt.CursorShape.CrossCursor)

    def _add(self, at: Point) -> None:
        self.store.edit(_("Add points"), self.with_point(self.store.scene, at, at))

    def double_click(self, at: Point) -> bool:
        if free := not self.draw_tool.isChecked() and self.row_at(at) is None:
            self._add(at)
        return free

    def fill_menu(self, menu: QMenu, at: Point) -> None:
        menu.addAction(_("Add a point here"), lambda: self._add(at))
        super().fill_menu(menu, at)

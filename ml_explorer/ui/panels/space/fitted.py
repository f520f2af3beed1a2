"""Regression in space: the rows over two features, and the hypothesis as a sheet through them."""

from functools import cached_property

import numpy as np

from ml_explorer.common.arrays import Floats, spread
from ml_explorer.common.notation import rewritten
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _
from ml_explorer.maths.linear.design import Hypothesis
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.data.column import Column
from ml_explorer.model.regression.class_plots import class_marks
from ml_explorer.model.regression.classes import classifies
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.runs import hypothesis_at, run
from ml_explorer.model.regression.space import fitted_points, heights_over
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.regression.classes.marks import class_keys, class_styles
from ml_explorer.ui.panels.regression.equation import equation_and_cost
from ml_explorer.ui.panels.regression.shared import row_keys, row_styles
from ml_explorer.ui.panels.solid_panel import Pose
from ml_explorer.ui.panels.space.content import Content, DrawRows
from ml_explorer.ui.plot.axis import Ticks, ticks_of
from ml_explorer.ui.plot.cloud import Styles
from ml_explorer.ui.plot.geometry import Lens
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.solid.camera import Box, Camera, fitted_camera
from ml_explorer.ui.plot.solid.marks import draw_segments
from ml_explorer.ui.plot.solid.sheet import Sheet
from ml_explorer.ui.plot.solid.walls import Title
from ml_explorer.ui.plot.tags import label

_SIDES = (1.0, 1.0, 0.75)
_MARGIN = 0.05
_MOST_ERRORS = 300
_MOST_ERRORS_IN_A_CLOUD = 40
_FARTHEST_START = 1.0  # the box grows by at most this many of its heights, to hold the sheet at the start


class Fitted(Content):
    def __init__(self, solution: Solution, step: int | None, ghost: Floats | None) -> None:
        self._solution = solution
        self._scene = solution.scene
        self._step = step
        self._ghost = ghost
        self.points = fitted_points(solution)
        self._has_classes = classifies(self._scene.model) and not solution.problem([class_marks])
        self.upright_column = (
            "" if self._has_classes else self._scene.model.target
        )  # a class cannot be dragged
        self._has_fit = self._scene.view.line and not solution.problem([run])

    @cached_property
    def _now(self) -> Hypothesis:
        return hypothesis_at(self._solution, self._step)

    @cached_property
    def _prediction(self) -> Floats | None:
        """(3,): the place of `view.predict`. As in the panel `fit`, it follows the best fit if that shows."""
        view = self._scene.view
        inputs = self._scene.model.inputs
        if not self._has_fit or not self._scene.has_new_point:
            return None
        given = dict(zip(inputs, view.predict, strict=True))
        hypothesis = best_fit(self._solution).hypothesis if view.best_fit else self._now
        floor = [given.get(name, np.nan) for name in self.points.names[:2]]
        place = np.array([*floor, hypothesis.at(view.predict)])
        return place if np.isfinite(place).all() else None

    def pose(self) -> Pose:
        return Pose(self._scene.view.turn, self._scene.view.tilt)

    def box(self) -> Box:
        low, high = self.points.low.copy(), self.points.high.copy()
        if self._has_fit:
            start = best_fit(self._solution).design.hypothesis(run(self._solution).plan.start)
            height = float(heights_over(self._scene, start, low[:2] / 2 + high[:2] / 2))
            reach = _FARTHEST_START * (high[2] - low[2])
            if low[2] - reach <= height <= high[2] + reach:
                low[2] = min(low[2], height)
                high[2] = max(high[2], height)
        if self._prediction is not None:
            low, high = np.minimum(low, self._prediction), np.maximum(high, self._prediction)
        return Box.around(low, high, _SIDES, _MARGIN)

    def camera(self, box: Box, pose: Pose, lens: Lens) -> Camera:
        return fitted_camera(box, pose.turn, pose.tilt, lens)

    def titles(self) -> tuple[Title, ...]:
        columns = map(self._scene.data.column, self.points.names)
        return tuple((self._scene.data.title(column.name), self._ticks(column)) for column in columns)

    def _ticks(self, column: Column) -> Ticks:
        """An indicator has only the values 0 and 1."""
        if column.name not in (*self._scene.model.chosen, self._scene.model.target):
            return "count"
        return ticks_of(column)

    def styles(self) -> Styles:
        return class_styles(self._solution) if self._has_classes else row_styles(self._solution)

    def caption(self, pose: Pose, room: float) -> list[Span]:
        if not self._has_fit:
            return [(_("Points: {count:,}").format(count=self.points.count), look().muted)]
        return equation_and_cost(self._solution, self._step, room)

    def _sheet(self, box: Box, hypothesis: Hypothesis) -> Sheet:
        return Sheet(box, lambda floor: heights_over(self._scene, hypothesis, floor))

    def landmarks(self, box: Box, pose: Pose) -> dict[str, Floats]:
        return {"plane": self._sheet(box, self._now).middle()} if self._has_fit else {}

    def _errors(self) -> tuple[Floats, Floats]:
        """(count, 3) each: some rows, and their own predictions."""
        scene = self._scene
        rows = self.points.sample
        if (groups := split(self._solution).groups) is not None:
            rows = rows[groups[rows] < 2]
        rows = rows[spread(len(rows), _MOST_ERRORS_IN_A_CLOUD if self.points.large else _MOST_ERRORS)]
        actual = scene.take(self.points.names, rows)
        predicted = actual.copy()
        predicted[:, 2] = self._now(scene.take(scene.model.inputs, rows))
        return actual, predicted

    def _draw_errors(self, sketch: Sketch, camera: Camera, actual: Floats, predicted: Floats) -> None:
        """They end at the floor or the ceiling, as the sheet does."""
        theme = sketch.theme
        box = camera.box
        style = self._scene.view.residuals
        ends = predicted.copy()
        ends[:, 2] = ends[:, 2].clip(box.low[2], box.high[2])
        whole = ends[:, 2] == predicted[:, 2]
        if style != "none":
            draw_segments(sketch, camera, actual, ends, faded(theme.residual, 0.8), 1.2 * (theme.weight > 1))
        if self._shows_squares:  # they face the eye, so that they stay square
            x, y, _near = camera.seen(actual[whole]).T
            foot = camera.seen(predicted[whole])[:, 1]
            small = np.cumsum((foot - y) ** 2) < sketch.lens.width * sketch.lens.height  # or tint hides all
            for some, fill in ((small, faded(theme.residual, 0.1)), (~small, "")):
                opposite = (x + np.abs(foot - y))[some], foot[some]
                sketch.boxes((x[some], y[some]), opposite, fill, faded(theme.residual, 0.5))
        if self._is_slice:
            x, y, _near = camera.seen(predicted[whole]).T
            sketch.dots(x, y, theme.current, 3, "cross")

    @property
    def _is_slice(self) -> bool:
        return len(self._scene.model.inputs) > 2

    @property
    def _shows_best(self) -> bool:
        return self._scene.view.best_fit and best_fit(self._solution).separable == "no"

    @property
    def _shows_squares(self) -> bool:
        return self._scene.view.residuals == "squares" and self._scene.model.loss == "squared"

    def draw(self, sketch: Sketch, camera: Camera, pose: Pose, draw_rows: DrawRows) -> list[Key]:
        theme = sketch.theme
        if not self._has_fit:
            draw_rows(lambda places: np.zeros(len(places), bool), lambda: None)
            return []
        fit = best_fit(self._solution)
        sheet = self._sheet(camera.box, self._now)
        actual, predicted = self._errors()
        behind = sheet.hides(camera, (actual + predicted) / 2)

        def draw_sheet() -> None:
            sheet.draw(sketch, camera, theme.current)
            if self._shows_best:
                self._sheet(camera.box, fit.hypothesis).draw_rim(sketch, camera, theme.best, 2.6, dashed=True)
            if self._ghost is not None and len(self._ghost) == len(fit.theta) and not sketch.figure:
                ghost = self._sheet(camera.box, fit.design.hypothesis(self._ghost))
                ghost.draw_rim(sketch, camera, faded(theme.ink, 0.6), 2)
            if not self.points.large:
                self._draw_errors(sketch, camera, actual[~behind], predicted[~behind])

        self._draw_errors(sketch, camera, actual[behind], predicted[behind])
        draw_rows(lambda places: sheet.hides(camera, places), draw_sheet)
        if self.points.large:  # the crowd would cover them all
            self._draw_errors(sketch, camera, actual[~behind], predicted[~behind])
        if self._prediction is not None:
            self._draw_prediction(sketch, camera, self._prediction)
        return self._keys(sheet, len(actual))

    def _draw_prediction(self, sketch: Sketch, camera: Camera, place: Floats) -> None:
        """A diamond, on a dashed line that stands on its place on the floor."""
        colour = sketch.theme.best if self._scene.view.best_fit else sketch.theme.current
        spot = camera.pixel(place)
        foot = camera.pixel(np.append(place[:2], camera.box.low[2]))
        sketch.segments(foot, spot, colour, 1.4, dashed=True)
        sketch.dots(*foot, colour, 3)
        sketch.dots(*spot, colour, 6, "diamond")
        label(sketch, [spot], f"{rewritten('h(x)')} = {short(place[2])}", colour, (-1, 1), 12.5)

    def _keys(self, sheet: Sheet, errors: int) -> list[Key]:
        theme = look()
        view = self._scene.view
        name = _("h(x), others at their means") if self._is_slice else rewritten("h(x)")
        keys: list[Key] = [(name if sheet.in_view else _("h(x) is out of view"), theme.current, "line")]
        if self._shows_best:
            keys.append((_("best fit"), theme.best, "dash"))
        if view.residuals != "none":
            name = _("squared errors") if self._shows_squares else _("errors")
            if self.points.count > _MOST_ERRORS:
                name = _("errors ({count} drawn)").format(count=errors)
            keys.append((name, theme.residual, "square" if self._shows_squares else "line"))
        if self._is_slice:
            keys.append((_("each row's own prediction"), theme.current, "cross"))
        return keys + (class_keys if self._has_classes else row_keys)(self._solution)

"""Two columns with their ellipse and eigenvectors, and an axis to turn."""

import math

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.model.core.scatter import Bounds, Scatter
from ml_explorer.model.pca.components import component_name
from ml_explorer.model.pca.pair import (
    Pair,
    axis_angle,
    axis_error,
    axis_variance,
    direction,
    pair,
    pair_points,
)
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.pca.glide import Glide
from ml_explorer.ui.panels.pca.shared import degrees, draw_handle, turn_axis
from ml_explorer.ui.panels.plot_panel import Titles
from ml_explorer.ui.panels.scatter_panel import ScatterPanel
from ml_explorer.ui.plot.framing import union
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store

_DEVIATIONS = 2  # the ellipse's radius
_MOST_PROJECTED = 150
_PULL = 0.7  # Σu's greatest length against u's, so that neither hides the other when they line up
_CIRCLE = np.array([direction(angle) for angle in range(0, 360, 6)])


def _point(vector: Floats) -> Point:
    return float(vector[0]), float(vector[1])


def _radii(shown: Pair) -> Floats:
    """The ellipse's half axes, one a row."""
    ways = np.array([direction(shown.best_angle), direction(shown.best_angle + 90)])
    radii: Floats = _DEVIATIONS * np.sqrt(shown.eigenvalues)[:, None] * ways
    return radii


class AxisPanel(ScatterPanel):
    name, title = "axis", later("Find the axis")
    landmark_names = ("point", "u")
    needs = (pair, pair_points, axis_variance, axis_error)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.glide = Glide(self, self.reset_zoom)
        self._before: Pair | None = None
        self.snap_tool = self.add_tool(_("Snap"), _("Keep u on the direction of most variance"))
        self.snap_tool.clicked.connect(self._snap)

    def _snap(self, on: bool) -> None:
        angle = {"angle": axis_angle(self.solution)} if self.ready and not on else {}
        self.store.edit(_("Snap to the best axis"), self.store.scene.but(pca={"snap": on, **angle}))

    def scatter(self) -> Scatter:
        return pair_points(self.solution)

    def titles(self) -> Titles:
        shown = pair(self.solution)
        pattern = _("{name} − mean") if shown.centred else "{name}"
        pattern = _("{name}, standardised") if self.scene.pca.standardize else pattern
        x, y = (pattern.format(name=name) for name in shown.names)
        across, up = (
            not shown.centred and self.scene.data.column(name).kind == "date" for name in shown.names
        )
        return (x, "date" if across else "number"), (y, "date" if up else "number")

    def equal_scales(self) -> bool:
        return True

    def bounds(self) -> Bounds | None:
        shown = pair(self.solution)
        reach = _DEVIATIONS * np.sqrt(shown.covariance.diagonal())
        (left, bottom), (right, top) = shown.mean - reach, shown.mean + reach
        # With the origin in view, centring is seen as the move that it is.
        near = np.abs(shown.mean).max() < 6 * reach.max()
        return union(super().bounds(), (left, right, bottom, top), (0, 0, 0, 0) if near else None)

    def refresh(self) -> None:
        shown, before, seen = pair(self.solution), self._before, self.lens.bounds
        self._before, changed = shown, self.subject() != self._subject
        self.snap_tool.setChecked(self.scene.pca.snap)
        self.snap_tool.setVisible(self.scene.pca.axis)
        if self.glide.moving and not changed:
            return
        contents = self.glide.lens().bounds if self.glide.moving else seen
        self.glide.stop()
        super().refresh()
        if changed and before and before.names == shown.names:
            values = np.reshape(contents, (2, 2)).T * before.scale + before.origin
            (left, bottom), (right, top) = (values - shown.origin) / shown.scale
            self.glide.begin(seen, (left, right, bottom, top))

    def rest(self) -> None:
        self.glide.stop()
        self._before = None
        super().rest()

    def caption(self) -> list[Span]:
        theme, shown = look(), pair(self.solution)
        if not self.scene.pca.axis:
            x, y = (short(value) for value in shown.found.mean)
            text = _("mean ({x}, {y})    covariance {covariance}    correlation {r}").format(
                x=x, y=y, covariance=short(shown.covariance[0, 1], 3), r=short(shown.correlation, 3)
            )
            return [(text, theme.ink)]
        variance, error = short(axis_variance(self.solution), 3), short(axis_error(self.solution), 3)
        return [
            (_("variance along u: {value}").format(value=variance), theme.current),
            ("    " + _("mean squared distance: {value}").format(value=error), theme.residual),
        ]

    def describe(self) -> str:
        shown = pair(self.solution)
        text = _("{count:,} points of {y} against {x}. They vary most along {angle}.").format(
            count=shown.found.summary.count,
            x=shown.names[0],
            y=shown.names[1],
            angle=degrees(shown.best_angle),
        )
        return f"{text}\n{self.caption_line.text}"

    def draw(self, sketch: Sketch) -> None:
        theme, settings, shown = sketch.theme, self.scene.pca, pair(self.solution)
        left, right, bottom, top = sketch.lens.bounds
        sketch.segments(([left, 0], [0, bottom]), ([right, 0], [0, top]), theme.rule, 0)
        if self.glide.moving:
            sketch = Sketch(sketch.painter, self.glide.lens(), sketch.figure)
        large, keys = self.scatter().large, list[Key]()
        if large:  # veiled, or the lines would be lost in its dark middle
            self.draw_rows(sketch)
            sketch.in_pixels.boxes((0, 0), (sketch.lens.width, sketch.lens.height), faded(theme.paper, 0.55))
        if settings.ellipse:
            x, y = (shown.mean + _CIRCLE @ _radii(shown)).T
            sketch.polygon(x, y, "" if large else faded(theme.data, 0.08), theme.ink if large else theme.data)
        if not self.glide.moving:
            keys = self._draw_lines(sketch, shown)
        if not large:
            self.draw_rows(sketch)
        if settings.eigenvectors and not self.glide.moving:
            self._draw_eigenvectors(sketch, shown)
        if settings.axis and not self.glide.moving:
            self._draw_u(sketch, shown)
        sketch.dots(*_point(shown.mean), theme.ink, 4.5, "cross")
        sketch.legend(keys, right=shown.slope < 0)

    def _draw_line(self, sketch: Sketch, way: Floats, colour: str, dashed: bool = False) -> None:
        """Through the mean and across the whole view."""
        mean, (left, right, bottom, top) = pair(self.solution).mean, sketch.lens.bounds
        far = way * (right - left + top - bottom + abs(mean[0] - left) + abs(mean[1] - bottom))
        sketch.segments(_point(mean - far), _point(mean + far), colour, 1.5, dashed)

    def _draw_lines(self, sketch: Sketch, shown: Pair) -> list[Key]:
        """The axis and the regression line, each with the errors that it makes smallest."""
        theme, settings, keys = sketch.theme, self.scene.pca, list[Key]()
        rows, positions = self.sample_rows(_MOST_PROJECTED), self.scatter().positions
        x, y = self.scatter().locate(rows) if self.scatter().large else (positions.x[rows], positions.y[rows])
        width, u = 1.2 if theme.weight > 1 else 0, direction(axis_angle(self.solution))
        if settings.regression:
            colour, fitted = theme.serial(1), shown.mean[1] + shown.slope * (x - shown.mean[0])
            sketch.segments((x, y), (x, fitted), faded(colour, 0.8), width)
            self._draw_line(sketch, direction(math.degrees(math.atan(shown.slope))), colour, dashed=True)
            keys.append((_("regression: vertical errors"), colour, "dash"))
        if settings.axis:
            self._draw_line(sketch, u, theme.current)
        if settings.axis and settings.projections:
            along = (x - shown.mean[0]) * u[0] + (y - shown.mean[1]) * u[1]
            feet = shown.mean[0] + along * u[0], shown.mean[1] + along * u[1]
            sketch.segments((x, y), feet, faded(theme.residual, 0.5), width)
            sketch.dots(*feet, theme.current, 2.5)
            if settings.regression:
                keys.append((_("axis: perpendicular errors"), theme.residual, "line"))
        return keys

    def _name_tip(
        self, sketch: Sketch, tip: Floats, away: Floats, text: str, colour: str, gap: float
    ) -> None:
        """Beside an arrow's tip, on the side that `away` points to."""
        anchor, offset = (0.5 - away[0] / 2, 0.5 + away[1] / 2), (gap * away[0], -gap * away[1])
        plate = faded(sketch.theme.paper, 0.75)
        sketch.text(_point(tip), text, colour, 12, anchor, offset, bold=True, plate=plate)

    def _draw_eigenvectors(self, sketch: Sketch, shown: Pair) -> None:
        """Each is named at the end away from u, clear of the names of u and Σu."""
        u = direction(axis_angle(self.solution) if self.scene.pca.axis else 260)
        for place, radius in enumerate(_radii(shown)):
            if sketch.lens.distance(_point(shown.mean), _point(shown.mean + radius)) > 4:
                way = direction(shown.best_angle + 90 * place)
                side = -1 if way @ u > 1e-6 else 1
                ends = shown.mean - radius, shown.mean + radius
                sketch.segments(_point(ends[0]), _point(ends[1]), sketch.theme.best, 2)
                self._name_tip(
                    sketch, ends[side > 0], side * way, component_name(place), sketch.theme.best, 2
                )

    def _u(self) -> Floats:
        """From the mean to the handle: a unit would be too short or too long to hold."""
        length = 0.4 * min(self.lens.width, self.lens.height) / self.lens.scale[0]
        way, (x, y) = direction(axis_angle(self.solution)), pair(self.solution).mean
        left, right, bottom, top = self.lens.bounds
        room = min(x - left, right - x, y - bottom, top - y) - look().px(12) / self.lens.scale[0]
        return way * min(length, max(room, length / 2))

    def _draw_u(self, sketch: Sketch, shown: Pair) -> None:
        theme, u, mean = sketch.theme, self._u(), shown.mean
        way = direction(axis_angle(self.solution))
        beside = np.array([-way[1], way[0]])
        pull = _PULL * (shown.covariance / shown.eigenvalues[0]) @ u
        side = 1 if beside @ pull > 1e-9 * np.hypot(*u) else -1
        neck = u - way * theme.px(6) / sketch.lens.scale[0]
        sketch.arrow(_point(mean), _point(mean + neck), theme.current, 3)
        draw_handle(sketch, _point(mean + u), theme.current)
        self._name_tip(sketch, mean + u, -side * beside, "u", theme.current, 12)
        if self.scene.pca.sigma_u:
            sketch.arrow(_point(mean), _point(mean + pull), theme.ink, 2)
            self._name_tip(sketch, mean + pull, side * beside, "Σu", theme.ink, 6)

    def hint_columns(self) -> tuple[str, ...]:
        return pair(self.solution).names

    def column_moves(self, across: float, up: float) -> dict[str, float]:
        shown = pair(self.solution)
        return dict(zip(shown.names, (shown.scale * (across, up)).tolist(), strict=True))

    def landmarks(self) -> dict[str, Point]:
        handle = {"u": _point(pair(self.solution).mean + self._u())} if self.scene.pca.axis else {}
        return handle | super().landmarks()

    def gesture_at(self, at: Point) -> Gesture | None:
        if self.glide.moving:
            return None
        if self.scene.pca.axis and self.near(at, _point(pair(self.solution).mean + self._u())):
            return self._grab_axis(at)
        return super().gesture_at(at)

    def grab_space(self, at: Point) -> Gesture:
        mean, u = pair(self.solution).mean, direction(axis_angle(self.solution))
        foot = _point(mean + (at - mean) @ u * u)
        on_axis = self.scene.pca.axis and self.near(at, foot, 7) and not self.near(at, _point(mean))
        return self._grab_axis(at) if on_axis else super().grab_space(at)

    def _grab_axis(self, at: Point) -> Gesture:
        shown, start = pair(self.solution), axis_angle(self.solution)

        def bearing(spot: Point) -> float:
            return math.degrees(math.atan2(spot[1] - shown.mean[1], spot[0] - shown.mean[0]))

        def move(to: Point) -> None:
            turn_axis(self.store, shown, start, start + bearing(to) - bearing(at))

        return Gesture(_("Turn the axis"), _("Drag to turn the axis"), move)

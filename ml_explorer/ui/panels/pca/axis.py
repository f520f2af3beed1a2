"""Two columns with their ellipse and eigenvectors, and an axis to turn."""

import math

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.number_lists import in_a_row
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.model.core.scatter import Bounds, Scatter, bounds_of
from ml_explorer.model.pca.pair import (
    Pair,
    axis_angle,
    axis_error,
    axis_variance,
    direction,
    pair,
    pair_is_everything,
    pair_points,
)
from ml_explorer.model.pca.products import chosen_entry
from ml_explorer.ui.kit.theme import faded, look, mixed
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.pca import rectangles
from ml_explorer.ui.panels.pca.arrows import Arrows
from ml_explorer.ui.panels.pca.shared import (
    GAP,
    degrees,
    draw_line_through,
    pair_component_name,
    turn_axis,
)
from ml_explorer.ui.panels.plot_panel import Titles
from ml_explorer.ui.panels.scatter_panel import ScatterPanel
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.plot.axis import Ticks
from ml_explorer.ui.plot.cloud import Styles
from ml_explorer.ui.plot.framing import union
from ml_explorer.ui.plot.geometry import Point, point_of
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.shapes import CIRCLE
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.tags import Tags
from ml_explorer.ui.state.store import Store

_DEVIATIONS = 2  # the ellipse's radius
_MOST_MARKED = 150  # rows that show their projection, error or rectangle
_MOST_AVOIDED = 30  # rows that a name keeps clear of; among more it would find no place
_NEAR_ORIGIN = 4  # in radii of the ellipse: a cloud this close keeps the origin in view
_BARE_END = 16  # pixels kept clear round the unnamed end of an eigenvector
_SHORTEST_EIGENVECTOR = 4  # pixels


def _radii(shown: Pair) -> Floats:
    """(2, 2): the ellipse's half axes, one a row."""
    ways = np.array([direction(shown.best_angle), direction(shown.best_angle + 90)])
    radii: Floats = _DEVIATIONS * np.sqrt(shown.eigenvalues)[:, None] * ways
    return radii


class AxisPanel(ScatterPanel):
    name = "axis"
    title = later("Find the axis")
    wish = Wish(shape=1.15, share=1.2)
    landmark_names = ("point", "u", "sigma-u", "projection")
    needs = (pair, pair_points, axis_variance, axis_error, chosen_entry, pair_is_everything)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.snap_tool = self.add_tool(_("Snap"), _("Keep u on the direction of most variance"))
        self.snap_tool.clicked.connect(self._snap)

    def shown_title(self) -> str:
        return _(self.title) if self.scene.pca.axis else _("Two columns")

    def _snap(self, on: bool) -> None:
        scene = self.store.scene.but(pca={"snap": on})
        if self.ready and not on:  # u stays where the snap had it
            scene = scene.but(pca={"angle": axis_angle(self.solution)})
        self.store.edit(_("Snap to the best axis"), scene)

    def _arrows(self) -> Arrows:
        return Arrows(pair(self.solution), axis_angle(self.solution))

    @property
    def _shows_pull(self) -> bool:
        settings = self.scene.pca
        return settings.axis and settings.sigma_u and settings.pull

    def scatter(self) -> Scatter:
        return pair_points(self.solution)

    def _points(self, rows: Ints) -> Floats:
        """(rows, 2): where they are now."""
        return np.column_stack(self.scatter().places(rows))

    def titles(self) -> Titles:
        x, y = pair(self.solution).names
        return self._title(x), self._title(y)

    def _title(self, name: str) -> tuple[str, Ticks]:
        data = self.scene.data
        if self.scene.pca.standardize:
            return _("{name}, standardised").format(name=data.title(name, unit=False)), "number"
        if pair(self.solution).centred:
            return _("{name} − mean").format(name=data.title(name)), "number"
        return self.column_axis(name)

    def equal_scales(self) -> bool:
        return True

    def bounds(self) -> Bounds | None:
        settings = self.scene.pca
        shown = pair(self.solution)
        reach = _DEVIATIONS * np.sqrt(shown.covariance.diagonal())
        offsets = [-reach, reach]
        if np.abs(shown.mean).max() < _NEAR_ORIGIN * reach.max() and not settings.products:
            offsets.append(-shown.mean)  # with the origin in view, centring is seen as the move that it is
        if settings.axis:
            arrows = self._arrows().reach(settings.sigma_u)
            offsets += [-arrows, arrows]
        if settings.products:
            deviations = self._points(self.sample_rows(_MOST_MARKED)) - shown.mean
            offsets += list(chosen_entry(self.solution).far_corners(deviations))
        return union(super().bounds(), bounds_of(*(shown.mean + np.array(offsets)).T))

    def refresh(self) -> None:
        self.snap_tool.setChecked(self.scene.pca.snap)
        self.snap_tool.setVisible(self.scene.pca.axis)
        super().refresh()

    def caption(self) -> list[Span]:
        theme = look()
        shown = pair(self.solution)
        if not self.scene.pca.caption:
            return []
        if self.scene.pca.products:
            return self._products_caption()
        if not self.scene.pca.axis:
            text = _("mean ({mean})    covariance {covariance}    correlation {r}").format(
                mean=in_a_row(map(short, shown.found.mean)),
                covariance=short(shown.covariance[0, 1]),
                r=short(shown.correlation, 3),
            )
            return [(text, theme.ink)]
        variance = short(axis_variance(self.solution))
        if self._shows_pull:
            pull = short(abs(shown.sideways_pull(axis_angle(self.solution))), 3)
            return [
                (_("part along u: uᵀΣu = {value}").format(value=variance), theme.current),
                (GAP + _("sideways pull: {value}").format(value=pull), theme.serial(2)),
            ]
        error = short(axis_error(self.solution))
        return [
            (_("variance along u: {value}").format(value=variance), theme.current),
            (GAP + _("mean squared distance: {value}").format(value=error), theme.residual),
        ]

    def _products_caption(self) -> list[Span]:
        entry = chosen_entry(self.solution)
        count = pair(self.solution).found.count
        text = _("{entry}, the mean of {count:,} signed areas")
        if entry.is_variance:
            text = _("{entry}, the mean area of {count:,} squares")
        spans = [(text.format(entry=rectangles.entry_text(entry), count=count), look().current)]
        if count > _MOST_MARKED:
            drawn = len(self.sample_rows(_MOST_MARKED))
            spans.append((GAP + _("{count:,} are drawn").format(count=drawn), look().muted))
        return spans

    def describe(self) -> str:
        shown = pair(self.solution)
        text = _("{count:,} points of {y} against {x}. They vary most along {angle}.").format(
            count=shown.found.count,
            x=self.scene.data.title(shown.names[0]),
            y=self.scene.data.title(shown.names[1]),
            angle=degrees(shown.best_angle),
        )
        return f"{text}\n{self.caption_line.text}"

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        shown = pair(self.solution)
        left, right, bottom, top = sketch.lens.bounds
        sketch.segments(([left, 0], [0, bottom]), ([right, 0], [0, top]), theme.rule, 0)
        large = self.scatter().large
        if large:  # veiled, or the lines would be lost in its dark middle
            self.draw_rows(sketch)
            sketch.in_pixels.boxes((0, 0), (sketch.lens.width, sketch.lens.height), faded(theme.paper, 0.55))
        if self.scene.pca.ellipse:
            self._draw_ellipse(sketch, shown)
        keys = self._draw_under_rows(sketch, shown)
        if not large:  # faint, where the arrows are the subject
            self.draw_rows(
                sketch, Styles([mixed(theme.paper, theme.data, 0.4)]) if self._shows_pull else None
            )
        self._draw_over_rows(sketch, shown)
        sketch.dots(*point_of(shown.mean), theme.ink, 4.5, "cross")
        sketch.legend(keys, right=shown.slope < 0)

    def _draw_ellipse(self, sketch: Sketch, shown: Pair) -> None:
        theme = sketch.theme
        x, y = (shown.mean + CIRCLE @ _radii(shown)).T
        colour = theme.ink if self.scatter().large else theme.data
        filled = not (self.scatter().large or self.scene.pca.products)  # the rectangles are the areas then
        sketch.polygon(x, y, faded(colour, 0.08) if filled else "", colour)

    def _draw_under_rows(self, sketch: Sketch, shown: Pair) -> list[Key]:
        """The rectangles; the axis and the regression line, each with the errors that it makes least."""
        theme = sketch.theme
        settings = self.scene.pca
        points = self._points(self.sample_rows(_MOST_MARKED))
        x, y = points.T
        thin = 1.2 if theme.weight > 1 else 0
        keys: list[Key] = []
        if settings.products:
            rectangles.draw_rectangles(sketch, chosen_entry(self.solution), shown.mean, points)
        if settings.regression:
            colour = theme.serial(1)
            fitted = shown.mean[1] + shown.slope * (x - shown.mean[0])
            sketch.segments((x, y), (x, fitted), faded(colour, 0.8), thin)
            way = direction(math.degrees(math.atan(shown.slope)))
            draw_line_through(sketch, shown.mean, way, colour, dashed=True)
            keys.append((_("regression: vertical errors"), colour, "dash"))
        if not settings.axis:
            return keys
        u = direction(axis_angle(self.solution))
        draw_line_through(sketch, shown.mean, u, faded(theme.current, 0.75), 1.2)
        self._arrows().draw_circle(sketch)
        if settings.projections:
            feet = shown.mean + np.outer((points - shown.mean) @ u, u)
            sketch.segments((x, y), (feet[:, 0], feet[:, 1]), faded(theme.residual, 0.5), thin)
            sketch.dots(feet[:, 0], feet[:, 1], theme.current, 2.5)
            if settings.regression:
                keys.append((_("axis: perpendicular errors"), theme.residual, "line"))
        return keys

    def _draw_over_rows(self, sketch: Sketch, shown: Pair) -> None:
        """All that has a name."""
        settings = self.scene.pca
        tags = Tags(sketch)
        names = self._draw_eigenvectors(sketch, shown) if settings.eigenvectors else []
        for end, _name in names:  # another name at the bare end would be read as this axis's
            tags.avoid_line(point_of(shown.mean - end), point_of(shown.mean + end))
            tags.avoid_dot(point_of(shown.mean - end), _BARE_END)
        if settings.products:
            entry = chosen_entry(self.solution)
            tags.avoid_points(self._points(self.sample_rows(_MOST_MARKED)[:_MOST_AVOIDED]))
            rectangles.draw_mean_rectangle(sketch, tags, entry, shown.mean)
            for point in self._points(self._singled_out(sketch.figure)):
                rectangles.draw_one_product(sketch, tags, entry, shown.mean, point)
        if settings.axis:
            self._arrows().draw(sketch, tags, settings.sigma_u, settings.pull)
        for end, name in names:
            tags.add(point_of(shown.mean + end), name, sketch.theme.best, point_of(end), size=12)

    def _singled_out(self, in_figure: bool) -> Ints:
        """The row under the pointer, or else the only selected one, if it is in the plot."""
        rows = self.store.selection
        if self.store.hover is not None and not in_figure:
            rows = np.array([self.store.hover])
        x = self.scatter().positions.x
        in_plot = len(rows) == 1 and rows[0] < len(x) and np.isfinite(x[rows[0]])
        return rows if in_plot else rows[:0]

    def _draw_eigenvectors(self, sketch: Sketch, shown: Pair) -> list[tuple[Floats, str]]:
        """As the ellipse's axes. Gives each one's end away from u, measured from the mean, and its name."""
        u = direction(axis_angle(self.solution) if self.scene.pca.axis else 260)
        names = []
        for place, radius in enumerate(_radii(shown)):
            start = point_of(shown.mean - radius)
            end = point_of(shown.mean + radius)
            if sketch.lens.distance(start, end) > 2 * _SHORTEST_EIGENVECTOR:
                sketch.segments(start, end, sketch.theme.best, 2)
                faces_u = direction(shown.best_angle + 90 * place) @ u > 1e-6
                names.append((-radius if faces_u else radius, pair_component_name(self.solution, place)))
        return names

    def hint_columns(self) -> tuple[str, ...]:
        return pair(self.solution).names

    def column_moves(self, across: float, up: float) -> dict[str, float]:
        shown = pair(self.solution)
        return dict(zip(shown.names, (shown.scale * (across, up)).tolist(), strict=True))

    def _handles(self) -> dict[str, Point]:
        """The arrows' tips, by which the axis is turned."""
        settings = self.scene.pca
        arrows = self._arrows()
        handles = {}
        if settings.axis:
            handles["u"] = point_of(arrows.pair.mean + arrows.u)
        if settings.axis and settings.sigma_u:
            handles["sigma-u"] = point_of(arrows.pair.mean + arrows.sigma_u)
        return handles

    def landmarks(self) -> dict[str, Point]:
        handles = self._handles()
        first = {"u": handles["u"]} if handles else {}
        return first | super().landmarks() | handles | self._selected_projection()

    def _selected_projection(self) -> dict[str, Point]:
        """Where the only selected row lands on the axis."""
        rows = self._singled_out(in_figure=True)
        if not (self.scene.pca.axis and len(rows)):
            return {}
        mean = pair(self.solution).mean
        u = direction(axis_angle(self.solution))
        return {"projection": point_of(mean + (self._points(rows)[0] - mean) @ u * u)}

    def gesture_at(self, at: Point) -> Gesture | None:
        handles = self._handles()
        if handles and self.near(at, handles["u"]):
            return self._grab_axis(at)
        return super().gesture_at(at)

    def grab_space(self, at: Point) -> Gesture:
        """Anywhere on the axis turns it, and so does the tip of Σu."""
        mean = pair(self.solution).mean
        u = direction(axis_angle(self.solution))
        foot = point_of(mean + (at - mean) @ u * u)
        on_axis = self.scene.pca.axis and self.near(at, foot, 7) and not self.near(at, point_of(mean))
        on_a_tip = any(self.near(at, tip, 7) for tip in self._handles().values())
        return self._grab_axis(at) if on_axis or on_a_tip else super().grab_space(at)

    def _grab_axis(self, at: Point) -> Gesture:
        shown = pair(self.solution)
        start = axis_angle(self.solution)

        def bearing(spot: Point) -> float:
            return math.degrees(math.atan2(spot[1] - shown.mean[1], spot[0] - shown.mean[0]))

        def move(to: Point) -> None:
            turn_axis(self.store, shown, start, start + bearing(to) - bearing(at))

        return Gesture(_("Turn the axis"), _("Drag to turn the axis"), move)

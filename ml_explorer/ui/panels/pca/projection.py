"""The rows on two principal components."""

import math

import numpy as np

from ml_explorer.common.arrays import Ints
from ml_explorer.common.numbers import percent, short
from ml_explorer.common.text import _, later
from ml_explorer.model.core.scatter import Bounds, Scatter
from ml_explorer.model.pca.classifying import class_means, scored_classifier
from ml_explorer.model.pca.components import component_name, plane_components
from ml_explorer.model.pca.projection import Groups, groups, loading_arrows, plane, projected
from ml_explorer.ui.kit.theme import faded, look, mixed
from ml_explorer.ui.kit.widgets import Span, shortened
from ml_explorer.ui.panels.pca.shared import GAP, HANDLE_RADIUS, draw_handle, preview, round_scale
from ml_explorer.ui.panels.plot_panel import Titles
from ml_explorer.ui.panels.scatter_panel import ScatterPanel
from ml_explorer.ui.plot.cloud import Styles
from ml_explorer.ui.plot.framing import union
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.shapes import GROUP_SHAPES, Shape
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.tags import Tags

LONGEST_CLASS_NAME = 16
_LONGEST_NAME = 24
_ARROW_REACH = 0.9  # of the way to the nearest edge of the view


def group_styles(grouped: Groups) -> Styles:
    """A colour and a shape for each group; bands of a number go from faint to strong."""
    theme = look()
    count = len(grouped.titles)
    colours = [theme.serial(place) for place in range(count)]
    if grouped.banded:
        faint = mixed(theme.paper, theme.data, 0.5)
        strong = mixed(theme.data, theme.ink, 0.6)
        colours = [mixed(faint, strong, place / (count - 1)) for place in range(count)]
    if grouped.rest:
        colours.append(theme.muted)
    shapes: list[Shape] = [GROUP_SHAPES[place % len(GROUP_SHAPES)] for place in range(count)]
    return Styles(colours, [*shapes, "cross"], grouped.codes)


def group_keys(grouped: Groups, styles: Styles, rows: Ints | None) -> list[Key]:
    """For the groups of these rows, which are those in the plot. None: they are too many to look through."""
    titles = [shortened(str(title), _LONGEST_NAME) for title in grouped.titles]
    keys: list[Key] = list(zip([*titles, _("other")], styles.colours, styles.shapes, strict=False))
    if rows is None:
        return keys
    drawn = set(grouped.codes[rows].tolist())
    return [key for code, key in enumerate(keys) if code in drawn]


class ProjectionPanel(ScatterPanel):
    name = "pca"
    title = later("Principal components")
    landmark_names = ("point", "synthesis")
    needs = (plane_components, projected, groups, class_means, loading_arrows)

    def scatter(self) -> Scatter:
        return projected(self.solution)

    def titles(self) -> Titles:
        names = [component_name(place) for place in plane(self.solution)]
        if len(names) == 1:
            return (names[0], "number"), ("", "none")
        return (names[0], "number"), (names[1], "number")

    def equal_scales(self) -> bool:
        return True

    def subject(self) -> object:
        return super().subject(), self.scene.pca.standardize, self.scene.pca.columns

    def _made_up_point(self) -> Point | None:
        """Where a row is being made up, if one is."""
        if "synthesis" not in self.scene.view.panels:
            return None
        across, up = self.scene.pca.point
        return across, up if len(plane(self.solution)) > 1 else 0.0

    def bounds(self) -> Bounds | None:
        if point := self._made_up_point():
            return union(super().bounds(), (point[0], point[0], point[1], point[1]))
        return super().bounds()

    def drawn_from(self) -> object:
        rows = self.scatter().positions, self.scene.drag, groups(self.solution)
        means = self.scene.pca.means and (scored_classifier(self.solution) or True)
        return rows, self.scene.pca.arrows, means, self._made_up_point(), self._band

    def caption(self) -> list[Span]:
        theme = look()
        explained = plane_components(self.solution).explained
        shares = ", ".join(f"{component_name(k)} {percent(explained[k])}" for k in plane(self.solution))
        spans = [(_("Variance explained: {shares}").format(shares=shares), theme.ink)]
        if self.scene.pca.means and (model := scored_classifier(self.solution)):
            means = _("means of the {count:,} examples").format(count=len(model.training))
            spans.append((GAP + means, theme.muted))
        elif grouped := groups(self.solution):
            spans.append(
                (GAP + _("colour: {name}").format(name=self.scene.data.title(grouped.column)), theme.muted)
            )
        return spans

    def describe(self) -> str:
        count = self.scatter().positions.count
        text = _("{count:,} rows projected on the principal components.").format(count=count)
        return f"{text}\n{self.caption_line.text}"

    def hint_columns(self) -> tuple[str, ...]:
        grouped = groups(self.solution)
        return (grouped.column,) if grouped else ()

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        grouped = groups(self.solution)
        styles = group_styles(grouped) if grouped else None
        self.draw_rows(sketch, styles)
        if loading_arrows(self.solution):  # veiled, or the arrows would be lost among the rows
            sketch.in_pixels.boxes((0, 0), (sketch.lens.width, sketch.lens.height), faded(theme.paper, 0.45))
        tags = Tags(sketch)
        point = self._made_up_point()
        if point:
            tags.avoid_dot(point, HANDLE_RADIUS)
        arrows = self._draw_arrows(sketch, tags)
        if grouped and styles:
            self._draw_means(tags, grouped, styles)
        for _name, tip in arrows:
            tags.avoid_line((0, 0), tip)
        for name, tip in arrows:
            tags.add(tip, shortened(name, _LONGEST_NAME), theme.ink, tip, size=10.5)
        if point:
            sketch.dots(*point, theme.paper, HANDLE_RADIUS - 1)
            draw_handle(sketch, point, theme.current)
        if grouped and styles and class_means(self.solution) is None:  # the means are names already
            scatter = self.scatter()
            rows = None if scatter.large else np.flatnonzero(~np.isnan(scatter.positions.x))
            sketch.legend(group_keys(grouped, styles, rows), right=True)

    def _draw_means(self, tags: Tags, grouped: Groups, styles: Styles) -> None:
        means = class_means(self.solution)
        if means is None:
            return
        for (x, y), title, colour in zip(means.tolist(), grouped.titles, styles.colours, strict=False):
            tags.add((x, y), shortened(str(title), LONGEST_CLASS_NAME), colour, None, size=12, solid=True)

    def _draw_arrows(self, sketch: Sketch, tags: Tags) -> list[tuple[str, Point]]:
        """All multiplied by one round number, which is written in a corner. Gives their names and tips."""
        theme = sketch.theme
        arrows = loading_arrows(self.solution)
        if not arrows:
            return []
        left, right, bottom, top = sketch.lens.bounds
        room = max(min(-left, right, -bottom, top), min(right - left, top - bottom) / 4)
        scale = round_scale(_ARROW_REACH * room / math.hypot(arrows[0].across, arrows[0].up), fine=True)
        tips = [(scale * arrow.across, scale * arrow.up) for arrow in arrows]
        for tip in tips:
            sketch.arrow((0, 0), tip, theme.ink, 1.4)
        note = _("arrows: loadings × {scale}").format(scale=short(scale))
        corner = (0, sketch.lens.height)
        plate = faded(theme.paper, 0.75)
        tags.avoid_box(sketch.in_pixels.text(corner, note, theme.muted, 11, (0, 1), (3, -2), plate=plate))
        return [
            (self.scene.data.title(arrow.name, unit=False), tip)
            for arrow, tip in zip(arrows, tips, strict=True)
        ]

    def landmarks(self) -> dict[str, Point]:
        point = self._made_up_point()
        return ({"synthesis": point} if point else {}) | super().landmarks()

    def gesture_at(self, at: Point) -> Gesture | None:
        point = self._made_up_point()
        if point is None or not self.near(at, point):
            return super().gesture_at(at)

        def move(to: Point) -> None:
            left, right, bottom, top = self.lens.bounds
            spot = np.clip(np.add(point, to) - at, (left, bottom), (right, top))
            preview(self.store, point=tuple(spot.tolist()))

        return Gesture(_("Move the new row"), _("Drag to make up the row that belongs here"), move)

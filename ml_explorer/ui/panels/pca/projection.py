"""The rows on two principal components."""

import numpy as np
from PySide6.QtCore import QRectF

from ml_explorer.common.numbers import percent
from ml_explorer.common.text import _, later
from ml_explorer.model.core.scatter import Bounds, Scatter
from ml_explorer.model.pca.components import component_name, components
from ml_explorer.model.pca.projection import Groups, group_means, groups, loading_arrows, plane, projected
from ml_explorer.ui.kit.theme import faded, look, mixed
from ml_explorer.ui.kit.widgets import Span, one_line
from ml_explorer.ui.panels.pca.shared import draw_handle, preview
from ml_explorer.ui.panels.plot_panel import Titles
from ml_explorer.ui.panels.scatter_panel import ScatterPanel
from ml_explorer.ui.plot.cloud import Styles
from ml_explorer.ui.plot.framing import union
from ml_explorer.ui.plot.geometry import Lens, Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.shapes import GROUP_SHAPES, Shape
from ml_explorer.ui.plot.sketch import Sketch


def group_styles(grouped: Groups) -> Styles:
    theme, count = look(), len(grouped.titles)
    colours = [theme.serial(place) for place in range(count)]
    if grouped.banded:
        faint, strong = mixed(theme.paper, theme.data, 0.5), mixed(theme.data, theme.ink, 0.6)
        colours = [mixed(faint, strong, place / (count - 1)) for place in range(count)]
    shapes: list[Shape] = [GROUP_SHAPES[place % len(GROUP_SHAPES)] for place in range(count)]
    return Styles([*colours, *[theme.muted] * grouped.rest], [*shapes, "cross"], grouped.codes)


class ProjectionPanel(ScatterPanel):
    name, title = "pca", later("Principal components")
    landmark_names = ("point", "synthesis")
    needs = (components, projected, groups, group_means, loading_arrows)

    def scatter(self) -> Scatter:
        return projected(self.solution)

    def titles(self) -> Titles:
        across, *up = map(component_name, plane(self.solution))
        return (across, "number"), (up[0], "number") if up else ("", "none")

    def equal_scales(self) -> bool:
        return True

    def subject(self) -> object:
        return super().subject(), self.scene.pca.standardize, self.scene.pca.columns

    def _point(self) -> Point | None:
        """Where a row is being made up."""
        across, up = self.scene.pca.point
        return (
            (across, up * (len(plane(self.solution)) > 1)) if "synthesis" in self.scene.view.panels else None
        )

    def bounds(self) -> Bounds | None:
        point = self._point()
        return union(super().bounds(), point and (point[0], point[0], point[1], point[1]))

    def drawn_from(self) -> object:
        settings, rows = self.scene.pca, (self.scatter().positions, self.scene.drag, groups(self.solution))
        return rows, settings.arrows, settings.means, self._point(), self._band

    def caption(self) -> list[Span]:
        explained, grouped = components(self.solution).explained, groups(self.solution)
        shares = ", ".join(f"{component_name(k)} {percent(explained[k])}" for k in plane(self.solution))
        spans = [(_("Variance explained: {shares}").format(shares=shares), look().ink)]
        if grouped:
            spans.append(("    " + _("colour: {name}").format(name=grouped.column), look().muted))
        return spans

    def describe(self) -> str:
        text = _("{count:,} rows projected on the principal components.").format(
            count=self.scatter().positions.count
        )
        return f"{text}\n{self.caption_line.text}"

    def hint_columns(self) -> tuple[str, ...]:
        grouped = groups(self.solution)
        return (grouped.column,) if grouped else ()

    def draw(self, sketch: Sketch) -> None:
        grouped = groups(self.solution)
        styles = group_styles(grouped) if grouped else None
        self.draw_rows(sketch, styles)
        legend = QRectF()
        if grouped and styles:
            legend = self._draw_legend(sketch, grouped, styles)
            self._draw_means(sketch, grouped, styles)
        self._draw_arrows(sketch, legend)
        if point := self._point():
            sketch.dots(*point, sketch.theme.paper, 10)
            draw_handle(sketch, point, sketch.theme.current)

    def _draw_legend(self, sketch: Sketch, grouped: Groups, styles: Styles) -> QRectF:
        """In as many columns as the height calls for. Gives the room it took."""
        titles = [*map(str, grouped.titles), _("other")]
        keys: list[Key] = list(zip(titles, styles.colours, styles.shapes, strict=False))
        theme, width, height = sketch.theme, sketch.lens.width, sketch.lens.height
        across = -(-len(keys) // max(int(height * 0.9 / (17 * theme.scale)), 1))
        down = -(-len(keys) // max(across, 1))
        for first in reversed(range(0, len(keys), max(down, 1))):
            some = [
                (one_line(text)[:24], colour, shape) for text, colour, shape in keys[first : first + down]
            ]
            Sketch(sketch.painter, Lens.of_pixels(width, height), sketch.figure).legend(some, right=True)
            width -= max(sketch.measure(key[0], 11.5) for key in some) + theme.px(35)
            if width < sketch.lens.width / 3:
                break
        return QRectF(width, 0, sketch.lens.width - width, theme.px(17 * down + 6))

    def _draw_means(self, sketch: Sketch, grouped: Groups, styles: Styles) -> None:
        if (means := group_means(self.solution)) is not None:
            for (x, y), title, colour in zip(means.tolist(), grouped.titles, styles.colours, strict=False):
                text, most = one_line(str(title)), sketch.theme.px(90)
                sketch.text((x, y), text, sketch.theme.paper, 12, bold=True, plate=colour, most=most)

    def _draw_arrows(self, sketch: Sketch, legend: QRectF) -> None:
        """All to one scale, at which the longest just fits; a name that would cover another is moved."""
        arrows, theme, lens = loading_arrows(self.solution), sketch.theme, sketch.lens
        if not arrows:
            return
        reach = 0.4 * min(lens.width, lens.height) / lens.scale[0] / float(np.hypot(*arrows[0][1:]))
        for _name, across, up in arrows:
            sketch.arrow((0, 0), (across * reach, up * reach), theme.ink, 1.4)
        taken = [legend]
        for name, across, up in arrows:
            text, (x, y) = one_line(name)[:24], lens.pixel((across * reach, up * reach))
            width, height = sketch.measure(text, 11) + theme.px(8), theme.px(17)
            box = QRectF(
                x + 2 if across >= 0 else x - width - 2, y - height * (0.5 + 0.4 * np.sign(up)), width, height
            )
            if box.intersects(legend):
                box.moveRight(legend.left())
            for step in (0, 1, -1, 2, -2):
                place = box.translated(0, -step * height * (1 if up >= 0 else -1))
                if not any(place.intersects(other) for other in taken):
                    taken.append(place)
                    centre = place.center().x(), place.center().y()
                    sketch.in_pixels.text(centre, text, theme.ink, 11, plate=faded(theme.paper, 0.75))
                    break

    def landmarks(self) -> dict[str, Point]:
        point = self._point()
        return ({"synthesis": point} if point else {}) | super().landmarks()

    def gesture_at(self, at: Point) -> Gesture | None:
        point = self._point()
        if point is None or not self.near(at, point):
            return super().gesture_at(at)

        def move(to: Point) -> None:
            left, right, bottom, top = self.lens.bounds
            spot = np.clip(np.add(point, to) - at, (left, bottom), (right, top))
            preview(self.store, point=tuple(spot.tolist()))

        return Gesture(_("Move the new row"), _("Drag to make up the row that belongs here"), move)

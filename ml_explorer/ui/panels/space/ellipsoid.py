"""PCA in space: three columns at equal scales, with their ellipsoid and components."""

import numpy as np
from PySide6.QtCore import QRectF

from ml_explorer.common.arrays import Floats, Mask, spread
from ml_explorer.common.numbers import percent, short, subscript
from ml_explorer.common.text import _
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.pca.components import component_name
from ml_explorer.model.pca.projection import groups
from ml_explorer.model.pca.space import kept_shares, triple, viewpoint
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.pca.projection import group_keys, group_styles
from ml_explorer.ui.panels.solid_panel import Pose
from ml_explorer.ui.panels.space.content import Content, DrawRows
from ml_explorer.ui.plot.axis import ticks_of
from ml_explorer.ui.plot.cloud import Styles
from ml_explorer.ui.plot.geometry import Lens
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.solid.camera import Box, Camera, steady_camera
from ml_explorer.ui.plot.solid.marks import draw_segments
from ml_explorer.ui.plot.solid.walls import Title

_DEVIATIONS = 2  # the ellipsoid's radius
_SHORTEST_SIDE = 0.4  # of the box, as a share of its longest
_MOST_TRAILS = 300
_MOST_TRAILS_IN_A_CLOUD = 40
_SHORTEST_ARROW = 7  # pixels
_ANGLES = np.linspace(0, 2 * np.pi, 65)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
_PLANE_REACH = 2.3  # deviations, at the least
_PLANE_MARGIN = 1.08  # of the farthest row's distance
_SHORTEST_TRAIL = 2  # pixels


class Ellipsoid(Content):
    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        self._scene = solution.scene
        self._triple = triple(solution)
        self._groups = groups(solution)
        self.points = self._triple.points

    def pose(self) -> Pose:
        return Pose(*viewpoint(self._solution), self._scene.view.flatten)

    def placed(self, cells: Floats, pose: Pose) -> Floats:
        return self._triple.placed(cells, pose.flatness)

    def _deviations(self, flatten: float) -> Floats:
        """(3, 3): in each row, one standard deviation along a component."""
        shown = self._triple
        steps: Floats = (np.sqrt(shown.variances) * kept_shares(flatten))[:, None] * shown.axes
        return steps

    def box(self) -> Box:
        shown = self._triple
        reach = _DEVIATIONS * np.linalg.norm(self._deviations(0), axis=0)
        low = np.minimum(shown.placed(self.points.low), shown.centre - reach)
        high = np.maximum(shown.placed(self.points.high), shown.centre + reach)
        lacking = np.maximum(_SHORTEST_SIDE * (high - low).max() - (high - low), 0)
        box = Box.around(low - lacking / 2, high + lacking / 2, ())
        return Box(box.low, box.high, tuple((box.size / box.size.max()).tolist()))

    def camera(self, box: Box, pose: Pose, lens: Lens) -> Camera:
        return steady_camera(box, pose.turn, pose.tilt, lens)

    def titles(self) -> tuple[Title, ...]:
        data = self._scene.data
        names = self.points.names
        if self._triple.standardised:
            pattern = _("{name}, standardised")
            return tuple((pattern.format(name=data.title(name, unit=False)), "number") for name in names)
        return tuple((data.title(name), ticks_of(data.column(name))) for name in names)

    def styles(self) -> Styles:
        return group_styles(self._groups) if self._groups else Styles([look().data])

    def caption(self, pose: Pose, room: float) -> list[Span]:
        shown = self._triple
        variance = shown.variance_on_show(*pose)
        figures = {"shown": short(variance), "total": short(shown.total)}
        on_show = _("Variance on show: {shown} of {total}").format(**figures)
        most = _("the best view shows {share}").format(share=percent(shown.best_share(pose.flatness)))
        return [
            (f"{on_show} ({percent(variance / shown.total)})", look().current),
            (f"    {most}", look().muted),
        ]

    def _name(self, place: int) -> str:
        """Where PCA has more columns, PC1 is another direction than the first of these three."""
        return component_name(place) if self._triple.whole else "u" + subscript(place + 1)

    def landmarks(self, box: Box, pose: Pose) -> dict[str, Floats]:
        tips = self._triple.centre + _DEVIATIONS * self._deviations(pose.flatness)
        names = "component-1", "component-2", "component-3"
        return {"plane": self._triple.centre} | dict(zip(names, tips, strict=True))

    def _behind_ellipsoid(self, camera: Camera, places: Floats) -> Mask:
        """Inside it counts as behind its near side."""
        shown = self._triple
        radii = _DEVIATIONS * np.sqrt(np.maximum(shown.variances, 1e-12 * shown.total))
        to_ball = shown.axes.T / radii
        starts = (places - shown.centre) @ to_ball
        way = camera.towards @ to_ball
        closest = starts + np.maximum(-starts @ way / (way @ way), 0)[:, None] * way
        behind: Mask = (closest**2).sum(axis=1) < 1
        return behind

    def _behind_plane(self, camera: Camera, places: Floats) -> Mask:
        """Those that have landed lie on top of it."""
        shown = self._triple
        normal = self._triple.axes[2]
        heights = (places - shown.centre) @ normal * np.sign(camera.towards @ normal)
        behind: Mask = heights < -1e-6 * shown.total**0.5
        return behind

    def _draw_rings(self, sketch: Sketch, camera: Camera, flatten: float, near: bool) -> None:
        """The near or the far halves of the ellipses in which the components' planes cut it."""
        radii = _DEVIATIONS * self._deviations(flatten)
        facing = self._triple.axes @ camera.towards / np.maximum(np.linalg.norm(radii, axis=1), 1e-150)
        pairs = np.array([[0, 1], [0, 2], [1, 2]])
        rings = self._triple.centre + _CIRCLE @ radii[pairs]
        on_this_side = (facing[pairs] @ (_CIRCLE[:-1] + _CIRCLE[1:]).T > 0) == near
        colour = faded(sketch.theme.ink, 0.5 if near else 0.15)
        draw_segments(sketch, camera, rings[:, :-1][on_this_side], rings[:, 1:][on_this_side], colour)

    def _draw_shell(self, sketch: Sketch, camera: Camera, flatten: float) -> None:
        theme = sketch.theme
        on_screen = _DEVIATIONS * self._deviations(flatten) @ camera.matrix[:, :2]
        _left, lengths, ways = np.linalg.svd(on_screen, full_matrices=False)
        x, y = (camera.pixel(self._triple.centre) + _CIRCLE * lengths @ ways).T
        sketch.polygon(x, y, faded(theme.data, 0.1), faded(theme.ink, 0.55))
        self._draw_rings(sketch, camera, flatten, near=True)

    def _draw_target(self, sketch: Sketch, camera: Camera, flatten: float) -> None:
        """The plane that the rows fall onto, which then narrows to the line."""
        theme = sketch.theme
        shown = self._triple
        places = shown.placed(self._scene.take(self.points.names, self.points.sample))
        farthest = np.abs((places - shown.centre) @ shown.axes.T).max(axis=0, initial=0)
        reach = np.maximum(_PLANE_REACH * np.sqrt(shown.variances), _PLANE_MARGIN * farthest)
        half_sides = (reach * kept_shares(flatten))[:, None] * shown.axes
        corners = shown.centre + _SQUARE @ half_sides[:2]
        x, y, _near = camera.seen(corners).T
        strength = min(4 * flatten, 1)
        sketch.polygon(x, y, faded(theme.best, 0.13 * strength), faded(theme.best, 0.7 * strength))

    def _draw_trails(self, sketch: Sketch, camera: Camera, flatten: float) -> int:
        """From where some rows were to where they are: what flattening loses.

        Gives their number, or 0 if they are seen end-on and so do not show.
        """
        rows = self.points.sample
        rows = rows[spread(len(rows), _MOST_TRAILS_IN_A_CLOUD if self.points.large else _MOST_TRAILS)]
        cells = self._scene.take(self.points.names, rows)
        before = self._triple.placed(cells)
        now = self._triple.placed(cells, flatten)
        draw_segments(sketch, camera, before, now, faded(sketch.theme.residual, 0.35))
        on_screen = (camera.seen(before) - camera.seen(now))[:, :2]
        return len(rows) if (np.hypot(*on_screen.T) > _SHORTEST_TRAIL).any() else 0

    def _draw_components(self, sketch: Sketch, camera: Camera, flatten: float) -> None:
        theme = sketch.theme
        tail = camera.pixel(self._triple.centre)
        tips = camera.seen(self._triple.centre + _DEVIATIONS * self._deviations(flatten))
        lengths = np.hypot(*(tips[:, :2] - tail).T)
        shown = [place for place in range(3) if lengths[place] > theme.px(_SHORTEST_ARROW)]
        for place in sorted(shown, key=lambda place: tips[place, 2]):
            tip = tips[place, 0], tips[place, 1]
            sketch.segments(tail, tip, faded(theme.paper, 0.8), 4.5)
            sketch.arrow(tail, tip, theme.best, 2.2)
        taken = [QRectF()]
        for place in shown:
            way = (tips[place, :2] - tail) / lengths[place]
            box = QRectF(0, 0, sketch.measure(self._name(place), 12.5, True) + theme.px(8), theme.px(21))
            for distance in (19, 40, 61):  # the first at which it covers no other name
                x, y = (tips[place, :2] + theme.px(distance) * way).tolist()
                box.moveTo(x - box.width() / 2, y - box.height() / 2)
                if not any(box.intersects(other) for other in taken):
                    break
            plate = faded(theme.paper, 0.75)
            taken.append(sketch.text((x, y), self._name(place), theme.best, 12.5, bold=True, plate=plate))

    def draw(self, sketch: Sketch, camera: Camera, pose: Pose, draw_rows: DrawRows) -> list[Key]:
        theme = sketch.theme
        settings = self._scene.pca
        flatten = pose.flatness
        rows = None if self.points.large else self.points.sample
        keys = group_keys(self._groups, self.styles(), rows) if self._groups else []
        if settings.ellipse:
            self._draw_rings(sketch, camera, flatten, near=False)
        trails = self._draw_trails(sketch, camera, flatten) if flatten else 0
        if trails:
            every = trails == self.points.count
            name = _("what is lost") if every else _("what {count} of the rows lose").format(count=trails)
            keys.append((name, theme.residual, "line"))

        def draw_between() -> None:
            if flatten:
                self._draw_target(sketch, camera, flatten)
            if settings.ellipse:
                self._draw_shell(sketch, camera, flatten)

        hides = self._behind_plane if flatten else self._behind_ellipsoid
        draw_rows(lambda places: hides(camera, places), draw_between)
        if settings.eigenvectors:
            self._draw_components(sketch, camera, flatten)
            if not flatten and not self._scene.view.best_view:
                note = _("The arrows are at right angles;\nthe view foreshortens them.")
                sketch.text((sketch.lens.width, 0), note, theme.best, 11.5, (1, 0), (-4, 4))
            if not self._triple.whole:
                keys.append((_("components of these 3 columns"), theme.best, "line"))
        if settings.ellipse:
            keys.append((_("2 standard deviations"), theme.muted, "ring"))
        return keys

"""The rows in three dimensions. What is drawn among them is up to the workspace's `Content`."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt

from ml_explorer.common.arrays import NO_ROWS, Floats, Ints, spread
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.model.core.points import Points
from ml_explorer.model.core.scatter import Positions, Scatter
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.pca.projection import groups
from ml_explorer.model.pca.space import triple
from ml_explorer.model.regression.runs import run
from ml_explorer.model.regression.space import fitted_points
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.scatter_panel import ScatterPanel
from ml_explorer.ui.panels.solid_panel import Pose, SolidPanel
from ml_explorer.ui.panels.space.content import Content, Hides
from ml_explorer.ui.panels.space.controls import in_pca
from ml_explorer.ui.panels.space.ellipsoid import Ellipsoid
from ml_explorer.ui.panels.space.fitted import Fitted
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.plot.cloud import mark_hovered, mark_selected
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.solid.camera import Box, Camera
from ml_explorer.ui.plot.solid.marks import dot_radius, draw_dots, draw_segments
from ml_explorer.ui.plot.solid.walls import Title
from ml_explorer.ui.state.store import Store

_MOST_SHADOWS = 400
_MOST_MARKED = 300  # selected rows that are drawn in every frame
_STEEPEST_DRAG = 80  # degrees of tilt; from higher up, a point's height can hardly be seen
_DENSITY_OPACITY = 0.3
_CHUNK = 1 << 14
_USUAL_DIGITS = 5  # that fit beside the upright axis
_CHARACTER_WIDTH = 6.6


@part
def space_points(solution: Solution) -> Points:
    """Works out all that the content of this workspace will ask for."""
    if in_pca(solution.scene):
        groups(solution)
        return triple(solution).points
    points = fitted_points(solution)
    solution.problem([run])  # the rows are shown even if there is no fit
    return points


def _all_positions(points: Points, seen: Callable[[Floats], Floats]) -> Positions:
    """`seen` gives the pixels of rows of cells. It is affine, so four points tell all of it."""
    steps = np.where(points.high > points.low, points.high - points.low, 1)
    origin, *others = seen(points.low + np.vstack([np.zeros(3), np.diag(steps)]))[:, :2]
    slopes = (np.array(others) - origin).T / steps
    pixels = np.empty((2, len(points.columns[0])))
    for first in range(0, pixels.shape[1], _CHUNK):
        rows = slice(first, first + _CHUNK)
        offsets = np.array([column[rows] for column in points.columns]) - points.low[:, None]
        pixels[:, rows] = slopes @ offsets + origin[:, None]
    if points.keep is not None:
        pixels[:, ~points.keep] = np.nan
    return Positions(pixels[0], pixels[1], points.count, None)


class SpacePanel(SolidPanel, ScatterPanel):
    name = "space"
    title = later("Rows in 3-D")
    wish = Wish(shape=1.2, share=1.2)
    landmark_names = ("view", "point", "plane", "component-1", "component-2", "component-3")
    needs = (space_points,)
    can_be_rough = True

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.content: Content
        self._positions: tuple[object, Positions] | None = None  # of a large table, and what they depend on
        self.best_tool = self.add_tool(_("Best view"), _("Look from where the most variance shows"))
        self.plane_tool = self.add_tool(_("Plane"), _("Flatten the cloud onto its first two components"))
        self.line_tool = self.add_tool(_("Line"), _("Flatten the cloud onto its first component"))
        self.best_tool.clicked.connect(lambda on: self._set(_("Best view"), best_view=on))
        self.plane_tool.clicked.connect(lambda on: self._set(_("Flatten"), flatten=1.0 if on else 0.0))
        self.line_tool.clicked.connect(lambda on: self._set(_("Flatten"), flatten=2.0 if on else 0.0))

    @property
    def shows_estimate(self) -> bool:
        """Only a fit is ever estimated."""
        return super().shows_estimate and not in_pca(self.scene)

    def _set(self, label: str, **view: object) -> None:
        self.store.edit(label, self.store.scene.but(view=view))

    def show_solution(self, solution: Solution) -> None:
        view = solution.scene.view
        states = view.best_view, view.flatten == 1, view.flatten == 2
        for tool, on in zip((self.best_tool, self.plane_tool, self.line_tool), states, strict=True):
            tool.setVisible(in_pca(solution.scene))
            tool.setChecked(on)
        super().show_solution(solution)

    def refresh(self) -> None:
        if in_pca(self.scene):
            self.content = Ellipsoid(self.solution)
        else:
            self.content = Fitted(self.solution, self.store.step, self.store.ghost)
        super().refresh()

    def rest(self) -> None:
        super().rest()
        self._positions = None
        vars(self).pop("content", None)  # it holds a solution

    def hideEvent(self, event: object) -> None:
        super().hideEvent(event)
        self.cloud.forget()

    def wanted_pose(self) -> Pose:
        return self.content.pose()

    def wanted_box(self) -> Box:
        return self.content.box()

    def axis_titles(self) -> tuple[Title, ...]:
        return self.content.titles()

    def camera_for(self, box: Box, pose: Pose) -> Camera:
        """It draws back to the right, if the upright axis has long numbers."""
        longest = max(len(short(end, 2)) for end in (box.low[2], box.high[2]))
        extra = min(look().px(_CHARACTER_WIDTH) * max(longest - _USUAL_DIGITS, 0), self.lens.width / 4)
        share = extra / max(self.lens.width, 1)
        camera = self.content.camera(box, pose, self.lens)
        return camera.magnified(1 - share, (extra, share * self.lens.height / 2))

    def turned(self, scene: Scene, turn: float, tilt: float) -> Scene:
        return scene.but(view={"turn": turn, "tilt": tilt, "best_view": False})

    def caption(self) -> list[Span]:
        return self.content.caption(self.pose, self.caption_room / look().px(_CHARACTER_WIDTH))

    def describe(self) -> str:
        points = self.content.points
        x, y, z = points.names
        text = _("{count:,} points in three dimensions: {x}, {y} and {z}.")
        return text.format(count=points.count, x=x, y=y, z=z) + "\n" + self.caption_line.text

    def _places(self, rows: Ints) -> Floats:
        """(rows, 3): where they are in the box right now; NaN for a row that is not in the picture."""
        points = self.content.points
        places = self.content.placed(self.scene.take(points.names, rows), self.pose)
        return places if points.keep is None else np.where(points.keep[rows, None], places, np.nan)

    @property
    def _view_is_moving(self) -> bool:
        return self.travelling or self.scene.view != self.store.history.scene.view

    def scatter(self) -> Scatter:
        content = self.content
        points = self.content.points
        camera = self.camera
        pose = self.pose

        def seen(cells: Floats) -> Floats:
            return camera.seen(content.placed(cells, pose))

        def locate(rows: Ints) -> tuple[Floats, Floats]:
            x, y, _near = camera.seen(self._places(rows)).T
            return x, y

        if not points.large:
            x, y = np.full((2, self.scene.data.size), np.nan)
            x[points.sample], y[points.sample] = locate(points.sample)
            return Scatter(Positions(x, y, points.count, None), locate)
        # A frame must not touch every row, so the last positions stand in until things come to rest.
        key = points, camera, pose
        known = self._positions is not None and len(self._positions[1].x) == self.scene.data.size
        stands_in = known and (self._view_is_moving or self.scene.drag)
        if self._positions is None or (self._positions[0] != key and not stands_in):
            self.cloud.forget()
            self._positions = key, _all_positions(points, seen)
        return Scatter(self._positions[1], locate)

    def draw(self, sketch: Sketch) -> None:
        camera = self.camera
        points = self.content.points
        walls = self.walls(camera)
        walls.draw(sketch)
        walls.label(sketch)
        if points.large and not self._view_is_moving:
            # An image has no depth, so every row lies faintly behind a sample that does.
            sketch.painter.setOpacity(_DENSITY_OPACITY)
            self.cloud.draw(sketch, self.scatter(), self.content.styles())
            sketch.painter.setOpacity(1)
        rows = points.sample
        places = self._places(rows)
        if len(rows) <= _MOST_SHADOWS and self.content.upright_column and camera.tilt > 0:
            self._draw_shadows(sketch, camera, places)

        def draw_rows(hides: Hides, draw_between: Callable[[], None]) -> None:
            seen = camera.seen(places)
            behind = hides(places)
            styles = self.content.styles()
            radius = dot_radius(points.count, sketch)
            draw_dots(sketch, camera, seen[behind], rows[behind], styles, radius)
            draw_between()
            draw_dots(sketch, camera, seen[~behind], rows[~behind], styles, radius)

        keys = self.content.draw(sketch, camera, self.pose, draw_rows)
        if points.large:
            sample = _("{shown:,} of {count:,} rows").format(shown=len(rows), count=points.count)
            keys.append((sample, sketch.theme.data, "dot"))
        self._draw_marked(sketch, camera)
        self.draw_band(sketch)
        sketch.legend(keys)

    def _on_floor(self, places: Floats) -> Floats:
        return np.column_stack([places[:, :2], np.full(len(places), self.box.low[2])])

    def _draw_shadows(self, sketch: Sketch, camera: Camera, places: Floats) -> None:
        x, y, _near = camera.seen(self._on_floor(places)).T
        sketch.dots(x, y, faded(sketch.theme.muted, 0.22), 2.4)

    def _draw_marked(self, sketch: Sketch, camera: Camera) -> None:
        """The selected rows and the hovered one. A lone row gets lines by which its place can be read."""
        theme = sketch.theme
        points = self.content.points
        selection = self.store.selection[: np.searchsorted(self.store.selection, self.scene.data.size)]
        hover = self.store.hover
        hovered = hover is not None and hover < self.scene.data.size and not sketch.figure
        lone = np.array([hover]) if hovered else selection
        if len(lone) == 1:
            place = self._places(lone)
            foot = self._on_floor(place)
            ends = np.repeat(foot, 4, axis=0)
            ends[:2, 0] = self.box.low[0], self.box.high[0]
            ends[2:, 1] = self.box.low[1], self.box.high[1]
            guides = np.vstack([place, ends])
            draw_segments(sketch, camera, np.repeat(foot, 5, axis=0), guides, theme.selection, 1.2)
        radius = dot_radius(points.count, sketch)
        if len(selection):
            some = selection[spread(len(selection), _MOST_MARKED)] if points.large else selection
            x, y, _near = camera.seen(self._places(some)).T
            mark_selected(sketch, x, y, radius)
        if hovered:
            x, y, _near = camera.seen(self._places(lone)).T
            mark_hovered(sketch, x, y, radius)

    def hint_columns(self) -> tuple[str, ...]:
        return self.content.points.names

    def column_moves(self, across: float, up: float) -> dict[str, float]:
        if not self.content.upright_column or abs(self.pose.tilt) > _STEEPEST_DRAG:
            return {}
        return {self.content.upright_column: up / float(self.camera.matrix[2, 1])}

    def landmarks(self) -> dict[str, Point]:
        """The keyboard turns the picture from every one but "point"."""
        camera = self.camera
        places = self.content.landmarks(self.box, self.pose)
        spots = {name: camera.pixel(place) for name, place in places.items()}
        rows = self.store.selection[:1]
        if not len(rows) or rows[0] >= self.scene.data.size or np.isnan(self._places(rows)).any():
            rows = self.content.points.sample
        x, y, _near = camera.seen(self._places(rows)).T
        return {"view": camera.centre, "point": (float(x.max()), float(y[x.argmax()]))} | spots

    def gesture_at(self, at: Point) -> Gesture | None:
        if self.travelling or (self.pointer.by_key and self._landmark != "point"):
            return self.turning(at)
        row = self.row_at(at)
        if row is None:
            return self.grab_space(at) if self.pointer.extends else self._turning_or_clearing(at)
        gesture = self.grab_row(row, at)
        if gesture.move:
            gesture.cursor = Qt.CursorShape.SizeVerCursor
            return gesture
        # The row stays put, so a drag turns the picture and only a click selects.
        turning = self.turning(at)
        turning.hint = gesture.hint
        turning.row = row
        turning.click = gesture.press if self.pointer.extends else gesture.click
        return turning

    def _turning_or_clearing(self, at: Point) -> Gesture:
        gesture = self.turning(at)
        gesture.click = lambda: self.store.select(NO_ROWS)
        return gesture

"""A cost over two parameters as a surface, with runs on it. Seen from above it is the cost's map."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter

from ml_explorer.common.arrays import Floats, Mask
from ml_explorer.common.text import _
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.core.scene import Scene
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.panels.regression.trails import HEAD_RADIUS, START_RADIUS, START_REACH, draw_path
from ml_explorer.ui.panels.solid_panel import Pose, SolidPanel
from ml_explorer.ui.plot.geometry import Lens, Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.shapes import Shape
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.solid.camera import Box, Camera, fitted_camera
from ml_explorer.ui.plot.solid.sight import hidden, picked, within
from ml_explorer.ui.plot.solid.terrain import Terrain, draw_terrain
from ml_explorer.ui.plot.solid.walls import Title
from ml_explorer.ui.state.store import Store

USUAL_TURN = 25.0
_SNUG = 0.7  # more would fill the panel better, but make the picture swell and shrink as it turns
_HIDDEN_OPACITY = 0.4
_ON_THE_FLOOR = 1e-6  # of its sides: how far outside a place may lie


def box_over(frame: Bounds, shape: Point, lowest: float, highest: float, tallness: float) -> Box:
    """`shape` is the floor's width and depth as drawn. The floor is at J = 0, unless that is far below."""
    left, right, near, far = frame
    width, depth = (side / max(shape) for side in shape)
    floor = 0.0 if 0 <= lowest <= highest / 2 else lowest
    low, high = np.array([left, near, floor]), np.nan_to_num([right, far, highest], posinf=1e300)
    return Box.around(low, high, (width, depth, tallness * math.sqrt(width * depth)))


class SurfacePanel(SolidPanel):
    """A place is a (2,) array of the two parameters. The pose's flatness is 1 from above."""

    least_tilt = 5

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._terrain: tuple[object, Terrain] | None = None
        self._last_drawn: object = None
        self._image: QImage | None = None  # of what was last drawn
        self._suitable_turn = USUAL_TURN
        self.above_tool = self.add_tool(_("From above"), _("Look straight down, and see the map"))
        self.above_tool.clicked.connect(self._look_from_above)

    def terrain_source(self) -> object:
        """While this and the box stay equal, so does the terrain."""
        raise NotImplementedError

    def make_terrain(self) -> Terrain:
        raise NotImplementedError

    def axis_titles(self) -> tuple[Title, ...]:
        return *self.titles(), (_("cost J"), "number")

    def suitable_turn(self) -> float:
        return USUAL_TURN

    def start_place(self) -> Floats:
        raise NotImplementedError

    def start_mover(self) -> Callable[[Floats], None]:
        """What previews the start at a place, for the whole of one drag."""
        raise NotImplementedError

    def draw_on_surface(self, sketch: Sketch, camera: Camera) -> list[Key]:
        raise NotImplementedError

    def draw_on_map(self, sketch: Sketch) -> None:
        """What is written on it when it is seen from above. This `sketch` takes the two parameters."""

    def _look_from_above(self, on: bool) -> None:
        self.store.edit(_("From above"), self.store.scene.but(view={"from_above": on}))

    def refresh(self) -> None:
        self.above_tool.setChecked(self.scene.view.from_above)
        super().refresh()

    def rest(self) -> None:
        super().rest()
        self._terrain = self._image = self._last_drawn = None

    def wanted_pose(self) -> Pose:
        view = self.scene.view
        if view.from_above:
            return Pose(0, 90, 1)
        if view.surface_turn is not None:
            return Pose(view.surface_turn, view.surface_tilt)
        if not self.store.frozen:
            self._suitable_turn = self.suitable_turn()
        return Pose(self._suitable_turn, view.surface_tilt)

    def camera_for(self, box: Box, pose: Pose) -> Camera:
        return fitted_camera(box, pose.turn, pose.tilt, self.lens, _SNUG + (1 - _SNUG) * pose.flatness)

    def turned(self, scene: Scene, turn: float, tilt: float) -> Scene:
        return scene.but(view={"surface_turn": turn, "surface_tilt": tilt, "from_above": False})

    @property
    def terrain(self) -> Terrain:
        key = self.terrain_source(), self.box, look()
        if self._terrain is None or self._terrain[0] != key:
            with np.errstate(all="ignore"):
                self._terrain = key, self.make_terrain()
        return self._terrain[1]

    def draw(self, sketch: Sketch) -> None:
        camera = self.camera
        walls = self.walls(camera)
        walls.draw(sketch)
        self._draw_terrain(sketch, camera)
        walls.label(sketch)
        if self.pose.flatness == 1:
            self._draw_map(sketch, camera)
        sketch.legend(self.draw_on_surface(sketch, camera))

    def _draw_terrain(self, sketch: Sketch, camera: Camera) -> None:
        """Once it has been asked for twice, as in playback, it is kept as an image."""
        key = self.terrain, camera, sketch.lens, sketch.painter.device().devicePixelRatioF()
        if sketch.figure or key != self._last_drawn:
            self._last_drawn = key
            self._image = None
            draw_terrain(sketch, camera, self.terrain)
            return
        if self._image is None:
            self._image = self._terrain_image(sketch, camera)
        sketch.painter.drawImage(QPointF(), self._image)

    def _terrain_image(self, sketch: Sketch, camera: Camera) -> QImage:
        ratio = sketch.painter.device().devicePixelRatioF()
        lens = sketch.lens
        width, height = math.ceil(lens.width * ratio), math.ceil(lens.height * ratio)
        image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            draw_terrain(Sketch(painter, lens), camera, self.terrain)
        return image

    def _draw_map(self, sketch: Sketch, camera: Camera) -> None:
        box = camera.box
        left, bottom = camera.pixel(np.array(box.low))
        right, top = camera.pixel(np.array(box.high))
        frame = box.low[0], box.high[0], box.low[1], box.high[1]
        sketch.painter.save()
        sketch.painter.translate(left, top)
        self.draw_on_map(Sketch(sketch.painter, Lens(frame, right - left, bottom - top), sketch.figure))
        sketch.painter.restore()

    def _on_floor(self, places: Floats) -> Mask:
        shares = (places - self.box.low[:2]) / self.box.size[:2]
        return np.asarray((np.abs(shares - 0.5) <= 0.5 + _ON_THE_FLOOR).all(axis=-1))

    def lifted(self, places: Floats) -> Floats:
        """From (…, 2) places to the (…, 3) points of the surface above them."""
        with np.errstate(all="ignore"):
            return np.concatenate([places, self.terrain.heights(places)[..., None]], axis=-1)

    def draw_trail(self, sketch: Sketch, camera: Camera, places: Floats, colour: str, width: float) -> None:
        """Faint where the surface is in front of it, and cut off where it leaves the floor."""
        inside = self._on_floor(places)
        box = camera.box
        points = np.where(inside[:, None], self.lifted(places), np.nan)
        leaves = np.flatnonzero(inside[:-1] & ~inside[1:])
        if len(leaves):
            level = np.column_stack([places, np.full(len(places), box.low[2])])
            points[leaves + 1] = self.lifted(within(box, level[leaves], level[leaves + 1])[1][:, :2])
        pixels = camera.seen(points)[:, :2]
        moves = np.ones(len(pixels), bool)  # most steps of a long run fall on the pixel of the one before
        moves[1:-1] = (pixels[1:-1].round() != pixels[:-2].round()).any(axis=1)
        points = points[moves]
        pixels = pixels[moves]
        unseen = hidden(camera, points, self.terrain.heights, self.terrain.looks)
        if unseen.any():
            sketch.curve(pixels[:, 0], pixels[:, 1], faded(colour, _HIDDEN_OPACITY), 0.7 * width)
        draw_path(sketch, np.where(unseen[:, None], np.nan, pixels), colour, width)

    def is_hidden(self, camera: Camera, place: Floats) -> bool:
        return bool(hidden(camera, self.lifted(place[None]), self.terrain.heights, self.terrain.looks)[0])

    def draw_spot(
        self, sketch: Sketch, camera: Camera, place: Floats, colour: str, radius: float, shape: Shape = "dot"
    ) -> None:
        if self._on_floor(place):
            shown = faded(colour, _HIDDEN_OPACITY) if self.is_hidden(camera, place) else colour
            sketch.dots(*camera.pixel(self.lifted(place[None])[0]), shown, radius, shape)

    def draw_run(self, sketch: Sketch, camera: Camera, places: Floats, symbol: str) -> list[Key]:
        """The current run as far as it has come, or the θ that the hand has set."""
        theme = sketch.theme
        if self.scene.view.path:
            self.draw_trail(sketch, camera, places, theme.current, 2.2)
            self.draw_spot(sketch, camera, places[0], theme.ink, START_RADIUS, "ring")
        self.draw_spot(sketch, camera, places[-1], theme.current, HEAD_RADIUS - 1)
        if not self.scene.view.path:
            return [(symbol, theme.current, "dot")]
        return [(_("start"), theme.ink, "ring"), (_("this step"), theme.current, "dot")]

    def draw_rival(self, sketch: Sketch, camera: Camera, places: Floats, colour: str) -> None:
        self.draw_trail(sketch, camera, places, colour, 1.6)
        self.draw_spot(sketch, camera, places[-1], colour, 5)

    def pixel_of(self, place: Floats) -> Point:
        return self.camera.pixel(self.lifted(place[None])[0])

    def landmarks(self) -> dict[str, Point]:
        return {"surface": self.camera.centre, "start": self.pixel_of(self.start_place())}

    def gesture_at(self, at: Point) -> Gesture | None:
        last = self.start_place()
        spot = self.pixel_of(last)
        on_start = self._landmark == "start" if self.pointer.by_key else self.near(at, spot, START_REACH)
        if self.travelling or not on_start:
            return self.turning(at)
        camera = self.camera
        heights = self.terrain.heights
        move_start = self.start_mover()

        @np.errstate(all="ignore")
        def move(to: Point) -> None:
            nonlocal last
            last = picked(camera, (to[0] + spot[0] - at[0], to[1] + spot[1] - at[1]), heights, last)
            move_start(last)

        return Gesture(_("Move the start"), _("Drag to start somewhere else"), move)

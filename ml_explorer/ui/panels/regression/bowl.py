"""The cost map, lifted to the height of J."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.maths.viewpoint import rotation
from ml_explorer.model.core.scatter import corners_of
from ml_explorer.model.regression.check import run_title, student_path
from ml_explorer.model.regression.runs import pinned
from ml_explorer.model.regression.terms import moved_vector
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.regression.contour import ContourPanel
from ml_explorer.ui.panels.regression.layer import work_of
from ml_explorer.ui.panels.regression.map_layers.comparisons import PINS, STUDENT, pin_keys
from ml_explorer.ui.panels.regression.rings import band_colours, ring_rises
from ml_explorer.ui.panels.regression.shared import slice_remark
from ml_explorer.ui.panels.regression.surface import USUAL_TURN, SurfacePanel, box_over
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.plot.framing import padded
from ml_explorer.ui.plot.geometry import Lens, Point
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.solid.camera import Box, Camera, plot_size
from ml_explorer.ui.plot.solid.meshes import bowl_terrain
from ml_explorer.ui.plot.solid.terrain import Terrain
from ml_explorer.ui.state.store import Store

_TALLNESS = 0.7
_STEEPEST_WALL = 0.55  # its rise over its run; the usual line of sight has 0.7
_NARROW = 0.4  # the flatter slope over the steeper, below which the bowl is a valley
_ASKEW = 20  # degrees between a valley and the line of sight


class BowlPanel(SurfacePanel, ContourPanel):
    name = "bowl"
    title = later("Cost surface")
    wish = Wish(shape=1.2)
    landmark_names = ("surface", "start", "minimum")
    all_layers = (PINS, STUDENT)
    extras = work_of(all_layers)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._map: ContourPanel | None = None

    def _own_frame(self) -> Lens:
        """What a map of this size would show."""
        room = Lens.of_pixels(*plot_size(self.lens))
        wanted = ContourPanel.bounds(self)
        if wanted is None or not np.isfinite(wanted).all():
            return room
        return Lens(padded(wanted, room, self.equal_scales()), room.width, room.height)

    def _frame_of_the_map(self) -> Lens | None:
        """If the map is on show too, and has not been zoomed away from the minimum."""
        if self._map is None and (grid := self.parent()):
            self._map = grid.findChild(ContourPanel, ContourPanel.name)
            if self._map:
                self._map.view.box.sigRangeChanged.connect(self._follow_the_map)
        if not (self._map and self._map.ready):
            return None
        lens = self._map.lens
        return lens if lens.sees(lens.pixels(*self.objective.best[self.pair]), -1).all() else None

    def _follow_the_map(self) -> None:
        self._box = None
        self.view.redraw()

    def wanted_box(self) -> Box:
        frame = self._frame_of_the_map() or self._own_frame()
        highest = float(self.picture().heights()(corners_of(frame.bounds)).max())
        box = box_over(frame.bounds, (frame.width, frame.height), self.objective.minimum, highest, _TALLNESS)
        return self._low_enough(box)

    def _low_enough(self, box: Box) -> Box:
        """Lowered if, in the usual view, the near wall would hide the minimum."""
        centre = self.objective.best[self.pair]
        minimum = self.objective.minimum
        way = rotation(self._suitable_turn, 0)[2, :2] / box.sides[:2] * box.size[:2]
        distance = float(np.abs((np.where(way > 0, box.high[:2], box.low[:2]) - centre) / way).min())
        rise = (self.picture().heights()(centre + distance * way) - minimum) / box.size[2]
        width, depth, height = box.sides
        if rise * height > _STEEPEST_WALL * distance:
            height = max(float(_STEEPEST_WALL * distance / rise), height / 2)
        return replace(box, sides=(width, depth, height))

    def suitable_turn(self) -> float:
        """A valley is recognised by looking nearly along it."""
        on_floor = self.objective.guide.root(self.pair) / np.abs(self._own_frame().scale)
        on_floor = np.nan_to_num(np.vstack([on_floor, np.zeros(2)]), posinf=1e300, neginf=-1e300)
        _left, slopes, axes = np.linalg.svd(on_floor, full_matrices=False)
        if not slopes[1] < _NARROW * slopes[0]:
            return USUAL_TURN
        along = (math.degrees(math.atan2(-axes[1, 0], axes[1, 1])) + 90) % 180 - 90
        return 5.0 * round((along - math.copysign(_ASKEW, along)) / 5)

    def terrain_source(self) -> object:
        return self.objective, self.relief, self.pair

    def make_terrain(self) -> Terrain:
        cost = self.objective
        box = self.box
        heights = self.picture().heights()
        centre = cost.best[self.pair]
        corners = box.floor_grid(1).reshape(-1, 2)
        rises = ring_rises(lambda places: heights(places) - cost.minimum, centre, corners)[::-1]
        colours = band_colours(look())[::-1][-len(rises) - 1 :]
        bottom = np.append(centre, cost.minimum)
        return bowl_terrain(box, heights, bottom, cost.guide.root(self.pair), cost.minimum + rises, colours)

    def caption(self) -> list[Span]:
        """On a slice the dot is θ's shadow, whose height is not θ's own J, so that is not quoted."""
        now = self.path.index_of(self.store.step)
        values = f"J = {short(self.path.costs[now])}    {self._values(self.path.thetas[now])}"
        return slice_remark(self.model, self.scene.view.path, self.objective.attained) or [
            (values, look().current)
        ]

    def describe(self) -> str:
        text = _("J as a bowl over two parameters, with the path of descent on its wall.")
        return f"{text}\n{self.caption_line.text}"

    def draw_on_map(self, sketch: Sketch) -> None:
        picture = self.picture()
        picture.rings(sketch).label(picture.spot(self.path.plan.start))
        self._draw_stretch(sketch)

    def draw_on_surface(self, sketch: Sketch, camera: Camera) -> list[Key]:
        theme = sketch.theme
        solution = self.solution
        step = self.store.step
        pair = self.pair
        keys: list[Key] = []
        if PINS in self.layers():
            for place, each in enumerate(pinned(solution)):
                places = each.thetas[: each.run.index_of(step) + 1, pair]
                self.draw_rival(sketch, camera, places, theme.serial(place))
            keys += pin_keys(solution)
        if STUDENT in self.layers() and (theirs := student_path(solution)) is not None:
            self.draw_trail(sketch, camera, theirs[:, pair], faded(theme.ink, 0.6), 5)
            keys.append((run_title(solution), theme.ink, "line"))
        places = self.path.thetas[: self.path.index_of(step) + 1, pair]
        keys += self.draw_run(sketch, camera, places, moved_vector(self.model))
        if self.scene.view.best_fit and self.objective.attained:
            self.draw_spot(sketch, camera, self.objective.best[pair], theme.best, 5.5, "star")
            keys.append((_("minimum"), theme.best, "star"))
        return keys

    def landmarks(self) -> dict[str, Point]:
        if not self.objective.attained:
            return super().landmarks()
        return super().landmarks() | {"minimum": self.pixel_of(self.objective.best[self.pair])}

    def ghost_at(self, at: Point) -> None:
        return None

    def start_place(self) -> Floats:
        return self.path.plan.start[self.pair]

    def start_mover(self) -> Callable[[Floats], None]:
        start = self.path.plan.start
        return lambda place: self.move_start(self._with_pair(start, (place[0], place[1])))

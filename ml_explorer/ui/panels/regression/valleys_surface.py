"""The map of a made-up cost, lifted to the height of J."""

from collections.abc import Callable

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.notation import rewritten
from ml_explorer.common.text import InputError, later
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.regression.landscape import (
    basins,
    landscape_of,
    landscape_run,
    with_landscape_start,
)
from ml_explorer.model.regression.symbols import landscape_form
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.panels.regression.surface import SurfacePanel, box_over
from ml_explorer.ui.panels.regression.terrain import box_of, contour_segments, ground_colours, levels_of
from ml_explorer.ui.panels.regression.valleys import ValleysPanel
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.solid.camera import Box, Camera
from ml_explorer.ui.plot.solid.meshes import grid_terrain
from ml_explorer.ui.plot.solid.terrain import Terrain

_CELLS = 48  # along a side
_TALLNESS = 0.4  # low enough to see into the hollows
_TONES_A_BAND = 3  # the facets are too coarse to follow a band's edge, so the colour changes by degrees


@part
def _two_parameters(solution: Solution) -> None:
    if len(landscape_of(solution.scene).box) < 2:
        raise InputError("This landscape has one parameter. Choose another to see it as a surface.")


class ValleysSurfacePanel(SurfacePanel, ValleysPanel):
    name = "valleys-surface"
    title = later("Landscape in 3-D")
    landmark_names = ("surface", *ValleysPanel.landmark_names)
    needs = (_two_parameters, *ValleysPanel.needs)

    def _points(self, thetas: Floats) -> Floats:
        return self.camera.seen(self.lifted(thetas))[:, :2]

    def subject(self) -> object:
        return self.landscape

    def wanted_box(self) -> Box:
        landscape = self.landscape
        left, right, near, far = frame = box_of(landscape)
        highest = float(landscape.cost(landscape.grid(_CELLS + 1)).max())
        return box_over(frame, (right - left, far - near), landscape.minimum, highest, _TALLNESS)

    def terrain_source(self) -> object:
        return self.landscape, basins(self.solution)

    def make_terrain(self) -> Terrain:
        landscape = self.landscape
        ends = basins(self.solution)
        levels = levels_of(self.landscape)
        count = _TONES_A_BAND * len(levels) + 1
        middles = landscape.grid(2 * _CELLS + 1)[1::2, 1::2]
        at_levels = _TONES_A_BAND * (np.arange(len(levels)) + 0.5)
        known = [landscape.minimum, *levels, self.box.high[2]], [0, *at_levels, count - 1]
        tones = np.interp(landscape.cost(middles), *known).round().astype(np.intp)
        if ends:
            nearest = ((np.arange(_CELLS) + 0.5) / _CELLS * (len(ends.ends) - 1)).round().astype(np.intp)
            tones += count * (ends.ends[nearest][:, nearest] + 1)
        colours = ground_colours(landscape, ends is not None, count, look())
        contours = contour_segments(landscape).reshape(-1, 2, 2)
        return grid_terrain(self.box, landscape.cost, tones, colours, contours)

    def draw_on_surface(self, sketch: Sketch, camera: Camera) -> list[Key]:
        ends = basins(self.solution)
        runs, colours = self.coloured_runs()
        lead, *rivals = (path.thetas[: path.index_of(self.store.step) + 1] for path in runs)
        for places, colour in zip(rivals, colours[1:], strict=True):
            self.draw_rival(sketch, camera, places, colour)
        keys = self.draw_run(sketch, camera, lead, rewritten("θ", landscape_form(self.scene)))
        return keys + self.draw_names(sketch, runs, colours, ends)

    def in_sight(self, theta: Floats) -> bool:
        return not self.is_hidden(self.camera, theta)

    def landmarks(self) -> dict[str, Point]:
        return super().landmarks() | ValleysPanel.landmarks(self)

    def start_place(self) -> Floats:
        return landscape_run(self.solution).plan.start

    def start_mover(self) -> Callable[[Floats], None]:
        shown = self.solution
        return lambda place: self.store.preview(with_landscape_start(self.store.scene, shown, place))

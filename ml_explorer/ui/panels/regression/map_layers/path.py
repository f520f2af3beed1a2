"""The way that descent took, and the minimum that it heads for."""

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import _
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.panels.regression.map_layers.picture import MapPicture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch


def draw_path(sketch: Sketch, points: Floats, colour: str, width: float) -> None:
    """With a dot on each step that stands clear of the one before."""
    sketch.curve(points[:, 0], points[:, 1], colour, width)
    first = points[1:41]
    strides = np.hypot(*np.diff(sketch.lens.pixels(*points[:41].T), axis=0).T)
    x, y = first[strides > sketch.theme.px(7)].T
    sketch.dots(x, y, colour, width + 0.8)


def _draw_descent(sketch: Sketch, picture: MapPicture) -> list[Key]:
    theme, path, now = sketch.theme, picture.path, picture.now
    if not picture.solution.scene.view.path:
        sketch.dots(*picture.spot(picture.theta), theme.current, 8)
        return [("θ", theme.current, "dot")]
    points = path.thetas[:, picture.pair]
    if now + 1 < len(points):
        ahead = points[now : now + 2 if path.status == "diverged" else None]  # or it hatches the map
        sketch.curve(ahead[:, 0], ahead[:, 1], faded(theme.current, 0.45), 0)
    draw_path(sketch, points[: now + 1], theme.current, 2.2)
    sketch.dots(*picture.spot(path.plan.start), theme.ink, 8, "ring")
    sketch.dots(*picture.spot(picture.theta), theme.current, 8)
    return [(_("start"), theme.ink, "ring"), (_("this step"), theme.current, "dot")]


def _draw_minimum(sketch: Sketch, picture: MapPicture) -> list[Key]:
    sketch.dots(*picture.spot(picture.objective.best), sketch.theme.best, 5.5, "star")
    return [(_("minimum"), sketch.theme.best, "star")]


PATH = Layer(_draw_descent)
MINIMUM = Layer(_draw_minimum, lambda scene: scene.view.best_fit)

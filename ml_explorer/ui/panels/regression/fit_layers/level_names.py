"""The names along the bottom of the plot, when its axis is a category."""

from ml_explorer.model.core.scatter import Bounds
from ml_explorer.ui.kit.widgets import one_line
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch

_ROOM_BELOW = 0.08  # for the names, as a share of the points' height
_NARROWEST_NAME = 44  # pixels; where levels lie closer, only some are named


def _draw(sketch: Sketch, picture: FitPicture) -> list[Key]:
    axis = picture.across
    data = picture.scene.data
    pitch = abs(sketch.lens.scale[0])
    stride = int(sketch.theme.px(_NARROWEST_NAME) / pitch) + 1 if axis.levels else 1
    for place in range(0, len(axis.levels), stride):
        name = one_line(data.label_title(axis.name, axis.levels[place]))
        sketch.text(
            (place, sketch.lens.bounds[2]), name, anchor=(0.5, 1), offset=(0, -2), most=pitch * stride
        )
    return []


def _bounds(picture: FitPicture) -> Bounds | None:
    points = picture.panel.scatter().positions.bounds
    if not picture.across.levels or points is None:
        return None
    bottom, top = points[2:]
    return -0.5, len(picture.across.levels) - 0.5, bottom - _ROOM_BELOW * (top - bottom), top


LEVEL_NAMES: Layer[FitPicture] = Layer(_draw, lambda scene: bool(scene.model.levels), bounds=_bounds)

"""Other runs on the same map: those that are pinned, and the one that a student's program made."""

from ml_explorer.common.text import _
from ml_explorer.model.core.scatter import Bounds, bounds_of
from ml_explorer.model.regression.check import student_path
from ml_explorer.model.regression.runs import pinned
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.panels.regression.map_layers.picture import MapPicture
from ml_explorer.ui.panels.regression.shared import pin_title
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch


def _draw_pins(sketch: Sketch, picture: MapPicture) -> list[Key]:
    theme, scene = sketch.theme, picture.solution.scene
    keys: list[Key] = []
    for place, each in enumerate(pinned(picture.solution)):
        if "cost" not in scene.view.panels:  # otherwise that panel names them
            keys.append((pin_title(scene, each), theme.serial(place), "line"))
        x, y = each.thetas[:, picture.pair].T
        sketch.curve(x, y, theme.serial(place), 1.6)
    return keys


def _draw_student(sketch: Sketch, picture: MapPicture) -> list[Key]:
    theirs = student_path(picture.solution)
    if theirs is None:
        return []
    x, y = theirs[:, picture.pair].T
    sketch.curve(x, y, faded(sketch.theme.ink, 0.6), 5)
    return [(_("your run"), sketch.theme.ink, "line")]


def _student_bounds(picture: MapPicture) -> Bounds | None:
    theirs = student_path(picture.solution)
    if theirs is None:
        return None
    readable = picture.objective.cost(theirs) <= 4 * picture.path.costs[0]
    return bounds_of(*theirs[readable][:, picture.pair].T)


PINS = Layer(_draw_pins, needs=(pinned,))
STUDENT = Layer(_draw_student, needs=(student_path,), bounds=_student_bounds)

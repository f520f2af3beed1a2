"""Other runs on the same map: those that are pinned, and the one that a student's program made."""

from ml_explorer.common.text import _
from ml_explorer.model.core.scatter import Bounds, bounds_of
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.regression.check import run_title, student_path
from ml_explorer.model.regression.runs import pinned
from ml_explorer.model.regression.timeline import table_run_titles
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.panels.regression.map_layers.picture import READABLE_GROWTH, MapPicture
from ml_explorer.ui.panels.regression.trails import draw_rival
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch


def _draw_pins(sketch: Sketch, picture: MapPicture) -> list[Key]:
    theme = sketch.theme
    solution = picture.solution
    for place, each in enumerate(pinned(solution)):
        draw_rival(sketch, each.thetas[:, picture.pair], each.run.index_of(picture.step), theme.serial(place))
    return pin_keys(solution)


def pin_keys(solution: Solution) -> list[Key]:
    theme = look()
    if "cost" in solution.scene.view.panels:  # that panel names them
        return []
    lead, *rivals = map(str, table_run_titles(solution))
    keys: list[Key] = [(title, theme.serial(place), "line") for place, title in enumerate(rivals)]
    if lead in rivals:  # the pin lies under the current run
        keys = [key for key in keys if key[0] != lead]
        lead = _("{run} (also pinned)").format(run=lead)
    return [(lead, theme.current, "line"), *keys]


def _draw_student(sketch: Sketch, picture: MapPicture) -> list[Key]:
    theirs = student_path(picture.solution)
    if theirs is None:
        return []
    x, y = theirs[:, picture.pair].T
    sketch.curve(x, y, faded(sketch.theme.ink, 0.6), 5)
    return [(run_title(picture.solution), sketch.theme.ink, "line")]


def _student_bounds(picture: MapPicture) -> Bounds | None:
    theirs = student_path(picture.solution)
    if theirs is None:
        return None
    readable = picture.objective.cost(theirs) <= READABLE_GROWTH * picture.path.costs[0]
    return bounds_of(*theirs[readable][:, picture.pair].T)


PINS = Layer(_draw_pins, lambda scene: bool(scene.pins), (pinned,))
STUDENT = Layer(_draw_student, needs=(student_path,), bounds=_student_bounds)

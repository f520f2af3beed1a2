"""The way that descent took, and the minimum that it heads for."""

from ml_explorer.common.text import _
from ml_explorer.model.regression.terms import prime
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.panels.regression.map_layers.picture import MapPicture
from ml_explorer.ui.panels.regression.trails import HEAD_RADIUS, draw_lead
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch


def _shows_working(picture: MapPicture) -> bool:
    """Then the legend is kept for that, or it would cover it."""
    view = picture.solution.scene.view
    return view.gradient_field or view.step_parts or view.bowl_axes


def _draw_descent(sketch: Sketch, picture: MapPicture) -> list[Key]:
    theme, path = sketch.theme, picture.path
    if not picture.solution.scene.view.path:
        sketch.dots(*picture.spot(picture.theta), theme.current, HEAD_RADIUS)
        return [("θ" + prime(picture.model), theme.current, "dot")]
    draw_lead(sketch, path.thetas[:, picture.pair], picture.now, path.status == "diverged")
    keys: list[Key] = [(_("start"), theme.ink, "ring"), (_("this step"), theme.current, "dot")]
    return [] if _shows_working(picture) else keys


def _draw_minimum(sketch: Sketch, picture: MapPicture) -> list[Key]:
    sketch.dots(*picture.spot(picture.objective.best), sketch.theme.best, 5.5, "star")
    return [] if _shows_working(picture) else [(_("minimum"), sketch.theme.best, "star")]


PATH = Layer(_draw_descent)
MINIMUM = Layer(_draw_minimum, lambda scene: scene.view.best_fit)

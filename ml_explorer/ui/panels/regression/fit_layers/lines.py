"""The line of the current step, the best one, and the one that the pointer stands for in another panel."""

from ml_explorer.common.text import _
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture, shows_line
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch


def _draw_current(sketch: Sketch, picture: FitPicture) -> list[Key]:
    sketch.curve(picture.x, picture.along(picture.now, picture.x), sketch.theme.current, 3)
    name = _("h(x), others at their means") if len(picture.scene.model.inputs) > 1 else "h(x)"
    return [(name, sketch.theme.current, "line")]


def _draw_best(sketch: Sketch, picture: FitPicture) -> list[Key]:
    heights = picture.along(best_fit(picture.solution).hypothesis, picture.x)
    sketch.curve(picture.x, heights, sketch.theme.best, 1.8, dashed=True)
    return [(_("best fit"), sketch.theme.best, "dash")]


def _draw_ghost(sketch: Sketch, picture: FitPicture) -> list[Key]:
    ghost, fit = picture.panel.store.ghost, best_fit(picture.solution)
    if ghost is not None and len(ghost) == len(fit.theta):
        heights = picture.along(fit.design.hypothesis(ghost), picture.x)
        sketch.curve(picture.x, heights, faded(sketch.theme.ink, 0.6), 2)
    return []


CURRENT_LINE = Layer(_draw_current, shows_line, (run,))
BEST_LINE = Layer(_draw_best, lambda scene: scene.view.line and scene.view.best_fit, (run,))
GHOST_LINE = Layer(_draw_ghost, shows_line, (run,))

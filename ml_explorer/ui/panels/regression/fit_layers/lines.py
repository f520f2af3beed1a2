"""The line of the current step, the best one, and the one that the pointer stands for in another panel."""

import numpy as np

from ml_explorer.common.notation import rewritten
from ml_explorer.common.text import _
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.regression.classes import classifies
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture, for_each_line, shows_line
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch

_MEETING = 4  # pixels, within which two lines would look like one
_WIDTH_WHEN_MET = 7.5
_WIDTH = 2.6


def _draw_current(sketch: Sketch, picture: FitPicture) -> list[Key]:
    for line in picture.lines:
        if line.group and picture.panel.scatter().large:  # or it would be lost in a cloud of its own colour
            sketch.curve(picture.x, line.heights, sketch.theme.paper, 2 * _WIDTH)
        sketch.curve(picture.x, line.heights, line.group_colour or sketch.theme.current, _WIDTH)
    if picture.lines[0].group and not picture.others_vary:
        return []  # the groups' own keys say enough
    name = _("h(x), others at their means") if picture.others_vary else rewritten("h(x)")
    return [(name, sketch.theme.ink if picture.lines[0].group else sketch.theme.current, "line")]


def _shows_best(scene: Scene) -> bool:
    """Among each cost's best line, it is drawn and named with the others."""
    return scene.view.line and scene.view.best_fit and (not scene.view.all_losses or classifies(scene.model))


def _draw_best(sketch: Sketch, picture: FitPicture) -> list[Key]:
    fit = best_fit(picture.solution)
    if fit.separable != "no":  # a steeper curve is always better
        return []
    heights = picture.heights_of(fit.hypothesis)
    colour = picture.group_colour or sketch.theme.best
    apart = np.abs(heights - picture.heights).max(initial=0) * abs(sketch.lens.scale[1])
    if apart < sketch.theme.px(_MEETING):  # it lies under the current line, so it has to show on both sides
        sketch.curve(picture.x, heights, faded(colour, 0.45), _WIDTH_WHEN_MET, dashed=True)
    else:
        sketch.curve(picture.x, heights, colour, _WIDTH, dashed=True)
    return [(_("best fit"), sketch.theme.muted if picture.group else sketch.theme.best, "dash")]


def _draw_ghost(sketch: Sketch, picture: FitPicture) -> list[Key]:
    if ghost := picture.ghost:
        sketch.curve(picture.x, picture.along(ghost, picture.x), faded(sketch.theme.ink, 0.6), 2)
    return []


CURRENT_LINE = Layer(_draw_current, shows_line, (run,))
BEST_LINE = Layer(for_each_line(_draw_best), _shows_best, (run,))
GHOST_LINE = Layer(for_each_line(_draw_ghost), shows_line, (run,))

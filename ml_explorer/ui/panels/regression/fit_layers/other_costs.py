"""Each cost's best line, each with its name."""

from ml_explorer.common.text import _
from ml_explorer.model.regression.fit import other_fits
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch

_SERIES = (7, 2, 4)  # colours that stand apart from the data's, the held-out rows' and one another


def _draw(sketch: Sketch, picture: FitPicture) -> list[Key]:
    """The model's own cost keeps the colour of the best fit."""
    theme = sketch.theme
    keys: list[Key] = []
    for place, (loss, fit) in enumerate(other_fits(picture.solution)):
        own = loss.name == picture.scene.model.loss
        colour = theme.best if own else theme.serial(_SERIES[place % len(_SERIES)])
        for line in picture.lines:
            sketch.curve(picture.x, line.along(fit.hypothesis, picture.x), colour, 2.2, dashed=own)
        keys.append((_(loss.title), colour, "dash" if own else "line"))
    return keys


OTHER_COSTS = Layer(_draw, lambda scene: scene.view.line and scene.view.all_losses, (other_fits,))

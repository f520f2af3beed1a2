"""Each cost's best line, named on the line itself."""

import numpy as np

from ml_explorer.common.text import _
from ml_explorer.model.regression.fit import other_fits
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.tags import label

_SERIES = (7, 2, 4)  # colours that stand apart from the data's, the held-out rows' and one another


def _draw(sketch: Sketch, picture: FitPicture) -> list[Key]:
    """The model's own cost keeps the colour of the best fit."""
    theme, x = sketch.theme, picture.label_places()
    names = []
    for place, (loss, fit) in enumerate(other_fits(picture.solution)):
        own = loss.name == picture.scene.model.loss
        colour = theme.best if own else theme.serial(_SERIES[place % len(_SERIES)])
        for line in picture.lines:
            sketch.curve(picture.x, line.along(fit.hypothesis, picture.x), colour, 2.2, dashed=own)
        names.append((np.column_stack([x, picture.lines[0].along(fit.hypothesis, x)]), _(loss.title), colour))
    for spots, name, colour in names:  # after all the lines, so that none crosses a name
        label(sketch, spots, name, colour, side=None)
    return []


OTHER_COSTS = Layer(_draw, lambda scene: scene.view.line and scene.view.all_losses, (other_fits,))

"""Each row's error."""

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import _
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture, shows_line
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch

_MOST_RESIDUALS = 300


def _draw(sketch: Sketch, picture: FitPicture) -> list[Key]:
    theme, scene, style = sketch.theme, picture.scene, picture.scene.view.residuals
    several = picture.others_vary
    if style == "none" and not several:
        return []
    rows = picture.panel.sample_rows(40 if picture.panel.scatter().large else _MOST_RESIDUALS)
    if (groups := split(picture.solution).groups) is not None:
        rows = rows[groups[rows] < 2]
    cells = scene.take((*scene.model.inputs, scene.model.target), rows)
    x, y = picture.x_of(cells), picture.up.shown(cells[:, -1])
    predicted = picture.up.shown(picture.now(cells[:, :-1]))
    if style == "squares" and picture.up.undone:
        style = "lines"  # on this axis their areas would not be what J adds up
    keys: list[Key] = []
    if style == "squares":
        across, down = sketch.lens.scale
        side = np.abs((predicted - y) * down / across)
        wide = np.where(x + side > sketch.lens.bounds[1], x - side, x + side)
        _draw_squares(sketch, x, y, wide, predicted)
    elif style == "lines":
        sketch.segments((x, y), (x, predicted), faded(theme.residual, 0.75), 1.2 if theme.weight > 1 else 0)
    if style != "none":
        name = _("squared errors") if style == "squares" else _("errors")
        if picture.panel.scatter().positions.count > _MOST_RESIDUALS:
            name = _("errors of {count} rows").format(count=len(rows))
        keys.append((name, theme.residual, "square" if style == "squares" else "line"))
    if several:
        sketch.dots(x, predicted, theme.current, 3.5, "cross")
        keys.append((_("each row's own prediction"), theme.current, "cross"))
    return keys


def _draw_squares(sketch: Sketch, x: Floats, y: Floats, wide: Floats, predicted: Floats) -> None:
    sides = np.minimum(np.abs((predicted - y) * sketch.lens.scale[1]), sketch.lens.height)
    # Layers of tint beyond a few hide everything and take long to paint.
    tinted = np.cumsum(sides**2) < 6 * sketch.lens.width * sketch.lens.height
    for rows, fill in ((tinted, faded(sketch.theme.residual, 0.12)), (~tinted, "")):
        sketch.boxes(
            (x[rows], y[rows]), (wide[rows], predicted[rows]), fill, faded(sketch.theme.residual, 0.6)
        )


ERRORS = Layer(_draw, shows_line, (run,))

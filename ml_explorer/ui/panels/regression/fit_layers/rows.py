"""The points themselves."""

from ml_explorer.model.regression.grouping import colour_names, grouping
from ml_explorer.ui.panels.regression.fit_layers.groups import group_keys, group_styles
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.panels.regression.shared import row_keys, row_styles
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch


def _draw(sketch: Sketch, picture: FitPicture) -> list[Key]:
    if grouped := picture.solution.results.get(grouping):
        picture.panel.draw_rows(sketch, group_styles(grouped))
        named_below = colour_names(picture.scene) == (picture.across.name,)
        return group_keys(picture.scene, grouped, with_names=not named_below)
    picture.panel.draw_rows(sketch, row_styles(picture.solution))
    return row_keys(picture.solution)


def _draw_if_dense(sketch: Sketch, picture: FitPicture) -> list[Key]:
    return _draw(sketch, picture) if picture.panel.scatter().large else []


def _draw_if_few(sketch: Sketch, picture: FitPicture) -> list[Key]:
    return [] if picture.panel.scatter().large else _draw(sketch, picture)


DENSE_ROWS = Layer(_draw_if_dense)  # a dense cloud would hide whatever lay behind it
ROWS = Layer(_draw_if_few)

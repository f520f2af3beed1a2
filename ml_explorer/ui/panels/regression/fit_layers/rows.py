"""The points themselves."""

from functools import partial

from ml_explorer.model.core.solution import Part
from ml_explorer.model.regression.grouping import colour_names, grouping
from ml_explorer.ui.panels.regression.fit_layers.groups import group_keys, group_styles
from ml_explorer.ui.panels.regression.fit_layers.picture import Draw, FitPicture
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


def row_layers(draw: Draw, needs: tuple[Part, ...] = ()) -> tuple[Layer[FitPicture], Layer[FitPicture]]:
    """One for a dense cloud, which would hide whatever lay behind it, and one for dots, to go in front."""

    def draw_if(dense: bool, sketch: Sketch, picture: FitPicture) -> list[Key]:
        return draw(sketch, picture) if picture.panel.scatter().large == dense else []

    return Layer(partial(draw_if, True), needs=needs), Layer(partial(draw_if, False), needs=needs)


DENSE_ROWS, ROWS = row_layers(_draw)

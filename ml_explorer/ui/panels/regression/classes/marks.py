"""How the two classes look, and the layers that the curve and the plane share."""

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.notation import rewritten
from ml_explorer.common.text import _
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.model.core.scatter import MOST_DOTS
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.regression.class_plots import class_marks
from ml_explorer.model.regression.fit import classes
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.kit.theme import faded, look, mixed
from ml_explorer.ui.kit.widgets import one_line
from ml_explorer.ui.panels.regression.fit_layers.groups import WAITING_TINT
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture
from ml_explorer.ui.panels.regression.fit_layers.rows import row_layers
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.panels.regression.shared import split_keys
from ml_explorer.ui.plot.cloud import Styles
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.shapes import Shape
from ml_explorer.ui.plot.sketch import Sketch

SHAPES: tuple[Shape, Shape] = ("dot", "triangle")
_MOST_HALOS = 300
_COSTLIEST = 20
_MOST_IN_A_DENSE_CLOUD = 20
_HALO_CORE = 4.5  # pixels of radius, that the point itself covers
_HALO_UNIT = 11  # a cost of 1 adds the area of a disc of this radius
_LARGEST_HALO = 40


def class_colour(side: int) -> str:
    return look().serial(side)


def class_titles(solution: Solution) -> tuple[str, str]:
    """A number means nothing alone, so it comes with its column's name."""
    data = solution.scene.data
    found = classes(solution)
    first, second = map(one_line, found.names(data))
    if found.column in data.text_names:
        return first, second
    column = one_line(data.title(found.column, unit=False))
    is_the_rest = found.labels[0] is None
    return (f"{column} ≠ {second}" if is_the_rest else f"{column} = {first}"), f"{column} = {second}"


def class_styles(solution: Solution) -> Styles:
    """A held-out row is a ring in its class's colour."""
    colours = [class_colour(0), class_colour(1)]
    if split(solution).groups is None:
        return Styles(colours, SHAPES, class_marks(solution))
    waiting = [mixed(look().paper, colour, WAITING_TINT) for colour in colours]
    return Styles([*colours, *colours, *waiting], [*SHAPES, "ring", "ring", *SHAPES], class_marks(solution))


def class_keys(solution: Solution) -> list[Key]:
    titles = class_titles(solution)
    muted = look().muted
    keys: list[Key] = [(titles[side], class_colour(side), SHAPES[side]) for side in (1, 0)]
    return keys + split_keys(solution, muted, "ring", mixed(look().paper, muted, WAITING_TINT))


def _draw_rows(sketch: Sketch, picture: FitPicture) -> list[Key]:
    picture.panel.draw_rows(sketch, class_styles(picture.solution))
    return class_keys(picture.solution)


def row_costs(picture: FitPicture, cells: Floats) -> Floats:
    """At the current step, for (rows, inputs and then y)."""
    return LOSSES[picture.scene.model.loss].value(picture.now.scores(cells[:, :-1]), cells[:, -1], {})


def _draw_halos(sketch: Sketch, picture: FitPicture) -> list[Key]:
    """The area that a halo adds to its point is that row's cost."""
    panel = picture.panel
    model = picture.scene.model
    theme = sketch.theme
    scatter = panel.scatter()
    rows = panel.sample_rows(_MOST_IN_A_DENSE_CLOUD if scatter.large else MOST_DOTS)
    if (groups := split(picture.solution).groups) is not None:
        rows = rows[groups[rows] == 0]  # the others are no part of J
    costs = row_costs(picture, picture.scene.take((*model.inputs, model.target), rows))
    name = _("each row's cost")
    if scatter.large:
        name = _("cost of {count} rows").format(count=len(rows))
    elif len(rows) > _MOST_HALOS:  # so many would only blur together
        costliest = np.argpartition(costs, -_COSTLIEST)[-_COSTLIEST:]
        rows = rows[costliest]
        costs = costs[costliest]
        name = _("the {count} highest costs").format(count=_COSTLIEST)
    x, y = scatter.places(rows)
    radii = np.fmin(np.sqrt(_HALO_CORE**2 + _HALO_UNIT**2 * costs), _LARGEST_HALO)
    if not sketch.figure:  # so that many share a stamp
        radii = np.where(radii < _HALO_UNIT, np.round(2 * radii) / 2, np.round(radii))
    for radius in np.unique(radii[radii > _HALO_CORE]).tolist():
        sketch.dots(x[radii == radius], y[radii == radius], faded(theme.residual, 0.3), radius, "disc")
    return [(name, faded(theme.residual, 0.45), "disc")]


def draw_new_point(sketch: Sketch, picture: FitPicture, spot: Point) -> None:
    """With the class that the current θ gives it, and how sure that is."""
    theme = sketch.theme
    h = picture.now.at(picture.scene.view.predict)
    side = int(h >= 0.5)
    sketch.dots(*spot, theme.paper, 10)
    sketch.dots(*spot, class_colour(side), 5.5, "diamond")  # not a row's shape: it was never observed
    sketch.dots(*spot, theme.ink, 10, "ring")
    verdict = _("predicts {name}").format(name=class_titles(picture.solution)[side])
    text = f"{verdict}\n{probability_text(h)}"
    below = sketch.lens.pixel(spot)[1] < theme.px(60)
    anchor, offset = ((0.5, 0), (0, 14)) if below else ((0.5, 1), (0, -14))
    sketch.text(spot, text, theme.ink, 12, anchor, offset, bold=True, plate=faded(theme.paper, 0.85))


def probability_text(h: float) -> str:
    """A probability is never quite 0 or 1."""
    if h > 0.999:
        return rewritten("h > 0.999")
    return rewritten("h < 0.001" if h < 0.001 else f"h = {h:.3f}")


DENSE_CLASSES, CLASSES = row_layers(_draw_rows, (class_marks,))
HALOS = Layer(_draw_halos, lambda scene: scene.view.line and scene.view.residuals != "none", (run,))

"""The axes of the bowl's ellipses, which are the eigenvectors of XᵀX/m."""

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _
from ml_explorer.maths.objectives.squared import SQUARED
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.regression.terms import prime, term_count
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.panels.regression.map_layers.picture import MapPicture
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.tags import label

_REACH = 0.8  # of the way from the minimum to the edge of the plot
_SEEN_DIFFERENCE = 1.2  # the ratio of the eigenvalues from which one arrow looks shorter
_FLAT = 1e-13  # of the steeper slope: the rest is rounding


def has_axes(scene: Scene) -> bool:
    return scene.model.loss == SQUARED.name


@np.errstate(all="ignore")  # an axis may be flat, or parallel to an edge
def _axes(picture: MapPicture) -> tuple[Floats, Floats]:
    """The eigenvalues, steeper first, and an end of each axis. Both ends lie on one ellipse."""
    lens = picture.lens
    centre = picture.objective.best[picture.pair]
    root = np.nan_to_num(picture.objective.guide.root(picture.pair))
    _left, slopes, ways = np.linalg.svd(root, full_matrices=False)
    slopes[slopes < _FLAT * slopes[0]] = 0
    ways *= np.where(ways.sum(axis=1) < 0, -1, 1)[:, None]
    # How far each can be followed before it leaves the view, one way and the other.
    edges = np.reshape(lens.bounds, (2, 2)).T - centre
    exits = edges[None] / ways[:, None]
    forwards = exits.max(axis=1).min(axis=1)
    backwards = -exits.min(axis=1).max(axis=1)
    ways *= np.where(backwards > 1.5 * forwards, -1, 1)[:, None]
    room = _REACH * np.where(backwards > 1.5 * forwards, backwards, forwards)
    radius = (room * slopes)[slopes > 0].min(initial=np.inf)
    lengths = np.where(slopes > 0, radius / slopes, room)
    return slopes**2, centre + lengths[:, None] * ways


def _name(picture: MapPicture) -> str:
    model = picture.model
    x = "X" + prime(model)
    if term_count(model) > 2 or model.ridge:
        return _("eigenvectors of this map's curvature")
    return _("eigenvectors of {matrix}").format(matrix=f"{x}ᵀ{x}/m")


def _draw(sketch: Sketch, picture: MapPicture) -> list[Key]:
    theme = sketch.theme
    centre = picture.spot(picture.objective.best)
    across, down = sketch.lens.scale
    eigenvalues, ends = _axes(picture)
    if eigenvalues[1]:
        picture.rings(sketch).draw_through((ends[0, 0], ends[0, 1]), theme.best)
    for x, y in ends:
        sketch.arrow(centre, (x, y), theme.best, 2)
    names = [_("eigenvalue {value}")] * 2
    if eigenvalues[0] > _SEEN_DIFFERENCE * eigenvalues[1] > 0:
        names = [_("eigenvalue {value}: steep, so short"), _("eigenvalue {value}: gentle, so long")]
    for name, eigenvalue, end in zip(names, eigenvalues.tolist(), ends, strict=True):
        text = name.format(value=short(eigenvalue))
        label(sketch, [end], text, theme.best, ((end[0] - centre[0]) * across, -(end[1] - centre[1]) * down))
    return [(_name(picture), theme.best, "line")]


def _landmarks(picture: MapPicture) -> dict[str, Point]:
    steep, flat = _axes(picture)[1].tolist()
    return {"steep-axis": tuple(steep), "flat-axis": tuple(flat)}


BOWL_AXES = Layer(
    _draw,
    lambda scene: scene.view.bowl_axes and has_axes(scene),
    landmarks=_landmarks,
    landmark_names=("steep-axis", "flat-axis"),
)

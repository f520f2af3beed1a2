"""Two classes over two features: the boundary, on a wash of probability."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import _
from ml_explorer.maths.linear.design import Hypothesis
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.regression.class_plots import plane_names
from ml_explorer.model.regression.fan import fan
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.kit.theme import faded, mixed
from ml_explorer.ui.panels.regression.classes.marks import (
    CLASSES,
    DENSE_CLASSES,
    HALOS,
    class_colour,
    draw_new_point,
)
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture, shows_line
from ml_explorer.ui.panels.regression.fit_layers.prediction import new_point_layer
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.panels.regression.shared import fan_title
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch

SURE = 0.9  # the thin lines are where h is this, and 1 minus this
SURE_SCORE = float(np.log(SURE / (1 - SURE)))
_GRID = 64, 44  # cells across and up
_FINER_FIGURE = 6  # a viewer need not smooth the wash
_DEEPEST_TINT = 0.24
_WIDTH = 2.6
_NAME_SHARES = np.linspace(0.06, 0.94, 23).tolist()  # of a line's length
_MOST_ROWS_AVOIDED = 150
_AMPLE_CLEARANCE, _LEGEND_DEPTH = 16, 34  # pixels


def inputs_at(scene: Scene, points: Floats) -> Floats:
    """(…, 2) points of the plot as the model's inputs, or the other way round."""
    return points if plane_names(scene) == scene.model.inputs else points[..., ::-1]


def score_at(scene: Scene, hypothesis: Hypothesis, at: Point) -> float:
    return float(hypothesis.scores(inputs_at(scene, np.array([at])))[0])


def is_straight(scene: Scene) -> bool:
    return scene.model.degree == 1 and not scene.model.products


@lru_cache(4)
def _mesh(bounds: Bounds, shape: tuple[int, int]) -> tuple[Floats, Floats]:
    """x and y from corner to corner of the plot, each as (rows from the bottom, columns)."""
    x, y = np.meshgrid(np.linspace(*bounds[:2], shape[0]), np.linspace(*bounds[2:], shape[1]))
    return x, y


@lru_cache(8)
def _scores(hypothesis: Hypothesis, bounds: Bounds, swapped: bool, shape: tuple[int, int]) -> Floats:
    """θᵀx on that mesh."""
    x, y = _mesh(bounds, shape)
    columns = x.reshape(-1, 1), y.reshape(-1, 1)
    return hypothesis.scores(*columns[:: -1 if swapped else 1]).reshape(x.shape)


def _grid(picture: FitPicture, hypothesis: Hypothesis, shape: tuple[int, int]) -> Floats:
    scene = picture.scene
    return _scores(hypothesis, picture.panel.lens.bounds, plane_names(scene) != scene.model.inputs, shape)


@lru_cache(8)
def _tracer(
    hypothesis: Hypothesis, bounds: Bounds, swapped: bool, shape: tuple[int, int]
) -> Callable[[float], list[Floats]]:
    """From a θᵀx to the pieces of its line."""
    import contourpy

    x, y = _mesh(bounds, shape)
    tracer = contourpy.contour_generator(
        x, y, _scores(hypothesis, bounds, swapped, shape), line_type="Separate"
    )
    return lru_cache(4)(lambda score: [np.asarray(piece) for piece in tracer.lines(score)])


def contours(picture: FitPicture, hypothesis: Hypothesis, score: float = 0) -> list[Floats]:
    """The pieces in view of the line on which θᵀx is `score`, each as (corners, 2)."""
    scene = picture.scene
    shape = (2, 2) if is_straight(scene) else _GRID
    swapped = plane_names(scene) != scene.model.inputs
    return _tracer(hypothesis, picture.panel.lens.bounds, swapped, shape)(score)


def spots_on(picture: FitPicture, pieces: list[Floats], shares: Sequence[float]) -> Floats:
    """(shares, 2): so far along the longest piece. Empty if there is none."""
    if not pieces:
        return np.empty((0, 2))
    piece = max(pieces, key=len)
    steps = np.hypot(*(np.diff(piece, axis=0) * picture.panel.lens.scale).T)
    way = np.append(0, np.cumsum(steps))
    return np.column_stack([np.interp(np.multiply(shares, way[-1]), way, values) for values in piece.T])


@lru_cache(4)
def _palette(paper: str, colours: tuple[str, str]) -> np.ndarray:
    """A colour for each h from 0 to 1, in 255 steps. At 0.5 it is the paper's."""
    shades = (
        mixed(paper, colours[h > 0.5], _DEEPEST_TINT * abs(2 * h - 1))
        for h in np.linspace(0, 1, 255).tolist()
    )
    return np.array([QColor(shade).rgb() for shade in shades], np.uint32)


def _draw_wash(sketch: Sketch, picture: FitPicture) -> list[Key]:
    across, up = (size * (_FINER_FIGURE if sketch.figure else 1) for size in _GRID)
    link = picture.now.design.link
    assert link is not None
    h = np.nan_to_num(link(_grid(picture, picture.now, (across, up))[::-1]), nan=0.5)
    pixels = _palette(sketch.theme.paper, (class_colour(0), class_colour(1)))[
        (254 * h).round().astype(np.intp)
    ]
    image = QImage(pixels.data, across, up, QImage.Format.Format_RGB32).copy()
    left, right, bottom, top = sketch.lens.bounds
    wider, taller = (
        (right - left) / (across - 1) / 2,
        (top - bottom) / (up - 1) / 2,
    )  # a pixel is centred on its θᵀx
    sketch.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    sketch.image(image, (left - wider, right + wider, bottom - taller, top + taller))
    sketch.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    return []


def _draw_contour(
    sketch: Sketch, pieces: list[Floats], colour: str, width: float, dashed: bool = False
) -> None:
    for piece in pieces:
        sketch.curve(piece[:, 0], piece[:, 1], colour, width, dashed)


def _draw_sure_lines(sketch: Sketch, picture: FitPicture) -> list[Key]:
    for side, score in enumerate((-SURE_SCORE, SURE_SCORE)):
        _draw_contour(sketch, contours(picture, picture.now, score), faded(class_colour(side), 0.7), 1)
    return []


def _draw_names(sketch: Sketch, picture: FitPicture) -> list[Key]:
    """Each line's h is written on it, where that hides fewest points."""
    theme = sketch.theme
    lens = sketch.lens
    positions = picture.panel.scatter().positions
    rows = picture.panel.sample_rows(_MOST_ROWS_AVOIDED)
    taken = lens.pixels(positions.x[rows], positions.y[rows])
    for score, h, colour in (
        (0, 0.5, theme.current),
        (SURE_SCORE, SURE, class_colour(1)),
        (-SURE_SCORE, 1 - SURE, class_colour(0)),
    ):
        spots = spots_on(picture, contours(picture, picture.now, score), _NAME_SHARES)
        pixels = lens.pixels(*spots.T)
        across = np.abs(pixels[:, :1] - taken[:, 0])
        down = np.abs(pixels[:, 1:] - taken[:, 1])
        clearances = np.maximum(across / 2, down).min(axis=1, initial=np.inf)
        clearances[pixels[:, 1] < theme.px(_LEGEND_DEPTH)] = 0
        if len(spots):
            best = np.minimum(clearances, theme.px(_AMPLE_CLEARANCE)).argmax()
            sketch.text(
                tuple(spots[best]), f"{h:.1f}", colour, 11, bold=not score, plate=faded(theme.paper, 0.8)
            )
            taken = np.vstack([taken, pixels[best]])
    return []


def _draw_boundary(sketch: Sketch, picture: FitPicture) -> list[Key]:
    pieces = contours(picture, picture.now)
    if picture.panel.scatter().large:  # or it would be lost in the cloud
        _draw_contour(sketch, pieces, sketch.theme.paper, 2.2 * _WIDTH)
    _draw_contour(sketch, pieces, sketch.theme.current, _WIDTH)
    if pieces:
        return []
    is_flat = not _grid(picture, picture.now, (3, 3)).any()
    return [(_("h = 0.5 everywhere") if is_flat else _("no boundary in view"), sketch.theme.current, "line")]


def _draw_best(sketch: Sketch, picture: FitPicture) -> list[Key]:
    fit = best_fit(picture.solution)
    if fit.separable != "no":
        return []
    _draw_contour(sketch, contours(picture, fit.hypothesis), sketch.theme.best, _WIDTH, dashed=True)
    return [(_("best fit"), sketch.theme.best, "dash")]


def _draw_ghost(sketch: Sketch, picture: FitPicture) -> list[Key]:
    if ghost := picture.ghost:
        _draw_contour(sketch, contours(picture, ghost), faded(sketch.theme.ink, 0.6), 2)
    return []


def _draw_fan(sketch: Sketch, picture: FitPicture) -> list[Key]:
    drawn = fan(picture.solution)
    if not drawn:
        return []
    colour = faded(sketch.theme.best, 0.35)
    for beta in drawn.betas:
        _draw_contour(sketch, contours(picture, Hypothesis(drawn.centre.design, beta)), colour, 0)
    return [(fan_title(drawn), colour, "line")]


def _boundary_spots(picture: FitPicture) -> dict[str, Point]:
    """Clear of the points, where that can be had."""
    panel = picture.panel
    boundary = contours(picture, picture.now)
    wanted = {
        "boundary": (boundary, (0.5, 0.55, 0.45, 0.6, 0.4)),
        "boundary-end": (boundary, (0.85, 0.9, 0.8, 0.75, 0.95)),
        "steepness": (contours(picture, picture.now, SURE_SCORE), (0.5, 0.55, 0.45, 0.6, 0.4)),
    }
    spots = {}
    for name, (pieces, shares) in wanted.items():
        places = [(x, y) for x, y in spots_on(picture, pieces, shares).tolist()]
        if places:
            spots[name] = next((each for each in places if panel.row_at(each) is None), places[0])
    return spots


def _new_spot(picture: FitPicture) -> Point:
    x, y = inputs_at(picture.scene, np.array(picture.scene.view.predict)).tolist()
    return x, y


PLANE_LAYERS: tuple[Layer[FitPicture], ...] = (  # from the back to the front
    Layer(_draw_wash, shows_line, (run,)),
    DENSE_CLASSES,
    Layer(_draw_fan, lambda scene: scene.view.line and scene.view.samples > 0, (run, fan)),
    Layer(_draw_sure_lines, shows_line, (run,)),
    HALOS,
    CLASSES,
    Layer(
        _draw_boundary,
        shows_line,
        (run,),
        landmarks=_boundary_spots,
        landmark_names=("boundary", "boundary-end", "steepness"),
    ),
    Layer(_draw_best, lambda scene: scene.view.line and scene.view.best_fit, (run,)),
    Layer(_draw_names, shows_line, (run,)),
    Layer(_draw_ghost, shows_line, (run,)),
    new_point_layer(_new_spot, draw_new_point, "new-point"),
)

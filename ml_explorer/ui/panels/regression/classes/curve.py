"""Two classes along one feature: the S-curve, its threshold, and the straight fit that it replaces."""

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.regression.class_plots import class_marks
from ml_explorer.model.regression.fit import squares_fit
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.panels.regression.classes.marks import (
    CLASSES,
    DENSE_CLASSES,
    HALOS,
    class_colour,
    draw_new_point,
)
from ml_explorer.ui.panels.regression.fit_layers.bands import BANDS
from ml_explorer.ui.panels.regression.fit_layers.errors import misses_of
from ml_explorer.ui.panels.regression.fit_layers.fan import FAN
from ml_explorer.ui.panels.regression.fit_layers.level_names import LEVEL_NAMES
from ml_explorer.ui.panels.regression.fit_layers.lines import BEST_LINE, CURRENT_LINE, GHOST_LINE
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture, shows_line
from ml_explorer.ui.panels.regression.fit_layers.prediction import new_point_layer
from ml_explorer.ui.panels.regression.fit_layers.rows import DENSE_ROWS, ROWS
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch

LOW, HIGH = -0.12, 1.12  # the heights that are always in view
_TINT = 0.08
_MOST_LINES = 100  # from a row to the curve; more would hide it
_MOST_NAMED = 2  # thresholds


def crossings(x: Floats, heights: Floats, level: float) -> Floats:
    """The x at which a curve passes through this level."""
    gaps = heights - level
    before = np.flatnonzero(((gaps[:-1] < 0) != (gaps[1:] < 0)) & np.isfinite(gaps[:-1] + gaps[1:]))
    shares = gaps[before] / (gaps[before] - gaps[before + 1])
    places: Floats = x[before] + shares * (x[before + 1] - x[before])
    return places


def scores_along(picture: FitPicture, x: Floats) -> Floats:
    return picture.now.scores(picture.inputs_along(picture.now.design, x))


def thresholds(picture: FitPicture) -> Floats:
    """The x in view at which the current θ changes class."""
    return crossings(picture.x, scores_along(picture, picture.x), 0)


def _has_one_input(scene: Scene) -> bool:
    """With others, the side of the threshold on which a row lies does not decide its class."""
    return scene.view.line and len(scene.model.inputs) == 1 and not scene.model.levels


def _draw_sides(sketch: Sketch, picture: FitPicture) -> list[Key]:
    left, right, bottom, top = sketch.lens.bounds
    edges = np.concatenate([[left], thresholds(picture), [right]])
    scores = scores_along(picture, (edges[:-1] + edges[1:]) / 2)
    for side, spans in enumerate((scores < 0, scores > 0)):
        if spans.any():
            sketch.boxes(
                (edges[:-1][spans], bottom), (edges[1:][spans], top), faded(class_colour(side), _TINT)
            )
    return []


def _draw_half(sketch: Sketch, picture: FitPicture) -> list[Key]:
    sketch.horizontal(0.5, faded(sketch.theme.muted, 0.7), 0, dashed=True)
    return []


def _draw_thresholds(sketch: Sketch, picture: FitPicture) -> list[Key]:
    theme = sketch.theme
    places = thresholds(picture)
    sketch.vertical(places, theme.current, 1.2)
    sketch.dots(places, np.full(len(places), 0.5), theme.current, 5, "diamond")
    if len(places) <= _MOST_NAMED and picture.across.column.kind == "number":
        step = (picture.x[1] - picture.x[0]) * np.ones(len(places))
        for x, rises in zip(places.tolist(), scores_along(picture, places + step) > 0, strict=True):
            text = _("threshold {x}").format(x=short(x, 4))
            sketch.text((x, 0.25 if rises else 0.75), text, theme.current, 12, (0, 0.5), (6, 0))
    return []


def _straight_heights(picture: FitPicture, x: Floats) -> Floats:
    return picture.along(squares_fit(picture.solution, picture.scene.model.scaling).hypothesis, x)


def _draw_straight(sketch: Sketch, picture: FitPicture) -> list[Key]:
    """Least squares on the 0s and 1s, with the threshold that it would give."""
    theme = sketch.theme
    heights = _straight_heights(picture, picture.x)
    sketch.curve(picture.x, heights, theme.muted, 1.6)
    places = crossings(picture.x, heights, 0.5)
    sketch.dots(places, np.full(len(places), 0.5), theme.muted, 4.5, "diamond")
    return [
        (_("straight fit") if picture.scene.model.degree == 1 else _("least squares"), theme.muted, "line")
    ]


def _draw_misses(sketch: Sketch, picture: FitPicture) -> list[Key]:
    theme = sketch.theme
    is_sparse = picture.panel.scatter().positions.count <= _MOST_LINES
    as_lines = picture.scene.view.residuals == "lines" and is_sparse
    if not (as_lines or picture.others_vary):
        return []
    misses = misses_of(picture)
    if as_lines:
        sketch.segments((misses.x, misses.y), (misses.x, misses.predicted), faded(theme.residual, 0.45), 0)
    if not picture.others_vary:
        return []
    sketch.dots(misses.x, misses.predicted, theme.current, 3.5, "cross")
    return [(_("each row's own prediction"), theme.current, "cross")]


def _new_spot(picture: FitPicture) -> Point:
    wanted = picture.scene.view.predict
    return float(picture.x_of(np.array([wanted]))[0]), picture.now.at(wanted)


def _draw_new_point(sketch: Sketch, picture: FitPicture, spot: Point) -> None:
    sketch.segments((spot[0], sketch.lens.bounds[2]), spot, sketch.theme.ink, 1, dashed=True)
    draw_new_point(sketch, picture, spot)


def _threshold_spot(picture: FitPicture) -> dict[str, Point]:
    places = thresholds(picture)
    return {"boundary": (float(places[0]), 0.5)} if len(places) else {}


def _straight_spot(picture: FitPicture) -> dict[str, Point]:
    x = picture.x[[len(picture.x) // 4]]
    return {"straight-fit": (float(x[0]), float(_straight_heights(picture, x)[0]))}


SIDES = Layer(_draw_sides, _has_one_input, (run, class_marks))
THRESHOLDS = Layer(
    _draw_thresholds,
    _has_one_input,
    (run,),
    landmarks=_threshold_spot,
    landmark_names=("boundary",),
)
STRAIGHT_FIT = Layer(
    _draw_straight,
    lambda scene: scene.view.straight_fit and len(scene.model.inputs) == 1 and not scene.model.levels,
    (run,),
    landmarks=_straight_spot,
    landmark_names=("straight-fit",),
)
_NEW_POINT = new_point_layer(_new_spot, _draw_new_point, "new-point")


def curve_layers(by_groups: bool) -> tuple[Layer[FitPicture], ...]:
    """From the back to the front. Height shows the class, so the colours may be those of some groups."""
    return (
        SIDES,
        DENSE_ROWS if by_groups else DENSE_CLASSES,
        _HALF,
        BANDS,
        FAN,
        _MISSES,
        HALOS,
        STRAIGHT_FIT,
        ROWS if by_groups else CLASSES,
        THRESHOLDS,
        CURRENT_LINE,
        BEST_LINE,
        GHOST_LINE,
        LEVEL_NAMES,
        _NEW_POINT,
    )


_HALF = Layer(_draw_half, lambda scene: scene.view.line or scene.view.straight_fit, (run,))
_MISSES = Layer(_draw_misses, shows_line, (run,))

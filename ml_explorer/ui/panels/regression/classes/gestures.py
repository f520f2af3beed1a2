"""Moving a classifier by hand. Each gesture sets the θ from which descent starts."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import _
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.model.regression.edits import set_start
from ml_explorer.model.regression.fit import objective
from ml_explorer.model.regression.line_moves import line_change
from ml_explorer.model.regression.runs import theta_at
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.panels.regression.classes.curve import THRESHOLDS, scores_along, thresholds
from ml_explorer.ui.panels.regression.classes.plane import (
    SURE_SCORE,
    contours,
    inputs_at,
    is_straight,
    score_at,
    spots_on,
)
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture
from ml_explorer.ui.plot.geometry import Lens, Point, nearest_on
from ml_explorer.ui.plot.gesture import Gesture

_SUREST = 0.995  # the pointer stands for a probability no nearer to 0 or 1 than this
_MIDDLE = 0.25  # within this of h = 0.5, a drag shifts the curve
_NEAREST = 6  # pixels from the pivot; nearer, the slightest move would send θ far away
_FIRST_WIDTH = 0.15  # of the plot, from a newly drawn boundary to the line where it is sure


def _gesture(picture: FitPicture, hint: str, theta_for: Callable[[Point], Floats | None]) -> Gesture:
    """`theta_for` gives the scaled θ for a place of the pointer, if there is one."""
    store = picture.panel.store

    @np.errstate(all="ignore")
    def move(to: Point) -> None:
        theta = theta_for(to)
        if theta is not None and np.isfinite(theta).all():
            store.step = 0
            store.preview(set_start(store.scene, theta))

    return Gesture(_("Move the boundary"), hint, move, cursor=Qt.CursorShape.SizeAllCursor)


def _theta(picture: FitPicture) -> Floats:
    return theta_at(picture.solution, picture.panel.store.step)


def grab_curve(line: FitPicture, at: Point, on_curve: bool, reach: float) -> Gesture | None:
    """The middle and the threshold slide the curve; the rest of it steepens it about the threshold."""
    lens = line.panel.lens
    scaled = _theta(line)
    design = line.now.design
    link = LOSSES[line.scene.model.loss].link
    assert link is not None
    places = thresholds(line)
    pivot = float(places[np.abs(places - at[0]).argmin()]) if len(places) else sum(lens.bounds[:2]) / 2
    gap = abs(pivot - at[0]) * lens.scale[0]
    on_threshold = bool(len(places)) and THRESHOLDS.shown(line.solution) and gap <= look().px(reach)
    if not (on_curve or on_threshold):
        return None
    in_middle = abs(at[1] - 0.5) < _MIDDLE if len(places) else gap < lens.width / 6
    slides = line.scene.model.intercept and (on_threshold or in_middle)

    def theta_for(to: Point) -> Floats | None:
        if not slides and abs(to[0] - pivot) * lens.scale[0] < _NEAREST:
            return None
        x, fixed = line.across.in_model([to[0], pivot]).tolist()
        wanted = 0.0 if on_threshold else link.score(np.clip([to[1]], 1 - _SUREST, _SUREST))[0]
        change = line_change(line.scene, line.group, x, None if slides else fixed)[0]
        return scaled + design.scale(change) * float(wanted - scores_along(line, np.array(to[:1]))[0])

    return _gesture(
        line, _("Drag to slide the curve") if slides else _("Drag to change the steepness"), theta_for
    )


def _distance(lens: Lens, pieces: list[Floats], at: Point) -> float:
    """In pixels, to the nearest of these lines."""
    pixel = np.array(lens.pixel(at))
    nearest = (nearest_on(lens.pixels(*piece.T), pixel) for piece in pieces)
    return min((math.dist(each, pixel) for each in nearest), default=math.inf)


def _through(picture: FitPicture, first: Point, second: Point, rise: float) -> Floats | None:
    """The scaled θ of the straight boundary through two points. θᵀx grows by `rise` a pixel to one side."""
    model = picture.scene.model
    scale = np.array(picture.panel.lens.scale)
    across, down = np.subtract(second, first) * scale
    length = np.hypot(across, down)
    if length < _NEAREST:
        return None
    slopes = np.array([-down, across]) / length * rise * scale
    theta = np.zeros(len(_theta(picture)))
    theta[model.intercept :: model.degree][:2] = inputs_at(picture.scene, slopes)
    if model.intercept:
        theta[0] = -slopes @ first
    return picture.now.design.scale(theta)


def _turning(picture: FitPicture, at: Point, pivot: Point) -> Gesture:
    """It keeps its steepness, and each class its side."""
    lens = picture.panel.lens
    scene = picture.scene
    across, down = np.subtract(lens.pixel(at), lens.pixel(pivot))
    length = max(float(np.hypot(across, down)), 1.0)
    x, y = lens.pixel(pivot)
    rise = score_at(scene, picture.now, lens.data((x - down / length, y + across / length)))
    return _gesture(picture, _("Drag to turn the boundary"), lambda to: _through(picture, pivot, to, rise))


def _shifting(picture: FitPicture) -> Gesture:
    """By the intercept alone; without one, by the least change of θ."""
    scene = picture.scene
    scaled = _theta(picture)
    now = picture.now

    def theta_for(to: Point) -> Floats:
        terms = now.design.scaled_terms(inputs_at(scene, np.array([to])))[0]
        way = np.eye(len(terms))[0] if scene.model.intercept else terms / (terms @ terms)
        return np.asarray(scaled - way * score_at(scene, now, to))

    return _gesture(picture, _("Drag to move the boundary"), theta_for)


def _steepening(picture: FitPicture, at: Point) -> Gesture:
    scene = picture.scene
    scaled = _theta(picture)
    now = picture.now
    sure = np.copysign(SURE_SCORE, score_at(scene, now, at))

    def theta_for(to: Point) -> Floats | None:
        share = score_at(scene, now, to) / sure
        too_near = _distance(picture.panel.lens, contours(picture, now), to) < _NEAREST
        return None if share <= 0 or too_near else scaled / float(share)

    return _gesture(picture, _("Drag to change the steepness"), theta_for)


def _drawing(picture: FitPicture, at: Point) -> Gesture:
    """The classes go to the sides that cost less."""
    lens = picture.panel.lens
    cost = objective(picture.solution)
    first = at if picture.scene.model.intercept else (0.0, 0.0)

    def theta_for(to: Point) -> Floats | None:
        theta = _through(picture, first, to, SURE_SCORE / (_FIRST_WIDTH * min(lens.width, lens.height)))
        return None if theta is None else theta * -np.sign(cost.gradient(0 * theta) @ theta or -1.0)

    return _gesture(picture, _("Drag to draw a boundary"), theta_for)


def grab_boundary(picture: FitPicture, at: Point, reach: float) -> Gesture | None:
    """The middle of a boundary moves it, an end turns it, and the thin lines beside it steepen it."""
    scene = picture.scene
    lens = picture.panel.lens
    pixels = look().px(reach)
    boundary = contours(picture, picture.now)
    if _distance(lens, boundary, at) <= pixels:
        if not is_straight(scene):
            return _shifting(picture)
        if not scene.model.intercept:
            return _turning(picture, at, (0.0, 0.0))
        ends = [(x, y) for x, y in spots_on(picture, boundary, (0.1, 0.9)).tolist()]
        near, far = sorted(ends, key=lambda end: lens.distance(at, end))
        is_end = lens.distance(at, near) < 0.4 * lens.distance(at, far)
        return _turning(picture, at, far) if is_end else _shifting(picture)
    sure_lines = [piece for sign in (-1, 1) for piece in contours(picture, picture.now, sign * SURE_SCORE)]
    if _distance(lens, sure_lines, at) <= pixels / 2:
        return _steepening(picture, at)
    by_hand = not scene.view.path and len(scene.model.features) == 2
    return _drawing(picture, at) if by_hand and not boundary else None

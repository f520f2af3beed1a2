"""The 95 % band for the best line, and the wider one for a new point."""

from itertools import pairwise

import numpy as np

from ml_explorer.common.arrays import Floats, Mask
from ml_explorer.common.text import _, later
from ml_explorer.model.core.scatter import Bounds, bounds_of
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.runs import run
from ml_explorer.model.regression.uncertainty import Intervals, intervals_at, shown_bands
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture, for_each_line
from ml_explorer.ui.panels.regression.layer import Layer
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.tags import label

_NAMES = later("95 % band for the line (darker)"), later("95 % band for a new point")
_LEAST_PLACES = 49  # even a straight line's band is curved
_THINNEST_SEEN = 5  # pixels: where it is thinner, a band lies under the line
_LINE_TINT = 0.24
_POINT_TINT = 0.08
_MOST_EXTRA_ROOM = 0.4  # above and below, as a share of the points' own height
_LANDMARK_SHARE = 0.7  # of the way across the plot


def _intervals(picture: FitPicture, x: Floats) -> Intervals:
    """As heights in the plot."""
    found = intervals_at(picture.solution, picture.inputs_along(best_fit(picture.solution).design, x))
    line, new_point = found
    return Intervals(picture.up.interval(line), None if new_point is None else picture.up.interval(new_point))


def _fill(sketch: Sketch, x: Floats, ends: Floats, fill: str, edge: str) -> None:
    """Cut off just outside the view, where a high degree's band is far too tall to draw."""
    bottom, top = sketch.lens.bounds[2:]
    margin = (top - bottom) / 2
    defined = ~np.isnan(ends).any(axis=1)
    x = x[defined]
    low, high = ends[defined].clip(bottom - margin, top + margin).T
    sketch.polygon(np.append(x, x[::-1]), np.append(low, high[::-1]), fill, edge)


def _draw(sketch: Sketch, picture: FitPicture) -> list[Key]:
    tint = picture.group_colour or sketch.theme.best
    x = np.linspace(picture.x[0], picture.x[-1], max(len(picture.x), _LEAST_PLACES))
    line, new_point = _intervals(picture, x)
    if new_point is not None:
        _fill(sketch, x, new_point, faded(tint, _POINT_TINT), faded(tint, 0.35))
    _fill(sketch, x, line, faded(tint, _LINE_TINT), faded(tint, 0.35))
    return []


def _is_seen(sketch: Sketch, x: Floats, ends: Floats) -> Mask:
    """Where the band shows beside the line."""
    low, high = (sketch.lens.pixels(x, end)[:, 1] for end in ends.T)
    seen: Mask = np.abs(high - low) >= sketch.theme.px(_THINNEST_SEEN)
    return seen


def _draw_names(sketch: Sketch, picture: FitPicture) -> list[Key]:
    """Each at an edge of its band. Returns keys for those that found no room."""
    first, x = picture.lines[0], picture.label_places()
    colour = sketch.theme.muted if first.group else sketch.theme.best
    lines = list(pairwise(zip(x.tolist(), first.along(first.now, x).tolist(), strict=True)))
    keys: list[Key] = []
    for name, ends, tint in zip(_NAMES, _intervals(first, x), (0.7, 0.25), strict=True):
        if ends is None or not (seen := _is_seen(sketch, x, ends)).any():
            continue
        lower_edge = np.column_stack([x, ends[:, 0]])[seen]
        rises = ends[x.argmax(), 0] > ends[x.argmin(), 0]
        if not label(sketch, lower_edge, _(name), colour, (1 if rises else -1, -1), lines=lines):
            keys.append((_(name), faded(colour, tint), "square"))
    return keys


def _bounds(picture: FitPicture) -> Bounds | None:
    """The wider band, as far as it stays near the points. A high degree's may be of any size."""
    points = picture.panel.scatter().positions.bounds
    if points is None:
        return None
    left, right, bottom, top = points
    x = np.linspace(left, right, _LEAST_PLACES)
    bands = (_intervals(each, x) for each in picture.lines)
    widest = np.hstack([line if new_point is None else new_point for line, new_point in bands])
    room = _MOST_EXTRA_ROOM * (top - bottom)
    ends = widest.clip(bottom - room, top + room)
    return bounds_of(np.repeat(x, ends.shape[1]), ends.ravel())


def _landmarks(picture: FitPicture) -> dict[str, Point]:
    """On each band's upper edge."""
    lens = picture.panel.lens
    x = lens.data((lens.width * _LANDMARK_SHARE, 0))[0]
    bands = zip(BANDS.landmark_names, _intervals(picture.lines[0], np.array([x])), strict=True)
    return {name: (x, float(ends[0, 1])) for name, ends in bands if ends is not None}


BANDS: Layer[FitPicture] = Layer(
    for_each_line(_draw),
    lambda scene: scene.view.line and scene.view.bands,
    (shown_bands,),
    _bounds,
    _landmarks,
    ("band", "wide-band"),
)
# Drawn after the points, so as to keep off them.
BAND_NAMES = Layer(_draw_names, lambda scene: scene.view.line and scene.view.bands, (shown_bands, run))

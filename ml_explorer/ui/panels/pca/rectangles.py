"""The products of deviations as signed rectangles in the axis panel, and their mean."""

import math

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _
from ml_explorer.model.pca.products import Entry
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.plot.geometry import point_of
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.tags import Tags

_FEW = 12  # more rectangles than this are fainter, or together they would be one blot


def sign_colour(value: float) -> str:
    """As in the heat map of Σ."""
    return look().serial(1 if value < 0 else 0)


def entry_text(entry: Entry) -> str:
    """Such as "Σ₁₂ = 1.89"."""
    name = entry.symbol or (_("variance") if entry.is_variance else _("covariance"))
    return f"{name} = {short(entry.value)}"


def draw_rectangles(sketch: Sketch, entry: Entry, mean: Floats, points: Floats) -> None:
    """One for each of the (rows, 2) points, with the area of its product and the colour of its sign."""
    deviations = points - mean
    corners = mean + entry.far_corners(deviations)
    negative = entry.products(deviations) < 0
    strength = min(_FEW / max(len(points), 1), 1)
    for rows, sign in ((~negative, 1), (negative, -1)):
        fill = faded(sign_colour(sign), 0.02 + 0.12 * strength)
        edge = faded(sign_colour(sign), 0.3 + 0.5 * strength)
        sketch.boxes((points[rows, 0], points[rows, 1]), (corners[rows, 0], corners[rows, 1]), fill, edge)
    if 0 in entry.axes:  # the lines that the deviations are measured from
        sketch.vertical(mean[0], sketch.theme.muted, 1)
    if 1 in entry.axes:
        sketch.horizontal(mean[1], sketch.theme.muted, 1)
    if not entry.is_variance:
        _draw_quadrant_signs(sketch, mean)


def _draw_quadrant_signs(sketch: Sketch, mean: Floats) -> None:
    """In the corners of the view, so that the sign does not rest on colour alone."""
    left, right, bottom, top = sketch.lens.bounds
    for across, x in ((-1, left), (1, right)):
        for up, y in ((-1, bottom), (1, top)):
            sign = np.sign(x - mean[0]) * np.sign(y - mean[1])  # a zoomed view may lie in one quadrant
            inwards = (-22 * across, 20 * up)
            sketch.text((x, y), "+" if sign > 0 else "−", sign_colour(sign), 26, offset=inwards, bold=True)


def draw_mean_rectangle(sketch: Sketch, tags: Tags, entry: Entry, mean: Floats) -> None:
    """A square with the mean of the signed areas, in a quadrant of that sign."""
    side = math.sqrt(abs(entry.value))
    way = np.array([1.0, -1.0 if entry.value < 0 else 1.0])
    corners = mean + side * way * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    colour = sketch.theme.current
    sketch.polygon(corners[:, 0], corners[:, 1], faded(colour, 0.16), colour, 2.2)
    for start, end in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        tags.avoid_line(point_of(start), point_of(end))
    name = _("mean area {value}") if entry.is_variance else _("mean signed area {value}")
    text = name.format(value=short(entry.value))
    outer_side = (corners[1] + corners[2]) / 2  # across an axis, it would name a rectangle of the other sign
    tags.add(point_of(outer_side), text, colour, (1, 0))


def draw_one_product(sketch: Sketch, tags: Tags, entry: Entry, mean: Floats, point: Floats) -> None:
    """The rectangle of the point that is pointed at, with its multiplication."""
    deviation = (point - mean)[None]
    product = float(entry.products(deviation)[0])
    left, bottom = point
    right, top = mean + entry.far_corners(deviation)[0]
    colour = sign_colour(product)
    sketch.polygon([left, right, right, left], [bottom, bottom, top, top], faded(colour, 0.2), colour, 2)
    # One digit more than the product, so that multiplying what is shown gives what is shown.
    factors = [short(deviation[0, axis], 4) for axis in sorted(entry.axes)]
    first, second = (f"({text})" if text.startswith("−") else text for text in factors)
    tags.avoid_dot(point_of(point), 8)
    tags.add(point_of(point), f"{first} × {second} = {short(product, 3)}", colour, (deviation[0, 0], 0))

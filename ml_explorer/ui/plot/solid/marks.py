"""Lines, facets and dots in three dimensions."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPixmap

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.ui.kit.theme import Theme, mixed
from ml_explorer.ui.plot.cloud import Styles
from ml_explorer.ui.plot.geometry import FARTHEST_PIXEL
from ml_explorer.ui.plot.shapes import Shape, draw_shape, pen, primitives, reusable_polygon
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.solid.camera import Camera

# With no perspective, distance shows in the dots themselves: far ones are smaller and paler.
_DISTANCES = 8
_SIZES = np.linspace(0.72, 1.18, _DISTANCES).tolist()  # from the back to the front
_HAZES = np.linspace(0.55, -0.1, _DISTANCES).clip(0).tolist()
_LIGHT = np.array([-0.4, -0.6, 0.7]) / math.hypot(0.4, 0.6, 0.7)  # from the eye's upper left
_QUAD = 4  # corners


def draw_segments(
    sketch: Sketch, camera: Camera, starts: Floats, ends: Floats, colour: str, width: float = 0
) -> None:
    """Between (count, 3) points. Width 0 is a hairline."""
    if len(starts):
        first, second = camera.seen(starts), camera.seen(ends)
        sketch.segments((first[:, 0], first[:, 1]), (second[:, 0], second[:, 1]), colour, width)


def quads_of(mesh: Floats) -> Floats:
    """From a (rows + 1, columns + 1, 3) mesh to its (rows, columns, 4, 3) facets."""
    return np.stack([mesh[:-1, :-1], mesh[:-1, 1:], mesh[1:, 1:], mesh[1:, :-1]], axis=2)


def rim_of(mesh: Floats) -> Floats:
    """(count, 3): once round a grid's edge, and back to the first point."""
    return np.vstack([mesh[0], mesh[1:, -1], mesh[-1, -2::-1], mesh[-2::-1, 0]])


def normals_of(quads: Floats) -> Floats:
    """(…, 3) unit vectors, for (…, 4, 3) facets."""
    normals = np.cross(quads[..., 2, :] - quads[..., 0, :], quads[..., 3, :] - quads[..., 1, :])
    lengths = np.sqrt(np.einsum("...i,...i", normals, normals))
    units: Floats = np.nan_to_num(normals / lengths[..., None])
    return units


def shadows_of(normals: Floats) -> Floats:
    """From 0 where a facet faces the light to 1 where it faces away. The normals are as they are seen."""
    facing_the_eye = np.where(normals[..., 2] < 0, -1, 1)
    shadows: Floats = (1 - facing_the_eye * (normals @ _LIGHT)).clip(0, 1)
    return shadows


@lru_cache(1024)
def _brush(colour: str) -> QBrush:
    return QBrush(QColor(colour))


def draw_facets(sketch: Sketch, corners: Floats, counts: Sequence[int], colours: Sequence[str]) -> None:
    """Polygons that meet edge to edge, in the order given. Each takes its count of the (total, 2) pixels."""
    painter = sketch.painter
    corners = np.nan_to_num(corners).clip(-FARTHEST_PIXEL, FARTHEST_PIXEL)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # smoothed edges would show as seams
    first = 0
    for count, colour in zip(counts, colours, strict=True):
        brush = _brush(colour)
        painter.setBrush(brush)
        if sketch.figure and brush.isOpaque():  # a vector file is smoothed anyway, so cover the seams
            painter.setPen(pen(colour, 0.7))
        outline, cells = reusable_polygon(count)
        cells[:] = corners[first : first + count]
        if count > _QUAD:  # it may lie over itself
            painter.drawPolygon(outline, Qt.FillRule.WindingFill)
        else:  # naming the rule takes longer than filling a small facet
            painter.drawPolygon(outline)
        first += count
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def dot_radius(count: int, sketch: Sketch) -> float:
    """For a cloud of so many rows, at middle distance."""
    radius = 4.8 if count <= 150 else 3.6 if count <= 800 else 2.5
    room = min(sketch.lens.width, sketch.lens.height) / sketch.theme.px(380)
    return radius * min(max(room, 0.7), 1.25)


def _looks(styles: Styles, radius: float, theme: Theme) -> tuple[tuple[str, float, Shape], ...]:
    """The colour, radius and shape of each group in turn at each distance."""
    return tuple(
        (mixed(colour, theme.paper, haze), radius * size, styles.shapes[group % len(styles.shapes)])
        for group, colour in enumerate(styles.colours)
        for size, haze in zip(_SIZES, _HAZES, strict=True)
    )


@lru_cache(8)
def _stamps(colours: tuple[str, ...], shapes: tuple[Shape, ...], radius: float, theme: Theme) -> QPixmap:
    """Every look in a row of squares, so that one call can draw all groups in order of depth."""
    looks = _looks(Styles(colours, shapes), radius, theme)
    side = 2 * math.ceil(1.5 * radius * _SIZES[-1] + 1)
    image = QImage(side * len(looks), side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for place, (colour, size, shape) in enumerate(looks):
            draw_shape(painter, QPointF((place + 0.5) * side, side / 2), shape, size, colour, theme.paper)
    return QPixmap.fromImage(image)


def draw_dots(
    sketch: Sketch, camera: Camera, seen: Floats, rows: Ints, styles: Styles, radius: float
) -> None:
    """The `rows`, which are `seen` at (count, 3), from the back to the front."""
    theme = sketch.theme
    painter = sketch.painter
    order = np.argsort(seen[:, 2])
    order = order[sketch.lens.sees(seen[order], theme.px(2 * radius))]
    if not len(order):
        return
    seen = seen[order]
    # The rows seldom reach the box's corners, so the looks are spent on the middle of its depth.
    nearness = 0.5 + seen[:, 2] / (0.7 * camera.depth)
    looks = (nearness * _DISTANCES).clip(0, _DISTANCES - 1).astype(np.intp)
    if styles.groups is not None:
        looks += _DISTANCES * styles.groups[rows[order]].astype(np.intp)
    if sketch.figure:
        choices = _looks(styles, radius, theme)
        for (x, y, _near), choice in zip(seen.tolist(), looks.tolist(), strict=True):
            sketch.dots(x, y, *choices[choice])
        return
    sketch.reserve(seen[:, 0], seen[:, 1])
    ratio = painter.device().devicePixelRatioF()
    size = round(radius * theme.scale * theme.weight * ratio, 1)
    stamps = _stamps(tuple(styles.colours), tuple(styles.shapes), size, theme)
    side = stamps.height()
    fragments = np.empty((len(seen), 10))
    fragments[:, :2] = np.round(seen[:, :2] * ratio) / ratio
    fragments[:, 2] = looks * side
    fragments[:, 3:] = 0, side, side, 1 / ratio, 1 / ratio, 0, 1
    pointer, count = primitives(QPainter.PixmapFragment, fragments)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawPixmapFragments(pointer, count, stamps)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)

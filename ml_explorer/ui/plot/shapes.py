"""Marker shapes, pens, and numpy arrays in the forms that QPainter takes."""

import math
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap, QPolygonF

from ml_explorer.common.arrays import Floats

Shape = Literal["dot", "disc", "ring", "diamond", "square", "triangle", "star", "cross"]
GROUP_SHAPES: tuple[Shape, ...] = ("dot", "triangle", "square", "diamond")
_ANGLES = np.radians(np.arange(0, 360, 4))
CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])  # points on the unit circle
_CORNERS = {
    "diamond": (4, 0.0, 1.25),
    "square": (4, 0.5, 1.2),
    "triangle": (3, 0.0, 1.35),
    "star": (10, 0.0, 1.5),
}


def polygon_of(pixels: Floats) -> QPolygonF:
    polygon: QPolygonF = create_qpolygonf(len(pixels))
    if len(pixels):
        ndarray_from_qpolygonf(polygon)[:] = pixels
    return polygon


@lru_cache(256)
def reusable_polygon(count: int) -> tuple[QPolygonF, Floats]:
    """A polygon, and its (count, 2) corners to be written over. Making one is slower than filling it."""
    polygon = polygon_of(np.zeros((count, 2)))
    return polygon, ndarray_from_qpolygonf(polygon)


@lru_cache(16)
def _buffer(kind: type, fields: int, capacity: int) -> tuple[Floats, Any]:
    """A (capacity, fields) array, and Qt's pointer to it, which is slow to make."""
    array = PrimitiveArray(kind, fields)
    array.resize(capacity)
    return array.ndarray(), array.drawargs()[0]


def primitives(kind: type, values: Floats) -> tuple[Any, int]:
    """The pointer and count that QPainter takes for (count, fields) values. Good until the next call."""
    count, fields = values.shape
    cells, pointer = _buffer(kind, fields, 2 ** count.bit_length())
    cells[:count] = values
    return pointer, count


@lru_cache(64)
def _outline(shape: Shape, radius: float) -> QPolygonF:
    """Of a shape with corners, about the origin."""
    count, turn, stretch = _CORNERS[shape]
    angles = (np.arange(count) + turn) * 2 * np.pi / count
    radii = radius * stretch * np.where((np.arange(count) % 2 == 1) & (shape == "star"), 0.45, 1)
    return polygon_of(np.column_stack([radii * np.sin(angles), -radii * np.cos(angles)]))


def draw_shape(painter: QPainter, at: QPointF, shape: Shape, radius: float, colour: str, paper: str) -> None:
    painter.setPen(QPen(QColor(paper), radius / 5))
    painter.setBrush(QColor(colour))
    if shape == "disc":  # a dot without a rim
        painter.setPen(Qt.PenStyle.NoPen)
    if shape in ("ring", "cross"):
        painter.setPen(QPen(QColor(colour), max(radius / 3, 1.5)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
    if shape == "cross":
        for way in (QPointF(radius, radius), QPointF(radius, -radius)):
            painter.drawLine(at - way * 0.8, at + way * 0.8)
    elif shape in _CORNERS:
        painter.drawPolygon(_outline(shape, radius).translated(at))
    else:
        painter.drawEllipse(at, radius, radius)


@lru_cache(256)
def sprite(shape: Shape, radius: float, colour: str, paper: str) -> QPixmap:
    side = 2 * math.ceil(radius * (1.7 if shape in _CORNERS else 1.25) + 0.5)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_shape(painter, QPointF(side / 2, side / 2), shape, radius, colour, paper)
    return QPixmap.fromImage(image)


@lru_cache(256)
def pen(colour: str, width: float, dashed: bool = False) -> QPen:
    made = QPen(QColor(colour), width)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)
    made.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
    if dashed:
        made.setDashPattern([4, 2.5])
    return made

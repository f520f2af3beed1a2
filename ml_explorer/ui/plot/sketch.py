"""A pen that takes data coordinates and draws in pixels, on screen and in exported figures alike."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPaintEngine, QPainter, QPen, QPixmap, QPolygonF

from ml_explorer.common.arrays import Floats
from ml_explorer.model.scatter import Bounds
from ml_explorer.ui.plot.geometry import Lens, Point, clipped, straightened, thinned
from ml_explorer.ui.theme import faded, look
from ml_explorer.ui.widgets import one_line

Shape = Literal["dot", "ring", "diamond", "square", "triangle", "star", "cross"]
Key = tuple[str, str, Shape | Literal["line", "dash"]]  # a legend entry: text, colour, symbol
GROUP_SHAPES: tuple[Shape, ...] = ("dot", "triangle", "square", "diamond")
_WIDE_INK = 5000  # pixels of wide line that one curve may use; the rest is drawn as a hairline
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


def _primitives(kind: type, values: Floats) -> Any:
    array = PrimitiveArray(kind, values.shape[1])
    array.resize(len(values))
    array.ndarray()[:] = values
    return array


def _draw_shape(painter: QPainter, at: QPointF, shape: Shape, radius: float, colour: str, paper: str) -> None:
    painter.setPen(QPen(QColor(paper), radius / 5))
    painter.setBrush(QColor(colour))
    if shape in ("ring", "cross"):
        painter.setPen(QPen(QColor(colour), max(radius / 3, 1.5)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
    if shape == "cross":
        for way in (QPointF(radius, radius), QPointF(radius, -radius)):
            painter.drawLine(at - way * 0.8, at + way * 0.8)
    elif shape in _CORNERS:
        count, turn, stretch = _CORNERS[shape]
        angles = (np.arange(count) + turn) * 2 * np.pi / count
        radii = radius * stretch * np.where((np.arange(count) % 2 == 1) & (shape == "star"), 0.45, 1)
        painter.drawPolygon(
            polygon_of(np.column_stack([at.x() + radii * np.sin(angles), at.y() - radii * np.cos(angles)]))
        )
    else:
        painter.drawEllipse(at, radius, radius)


@lru_cache(256)
def _sprite(shape: Shape, radius: float, colour: str, paper: str) -> QPixmap:
    side = 2 * math.ceil(radius * (1.7 if shape in _CORNERS else 1.25) + 0.5)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _draw_shape(painter, QPointF(side / 2, side / 2), shape, radius, colour, paper)
    return QPixmap.fromImage(image)


class Sketch:
    """Sizes are in pixels at the theme's scale 1. Anything off the view or not finite is left out."""

    def __init__(self, painter: QPainter, lens: Lens, figure: bool = False) -> None:
        self.painter, self.lens, self.theme = painter, lens, look()
        self.figure = figure  # for export: every shape is drawn in full, and nothing for the pointer
        self._thick = self.theme.scale * self.theme.weight
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    @property
    def in_pixels(self) -> "Sketch":
        return Sketch(self.painter, Lens.of_pixels(self.lens.width, self.lens.height), self.figure)

    def _pen(self, colour: str, width: float, dashed: bool = False) -> None:
        """Width 0 is a hairline, by far the quickest."""
        pen = QPen(QColor(colour), width * self._thick or float(self.figure))
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
        if dashed:
            pen.setDashPattern([4, 2.5])
        self.painter.setPen(pen)

    def _lines(self, segments: Floats) -> None:
        if len(segments):
            array = _primitives(QLineF, segments)
            self.painter.drawLines(*array.drawargs())

    def segments(
        self,
        start: tuple[ArrayLike, ArrayLike],
        end: tuple[ArrayLike, ArrayLike],
        colour: str,
        width: float = 1,
        dashed: bool = False,
    ) -> None:
        """From (x, y) to (x, y), where each is a number or an array."""
        self._pen(colour, width, dashed)
        ends = np.broadcast_arrays(self.lens.pixels(*start), self.lens.pixels(*end))
        self._lines(clipped(np.hstack(ends), self.lens))

    def curve(self, x: ArrayLike, y: ArrayLike, colour: str, width: float = 2, dashed: bool = False) -> None:
        points = self.lens.pixels(x, y)
        self._pen(colour, width, dashed)
        if dashed and np.isfinite(points).all():  # one polyline, or the dashes would restart at every vertex
            far = 4 * max(self.lens.width, self.lens.height)
            if np.abs(points).max(initial=0) < far and np.abs(np.diff(points, axis=0)).sum() < _WIDE_INK:
                self.painter.drawPolyline(polygon_of(straightened(points)))
                return
        segments = clipped(thinned(straightened(points)), self.lens)
        ink = np.cumsum(np.hypot(*(segments[:, 2:] - segments[:, :2]).T))
        wide = max(int(np.searchsorted(ink, _WIDE_INK * (20 if self.figure else 1))), 2)
        self._lines(segments[: wide if wide >= len(segments) else wide // 2 + 1])
        if wide < len(segments):
            self._pen(colour, 0)
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.figure)
            self._lines(segments[wide // 2 + 1 :])
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def arrow(self, start: Point, end: Point, colour: str, width: float = 2, dashed: bool = False) -> None:
        tail, tip = np.array(self.lens.pixel(start)), np.array(self.lens.pixel(end))
        length = float(np.hypot(*(tip - tail)))
        if length > 1:
            head = (tip - tail) / length * min((6 + 2.5 * width) * self._thick, length)
            wing, pixels = np.array([-head[1], head[0]]) * 0.42, self.in_pixels
            neck = tip - 0.8 * head
            pixels.segments((tail[0], tail[1]), (neck[0], neck[1]), colour, width, dashed)
            corners = np.array([tip, tip - head + wing, tip - head - wing])
            pixels.polygon(corners[:, 0], corners[:, 1], colour)

    def polygon(
        self, x: ArrayLike, y: ArrayLike, fill: str = "", outline: str = "", width: float = 0
    ) -> None:
        """With an outline to hide its edge, the fill skips antialiasing."""
        points = self.lens.pixels(x, y)
        if not np.isfinite(points).all():
            return
        polygon = polygon_of(points.clip(-30_000, 30_000))
        if fill:
            self.painter.setPen(Qt.PenStyle.NoPen)
            self.painter.setBrush(QColor(fill))
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.figure or not outline)
            self.painter.drawPolygon(polygon)
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if outline:
            self._pen(outline, width)
            self.painter.setBrush(Qt.BrushStyle.NoBrush)
            self.painter.drawPolygon(polygon)

    def boxes(
        self,
        corner: tuple[ArrayLike, ArrayLike],
        opposite: tuple[ArrayLike, ArrayLike],
        fill: str = "",
        outline: str = "",
    ) -> None:
        size = np.array([self.lens.width, self.lens.height])
        first, second = (self.lens.pixels(*point).clip(-4, size + 4) for point in (corner, opposite))
        rects = np.hstack([np.minimum(first, second), np.abs(first - second)])
        rects = rects[np.isfinite(rects).all(axis=1)]
        if len(rects):
            self._pen(outline or "#00000000", 0)
            self.painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.figure)
            array = _primitives(QRectF, rects)
            self.painter.drawRects(*array.drawargs())
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def dots(
        self, x: ArrayLike, y: ArrayLike, colour: str, radius: float = 4.5, shape: Shape = "dot"
    ) -> None:
        points, radius = self.lens.pixels(x, y), radius * self._thick
        points = points[self.lens.sees(points, radius)]
        engine = self.painter.paintEngine()
        if len(points) < 4 or self.figure or engine.type() != QPaintEngine.Type.Raster:
            for px, py in points.tolist():
                _draw_shape(self.painter, QPointF(px, py), shape, radius, colour, self.theme.paper)
            return
        ratio = self.painter.device().devicePixelRatioF()
        sprite = _sprite(shape, round(radius * ratio, 1), colour, self.theme.paper)
        fragments = np.empty((len(points), 10))
        fragments[:, :2] = np.round(points * ratio) / ratio
        fragments[:, 2:] = 0, 0, sprite.width(), sprite.height(), 1 / ratio, 1 / ratio, 0, 1
        array = _primitives(QPainter.PixmapFragment, fragments)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.drawPixmapFragments(*(*array.drawargs(), sprite))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def image(self, image: QImage, bounds: Bounds) -> None:
        corners = self.lens.pixel((bounds[0], bounds[3])), self.lens.pixel((bounds[1], bounds[2]))
        if max(abs(value) for corner in corners for value in corner) < 30_000:
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            self.painter.drawImage(QRectF(QPointF(*corners[0]), QPointF(*corners[1])).normalized(), image)
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def measure(self, text: str, size: float = 12, bold: bool = False) -> float:
        """A line's width in pixels."""
        return QFontMetricsF(self.theme.font(size, bold)).horizontalAdvance(text)

    def text(
        self,
        at: Point,
        text: str,
        colour: str = "",
        size: float = 12,
        anchor: Point = (0.5, 0.5),
        offset: Point = (0, 0),
        bold: bool = False,
        plate: str = "",
        most: float | None = None,
    ) -> QRectF:
        """Plain text, nudged to stay in view. `anchor` is the spot of its box, from (0, 0) at top left, put
        at `at`; `plate` is a background colour; lines wider than `most` pixels are cut."""
        x, y = self.lens.pixel(at)
        if not (-1 <= x <= self.lens.width + 1 and -1 <= y <= self.lens.height + 1):
            return QRectF()
        font, pad = self.theme.font(size, bold), self.theme.px(4) if plate else 0
        metrics, room = QFontMetricsF(font), most or self.lens.width - 2 * pad
        lines = [metrics.elidedText(line, Qt.TextElideMode.ElideRight, room) for line in text.split("\n")]
        pitch = font.pixelSize() * 1.35
        width, height = max(map(metrics.horizontalAdvance, lines)) + 2 * pad, pitch * len(lines) + pad
        x += offset[0] * self.theme.scale - anchor[0] * width
        y += offset[1] * self.theme.scale - anchor[1] * height
        box = QRectF(
            max(min(x, self.lens.width - width), 0), max(min(y, self.lens.height - height), 0), width, height
        )
        if plate:
            self.painter.setPen(Qt.PenStyle.NoPen)
            self.painter.setBrush(QColor(plate))
            self.painter.drawRoundedRect(box, pad, pad)
        self.painter.setFont(font)
        self.painter.setPen(QColor(colour or self.theme.ink))
        for place, line in enumerate(lines):
            baseline = box.top() + pad / 2 + (place + 0.5) * pitch + metrics.capHeight() / 2
            self.painter.drawText(QPointF(box.left() + pad, baseline), line)
        return box

    def paragraph(
        self, box: QRectF, text: str, colour: str = "", size: float = 13, bold: bool = False
    ) -> float:
        """Wrapped text from the top of a box in pixels, smaller if it would not fit. Returns its height."""
        flags = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
        for share in (1, 0.92, 0.84, 0.76, 0.68):
            self.painter.setFont(self.theme.font(size * share, bold))
            height = self.painter.boundingRect(box, flags, text).height()
            if height <= box.height():
                break
        self.painter.setPen(QColor(colour or self.theme.ink))
        self.painter.drawText(box, flags, text)
        return float(height)

    def legend(self, keys: Sequence[Key], right: bool = False, bottom: bool = False) -> None:
        unit, size = self.theme.scale, 11.5
        keys = keys[: int(self.lens.height * 0.9 / (17 * unit))]
        if not keys:
            return
        texts = [one_line(text) for text, _colour, _symbol in keys]
        room = min(max(self.measure(text, size) for text in texts) + 1, self.lens.width * 0.6)
        width, height = room + 34 * unit, (17 * len(keys) + 4) * unit
        left = self.lens.width - width - 4 * unit if right else 6 * unit
        top = self.lens.height - height - 4 * unit if bottom else 2 * unit
        pixels = self.in_pixels
        self.painter.fillRect(QRectF(left, top, width, height).toRect(), QColor(faded(self.theme.paper, 0.6)))
        for place, (text, (_text, colour, symbol)) in enumerate(zip(texts, keys, strict=True)):
            y = top + (17 * place + 10.5) * unit
            if symbol == "line" or symbol == "dash":
                self._pen(colour, 2, symbol == "dash")
                self.painter.drawLine(QLineF(left + 3 * unit, y, left + 24 * unit, y))
            else:
                _draw_shape(
                    self.painter, QPointF(left + 14 * unit, y), symbol, 4.5 * unit, colour, self.theme.paper
                )
            pixels.text((left + 29 * unit, y), text, self.theme.ink, size, (0, 0.5), most=room)

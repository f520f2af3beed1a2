"""Paints marks, by the quickest means on screen and in full for an exported figure."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter

from ml_explorer.common.arrays import Floats
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.plot.geometry import FARTHEST_PIXEL, Lens, clipped, straightened, thinned
from ml_explorer.ui.plot.mark import Mark
from ml_explorer.ui.plot.shapes import Shape, draw_shape, pen, polygon_of, primitives, sprite

LINE_PITCH = 1.35  # of text, in font sizes
_WIDE_INK = 5000  # pixels of wide line that one curve may use on screen; the rest is drawn as a hairline
_WIDE_INK_IN_A_FIGURE = 100_000
_BOX_OVERHANG = 4  # pixels
_FEWEST_IN_AN_ARRAY = 16  # segments or dots; fewer are quicker without one
_BOLD_FROM = 1.4  # the thickness from which hairlines are made bolder


class Brush:
    """Takes pixels."""

    def __init__(self, painter: QPainter, lens: Lens, figure: bool) -> None:
        self._painter = painter
        self._lens = lens
        self._figure = figure
        self._theme = look()
        self.thickness = self._theme.scale * self._theme.weight  # pixels for each unit of width or radius

    @cached_property
    def density(self) -> float:
        """The screen's pixels to each of ours."""
        return self._painter.device().devicePixelRatioF()

    def paint(self, mark: Mark) -> None:
        getattr(self, mark.kind)(mark.pixels, *mark.style)

    def _smooth(self, on: bool = True) -> None:
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing, on)

    def _use_pen(self, colour: str, width: float, dashed: bool = False) -> None:
        """Width 0 is a hairline, by far the quickest."""
        self._painter.setPen(pen(colour, width * self.thickness or float(self._figure), dashed))

    def _lines(self, segments: Floats) -> None:
        if len(segments) < _FEWEST_IN_AN_ARRAY:
            self._painter.drawLines([QLineF(*segment) for segment in segments.tolist()])
        else:
            self._painter.drawLines(*primitives(QLineF, segments))

    def _strokes(self, colour: str, width: float) -> Iterator[None]:
        """Yields for each time that a line is to be drawn.

        In front of a class a hairline is too thin, and a wide line too slow. So a solid one is drawn three
        times, a pixel apart.
        """
        yield
        if not width and not self._figure and self.thickness > _BOLD_FROM and QColor(colour).alpha() == 255:
            for shift in (QPointF(1, 0), QPointF(0, 1)):
                self._painter.translate(shift)
                yield
                self._painter.translate(-shift)

    def segments(self, ends: Floats, colour: str, width: float, dashed: bool) -> None:
        self._use_pen(colour, width, dashed)
        segments = clipped(ends.reshape(-1, 4), self._lens)
        for _stroke in self._strokes(colour, width):
            self._lines(segments)

    def _segments_along(self, points: Floats) -> Floats:
        return clipped(thinned(straightened(points)), self._lens)

    def _is_short_and_near(self, points: Floats) -> bool:
        near = np.abs(points).max(initial=0) < 4 * max(self._lens.width, self._lens.height)
        return bool(near and np.abs(np.diff(points, axis=0)).sum() < _WIDE_INK)

    def curve(self, points: Floats, colour: str, width: float, dashed: bool) -> None:
        if len(points) == 2:
            self.segments(points, colour, width, dashed)
            return
        self._use_pen(colour, width, dashed)
        if dashed and self._is_short_and_near(points):  # or the dashes would restart at every vertex
            self._painter.drawPolyline(polygon_of(straightened(points)))
            return
        segments = self._segments_along(points)
        ways = segments[:, 2:] - segments[:, :2]
        ink = np.hypot(ways[:, 0], ways[:, 1]).cumsum()
        affordable = max(int(ink.searchsorted(_WIDE_INK_IN_A_FIGURE if self._figure else _WIDE_INK)), 2)
        if affordable >= len(segments):
            self._lines(segments)
            return
        wide = affordable // 2 + 1
        self._lines(segments[:wide])
        self._use_pen(colour, 0)
        self._smooth(self._figure)
        self._lines(segments[wide:])
        self._smooth()

    def polygon(self, points: Floats, fill: str, outline: str, width: float) -> None:
        polygon = polygon_of(points)
        if fill:
            self._painter.setPen(Qt.PenStyle.NoPen)
            self._painter.setBrush(QColor(fill))
            self._smooth(self._figure or not outline)  # an outline hides the jagged edge
            self._painter.drawPolygon(polygon)
            self._smooth()
        if outline:
            self._use_pen(outline, width)
            self._painter.setBrush(Qt.BrushStyle.NoBrush)
            for _stroke in self._strokes(outline, width):
                self._painter.drawPolygon(polygon)

    def boxes(self, corners: Floats, fill: str, outline: str) -> None:
        size = np.array([self._lens.width, self._lens.height])
        corners = corners.clip(-_BOX_OVERHANG, size + _BOX_OVERHANG)
        first, second = corners[:, 0], corners[:, 1]
        rects = np.hstack([np.minimum(first, second), np.abs(first - second)])
        rects = rects[np.isfinite(rects).all(axis=1)]
        if not len(rects):
            return
        self._use_pen(outline or "#00000000", 0)
        self._painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
        self._smooth(self._figure)
        if self._figure:  # a PDF would join them into one even-odd path, in which overlaps cancel
            for rect in rects.tolist():
                self._painter.drawRect(QRectF(*rect))
        else:
            self._painter.drawRects(*primitives(QRectF, rects))
        self._smooth()

    def _in_view(self, points: Floats, radius: float) -> Floats:
        if len(points) != 1:
            return points[self._lens.sees(points, radius)]
        x, y = points[0].tolist()
        seen = -radius <= x <= self._lens.width + radius and -radius <= y <= self._lens.height + radius
        return points if seen else points[:0]

    def dots(self, points: Floats, colour: str, radius: float, shape: Shape) -> None:
        painter = self._painter
        radius *= self.thickness
        points = self._in_view(points, radius)
        if self._figure:
            for x, y in points.tolist():
                draw_shape(painter, QPointF(x, y), shape, radius, colour, self._theme.paper)
            return
        ratio = self.density
        stamp = sprite(shape, round(radius * ratio, 1), colour, self._theme.paper)
        if len(points) < _FEWEST_IN_AN_ARRAY:
            side = stamp.width() / ratio
            whole = QRectF(stamp.rect())
            for x, y in points.tolist():
                left, top = (round(middle * ratio) / ratio - side / 2 for middle in (x, y))
                painter.drawPixmap(QRectF(left, top, side, side), stamp, whole)
            return
        fragments = np.empty((len(points), 10))
        fragments[:, :2] = np.round(points * ratio) / ratio
        fragments[:, 2:] = 0, 0, stamp.width(), stamp.height(), 1 / ratio, 1 / ratio, 0, 1
        pointer, count = primitives(QPainter.PixmapFragment, fragments)
        self._smooth(False)
        painter.drawPixmapFragments(pointer, count, stamp)
        self._smooth()

    def image(self, corners: Floats, image: QImage) -> None:
        first, second = corners.round(3).tolist()  # a rounding error would have Qt stretch it, slowly
        if all(abs(value) < FARTHEST_PIXEL for value in first + second):
            self._smooth(False)
            self._painter.drawImage(QRectF(QPointF(*first), QPointF(*second)).normalized(), image)
            self._smooth()

    def text(
        self, corner: Floats, size: QSizeF, lines: list[str], font: QFont, colour: str, plate: str, pad: float
    ) -> None:
        painter = self._painter
        box = QRectF(QPointF(*corner[0].tolist()), size)
        if plate:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(plate))
            painter.drawRoundedRect(box, pad, pad)
        painter.setFont(font)
        painter.setPen(QColor(colour))
        pitch = font.pixelSize() * LINE_PITCH
        baseline = box.top() + (pad + pitch + QFontMetricsF(font).capHeight()) / 2
        for place, line in enumerate(lines):
            painter.drawText(QPointF(box.left() + pad, baseline + place * pitch), line)

"""A pen that takes data coordinates and draws in pixels, on screen and in exported figures alike."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPaintEngine, QPainter, QPolygonF

from ml_explorer.common.arrays import Floats
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.plot.geometry import Lens, Point, clipped, straightened, thinned
from ml_explorer.ui.plot.legend import Key, Placement, draw_legend, draw_legend_row
from ml_explorer.ui.plot.shapes import Shape, draw_shape, pen, polygon_of, primitives, sprite

_WIDE_INK = 5000  # pixels of wide line that one curve may use; the rest is drawn as a hairline
_RIM = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])  # a lone dot matters, so all of it is kept clear
LINE_PITCH = 1.35  # of text, in font sizes
PLATE_MARGIN = 4  # pixels round a text that has a background


class Sketch:
    """Sizes are in pixels at the theme's scale 1. Anything off the view or not finite is left out."""

    def __init__(
        self, painter: QPainter, lens: Lens, figure: bool = False, placement: Placement | None = None
    ) -> None:
        self.placement = placement or Placement()
        self.painter, self.lens, self.theme = painter, lens, look()
        self.figure = figure  # for export: every shape is drawn in full, and nothing for the pointer
        self._thick = self.theme.scale * self.theme.weight
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    @property
    def in_pixels(self) -> "Sketch":
        return Sketch(
            self.painter, Lens.of_pixels(self.lens.width, self.lens.height), self.figure, self.placement
        )

    def _pen(self, colour: str, width: float, dashed: bool = False) -> None:
        """Width 0 is a hairline, by far the quickest."""
        self.painter.setPen(pen(colour, width * self._thick or float(self.figure), dashed))

    def _lines(self, segments: Floats) -> None:
        if len(segments):
            self.placement.segments.append(segments)
            array = primitives(QLineF, segments)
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
        if np.isfinite(points).all():
            self.shape(polygon_of(points.clip(-30_000, 30_000)), fill, outline, width)

    def shape(self, polygon: QPolygonF, fill: str = "", outline: str = "", width: float = 0) -> None:
        """A polygon that is already in pixels."""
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
            if self.figure:  # a PDF would join them into one even-odd path, in which overlaps cancel
                for rect in rects.tolist():
                    self.painter.drawRect(QRectF(*rect))
            else:
                array = primitives(QRectF, rects)
                self.painter.drawRects(*array.drawargs())
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def dots(
        self, x: ArrayLike, y: ArrayLike, colour: str, radius: float = 4.5, shape: Shape = "dot"
    ) -> None:
        radius *= self._thick
        if isinstance(x, float) and isinstance(y, float):
            px, py = self.lens.pixel((x, y))
            if -radius <= px <= self.lens.width + radius and -radius <= py <= self.lens.height + radius:
                draw_shape(self.painter, QPointF(px, py), shape, radius, colour, self.theme.paper)
                self.placement.dots.append((px, py) + radius * _RIM)
            return
        points = self.lens.pixels(x, y)
        points = points[self.lens.sees(points, radius)]
        self.placement.dots.append(points)
        engine = self.painter.paintEngine()
        if len(points) < 4 or self.figure or engine.type() != QPaintEngine.Type.Raster:
            for px, py in points.tolist():
                draw_shape(self.painter, QPointF(px, py), shape, radius, colour, self.theme.paper)
            return
        ratio = self.painter.device().devicePixelRatioF()
        stamp = sprite(shape, round(radius * ratio, 1), colour, self.theme.paper)
        fragments = np.empty((len(points), 10))
        fragments[:, :2] = np.round(points * ratio) / ratio
        fragments[:, 2:] = 0, 0, stamp.width(), stamp.height(), 1 / ratio, 1 / ratio, 0, 1
        array = primitives(QPainter.PixmapFragment, fragments)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.drawPixmapFragments(*array.drawargs(), stamp)  # type: ignore[call-arg]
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
        font, pad = self.theme.font(size, bold), self.theme.px(PLATE_MARGIN) if plate else 0
        metrics, room = QFontMetricsF(font), most or self.lens.width - 2 * pad
        lines = [metrics.elidedText(line, Qt.TextElideMode.ElideRight, room) for line in text.split("\n")]
        pitch = font.pixelSize() * LINE_PITCH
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
        self.placement.texts.append(box)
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

    def legend(
        self, keys: Sequence[Key], right: bool = False, bottom: bool = False, in_row: bool = False
    ) -> None:
        if in_row:
            draw_legend_row(self.painter, tuple(keys), self.lens, self.figure)
            return
        draw_legend(self.painter, tuple(keys), self.lens, self.placement, (right, bottom), self.figure)

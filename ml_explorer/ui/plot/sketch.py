"""A pen that takes data coordinates and draws in pixels, on screen and in exported figures alike."""

import re
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.plot.brush import LINE_PITCH, Brush
from ml_explorer.ui.plot.geometry import FARTHEST_PIXEL, Lens, Point
from ml_explorer.ui.plot.journey import Journey
from ml_explorer.ui.plot.legend import Key, Legend, Placement, Writing
from ml_explorer.ui.plot.mark import Kind, Mark
from ml_explorer.ui.plot.shapes import Shape

__all__ = ["LINE_PITCH", "PLATE_MARGIN", "Sketch"]

PLATE_MARGIN = 4  # pixels round a text that has a background
_RESERVED = 4  # pixels round a reserved place
_NUMBER = re.compile(r"[−-]?\d[\d.,]*")
Place = tuple[ArrayLike, ArrayLike]  # x and y, each a number or an array


def _hue(colour: str) -> str:
    """The colour without its opacity."""
    return colour[-6:]


class Sketch:
    """Sizes are in pixels at the theme's scale 1. Anything off the view or not finite is left out.

    What is drawn through these methods travels when the picture changes. What is drawn with `painter`
    itself is in its new place at once.
    """

    def __init__(
        self,
        painter: QPainter,
        lens: Lens,
        figure: bool = False,
        placement: Placement | None = None,
        journey: Journey | None = None,
    ) -> None:
        self.painter = painter
        self.lens = lens
        self.theme = look()
        self.figure = figure  # for export: every shape is drawn in full, and nothing for the pointer
        self.placement = placement or Placement()
        self.marks: list[Mark] = []  # as they were painted
        self._journey = journey
        self._on_axes = True
        self._brush = Brush(painter, lens, figure)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    @property
    def in_pixels(self) -> "Sketch":
        """The same sketch, taking pixels from the top left corner."""
        other = Sketch.__new__(Sketch)  # several times quicker than `copy`
        other.__dict__.update(self.__dict__)
        other.lens = Lens.of_pixels(self.lens.width, self.lens.height)
        other._on_axes = False
        return other

    def _put(
        self, kind: Kind, pixels: Floats, style: tuple[Any, ...], likeness: Hashable, rows: Ints | None = None
    ) -> None:
        mark = Mark(kind, pixels, style, likeness, self._on_axes, rows)
        # Labels keep clear of where things will end up, not of where they are passing.
        self.placement.ink.marks.append(mark)
        if self._journey:
            mark, opacity = self._journey.on_the_way(mark)
            self._paint_passing(mark, opacity)
        else:
            self._brush.paint(mark)
        self.marks.append(mark)

    def _paint_passing(self, mark: Mark, opacity: float) -> None:
        self.painter.setOpacity(opacity)
        self._brush.paint(mark)
        self.painter.setOpacity(1)

    def end_picture(self) -> None:
        """Paints what is left of the picture before. What is drawn later neither travels nor is kept."""
        if self._journey:
            for mark, opacity in self._journey.leaving():
                self._paint_passing(mark, opacity)
        self._journey = None
        self.marks = []

    def _pairs(self, first: Place, second: Place) -> Floats:
        """(count, 2 ends, 2) pixels."""
        starts = self.lens.pixels(*first)
        ends = self.lens.pixels(*second)
        pairs = np.empty((len(ends) if len(starts) == 1 else len(starts), 2, 2))
        pairs[:, 0] = starts
        pairs[:, 1] = ends
        return pairs

    def segments(self, start: Place, end: Place, colour: str, width: float = 1, dashed: bool = False) -> None:
        """Width 0 is a hairline, by far the quickest."""
        self._put("segments", self._pairs(start, end), (colour, width, dashed), (_hue(colour), width, dashed))

    def horizontal(self, y: ArrayLike, colour: str, width: float = 1, dashed: bool = False) -> None:
        """From edge to edge."""
        left, right = self.lens.bounds[:2]
        self.segments((left, y), (right, y), colour, width, dashed)

    def vertical(self, x: ArrayLike, colour: str, width: float = 1, dashed: bool = False) -> None:
        """From edge to edge."""
        bottom, top = self.lens.bounds[2:]
        self.segments((x, bottom), (x, top), colour, width, dashed)

    def curve(self, x: ArrayLike, y: ArrayLike, colour: str, width: float = 2, dashed: bool = False) -> None:
        self._put("curve", self.lens.pixels(x, y), (colour, width, dashed), (_hue(colour), width, dashed))

    def arrow(self, start: Point, end: Point, colour: str, width: float = 2, dashed: bool = False) -> None:
        tail = np.array(self.lens.pixel(start))
        tip = np.array(self.lens.pixel(end))
        length = float(np.hypot(*(tip - tail)))
        if length > 1:
            head = (tip - tail) / length * min((6 + 2.5 * width) * self._brush.thickness, length)
            wing = np.array([-head[1], head[0]]) * 0.42
            neck = tip - 0.8 * head
            pixels = self.in_pixels
            pixels.segments((tail[0], tail[1]), (neck[0], neck[1]), colour, width, dashed)
            corners = np.array([tip, tip - head + wing, tip - head - wing])
            pixels.polygon(corners[:, 0], corners[:, 1], colour)

    def polygon(
        self, x: ArrayLike, y: ArrayLike, fill: str = "", outline: str = "", width: float = 0
    ) -> None:
        points = self.lens.pixels(x, y)
        if np.isfinite(points).all():
            self.shape(points.clip(-FARTHEST_PIXEL, FARTHEST_PIXEL), fill, outline, width)

    def shape(self, pixels: Floats, fill: str = "", outline: str = "", width: float = 0) -> None:
        """A polygon whose (count, 2) corners are already pixels, and no farther than `FARTHEST_PIXEL`."""
        self._put("polygon", pixels, (fill, outline, width), (_hue(fill), _hue(outline)))

    def boxes(self, corner: Place, opposite: Place, fill: str = "", outline: str = "") -> None:
        self._put("boxes", self._pairs(corner, opposite), (fill, outline), (_hue(fill), _hue(outline)))

    def dots(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str,
        radius: float = 4.5,
        shape: Shape = "dot",
        rows: Ints | None = None,
    ) -> None:
        """With `rows`, ascending, each dot is followed from picture to picture as rows come and go."""
        if isinstance(x, float) and isinstance(y, float):
            points = np.array([self.lens.pixel((x, y))])
        else:
            points = self.lens.pixels(x, y)
        self._put("dots", points, (colour, radius, shape), (_hue(colour), shape, rows is None), rows)

    def reserve(self, x: ArrayLike, y: ArrayLike) -> None:
        """Keeps names off these places, where something was painted by other means."""
        mark = Mark("dots", self.lens.pixels(x, y), (self.theme.paper, _RESERVED, "dot"), None, self._on_axes)
        self.placement.ink.marks.append(mark)

    def image(self, image: QImage, bounds: Bounds) -> None:
        left, right, bottom, top = bounds
        corners = np.array([self.lens.pixel((left, top)), self.lens.pixel((right, bottom))])
        self._put("image", corners, (image,), image.cacheKey())

    def measure(self, text: str, size: float = 12, bold: bool = False) -> float:
        """A line's width in pixels."""
        return self.theme.text_width(text, size, bold)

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
        font = self.theme.font(size, bold)
        pad = self.theme.px(PLATE_MARGIN) if plate else 0
        room = most or self.lens.width - 2 * pad
        lines = text.split("\n")
        widest = max(self.measure(line, size, bold) for line in lines)
        if widest > room:
            metrics = QFontMetricsF(font)
            lines = [metrics.elidedText(line, Qt.TextElideMode.ElideRight, room) for line in lines]
            widest = max(self.measure(line, size, bold) for line in lines)
        width = widest + 2 * pad
        height = font.pixelSize() * LINE_PITCH * len(lines) + pad
        x += offset[0] * self.theme.scale - anchor[0] * width
        y += offset[1] * self.theme.scale - anchor[1] * height
        left = max(min(x, self.lens.width - width), 0)
        top = max(min(y, self.lens.height - height), 0)
        style = QSizeF(width, height), lines, font, colour or self.theme.ink, plate, pad
        # A label is the same one when only its numbers have changed.
        self._put("text", np.array([[left, top]]), style, _NUMBER.sub("#", text))
        box = QRectF(left, top, width, height)
        self.placement.ink.texts.append(box)
        return box

    def paragraph(self, box: QRectF, text: str, colour: str = "", size: float = 13) -> float:
        """Wrapped text from the top of a box in pixels, smaller if it would not fit. Returns its height."""
        flags = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
        for share in (1, 0.92, 0.84, 0.76, 0.68):
            self.painter.setFont(self.theme.font(size * share))
            height = self.painter.boundingRect(box, flags, text).height()
            if height <= box.height():
                break
        self.painter.setPen(QColor(colour or self.theme.ink))
        self.painter.drawText(box, flags, text)
        return float(height)

    def legend(self, keys: Sequence[Key], right: bool = False, bottom: bool = False) -> None:
        """Names what was drawn in each key's colour and symbol. The corner is for any that must be listed."""
        if self.placement.put_off or (self._journey and self._journey.is_reshaping):
            return  # names would look for new places in every frame, which is slow and restless
        if not keys:
            return
        pixels = self.in_pixels
        for writing, box, anchor in Legend(self.lens, self.placement).lay_out(tuple(keys), (right, bottom)):
            if anchor is not None:
                edge = np.clip(anchor, (box.left(), box.top()), (box.right(), box.bottom()))
                pixels.segments(tuple(anchor), tuple(edge), faded(writing.keys[0][1], 0.6), 0.8)
            pixels._write(writing, box)

    def _write(self, writing: Writing, box: QRectF) -> None:
        left, top = round(box.left()), round(box.top())
        if self.figure:
            writing.paint(self.painter, QPointF(left, top))
            return
        stamp = writing.stamp(self._brush.density)
        size = stamp.deviceIndependentSize()
        corners = np.array([[left, top], [left + size.width(), top + size.height()]])
        self._put("image", corners, (stamp,), stamp.cacheKey())

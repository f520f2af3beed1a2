"""A bracketed grid of texts that measures itself, with rows, columns or cells lit."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPen

from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.sketch import Sketch

# In ems.
_ROW_PITCH, _CELL_MARGIN, _NARROWEST_CELL, _BRACKET = 1.7, 0.8, 1.9, 0.3


@dataclass(frozen=True)
class Light:
    """A cell; or a whole row, a whole column or the whole matrix, where an index is left out."""

    colour: str
    row: int | None = None
    column: int | None = None
    dashed: bool = False


class MatrixFigure:
    """Positions are in pixels. `size` is a font size at the theme's scale 1, and all else grows with it."""

    def __init__(
        self, texts: Sequence[Sequence[str]], size: float = 14, room_for: Sequence[str] = ()
    ) -> None:
        """`room_for` is a row that is measured but not drawn, to keep changing columns still."""
        self.texts, self.size = texts, size
        font = look().font(size)
        metrics, self._em = QFontMetricsF(font), font.pixelSize()
        widths = [
            max(
                max(map(metrics.horizontalAdvance, column)) + _CELL_MARGIN * self._em,
                _NARROWEST_CELL * self._em,
            )
            for column in zip(*texts, room_for or texts[0], strict=True)
        ]
        self._edges = list(accumulate(widths, initial=_BRACKET * self._em))
        self._pitch = _ROW_PITCH * self._em
        self.width = self._edges[-1] + _BRACKET * self._em
        self.height = self._pitch * len(texts)

    def box(self, corner: Point, row: int | None = None, column: int | None = None) -> QRectF:
        """A cell, row or column, when the figure's top left is at `corner`."""
        left, right = (
            (self._edges[0], self._edges[-1]) if column is None else self._edges[column : column + 2]
        )
        top, height = (0, self.height) if row is None else (row * self._pitch, self._pitch)
        return QRectF(corner[0] + left, corner[1] + top, right - left, height)

    def draw(
        self,
        sketch: Sketch,
        corner: Point,
        colour: str = "",
        lights: Sequence[Light] = (),
        brackets: bool = True,
    ) -> None:
        pixels, theme = sketch.in_pixels, sketch.theme
        for light in lights:
            self._draw_light(pixels, corner, light)
        (left, top), serif = corner, 1.1 * _BRACKET * self._em
        heights = [top, top, top + self.height, top + self.height]
        for x, tip in (
            ((left, left + serif), (left + self.width, left + self.width - serif)) if brackets else ()
        ):
            pixels.curve([tip, x, x, tip], heights, theme.ink, min(max(self.size / 12, 1.1), 2))
        for row, texts in enumerate(self.texts):
            for column, text in enumerate(texts):
                middle = self.box(corner, row, column).center()
                pixels.text((middle.x(), middle.y()), text, colour, self.size)

    def _draw_light(self, sketch: Sketch, corner: Point, light: Light) -> None:
        theme, painter, inset = sketch.theme, sketch.painter, 0.1 * self._em
        pen = QPen(QColor(light.colour), 1.4 * theme.scale * theme.weight)
        pen.setStyle(Qt.PenStyle.DashLine if light.dashed else Qt.PenStyle.SolidLine)
        painter.setPen(pen)
        painter.setBrush(QColor(faded(light.colour, 0.14)))
        box = self.box(corner, light.row, light.column).adjusted(inset, inset, -inset, -inset)
        painter.drawRoundedRect(box, 2.5 * inset, 2.5 * inset)

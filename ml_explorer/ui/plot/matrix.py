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
_ROW_PITCH = 1.7
_CELL_MARGIN = 0.8
_NARROWEST_CELL = 1.9
_BRACKET = 0.3
_LIGHT_INSET = 0.1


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
        self.texts = texts
        self.size = size
        font = look().font(size)
        metrics = QFontMetricsF(font)
        em = self._em = font.pixelSize()
        columns = zip(*texts, room_for or texts[0], strict=True)
        widest_texts = [max(map(metrics.horizontalAdvance, column)) for column in columns]
        widths = [max(widest + _CELL_MARGIN * em, _NARROWEST_CELL * em) for widest in widest_texts]
        self._edges = list(accumulate(widths, initial=_BRACKET * em))  # of the columns, from the left
        self._pitch = _ROW_PITCH * em
        self.width = self._edges[-1] + _BRACKET * em
        self.height = self._pitch * len(texts)

    def box(self, corner: Point, row: int | None = None, column: int | None = None) -> QRectF:
        """A cell, row or column, counted from 0, when the figure's top left is at `corner`."""
        box = QRectF(self._edges[0], 0, self._edges[-1] - self._edges[0], self.height)
        if column is not None:
            box.setLeft(self._edges[column])
            box.setRight(self._edges[column + 1])
        if row is not None:
            box.setTop(row * self._pitch)
            box.setHeight(self._pitch)
        return box.translated(*corner)

    def draw(
        self,
        sketch: Sketch,
        corner: Point,
        colour: str = "",
        lights: Sequence[Light] = (),
        brackets: bool = True,
    ) -> None:
        """With its top left at `corner`, in pixels whatever the sketch's coordinates."""
        pixels = sketch.in_pixels
        for light in lights:
            self._draw_light(pixels, corner, light)
        if brackets:
            self._draw_brackets(pixels, corner)
        for row, texts in enumerate(self.texts):
            for column, text in enumerate(texts):
                middle = self.box(corner, row, column).center()
                pixels.text((middle.x(), middle.y()), text, colour, self.size)

    def _draw_brackets(self, sketch: Sketch, corner: Point) -> None:
        left, top = corner
        right = left + self.width
        bottom = top + self.height
        serif = 1.1 * _BRACKET * self._em
        weight = min(max(self.size / 12, 1.1), 2)
        for back, tip in ((left, left + serif), (right, right - serif)):
            sketch.curve([tip, back, back, tip], [top, top, bottom, bottom], sketch.theme.ink, weight)

    def _draw_light(self, sketch: Sketch, corner: Point, light: Light) -> None:
        theme = sketch.theme
        painter = sketch.painter
        inset = _LIGHT_INSET * self._em
        pen = QPen(QColor(light.colour), 1.4 * theme.scale * theme.weight)
        pen.setStyle(Qt.PenStyle.DashLine if light.dashed else Qt.PenStyle.SolidLine)
        painter.setPen(pen)
        painter.setBrush(QColor(faded(light.colour, 0.14)))
        box = self.box(corner, light.row, light.column).adjusted(inset, inset, -inset, -inset)
        painter.drawRoundedRect(box, 2.5 * inset, 2.5 * inset)

"""Words, formulas and figures, flowed down the pages of a PDF. Lengths are pixels, 96 to the inch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
)

from ml_explorer.files.staging import Stage
from ml_explorer.model.core.solution import Solution
from ml_explorer.ui.export.figures import Figure, Size
from ml_explorer.ui.kit.formula import draw_formula, formula_size
from ml_explorer.ui.kit.prose import Paragraph, Run, Style
from ml_explorer.ui.kit.theme import look

_GAP = 6
_BETWEEN_STEPS = 16
_FORMULA_SIZE = 15
_TALLEST_FORMULA = 90
_CODE_SIZE = 11
_RULE_PITCH = 27
_FIGURE_SIZES = {1: (900, 340), 2: (900, 340), 3: (1150, 400)}  # by the number of panels
_TWO_ROWS_OF_PANELS = (1000, 620)
_WRAPPED = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap


class Block(Protocol):
    def height(self, width: float) -> float:
        """0 for one that is empty, which is left out."""

    def draw(self, painter: QPainter, box: QRectF) -> None: ...


@dataclass(frozen=True)
class Words:
    runs: Sequence[Run]
    style: Style

    def height(self, width: float) -> float:
        return Paragraph(self.runs, self.style, width).height if any(run.text for run in self.runs) else 0

    def draw(self, painter: QPainter, box: QRectF) -> None:
        Paragraph(self.runs, self.style, box.width()).draw(painter, box.topLeft())


@dataclass(frozen=True)
class Formula:
    tex: str

    def height(self, width: float) -> float:
        room = QSizeF(width, _TALLEST_FORMULA)
        return formula_size(self.tex, _FORMULA_SIZE, room).height() if self.tex else 0

    def draw(self, painter: QPainter, box: QRectF) -> None:
        draw_formula(painter, self.tex, box, _FORMULA_SIZE)


def _code_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPixelSize(_CODE_SIZE)
    return font


@dataclass(frozen=True)
class Code:
    text: str

    def height(self, width: float) -> float:
        if not self.text:
            return 0
        room = QRectF(0, 0, width, 1e5)
        return QFontMetricsF(_code_font()).boundingRect(room, _WRAPPED, self.text.strip("\n")).height()

    def draw(self, painter: QPainter, box: QRectF) -> None:
        painter.setFont(_code_font())
        painter.setPen(QColor(look().ink))
        painter.drawText(box, _WRAPPED | Qt.TextFlag.TextDontClip, self.text.strip("\n"))


@dataclass(frozen=True)
class RuledLines:
    """To write on."""

    count: int

    def height(self, width: float) -> float:
        return self.count * _RULE_PITCH

    def draw(self, painter: QPainter, box: QRectF) -> None:
        painter.setPen(QColor(look().rule))
        for number in range(1, self.count + 1):
            level = box.top() + number * _RULE_PITCH
            painter.drawLine(QPointF(box.left(), level), QPointF(box.right(), level))


@dataclass(frozen=True)
class Picture:
    stage: Stage
    solution: Solution

    @property
    def _size(self) -> Size:
        return _FIGURE_SIZES.get(len(self.stage.scene.view.panels), _TWO_ROWS_OF_PANELS)

    def height(self, width: float) -> float:
        return width * self._size[1] / self._size[0]

    def draw(self, painter: QPainter, box: QRectF) -> None:
        with Figure(self.stage, size=self._size, solved=self.solution, theme=look()) as figure:
            figure.paint(painter, box)


class Pages:
    """Write inside `with`. The content is whole afterwards."""

    def __init__(self, title: str) -> None:
        self._buffer = QBuffer()
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self._writer = writer = QPdfWriter(self._buffer)
        letter = QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF(18, 14, 18, 14), QPageLayout.Unit.Millimeter)
        writer.setResolution(96)
        writer.setTitle(title)
        self._painter = QPainter()
        self._top = 0.0  # of the free space on the page

    def __enter__(self) -> Self:
        self._painter.begin(self._writer)
        return self

    def __exit__(self, *_error: object) -> None:
        self._painter.end()

    @property
    def content(self) -> bytes:
        return bytes(self._buffer.data().data())

    def _make_room(self, height: float) -> None:
        if self._top and self._top + height > self._writer.height():
            self._writer.newPage()
            self._top = 0

    def write(self, together: Sequence[Block]) -> None:
        """On a new page, unless they all fit on this one."""
        width = self._writer.width()
        measured = [(block, height) for block in together if (height := block.height(width))]
        if measured:
            self._make_room(sum(height + _GAP for _block, height in measured) - _GAP)
        for block, height in measured:
            self._make_room(height)
            block.draw(self._painter, QRectF(0, self._top, width, height))
            self._top += height + _GAP

    def skip(self) -> None:
        self._top += _BETWEEN_STEPS

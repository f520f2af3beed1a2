"""A small table of tinted numbers, with names along its top and down its left side."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from ml_explorer.common.arrays import Floats
from ml_explorer.ui.kit.theme import look, mixed
from ml_explorer.ui.kit.widgets import one_line
from ml_explorer.ui.panels.pca.tiles import write
from ml_explorer.ui.plot.geometry import Lens, Point
from ml_explorer.ui.plot.sketch import Sketch

_LARGEST_CELL = 130, 64
_NAME_SIZE = 14
_STRONGEST_TINT = 0.55  # ink can still be read on it
_LEAST_HEIGHT_FOR_TEXT = 10


@dataclass(frozen=True)
class NumberGrid:
    """Where the cells lie, in pixels."""

    area: QRectF
    down: int
    across: int
    names_width: float

    @classmethod
    def fit(cls, lens: Lens, row_names: Sequence[str], across: int) -> "NumberGrid":
        """As large as is useful, in the middle of the plot."""
        theme = look()
        down = len(row_names)
        widest = max(theme.text_width(name, _NAME_SIZE) for name in row_names)
        top = theme.px(24)
        names_width = min(widest + theme.px(12), lens.width / 3)
        width = min(lens.width - names_width - 4, across * theme.px(_LARGEST_CELL[0]))
        height = max(min(lens.height - top - 4, down * theme.px(_LARGEST_CELL[1])), 1)
        corner = (lens.width + names_width - width) / 2, (lens.height + top - height) / 2
        return cls(QRectF(*corner, width, height), down, across, names_width)

    def cell(self, row: int, column: int) -> QRectF:
        width, height = self.area.width() / self.across, self.area.height() / self.down
        return QRectF(self.area.left() + column * width, self.area.top() + row * height, width, height)

    def place_at(self, at: Point) -> tuple[int, int] | None:
        """The row and the column."""
        row = (at[1] - self.area.top()) / self.area.height() * self.down
        column = (at[0] - self.area.left()) / max(self.area.width(), 1) * self.across
        return (int(row), int(column)) if 0 <= row < self.down and 0 <= column < self.across else None

    @property
    def _text_size(self) -> float:
        cell = self.cell(0, 0)
        return min(max(min(0.55 * cell.height(), 0.4 * cell.width()) / look().scale, 9), 15)

    def draw_cells(
        self, sketch: Sketch, shares: Floats, texts: Sequence[Sequence[str]], colours: Sequence[str]
    ) -> None:
        """`shares`, from −1 to 1, give the tints: each column's own colour above 0, and grey below."""
        theme = sketch.theme
        size = self._text_size
        for row, (line, words) in enumerate(zip(shares.clip(-1, 1).tolist(), texts, strict=True)):
            for column, (share, text) in enumerate(zip(line, words, strict=True)):
                box = self.cell(row, column).adjusted(0.5, 0.5, -0.5, -0.5)
                blank = mixed(theme.paper, theme.rule, 0.25)
                tint = mixed(
                    blank, theme.muted if share < 0 else colours[column], _STRONGEST_TINT * abs(share)
                )
                sketch.painter.fillRect(box, QColor(tint))
                fits = sketch.measure(text, 0.8 * size) < box.width() - 2
                if text and fits and box.height() >= theme.px(_LEAST_HEIGHT_FOR_TEXT):
                    write(sketch, box, text, theme.ink, size)

    def name_row(self, sketch: Sketch, row: int, text: str, colour: str) -> None:
        cell = self.cell(row, 0)
        box = QRectF(cell.left() - self.names_width, cell.top(), self.names_width - 6, cell.height())
        if box.height() >= sketch.theme.px(_LEAST_HEIGHT_FOR_TEXT):
            write(sketch, box, one_line(text), colour, min(self._text_size + 1, _NAME_SIZE), align=1)

    def name_column(self, sketch: Sketch, column: int, text: str, colour: str, bold: bool = False) -> None:
        cell = self.cell(0, column)
        height = sketch.theme.px(22)
        box = QRectF(cell.left() + 2, cell.top() - height, cell.width() - 4, height)
        write(sketch, box, one_line(text), colour, 13, bold=bold)

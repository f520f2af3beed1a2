"""Sets equations as large as a box allows: side by side where it is wide, stacked where it is tall."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF

from ml_explorer.model.matrices.equations import Equation, Named, written
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.matrix import MatrixFigure

LARGEST_SIZE, _SMALLEST_SIZE = 52.0, 5.0
_SIGNS = {"alone": (), "sum": ("+", "="), "scalar": ("·", "="), "product": ("·", "=")}
# In ems.
_SIGN_WIDTHS = {"·": 0.8, "→": 2.0}
_SIGN_WIDTH, _GAP_ACROSS, _GAP_DOWN = 1.5, 1.8, 0.6

Room = Mapping[str, Sequence[str]]  # by matrix name, a text that each column keeps room for


def texts_of(matrix: Named) -> list[list[str]]:
    """With dots where the matrix goes on."""
    if not matrix.cells:
        return [["?"]]
    rows, columns = matrix.shape
    texts = [[*map(written, row), *["⋯"] * (columns > len(row))] for row in matrix.cells]
    return texts + [["⋮"] * len(texts[0])] * (rows > len(texts))


def label_sizes(size: float) -> tuple[float, float]:
    """Of a matrix's name and of its shape; they stay readable when the entries are small."""
    return max(0.8 * size, min(size, 12)), max(0.52 * size, min(size, 10))


def label_of(matrix: Named) -> tuple[str, str]:
    return matrix.name, "" if matrix.setting == "k" or not matrix.cells else " " + matrix.shape_text


@dataclass(frozen=True)
class Placed:
    equation: int
    operand: int | None  # None: the result
    matrix: Named
    figure: MatrixFigure
    width: float  # of the figure or its label, whichever is wider
    middle: Point = (0, 0)

    @property
    def corner(self) -> Point:
        return self.middle[0] - self.figure.width / 2, self.middle[1] - self.figure.height / 2

    def box(self, row: int | None = None, column: int | None = None) -> QRectF:
        return self.figure.box(self.corner, row, column)

    def entries(self) -> Iterator[tuple[int, int]]:
        return ((i, j) for i, row in enumerate(self.matrix.cells) for j in range(len(row)))


@dataclass(frozen=True)
class Page:
    """In pixels from its own top left corner, until it is `moved`."""

    size: float
    width: float
    height: float
    matrices: tuple[Placed, ...]
    signs: tuple[tuple[str, Point], ...]

    def moved(self, across: float, down: float) -> "Page":
        return replace(
            self,
            matrices=tuple(
                replace(m, middle=(m.middle[0] + across, m.middle[1] + down)) for m in self.matrices
            ),
            signs=tuple((sign, (x + across, y + down)) for sign, (x, y) in self.signs),
        )


def _line(equation: Equation, place: int, size: float, room: Room) -> Page:
    theme, (name_size, shape_size) = look(), label_sizes(size)
    fonts = QFontMetricsF(theme.font(name_size, True)), QFontMetricsF(theme.font(shape_size))
    matrices = [*enumerate(equation.operands), (None, equation.result)]
    figures = [
        MatrixFigure(texts_of(matrix), size, room.get(matrix.name, ())) for _operand, matrix in matrices
    ]
    tallest, above = max(figure.height for figure in figures), theme.px(1.5 * name_size)
    marks, level, x = iter(_SIGNS.get(equation.kind, ("→",))), above + tallest / 2, 0.0
    placed, signs = [], []
    for (operand, matrix), figure in zip(matrices, figures, strict=True):
        label = sum(font.horizontalAdvance(text) for font, text in zip(fonts, label_of(matrix), strict=True))
        width = max(figure.width, label)
        placed.append(Placed(place, operand, matrix, figure, width, (x + width / 2, level)))
        x += width
        if sign := next(marks, ""):
            gap = theme.px(size * _SIGN_WIDTHS.get(sign, _SIGN_WIDTH))
            signs.append((sign, (x + gap / 2, level)))
            x += gap
    return Page(size, x, above + tallest, tuple(placed), tuple(signs))


def _table(lines: Sequence[Page], across: int) -> Page:
    size = lines[0].size
    gap_across, gap_down = look().px(size * _GAP_ACROSS), look().px(size * _GAP_DOWN)
    widths = [max(line.width for line in lines[column::across]) + gap_across for column in range(across)]
    moved, top = [], 0.0
    for first in range(0, len(lines), across):
        row = lines[first : first + across]
        height = max(line.height for line in row)
        for column, line in enumerate(row):
            left = sum(widths[:column]) + (widths[column] - gap_across - line.width) / 2
            moved.append(line.moved(left, top + (height - line.height) / 2))
        top += height + gap_down
    matrices = tuple(matrix for line in moved for matrix in line.matrices)
    signs = tuple(sign for line in moved for sign in line.signs)
    return Page(size, sum(widths) - gap_across, top - gap_down, matrices, signs)


def set_page(equations: Sequence[Equation], width: float, height: float, room: Room, size: float) -> Page:
    """The largest setting that fits, with entries no larger than `size`."""

    def spare(page: Page) -> float:
        return min(width / page.width, height / page.height)

    while True:
        lines = [_line(equation, place, size, room) for place, equation in enumerate(equations)]
        page = max((_table(lines, across) for across in (1, 2, 4) if across <= len(lines)), key=spare)
        if spare(page) >= 1 or size <= _SMALLEST_SIZE:
            return page
        size = max(min(round(size * spare(page)), size - 0.5), _SMALLEST_SIZE)

"""Sets equations as large as a box allows: side by side where it is wide, stacked where it is tall."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF

from ml_explorer.model.matrices.equations import Equation, Named
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.matrix import MatrixFigure

# Font sizes of the entries, at the theme's scale 1.
_LARGEST_SIZE = 52.0
_SMALLEST_SIZE = 5.0
_COMFORTABLE_SIZE = 18.0  # below this, a lone equation may be broken before its result

_SIGNS = {"alone": (), "sum": ("+", "="), "scalar": ("·", "="), "product": ("·", "=")}
# In ems.
_SIGN_WIDTHS = {"·": 0.8, "→": 2.0}
_USUAL_SIGN_WIDTH = 1.5
_GAP_ACROSS = 1.8
_GAP_DOWN = 0.6

Room = Mapping[str, Sequence[str]]  # by matrix name, a text that each column keeps room for


def texts_of(matrix: Named) -> list[list[str]]:
    """With dots where the matrix goes on."""
    if not matrix.cells:
        return [["?"]]
    rows, columns = matrix.shape
    texts = [[matrix.text(i, j) for j in range(len(row))] for i, row in enumerate(matrix.cells)]
    if columns > len(texts[0]):
        texts = [[*row, "⋯"] for row in texts]
    if rows > len(texts):
        texts.append(["⋮"] * len(texts[0]))
    return texts


def label_sizes(size: float) -> tuple[float, float]:
    """Of a matrix's name and of its shape; they stay readable when the entries are small."""
    return max(0.8 * size, min(size, 12)), max(0.52 * size, min(size, 10))


def label_of(matrix: Named) -> tuple[str, str]:
    """Its name, and the shape that is written after it."""
    if matrix.setting == "k" or not matrix.cells:
        return matrix.title, ""
    return matrix.title, " " + matrix.shape_text


@dataclass(frozen=True)
class Placed:
    """One matrix of one equation, with its place on the page in pixels."""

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


@dataclass(frozen=True)
class Page:
    """In pixels from its own top left corner, until it is `moved`."""

    size: float  # of the entries' font
    width: float
    height: float
    matrices: tuple[Placed, ...]
    signs: tuple[tuple[str, Point], ...]
    broken: bool = False  # its one equation runs over two lines

    def moved(self, across: float, down: float) -> "Page":
        return replace(
            self,
            matrices=tuple(
                replace(m, middle=(m.middle[0] + across, m.middle[1] + down)) for m in self.matrices
            ),
            signs=tuple((sign, (x + across, y + down)) for sign, (x, y) in self.signs),
        )


def _label_width(matrix: Named, size: float) -> float:
    name, shape = label_of(matrix)
    name_size, shape_size = label_sizes(size)
    name_width = QFontMetricsF(look().font(name_size, bold=True)).horizontalAdvance(name)
    return name_width + QFontMetricsF(look().font(shape_size)).horizontalAdvance(shape)


def _line(equation: Equation, place: int, size: float, room: Room) -> Page:
    """One equation, set from left to right."""
    theme = look()
    matrices = [*enumerate(equation.operands), (None, equation.result)]
    figures = [
        MatrixFigure(texts_of(matrix), size, room.get(matrix.name, ())) for _operand, matrix in matrices
    ]
    tallest = max(figure.height for figure in figures)
    label_height = theme.px(1.5 * label_sizes(size)[0])
    level = label_height + tallest / 2
    signs_to_come = iter(_SIGNS.get(equation.kind, ("→",)))
    placed = []
    signs = []
    x = 0.0
    for (operand, matrix), figure in zip(matrices, figures, strict=True):
        width = max(figure.width, _label_width(matrix, size))
        placed.append(Placed(place, operand, matrix, figure, width, (x + width / 2, level)))
        x += width
        if sign := next(signs_to_come, ""):
            gap = theme.px(size * _SIGN_WIDTHS.get(sign, _USUAL_SIGN_WIDTH))
            signs.append((sign, (x + gap / 2, level)))
            x += gap
    return Page(size, x, label_height + tallest, tuple(placed), tuple(signs))


def _broken(line: Page) -> list[Page]:
    """An equation as two lines, of which the second begins with its last sign."""
    *operands, result = line.matrices
    *inner_signs, last_sign = line.signs
    cut = operands[-1].middle[0] + operands[-1].width / 2
    first = replace(line, width=cut, matrices=tuple(operands), signs=tuple(inner_signs))
    second = replace(line, width=line.width - cut, matrices=(result,), signs=(last_sign,))
    return [first, second.moved(-cut, 0)]


def _table(lines: Sequence[Page], across: int) -> Page:
    """The lines in rows of `across`, each centred in its cell."""
    size = lines[0].size
    gap_across = look().px(size * _GAP_ACROSS)
    gap_down = look().px(size * _GAP_DOWN)
    widths = [max(line.width for line in lines[column::across]) + gap_across for column in range(across)]
    moved = []
    top = 0.0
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


def _fitted(settings_at: Callable[[float], list[Page]], width: float, height: float, size: float) -> Page:
    """The best of the settings, at the largest font size up to `size` at which one fits."""

    def growth(page: Page) -> float:
        """The factor by which it would just fill the box."""
        return min(width / page.width, height / page.height)

    while True:
        page = max(settings_at(size), key=growth)
        if growth(page) >= 1 or size <= _SMALLEST_SIZE:
            return page
        smaller = min(round(size * growth(page)), size - 0.5)
        size = max(smaller, _SMALLEST_SIZE)


def set_page(
    equations: Sequence[Equation], width: float, height: float, room: Room, held: Page | None
) -> Page:
    """The largest setting that fits. One that is `held` by a drag keeps its form, and can only shrink."""

    def whole_lines(size: float) -> list[Page]:
        lines = [_line(equation, place, size, room) for place, equation in enumerate(equations)]
        return [_table(lines, across) for across in (1, 2, 4) if across <= len(lines)]

    def broken_line(size: float) -> list[Page]:
        halves = _broken(_line(equations[0], 0, size, room))
        return [replace(_table(halves, across=1), broken=True)]

    if held:
        return _fitted(broken_line if held.broken else whole_lines, width, height, held.size)
    page = _fitted(whole_lines, width, height, _LARGEST_SIZE)
    if page.size < _COMFORTABLE_SIZE and len(equations) == 1 and equations[0].operands:
        return max(page, _fitted(broken_line, width, height, _LARGEST_SIZE), key=lambda each: each.size)
    return page

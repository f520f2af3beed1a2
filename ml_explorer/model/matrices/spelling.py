"""Where one entry of a result comes from: the entries behind it, and its arithmetic written out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ml_explorer.common.numbers import subscript
from ml_explorer.common.text import Message
from ml_explorer.maths import exact
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.matrices.equations import Equation, Kind, Named
from ml_explorer.model.matrices.working import working
from ml_explorer.model.matrices.writing import is_rounded, written

Role = Literal["first", "second", "result", "plain"]  # where a number comes from, which gives its colour
Piece = tuple[str, Role]
Phrase = tuple[Piece, ...]  # a line may break between phrases
Region = tuple[int | None, int | None]  # row, column; None stands for all of them
Behind = tuple[tuple[Region, ...], ...]  # for each operand, the regions that make the entry

_EQUALS: Piece = (" = ", "plain")


@dataclass(frozen=True)
class Spelling:
    """One entry of a result, explained."""

    equation: int  # its place in the working
    entry: tuple[int, int]  # row and column, from 0
    behind: Behind
    words: Message
    phrases: tuple[Phrase, ...]

    @property
    def text(self) -> str:
        return "".join(text for phrase in self.phrases for text, _role in phrase)


class _Origin(NamedTuple):
    words: Message
    behind: Behind
    steps: list[Phrase]  # between the entry's symbol and its value


def symbol(matrix: Named, row: int, column: int) -> str:
    """Such as A₁₂, or (AB)₂₁."""
    name = matrix.title if len(matrix.title) == 1 else f"({matrix.title})"
    return name + "".join(map(subscript, matrix.subscripts(row, column)))


def _operand(text: str, role: Role) -> Piece:
    needs_brackets = text.startswith("−") or "/" in text
    return (f"({text})" if needs_brackets else text), role


def _pair(left: str, sign: str, right: str, lead: str = " = ") -> Phrase:
    return (lead, "plain"), _operand(left, "first"), (sign, "plain"), _operand(right, "second")


def _alone(equation: Equation, i: int, j: int) -> _Origin:
    words = Message(
        "row {row}, column {column} of {left}", row=i + 1, column=j + 1, left=equation.result.title
    )
    return _Origin(words, (), [])


def _of_sum(equation: Equation, i: int, j: int) -> _Origin:
    left, right = equation.operands
    words = Message(
        "row {row}, column {column} of {left} plus the same entry of {right}",
        row=i + 1,
        column=j + 1,
        left=left.title,
        right=right.title,
    )
    return _Origin(words, (((i, j),), ((i, j),)), [_pair(left.text(i, j), " + ", right.text(i, j))])


def _of_multiple(equation: Equation, i: int, j: int) -> _Origin:
    factor, matrix = equation.operands
    words = Message(
        "{left} times row {row}, column {column} of {right}",
        row=i + 1,
        column=j + 1,
        left=factor.title,
        right=matrix.title,
    )
    return _Origin(words, (((0, 0),), ((i, j),)), [_pair(factor.text(0, 0), "·", matrix.text(i, j))])


def _of_product(equation: Equation, i: int, j: int) -> _Origin:
    left, right = equation.operands
    names = {"left": left.title, "right": right.title, "row": i + 1, "column": j + 1}
    if right.shape[1] == 1:
        words = Message("row {row} of {left} times {right}", **names)
    else:
        words = Message("row {row} of {left} times column {column} of {right}", **names)
    steps = [
        _pair(left.text(i, n), "·", right.text(n, j), lead=" + " if n else " = ")
        for n in range(len(left.cells[i]))
    ]
    if left.shape[1] > len(steps):
        steps.append(((" + …", "plain"),))
    return _Origin(words, (((i, None),), ((None, j),)), steps)


def _of_transpose(equation: Equation, i: int, j: int) -> _Origin:
    (matrix,) = equation.operands
    words = Message("row {column} of {left} becomes column {column}", column=j + 1, left=matrix.title)
    return _Origin(words, (((j, None), (j, i)),), [(_EQUALS, (symbol(matrix, j, i), "first"))])


def _of_inverse(equation: Equation, i: int, j: int) -> _Origin:
    (matrix,) = equation.operands
    words = Message(
        "± det of {left} without row {column} and column {row}, over det {left}",
        row=i + 1,
        column=j + 1,
        left=matrix.title,
    )
    places = range(len(matrix.cells))
    minor = tuple((row, column) for row in places for column in places if row != j and column != i)
    above = written(exact.cofactor(matrix.cells, j, i), in_fractions=matrix.in_fractions)
    below = written(exact.det(matrix.cells), in_fractions=matrix.in_fractions)
    division: Phrase = (_EQUALS, _operand(above, "first"), (" ÷ ", "plain"), _operand(below, "plain"))
    return _Origin(words, (minor,), [division])


_ORIGINS: dict[Kind, Callable[[Equation, int, int], _Origin]] = {
    "alone": _alone,
    "sum": _of_sum,
    "scalar": _of_multiple,
    "product": _of_product,
    "transpose": _of_transpose,
    "inverse": _of_inverse,
}


def spell(equations: tuple[Equation, ...], place: int, row: int, column: int) -> Spelling | None:
    """Indices count from 0, and those beyond the end mean the last. None if that result is undefined."""
    place = min(place, len(equations) - 1)
    equation = equations[place]
    result = equation.result
    if not result.cells:
        return None
    row = min(row, len(result.cells) - 1)
    column = min(column, len(result.cells[0]) - 1)
    origin = _ORIGINS[equation.kind](equation, row, column)
    value = result.text(row, column)
    relation = " ≈ " if is_rounded(value, result.cells[row][column]) else " = "
    start: Phrase = ((symbol(result, row, column), "plain"),)
    end: Phrase = ((relation, "plain"), (value, "result"))
    return Spelling(place, (row, column), origin.behind, origin.words, (start, *origin.steps, end))


@part
def lit_entry(solution: Solution) -> Spelling | None:
    """If the chosen result is undefined, the first that is defined stands in."""
    settings = solution.scene.matrices
    equations = working(solution).equations
    for place in (settings.lit_equation, *range(len(equations))):
        if spelling := spell(equations, place, *settings.lit):
            return spelling
    return None

"""Where one entry of a result comes from: the entries behind it, and its arithmetic written out."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from ml_explorer.common.numbers import subscript
from ml_explorer.common.text import Message
from ml_explorer.maths import exact
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.matrices.equations import Equation, Named, written
from ml_explorer.model.matrices.working import working

Role = Literal["first", "second", "result", "plain"]
Piece = tuple[str, Role]
Region = tuple[int | None, int | None]  # row, column; None stands for all of them


@dataclass(frozen=True)
class Spelling:
    equation: int
    entry: tuple[int, int]
    behind: tuple[tuple[Region, ...], ...]  # for each operand
    words: Message
    phrases: tuple[tuple[Piece, ...], ...]  # a line may break between these

    @property
    def text(self) -> str:
        return "".join(text for phrase in self.phrases for text, _role in phrase)


def symbol(matrix: Named, row: int, column: int) -> str:
    name = matrix.name if len(matrix.name) == 1 else f"({matrix.name})"
    return name + "".join(map(subscript, matrix.subscripts(row, column)))


def _operand(value: Fraction, role: Role) -> Piece:
    text = written(value)
    return f"({text})" if value < 0 or "/" in text else text, role


def _pair(left: Fraction, sign: str, right: Fraction, lead: str = " = ") -> tuple[Piece, ...]:
    return (lead, "plain"), _operand(left, "first"), (sign, "plain"), _operand(right, "second")


def spell(equations: tuple[Equation, ...], place: int, row: int, column: int) -> Spelling | None:
    """Indices beyond the end mean the last. None if that result is undefined."""
    place = min(place, len(equations) - 1)
    equation, result = equations[place], equations[place].result
    if not result.cells:
        return None
    i, j = min(row, len(result.cells) - 1), min(column, len(result.cells[0]) - 1)
    left, right = (equation.operands or (result,))[0], (equation.operands or (result,))[-1]
    names = {"left": left.name, "right": right.name, "row": i + 1, "column": j + 1}
    behind: tuple[tuple[Region, ...], ...] = ()
    steps: list[tuple[Piece, ...]] = []
    match equation.kind:
        case "alone":
            words = Message("row {row}, column {column} of {left}", **names)
        case "sum":
            words = Message("row {row}, column {column} of {left} plus the same entry of {right}", **names)
            behind, steps = (((i, j),), ((i, j),)), [_pair(left.cells[i][j], " + ", right.cells[i][j])]
        case "scalar":
            words = Message("{left} times row {row}, column {column} of {right}", **names)
            behind, steps = (((0, 0),), ((i, j),)), [_pair(left.cells[0][0], "·", right.cells[i][j])]
        case "product":
            words = (
                Message("row {row} of {left} times {right}", **names)
                if right.shape[1] == 1
                else Message("row {row} of {left} times column {column} of {right}", **names)
            )
            behind = ((i, None),), ((None, j),)
            steps = [
                _pair(x, "·", right.cells[n][j], " + " if n else " = ") for n, x in enumerate(left.cells[i])
            ]
            if left.shape[1] > len(steps):
                steps.append(((" + …", "plain"),))
        case "transpose":
            words = Message("row {column} of {left} becomes column {column}", **names)
            behind, steps = (((j, None), (j, i)),), [((" = ", "plain"), (symbol(left, j, i), "first"))]
        case "inverse":
            words = Message("± det of {left} without row {column} and column {row}, over det {left}", **names)
            places = range(len(left.cells))
            behind = (tuple((m, n) for m in places for n in places if m != j and n != i),)
            above, below = exact.cofactor(left.cells, j, i), exact.det(left.cells)
            steps = [((" = ", "plain"), _operand(above, "first"), (" ÷ ", "plain"), _operand(below, "plain"))]
    start: tuple[Piece, ...] = ((symbol(result, i, j), "plain"),)
    end: tuple[Piece, ...] = ((" = ", "plain"), (written(result.cells[i][j]), "result"))
    return Spelling(place, (i, j), behind, words, (start, *steps, end))


@part
def lit_entry(solution: Solution) -> Spelling | None:
    """If the chosen result is undefined, the first that is defined stands in."""
    settings, equations = solution.scene.matrices, working(solution).equations
    spelled = (
        spell(equations, place, *settings.lit) for place in (settings.lit_equation, *range(len(equations)))
    )
    return next(filter(None, spelled), None)

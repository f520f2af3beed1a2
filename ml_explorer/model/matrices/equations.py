"""Named matrices and single operations on them. An operation that is undefined says why."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from ml_explorer.common.numbers import short
from ml_explorer.common.text import Message
from ml_explorer.maths import exact
from ml_explorer.maths.exact import Exact

Kind = Literal["alone", "sum", "scalar", "product", "transpose", "inverse"]


def written(value: Fraction, digits: int = 5) -> str:
    """A small fraction such as 2/3 where no decimal is exact; otherwise a decimal."""
    if 10**9 % value.denominator and max(value.denominator, abs(value.numerator)) < 1000:
        return str(value).replace("-", "−")
    # Rounded, 4.000001 would pass for exactly 4.
    rounded = short(float(value), digits)
    return short(float(value), 9) if digits > 3 and rounded == short(float(value), digits - 2) else rounded


@dataclass(frozen=True)
class Named:
    name: str
    cells: Exact = ()  # none: it is undefined
    setting: str = ""  # where it is kept, if it can be edited
    whole: tuple[int, int] | None = None  # its true shape, if `cells` is only the top left corner

    @property
    def shape(self) -> tuple[int, int]:
        return self.whole or exact.shape(self.cells)

    @property
    def shape_text(self) -> str:
        return "{}×{}".format(*self.shape) if self.cells else ""

    def subscripts(self, row: int, column: int) -> tuple[int, ...]:
        """Counted from 1. A vector has one and the scalar none."""
        if self.setting == "k":
            return ()
        return (row + 1,) if self.name.endswith(("v", "θ")) else (row + 1, column + 1)


@dataclass(frozen=True)
class Equation:
    kind: Kind
    operands: tuple[Named, ...]
    result: Named
    problem: Message | None = None  # why the result is undefined, unless an operand already is


def total(left: Named, right: Named) -> Equation:
    name = f"{left.name} + {right.name}"
    if left.shape == right.shape:
        return Equation("sum", (left, right), Named(name, exact.added(left.cells, right.cells)))
    problem = Message(
        "{name} is undefined: a sum needs equal shapes, but these are {first} and {second}.",
        name=name,
        first=left.shape_text,
        second=right.shape_text,
    )
    return Equation("sum", (left, right), Named(name), problem)


def multiple(factor: Named, matrix: Named) -> Equation:
    cells = exact.scaled(factor.cells[0][0], matrix.cells)
    return Equation("scalar", (factor, matrix), Named(factor.name + matrix.name, cells))


def product(left: Named, right: Named, name: str = "") -> Equation:
    name = name or left.name + right.name
    if not (left.cells and right.cells):
        return Equation("product", (left, right), Named(name))
    if left.shape[1] == right.shape[0]:
        return Equation("product", (left, right), Named(name, exact.multiplied(left.cells, right.cells)))
    problem = Message(
        "{name} is undefined: a row of {left} has length {across}, "
        "but a column of {right} has length {down}.",
        name=name,
        left=left.name,
        right=right.name,
        across=left.shape[1],
        down=right.shape[0],
    )
    return Equation("product", (left, right), Named(name), problem)


def transpose(matrix: Named) -> Equation:
    return Equation("transpose", (matrix,), Named(matrix.name + "ᵀ", exact.transposed(matrix.cells)))


def inverse(matrix: Named) -> Equation:
    name, (rows, columns) = matrix.name + "⁻¹", matrix.shape
    if rows != columns:
        problem = Message(
            "{name} is {shape}, so it has no inverse: only a square matrix can be undone from both sides.",
            name=matrix.name,
            shape=matrix.shape_text,
        )
    elif not exact.det(matrix.cells):
        problem = Message(
            "{name} is singular: its determinant is 0. It sends different vectors to the same place, "
            "so no matrix can undo it.",
            name=matrix.name,
        )
    else:
        return Equation("inverse", (matrix,), Named(name, exact.inverted(matrix.cells)))
    return Equation("inverse", (matrix,), Named(name), problem)

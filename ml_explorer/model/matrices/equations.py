"""Named matrices and single operations on them. An operation that is undefined says why."""

from dataclasses import dataclass
from typing import Literal

from ml_explorer.common.notation import ANY_FORM, Form, column_symbol, rewritten
from ml_explorer.common.text import Message
from ml_explorer.maths import exact
from ml_explorer.maths.exact import Exact
from ml_explorer.model.matrices.writing import with_minus, written
from ml_explorer.model.settings.matrices import Grid

Kind = Literal["alone", "sum", "scalar", "product", "transpose", "inverse"]


@dataclass(frozen=True)
class Named:
    """A matrix as it appears in an equation. Rows and columns count from 0."""

    name: str
    cells: Exact = ()  # none: it is undefined
    setting: str = ""  # where it is kept, if it can be edited …
    typed: Grid = ()  # … and its entries as they are kept there
    whole: tuple[int, int] | None = None  # its true shape, if `cells` is only the top left corner
    in_fractions: bool = False  # a fraction was typed into it, or into a matrix that it comes from
    form: Form = ANY_FORM  # of the θ in its name

    @property
    def title(self) -> str:
        """Its name in the teacher's notation. Lessons point at it by `name`."""
        return column_symbol(self.form) if self.name == "θ" else rewritten(self.name, self.form)

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, columns)"""
        return self.whole or exact.shape(self.cells)

    @property
    def shape_text(self) -> str:
        return "{}×{}".format(*self.shape) if self.cells else ""

    def subscripts(self, row: int, column: int) -> tuple[int, ...]:
        """Counted from 1. A vector has one and the scalar none."""
        if self.setting == "k":
            return ()
        is_vector = self.name.endswith(("v", "θ"))
        return (row + 1,) if is_vector else (row + 1, column + 1)

    def landmark(self, row: int, column: int) -> str:
        """What a lesson calls the entry, such as A12 or A+B21."""
        return self.name.replace(" ", "") + "".join(map(str, self.subscripts(row, column)))

    def entries(self) -> list[tuple[int, int]]:
        """The row and column of each of `cells`, in reading order."""
        return [(row, column) for row, line in enumerate(self.cells) for column in range(len(line))]

    def text(self, row: int, column: int) -> str:
        """The entry as it is shown. What was typed as a fraction stays one."""
        if not self.typed:
            return written(self.cells[row][column], in_fractions=self.in_fractions)
        entry = self.typed[row][column]
        return with_minus(entry) if isinstance(entry, str) else written(self.cells[row][column])


@dataclass(frozen=True)
class Equation:
    """One operation with its result. Of the kind "alone" there is only a matrix, held as the result."""

    kind: Kind
    operands: tuple[Named, ...]
    result: Named
    problem: Message | None = None  # why the result is undefined, unless an operand already is


def _defined(kind: Kind, operands: tuple[Named, ...], name: str, cells: Exact) -> Equation:
    in_fractions = any(operand.in_fractions for operand in operands)
    return Equation(kind, operands, Named(name, cells, in_fractions=in_fractions))


def total(left: Named, right: Named) -> Equation:
    name = f"{left.name} + {right.name}"
    if left.shape == right.shape:
        return _defined("sum", (left, right), name, exact.added(left.cells, right.cells))
    problem = Message(
        "{name} is undefined: a sum needs equal shapes, but these are {first} and {second}.",
        name=name,
        first=left.shape_text,
        second=right.shape_text,
    )
    return Equation("sum", (left, right), Named(name), problem)


def multiple(factor: Named, matrix: Named) -> Equation:
    cells = exact.scaled(factor.cells[0][0], matrix.cells)
    return _defined("scalar", (factor, matrix), factor.name + matrix.name, cells)


def product(left: Named, right: Named, name: str = "") -> Equation:
    name = name or left.name + right.name
    if not (left.cells and right.cells):
        return Equation("product", (left, right), Named(name))
    if left.shape[1] == right.shape[0]:
        return _defined("product", (left, right), name, exact.multiplied(left.cells, right.cells))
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
    return _defined("transpose", (matrix,), matrix.name + "ᵀ", exact.transposed(matrix.cells))


def inverse(matrix: Named) -> Equation:
    name = matrix.name + "⁻¹"
    rows, columns = matrix.shape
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
        return _defined("inverse", (matrix,), name, exact.inverted(matrix.cells))
    return Equation("inverse", (matrix,), Named(name), problem)

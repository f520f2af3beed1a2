"""Figures of the matrices workspace."""

from functools import partial

from ml_explorer.maths import exact
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Fact
from ml_explorer.model.matrices.working import determinant, named, working
from ml_explorer.model.settings.matrices import LONGEST_SIDE


def _result_entry(row: int, column: int, solution: Solution) -> float | None:
    """Of the operation's first result."""
    cells = working(solution).equations[0].result.cells
    return float(cells[row][column]) if row < len(cells) and column < len(cells[row]) else None


def _result_side(axis: int, solution: Solution) -> int | None:
    """The first result's number of rows (axis 0) or columns (axis 1)."""
    worked = working(solution)
    return None if worked.problem else worked.equations[0].result.shape[axis]


def _sides_equal(solution: Solution) -> int | None:
    equal = working(solution).equal
    return None if equal is None else int(equal)


def _is_identity(solution: Solution) -> int:
    cells = named(solution.scene.matrices, "a").cells
    return int(cells == exact.identity(len(cells)))


FACTS: dict[str, Fact] = {
    "a_rows": lambda s: len(s.scene.matrices.a),
    "a_columns": lambda s: len(s.scene.matrices.a[0]),
    "a_is_identity": _is_identity,
    "v_length": lambda s: len(s.scene.matrices.v),
    "determinant": lambda s: float(determinant(s)),
    "defined": lambda s: int(working(s).problem is None),
    "sides_equal": _sides_equal,
    "result_rows": partial(_result_side, 0),
    "result_columns": partial(_result_side, 1),
    **{
        f"result{row + 1}{column + 1}": partial(_result_entry, row, column)
        for row in range(LONGEST_SIDE)
        for column in range(LONGEST_SIDE)
    },
}

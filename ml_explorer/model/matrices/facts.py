"""Figures of the matrices workspace."""

from functools import partial

from ml_explorer.maths import exact
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Fact
from ml_explorer.model.matrices.working import determinant, named, working


def _result_entry(row: int, column: int, solution: Solution) -> float | None:
    """Of the operation's first result."""
    cells = working(solution).equations[0].result.cells
    return float(cells[row][column]) if row < len(cells) and column < len(cells[row]) else None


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
    "sides_equal": lambda s: None if (equal := working(s).equal) is None else int(equal),
    "result_rows": lambda s: working(s).equations[0].result.shape[0] if not working(s).problem else None,
    "result_columns": lambda s: working(s).equations[0].result.shape[1] if not working(s).problem else None,
    **{f"result{i + 1}{j + 1}": partial(_result_entry, i, j) for i in range(2) for j in range(2)},
}

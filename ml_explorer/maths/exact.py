"""Small matrices in exact fractions, so that "equal" and "singular" need no tolerance."""

from collections.abc import Iterable
from fractions import Fraction

Exact = tuple[tuple[Fraction, ...], ...]  # row by row


def decimal(value: float) -> Fraction:
    """The number as it was typed: 0.1 is one tenth, not the float nearest to it."""
    return Fraction(str(value))


def exact(rows: Iterable[Iterable[float]]) -> Exact:
    return tuple(tuple(map(decimal, row)) for row in rows)


def shape(matrix: Exact) -> tuple[int, int]:
    return len(matrix), len(matrix[0])


def identity(size: int) -> Exact:
    return tuple(tuple(Fraction(i == j) for j in range(size)) for i in range(size))


def transposed(matrix: Exact) -> Exact:
    return tuple(zip(*matrix, strict=True))


def added(left: Exact, right: Exact) -> Exact:
    return tuple(tuple(x + y for x, y in zip(*rows, strict=True)) for rows in zip(left, right, strict=True))


def scaled(factor: Fraction, matrix: Exact) -> Exact:
    return tuple(tuple(factor * entry for entry in row) for row in matrix)


def multiplied(left: Exact, right: Exact) -> Exact:
    columns = transposed(right)
    return tuple(
        tuple(sum((x * y for x, y in zip(row, column, strict=True)), Fraction()) for column in columns)
        for row in left
    )


def cofactor(matrix: Exact, row: int, column: int) -> Fraction:
    """The determinant of what is left without this row and column, with a chessboard's sign."""
    rest = det(tuple(line[:column] + line[column + 1 :] for i, line in enumerate(matrix) if i != row))
    return -rest if (row + column) % 2 else rest


def det(matrix: Exact) -> Fraction:
    """By expansion along the first row, which suits only a few rows."""
    if not matrix:
        return Fraction(1)
    return sum((entry * cofactor(matrix, 0, j) for j, entry in enumerate(matrix[0])), Fraction())


def inverted(matrix: Exact) -> Exact:
    """The matrix must be square and not singular."""
    places = range(len(matrix))
    return scaled(1 / det(matrix), tuple(tuple(cofactor(matrix, j, i) for j in places) for i in places))

"""Small matrices in exact fractions, so that "equal" and "singular" need no tolerance.

A matrix is a tuple of rows, and rows and columns count from 0. Shapes must suit the operation.
"""

from collections.abc import Iterable
from fractions import Fraction

Exact = tuple[tuple[Fraction, ...], ...]


def as_typed(value: float | str) -> Fraction:
    """0.1 is one tenth, not the float nearest to it, and "1/3" is one third."""
    return Fraction(str(value))


def exact(rows: Iterable[Iterable[float | str]]) -> Exact:
    """A matrix with each entry `as_typed`."""
    return tuple(tuple(map(as_typed, row)) for row in rows)


def shape(matrix: Exact) -> tuple[int, int]:
    """(rows, columns)"""
    return len(matrix), len(matrix[0])


def identity(size: int) -> Exact:
    places = range(size)
    return tuple(tuple(Fraction(1 if row == column else 0) for column in places) for row in places)


def transposed(matrix: Exact) -> Exact:
    return tuple(zip(*matrix, strict=True))


def added(left: Exact, right: Exact) -> Exact:
    row_pairs = zip(left, right, strict=True)
    return tuple(tuple(x + y for x, y in zip(*rows, strict=True)) for rows in row_pairs)


def scaled(factor: Fraction, matrix: Exact) -> Exact:
    return tuple(tuple(factor * entry for entry in row) for row in matrix)


def _dot(row: Iterable[Fraction], column: Iterable[Fraction]) -> Fraction:
    return sum((x * y for x, y in zip(row, column, strict=True)), Fraction(0))


def multiplied(left: Exact, right: Exact) -> Exact:
    """(m, n) times (n, p) gives (m, p)."""
    columns = transposed(right)
    return tuple(tuple(_dot(row, column) for column in columns) for row in left)


def cofactor(matrix: Exact, row: int, column: int) -> Fraction:
    """The determinant of what is left without this row and column, with a chessboard's sign."""
    other_rows = matrix[:row] + matrix[row + 1 :]
    minor = det(tuple(line[:column] + line[column + 1 :] for line in other_rows))
    return -minor if (row + column) % 2 else minor


def det(matrix: Exact) -> Fraction:
    """Of a square matrix, by elimination. That of a matrix with no rows is 1."""
    rows = list(matrix)
    product = Fraction(1)
    while rows:
        place = next((place for place, row in enumerate(rows) if row[0]), None)
        if place is None:
            return Fraction(0)
        pivot, *rest_of_pivot_row = rows.pop(place)
        product *= -pivot if place % 2 else pivot  # it passes `place` rows on its way to the top
        rows = [
            tuple(x - row[0] / pivot * y for x, y in zip(row[1:], rest_of_pivot_row, strict=True))
            for row in rows
        ]
    return product


def inverted(matrix: Exact) -> Exact:
    """The matrix must be square and not singular."""
    places = range(len(matrix))
    cofactors = tuple(tuple(cofactor(matrix, row, column) for column in places) for row in places)
    return scaled(1 / det(matrix), transposed(cofactors))

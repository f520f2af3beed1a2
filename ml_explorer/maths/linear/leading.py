"""The largest few singular values of a matrix, without the cost of all the others.

scipy's `eigsh` would not do here. It follows one vector, and so can miss the second of two equal values;
and importing it takes several times as long as the usual solve.
"""

import math
from collections.abc import Iterator
from functools import reduce

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import EPSILON, Floats, generator
from ml_explorer.maths.linear.decompositions import eigenpairs, gram
from ml_explorer.maths.linear.rows import BLOCK_CELLS

_SIDE_FOR_EACH_VALUE = 80  # iterating pays for up to one value in this many
_SIDE_FOR_EACH_PRODUCT = 50  # AᵀA costs about as much as one Aᵀ(AV) for every so many columns of A
_TOLERANCE = 1e-13  # on each residual, as a share of its eigenvalue
_MOST_ROUNDS = 1000
# Directions in the search space, for each value that is wanted: the most, and those kept at a restart.
_MOST_DIRECTIONS, _KEPT_DIRECTIONS = 20, 8
_FEWEST_BLOCK_ROWS = 16


class _Squared:
    """Multiplies by AᵀA. It forms that matrix only once going without has cost as much as forming it."""

    def __init__(self, tall: Floats) -> None:
        self._tall = tall
        self._gram: Floats | None = None
        self._products_left = tall.shape[1] // _SIDE_FOR_EACH_PRODUCT

    def times(self, vectors: Floats) -> Floats:
        """Vectors are rows, here and in the result."""
        if self._products_left:
            self._products_left -= 1
            return reduce(np.add, (vectors @ block.T @ block for block in _blocks(self._tall)))
        if self._gram is None:
            self._gram = gram(self._tall)
        return _times_rows(vectors, self._gram)


def _blocks(matrix: Floats) -> Iterator[Floats]:
    """Its rows, as many at a time as stay in the processor's cache."""
    height = max(BLOCK_CELLS // matrix.shape[1], _FEWEST_BLOCK_ROWS)
    for first in range(0, len(matrix), height):
        progress.report()
        yield matrix[first : first + height]


def _times_rows(vectors: Floats, matrix: Floats) -> Floats:
    return np.hstack([vectors @ block.T for block in _blocks(matrix)])


def _new_directions(vectors: Floats, known: Floats) -> Floats:
    """The rows of `vectors`, made orthonormal to each other and to those of `known`."""
    for _twice in range(2):  # once is not enough where little is left of a vector
        vectors = np.linalg.qr((vectors - (vectors @ known.T) @ known).T)[0].T
    return np.ascontiguousarray(vectors)


def _by_lanczos(tall: Floats, count: int) -> Floats | None:
    """(count, columns): the leading eigenvectors of tallᵀ · tall, or None if they do not settle.

    This is the block method with thick restarts. Each round multiplies the newest directions of a search
    space by the matrix, and takes from the result the next ones.
    """
    squared = _Squared(tall)
    space = images = np.empty((0, tall.shape[1]))  # orthonormal rows, and those times tallᵀ · tall
    new = _new_directions(generator("lanczos").normal(size=(count, tall.shape[1])), space)
    for _round in range(_MOST_ROUNDS):
        new_images = squared.times(new)
        space = np.vstack([space, new])
        images = np.vstack([images, new_images])
        values, mixes = eigenpairs(space @ images.T)
        new = _new_directions(new_images, space)
        # Only the newest directions' images lead out of the space, so they alone leave a residual.
        residuals = mixes[:count, -count:] @ (new_images @ new.T)
        sizes = np.maximum(values[:count], EPSILON * values[0])
        worst = float(np.linalg.norm(residuals / sizes[:, None], axis=1).max())
        if worst <= _TOLERANCE:
            return mixes[:count] @ space
        progress.report(math.log(min(worst, 1)) / math.log(_TOLERANCE))  # the share of the digits
        if len(space) >= _MOST_DIRECTIONS * count:
            kept = mixes[: _KEPT_DIRECTIONS * count]
            space, images = kept @ space, kept @ images
    return None


def leading_singular(matrix: Floats, count: int) -> tuple[Floats, Floats]:
    """The largest `count` singular values, squared, and their right vectors as rows.

    The work is done on the smaller of AᵀA and AAᵀ, so each square carries the rounding of the largest.
    """
    wide = matrix.shape[1] > len(matrix)
    tall = matrix.T if wide else matrix
    few = count * _SIDE_FOR_EACH_VALUE <= tall.shape[1]
    vectors = _by_lanczos(tall, count) if few else None
    if vectors is None:
        vectors = eigenpairs(gram(tall))[1][:count]
    images = _times_rows(vectors, tall)
    squares = np.einsum("ij,ij->i", images, images)
    order = np.argsort(-squares, kind="stable")  # rounding may have swapped two that are equal
    right = images / np.sqrt(squares)[:, None] if wide else vectors
    return squares[order], right[order]

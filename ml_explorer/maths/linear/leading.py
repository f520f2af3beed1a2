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
from ml_explorer.maths.linear.decompositions import eigenpairs, gram, product

_SIDE_FOR_EACH_VALUE = 80  # iterating pays for up to one value in this many
_SIDE_FOR_EACH_PRODUCT = 35  # AᵀA costs about as much as one Aᵀ(AV) for every so many columns of A
_TOLERANCE = 1e-13  # on each residual, as a share of its eigenvalue
_MOST_ROUNDS = 1000
# Directions in the search space, for each value that is wanted: the most, and those kept at a restart.
_MOST_DIRECTIONS = 20
_KEPT_DIRECTIONS = 8
_BLOCK_CELLS = 1 << 18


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
            return reduce(
                np.add, (_each_times(_each_times(vectors, rows.T), rows) for rows in self._blocks())
            )
        if self._gram is None:
            self._gram = gram(self._tall)
        return _each_times(vectors, self._gram)

    def _blocks(self) -> Iterator[Floats]:
        """If A lies row by row, as many rows at a time as stay in the cache for the second product."""
        tall = self._tall
        height = max(_BLOCK_CELLS // tall.shape[1], 1) if tall.flags.c_contiguous else len(tall)
        for first in range(0, len(tall), height):
            progress.report()
            yield tall[first : first + height]


def _each_times(vectors: Floats, matrix: Floats) -> Floats:
    """vectors · matrix, a vector at a time. For so few, that is twice as quick: BLAS copies nothing."""
    return (vectors[:, None] @ matrix)[:, 0]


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
            space = kept @ space
            images = kept @ images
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
    images = _each_times(vectors, tall.T) if few else product(vectors, tall.T)
    squares = np.einsum("ij,ij->i", images, images)
    order = np.argsort(-squares, kind="stable")  # rounding may have swapped two that are equal
    right = images / np.sqrt(squares)[:, None] if wide else vectors
    return squares[order], right[order]

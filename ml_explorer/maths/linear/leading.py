"""The largest few singular values of a matrix, without the cost of all the others.

scipy's `eigsh` would not do here. It follows one vector, and so can miss the second of two equal values;
and importing it takes several times as long as the usual solve.
"""

import math

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import EPSILON, Floats, generator
from ml_explorer.common.lazy import cached_property
from ml_explorer.maths.linear.centred import Centred, each_times
from ml_explorer.maths.linear.decompositions import eigenpairs, gram, product

_SIDE_FOR_EACH_VALUE = 80  # iterating pays for up to one value in this many
_SIDE_FOR_EACH_PRODUCT = 35  # AᵀA costs about as much as one Aᵀ(AV) for every so many columns of A
_TOLERANCE = 1e-13  # on each residual, as a share of its eigenvalue
_MOST_ROUNDS = 1000
# Directions in the search space, for each value that is wanted: the most, and those kept at a restart.
_MOST_DIRECTIONS = 20
_KEPT_DIRECTIONS = 8


class _Squared:
    """The smaller of AᵀA and AAᵀ. It is formed only once going without has cost as much as forming it."""

    def __init__(self, matrix: Centred) -> None:
        rows, columns = matrix.cells.shape
        self.wide = columns > rows
        self.side = min(rows, columns)
        self._matrix = matrix
        self._products_left = self.side // _SIDE_FOR_EACH_PRODUCT

    @property
    def tall(self) -> Floats:
        """A or Aᵀ."""
        return self._matrix.whole.T if self.wide else self._matrix.whole

    @cached_property
    def whole(self) -> Floats:
        return gram(self.tall)

    def times(self, vectors: Floats) -> Floats:
        """Vectors are rows, here and in the result."""
        matrix = self._matrix
        if not self._products_left:
            return each_times(vectors, self.whole)
        self._products_left -= 1
        return matrix.across(matrix.down(vectors)) if self.wide else matrix.across_and_down(vectors)


def _new_directions(vectors: Floats, known: Floats) -> Floats:
    """The rows of `vectors`, made orthonormal to each other and to those of `known`."""
    for _twice in range(2):  # once is not enough where little is left of a vector
        vectors = np.linalg.qr((vectors - (vectors @ known.T) @ known).T)[0].T
    return np.ascontiguousarray(vectors)


def _by_lanczos(squared: _Squared, count: int) -> Floats | None:
    """(count, side): the leading eigenvectors, or None if they do not settle.

    This is the block method with thick restarts. Each round multiplies the newest directions of a search
    space by the matrix, and takes from the result the next ones.
    """
    space = images = np.empty((0, squared.side))  # orthonormal rows, and those times the matrix
    new = _new_directions(generator("lanczos").normal(size=(count, squared.side)), space)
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
            return np.asarray(mixes[:count] @ space)
        progress.report(math.log(min(worst, 1)) / math.log(_TOLERANCE))  # the share of the digits
        if len(space) >= _MOST_DIRECTIONS * count:
            kept = mixes[: _KEPT_DIRECTIONS * count]
            space = kept @ space
            images = kept @ images
    return None


def leading_singular(matrix: Centred, count: int) -> tuple[Floats, Floats]:
    """The largest `count` singular values, squared, and their right vectors as rows.

    The work is done on the smaller of AᵀA and AAᵀ, so each square carries the rounding of the largest.
    """
    squared = _Squared(matrix)
    few = count * _SIDE_FOR_EACH_VALUE <= squared.side
    vectors = _by_lanczos(squared, count) if few else None
    if vectors is None:
        vectors = eigenpairs(squared.whole)[1][:count]
        images = product(vectors, squared.tall.T)
    else:
        images = matrix.down(vectors) if squared.wide else matrix.across(vectors)
    squares = np.einsum("ij,ij->i", images, images)
    order = np.argsort(-squares, kind="stable")  # rounding may have swapped two that are equal
    right = images / np.sqrt(squares)[:, None] if squared.wide else vectors
    return squares[order], right[order]

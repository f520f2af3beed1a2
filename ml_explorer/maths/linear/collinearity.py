"""Columns that the others nearly, but not quite, reproduce."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.maths.linear.decompositions import interruptibly, triangle
from ml_explorer.maths.linear.summary import lengths

# A column takes part in another's dependence if its standardised weight there is at least this share of
# the heaviest.
_LEAST_WEIGHT = 0.1


@dataclass(frozen=True, eq=False)
class Collinearity:
    # (columns,): the variance inflation factor 1/(1 − R²), with R² from fitting a column to the others.
    inflation: Floats
    _root: Floats  # root · rootᵀ is the inverse of the correlation matrix

    def partners(self, column: int) -> Ints:
        """This column and those that nearly reproduce it, ascending."""
        weights = self._root @ self._root[column] / self.inflation[column]
        sizes = np.abs(weights)
        heaviest = np.delete(sizes, column).max()
        return np.flatnonzero(sizes >= _LEAST_WEIGHT * min(heaviest, 1))


def collinearity(columns: Floats) -> Collinearity:
    """`columns` is (k, n) with independent columns: the data itself, or any factor with its products."""
    root: Floats = np.asarray(interruptibly(np.linalg.inv, triangle(columns / lengths(columns))), np.float64)
    return Collinearity(np.square(root).sum(axis=1), root)

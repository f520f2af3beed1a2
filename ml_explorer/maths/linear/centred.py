"""A matrix whose columns are centred and scaled only within its products, which spares a copy of it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats, Mask
from ml_explorer.common.lazy import cached_property

_BLOCK_CELLS = 1 << 20  # few enough to stay in the cache, and enough for BLAS to use all cores


def each_times(vectors: Floats, matrix: Floats) -> Floats:
    """vectors · matrix, a vector at a time. For so few, that is twice as quick: BLAS copies nothing."""
    return (vectors[:, None] @ matrix)[:, 0]


@dataclass(frozen=True, eq=False)
class Centred:
    """A = (cells − offsets) / scale. Vectors are rows, in arguments and in results."""

    cells: Floats  # (rows, columns)
    offsets: Floats  # (columns,); not far beyond the cells' spread, or the products lose digits
    scale: Floats  # (columns,)

    @cached_property
    def whole(self) -> Floats:
        matrix: Floats = self.cells - self.offsets
        matrix /= self.scale
        return matrix

    def only(self, columns: Mask) -> Self:
        return type(self)(self.cells[:, columns], self.offsets[columns], self.scale[columns])

    def across(self, vectors: Floats) -> Floats:
        """(k, rows): A times each of (k, columns) vectors."""
        scaled = vectors / self.scale
        products: Floats = each_times(scaled, self.cells.T) - (scaled @ self.offsets)[:, None]
        return products

    def down(self, vectors: Floats) -> Floats:
        """(k, columns): Aᵀ times each of (k, rows) vectors."""
        sums = vectors.sum(axis=1, keepdims=True)
        products: Floats = (each_times(vectors, self.cells) - sums * self.offsets) / self.scale
        return products

    def across_and_down(self, vectors: Floats) -> Floats:
        """AᵀA times each vector. If the cells lie row by row, both products share one read of them."""
        rows, columns = self.cells.shape
        height = max(_BLOCK_CELLS // columns, 1) if self.cells.flags.c_contiguous else rows
        products = np.zeros_like(vectors)
        for first in range(0, rows, height):
            progress.report()
            block = Centred(self.cells[first : first + height], self.offsets, self.scale)
            products += block.down(block.across(vectors))
        return products

"""What PCA needs of some rows: their mean, and how they deviate from it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.maths.linear.basis import Basis
from ml_explorer.maths.linear.rows import Rows
from ml_explorer.maths.linear.summary import Summary, lengths, unreduced

_MOST_SHARE_OF_MEAN = 0.999  # in a column's sum of squares. Taking it out then costs three digits at most


@dataclass(frozen=True, eq=False)
class Deviations:
    """`cells − offsets` is the centred rows in the data's units, or any matrix with the same products."""

    count: int
    basis: Basis  # it takes a value near the mean off each column, exactly
    rest_of_mean: Floats  # (columns,), in the basis's units
    cells: Floats  # (any, columns)
    offsets: Floats  # (columns,)
    lengths: Floats  # (columns,): of the centred columns; exactly 0 for a constant one

    @classmethod
    def summarised(cls, summary: Summary) -> Self:
        factor = summary.factor
        exponents = summary.basis.exponents
        cells = np.ldexp(factor[1:, 1:], exponents) if exponents.any() else factor[1:, 1:]
        rest_of_mean = factor[0, 1:] / factor[0, 0]
        return cls(
            summary.count, summary.basis, rest_of_mean, cells, np.zeros(len(exponents)), lengths(cells)
        )

    @classmethod
    def of_rows(cls, rows: Rows, basis: Basis) -> Self:
        """Without a QR. Where the table can serve as it lies, without a copy either."""
        cells, *other_parts = rows.parts
        if not other_parts and rows.keep is None and cells.flags.forc and basis.only_shifts:
            mean = np.ones(rows.count) @ cells / rows.count
            uncentred = lengths(cells)
            of_mean = np.square(mean * rows.count**0.5 / np.where(uncentred > 0, uncentred, 1))
            if of_mean.max() <= _MOST_SHARE_OF_MEAN:
                centred = uncentred * np.sqrt(1 - of_mean)
                return cls(rows.count, basis, mean - basis.nodes[:, 0], cells, mean, centred)
        return cls.summarised(unreduced(rows, basis))

    @property
    def mean(self) -> Floats:
        """(columns,), in the data's units."""
        return self.basis.inputs_at(self.rest_of_mean)

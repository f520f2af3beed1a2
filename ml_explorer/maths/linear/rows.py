"""Rows of a table, walked in blocks that fit the processor's cache."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats, Mask, spread
from ml_explorer.common.lazy import cached_property
from ml_explorer.maths.linear.basis import Basis
from ml_explorer.maths.linear.decompositions import product

BLOCK_CELLS = 1 << 16
_HARMLESS_OFFSET_RATIO = 100  # it costs two digits
_MOST_UNSHIFTED_PARTS = 5
_SPREAD_ROWS = 15  # that a column's spread is judged from
_PRODUCT_WORK = 64 * BLOCK_CELLS  # multiplications at a time: enough for BLAS to use all cores
_FEWEST_PRODUCT_ROWS = 2048


@dataclass(frozen=True, eq=False)
class Rows:
    parts: list[Floats]  # 2-D arrays that lie side by side, in any memory order
    keep: Mask | None = None  # None: every row

    @cached_property
    def count(self) -> int:
        return len(self.parts[0]) if self.keep is None else int(np.count_nonzero(self.keep))

    @property
    def by_rows(self) -> bool:
        """Whether a copy should lie row by row: transposing wide rows costs more than the arithmetic."""
        widest = max(self.parts, key=lambda part: part.shape[1])
        return widest.shape[1] > 16 and abs(widest.strides[1]) < abs(widest.strides[0])

    def sample(self, most: int) -> Floats:
        rows = spread(len(self.parts[0]), most)
        if self.keep is not None:
            rows = rows[self.keep[rows]]
            if 4 * len(rows) < most:
                rows = np.flatnonzero(self.keep)[spread(self.count, most)]
        return np.hstack([part[rows] for part in self.parts])

    def offset_ratio(self, basis: Basis) -> float:
        """How many times its spread the worst column lies from 0.

        Rounding grows by this factor in a product that is taken before the nodes are subtracted.
        It is infinite where that cannot be done, or would not pay.
        """
        cells = len(self.parts[0]) * basis.layout.variables
        if not basis.only_shifts or len(self.parts) > _MOST_UNSHIFTED_PARTS or cells < BLOCK_CELLS:
            return np.inf
        nodes = basis.nodes[:, 0]
        spreads = np.sort(np.abs(self.sample(_SPREAD_ROWS) - nodes), axis=0)
        typical = spreads[len(spreads) // 2]  # a row with a gap sorts last
        with np.errstate(all="ignore"):
            return float(np.where(nodes == 0, 0, np.abs(nodes) / typical).max())

    def slices(self, height: int) -> Iterator[slice]:
        total = len(self.parts[0])
        for first in range(0, total, height):
            progress.report(first / total)
            yield slice(first, min(first + height, total))

    def kept(self, height: int) -> Iterator[Floats]:
        """The kept rows, as fresh arrays."""
        for rows in self.slices(height):
            block = np.hstack([part[rows] for part in self.parts])
            yield block if self.keep is None else block[self.keep[rows]]

    def blocks(self, basis: Basis, padding: int = 0) -> Iterator[tuple[slice, Floats]]:
        """The basis on each block, zero on rows that are not kept. The array is reused.

        `padding` columns of zeros follow those of the basis.
        """
        width = basis.layout.width
        height = max(min(max(BLOCK_CELLS // width, 4 * width), len(self.parts[0])), 1)
        buffer = np.empty((height, width + padding), order="C" if self.by_rows else "F")
        buffer[:, width:] = 0
        for rows in self.slices(height):
            block = buffer[: rows.stop - rows.start]
            basis.evaluate([part[rows] for part in self.parts], block[:, :width])
            if self.keep is not None:
                block[np.flatnonzero(~self.keep[rows])] = 0
            yield rows, block

    def mixed(self, basis: Basis, weights: Floats) -> Floats:
        """(k, rows): `weights`, which are (k, basis width), times the basis on every row."""
        mixed = np.empty((len(weights), len(self.parts[0])))
        if self.keep is None and self.offset_ratio(basis) <= _HARMLESS_OFFSET_RATIO:
            constants = weights[:, :1] - weights[:, 1:] @ basis.nodes[:, :1]
            self._mix_unshifted(weights[:, 1:], constants, out=mixed)
        else:
            for rows, block in self.blocks(basis):
                mixed[:, rows] = product(block, weights.T).T
        return mixed

    def _mix_unshifted(self, slopes: Floats, constants: Floats, out: Floats) -> None:
        """Straight from the cells, since a shifted copy of them would cost more than the products do."""
        edges = np.cumsum([part.shape[1] for part in self.parts[:-1]], dtype=np.intp)
        shares = map(np.ascontiguousarray, np.split(slopes, edges, axis=1))
        (first_slopes, first), *others = zip(shares, self.parts, strict=True)
        # Without weight, a part matters only for its gaps.
        others = [(share, part) for share, part in others if share.any() or not np.isfinite(part).all()]
        for rows in self.slices(max(_PRODUCT_WORK // slopes.size, _FEWEST_PRODUCT_ROWS)):
            _multiply(first_slopes, first[rows].T, out=out[:, rows])
            for share, part in others:
                out[:, rows] += _multiply(share, part[rows].T)
            out[:, rows] += constants


def _multiply(left: Floats, right: Floats, out: Floats | None = None) -> Floats:
    times = np.multiply if len(right) == 1 else np.matmul  # matmul is slow on one column
    result: Floats = times(left, right, out=out)
    return result

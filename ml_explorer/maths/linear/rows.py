"""Rows of a table, walked in blocks that fit the processor's cache."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats, Mask, spread
from ml_explorer.common.lazy import cached_property
from ml_explorer.maths.linear.basis import Basis

BLOCK_CELLS = 1 << 16
_MOST_UNSHIFTED_SIZE = 100  # times its spread, that a column may lie from 0: it loses two digits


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

    def loss_unshifted(self, basis: Basis) -> float:
        """By what factor rounding grows in squares taken before the nodes are subtracted."""
        plain = basis.layout.width == 1 + basis.layout.variables and not basis.exponents.any()
        if not plain or len(self.parts) > 5 or self.count < 1000:
            return np.inf
        typical = np.median(np.abs(self.sample(31) - basis.nodes[:, 0]), axis=0)
        return 1 + float(np.max((basis.nodes[:, 0] / (1.5 * typical)) ** 2)) if typical.all() else np.inf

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
        widths = [part.shape[1] for part in self.parts]
        first_only = self.keep is None and not weights[:, 1 + widths[0] :].any()
        if first_only and self._is_near_zero(basis):  # shifting would cost more than the products do
            slopes = np.ascontiguousarray(weights[:, 1 : 1 + widths[0]])
            constants = weights[:, :1] - slopes @ basis.nodes[: widths[0], :1]
            for rows in self.slices(max(BLOCK_CELLS // widths[0], 4 * widths[0])):
                np.matmul(slopes, self.parts[0][rows].T, out=mixed[:, rows])
                mixed[:, rows] += constants
        else:
            for rows, block in self.blocks(basis):
                np.matmul(weights, block.T, out=mixed[:, rows])
        return mixed

    def _is_near_zero(self, basis: Basis) -> bool:
        """Whether the first part is large, and its columns lose little by not being shifted."""
        first = self.parts[0]
        if (
            first.size < 4 * BLOCK_CELLS
            or basis.layout.width > 1 + basis.layout.variables
            or basis.exponents.any()
        ):
            return False
        nodes = basis.nodes[: first.shape[1], 0]
        typical = np.median(np.abs(first[spread(len(first), 31)] - nodes), axis=0)
        return bool((np.abs(nodes) <= _MOST_UNSHIFTED_SIZE * typical).all())

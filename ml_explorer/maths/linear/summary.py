"""All that regression and PCA need to know of any number of rows: a small triangular factor."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Self

import numpy as np

from ml_explorer.common.arrays import EPSILON, Floats
from ml_explorer.common.text import InputError
from ml_explorer.maths.linear.basis import Basis
from ml_explorer.maths.linear.decompositions import eigenvalues, gram, interruptibly, product, triangle
from ml_explorer.maths.linear.rows import BLOCK_CELLS, Rows

# Whitening by a first factor and multiplying out again is sound below this condition number of WᵀW.
_MOST_FOR_TWO_PASSES = 1e12
_BLAS_STRIDE = 4  # it multiplies 16 columns in little more than half the time of 15
_DEVIATION_FOR_SPREAD = 1.5  # a bell curve's standard deviation, over its median distance from the middle
_FEW_CELLS = 2000  # up to here, hypot's care costs less than a check on plain squares
_SAFE_LENGTH = 1e130  # between this and its inverse, no square that matters overflows or underflows


def lengths(matrix: Floats) -> Floats:
    """Column norms that neither overflow nor underflow."""
    if matrix.size <= _FEW_CELLS or matrix.ndim != 2:
        return np.asarray(np.hypot.reduce(matrix, axis=0, initial=0.0))
    norms: Floats = np.sqrt(np.einsum("ij,ij->j", matrix, matrix))
    unsafe = ~((norms > 1 / _SAFE_LENGTH) & (norms < _SAFE_LENGTH))
    norms[unsafe] = np.hypot.reduce(matrix[:, unsafe], axis=0, initial=0.0)
    return norms


def check_range(*arrays: Floats) -> None:
    """Squares of these have to fit in a float."""
    if not all((np.abs(array) < 1e150).all() for array in arrays):
        raise InputError(
            "The numbers, or their powers, are too large to square (above 10¹⁵⁰). "
            "Use larger units or a lower degree."
        )


@dataclass(frozen=True, eq=False)
class Summary:
    """RᵀR = WᵀW for the basis columns W. Row 0 of R carries the means and the rest is centred."""

    basis: Basis
    count: int
    factor: Floats

    def moved(self, shift: Floats) -> Self:
        """As if `shift` had been added to every row. The factor is no longer triangular."""
        return replace(self, factor=self.basis.change_to(self.basis.following(shift)).columns(self.factor))

    def input_means(self) -> Floats:
        offsets = self.factor[0, 1 : 1 + self.basis.layout.variables] / self.factor[0, 0]
        return self.basis.inputs_at(offsets)


def combined(summaries: Sequence[Summary]) -> Summary:
    """Stacks summaries of different rows. Nothing is subtracted, so nothing drifts."""
    basis = summaries[0].basis
    count = sum(summary.count for summary in summaries)
    factor = np.vstack([summary.factor for summary in summaries])
    if len(summaries) > 1:
        factor = triangle(factor)
    return _tidied(basis, count, factor)


def _tidied(basis: Basis, count: int, factor: Floats) -> Summary:
    """Checks the range, and makes constant each column that varies by no more than its last bit."""
    variation = lengths(factor[1:])
    sizes = np.hypot(lengths(factor[:1]), variation)
    check_range(sizes)
    rounding = 32 * EPSILON * sizes
    rounding[1 : 1 + basis.layout.variables] += EPSILON * np.abs(basis.nodes[:, 0]) * count**0.5
    factor[1:, variation <= rounding] = 0
    return Summary(basis, count, factor)


def unreduced(rows: Rows, basis: Basis) -> Summary:
    """With the centred rows themselves as its factor. That is as large as the table, but takes no QR."""
    parts = rows.parts if rows.keep is None else [part[rows.keep] for part in rows.parts]
    factor = np.empty((1 + rows.count, basis.layout.width), order="C" if Rows(parts).by_rows else "F")
    cells = basis.evaluate(parts, factor[1:])
    means = np.ones(rows.count) @ cells / rows.count
    cells -= means
    factor[0] = means * rows.count**0.5
    return _tidied(basis, rows.count, factor)


def summarise(rows: Rows, basis: Basis, condition: float = 1e4) -> Summary:
    """One pass through WᵀW serves only if its condition number turns out to be below `condition`."""
    width = basis.layout.width
    large = rows.count > 2 * width and rows.count * width > BLOCK_CELLS // 2
    factor = _by_products(rows, basis, condition) if large else None
    if factor is None:
        factor = np.empty((0, width))
        for _rows, block in rows.blocks(basis) if rows.count else ():
            factor = triangle(np.vstack([factor, triangle(block)]) if len(factor) else block)
    return Summary(basis, rows.count, factor)


def _gram(blocks: Iterable[Floats]) -> Floats:
    return reduce(np.add, map(gram, blocks))


def _cholesky(sums: Floats) -> Floats:
    return np.asarray(interruptibly(lambda each: np.linalg.cholesky(each, upper=True), sums))


def _unshifted_gram(rows: Rows, basis: Basis) -> Floats:
    width = basis.layout.width
    sums = np.zeros((width, width))
    for span in rows.slices(max(32 * BLOCK_CELLS // width, 4 * width)):
        parts = [np.ones((span.stop - span.start, 1)), *(part[span] for part in rows.parts)]
        edges = np.cumsum([0, *(part.shape[1] for part in parts)])
        for i, j in itertools.combinations_with_replacement(range(len(parts)), 2):
            corner = gram(parts[i]) if i == j else parts[i].T @ parts[j]
            sums[edges[i] : edges[i + 1], edges[j] : edges[j + 1]] += corner
    sums = np.triu(sums) + np.triu(sums, 1).T
    shift = basis.raw.change_to(basis)
    return shift.columns(shift.columns(sums).T)


def _by_products(rows: Rows, basis: Basis, condition: float) -> Floats | None:
    width = basis.layout.width
    # For a wide table, copying each block to shift it costs as much as the products do.
    ratio = rows.offset_ratio(basis) if width > 16 and rows.keep is None else np.inf
    loss = 1 + np.square(ratio / _DEVIATION_FOR_SPREAD)
    if loss <= min(condition / 1e4, 100):
        sums = _unshifted_gram(rows, basis)
        condition = condition / loss
    else:
        padded = rows.blocks(basis, padding=-width % _BLAS_STRIDE)
        sums = _gram(block for _span, block in padded)[:width, :width]
    if not np.isfinite(sums).all():
        return None
    used = np.flatnonzero(sums.diagonal())
    square = np.ix_(used, used)
    norms = np.sqrt(sums.diagonal()[used])
    unit = sums[square] / norms / norms[:, None]
    spectrum = eigenvalues(unit)
    if not spectrum[0] * _MOST_FOR_TWO_PASSES > spectrum[-1]:
        return None
    factor = np.zeros((len(used), width))
    factor[:, used] = _cholesky(sums[square])
    # A last column that the others predict well, as y should be, costs only digits of its residual.
    others = eigenvalues(unit[:-1, :-1]) if used[-1] == width - 1 else spectrum
    if others[0] * condition > others[-1] and factor[-1, used[-1]] ** 2 * 100 * condition > norms[-1] ** 2:
        return factor
    whiten = np.zeros((width, len(used)))
    whiten[used] = interruptibly(np.linalg.inv, factor[:, used])
    again = _gram(product(block, whiten) for _span, block in rows.blocks(basis))
    corrected: Floats = _cholesky(again) @ factor
    return corrected


def extremes(rows: Rows, basis: Basis) -> Floats:
    """Each column's least and greatest value, as two rows."""
    low, high = np.full(basis.layout.width, np.inf), np.full(basis.layout.width, -np.inf)
    for span, block in rows.blocks(basis):
        if rows.keep is not None:
            block[np.flatnonzero(~rows.keep[span])] = np.nan
        low, high = np.fmin(low, np.fmin.reduce(block)), np.fmax(high, np.fmax.reduce(block))
    return np.array([low, high])

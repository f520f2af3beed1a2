"""Principal components, from the same summary that regression uses."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, Mask
from ml_explorer.common.lazy import cached_property
from ml_explorer.maths.linear.centred import Centred
from ml_explorer.maths.linear.decompositions import svd
from ml_explorer.maths.linear.deviations import Deviations
from ml_explorer.maths.linear.leading import leading_singular
from ml_explorer.maths.linear.rows import BLOCK_CELLS, Rows
from ml_explorer.maths.linear.summary import check_range

_TIE = 1e-6  # two standardised columns always have loadings of equal size
_ROUNDING = 1e-14  # of each share of the variance
_LARGE_EIGENVALUE = 1e-4  # as a share of the first: work on Σ itself finds it to full precision
_SAFE_VARIANCE = 1e200  # between this and its inverse, Σ neither overflows nor underflows


@dataclass(frozen=True, eq=False)
class Components:
    """The eigenvectors of Σ = (1/m) Σ z zᵀ, where z = (row − mean) / scale. Components count from 0.

    A component's usual sign makes its largest loading positive. Constant columns keep their place,
    with a scale of 1 and loadings of 0.
    """

    deviations: Deviations
    varying: Mask  # (columns,): those that are not constant
    scale: Floats  # (columns,): what each centred column is divided by
    eigenvalues: Floats  # (components,), descending; at most one fewer than the rows
    vectors: Floats  # (components, columns), each of length 1
    total: float  # the sum of all the eigenvalues, even where only the leading ones are held
    flipped: tuple[int, ...] = ()  # the components whose sign is not the usual one

    @cached_property
    def mean(self) -> Floats:
        """(columns,), in the data's units."""
        return self.deviations.mean

    @property
    def count(self) -> int:
        """Of the rows."""
        return self.deviations.count

    @cached_property
    def root(self) -> Floats:
        """(any, columns), such that rootᵀ · root = Σ."""
        return _root(self.deviations, self.scale).whole

    @cached_property
    def explained(self) -> Floats:
        """(components,): each one's share of the variance."""
        shares: Floats = self.eigenvalues / self.total
        return shares

    @property
    def possible(self) -> int:
        """How many components the rows have, even where only the leading ones are held."""
        return _possible(self.deviations, self.varying)

    def are_large(self, count: int) -> bool:
        """Whether the first `count` eigenvalues are large enough to keep their digits when Σ is rounded."""
        return bool(self.eigenvalues[:count][-1] > _LARGE_EIGENVALUE * self.eigenvalues[0])

    def covariance(self, columns: Ints | slice = slice(None)) -> Floats:
        """The rows and columns of Σ that belong to these columns."""
        sigma: Floats = self.root[:, columns].T @ self.root[:, columns]
        return sigma

    def count_for(self, share: float) -> int:
        """The fewest components that explain this share of the variance."""
        reached = np.searchsorted(np.cumsum(self.explained), share - _ROUNDING * len(self.explained))
        return min(int(reached) + 1, len(self.explained))

    def with_signs(self, flipped: tuple[int, ...]) -> Self:
        """With exactly these components the other way round from usual."""
        if flipped == self.flipped:
            return self
        signs = np.ones(len(self.vectors))
        changing = set(flipped) ^ set(self.flipped)
        signs[[place for place in changing if place < len(signs)]] = -1
        return replace(self, vectors=self.vectors * signs[:, None], flipped=flipped)

    def following(self, previous: Floats) -> Self:
        """With the signs that stay closest to the previous frame's vectors."""
        if previous.shape != self.vectors.shape:
            return self
        turned = np.flatnonzero(np.einsum("ij,ij->i", previous, self.vectors) < 0).tolist()
        return self.with_signs(tuple(sorted(set(turned) ^ set(self.flipped))))

    def scores(self, parts: list[Floats], which: list[int] | slice = slice(None)) -> Floats:
        """(rows, components) for rows given as 2-D arrays side by side; NaN for a row with a gap."""
        basis = self.deviations.basis
        slopes = np.ldexp(self.vectors[which] / self.scale, basis.exponents)
        # The basis has already taken off a value near the mean, exactly; the ones column takes the rest.
        weights = np.column_stack([-slopes @ self.deviations.rest_of_mean, slopes])
        return Rows(parts).mixed(basis, weights).T

    def errors(self, parts: list[Floats], kept: int) -> Floats:
        """(rows,): a summarised row's squared distance from its rebuilt self, from its dropped scores."""
        errors = np.zeros(len(parts[0]))
        if kept < len(self.vectors):
            for rows in Rows(parts).slices(max(16 * BLOCK_CELLS // len(self.scale), 1)):
                dropped = self.scores([part[rows] for part in parts], slice(kept, None))
                errors[rows] = np.einsum("ij,ij->i", dropped, dropped)
        return errors

    def rebuild(self, scores: Floats, which: list[int] | None = None) -> Floats:
        """Rows in the data's units from scores on these components, by default the first ones."""
        vectors = self.vectors[: scores.shape[-1]] if which is None else self.vectors[which]
        rows: Floats = self.mean + scores @ vectors * self.scale
        return rows


def _root(deviations: Deviations, scale: Floats) -> Centred:
    return Centred(deviations.cells, deviations.offsets, scale * deviations.count**0.5)


def _possible(deviations: Deviations, varying: Mask) -> int:
    return min(len(deviations.cells), int(np.count_nonzero(varying)), deviations.count - 1)


def _with_usual_signs(vectors: Floats) -> Floats:
    """Each row with its largest entry positive; of entries that tie, the first."""
    sizes = np.abs(vectors)
    leading = (sizes >= sizes.max(axis=1, keepdims=True) * (1 - _TIE)).argmax(axis=1)
    signs = np.sign(vectors[np.arange(len(vectors)), leading])
    signed: Floats = vectors * signs[:, None] + 0.0  # adding 0 turns −0 into 0
    return signed


def principal_components(deviations: Deviations, standardize: bool, leading: int | None = None) -> Components:
    """By the SVD of the deviations, so that Σ is never formed.

    Columns are always centred; `standardize` also divides each by its standard deviation over m.
    With `leading`, as few as that may be found, from Σ: they are exact only if they `are_large`.
    """
    spreads = deviations.lengths / deviations.count**0.5
    varying = spreads > 0
    scale = np.where(varying & standardize, spreads, 1.0)
    check_range(spreads / scale)
    total = float(np.square(spreads / scale).sum())
    count = _possible(deviations, varying)
    root = _root(deviations, scale)
    if not varying.all():
        root = root.only(varying)
    if leading is not None and leading < count and 1 / _SAFE_VARIANCE < total < _SAFE_VARIANCE:
        eigenvalues, right = leading_singular(root, leading)
    else:
        _left, singular_values, right = svd(root.whole)
        eigenvalues = singular_values[:count] ** 2
        total = float(eigenvalues.sum())
    vectors = np.zeros((len(eigenvalues), len(scale)))
    vectors[:, varying] = right[: len(eigenvalues)]
    return Components(deviations, varying, scale, eigenvalues, _with_usual_signs(vectors), total)

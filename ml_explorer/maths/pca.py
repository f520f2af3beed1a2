"""Principal components, from the same summary that regression uses."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, Mask
from ml_explorer.maths.linear.rows import BLOCK_CELLS, Rows
from ml_explorer.maths.linear.summary import Summary, check_range, lengths

_TIE = 1e-6  # two standardised columns always have loadings of equal size


@dataclass(frozen=True, eq=False)
class Components:
    """Constant columns keep their place, with a scale of 1 and loadings of 0."""

    summary: Summary
    varying: Mask
    scale: Floats  # what each centred column is divided by
    root: Floats  # rootᵀ · root = Σ
    eigenvalues: Floats  # descending; at most one fewer than the rows
    vectors: Floats  # (components, columns)
    flipped: tuple[int, ...] = ()  # the components whose sign is not the usual one

    @cached_property
    def mean(self) -> Floats:
        return self.summary.input_means()

    @cached_property
    def explained(self) -> Floats:
        shares: Floats = self.eigenvalues / self.eigenvalues.sum()
        return shares

    def covariance(self, columns: Ints | slice = slice(None)) -> Floats:
        sigma: Floats = self.root[:, columns].T @ self.root[:, columns]
        return sigma

    def count_for(self, share: float) -> int:
        """The fewest components that explain this share of the variance."""
        reached = np.searchsorted(np.cumsum(self.explained), share - 1e-14 * len(self.explained))
        return min(int(reached) + 1, len(self.explained))

    def with_signs(self, flipped: tuple[int, ...]) -> Self:
        if flipped == self.flipped:
            return self
        signs = np.ones(len(self.vectors))
        signs[[k for k in set(flipped) ^ set(self.flipped) if k < len(signs)]] = -1
        return replace(self, vectors=self.vectors * signs[:, None], flipped=flipped)

    def following(self, previous: Floats) -> Self:
        """With the signs that stay closest to the previous frame's vectors."""
        if previous.shape != self.vectors.shape:
            return self
        turned = np.flatnonzero(np.einsum("ij,ij->i", previous, self.vectors) < 0).tolist()
        return self.with_signs(tuple(sorted(set(turned) ^ set(self.flipped))))

    def scores(self, parts: list[Floats], which: list[int] | slice = slice(None)) -> Floats:
        """(rows, components) for rows given as 2-D arrays side by side; NaN for a row with a gap."""
        basis, factor = self.summary.basis, self.summary.factor
        weights = np.ldexp(self.vectors[which] / self.scale, basis.exponents).T
        # The basis has already taken off a value near the mean, exactly; the ones column takes the rest.
        weights = np.vstack([-(factor[0, 1:] / factor[0, 0]) @ weights, weights])
        rows, scores = Rows(parts), np.empty((weights.shape[1], len(parts[0])))
        if rows.loss_unshifted(basis) < 1e4:  # no digits that matter are lost without the copy
            edges = np.cumsum([1, *(part.shape[1] for part in parts)])
            scores[:] = (weights[0] - basis.nodes[:, 0] @ weights[1:])[:, None]
            # Narrow products are kept small enough for one core: waking BLAS's threads costs more.
            cells = BLOCK_CELLS * (4 if len(weights) <= 32 else 64)
            for span in rows.slices(max(cells // weights.size, 256)):
                for part, first, last in zip(parts, edges, edges[1:], strict=False):
                    product = np.multiply if last - first == 1 else np.matmul  # matmul is slow on one column
                    scores[:, span] += product(weights[first:last].T, part[span].T)
        else:
            for span, block in rows.blocks(basis):
                scores[:, span] = weights.T @ block.T
        return scores.T

    def errors(self, parts: list[Floats], kept: int) -> Floats:
        """A summarised row's squared distance from its rebuilt self is what its dropped scores hold."""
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


def principal_components(summary: Summary, standardize: bool) -> Components:
    root = np.ldexp(summary.factor[1:, 1:], summary.basis.exponents) / summary.count**0.5
    deviations = lengths(root)
    varying = deviations > 0
    scale = np.where(varying & standardize, deviations, 1.0)
    root = root / scale
    check_range(root)
    _left, values, right = np.linalg.svd(root[:, varying], full_matrices=False)
    count = min(len(values), summary.count - 1)
    vectors = np.zeros((count, len(scale)))
    vectors[:, varying] = right[:count]
    sizes = np.abs(vectors)
    leading = (sizes >= sizes.max(axis=1, keepdims=True) * (1 - _TIE)).argmax(axis=1)
    vectors = vectors * np.sign(vectors[np.arange(count), leading])[:, None] + 0.0
    return Components(summary, varying, scale, root, values[:count] ** 2, vectors)

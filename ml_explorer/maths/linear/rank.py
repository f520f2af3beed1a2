"""Which directions the data pins down, judged against each column's own rounding."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import EPSILON, Floats, Ints
from ml_explorer.maths.linear.decompositions import interruptibly, svd
from ml_explorer.maths.linear.design import Design
from ml_explorer.maths.linear.summary import lengths


def rounding(design: Design) -> Floats:
    """How far each working column may be off through rounding, ours or a spreadsheet's 15 digits."""
    basis = design.basis
    first = int(design.intercept)
    varying = lengths(design.factor[first:])
    linear = varying[1 : 1 + basis.layout.variables]
    offset = np.abs(basis.nodes[:, 0]) * design.count**0.5 / np.where(linear > 0, linear, np.inf)
    stored = np.minimum(basis.layout.over_factors(16 * EPSILON * (1 + offset)), 1e-3) * varying
    computed = 16 * EPSILON * len(design.columns) ** 0.5 * lengths(design.factor)
    noise: Floats = (stored + computed)[design.columns]
    return noise


@dataclass(frozen=True, eq=False)
class Span:
    """The model's columns as far as they are independent, the intercept left aside."""

    directions: Floats  # (factor rows, rank): orthonormal
    solver: Floats  # (terms, rank): the β that gives each direction
    dependent: Ints  # the terms that take part in a dependence


def span(design: Design) -> Span:
    first = int(design.intercept)
    block = design.factor[first:, design.columns[first:]]
    noise = rounding(design)[first:]
    noise[noise == 0] = 1
    left, values, right = svd(block / noise)
    rank = min(int(np.count_nonzero(values > 1)), design.count - first)
    norms = lengths(block)
    determined = interruptibly(np.linalg.qr, (right[:rank] * noise / np.where(norms > 0, norms, np.inf)).T)[0]
    dependent = first + np.flatnonzero((determined**2).sum(axis=1) < 1 - 1e-8)
    return Span(left[:, :rank], right[:rank].T / values[:rank] / noise[:, None], dependent)

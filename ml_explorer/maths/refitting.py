"""One model fitted by least squares to many samples at once, quickly enough to follow a drag.

Each sample is given as a factor in the shown design's basis, so all the answers are working
coefficients β of that one design, and can be drawn with one product.
"""

from collections.abc import Iterable

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.maths.linear.decompositions import triangle
from ml_explorer.maths.linear.design import Design
from ml_explorer.maths.linear.least_squares import Fit
from ml_explorer.maths.linear.rows import Rows
from ml_explorer.maths.linear.summary import summarise
from ml_explorer.maths.objectives.bowl import Bowl

# A term adds nothing in a sample if less than this share of it lies outside the earlier terms' span.
_LEAST_NEW_SHARE = 1e-11


def factors_of(design: Design, samples: Iterable[Floats]) -> Floats:
    """(samples, width, width), from each sample's (rows, inputs and then y). They are read one by one."""
    width = design.basis.layout.width
    factors = []
    for cells in samples:
        factor = summarise(Rows([cells]), design.basis).factor
        factors.append(np.vstack([factor, np.zeros((width - len(factor), width))]))
    return np.array(factors)


def factors_of_picks(design: Design, cells: Floats, picks: Ints) -> Floats:
    """The same for small samples of one table, given as (samples, rows) of its row positions."""
    return triangle(design.basis.evaluate([cells])[picks])


def refitted(shown: Fit, factors: Floats) -> Floats:
    """(samples, n): each sample's β, with `shown`'s ridge. NaN where a sample does not determine it."""
    design = shown.design
    origin, directions = _coordinates(shown)
    terms = factors[:, :, design.columns]
    y = factors[:, :, design.target]
    if shown.ridge:
        penalties = _penalty_rows(design, factors) * shown.ridge**0.5
        terms = np.concatenate([terms, penalties], axis=1)
        y = np.concatenate([y, np.zeros(penalties.shape[:2])], axis=1)

    size = len(directions)
    betas = np.full((len(factors), len(origin)), np.nan)
    if terms.shape[1] < size:
        return betas
    system = np.concatenate([terms @ directions.T, (y - terms @ origin)[:, :, None]], axis=2)
    upper = triangle(system)[:, :size]
    square = upper[:, :, :size]
    wanted = upper[:, :, size:]
    new_parts = np.abs(np.diagonal(square, axis1=1, axis2=2))
    least = 0.0 if shown.ridge else _LEAST_NEW_SHARE * np.abs(square).max(axis=1, initial=0)
    determined = (new_parts > least).all(axis=1)
    steps = np.linalg.solve(square[determined], wanted[determined])[:, :, 0]
    betas[determined] = origin + steps @ directions
    return betas


def _coordinates(shown: Fit) -> tuple[Floats, Floats]:
    """A β, and the (k, n) directions in which a sample's β may differ from it.

    A trough's flat directions are left out, so that each sample gives its least-norm θ too.
    """
    design = shown.design
    size = len(shown.theta)
    if shown.ridge or not shown.singular:
        return np.zeros(size), np.eye(size)
    origin = design.beta_of(np.zeros(size))
    return origin, design.beta_of(design.unscale(Bowl(shown).modes[1])) - origin


def _penalty_rows(design: Design, factors: Floats) -> Floats:
    """(samples, penalised terms, n): these times β give the scaled θ that ridge penalises.

    Standard scaling uses each sample's own deviations, so that its line is the one it would get alone.
    """
    first = int(design.intercept)
    theta_of_beta = design.in_data_units(design.through(design.from_raw, np.eye(len(design.columns)))).T
    spreads = np.tile(design.spread, (len(factors), 1))
    if design.scaling == "standard":
        raw = design.basis.change_to(design.basis.raw).columns(factors)[:, :, design.columns]
        counts = np.square(factors[:, :1, 0])  # column 0 is all ones
        deviations = np.hypot.reduce(raw[:, 1:], axis=1, initial=0.0) / np.sqrt(np.maximum(counts - 1, 1))
        deviations = np.ldexp(deviations, design.basis.column_exponents[design.columns])
        varies = (deviations > _LEAST_NEW_SHARE * spreads) & ~design.constant
        spreads = np.where(varies, deviations, spreads)
    rows: Floats = spreads[:, first:, None] * theta_of_beta[first:]
    return np.asarray(np.ldexp(rows, -design.basis.exponents[-1]))

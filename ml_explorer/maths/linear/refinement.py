"""The last digits: residuals and Wᵀr in double-double, where a number is a high and a low float."""

import numpy as np

from ml_explorer.common.arrays import EPSILON, Floats
from ml_explorer.maths.linear.basis import Basis
from ml_explorer.maths.linear.design import Design
from ml_explorer.maths.linear.rows import Rows

Double = tuple[Floats, Floats]


def _add(a: Floats, b: Floats) -> Double:
    total = a + b
    share = total - a
    return total, (a - (total - share)) + (b - share)


def _halves(a: Floats) -> Double:
    stretched = a * 134217729.0  # 2²⁷ + 1 leaves 26 bits in each half, so their products are exact
    high = stretched - (stretched - a)
    return high, a - high


def _multiply(a: Double, b: Double) -> Double:
    a1, a2 = _halves(a[0])
    b1, b2 = _halves(b[0])
    product = a[0] * b[0]
    return product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2 + (a[0] * b[1] + a[1] * b[0])


def _sum(a: Double, axis: int) -> Double:
    """Rounded to a common coarse grid, the high parts add up exactly."""
    grid = np.abs(a[0]).max(axis=axis, keepdims=True) * (4 * a[0].shape[axis])
    coarse = (a[0] + grid) - grid
    return _add(coarse.sum(axis=axis), ((a[0] - coarse) + a[1]).sum(axis=axis))


def _evaluate(basis: Basis, rows: Floats) -> Double:
    """`Basis.evaluate` without its rounding, transposed."""
    layout = basis.layout
    values = np.ascontiguousarray(rows.T) * np.ldexp(1.0, -basis.exponents)[:, None]
    high, low = np.ones((layout.width, len(rows))), np.zeros((layout.width, len(rows)))
    linear = slice(1, 1 + layout.variables)
    high[linear], low[linear] = _add(values, -basis.nodes[:, :1])
    for k in range(1, layout.degree):
        last = layout.powers[:, k]
        following = layout.powers[:, k + 1]
        factor = _add(values[: layout.powered], -basis.nodes[: layout.powered, k, None])
        high[following], low[following] = _multiply((high[last], low[last]), factor)
    if layout.pairs:
        left, right = (_add(values[layout.factors[:, i]], -basis.pair_nodes[:, i, None]) for i in (0, 1))
        high[layout.first_product :], low[layout.first_product :] = _multiply(left, right)
    return high, low


def _gradient(design: Design, rows: Rows, beta: Double) -> tuple[Floats, float]:
    """Wᵀr and rᵀr for r = Wβ − y."""
    columns = np.append(design.columns, design.target)
    weights = np.append(beta[0], -1.0)[:, None], np.append(beta[1], 0.0)[:, None]
    shares = []
    squares = 0.0
    for block in rows.kept(max(16_384 // len(columns), 64)):
        if len(block):
            high, low = (half[columns] for half in _evaluate(design.basis, block))
            residual = _sum(_multiply((high, low), weights), axis=0)
            squares += float(residual[0] @ residual[0])
            shares.append(_sum(_multiply((high[:-1], low[:-1]), residual), axis=1))
    stacked = np.array(shares)
    return _sum((stacked[:, 0], stacked[:, 1]), axis=0)[0], squares


def refined(
    design: Design, rows: Rows, beta: Floats, inverse: Floats, condition: float
) -> tuple[Double, float]:
    """β in double-double and the residuals' length. `inverse` is R⁻¹ for the model's columns."""
    better: Double = beta, np.zeros_like(beta)
    size = float(np.linalg.norm(design.factor[:, design.target]))
    for _round in range(12):
        gradient, squares = _gradient(design, rows, better)
        drop = inverse.T @ gradient
        better = _add(better[0], better[1] - inverse @ drop)
        gain = float(drop @ drop)
        # Each round shrinks the error by about condition × ε.
        settled = gain**0.5 * condition**2 * EPSILON <= 1e-25 * size
        if settled and (gain <= 1e-4 * squares or squares <= (1e-28 * size) ** 2):
            break
    return better, 0.0 if squares <= (1e-28 * size) ** 2 else max(squares - gain, 0.0) ** 0.5

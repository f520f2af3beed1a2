"""The exact minimum of the squared error."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ml_explorer.common.arrays import EPSILON, NO_ROWS, Floats, Ints
from ml_explorer.maths.linear.decompositions import interruptibly, triangle
from ml_explorer.maths.linear.design import Design, Hypothesis
from ml_explorer.maths.linear.rank import Span, rounding, span
from ml_explorer.maths.linear.refinement import refined
from ml_explorer.maths.linear.rows import Rows
from ml_explorer.maths.linear.summary import check_range, lengths

Separable = Literal["no", "completely", "partly"]  # "partly": some rows lie on the boundary itself
_PERFECT_SHARE = 1e-13  # of y's variation, that the errors of a perfect fit may come to
_ALWAYS_REFINED_CELLS = 4096
QUICKLY_REFINED_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Fit:
    """A model at the minimum of its cost. This module finds it for the squared error."""

    hypothesis: Hypothesis
    theta: Floats  # (n,), in the data's own units
    scaled: Floats  # (n,), as descent moves it
    error_length: float  # ‖Xθ − y‖
    cost: float  # J without the ridge penalty
    rank: int  # of X
    dependent: Ints  # the places of the terms that take part in a dependence
    ridge: float = 0.0
    inverse: Floats | None = None  # R⁻¹ of the working columns: for least squares at full rank, no ridge
    # For a cost that is a likelihood, at full rank and without ridge: root · rootᵀ is β's covariance.
    covariance_root: Floats | None = None
    # Where the classes are separable J has no minimum, and θ only marks the boundary.
    separable: Separable = "no"

    @property
    def design(self) -> Design:
        return self.hypothesis.design

    @property
    def singular(self) -> bool:
        return self.rank < len(self.theta)

    @property
    def perfect(self) -> bool:
        """It passes through every point, as far as rounding lets us tell."""
        return bool(self.error_length <= _PERFECT_SHARE * lengths(self.design.y[1:]))

    @property
    def rmse(self) -> float:
        return float(self.error_length / self.design.count**0.5)

    def sensitivity(self) -> Floats:
        """The square roots of (XᵀX)⁻¹'s diagonal, in the basis's units."""
        assert self.inverse is not None
        return lengths(self.design.through(self.design.from_raw, self.inverse.T))


def r_squared(design: Design, error_length: float) -> float | None:
    """Centred, or uncentred without an intercept; None where y has nothing to explain."""
    total = float(lengths(design.y[int(design.intercept) :]))
    if design.link:  # θᵀx is not in y's units
        return None
    return None if design.constant_y or total == 0 else 1 - float(np.square(error_length / total))


def least_squares(design: Design, ridge: float = 0.0) -> Fit:
    """With λ = `ridge` on the scaled θ. Where XᵀX is singular it gives the least-norm θ."""
    terms = len(design.columns)
    fit = _plain(design) if design.count >= terms else None
    if fit is None or np.max(rounding(design) * lengths(_inverse(fit).T)) * terms**0.5 >= 1:
        independent = span(design)
        if fit is None or independent.directions.shape[1] + design.intercept < terms:
            fit = _least_norm(design, independent)
    if ridge > 0:
        scaled = _ridge(design, ridge)
        hypothesis = design.hypothesis(scaled)
        length = hypothesis.error_length()
        cost = _cost(design, length)
        fit = Fit(hypothesis, design.unscale(scaled), scaled, length, cost, fit.rank, fit.dependent, ridge)
    check_range(fit.theta / 1e150, fit.scaled / 1e150)
    return fit


def _cost(design: Design, error_length: float) -> float:
    return error_length * error_length / (2 * design.count)


def _solved(square: Floats, wanted: Floats) -> Floats:
    return np.asarray(interruptibly(lambda each: np.linalg.solve(each, wanted), square))


def _inverse(fit: Fit) -> Floats:
    assert fit.inverse is not None
    return fit.inverse


def _scaled(design: Design, theta: Floats) -> Floats:
    scaled = theta * design.spread
    if design.centred:
        scaled[0] = design.summary.input_means()[-1]
    return scaled


def _plain(design: Design) -> Fit | None:
    """By QR, as if the terms were independent; None where they plainly are not."""
    terms = len(design.columns)
    factor = design.factor[:, np.append(design.columns, design.target)]
    if np.tril(factor, -1).any():  # without powers and products it usually is a triangle already
        factor = triangle(factor)
    if len(factor) < terms or not factor.diagonal()[:terms].all():
        return None
    solved = _solved(factor[:terms, :terms], np.column_stack([np.eye(terms), factor[:terms, terms]]))
    if not np.isfinite(solved).all():
        return None
    beta = solved[:, -1]
    theta = design.theta_of(beta)
    length = float(np.ldexp(lengths(factor[terms:, terms]), design.basis.exponents[-1]))
    scaled = _scaled(design, theta)
    cost = _cost(design, length)
    return Fit(Hypothesis(design, beta), theta, scaled, length, cost, terms, NO_ROWS, inverse=solved[:, :-1])


def _least_norm(design: Design, independent: Span) -> Fit:
    first = int(design.intercept)
    directions = independent.directions
    conditions = np.vstack([design.scaled[:first], directions.T @ design.scaled[first:]])
    wanted = np.concatenate([design.y[:first], directions.T @ design.y[first:]])
    # Largest first, QR keeps each term's digits however the sizes differ.
    order = np.argsort(-lengths(conditions), kind="stable")
    orthogonal, upper = interruptibly(np.linalg.qr, conditions[:, order].T)
    upper += np.diag(upper.diagonal() == 0)
    scaled = np.empty(len(order))
    scaled[order] = orthogonal @ _solved(upper.T, wanted)
    scaled[~conditions.any(axis=0)] = 0
    theta = design.unscale(scaled)
    # High powers lose digits on the way to β; put its predictions back on the best fit.
    beta = design.beta_of(theta)
    block = design.factor[:, design.columns]
    y = design.factor[:, design.target]
    for _round in range(2):
        beta[first:] += independent.solver @ (directions.T @ (y - block @ beta)[first:])
    beta[:first] += (y - block @ beta)[:first] / block[:first, 0]
    hypothesis = Hypothesis(design, beta)
    length = hypothesis.error_length()
    return Fit(hypothesis, theta, scaled, length, _cost(design, length), len(wanted), independent.dependent)


def _ridge(design: Design, ridge: float) -> Floats:
    first = int(design.intercept)
    block = design.scaled[first:, first:]
    y = design.y[first:]
    rows_span = None
    if block.shape[1] > len(block):  # the answer lies in the span of the rows, which is smaller
        rows_span, upper = interruptibly(np.linalg.qr, block.T)
        block = upper.T
    terms = block.shape[1]
    penalty = np.column_stack([ridge**0.5 * np.eye(terms), np.zeros(terms)])
    data = np.column_stack([block, y])
    # The heavier rows go on top, or QR would round the lighter ones away.
    factor = triangle(
        np.vstack([penalty, data] if ridge**0.5 > np.abs(block).max(initial=0) else [data, penalty])
    )
    slopes = _solved(factor[:terms, :terms], factor[:terms, terms])
    slopes = slopes if rows_span is None else rows_span @ slopes
    intercept = (design.y[:first] - design.scaled[:first, first:] @ slopes) / design.scaled[:first, 0]
    return np.concatenate([intercept, slopes])


def _condition(fit: Fit) -> float:
    design = fit.design
    return float(np.max(lengths(design.factor[:, design.columns]) * lengths(_inverse(fit).T)))


def wants_refining(fit: Fit) -> bool:
    """Small tables always do; large ones only when ill-conditioning may have cost the 12th digit."""
    design = fit.design
    beta = fit.hypothesis.beta
    cells = design.count * len(beta)
    if fit.inverse is None or cells <= _ALWAYS_REFINED_CELLS:
        return fit.inverse is not None
    y_unit = np.ldexp(1.0, design.basis.exponents[-1])
    sensitivity = design.in_data_units(fit.sensitivity()) / y_unit
    if np.max(sensitivity * lengths(design.raw)) < (30 if cells <= QUICKLY_REFINED_CELLS else 1000):
        return False
    size = lengths(design.factor[:, design.columns]) @ np.abs(beta) * y_unit
    cancelled = design.in_data_units(design.through(abs(design.from_raw), np.abs(beta)))
    error = EPSILON * (sensitivity * (size + _condition(fit) * fit.error_length) + cancelled)
    return bool(np.any(error > 2e-13 * np.abs(fit.theta)))


def refine(fit: Fit, rows: Rows) -> Fit:
    """The same fit with its last digits put right, by further passes over the rows."""
    design = fit.design
    (beta, remainder), length = refined(design, rows, fit.hypothesis.beta, _inverse(fit), _condition(fit))
    if not np.isfinite(beta).all():
        return fit
    theta = design.theta_of(beta, remainder)
    # What is left of a coefficient that is exactly 0 would show as 1e-31.
    theta[np.abs(theta) * lengths(design.raw) < 1e-28 * lengths(design.y)] = 0
    error_length = float(np.ldexp(length, design.basis.exponents[-1]))
    return replace(
        fit,
        hypothesis=Hypothesis(design, beta),
        theta=theta,
        scaled=_scaled(design, theta),
        error_length=error_length,
        cost=_cost(design, error_length),
    )

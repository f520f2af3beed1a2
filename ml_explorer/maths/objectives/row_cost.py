"""A cost that is not quadratic, and so has to visit the rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats
from ml_explorer.common.options import Values
from ml_explorer.maths.linear.design import Hypothesis
from ml_explorer.maths.linear.least_squares import Fit
from ml_explorer.maths.objectives.bowl import Bowl
from ml_explorer.maths.objectives.loss import Loss, Problem
from ml_explorer.maths.objectives.objective import Objective

_CACHED_CELLS = 1 << 14  # of rows × θ at once; larger arrays are fetched from the system each time
_ROWS_AT_ONCE = 1 << 12
_CREASE_CAUTION = 0.25  # steps that do not shrink by themselves have to be shorter


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows that stand for the training rows: all of them, or some with weights."""

    inputs: Floats  # (rows, input columns), in the data's units
    y: Floats  # (rows,)
    weights: Floats  # (rows,), with a sum of 1

    @classmethod
    def of(cls, cells: Floats) -> "Sample":
        """From (rows, inputs and then y), each of equal weight."""
        return cls(cells[:, :-1], cells[:, -1].copy(), np.full(len(cells), 1 / len(cells)))

    def cost(self, hypothesis: Hypothesis, loss: Loss, options: Values) -> float:
        """J without any penalty."""
        return float(self.weights @ loss.value(hypothesis(self.inputs), self.y, options))


def problem_around(squares: Fit, sample: Sample, tolerance: float) -> tuple[Problem, Floats]:
    """The problem near the least-squares fit, and the (k, n) change in θ for a unit of each coordinate.

    That θ is the working β where `squares` has an inverse, and the scaled θ otherwise.
    """
    design, bowl = squares.design, Bowl(squares)
    if squares.inverse is None:  # the modes leave out flat directions, so θ stays the least-norm one
        curvatures, modes = bowl.modes
        directions = modes / np.sqrt(curvatures)[:, None]
        terms = design.scaled_terms(sample.inputs) @ directions.T
    else:  # high powers keep their digits only in the working basis
        directions = squares.inverse.T * design.count**0.5
        terms = design.working_terms(sample.inputs) @ directions.T
        directions = np.ldexp(directions, -design.basis.exponents[-1])
    penalised = directions * bowl.penalties
    problem = Problem(
        terms=np.asfortranarray(terms),
        predictions=squares.hypothesis(sample.inputs),
        y=sample.y,
        weights=sample.weights,
        pull=penalised @ squares.scaled,
        stiffness=penalised @ directions.T,
        tolerance=tolerance,
    )
    return problem, directions


def least_loss(squares: Fit, sample: Sample, loss: Loss, options: Values, tolerance: float) -> Fit:
    """The fit that minimises `loss`, found from the least-squares fit of the same model."""
    assert loss.minimise is not None
    design = squares.design
    problem, directions = problem_around(squares, sample, tolerance)
    change = loss.minimise(problem, options) @ directions
    if squares.inverse is None:
        scaled = squares.scaled + change
        hypothesis = design.hypothesis(scaled)
        theta = design.unscale(scaled)
    else:
        hypothesis = Hypothesis(design, squares.hypothesis.beta + change)
        theta = design.theta_of(hypothesis.beta)
        scaled = design.scale(theta)
    return replace(
        squares,
        hypothesis=hypothesis,
        theta=theta,
        scaled=scaled,
        cost=sample.cost(hypothesis, loss, options),
        error_length=hypothesis.error_length(),
        inverse=None,
    )


class RowCost(Objective):
    """The mean loss of a sample, plus ridge, over the scaled θ. A row of a batch is [scaled terms, y]."""

    def __init__(self, fit: Fit, guide: Bowl, sample: Sample, loss: Loss, options: Values) -> None:
        """`fit` is this cost's minimum, and `guide` the squared error of the same model."""
        self.guide = guide  # views are framed by it
        self.loss = loss
        self.options = options
        self.sample = sample
        self.count = guide.count
        self.penalties = guide.penalties
        self.creased = loss.steepest == np.inf
        self.step_cells = len(sample.y) * len(fit.scaled)
        self.best = fit.scaled
        self.minimum = fit.cost + guide.penalty(fit.scaled)
        mean = np.array([sample.weights @ sample.y])
        self.variation = float(sample.weights @ loss.value(mean, sample.y, options))
        self._design = fit.design

    @cached_property
    def _terms(self) -> Floats:
        """The scaled X, transposed: (n, rows)."""
        return np.ascontiguousarray(self._design.scaled_terms(self.sample.inputs).T)

    def cost(self, thetas: Floats) -> Floats:
        flat = thetas.reshape(-1, len(self.best))
        totals: Floats = flat**2 @ self.penalties / 2
        y, weights = self.sample.y, self.sample.weights
        height = max(_CACHED_CELLS // min(len(y), _ROWS_AT_ONCE), 1)
        for first_row in range(0, len(y), _ROWS_AT_ONCE):
            progress.report()
            rows = slice(first_row, first_row + _ROWS_AT_ONCE)
            for first in range(0, len(flat), height):
                some = slice(first, first + height)
                losses = self.loss.value(flat[some] @ self._terms[:, rows], y[rows], self.options)
                totals[some] += losses @ weights[rows]
        return totals.reshape(thetas.shape[:-1])

    def gradient(self, theta: Floats, rows: Floats | None = None) -> Floats:
        if rows is None:
            pulls = self.loss.slope(theta.dot(self._terms), self.sample.y, self.options)
            slope: Floats = self._terms.dot(pulls * self.sample.weights)
        else:
            terms = rows[:, :-1]
            slope = self.loss.slope(terms @ theta, rows[:, -1], self.options) @ terms / len(rows)
        if self.penalties[-1]:
            slope += self.penalties * theta
        return slope

    def steady_alpha(self) -> float:
        """The bowl's, made larger by as much as this cost is flatter on the way from 0 to its minimum."""
        guide, zero = self.guide, np.zeros(len(self.best))
        rise = float(self.excess(zero))
        like_squares = float(guide.excess(guide.best - self.best))
        flatter = like_squares / rise if rise > 1e-300 and like_squares > 1e-300 else 1.0
        alpha = guide.steady_alpha() * flatter
        if self.creased:  # its slope is bounded, so only the ridge penalty can make it diverge
            ridge = float(self.penalties[-1])
            return min(alpha * _CREASE_CAUTION, 1 / ridge if ridge else np.inf)
        return min(alpha, guide.alpha_limit / 2 / max(self.loss.steepest, float(self.penalties[-1] > 0)))

    def stride(self) -> float:
        return self.guide.stride()

    def steepness(self, batches: Floats) -> Floats:
        if self.creased:
            return np.zeros(len(batches))
        return self.guide.steepness(batches) * self.loss.steepest

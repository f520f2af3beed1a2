"""A cost that is not quadratic, and so has to visit the rows."""

from dataclasses import dataclass, replace

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats
from ml_explorer.common.lazy import cached_property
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
        return cls.of_columns(cells[:, :-1], cells[:, -1])

    @classmethod
    def of_columns(cls, inputs: Floats, y: Floats) -> "Sample":
        return cls(inputs, np.ascontiguousarray(y), np.full(len(y), 1 / len(y)))

    def confusion(self, hypothesis: Hypothesis) -> Floats:
        """(actual class, predicted class): the share of the rows. Class 1 is predicted from h = 0.5 up."""
        actual = self.y > 0.5
        predicted = hypothesis.scores(self.inputs) >= 0
        cells = [[~actual & ~predicted, ~actual & predicted], [actual & ~predicted, actual & predicted]]
        if self.weights.min() == self.weights.max():  # counting is far quicker than weighing
            return np.asarray(np.array([list(map(np.count_nonzero, row)) for row in cells]) / len(self.y))
        return np.asarray(np.array(cells) @ self.weights)

    def cost(self, hypothesis: Hypothesis, loss: Loss, options: Values) -> float:
        """J without any penalty."""
        return float(self.weights @ loss.value(hypothesis.scores(self.inputs), self.y, options))


def problem_around(
    squares: Fit, sample: Sample, tolerance: float, from_zero: bool = False
) -> tuple[Problem, Floats]:
    """The problem near the least-squares fit or θ = 0, and the (k, n) change in θ for a unit of each c.

    That θ is the working β where `squares` has an inverse, and the scaled θ otherwise.
    """
    design = squares.design
    bowl = Bowl(squares)
    if squares.inverse is None:  # the modes leave out flat directions, so θ stays the least-norm one
        curvatures, modes = bowl.modes
        directions = modes / np.sqrt(curvatures)[:, None]
        terms = np.asfortranarray(design.scaled_terms(sample.inputs) @ directions.T)
    else:  # high powers keep their digits only in the working basis
        directions = squares.inverse.T * design.count**0.5
        terms = design.mixed_terms(sample.inputs, directions)
        directions = np.ldexp(directions, -design.basis.exponents[-1])
    penalised = directions * bowl.penalties
    problem = Problem(
        terms=terms,
        predictions=np.zeros(len(sample.y)) if from_zero else squares.hypothesis(sample.inputs),
        y=sample.y,
        weights=sample.weights,
        pull=np.zeros(len(directions)) if from_zero else penalised @ squares.scaled,
        stiffness=penalised @ directions.T,
        tolerance=tolerance,
    )
    return problem, directions


def least_loss(squares: Fit, sample: Sample, loss: Loss, options: Values, tolerance: float) -> Fit:
    """The fit that minimises `loss`, given the least-squares fit of the same model."""
    assert loss.minimise is not None
    design = squares.design
    scaled = squares.scaled
    beta = squares.hypothesis.beta
    if loss.link:  # θᵀx is not in y's units, so least squares is no place to start
        design = design.linked(loss.link.probability)
        scaled = np.zeros(len(scaled))
        beta = design.beta_of(scaled)
    problem, directions = problem_around(squares, sample, tolerance, from_zero=loss.classifies)
    found = loss.minimise(problem, options)
    change = found.c @ directions
    covariance_root = None
    if squares.inverse is None:
        scaled = scaled + change
        hypothesis = design.hypothesis(scaled)
        theta = design.unscale(scaled)
    else:
        hypothesis = Hypothesis(design, beta + change)
        theta = design.theta_of(hypothesis.beta)
        scaled = design.scale(theta)
        if found.root is not None:
            covariance_root = directions.T @ found.root / design.count**0.5
    return replace(
        squares,
        hypothesis=hypothesis,
        theta=theta,
        scaled=scaled,
        cost=sample.cost(hypothesis, loss, options) if found.cost is None else found.cost,
        error_length=hypothesis.error_length(),
        inverse=None,
        covariance_root=covariance_root,
        separable=found.separable,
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
        self.attained = fit.separable == "no"
        self.minimum = fit.cost + guide.penalty(fit.scaled) if self.attained else 0.0
        self._design = fit.design

    @cached_property
    def variation(self) -> float:  # type: ignore[override]
        """J of predicting the mean."""
        sample = self.sample
        link = self.loss.link
        mean = np.array([sample.weights @ sample.y])
        return float(
            sample.weights @ self.loss.value(link.score(mean) if link else mean, sample.y, self.options)
        )

    @cached_property
    def _terms(self) -> Floats:
        """The scaled X, transposed: (n, rows)."""
        return np.ascontiguousarray(self._design.scaled_terms(self.sample.inputs).T)

    def cost(self, thetas: Floats) -> Floats:
        flat = thetas.reshape(-1, len(self.best))
        totals: Floats = flat**2 @ self.penalties / 2
        y = self.sample.y
        weights = self.sample.weights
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
        guide = self.guide
        zero = np.zeros(len(self.best))
        rise = float(self.excess(zero))
        like_squares = float(guide.excess(guide.best - self.best))
        flatter = like_squares / rise if rise > 1e-300 and like_squares > 1e-300 else 1.0
        alpha = guide.steady_alpha() * flatter
        if self.creased:  # its slope is bounded, so only the ridge penalty can make it diverge
            ridge = float(self.penalties[-1])
            return min(alpha * _CREASE_CAUTION, 1 / ridge if ridge else np.inf)
        return min(alpha, 1 / max(float(self._steepest(np.array(guide.steepest))), 1e-300))

    def _steepest(self, of_guide: Floats) -> Floats:
        """A bound on J's curvature, from the guide's. The loss scales all of that but ridge's part."""
        ridge_left = max(1 - self.loss.steepest, 0) * float(self.penalties[-1])
        return of_guide * self.loss.steepest + ridge_left

    def stride(self) -> float:
        """The guide's is in y's units, and a link rises by only `steepest` for a unit of θᵀx."""
        return self.guide.stride() / (self.loss.steepest if self.loss.link else 1)

    def steepness(self, batches: Floats) -> Floats:
        if self.creased:
            return np.zeros(len(batches))
        return self._steepest(self.guide.steepness(batches))

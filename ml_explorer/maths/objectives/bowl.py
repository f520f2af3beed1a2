"""The squared error as a function of the scaled θ. Being quadratic, it needs only the rows' summary."""

import numpy as np

from ml_explorer.common.arrays import EPSILON, Floats, Mask
from ml_explorer.common.lazy import cached_property
from ml_explorer.maths.linear.decompositions import eigenpairs, eigenvalues, gram, interruptibly, product, svd
from ml_explorer.maths.linear.least_squares import Fit
from ml_explorer.maths.objectives.objective import Objective

_SLOWEST_SHARE = 0.1  # of the way left that a default step covers on a round bowl: about 100 steps in all
_MANY_TERMS = 100  # from here on it is worth trying the Hessian's eigenvalues before the slower SVD
_MILD_CONDITION = 1e4  # of the Hessian; beyond it the flattest curvatures need the SVD for their digits


class Bowl(Objective):
    """J(θ) = minimum + (‖Aθ − fitted‖² + λ‖θ − best‖²)/2m, the second norm without the intercept.

    A is `matrix`, the small factor that stands for the scaled X: AᵀA = XᵀX. A row of a batch is
    [scaled terms, y].
    """

    def __init__(self, fit: Fit) -> None:
        """`fit` is the least-squares fit."""
        design = fit.design
        self.count = design.count
        self.best = fit.scaled
        self.matrix = design.scaled
        self.y = design.y
        self.rank = len(self.best) if fit.ridge else fit.rank
        self.penalties = np.full(len(self.best), fit.ridge / self.count)  # ∂²J/∂θⱼ² that ridge adds
        self.penalties[: int(design.intercept)] = 0
        self.minimum = fit.cost + self.penalty(self.best)
        errors = design.factor[:, design.columns] @ fit.hypothesis.beta - design.factor[:, design.target]
        self.fitted = design.y + np.ldexp(errors, design.basis.exponents[-1])
        self.variation = float(design.y[1:] @ design.y[1:]) / (2 * self.count)  # J of predicting the mean
        self.size = float(self.y @ self.y) / (2 * self.count)  # J of predicting 0

    @property
    def guide(self) -> "Bowl":
        """The quadratic by which views of this cost are framed."""
        return self

    def penalty(self, theta: Floats) -> float:
        """Ridge's part of J."""
        return float(self.penalties * theta @ theta) / 2

    def excess(self, thetas: Floats) -> Floats:
        errors = product(thetas, self.matrix.T) - self.fitted
        total: Floats = np.einsum("...i,...i", errors, errors) / self.count
        if self.penalties[-1]:
            total = total + (thetas - self.best) ** 2 @ self.penalties
        return total / 2

    def cost(self, thetas: Floats) -> Floats:
        return self.minimum + self.excess(thetas)

    @cached_property
    def _pull(self) -> Floats:
        """(rows of A, n): the errors times this give the gradient."""
        return np.asarray(self.matrix / self.count)

    def gradient(self, theta: Floats, rows: Floats | None = None) -> Floats:
        if rows is None:
            slope: Floats = (self.matrix.dot(theta) - self.y).dot(self._pull)
        else:
            terms = rows[:, :-1]
            slope = (terms @ theta - rows[:, -1]) @ terms / len(rows)
        if self.penalties[-1]:
            slope += self.penalties * theta
        return slope

    def steady_alpha(self) -> float:
        """Never more than half the limit."""
        curvatures = self.modes[0]
        if not len(curvatures) or not curvatures[0] > 1e-300:
            return 1.0
        return 1 / max(float(curvatures[-1]) / _SLOWEST_SHARE, float(curvatures[0]))

    def stride(self) -> float:
        steepest = float(self.axis_curvatures.max())
        return (2 * self.size / steepest) ** 0.5 if steepest > 1e-300 and self.size > 1e-300 else 1.0

    def steepness(self, batches: Floats) -> Floats:
        terms = batches[:, :, :-1]
        traces: Floats = np.einsum("ijk,ijk->i", terms, terms) / batches.shape[1] + self.penalties[-1]
        return traces

    def arrived(self, thetas: Floats, excess: Floats, start: Floats, tolerance: float) -> Mask:
        """Both J and θ have to be close: along a flat valley J alone says little."""
        yardstick = self.variation or self.size or float(self.excess(start))
        near = excess <= max(tolerance**2 * yardstick, (256 * EPSILON) ** 2 * self.size)
        candidates = np.flatnonzero(near)
        if not len(candidates):  # which spares finding the curvatures
            return near
        away = thetas[candidates] - self.best
        if self.rank < len(self.best):
            away = away @ self.modes[1].T  # anywhere along a trough will do
        least_reach = 1e-12 * self.size / (self.steepest or 1)
        reach = max(float(self.best @ self.best), float(start @ start), least_reach)
        near[candidates] = np.einsum("ij,ij->i", away, away) <= (10 * tolerance) ** 2 * reach
        return near

    def root(self, terms: list[int]) -> Floats:
        """S with SᵀS the second derivatives in these terms; it keeps the digits that SᵀS loses."""
        return np.vstack([self.matrix[:, terms] / self.count**0.5, np.diag(self.penalties[terms] ** 0.5)])

    @cached_property
    def hessian(self) -> Floats:
        second: Floats = gram(self.matrix) / self.count + np.diag(self.penalties)
        return second

    @cached_property
    def axis_curvatures(self) -> Floats:
        curvatures: Floats = (self.matrix**2).sum(axis=0) / self.count + self.penalties
        return curvatures

    @cached_property
    def _eigenpairs(self) -> tuple[Floats, Floats]:
        return eigenpairs(self.hessian)

    @cached_property
    def modes(self) -> tuple[Floats, Floats]:
        """The Hessian's eigenvalues, steepest first, and its eigenvectors as rows; no flat ones."""
        if _MANY_TERMS <= len(self.best) == self.rank <= len(self.matrix):
            curvatures, directions = self._eigenpairs
            if curvatures[-1] * _MILD_CONDITION > curvatures[0]:
                return curvatures, directions
        root = self.root(list(range(len(self.best)))) if self.penalties[-1] else self.matrix / self.count**0.5
        _left, values, right = svd(root)
        return values[: self.rank] ** 2, right[: self.rank]

    @cached_property
    def steepest(self) -> float:
        terms = len(self.best)
        if _MANY_TERMS <= terms <= len(self.matrix):
            return float(self._eigenpairs[0][0])  # which `modes` needs too
        if terms <= len(self.matrix):
            return float(eigenvalues(self.hessian)[-1])
        # With many terms, look only where the rows and the intercept reach: the rest is flatter.
        reach = interruptibly(np.linalg.qr, np.column_stack([self.matrix.T, np.eye(terms, 1)]))[0]
        block = product(self.matrix, reach)
        return float(eigenvalues(gram(block) / self.count + product(reach.T * self.penalties, reach))[-1])

    @property
    def alpha_limit(self) -> float:
        return 2 / self.steepest if self.steepest > 0 else np.inf

    @property
    def condition(self) -> float:
        """Of the scaled X; XᵀX has its square."""
        curvatures = self.modes[0]
        flat = self.rank < len(self.best) or not curvatures[-1] > 0
        return np.inf if flat else float(curvatures[0] / curvatures[-1]) ** 0.5

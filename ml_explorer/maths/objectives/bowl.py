"""J as a function of the scaled θ."""

from functools import cached_property

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.maths.linear.least_squares import LeastSquares


class Bowl:
    """J(θ) = minimum + (‖Aθ − fitted‖² + λ‖θ − best‖²)/2m, the second norm without the intercept."""

    def __init__(self, fit: LeastSquares) -> None:
        design = fit.design
        self.count, self.best, self.matrix, self.y = design.count, fit.scaled, design.scaled, design.y
        self.rank = len(self.best) if fit.ridge else fit.rank
        self.penalties = np.full(len(self.best), fit.ridge / self.count)  # ∂²J/∂θⱼ² that ridge adds
        self.penalties[: int(design.intercept)] = 0
        self.minimum = fit.cost + float(self.penalties * self.best @ self.best) / 2
        errors = design.factor[:, design.columns] @ fit.hypothesis.beta - design.factor[:, design.target]
        self.fitted = design.y + np.ldexp(errors, design.basis.exponents[-1])
        # The J of always predicting the mean: the natural yardstick for "small".
        self.variation = float(design.y[1:] @ design.y[1:]) / (2 * self.count)

    def excess(self, thetas: Floats) -> Floats:
        """J above its minimum, along the last axis."""
        errors = thetas @ self.matrix.T - self.fitted
        total: Floats = np.einsum("...i,...i", errors, errors) / self.count
        if self.penalties[-1]:
            total = total + (thetas - self.best) ** 2 @ self.penalties
        return total / 2

    def cost(self, thetas: Floats) -> Floats:
        return self.minimum + self.excess(thetas)

    def gradient(self, theta: Floats) -> Floats:
        slope: Floats = (self.matrix @ theta - self.y) @ self.matrix / self.count + self.penalties * theta
        return slope

    def root(self, terms: list[int]) -> Floats:
        """S with SᵀS the second derivatives in these terms; it keeps the digits that SᵀS loses."""
        return np.vstack([self.matrix[:, terms] / self.count**0.5, np.diag(self.penalties[terms] ** 0.5)])

    @cached_property
    def hessian(self) -> Floats:
        second: Floats = self.matrix.T @ self.matrix / self.count + np.diag(self.penalties)
        return second

    @cached_property
    def axis_curvatures(self) -> Floats:
        curvatures: Floats = (self.matrix**2).sum(axis=0) / self.count + self.penalties
        return curvatures

    @cached_property
    def modes(self) -> tuple[Floats, Floats]:
        """The Hessian's eigenvalues, steepest first, and its eigenvectors as rows; no flat ones."""
        root = self.root(list(range(len(self.best)))) if self.penalties[-1] else self.matrix / self.count**0.5
        _left, values, right = np.linalg.svd(root, full_matrices=False)
        return values[: self.rank] ** 2, right[: self.rank]

    @cached_property
    def steepest(self) -> float:
        terms = len(self.best)
        if terms <= len(self.matrix):
            return float(np.linalg.eigvalsh(self.hessian)[-1])
        # With many terms, look only where the rows and the intercept reach: the rest is flatter.
        reach = np.linalg.qr(np.column_stack([self.matrix.T, np.eye(terms, 1)]))[0]
        block = self.matrix @ reach
        return float(np.linalg.eigvalsh(block.T @ block / self.count + reach.T * self.penalties @ reach)[-1])

    @property
    def alpha_limit(self) -> float:
        return 2 / self.steepest if self.steepest > 0 else np.inf

    @property
    def condition(self) -> float:
        """Of the scaled X; XᵀX has its square."""
        curvatures = self.modes[0]
        flat = self.rank < len(self.best) or not curvatures[-1] > 0
        return np.inf if flat else float(curvatures[0] / curvatures[-1]) ** 0.5

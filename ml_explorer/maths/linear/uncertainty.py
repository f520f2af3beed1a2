"""How sure a fit is: intervals, p-values and bands, all from the covariance of its coefficients."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.lazy import cached_property
from ml_explorer.maths.linear.design import Hypothesis
from ml_explorer.maths.linear.least_squares import Fit
from ml_explorer.maths.linear.summary import lengths

CONFIDENCE = 0.95
# With a leverage this near to 1, a row alone decides some direction of θ.
_LEVERAGE_GAP = 1e-9


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """The spread of a fit over other samples like its own. Intervals are (…, 2) arrays of low and high.

    Any cost can have one. For Wald intervals, give the root of that cost's own covariance, infinite
    `freedom` and no `noise`.
    """

    fit: Fit
    root: Floats  # (n, n): root · rootᵀ is the covariance of the working coefficients β
    freedom: float  # of Student's t; infinite for the normal distribution
    noise: float | None  # the standard deviation of one row's y about the line, if that means anything

    @classmethod
    def of_least_squares(cls, fit: Fit) -> Self:
        """σ²(XᵀX)⁻¹. The fit must have an `inverse`, and more rows than parameters."""
        assert fit.inverse is not None
        freedom = fit.design.count - len(fit.theta)
        noise = fit.error_length / freedom**0.5
        working_noise = np.ldexp(noise, -fit.design.basis.exponents[-1])
        return cls(fit, working_noise * fit.inverse, freedom, noise)

    @cached_property
    def standard_errors(self) -> Floats:
        """(n,): of each θ, in the data's units."""
        design = self.fit.design
        return design.in_data_units(lengths(design.through(design.from_raw, self.root.T)))

    @cached_property
    def reach(self) -> float:
        """How many standard errors an interval extends to each side: 1.96, or more with few rows."""
        from scipy.special import stdtrit  # slow to import, and most sessions never need it

        return float(stdtrit(self.freedom, (1 + CONFIDENCE) / 2))

    def intervals(self) -> Floats:
        return self._around(self.fit.theta, self.standard_errors)

    def p_values(self) -> Floats:
        """(n,): two-sided, for each θⱼ = 0."""
        from scipy.special import stdtr

        return np.asarray(2 * stdtr(self.freedom, -np.abs(self.fit.theta / self.standard_errors)))

    def bands(self, inputs: Floats) -> tuple[Floats, Floats | None]:
        """At (rows, input columns): the intervals for h, and the wider ones for a new row's y."""
        design = self.fit.design
        heights = self.fit.hypothesis.scores(inputs)
        errors = lengths((design.working_terms(inputs) @ self.root).T)
        errors = np.ldexp(errors, design.basis.exponents[-1])
        line = self._around(heights, errors)
        if self.noise is None:
            return (design.link(line) if design.link else line), None
        return line, self._around(heights, np.hypot(errors, self.noise))

    def _around(self, centres: Floats, errors: Floats) -> Floats:
        margins = self.reach * errors
        return np.column_stack([centres - margins, centres + margins])


def without_row(fit: Fit, inputs: Floats, y: float) -> Hypothesis | None:
    """The least-squares fit without one of its rows, found without visiting the others.

    β moves by (XᵀX)⁻¹x · e / (1 − leverage). None if the other rows do not determine θ.
    """
    assert fit.inverse is not None
    design = fit.design
    whitened = design.working_terms(inputs[None])[0] @ fit.inverse
    leverage = whitened @ whitened
    if not leverage < 1 - _LEVERAGE_GAP:
        return None
    error = np.ldexp(fit.hypothesis(inputs[None])[0] - y, -design.basis.exponents[-1])
    return Hypothesis(design, fit.hypothesis.beta + fit.inverse @ whitened * error / (1 - leverage))

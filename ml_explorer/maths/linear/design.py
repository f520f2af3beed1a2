"""The design matrix in its three coordinate systems, each held as a small factor.

Working coefficients β belong to the well-conditioned basis and make the predictions; θ is in the
data's own units; scaled θ is what descent moves and ridge penalises.
"""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ml_explorer.common.arrays import EPSILON, Floats, Ints
from ml_explorer.common.lazy import cached_property
from ml_explorer.maths.linear.basis import Basis, Change
from ml_explorer.maths.linear.rows import Rows
from ml_explorer.maths.linear.summary import Summary, check_range, lengths

_may_overflow = np.errstate(all="ignore")  # a diverged θ gives infinities, which callers leave out


class Design:
    """A model's X and y. Each matrix here has a few rows only, but the same products as the real one.

    Attributes:
        factor: (k, basis width), every column of the working basis.
        raw, scaled: (k, n), X in the data's units and as descent sees it. Row 0 carries the means.
        y: (k,).
        centre, spread: (n,), what scaling takes from each term, and then divides it by.
        constant: (n,), which terms do not vary.
        link: turns θᵀx into the prediction h; None where they are the same.
    """

    link: Callable[[Floats], Floats] | None = None

    def __init__(self, summary: Summary, columns: Ints, scaling: str, extremes: Floats | None = None) -> None:
        """`columns` are the basis columns in θ's order; y is the basis's last variable.

        Range scaling needs the `extremes` of each raw basis column, as (2, basis width).
        """
        basis = summary.basis
        factor = summary.factor
        self.summary = summary
        self.columns = columns
        self.scaling = scaling
        self.count = summary.count
        self.intercept = bool(columns[0] == 0)
        self.centred = self.intercept and scaling != "none"
        self.target = basis.layout.variables
        self.basis = _spanning_the_model(basis, columns)
        self.factor = self.in_working_basis(summary)
        self._exponents = basis.column_exponents[columns]
        self._y_exponent = int(basis.exponents[-1])

        to_raw = basis.change_to(basis.raw)
        raw = to_raw.columns(factor)
        variation = lengths(raw[1:])
        constant = variation <= 16 * EPSILON * abs(to_raw).columns(lengths(factor[1:]))
        raw[1:, constant] = 0
        self.constant = constant[columns]
        self.constant_y = bool(constant[self.target])
        if scaling == "range":
            assert extremes is not None
            variation = extremes[1] - extremes[0]
        else:
            variation /= max(self.count - 1, 1) ** 0.5
        self.spread = np.ldexp(variation[columns], self._exponents)
        self.spread[self.constant | (scaling == "none")] = 1
        self.raw = np.ldexp(raw[:, columns], self._exponents)
        self.y = np.ldexp(raw[:, self.target], self._y_exponent)
        self.centre = np.zeros(len(columns))
        self.scaled = self.raw / self.spread
        if self.centred:
            self.centre[1:] = self.raw[0, 1:] / self.raw[0, 0]
            self.scaled[0, 1:] = 0
        check_range(self.scaled, self.y)

    def linked(self, link: Callable[[Floats], Floats]) -> "Design":
        """The same X and y, for hypotheses that predict link(θᵀx)."""
        design = copy(self)
        design.link = link
        return design

    def in_working_basis(self, summary: Summary) -> Floats:
        same = self.basis is summary.basis
        return summary.factor if same else summary.basis.change_to(self.basis).columns(summary.factor)

    @cached_property
    def from_raw(self) -> Change:
        return self.basis.raw.change_to(self.basis)

    @cached_property
    def _to_raw(self) -> Change:
        return self.basis.change_to(self.basis.raw)

    def through(self, change: Change, coefficients: NDArray[Any]) -> NDArray[Any]:
        """The model's (…, n) coefficients after a change of basis."""
        padded = np.zeros((*coefficients.shape[:-1], self.basis.layout.width), coefficients.dtype)
        padded[..., self.columns] = coefficients
        return change.coefficients(padded)[..., self.columns]

    def in_data_units(self, values: Floats) -> Floats:
        return np.ldexp(values, self._y_exponent - self._exponents)

    def theta_of(self, beta: Floats, remainder: Floats | None = None) -> Floats:
        """With the low half of a double-double β, the conversion is exact up to the last rounding."""
        if remainder is None:
            theta = self.through(self.from_raw, beta)
            theta[..., 0] += self.basis.nodes[-1, 0]
        else:
            exact = self.basis.exact()
            rational = np.array([Fraction(a) + Fraction(b) for a, b in zip(beta, remainder, strict=True)])
            theta = self.through(exact.raw.change_to(exact), rational)
            theta[0] += exact.nodes[-1, 0]
        return self.in_data_units(theta.astype(np.float64))

    @_may_overflow
    def beta_of(self, theta: Floats) -> Floats:
        beta = self.through(self._to_raw, np.ldexp(theta, self._exponents - self._y_exponent))
        beta[..., 0] -= self.basis.nodes[-1, 0]
        return beta

    @_may_overflow
    def unscale(self, scaled: Floats) -> Floats:
        """θ in the data's units, along the last axis. `scale` is the way back."""
        theta = scaled / self.spread
        theta[..., 0] -= theta @ self.centre
        return theta

    @_may_overflow
    def scale(self, theta: Floats) -> Floats:
        scaled = theta * self.spread
        scaled[..., 0] += theta @ self.centre
        return scaled

    def hypothesis(self, scaled: Floats) -> "Hypothesis":
        return Hypothesis(self, self.beta_of(self.unscale(scaled)))

    def terms(self, inputs: Floats) -> Floats:
        """Rows of X in the data's own units, from rows of the input columns."""
        block = self.basis.raw.evaluate([inputs, np.zeros((len(inputs), 1))])
        return block[:, self.columns] * np.ldexp(1.0, self._exponents)

    def working_terms(self, inputs: Floats) -> Floats:
        """(rows, n): the columns that β multiplies."""
        return self.basis.evaluate([inputs, np.zeros((len(inputs), 1))])[:, self.columns]

    def mixed_terms(self, inputs: Floats, mixes: Floats) -> Floats:
        """`working_terms` times the transpose of (k, n) `mixes`, without ever holding all of those."""
        weights = np.zeros((len(mixes), self.basis.layout.width))
        weights[:, self.columns] = mixes
        return Rows([inputs, np.broadcast_to(0.0, (len(inputs), 1))]).mixed(self.basis, weights).T

    def scaled_terms(self, inputs: Floats) -> Floats:
        """(rows, n): the columns that the scaled θ multiplies."""
        return (self.terms(inputs) - self.centre) / self.spread

    @cached_property
    def input_means(self) -> Floats:
        return self.summary.input_means()[:-1]


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """The function h of one θ, held as working coefficients so that high powers keep their digits."""

    design: Design
    beta: Floats

    @cached_property
    def _weights(self) -> Floats:
        weights = np.zeros(self.design.basis.layout.width)
        weights[self.design.columns] = self.beta
        return weights

    def __call__(self, *inputs: Floats) -> Floats:
        """Predictions for rows of the input columns, given as 2-D arrays side by side."""
        scores = self.scores(*inputs)
        link = self.design.link
        return link(scores) if link else scores

    @_may_overflow
    def scores(self, *inputs: Floats) -> Floats:
        """θᵀx for such rows."""
        basis = self.design.basis
        count = len(inputs[0])
        predictions: Floats = Rows([*inputs, np.broadcast_to(0.0, (count, 1))]).mixed(
            basis, self._weights[None]
        )[0]
        predictions += basis.nodes[-1, 0]
        predictions *= np.ldexp(1.0, basis.exponents[-1])
        return predictions

    def at(self, row: Sequence[float]) -> float:
        return float(self(np.array([row]))[0])

    @_may_overflow
    def error_length(self, summary: Summary | None = None) -> float:
        """‖Xθ − y‖ on the training rows, or on other rows summarised in the same basis."""
        design = self.design
        factor = design.factor if summary is None else design.in_working_basis(summary)
        length = lengths(factor @ self._weights - factor[:, design.target])
        return float(np.ldexp(length, design.basis.exponents[-1]))

    @_may_overflow
    def cost(self, summary: Summary | None = None) -> float:
        """The squared error's J, without any penalty."""
        return float(np.square(self.error_length(summary))) / (2 * (summary or self.design).count)


def _spanning_the_model(basis: Basis, columns: Ints) -> Basis:
    """A node may differ from 0 only where the lower term that it brings in is part of the model."""
    if columns[0] != 0:
        nodes = basis.nodes.copy()
        nodes[:, 0] = 0
        return replace(basis, nodes=nodes, pair_nodes=basis.pair_nodes * 0)
    if not basis.layout.pairs:
        return basis
    return replace(basis, pair_nodes=basis.pair_nodes * np.isin(1 + basis.layout.factors[:, ::-1], columns))

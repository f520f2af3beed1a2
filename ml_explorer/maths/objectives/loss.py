"""What one row's prediction costs."""

from collections.abc import Callable
from dataclasses import dataclass

from ml_explorer.common.arrays import Floats
from ml_explorer.common.code import Code
from ml_explorer.common.options import Option, Values
from ml_explorer.maths.linear.least_squares import Separable

PerRow = Callable[[Floats, Floats, Values], Floats]  # (θᵀx, y, options), element by element


@dataclass(frozen=True, eq=False)
class Problem:
    """The search for a minimum, in well-conditioned coordinates c.

    c is 0 at the least-squares fit, or at θ = 0 for a loss with a `Link`. Without ridge the terms are
    whitened: over the training rows, the mean of (terms · c)² is ‖c‖².

    J(c) = Σᵢ weightsᵢ · loss(predictionsᵢ + termsᵢ · c, yᵢ) + pull · c + ½ cᵀ · stiffness · c + a constant.
    """

    terms: Floats  # (rows, k)
    predictions: Floats  # (rows,)
    y: Floats  # (rows,)
    weights: Floats  # (rows,), with a sum of 1
    pull: Floats  # (k,): this and `stiffness` are the ridge penalty
    stiffness: Floats  # (k, k)
    tolerance: float  # on J, relative


@dataclass(frozen=True, eq=False)
class Minimum:
    """The answer to a `Problem`."""

    c: Floats
    cost: float | None = None  # J there, without the penalty, if the search happens to know it
    # For a J that is a mean negative log-likelihood: root · rootᵀ is the inverse of its second derivatives.
    root: Floats | None = None
    separable: Separable = "no"  # otherwise there is no minimum, and `c` only marks the boundary


@dataclass(frozen=True)
class Link:
    """Turns θᵀx into h, the probability that y is 1 and not 0."""

    probability: Callable[[Floats], Floats]
    score: Callable[[Floats], Floats]  # the way back
    formula: str  # LaTeX, in z
    code: Code  # an expression in z


@dataclass(frozen=True)
class Loss:
    """J is the mean of `value` over the rows. It has to be convex in θᵀx."""

    name: str
    title: str  # marked with `later`
    value: PerRow
    slope: PerRow  # the derivative of `value` in θᵀx
    steepest: float  # the greatest second derivative; infinite at a crease
    # None for the squared error, whose minimum is at c = 0 and needs no rows.
    minimise: Callable[[Problem, Values], Minimum] | None
    # LaTeX in which H, Y and E stand for one row's h, y and h − y: J without any penalty, and `slope`.
    formula: str
    slope_formula: str
    # For scripts. Expressions in `score_name`, y and the options for `value` and `slope`; then the
    # lines that take theta from c = 0 to the minimum, given X, y, m and penalty.
    value_code: Code
    slope_code: Code
    minimise_code: Code | None = None
    definition: str = ""  # LaTeX for any function that `formula` brings in
    options: tuple[Option, ...] = ()
    # Values for the options that have no default, given the problem on a sample of the rows.
    choose_options: Callable[[Problem], Values] | None = None
    link: Link | None = None  # None: h is θᵀx itself

    @property
    def classifies(self) -> bool:
        """y is 0 or 1, and h is a probability."""
        return self.link is not None

    @property
    def score_name(self) -> str:
        """What scripts call θᵀx."""
        return "z" if self.link else "h"

"""What one row's miss costs."""

from collections.abc import Callable
from dataclasses import dataclass

from ml_explorer.common.arrays import Floats
from ml_explorer.common.code import Code
from ml_explorer.common.options import Option, Values

PerRow = Callable[[Floats, Floats, Values], Floats]  # (θᵀx, y, options), element by element


@dataclass(frozen=True, eq=False)
class Problem:
    """The search for a minimum, in well-conditioned coordinates c that are 0 at the least-squares fit.

    J(c) = Σᵢ weightsᵢ · loss(predictionsᵢ + termsᵢ · c, yᵢ) + pull · c + ½ cᵀ · stiffness · c + a constant.
    """

    terms: Floats  # (rows, k)
    predictions: Floats  # (rows,)
    y: Floats  # (rows,)
    weights: Floats  # (rows,), with a sum of 1
    pull: Floats  # (k,): this and `stiffness` are the ridge penalty
    stiffness: Floats  # (k, k)
    tolerance: float  # on J, relative


@dataclass(frozen=True)
class Loss:
    """J is the mean of `value` over the rows. It has to be convex in θᵀx."""

    name: str
    title: str  # marked with `later`
    value: PerRow
    slope: PerRow  # the derivative of `value` in θᵀx
    steepest: float  # the greatest second derivative; infinite at a crease
    # The c at which J is least. None for the squared error, where it is 0 and the rows are not needed.
    minimise: Callable[[Problem, Values], Floats] | None
    # LaTeX in which E stands for one row's h − y: J without any penalty, and `slope`.
    formula: str
    slope_formula: str
    # For scripts. Expressions in h, y and the options for `value` and `slope`; then the lines that
    # take theta from the least-squares fit to the minimum, given X, y, m and penalty.
    value_code: Code
    slope_code: Code
    minimise_code: Code | None = None
    definition: str = ""  # LaTeX for any function that `formula` brings in
    options: tuple[Option, ...] = ()
    # Values for the options that have no default, given the problem on a sample of the rows.
    choose_options: Callable[[Problem], Values] | None = None

"""J = 1/(2m) Σ e². `Bowl` is this cost on a table."""

from ml_explorer.common.code import Code
from ml_explorer.common.text import later
from ml_explorer.maths.objectives.loss import Loss

SQUARED = Loss(
    name="squared",
    title=later("squared error"),
    value=lambda h, y, options: (h - y) ** 2 / 2,
    slope=lambda h, y, options: h - y,
    steepest=1.0,
    minimise=None,
    formula=r"\frac{1}{2m}\sum_i\res{(E)}^2",
    slope_formula=r"\res{(E)}",
    value_code=Code("(h - y) ** 2 / 2", "(h - y) .^ 2 / 2"),
    slope_code=Code("h - y", "h - y"),
)

"""J = 1/m Σ |e|. A far point pulls on the line no harder than a near one."""

import numpy as np

from ml_explorer.common.code import Code
from ml_explorer.common.text import later
from ml_explorer.maths.objectives.interior_point import interior_point, interior_point_code
from ml_explorer.maths.objectives.loss import Loss, Minimum

ABSOLUTE = Loss(
    name="absolute",
    title=later("absolute error"),
    value=lambda h, y, options: np.abs(h - y),
    slope=lambda h, y, options: np.sign(h - y),
    steepest=np.inf,
    minimise=lambda problem, options: Minimum(interior_point(problem, bound=1.0, rounded=False)),
    formula=r"\frac{1}{m}\sum_i\res{|E|}",
    slope_formula=r"\res{\,\mathrm{sign}(E)}",
    value_code=Code("np.abs(h - y)", "abs(h - y)"),
    slope_code=Code("np.sign(h - y)", "sign(h - y)"),
    minimise_code=interior_point_code(bound="1", rounded=False),
)

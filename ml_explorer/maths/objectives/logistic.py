"""J = −1/m Σ [y log h + (1 − y) log(1 − h)], with h = 1/(1 + e^(−θᵀx)) and y either 0 or 1."""

import numpy as np

from ml_explorer.common.arrays import EPSILON, Floats
from ml_explorer.common.code import Code
from ml_explorer.common.options import Values
from ml_explorer.common.text import later
from ml_explorer.maths.objectives.loss import Link, Loss
from ml_explorer.maths.objectives.newton import least_cross_entropy

_SUREST = 700  # a row that is this right costs under 10⁻³⁰⁴, where arithmetic gets ten times as slow
_STRAIGHT_FROM = 40  # from here on, log(1 + eᶻ) is z to the last digit


@np.errstate(over="ignore")
def _sigmoid(scores: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-scores)))


def _log_odds(probabilities: Floats) -> Floats:
    inside = probabilities.clip(EPSILON, 1 - EPSILON)
    return np.asarray(np.log(inside / (1 - inside)))


def _value(scores: Floats, y: Floats, options: Values) -> Floats:
    """Written so that a large θᵀx neither overflows nor takes the logarithm of 0."""
    wrongness = scores * (1 - 2 * y)
    curve = np.log1p(np.exp(wrongness.clip(-_SUREST, _STRAIGHT_FROM)))
    values: Floats = np.maximum(curve, wrongness)
    return values


def _slope(scores: Floats, y: Floats, options: Values) -> Floats:
    """h − y. Descent calls this at every step, and tanh cannot overflow."""
    slopes: Floats = np.tanh(scores * 0.5)
    slopes += 1
    slopes *= 0.5
    slopes -= y
    return slopes


_NEWTON = Code(
    """\
total = lambda theta: J(theta) + penalty @ theta**2 / (2 * m)
for _ in range(100):  # Newton's method
    h = sigmoid(X @ theta)
    H = X.T @ (X * (h * (1 - h))[:, None]) + np.diag(penalty)
    size = np.sqrt(np.diag(H)) + (np.diag(H) == 0)
    g = (X.T @ (h - y) + penalty * theta) / size
    step = np.linalg.pinv(H / np.outer(size, size), 1e-14) @ g / size
    while total(theta - step) > total(theta) * (1 + 1e-12):
        step /= 2
    theta = theta - step
    if np.abs(X @ step).max() < 1e-10:
        break""",
    """\
total = @(theta) J(theta) + penalty' * theta .^ 2 / (2 * m);
for k = 1:100  % Newton's method
    h = sigmoid(X * theta);
    H = X' * (X .* (h .* (1 - h))) + diag(penalty);
    scale = sqrt(diag(H)) + (diag(H) == 0);
    g = (X' * (h - y) + penalty .* theta) ./ scale;
    step = (pinv(H ./ (scale * scale'), 1e-14) * g) ./ scale;
    while total(theta - step) > total(theta) * (1 + 1e-12)
        step = step / 2;
    end
    theta = theta - step;
    if max(abs(X * step)) < 1e-10
        break
    end
end""",
)

LOGISTIC = Loss(
    name="logistic",
    title=later("logistic (two classes)"),
    value=_value,
    slope=_slope,
    steepest=0.25,
    minimise=lambda problem, options: least_cross_entropy(problem),
    formula=r"-\frac{1}{m}\sum_i\res{[Y\log H+(1-Y)\log(1-H)]}",
    slope_formula=r"\res{(E)}",
    # −y log h − (1 − y) log(1 − h), in a form that never takes the logarithm of 0.
    value_code=Code("np.logaddexp(0, z) - y * z", "max(z, 0) + log1p(exp(-abs(z))) - y .* z"),
    slope_code=Code("sigmoid(z) - y", "sigmoid(z) - y"),
    minimise_code=_NEWTON,
    link=Link(
        _sigmoid,
        _log_odds,
        formula=r"\frac{1}{1+e^{-z}}",
        code=Code("np.exp(-np.logaddexp(0, -z))", "1 ./ (1 + exp(-z))"),
    ),
)

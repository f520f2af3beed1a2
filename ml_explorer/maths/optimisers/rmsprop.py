"""Each θⱼ's step is divided by the root of a running mean of its squared slope."""

import numpy as np

from ml_explorer.common.code import Code
from ml_explorer.common.text import later
from ml_explorer.maths.optimisers.optimiser import TINY, Gradient, Optimiser, Plan, State, stride_share


def _step(state: State, gradient: Gradient, plan: Plan, t: int) -> State:
    theta, s = state
    g = gradient(theta)
    s = 0.9 * s + 0.1 * (g * g)
    return theta - plan.alpha * g / (np.sqrt(s) + TINY), s


RMSPROP = Optimiser(
    name="rmsprop",
    title=later("RMSProp"),
    step=_step,
    formula=r"s_j:=0.9s_j+0.1G^2,\quad\cur{\theta_j}:=\cur{\theta_j}-\alpha\frac{G}{\sqrt{s_j}+\epsilon}",
    working="s := 0.9 × {s} + 0.1 × {g}² = {new_s}\n"
    "{theta} := {before} − {alpha} × {g} / (√{new_s} + ε) = {after}",
    code=Code(
        "g = gradient_of(theta)\ns = 0.9 * s + 0.1 * g**2\ntheta = theta - alpha * g / (np.sqrt(s) + 1e-8)",
        "g = gradient_of(theta);\ns = 0.9 * s + 0.1 * g .^ 2;\n"
        "theta = theta - alpha * g ./ (sqrt(s) + 1e-8);",
    ),
    running=("s",),
    default_alpha=stride_share(0.01),
)

"""Each θⱼ's step is divided by the root of the sum of all its squared slopes so far."""

import numpy as np

from ml_explorer.common.code import Code
from ml_explorer.common.text import later
from ml_explorer.maths.optimisers.optimiser import TINY, Gradient, Optimiser, Plan, State, stride_share


def _step(state: State, gradient: Gradient, plan: Plan, t: int) -> State:
    theta, s = state
    g = gradient(theta)
    s = s + g * g
    return theta - plan.alpha * g / (np.sqrt(s) + TINY), s


ADAGRAD = Optimiser(
    name="adagrad",
    title=later("AdaGrad"),
    step=_step,
    formula=r"s_j:=s_j+G^2,\quad\cur{\theta_j}:=\cur{\theta_j}-\alpha\frac{G}{\sqrt{s_j}+\epsilon}",
    working="s := {s} + {g}² = {new_s}\n{theta} := {before} − {alpha} × {g} / (√{new_s} + ε) = {after}",
    code=Code(
        "g = gradient_of(theta)\ns = s + g**2\ntheta = theta - alpha * g / (np.sqrt(s) + 1e-8)",
        "g = gradient_of(theta);\ns = s + g .^ 2;\ntheta = theta - alpha * g ./ (sqrt(s) + 1e-8);",
    ),
    running=("s",),
    default_alpha=stride_share(0.2),
)

"""Running means of the slope and of its square, each corrected for having started at 0."""

import numpy as np

from ml_explorer.common.code import Code
from ml_explorer.common.text import later
from ml_explorer.maths.optimisers.optimiser import TINY, Gradient, Optimiser, Plan, State, stride_share


def _step(state: State, gradient: Gradient, plan: Plan, t: int) -> State:
    theta, v, s = state
    g = gradient(theta)
    v = 0.9 * v + 0.1 * g
    s = 0.999 * s + 0.001 * (g * g)
    return theta - plan.alpha / (1 - 0.9**t) * v / (np.sqrt(s / (1 - 0.999**t)) + TINY), v, s


ADAM = Optimiser(
    name="adam",
    title=later("Adam"),
    step=_step,
    formula=r"v_j:=0.9v_j+0.1G,\quad s_j:=0.999s_j+0.001G^2,\quad"
    r"\hat{v}_j=v_j/(1-0.9^t),\quad\hat{s}_j=s_j/(1-0.999^t),\quad"
    r"\cur{\theta_j}:=\cur{\theta_j}-\alpha\,\hat{v}_j/(\sqrt{\hat{s}_j}+\epsilon)",
    working="v := 0.9 × {v} + 0.1 × {g} = {new_v}\n"
    "s := 0.999 × {s} + 0.001 × {g}² = {new_s}\n"
    "{new_v} / (1 − 0.9{to_the_t}) = {v_hat}\n"
    "{new_s} / (1 − 0.999{to_the_t}) = {s_hat}\n"
    "{theta} := {before} − {alpha} × {v_hat} / (√{s_hat} + ε) = {after}",
    derived=lambda state, t: {"v_hat": state[1] / (1 - 0.9**t), "s_hat": state[2] / (1 - 0.999**t)},
    code=Code(
        "g = gradient_of(theta)\n"
        "v = 0.9 * v + 0.1 * g\n"
        "s = 0.999 * s + 0.001 * g**2\n"
        "theta = theta - alpha * (v / (1 - 0.9**t)) / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)",
        "g = gradient_of(theta);\n"
        "v = 0.9 * v + 0.1 * g;\n"
        "s = 0.999 * s + 0.001 * g .^ 2;\n"
        "theta = theta - alpha * (v / (1 - 0.9 ^ t)) ./ (sqrt(s / (1 - 0.999 ^ t)) + 1e-8);",
    ),
    running=("v", "s"),
    default_alpha=stride_share(0.03),
)

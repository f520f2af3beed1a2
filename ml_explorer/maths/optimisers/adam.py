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
    formula=r"\begin{matrix}v_j:=0.9v_j+0.1G,\quad s_j:=0.999s_j+0.001G^2\\"
    r"\cur{\theta_j}:=\cur{\theta_j}-\alpha\,(v_j/(1-0.9^t))\,/\,(\sqrt{s_j/(1-0.999^t)}+\epsilon)\end{matrix}",
    working="t = {t},  g = {g},  v := {new_v},  s := {new_s}\n{theta} := {before} − {stride} = {after}",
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

"""v := βv + ∇J, then θ := θ − αv."""

import numpy as np

from ml_explorer.common.arrays import Ints
from ml_explorer.common.code import Code
from ml_explorer.common.options import Option
from ml_explorer.common.text import later
from ml_explorer.maths.linear.decompositions import product
from ml_explorer.maths.objectives.bowl import Bowl
from ml_explorer.maths.optimisers.affine import iterate
from ml_explorer.maths.optimisers.optimiser import Gradient, Optimiser, Plan, Shortcut, State

_BETA = Option("momentum", later("Momentum β"), 0.8, 0, 1 - 2**-53, stops=[k / 100 for k in range(100)])


def _step(state: State, gradient: Gradient, plan: Plan, t: int) -> State:
    theta, v = state
    v = plan.options["momentum"] * v + gradient(theta)
    return theta - plan.alpha * v, v


def _jump(bowl: Bowl, plan: Plan, steps: Ints) -> State:
    """In the eigenbasis, with the way from the start and then αv as the state."""
    curvatures, directions = bowl.modes
    beta = plan.options["momentum"]
    rate = np.diag(plan.alpha * curvatures)
    same = np.eye(len(curvatures))
    push = plan.alpha * (directions @ bowl.gradient(plan.start))
    step = np.block([[same - rate, -beta * same], [rate, beta * same]])
    ways, strides = np.split(iterate(step, np.concatenate([-push, push]), np.zeros(len(step)), steps), 2, 1)
    return plan.start + product(ways, directions), product(strides, directions) / plan.alpha


MOMENTUM = Optimiser(
    name="momentum",
    title=later("Momentum"),
    step=_step,
    formula=r"v_j:=\beta v_j+G,\quad\cur{\theta_j}:=\cur{\theta_j}-\alpha v_j",
    working="v := {momentum} × {v} + {g} = {new_v}\n{theta} := {before} − {alpha} × {new_v} = {after}",
    code=Code(
        "v = momentum * v + gradient_of(theta)\ntheta = theta - alpha * v",
        "v = momentum * v + gradient_of(theta);\ntheta = theta - alpha * v;",
    ),
    running=("v",),
    options=(_BETA,),
    shortcut=Shortcut(_jump, lambda bowl, plan: bowl.alpha_limit * (1 + plan.options["momentum"])),
)

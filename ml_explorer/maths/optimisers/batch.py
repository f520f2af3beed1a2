"""θ := θ − α∇J."""

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.code import Code
from ml_explorer.common.text import later
from ml_explorer.maths.linear.decompositions import product
from ml_explorer.maths.objectives.bowl import Bowl
from ml_explorer.maths.optimisers.optimiser import Gradient, Optimiser, Plan, Shortcut, State


def _step(state: State, gradient: Gradient, plan: Plan, t: int) -> State:
    (theta,) = state
    return (theta - plan.alpha * gradient(theta),)


def _jump(bowl: Bowl, plan: Plan, steps: Ints) -> State:
    """Along each eigenvector the steps form a geometric series."""
    curvatures, directions = bowl.modes
    rate = np.maximum(plan.alpha * curvatures, 1e-300)
    overshoots = rate > 1
    # log |1 − rate|, keeping the digits of a tiny rate
    decay = np.maximum(np.log1p(np.where(overshoots, rate - 2, -rate)), -1e3)
    covered = -np.expm1(np.maximum(steps[:, None] * decay, -50))  # the share of the way to the minimum
    if overshoots.any():
        on_the_far_side = np.ix_(steps & 1 == 1, overshoots)
        covered[on_the_far_side] = 2 - covered[on_the_far_side]
    whole_way = (directions @ bowl.gradient(plan.start)) * plan.alpha / rate
    thetas: Floats = plan.start - product(covered, whole_way[:, None] * directions)
    thetas[steps == 0] = plan.start
    return (thetas,)


BATCH = Optimiser(
    name="batch",
    title=later("Batch"),
    step=_step,
    formula=r"\cur{\theta_j}:=\cur{\theta_j}-\alpha G",
    working="{theta} := {before} − {alpha} × {g} = {after}",
    code=Code("theta = theta - alpha * gradient_of(theta)", "theta = theta - alpha * gradient_of(theta);"),
    shortcut=Shortcut(_jump, lambda bowl, plan: bowl.alpha_limit),
)

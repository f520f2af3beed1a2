"""v := βv + ∇J, then θ := θ − αv, from v = 0."""

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.text import later
from ml_explorer.maths.optimisers.variant import Plan, Variant, iterate


def _states(plan: Plan, steps: Ints) -> Floats:
    curvatures, directions = plan.bowl.modes
    rate, same = np.diag(plan.alpha * curvatures), np.eye(len(curvatures))
    push = plan.alpha * (directions @ plan.bowl.gradient(plan.start))
    # In the eigenbasis, the state is the way from the start, then αv.
    step = np.block([[same - rate, -plan.momentum * same], [rate, plan.momentum * same]])
    states = iterate(step, np.concatenate([-push, push]), np.zeros(len(step)), steps)
    thetas: Floats = plan.start + states[:, : len(curvatures)] @ directions
    return thetas


MOMENTUM = Variant(
    "momentum",
    later("Momentum"),
    _states,
    limit=lambda plan: plan.bowl.alpha_limit * (1 + plan.momentum),
    options=("momentum",),
    prelude=("beta, v = {momentum}, 0", "beta = {momentum};\nv = 0;"),
    update=(
        "v = beta * v + {gradient}\ntheta = theta - alpha * v",
        "v = beta * v + {gradient};\ntheta = theta - alpha * v;",
    ),
)

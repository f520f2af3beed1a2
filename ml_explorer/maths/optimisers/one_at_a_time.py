"""The classic mistake: each θⱼ's update already sees the new values of those before it."""

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.text import later
from ml_explorer.maths.optimisers.variant import Plan, Variant, iterate


def _update(plan: Plan) -> Floats:
    """What one sweep takes off θ, as a matrix on [θ − start, 1]."""
    update: Floats = plan.alpha * np.column_stack([plan.bowl.hessian, plan.bowl.gradient(plan.start)])
    for j in range(1, len(update)):
        update[j] -= plan.alpha * plan.bowl.hessian[j, :j] @ update[:j]
    return update


def _states(plan: Plan, steps: Ints) -> Floats:
    update, terms = _update(plan), len(plan.start)
    return plan.start + iterate(np.eye(terms) - update[:, :-1], -update[:, -1], np.zeros(terms), steps)


def _limit(plan: Plan) -> float:
    """Below it every single update lowers J. It is the exact limit when the terms are equally steep."""
    steepest = float(plan.bowl.axis_curvatures.max())
    return 2 / steepest if steepest > 0 else np.inf


def _grows(plan: Plan) -> bool:
    """Otherwise one θⱼ's overshoot can be made good by the others."""
    update = _update(plan)[:, :-1]
    return not np.isfinite(update).all() or bool(np.abs(1 - np.linalg.eigvals(update)).max() > 1 + 1e-7)


ONE_AT_A_TIME = Variant(
    "one-at-a-time",
    later("One θ at a time"),
    _states,
    _limit,
    _grows,
    update=(
        "for j in range(len(theta)):\n    gradient = {gradient}\n    theta[j] -= alpha * gradient[j]",
        "for j = 1:numel(theta)\n    gradient = {gradient};\n    theta(j) -= alpha * gradient(j);\nend",
    ),
)

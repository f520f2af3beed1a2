"""The classic mistake: each θⱼ's update already sees the new values of those before it."""

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.text import later
from ml_explorer.maths.descent.variant import Plan, Variant, iterate


def _states(plan: Plan, steps: Ints) -> Floats:
    terms = len(plan.start)
    update = plan.alpha * np.column_stack([plan.bowl.hessian, plan.bowl.gradient(plan.start)])
    for j in range(1, terms):
        update[j] -= plan.alpha * plan.bowl.hessian[j, :j] @ update[:j]
    return plan.start + iterate(np.eye(terms) - update[:, :-1], -update[:, -1], np.zeros(terms), steps)


def _limit(plan: Plan) -> float:
    """This is over-relaxation, which converges just when each single update lowers J."""
    steepest = float(plan.bowl.axis_curvatures.max())
    return 2 / steepest if steepest > 0 else np.inf


ONE_AT_A_TIME = Variant("one-at-a-time", later("One θ at a time"), _states, _limit)

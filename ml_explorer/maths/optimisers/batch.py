"""θ := θ − α∇J. Along each eigenvector the steps form a geometric series."""

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.text import later
from ml_explorer.maths.optimisers.variant import Plan, Variant


def _states(plan: Plan, steps: Ints) -> Floats:
    curvatures, directions = plan.bowl.modes
    rate = np.maximum(plan.alpha * curvatures, 1e-300)
    overshoots = rate > 1
    # log |1 − rate|, keeping the digits of a tiny rate
    decay = np.maximum(np.log1p(np.where(overshoots, rate - 2, -rate)), -1e3)
    covered = -np.expm1(np.maximum(steps[:, None] * decay, -50))
    if overshoots.any():
        flipped = np.ix_(steps & 1 == 1, overshoots)
        covered[flipped] = 2 - covered[flipped]
    reach = (directions @ plan.bowl.gradient(plan.start)) * plan.alpha / rate
    states: Floats = plan.start - covered @ (reach[:, None] * directions)
    states[steps == 0] = plan.start
    return states


BATCH = Variant("batch", later("Batch"), _states)

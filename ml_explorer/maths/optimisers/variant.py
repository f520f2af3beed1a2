"""What a variant of descent is given and what it has to answer."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.maths.objectives.bowl import Bowl


@dataclass(frozen=True, eq=False)
class Plan:
    bowl: Bowl
    start: Floats
    alpha: float
    momentum: float
    batch_size: int
    # (first, count) → that stretch of the endless shuffled stream of rows [scaled X, y].
    shuffled: Callable[[int, int], Floats]


def steady_alpha(plan: Plan) -> float:
    """Slow enough to watch, about a hundred steps, and never more than half the limit."""
    curvatures = plan.bowl.modes[0]
    if not len(curvatures) or not curvatures[0] > 1e-300:
        return 1.0
    return 1 / max(10 * float(curvatures[-1]), float(curvatures[0]))


def rounded_down(value: float) -> float:
    """To two significant digits."""
    exponent = math.floor(math.log10(value * (1 + 1e-9))) - 1
    return float(f"{math.floor(value * (1 + 1e-9) / 10.0**exponent)}e{exponent}")


@dataclass(frozen=True)
class Variant:
    name: str
    title: str
    # θ after each of the given steps, which ascend from 0.
    states: Callable[[Plan, Ints], Floats]
    limit: Callable[[Plan], float] = lambda plan: plan.bowl.alpha_limit
    diverges_above_limit: Callable[[Plan], bool] = lambda plan: True
    safe_alpha: Callable[[Plan], float] = steady_alpha
    random: bool = False  # then it must walk every step, and the limit holds only on average
    options: tuple[str, ...] = ()  # the settings it reads besides α
    # For exported scripts, in numpy and in Octave: what comes before the loop, and one step.
    prelude: tuple[str, str] = ("", "")
    update: tuple[str, str] = (
        "gradient = {gradient}\ntheta = theta - alpha * gradient",
        "gradient = {gradient};\ntheta = theta - alpha * gradient;",
    )


def iterate(step: Floats, offset: Floats, start: Floats, steps: Ints) -> Floats:
    """The states of x ← step · x + offset, in log₂(steps) matrix products."""
    power = np.block([[step, offset[:, None]], [np.zeros(len(start)), 1.0]]).T
    states = np.tile(np.append(start, 1.0), (len(steps), 1))
    consecutive = steps[-1] == len(steps) - 1
    for bit in range(int(steps[-1]).bit_length()):
        if consecutive:
            ahead = states[1 << bit : 2 << bit]
            ahead[:] = states[: len(ahead)] @ power
        else:
            chosen = np.flatnonzero(steps >> bit & 1)
            states[chosen] = states[chosen] @ power
        power = power @ power
    return states[:, :-1]

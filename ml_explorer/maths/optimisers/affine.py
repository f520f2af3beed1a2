"""On a quadratic cost a step is an affine map, and many steps are a power of its matrix."""

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.maths.linear.decompositions import product


def iterate(step: Floats, offset: Floats, start: Floats, steps: Ints) -> Floats:
    """The states of x ← step · x + offset, in log₂(steps) matrix products.

    `step` is (n, n), and `steps` ascend from 0. The result is (steps, n).
    """
    power = np.block([[step, offset[:, None]], [np.zeros(len(start)), 1.0]]).T
    states = np.tile(np.append(start, 1.0), (len(steps), 1))
    consecutive = steps[-1] == len(steps) - 1
    bits = int(steps[-1]).bit_length()
    for bit in range(bits):
        progress.report(bit / bits)
        if bit:
            power = product(power, power)
        if consecutive:
            ahead = states[1 << bit : 2 << bit]
            ahead[:] = product(states[: len(ahead)], power)
        else:
            chosen = np.flatnonzero(steps >> bit & 1)
            states[chosen] = product(states[chosen], power)
    return states[:, :-1]

"""On a quadratic cost a step is an affine map, and many steps are a power of its matrix."""

import numpy as np

from ml_explorer.common.arrays import Floats, Ints


def iterate(step: Floats, offset: Floats, start: Floats, steps: Ints) -> Floats:
    """The states of x ← step · x + offset, in log₂(steps) matrix products.

    `step` is (n, n), and `steps` ascend from 0. The result is (steps, n).
    """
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

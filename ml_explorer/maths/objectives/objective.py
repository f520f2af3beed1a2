"""All that descent knows of a cost J."""

from abc import ABC, abstractmethod

import numpy as np

from ml_explorer.common.arrays import EPSILON, Floats, Mask


class Objective(ABC):
    """A θ has shape (n,). Where a method takes `thetas`, they are (…, n), and its result is (…)."""

    best: Floats  # a θ at which J is least
    minimum: float  # J there
    variation: float  # a natural size for J, against which an excess is large or small
    count: int  # J is a mean over this many rows
    step_cells = 0  # how many cells of the table one gradient visits
    attained = True  # False where J falls for ever: `best` is then a θ on the way, and `minimum` a bound
    creased = False  # the gradient jumps, so it need not shrink near the minimum

    @abstractmethod
    def cost(self, thetas: Floats) -> Floats: ...

    @abstractmethod
    def gradient(self, theta: Floats, rows: Floats | None = None) -> Floats:
        """Of J, or of the same mean over a batch of `rows`, which is (batch size, values in a row)."""

    @abstractmethod
    def steady_alpha(self) -> float:
        """An α with which plain descent cannot diverge, and is slow enough to watch."""

    @abstractmethod
    def stride(self) -> float:
        """How far the most sensitive θⱼ moves from the minimum to raise J by a natural amount."""

    @abstractmethod
    def steepness(self, batches: Floats) -> Floats:
        """For (steps, batch size, values in a row): a bound on J's curvature on each batch, or 0."""

    def excess(self, thetas: Floats) -> Floats:
        """J above its minimum."""
        return np.maximum(self.cost(thetas) - self.minimum, 0)

    def remaining(self, thetas: Floats, excess: Floats) -> Floats:
        """J above the minimum that each θ is heading for, given its `excess`."""
        return excess

    def arrived(self, thetas: Floats, excess: Floats, start: Floats, tolerance: float) -> Mask:
        """Which of (count, n) `thetas` are at a minimum. `tolerance` is relative and measures θ."""
        if not self.attained:
            return np.zeros(len(thetas), bool)
        yardstick = self.variation or float(self.excess(start))
        return self.remaining(thetas, excess) <= max(tolerance**2 * yardstick, 64 * EPSILON * self.minimum)

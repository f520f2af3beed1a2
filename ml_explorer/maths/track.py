"""The cost of an iterative method, step by step."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Track:
    steps: Ints  # the recorded steps, ascending from 0: all of them, unless the run is long
    costs: Floats  # one for each recorded step

    @property
    def last_step(self) -> int:
        return int(self.steps[-1])

    @property
    def resting(self) -> int:
        """The place among the recorded steps at which the run is best shown."""
        return len(self.steps) - 1

    def index_of(self, step: int | None) -> int:
        """The place of the last recorded step up to `step`; None is the resting place."""
        if step is None:
            return self.resting
        return int(np.searchsorted(self.steps, step, "right")) - 1

"""Finding after which steps some rows were printed, where no counter says."""

from collections.abc import Iterator

import numpy as np

from ml_explorer.common.arrays import Ints
from ml_explorer.maths.checking.matching import explains, path_of, printed, start_doubt, tolerance
from ml_explorer.maths.checking.programs import Program
from ml_explorer.maths.checking.readings import Reading

_USUAL_GAPS = (
    100,
    10,
    1000,
    50,
    500,
    20,
    200,
    25,
    150,
    250,
    5,
    2,
    5000,
    10_000,
    100_000,
    1_000_000,
)  # likeliest first
_MOST_TRIES = 12  # of the steps that one row would fit
_NEARBY = 64  # steps to look through before all the rest


def usual_spacings(reading: Reading, widest: int, most: int | None = None) -> Iterator[Reading]:
    """As if a row had been printed at every 10th step, every 100th and so on."""
    for gap in [gap for gap in _USUAL_GAPS if gap <= widest][:most]:
        yield reading.at(reading.steps * gap)
        if reading.steps[0] == 1 and len(reading.steps) > 1:
            yield reading.at((reading.steps - 1) * gap + 1)  # `if i % gap == 0`, after the update


def _roundest_first(steps: Ints) -> Ints:
    """People run 1,500 steps, not 1,497."""
    zeros = sum(steps % 10**power == 0 for power in range(1, 6))
    return steps[np.argsort(-zeros, kind="stable")][:_MOST_TRIES]


class Track:
    """All that a program would print, in a reading's columns, at each step up to a horizon."""

    def __init__(self, program: Program, alpha: float, reading: Reading, horizon: int) -> None:
        self._program = program
        self._alpha = alpha
        self._reading = reading
        steps = np.arange(horizon + 1)
        path = path_of(program, alpha, reading, steps)
        self._values = printed(program, alpha, path, reading)
        self._doubt = start_doubt(program, alpha, reading, steps, path)
        self._allowed = tolerance(program, reading.at(np.full(len(reading.steps), horizon)))

    def _steps_that_fit(self, row: int, first: int = 0, end: int | None = None) -> Ints:
        wanted = self._reading.cells.values[row]
        allowed = self._allowed[row]
        # One column rules out nearly every step, at a fraction of the cost.
        off = np.abs(self._values[first:end, 0] - wanted[0])
        steps = first + np.flatnonzero(off <= allowed[0] + self._doubt[first:end, 0])
        fits = np.abs(self._values[steps] - wanted) <= allowed + self._doubt[steps]
        fitting: Ints = steps[fits.all(axis=1)]
        return fitting

    def _spacings(self) -> Iterator[Ints]:
        rows = np.arange(len(self._reading.steps))
        firsts = self._steps_that_fit(0)
        if len(rows) == 1:
            yield from _roundest_first(firsts[firsts > 0])[:, None]
        elif len(firsts):
            seconds = self._steps_that_fit(1)
            for first in _roundest_first(firsts):
                for gap in _roundest_first(seconds[seconds > first] - first):
                    yield first + gap * rows

    def evenly_placed(self) -> Reading | None:
        """The reading at evenly spaced steps which the program explains."""
        placed = map(self._reading.at, self._spacings())
        return next((each for each in placed if explains(self._program, self._alpha, each)), None)

    def holds_every_row(self) -> bool:
        """Whether the rows lie on the track in order, however unevenly. The last may be a repeat."""
        last_row = len(self._reading.steps) - 1
        step = -1
        for row in range(last_row + 1):
            first = max(step, 0) if row == last_row else step + 1
            fitting = self._steps_that_fit(row, first, first + _NEARBY)
            if not len(fitting):
                fitting = self._steps_that_fit(row, first)
            if not len(fitting):
                return False
            step = int(fitting[0])
        return True

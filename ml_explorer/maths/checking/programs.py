"""A student's program as it may have been written.

The rest of the check knows only `Program`. Squared error has a gradient that is linear in θ, so its
programs can jump to any step; those of any other cost are in literal.py.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.lazy import cached_property
from ml_explorer.maths.optimisers.affine import iterate

_MOST_LOOPED_STEPS = 2000
_FEW_STEPS = 20  # walking them is quicker than jumping
_MOST_REMEMBERED_STEPS = 4


class Program(Protocol):
    def thetas(self, alpha: float, start: Floats, steps: Ints) -> Floats:
        """θ after each of these steps, which ascend: (steps, terms). Step 0 is the start."""

    def costs(self, thetas: Floats) -> Floats:
        """The J that it would print at each θ: (steps,)."""

    def gradients(self, thetas: Floats) -> Floats:
        """The gradient that it would print at each θ: (steps, terms)."""


@dataclass(frozen=True, eq=False)
class Problem:
    """Squared error on m rows, rotated into a few: sums of products are those of the real rows."""

    x: Floats  # (few, terms), scaled as the student scaled it
    y: Floats  # (few,)
    ones: Floats  # (few,): a column of ones, rotated likewise
    count: int  # m
    penalties: Floats  # (terms,): λ/m, or 0 for a term that ridge spares
    end_rows: Floats  # (2, terms + 1): the first and the last real row, as [x, y]

    @cached_property
    def hessian(self) -> Floats:
        second: Floats = self.x.T @ self.x / self.count + np.diag(self.penalties)
        return second

    @cached_property
    def pull(self) -> Floats:
        """The right gradient is hessian · θ − pull."""
        return self.y @ self.x / self.count

    def costs(self, thetas: Floats) -> Floats:
        errors = thetas @ self.x.T - self.y
        costs: Floats = ((errors**2).sum(axis=1) / self.count + thetas**2 @ self.penalties) / 2
        return costs


@dataclass(frozen=True, eq=False)
class Loop:
    """θ := θ − α (slope · θ − pull), for all of θ at once."""

    problem: Problem
    slope: Floats
    pull: Floats

    def change(self, alpha: float) -> Floats:
        """What one step takes off θ, as a matrix on [θ, 1]."""
        return alpha * self._gradient_matrix

    @cached_property
    def _gradient_matrix(self) -> Floats:
        return np.column_stack([self.slope, -self.pull])

    def thetas(self, alpha: float, start: Floats, steps: Ints) -> Floats:
        change = self.change(alpha)
        step = np.eye(len(start)) - change[:, :-1]
        offset = -change[:, -1]
        if steps[-1] <= _FEW_STEPS:
            path = [start]
            for _step in range(steps[-1]):
                path.append(step @ path[-1] + offset)
            return np.array(path)[steps]
        if steps[0] == 0:
            return iterate(step, offset, start, steps)
        return iterate(step, offset, start, np.append(0, steps))[1:]

    def costs(self, thetas: Floats) -> Floats:
        return self.problem.costs(thetas)

    def gradients(self, thetas: Floats) -> Floats:
        return thetas @ self.slope.T - self.pull


@dataclass(frozen=True, eq=False)
class _OneAtATime(Loop):
    """Each θⱼ's update sees the new values of those that came before it."""

    backwards: bool

    def change(self, alpha: float) -> Floats:
        change = super().change(alpha)
        order = np.arange(len(change))[:: -1 if self.backwards else 1]
        for place, j in enumerate(order):
            earlier = order[:place]
            change[j] -= alpha * self.slope[j, earlier] @ change[earlier]
        return change


class _StaleErrors(Loop):
    """h is worked out once, so every step repeats the first."""

    def thetas(self, alpha: float, start: Floats, steps: Ints) -> Floats:
        return start - alpha * steps[:, None] * self.gradients(start)


class _Integers(Loop):
    """θ lives in an array of integers, which drops the fraction of whatever is put in it."""

    def thetas(self, alpha: float, start: Floats, steps: Ints) -> Floats:
        path = [np.trunc(start)]
        for _step in range(min(steps[-1], _MOST_LOOPED_STEPS)):
            path.append(np.trunc(path[-1] - alpha * self.gradients(path[-1])))
            if (path[-1] == path[-2]).all() or not np.isfinite(path[-1]).all():
                break
        else:
            path.append(np.full(len(start), np.nan))  # it still moves, so later steps are not known
        return np.array(path)[np.minimum(steps, len(path) - 1)]


@dataclass(frozen=True, eq=False)
class Converted:
    """A program that turns θ into other units before it prints it."""

    inner: Program
    to_printed: Floats  # (terms, terms), applied to a row of θ from the right

    @cached_property
    def _from_printed(self) -> Floats:
        return np.asarray(np.linalg.inv(self.to_printed), np.float64)

    def thetas(self, alpha: float, start: Floats, steps: Ints) -> Floats:
        return self.inner.thetas(alpha, start @ self._from_printed, steps) @ self.to_printed

    def costs(self, thetas: Floats) -> Floats:
        return self.inner.costs(thetas @ self._from_printed)

    def gradients(self, thetas: Floats) -> Floats:
        return self.inner.gradients(thetas @ self._from_printed)


@dataclass(frozen=True, eq=False)
class Remembering:
    """Keeps a program's first few steps, for which one reading after another asks."""

    inner: Program
    _known: dict[tuple[float, bytes, bytes], Floats] = field(default_factory=dict)

    def thetas(self, alpha: float, start: Floats, steps: Ints) -> Floats:
        if len(steps) > _MOST_REMEMBERED_STEPS:
            return self.inner.thetas(alpha, start, steps)
        key = (alpha, start.tobytes(), steps.tobytes())
        if key not in self._known:
            self._known[key] = self.inner.thetas(alpha, start, steps)
        return self._known[key].copy()

    def costs(self, thetas: Floats) -> Floats:
        return self.inner.costs(thetas)

    def gradients(self, thetas: Floats) -> Floats:
        return self.inner.gradients(thetas)


def right_loop(problem: Problem) -> Loop:
    return Loop(problem, problem.hessian, problem.pull)


def slipped_loops(problem: Problem, intercept: bool) -> Iterator[tuple[str, Program]]:
    """Each slip's name with a program that makes it. A slip that can be made in several ways recurs.

    Slips in the length or the sign of a step are not here: they are any of these with another α.
    """
    hessian = problem.hessian
    pull = problem.pull
    count = problem.count
    every_term = np.ones(len(pull))
    mean_x = problem.ones @ problem.x / count
    mean_y = problem.ones @ problem.y / count

    for backwards in (False, True):
        yield "not-simultaneous", _OneAtATime(problem, hessian, pull, backwards)
    if intercept:
        weights = np.arange(len(pull)) > 0
        yield "no-x0", Loop(problem, hessian * np.outer(weights, weights), pull * weights)
    yield "no-x", Loop(problem, np.outer(every_term, mean_x), every_term * mean_y)
    yield "no-axis", Loop(problem, np.outer(every_term, hessian.mean(axis=0)), every_term * pull.mean())
    yield "stale-h", _StaleErrors(problem, hessian, pull)
    yield "integers", _Integers(problem, hessian, pull)

    for row in problem.end_rows:
        x, y = row[:-1], row[-1]
        for divisor in (count, max(count - 1, 1)):
            slope = (count * hessian - np.outer(x, x)) / divisor
            yield "skipped-row", Loop(problem, slope, (count * pull - x * y) / divisor)

    # The errors form an m × m table, hᵢ − yⱼ. x lines up with j or with i; then comes sum()/m, or mean().
    for size in (count, 1):
        yield "broadcast", Loop(problem, size * np.outer(mean_x, mean_x), size * pull)
        yield "broadcast", Loop(problem, size * hessian, size * mean_x * mean_y)

"""A student's program on a cost that is not quadratic. It has no closed form, so it makes every step."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.lazy import cached_property
from ml_explorer.common.options import Values
from ml_explorer.maths.checking.programs import Program
from ml_explorer.maths.objectives.loss import Loss

Gradient = Callable[[Floats], Floats]
_CELLS_IN_A_STEP = 4000  # visiting this many takes as long as the calls of one step on a small table
_CACHED_CELLS = 1 << 16  # of rows × θ at once
_MOST_PATHS = 24  # that one program keeps
_STRETCH = 64  # steps between looks at the allowance, and at whether θ still moves


class OutOfTime(Exception):
    """The check has made as many steps as it may."""


@dataclass
class Allowance:
    """The work that all the programs of one check may still do, counted in steps on a small table."""

    left: float

    def spend(self, steps: int, cells: int) -> None:
        progress.report()
        self.left -= steps * (1 + cells / _CELLS_IN_A_STEP)
        if self.left < 0:
            raise OutOfTime


@dataclass(frozen=True, eq=False)
class RowProblem:
    """The training rows themselves, and their cost."""

    terms: Floats  # (m, n), in the data's units
    y: Floats  # (m,)
    centre: Floats  # (n,): the student scaled each term to (x − centre)/spread
    spread: Floats
    penalties: Floats  # (n,): λ/m, or 0 for a term that ridge spares
    loss: Loss
    options: Values
    allowance: Allowance

    @cached_property
    def x(self) -> Floats:
        self.allowance.spend(1, self.terms.size)
        return np.asfortranarray((self.terms - self.centre) / self.spread)

    def errors(self, scores: Floats) -> Floats:
        """What each row's x is multiplied by in the gradient."""
        return self.loss.slope(scores, self.y, self.options)

    def summed(self, errors: Floats, theta: Floats) -> Floats:
        """The gradient, given those."""
        gradient: Floats = errors.dot(self.x) / len(self.y)
        return gradient + self.penalties * theta if self.penalties[-1] else gradient

    def gradient(self, theta: Floats) -> Floats:
        return self.summed(self.errors(self.x.dot(theta)), theta)

    def costs(self, thetas: Floats) -> Floats:
        self.allowance.spend(len(thetas) // 8, 8 * self.terms.size)
        totals: Floats = thetas**2 @ self.penalties / 2
        height = max(_CACHED_CELLS // len(self.y), 1)
        for first in range(0, len(thetas), height):
            some = slice(first, first + height)
            totals[some] += self.loss.value(thetas[some] @ self.x.T, self.y, self.options).mean(axis=1)
        return totals


@dataclass(frozen=True, eq=False)
class LiteralLoop:
    """θ := θ − α · gradient(θ). It keeps its latest paths, as one reading after another asks for them."""

    problem: RowProblem
    gradient: Gradient
    _paths: dict[tuple[float, bytes], list[Floats]] = field(default_factory=dict, kw_only=True)

    def step(self, alpha: float, theta: Floats) -> Floats:
        return theta - alpha * self.gradient(theta)

    def thetas(self, alpha: float, start: Floats, steps: Ints) -> Floats:
        key = alpha, start.tobytes()
        path = self._paths[key] = self._paths.pop(key, [start])
        if len(self._paths) > _MOST_PATHS:
            del self._paths[next(iter(self._paths))]
        while len(path) <= steps[-1] and not _has_ended(path):
            count = min(int(steps[-1]) + 1 - len(path), _STRETCH)
            self.problem.allowance.spend(count, self.problem.terms.size)
            for _step in range(count):
                path.append(self.step(alpha, path[-1]))
        return np.array([path[step] for step in np.minimum(steps, len(path) - 1).tolist()])

    def costs(self, thetas: Floats) -> Floats:
        return self.problem.costs(thetas)

    def gradients(self, thetas: Floats) -> Floats:
        self.problem.allowance.spend(len(thetas), self.problem.terms.size)
        return np.array([self.gradient(theta) for theta in thetas])


def _has_ended(path: list[Floats]) -> bool:
    """θ has stopped moving, but for rounding, or is no longer a number."""
    return len(path) > 1 and not np.abs(path[-1] - path[-2]).max() > 1e-15 * np.abs(path[-1]).max()


@dataclass(frozen=True, eq=False)
class _OneAtATime(LiteralLoop):
    """Each θⱼ's update sees the new values of those that came before it."""

    backwards: bool

    def step(self, alpha: float, theta: Floats) -> Floats:
        self.problem.allowance.spend(len(theta) - 1, self.problem.terms.size)
        theta = theta.copy()
        for j in range(len(theta))[:: -1 if self.backwards else 1]:
            theta[j] -= alpha * self.gradient(theta)[j]
        return theta


class _StaleErrors(LiteralLoop):
    """h is worked out once, so every step repeats the first."""

    def thetas(self, alpha: float, start: Floats, steps: Ints) -> Floats:
        return start - alpha * steps[:, None] * self.gradients(start[None])


class _Integers(LiteralLoop):
    """θ lives in an array of integers, which drops the fraction of whatever is put in it."""

    def step(self, alpha: float, theta: Floats) -> Floats:
        return np.trunc(super().step(alpha, np.trunc(theta)))


def right_literal_loop(problem: RowProblem) -> LiteralLoop:
    return LiteralLoop(problem, problem.gradient)


def _without_row(problem: RowProblem, row: int, divisor: int) -> Gradient:
    def gradient(theta: Floats) -> Floats:
        errors = problem.errors(problem.x.dot(theta)) * (len(problem.y) / divisor)
        errors[row] = 0
        return problem.summed(errors, theta)

    return gradient


def _slips_of_probabilities(problem: RowProblem) -> Iterator[tuple[str, Gradient]]:
    """Those that rely on the error being h − y, with h a function of θᵀx."""

    def with_errors(errors: Callable[[Floats], Floats], size: int = 1) -> Gradient:
        return lambda theta: problem.summed(size * errors(problem.x.dot(theta)), theta)

    def h(scores: Floats) -> Floats:
        return problem.errors(scores) + problem.y

    y = problem.y
    yield "no-sigmoid", with_errors(lambda scores: scores - y)
    yield "mirrored-sigmoid", with_errors(lambda scores: h(-scores) - y)
    yield "squared-gradient", with_errors(lambda scores: (h(scores) - y) * h(scores) * h(-scores))
    # The errors form an m × m table, hᵢ − yⱼ. x lines up with j or with i; then comes sum()/m, or mean().
    for size in (len(y), 1):
        yield "broadcast", with_errors(lambda scores: h(scores).mean() - y, size)
        yield "broadcast", with_errors(lambda scores: h(scores) - y.mean(), size)


def slipped_literal_loops(problem: RowProblem, intercept: bool) -> Iterator[tuple[str, Program]]:
    """As `slipped_loops` gives for the squared error."""
    count, terms = problem.terms.shape
    every_term = np.ones(terms)
    for backwards in (False, True):
        yield "not-simultaneous", _OneAtATime(problem, problem.gradient, backwards)
    if intercept:
        weights = np.arange(terms) > 0
        yield "no-x0", LiteralLoop(problem, lambda theta: problem.gradient(theta * weights) * weights)
    yield "no-x", LiteralLoop(problem, lambda theta: every_term * problem.errors(problem.x.dot(theta)).mean())
    yield "no-axis", LiteralLoop(problem, lambda theta: every_term * problem.gradient(theta).mean())
    yield "stale-h", _StaleErrors(problem, problem.gradient)
    yield "integers", _Integers(problem, problem.gradient)
    for row in (0, -1):
        for divisor in (count, max(count - 1, 1)):
            yield "skipped-row", LiteralLoop(problem, _without_row(problem, row, divisor))
    if problem.loss.classifies:
        for slip, gradient in _slips_of_probabilities(problem):
            yield slip, LiteralLoop(problem, gradient)

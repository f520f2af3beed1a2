"""The exact minimum of the absolute and the Huber error, by a primal–dual interior-point method.

Both losses are the greatest u·e − κu²/2 over |u| ≤ bound, with κ = 0 or 1; u is the row's pull on the
fit. At the minimum the pulls balance, and e = κu + over − under, where `over` is positive only if u is at
its upper bound and `under` only if it is at its lower one. The method follows the points at which each
of those two, times u's room to that bound, has one small value, and lets that value fall to 0.
"""

import math
from typing import NamedTuple

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats
from ml_explorer.common.code import Code
from ml_explorer.maths.linear.decompositions import interruptibly, product
from ml_explorer.maths.objectives.loss import Problem

_MOST_ROUNDS = 200
_NEARLY_ALL = 0.9995  # of the way to a bound that one round may go
_SIDES = np.array([[1.0], [-1.0]])  # the upper bound, then the lower


class _Point(NamedTuple):
    c: Floats  # (k,)
    rooms: Floats  # (2, rows): bound − u and bound + u
    excesses: Floats  # (2, rows): over and under


class _Newton:
    """The conditions for a minimum, made linear at one point."""

    def __init__(self, problem: Problem, errors: Floats, kappa: float, point: _Point) -> None:
        self._problem = problem
        self._point = point
        self._ratios = point.excesses / point.rooms
        self._yields = 1 / (kappa + self._ratios[0] + self._ratios[1])  # how far u follows its error
        pulls = (point.rooms[1] - point.rooms[0]) / 2
        self._unexplained = errors + problem.terms @ point.c - kappa * pulls
        matrix = (
            product(problem.terms.T * (problem.weights * self._yields), problem.terms) + problem.stiffness
        )
        # Where many fits are equally good the matrix tends to a singular one.
        matrix.flat[:: len(matrix) + 1] += 1e-15 * matrix.diagonal().max()
        self._matrix = matrix
        self._imbalance = (problem.weights * pulls) @ problem.terms + problem.pull
        self._imbalance += problem.stiffness @ point.c

    def step(self, products: Floats | float) -> tuple[_Point, float]:
        """The move towards rooms × excesses = `products`, and the share of it that stays within bounds."""
        progress.report()
        problem = self._problem
        point = self._point
        wanted = products / point.rooms
        shortfall = self._yields * (self._unexplained - wanted[0] + wanted[1])
        to_balance = -self._imbalance - (problem.weights * shortfall) @ problem.terms
        change = interruptibly(lambda matrix: np.linalg.solve(matrix, to_balance), self._matrix)
        progress.report()
        rooms = -_SIDES * (self._yields * (problem.terms @ change) + shortfall)
        excesses = wanted - point.excesses - self._ratios * rooms
        fastest = -min((rooms / point.rooms).min(), (excesses / point.excesses).min())
        return _Point(change, rooms, excesses), _NEARLY_ALL / max(float(fastest), _NEARLY_ALL)


def _moved(point: _Point, move: _Point, share: float) -> _Point:
    return _Point(*(value + share * change for value, change in zip(point, move, strict=True)))


def interior_point(problem: Problem, bound: float, rounded: bool) -> Floats:
    """The c that minimises the mean of bound·|e|, `rounded` to e²/2 within ±bound for Huber's error."""
    errors = problem.predictions - problem.y
    typical = float(problem.weights @ np.abs(errors))
    c = np.zeros(problem.terms.shape[1])
    if not typical > 0 or not len(c):
        return c

    def gap(point: _Point) -> float:
        """J is at most this far above its minimum, once the pulls balance."""
        return float((point.rooms * point.excesses).sum(axis=0) @ problem.weights)

    point = _Point(c, np.full((2, len(errors)), bound), np.maximum(_SIDES * errors, 0) + typical / 2)
    size = typical * (min(bound, typical) if rounded else bound)  # about J at the start
    unbalanced = 1.0  # the share that is left of the start's imbalance
    for _round in range(_MOST_ROUNDS):
        now = gap(point)
        left = max(now / size, unbalanced)
        if left <= problem.tolerance:
            break
        progress.report(math.log(min(left, 1)) / math.log(problem.tolerance))  # the share of the digits
        newton = _Newton(problem, errors, float(rounded), point)
        # Mehrotra's rule: the better a trial step towards 0 does, the lower the real one aims.
        trial, share = newton.step(0.0)
        aim = now / 2 * (gap(_moved(point, trial, share)) / now) ** 3
        move, share = newton.step(aim - share**2 * trial.rooms * trial.excesses)
        if not np.isfinite(move.c).all():
            break
        point = _moved(point, move, share)
        unbalanced *= 1 - share
    return point.c


def interior_point_code(bound: str, rounded: bool) -> Code:
    """The same method in its plainest form, for scripts. `bound` is an expression."""
    numpy = f"""\
bound, kappa = {bound}, {int(rounded)}  # each row pulls with a force u of at most `bound`
e = X @ theta - y
size = np.abs(e).mean() + 1e-100
up, down = np.full(m, float(bound)), np.full(m, float(bound))  # bound - u and bound + u
over, under = np.maximum(e, 0) + size, np.maximum(-e, 0) + size
while (gap := np.mean(up * over + down * under)) > 1e-14 * size * min(bound, size if kappa else 1):
    u, aim = (down - up) / 2, gap / 10
    d = 1 / (kappa + over / up + under / down)
    r = X @ theta - y - kappa * u - aim / up + aim / down
    A = np.vstack([X * d[:, None] ** 0.5, np.diag(penalty**0.5)])
    change = -np.linalg.pinv(A.T @ A, 1e-15) @ (X.T @ (u + d * r) + penalty * theta)
    du = d * (X @ change + r)
    d_over, d_under = (aim + over * du) / up - over, (aim - under * du) / down - under
    t = 0.99 / max(0.99, np.max([du / up, -du / down, -d_over / over, -d_under / under]))
    theta, up, down = theta + t * change, up - t * du, down + t * du
    over, under = over + t * d_over, under + t * d_under"""
    octave = f"""\
bound = {bound};  % each row pulls with a force u of at most `bound`
kappa = {int(rounded)};
e = X * theta - y;
scale = mean(abs(e)) + 1e-100;
up = bound * ones(m, 1);  % bound - u
down = up;  % bound + u
over = max(e, 0) + scale;
under = max(-e, 0) + scale;
while mean(up .* over + down .* under) > 1e-14 * scale * min(bound, scale ^ kappa)
    u = (down - up) / 2;
    aim = mean(up .* over + down .* under) / 10;
    d = 1 ./ (kappa + over ./ up + under ./ down);
    r = X * theta - y - kappa * u - aim ./ up + aim ./ down;
    change = -pinv(X' * (d .* X) + diag(penalty)) * (X' * (u + d .* r) + penalty .* theta);
    du = d .* (X * change + r);
    d_over = (aim + over .* du) ./ up - over;
    d_under = (aim - under .* du) ./ down - under;
    t = 0.99 / max([0.99; du ./ up; -du ./ down; -d_over ./ over; -d_under ./ under]);
    theta = theta + t * change;
    up = up - t * du;
    down = down + t * du;
    over = over + t * d_over;
    under = under + t * d_under;
end"""
    return Code(numpy, octave)

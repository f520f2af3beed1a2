"""The least cross-entropy, by Newton's method. Coordinates c are a `Problem`'s, and c = 0 is θ = 0."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import EPSILON, Floats
from ml_explorer.maths.linear.decompositions import interruptibly, product
from ml_explorer.maths.objectives.loss import Minimum, Problem
from ml_explorer.maths.objectives.separation import Separation, separation_of

_BLOCK_CELLS = 1 << 16  # a block and its weighted copy stay in the processor's cache
_NARROW, _TALL = 16, 2000  # terms and rows of a block that BLAS multiplies faster column by column
_MOST_STEPS = 100
_MOST_HALVINGS = 40
_WIDEST_MARGIN = 500  # beyond it exp could overflow, and the cost is a straight line
_USUAL_STEPS = 12  # overlapping classes seldom need more
_TRUSTED_CURVATURE = 1e-8  # along a flatter direction, rounding could pass for convergence
_FINER = 1e-2  # than the problem's tolerance: standard errors need the curvature at the very minimum
_CHEAP_CELLS = 2_000_000  # up to here one more step is taken for their last digits
_THINNING = 8  # a large table starts from the fit to every eighth row
_FEWEST_ROWS_A_TERM = 150  # in such a subset
_ONE_STEP_AWAY = 5e-3  # the share of J that a subset's last step may promise
_SLIGHT_CORRECTION = 0.3  # in θᵀx, as a root mean square; beyond it the subset is unlike the table
_SLIGHT_PENALTY = 1e-3  # on the mean square of θᵀx; it keeps θ moderate where no minimum would
_SHOWN_SCORE = 6.0  # the root mean square of θᵀx, for the θ that marks a separating boundary


@dataclass(frozen=True, eq=False)
class _Place:
    """J near one c, as Newton's method sees it."""

    c: Floats
    cost: float  # without the penalty
    total: float  # with it
    curvatures: Floats  # the eigenvalues of the second derivatives, ascending
    root: Floats  # (k, k): root · rootᵀ is their inverse
    step: Floats  # to the bottom of the parabola
    promise: float  # twice the fall in J that the parabola promises

    def is_near_minimum(self, tolerance: float) -> bool:
        return self.promise <= tolerance * self.total


def _add_products(total: Floats, terms: Floats, weights: Floats) -> None:
    """Adds termsᵀ · diag(weights) · terms to `total`, at least to its lower triangle."""
    count, size = terms.shape
    if size <= _NARROW and count >= _TALL:
        for j in range(size):
            total[j:, j] += (weights * terms[:, j]) @ terms[:, j:]
    else:
        total += product(terms.T * weights, terms)


def _inverse_root(second: Floats) -> tuple[Floats, Floats]:
    """A `_Place`'s curvatures and root, from the lower triangle of the second derivatives."""
    curvatures, axes = interruptibly(np.linalg.eigh, second)  # which reads the lower triangle
    return curvatures, axes / np.sqrt(np.maximum(curvatures, max(EPSILON * curvatures[-1], 1e-100)))


def _look(problem: Problem, c: Floats, like: _Place | None = None) -> _Place:
    """One pass over the rows.

    It takes a third as long if it may assume a curvature `like` another place's. It then finds only the
    step, and J is NaN.
    """
    count, size = problem.terms.shape
    cost = np.nan if like else 0.0
    gradient = problem.stiffness @ c
    penalty = float(gradient @ c) / 2
    second = problem.stiffness.copy()
    height = max(_BLOCK_CELLS // size, 4 * size)
    for first in range(0, count, height):
        progress.report()
        rows = slice(first, first + height)
        terms = problem.terms[rows]
        weights = problem.weights[rows]
        signs = 2 * problem.y[rows] - 1
        margins = signs * (terms @ c)
        odds = np.exp(-margins.clip(-_WIDEST_MARGIN, _WIDEST_MARGIN))  # against the row's own class
        right = 1 / (1 + odds)  # its probability
        pulls = weights * (odds * right)
        gradient -= (pulls * signs) @ terms
        if like is None:
            cost += float(weights @ np.log1p(odds))
            if margins.min() < -_WIDEST_MARGIN:
                cost -= float(weights @ np.minimum(margins + _WIDEST_MARGIN, 0))
            _add_products(second, terms, pulls * right)
    curvatures, root = (like.curvatures, like.root) if like else _inverse_root(second)
    slopes = gradient @ root
    return _Place(c, cost, cost + penalty, curvatures, root, -root @ slopes, float(slopes @ slopes))


def _places(problem: Problem, start: Floats) -> Iterator[_Place]:
    """Each step is halved until it does not raise J. They end when none can be found."""
    here = _look(problem, start)
    for _step in range(_MOST_STEPS):
        yield here
        for halvings in range(_MOST_HALVINGS):
            there = _look(problem, here.c + here.step / 2**halvings)
            if there.total <= here.total * (1 + 256 * EPSILON):
                break
        else:
            return
        here = there


def _settled(places: Iterator[_Place], tolerance: float) -> _Place:
    """The first that is near enough to the minimum, or else the last."""
    for here in places:
        if here.is_near_minimum(tolerance):
            break
    return here


def _held_back(problem: Problem, penalty: float, tolerance: float) -> _Place:
    """The minimum with a slight penalty on every direction, which always exists."""
    stiffness = problem.stiffness + penalty * np.eye(len(problem.stiffness))
    return _settled(_places(replace(problem, stiffness=stiffness), _first_guess(problem)), tolerance)


def _first_guess(problem: Problem) -> Floats:
    count, size = problem.terms.shape
    fewer = count // _THINNING
    if fewer < _FEWEST_ROWS_A_TERM * size:
        return np.zeros(size)
    terms = np.asfortranarray(problem.terms[::_THINNING])
    y = problem.y[::_THINNING].copy()
    weights = problem.weights[::_THINNING] / problem.weights[::_THINNING].sum()
    subset = replace(problem, terms=terms, y=y, weights=weights)
    # The subset's minimum is only near the table's, so it is enough to come within one step of it.
    near = _held_back(subset, penalty=0.01 / fewer, tolerance=_ONE_STEP_AWAY)
    guess = near.c + near.step
    if problem.stiffness.any() or problem.terms.size < _CHEAP_CELLS:
        return guess

    # By chance the subset pulls away from the table's least-squares fit, and it pulls on this one much alike.
    # Taking that pull out often saves a pass. With whitened terms, that fit is a single product.
    squares = (problem.weights * problem.y) @ problem.terms
    chance = (weights * (terms @ squares - y)) @ terms
    correction = near.root @ (chance @ near.root)
    if not np.linalg.norm(correction) < _SLIGHT_CORRECTION:
        return guess
    # The subset is like the table, so its curvature will do for a first step on all the rows.
    nearer = _look(problem, guess + correction, _look(subset, guess + correction))
    return nearer.c + nearer.step if np.linalg.norm(nearer.step) < _SLIGHT_CORRECTION else guess


def _proves_overlap(problem: Problem, here: _Place) -> bool:
    """Where the classes are separable, every Newton step moves some row's θᵀx by 1 or more."""
    most_moved = np.linalg.norm(here.step) / problem.weights.min() ** 0.5  # as the terms are whitened
    return bool(here.curvatures[0] > _TRUSTED_CURVATURE and most_moved < 0.5)


def _stand_in(problem: Problem, separation: Separation) -> Minimum:
    """A moderate c that shows the boundary, in place of the minimum that does not exist."""
    if separation.complete:
        c = separation.direction * _SHOWN_SCORE / np.linalg.norm(separation.direction)
        return Minimum(c, separable="completely")
    return Minimum(_held_back(problem, _SLIGHT_PENALTY, problem.tolerance).c, separable="partly")


def _minimum(problem: Problem, here: _Place, further: Iterator[_Place], tolerance: float) -> Minimum:
    if not here.is_near_minimum(tolerance):  # rounding stopped it short, so the curvature is in doubt
        return Minimum(here.c)
    if problem.terms.size < _CHEAP_CELLS:
        here = next(further, here)
    if problem.stiffness.any():
        return Minimum(here.c + here.step)
    return Minimum(here.c + here.step, here.cost - here.promise / 2, here.root)


def _in_rounder_coordinates(problem: Problem, here: _Place, tolerance: float) -> Minimum:
    """Goes on from a valley so narrow that its curvatures lose digits, as a far outlier makes it."""
    back = here.root
    rounder = replace(
        problem, terms=np.asfortranarray(problem.terms @ back), stiffness=back.T @ problem.stiffness @ back
    )
    places = _places(rounder, np.linalg.solve(back, here.c).astype(np.float64))
    found = _minimum(rounder, _settled(places, tolerance), places, tolerance)
    return Minimum(back @ found.c, found.cost, None if found.root is None else back @ found.root)


def least_cross_entropy(problem: Problem) -> Minimum:
    if not problem.terms.shape[1]:
        return Minimum(np.zeros(0))
    tolerance = problem.tolerance * _FINER
    places = _places(problem, _first_guess(problem))
    for here in islice(places, _USUAL_STEPS):
        if here.is_near_minimum(tolerance):
            break

    # Ridge gives J a minimum, unless there is only one class for the intercept to run after.
    has_minimum = problem.stiffness.any() and problem.y.min() < problem.y.max()
    if not (has_minimum or _proves_overlap(problem, here)):
        separation = separation_of(problem.terms, problem.y, here.c)
        if separation:
            return _stand_in(problem, separation)

    here = _settled(chain([here], places), tolerance)
    if here.curvatures[0] < _TRUSTED_CURVATURE * here.curvatures[-1]:
        return _in_rounder_coordinates(problem, here, tolerance)
    return _minimum(problem, here, places, tolerance)

"""Times the two textbook methods, written the textbook way, on this computer."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats

STEPS = 100
SIZES = (2, 5, 10, 20, 50, 100, 200, 400, 700, 1000, 1500, 2200, 3000)
_LONG_ENOUGH = 0.3  # seconds; the next size would take about three times as long
_ALPHA = 0.3  # small enough for the random tables that are timed
_MOST_TRIES = 5
_STEADY_SECONDS = 0.03  # tries that add up to this are not much disturbed by other programs


@dataclass(frozen=True)
class Lap:
    """How long each method took on a table of one size."""

    features: int  # n; there are twice as many rows
    descent: float  # seconds
    normal: float


def by_descent(x: Floats, y: Floats) -> Floats:
    """θ, of shape (n,), after `STEPS` steps from zero. `x` is (m, n) and `y` is (m,)."""
    theta = np.zeros(x.shape[1])
    for _step in range(STEPS):
        progress.report()
        errors = x @ theta - y
        theta -= _ALPHA / len(y) * (errors @ x)
    return theta


def by_normal_equation(x: Floats, y: Floats) -> Floats:
    """θ = (XᵀX)⁻¹Xᵀy, with the inverse really formed."""
    theta: Floats = np.linalg.inv(x.T @ x) @ (y @ x)
    return theta


def _seconds(method: Callable[[Floats, Floats], Floats], x: Floats, y: Floats) -> float:
    """The best of a few tries, when they are short enough to be disturbed."""
    times: list[float] = []
    while len(times) < _MOST_TRIES and sum(times) < _STEADY_SECONDS:
        progress.report()
        began = time.perf_counter()
        method(x, y)
        times.append(time.perf_counter() - began)
    return min(times)


def lap(features: int) -> Lap:
    rng = np.random.default_rng(0)
    rows = 2 * features
    x = rng.standard_normal((rows, features))
    y = rng.standard_normal(rows)
    return Lap(features, _seconds(by_descent, x, y), _seconds(by_normal_equation, x, y))


def next_size(laps: list[Lap]) -> int | None:
    """The number of features to time next; None once the race is over."""
    if len(laps) == len(SIZES):
        return None
    if laps and max(laps[-1].descent, laps[-1].normal) > _LONG_ENOUGH:
        return None
    return SIZES[len(laps)]


def extrapolated(last: Lap, features: int) -> Lap:
    """O(kn²) against O(n³)."""
    growth = features / last.features
    return Lap(features, last.descent * growth**2, last.normal * growth**3)

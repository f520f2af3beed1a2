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


@dataclass(frozen=True)
class Lap:
    features: int  # n; there are twice as many rows
    descent: float  # seconds
    normal: float


def by_descent(x: Floats, y: Floats) -> Floats:
    theta = np.zeros(x.shape[1])
    for _step in range(STEPS):
        progress.report()
        theta -= 0.3 / len(y) * ((x @ theta - y) @ x)
    return theta


def by_normal_equation(x: Floats, y: Floats) -> Floats:
    theta: Floats = np.linalg.inv(x.T @ x) @ (y @ x)
    return theta


def _seconds(method: Callable[[Floats, Floats], Floats], x: Floats, y: Floats) -> float:
    """The best of a few tries, when they are short enough to be disturbed."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 0.03:
        progress.report()
        began = time.perf_counter()
        method(x, y)
        times.append(time.perf_counter() - began)
    return min(times)


def lap(features: int) -> Lap:
    rng = np.random.default_rng(0)
    x, y = rng.standard_normal((2 * features, features)), rng.standard_normal(2 * features)
    return Lap(features, _seconds(by_descent, x, y), _seconds(by_normal_equation, x, y))


def next_size(laps: list[Lap]) -> int | None:
    finished = len(laps) == len(SIZES) or (laps and max(laps[-1].descent, laps[-1].normal) > _LONG_ENOUGH)
    return None if finished else SIZES[len(laps)]


def extrapolated(last: Lap, features: int) -> Lap:
    """O(kn²) against O(n³)."""
    growth = features / last.features
    return Lap(features, last.descent * growth**2, last.normal * growth**3)

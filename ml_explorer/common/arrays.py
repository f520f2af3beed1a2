"""Names for the array types in use."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

EPSILON = float(np.finfo(np.float64).eps)
NO_ROWS: Ints = np.empty(0, np.intp)


def generator(purpose: str, *seeds: int) -> "np.random.Generator":
    """Tables are often made with small seeds too; sharing their numbers would sort the rows, not mix them."""
    return np.random.default_rng([int.from_bytes(purpose.encode()), *seeds])


def spread(count: int, most: int) -> Ints:
    """At most `most` evenly spaced positions out of `count`, in order."""
    taken = min(count, most)
    return np.arange(taken) * count // max(taken, 1)


def positions_in(ordered: Ints, wanted: Ints) -> tuple[Ints, Mask]:
    """Where each wanted value stands in a sorted array, and whether it is there at all."""
    if not len(ordered):
        return np.zeros(len(wanted), np.intp), np.zeros(len(wanted), bool)
    places = np.minimum(np.searchsorted(ordered, wanted), len(ordered) - 1)
    return places, ordered[places] == wanted


def entry_of(values: Floats, place: int) -> float | None:
    """None where there are too few."""
    return float(values[place]) if place < len(values) else None

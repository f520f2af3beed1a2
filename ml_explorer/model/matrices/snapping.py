"""Where a dragged arrow's tip comes to rest."""

import math

from ml_explorer.maths.exact import decimal

Vector = tuple[float, float]


def _rounded(value: float, reach: float) -> float:
    """To the last decimal place that is no coarser than `reach`."""
    return round(value, -math.floor(math.log10(reach)))


def snapped(tip: Vector, reach: float, other: Vector | None = None) -> Vector:
    """Onto halves within `reach`; failing that, exactly onto the line of `other`, so that a singular
    matrix can be made by hand; failing that, to a short decimal."""
    halves = [round(2 * value) / 2 for value in tip]
    close = [abs(half - value) <= reach for half, value in zip(halves, tip, strict=True)]
    if other and any(other) and not all(close):
        length = math.hypot(*other)
        if abs(tip[0] * other[1] - tip[1] * other[0]) <= reach * length:
            along = (tip[0] * other[0] + tip[1] * other[1]) / length**2
            share = decimal(_rounded(along, 2 * reach / length))
            return float(share * decimal(other[0])), float(share * decimal(other[1]))
    x, y = (halves[axis] if close[axis] else _rounded(tip[axis], 2 * reach) for axis in (0, 1))
    return x, y

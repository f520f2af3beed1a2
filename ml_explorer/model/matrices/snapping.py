"""Where a dragged arrow's tip comes to rest."""

import math
from collections.abc import Sequence

from ml_explorer.maths.exact import as_typed
from ml_explorer.model.settings.matrices import Entry, entry_for

Vector = tuple[float, float]


def _rounded(value: float, reach: float) -> float:
    """To the last decimal place that is no coarser than `reach`."""
    return round(value, -math.floor(math.log10(reach)))


def _half_near(value: float, reach: float) -> float | None:
    half = round(2 * value) / 2
    return half if abs(half - value) <= reach else None


def _on_line(tip: Vector, reach: float, way: Sequence[Entry]) -> tuple[Entry, Entry] | None:
    """An exact multiple of `way`, if its line passes within `reach` of the tip."""
    x, y = map(as_typed, way)
    length = math.hypot(x, y)
    if not length or abs(tip[0] * y - tip[1] * x) > reach * length:
        return None
    along = (tip[0] * x + tip[1] * y) / length**2
    multiple = as_typed(_rounded(along, 2 * reach / length))
    return entry_for(multiple * x), entry_for(multiple * y)


def snapped(tip: Vector, reach: float, other: Sequence[Entry] | None = None) -> tuple[Entry, Entry]:
    """Onto halves within `reach`; failing that, exactly onto the line of `other`, so that a singular
    matrix can be made by hand; failing that, to a short decimal."""
    halves = [_half_near(value, reach) for value in tip]
    if other and None in halves and (on_line := _on_line(tip, reach, other)):
        return on_line
    x, y = (
        _rounded(value, 2 * reach) if half is None else half for value, half in zip(tip, halves, strict=True)
    )
    return x, y

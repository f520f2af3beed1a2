"""Choosing what part of the plane a plot shows."""

from ml_explorer.model.core.scatter import Bounds
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.plot.geometry import Lens


def usable(low: float, high: float) -> tuple[float, float]:
    """A range that an axis can show: finite, and wider than rounding."""
    low, high = max(low, -1e300), min(high, 1e300)
    size = max(abs(low), abs(high))
    if high - low > max(size * 1e-14, 1e-290):
        return low, high
    half = size / 10 if size > 1e-280 else 1.0
    return low - half, high + half


def padded(bounds: Bounds, lens: Lens, equal: bool) -> Bounds:
    """With a margin, and widened so that a unit has one length on both axes if they are to be `equal`."""
    left, right, bottom, top = bounds
    if not equal or (left == right and bottom == top):
        left, right = usable(left, right)
        bottom, top = usable(bottom, top)
    across, up = (
        half * (1.08 + look().px(16) / max(size, 60))
        for half, size in ((right / 2 - left / 2, lens.width), (top / 2 - bottom / 2, lens.height))
    )
    if equal:
        unit = max(across / lens.width, up / lens.height)
        across, up = unit * lens.width, unit * lens.height
    x, y = left / 2 + right / 2, bottom / 2 + top / 2
    return (*usable(x - across, x + across), *usable(y - up, y + up))


def frames(lens: Lens, wanted: Bounds, equal: bool) -> bool:
    """Whether the present view holds all that is wanted, without being much too large."""
    left, right, bottom, top = lens.bounds
    ideal = padded(wanted, lens, equal)
    holds = left <= wanted[0] and wanted[1] <= right and bottom <= wanted[2] and wanted[3] <= top
    return holds and ideal[1] - ideal[0] > 0.6 * (right - left) and ideal[3] - ideal[2] > 0.6 * (top - bottom)


def union(*all_bounds: Bounds | None) -> Bounds | None:
    given = [bounds for bounds in all_bounds if bounds]
    if not given:
        return None
    left, right, bottom, top = zip(*given, strict=True)
    return min(left), max(right), min(bottom), max(top)

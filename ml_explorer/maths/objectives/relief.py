"""The shape of a table's cost over two of its parameters, the others held at the minimum."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.lazy import cached_property
from ml_explorer.maths.linear.summary import lengths
from ml_explorer.maths.objectives.bowl import Bowl
from ml_explorer.maths.objectives.row_cost import RowCost

TableCost = Bowl | RowCost
_LONGEST_VALLEY = 4  # a frame follows a slanting valley for at most this many of its widths
_FLATTEST_RAYS = 0.02  # the least slope, as a share of the steepest, that the rays are spread out for
_RAYS = 32, 240  # the fewest and the most
_RAYS_A_RADIUS = 3.2
_NEAREST, _FARTHEST = 0.02, 5.0  # the radii at which J is worked out, in units of the frame
_FEWEST_CORNERS = 120  # of a contour
_MAP_SHARE = 0.55  # of the ring through the start, that a map shows on every side of the minimum
_THINNEST_VALLEY = 12  # at equal scales a valley stays visible in a frame of up to this many of its widths


def _ring_size(objective: TableCost, root: Floats, away: Floats) -> float:
    """‖root · away‖², or a natural size where θ is only a little `away` from the minimum."""
    guide = objective.guide
    size = float(np.sum((root @ away) ** 2))
    return max(size, guide.variation, guide.minimum) or 2 * guide.size or 1.0


def half_widths(objective: TableCost, pair: list[int], start: Floats) -> Floats:
    """Of the ring through the start, or of a ring of natural size when the start is near the minimum."""
    root = objective.guide.root(pair)
    rise = _ring_size(objective, root, (start - objective.best)[pair])
    norms = lengths(root)
    norms[norms == 0] = norms.max() or 1
    overlap = float((root[:, 0] / norms[0]) @ (root[:, 1] / norms[1]))
    widths: Floats = rise**0.5 / norms / max(1 - overlap**2, _LONGEST_VALLEY**-2) ** 0.5
    return widths


def _valley_width(objective: TableCost, pair: list[int], start: Floats) -> float:
    """Half the width of that ring, where it is narrowest."""
    root = np.nan_to_num(objective.guide.root(pair))
    steepest = float(np.linalg.norm(root, 2)) or 1.0
    return float(_ring_size(objective, root, (start - objective.best)[pair]) ** 0.5 / steepest)


@np.errstate(all="ignore")
def suits_equal_scales(objective: TableCost, pair: list[int], whole_ring: bool) -> bool:
    """Whether the valley is still visible on a map that gives a unit one length on both axes.

    The map reaches from θ = 0 to the minimum, or holds the `whole_ring` through 0. It goes by 0 and not
    by the start, so that moving the start never changes the kind of map.
    """
    zero = np.zeros(len(objective.best))
    reach = half_widths(objective, pair, zero) if whole_ring else np.abs(objective.best[pair])
    return bool(reach.max() <= _THINNEST_VALLEY * _valley_width(objective, pair, zero))


def map_widths(objective: TableCost, pair: list[int], start: Floats, whole_ring: bool) -> Floats:
    """How far a map has to reach on each side of the minimum, across and up."""
    widths = half_widths(objective, pair, start)
    if whole_ring:
        return widths
    if suits_equal_scales(objective, pair, whole_ring):  # a long valley just runs out of the frame
        widths = np.minimum(widths, 2 * _valley_width(objective, pair, start))
    return _MAP_SHARE * widths


@dataclass(frozen=True, eq=False)
class Relief:
    """J along rays from the minimum. J is convex, so each ray crosses each contour once.

    The rays point in evenly spaced directions of a plane in which the contours are about round.
    """

    centre: Floats  # (2,)
    axes: Floats  # (2, 2): a point (a, b) of that plane is centre + (a, b) @ axes
    log_radii: Floats  # (radii,), ascending
    log_rises: Floats  # (rays, radii): of J above its minimum
    bottomed: bool = True  # False where J has no minimum: the centre is then on the way down

    def contours(self, rises: Floats) -> Floats:
        """(levels, corners, 2): the closed curves on which J is so far above its minimum."""
        levels = np.log(np.maximum(rises, 1e-300))[:, None]
        rays = np.arange(len(self.log_rises))
        # A straight line between the logarithms is exact for both a parabola and a slope.
        after = (self.log_rises < levels[:, :, None]).sum(axis=2).clip(1, len(self.log_radii) - 1)
        low, high = self.log_rises[rays, after - 1], self.log_rises[rays, after]
        share = (levels - low) / np.maximum(high - low, 1e-3)
        log_radii = self.log_radii[after - 1] + share * (self.log_radii[1] - self.log_radii[0])
        log_radii = log_radii.clip(-30, self.log_radii[-1] + 5)  # along a trough J never rises

        corners_a_ray = -(-_FEWEST_CORNERS // len(rays))
        corners = len(rays) * corners_a_ray
        to_next_ray = log_radii[:, (rays + 1) % len(rays)] - log_radii
        between = log_radii[:, :, None] + to_next_ray[:, :, None] * (np.arange(corners_a_ray) / corners_a_ray)
        radii = np.exp(between).reshape(len(rises), corners)
        if not self.bottomed:  # a contour that does not enclose the centre cannot be found from there
            radii[levels[:, 0] < self.log_rises[:, 0].max()] = np.nan
        points: Floats = self.centre + radii[:, :, None] * (_circle(corners) @ self.axes)
        return points

    @cached_property
    def _to_plane(self) -> Floats:
        return np.asarray(np.linalg.inv(self.axes))

    def rise_at(self, points: Floats) -> Floats:
        """J above its minimum at (…, 2) points, between the places where it was worked out."""
        in_plane = (points - self.centre) @ self._to_plane
        across, up = in_plane[..., 0], in_plane[..., 1]
        count = len(self.log_rises)
        ray = np.fmax(np.arctan2(up, across) / (2 * np.pi) % 1, 0) * count  # fmax makes NaN 0
        nearest, second = self.log_radii[:2]
        ring = (np.log(np.hypot(across, up) + 1e-300) - nearest) / (second - nearest)
        inner = np.fmin(np.fmax(ring, 0), len(self.log_radii) - 2).astype(np.intp)
        first = ray.astype(np.intp)

        def along(rays: np.ndarray) -> Floats:
            low, high = self.log_rises[rays % count, inner], self.log_rises[rays % count, inner + 1]
            values: Floats = low + (ring - inner) * (high - low)
            return values

        on_first = along(first)
        rises: Floats = np.exp(on_first + (ray - first) * (along(first + 1) - on_first))
        return rises


def _circle(count: int) -> Floats:
    angles = np.arange(count) * 2 * np.pi / count
    return np.column_stack([np.cos(angles), np.sin(angles)])


def relief_of(objective: RowCost, pair: list[int], widths: Floats, most_cells: int) -> Relief:
    """For a frame of these half `widths`. It works out about `most_cells` losses, if that is enough."""
    _left, slopes, turn = np.linalg.svd(
        np.vstack([np.nan_to_num(objective.guide.root(pair) * widths), np.zeros(2)]), full_matrices=False
    )
    shares = np.maximum(slopes / (slopes[0] or 1), _FLATTEST_RAYS)
    axes = turn * (shares[1] / shares)[:, None] * widths
    ray_count = int(np.clip((most_cells / len(objective.sample.y) * _RAYS_A_RADIUS) ** 0.5, *_RAYS))
    farthest = _FARTHEST / shares[1]
    log_radii = np.linspace(np.log(_NEAREST), np.log(farthest), min(round(ray_count / _RAYS_A_RADIUS), 64))
    thetas = np.tile(objective.best, (ray_count, len(log_radii), 1))
    thetas[:, :, pair] += np.exp(log_radii)[:, None] * (_circle(ray_count) @ axes)[:, None]
    rises = objective.excess(thetas)
    log_rises = np.log(np.maximum(rises, 1e-12 * rises.max() + 1e-300))
    return Relief(objective.best[pair], axes, log_radii, log_rises, objective.attained)

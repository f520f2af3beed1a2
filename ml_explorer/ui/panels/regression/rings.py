"""The contours of a convex cost: nested rings round its minimum."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.maths.objectives.relief import Relief
from ml_explorer.ui.kit.theme import Theme, mixed
from ml_explorer.ui.plot.geometry import FARTHEST_PIXEL, Point
from ml_explorer.ui.plot.sketch import Sketch

# Where the rings cross the way from the minimum to the plot's highest corner, from the outside in.
_SHARES = (np.arange(9, 0, -1) / 9.6) ** 1.45
_COSINES = np.cos(np.append(np.linspace(0, np.pi, 49), np.linspace(np.pi, 0, 49)))
_RAY = np.linspace(0, 1, 60)  # from the minimum outwards, along which the rings are found
_SIDES = np.repeat([1, -1], 49)
_OVERHANG = 5  # pixels past the edge of the plot, to which a ring is followed
_ROUND = 0.7  # the flatter slope over the steeper, from which rings count as round
_UNDER_THE_DOT = 8  # pixels from the minimum, within which the dot hides its own ring
_LEVEL = 1e-7  # the flatter slope over the steeper, below which the valley's floor is level
_FLOOR_HALF_WIDTH = 0.25  # pixels: the two sides of so narrow a ring make one line
_LABEL_SIZE = 11
_LABEL_SPACING = 22  # pixels
_FOOT = 32  # pixels kept free of labels at the bottom, where the map says how far it is stretched


@lru_cache(4)
def _colours(ends: tuple[str, str], line: str) -> list[tuple[str, str]]:
    """Each ring's fill and outline, from the outside in."""
    fills = [mixed(ends[1], ends[0], (place + 1) / len(_SHARES)) for place in range(len(_SHARES))]
    return [(fill, mixed(fill, line, 0.7)) for fill in fills]


def band_colours(theme: Theme) -> list[str]:
    """Of the ground outside the rings, and then inside each."""
    return [theme.bowl[1], *(fill for fill, _outline in _colours(theme.bowl, theme.data))]


def ring_rises(rise_at: Callable[[Floats], Floats], centre: Floats, corners: Floats) -> Floats:
    """Of the rings in a frame with these corners, from the outside in; none where J is flat or overflows."""
    highest = corners[rise_at(corners).argmax()]
    rises = rise_at(centre + _SHARES[:, None] * (highest - centre))
    return rises if 0 < rises[0] < np.inf else rises[:0]


class Rings(ABC):
    """A rise is how far J is above `floor`, its value at `centre`. Points are in the units of the axes."""

    def __init__(self, sketch: Sketch, centre: Point, floor: float) -> None:
        self._lens = lens = sketch.lens
        self._sketch = sketch.in_pixels
        self._floor = floor
        self._centre = np.array(centre)
        self._centre_pixel = np.array(lens.pixel(centre))
        self._corner_pixels = np.array([[0, 0], [lens.width, 0], [0, lens.height], [lens.width, lens.height]])

    @abstractmethod
    def rise_at(self, points: Floats) -> Floats:
        """(…) for (…, 2) points."""

    @abstractmethod
    def _outlines(self, rises: Floats) -> Floats:
        """(rings, corners, 2), in pixels. One that is not finite is not drawn."""

    @abstractmethod
    def _uphill(self) -> Floats:
        """A unit vector in pixels that crosses the rings about squarely."""

    @cached_property
    def _rises(self) -> Floats:
        return ring_rises(self.rise_at, self._centre, self._lens.points(self._corner_pixels))

    def _polygons(self, rises: Floats) -> list[Floats]:
        outlines = self._outlines(rises)
        finite = np.isfinite(outlines.sum(axis=(1, 2)))
        outlines = outlines.clip(-FARTHEST_PIXEL, FARTHEST_PIXEL)
        return [outline if whole else outline[:0] for outline, whole in zip(outlines, finite, strict=True)]

    def draw(self) -> None:
        sketch = self._sketch
        theme = self._sketch.theme
        whole_plot = QRectF(-1, -1, sketch.lens.width + 2, sketch.lens.height + 2)
        sketch.painter.fillRect(whole_plot.toRect(), QColor(theme.bowl[1]))
        if len(self._rises):
            colours = _colours(theme.bowl, theme.data)
            for polygon, (fill, outline) in zip(self._polygons(self._rises), colours, strict=True):
                sketch.shape(polygon, fill, outline)

    def draw_through(self, point: Point, colour: str, width: float = 0) -> bool:
        """Returns whether there is a ring to see: at the minimum there is none."""
        rise = self.rise_at(np.array([point]))
        if not 0 < rise[0] < np.inf:
            return False
        self._sketch.shape(self._polygons(rise)[0], "", colour, width)
        return bool(np.hypot(*(self._lens.pixel(point) - self._centre_pixel)) > _UNDER_THE_DOT)

    def label(self, away_from: Point, bold_through: Point | None = None) -> None:
        """Writes J on some rings, on the side that the path does not take.

        No number lies across the ring through `bold_through`, where it would pass for that ring's J.
        """
        sketch = self._sketch
        lens = self._lens
        way = self._uphill()
        if way @ (lens.pixel(away_from) - self._centre_pixel) > 0:
            way = -way
        farthest = np.hypot(*(self._corner_pixels - self._centre_pixel).T).max()
        ray = farthest * _RAY
        rises_on_ray = self.rise_at(lens.points(self._centre_pixel + ray[:, None] * way))
        rises = self._rises[::-1]
        distances = np.interp(rises**0.5, rises_on_ray**0.5, ray, right=np.inf)
        bold_distance = np.inf
        if bold_through is not None:
            bold_rise = max(self.rise_at(np.array([bold_through]))[0], 0)
            bold_distance = float(np.interp(bold_rise**0.5, rises_on_ray**0.5, ray, right=np.inf))
        last = 0.0
        lowest = lens.height - sketch.theme.px(_FOOT)
        plates = band_colours(sketch.theme)[::-1]  # a gap in the ring, as on a hiker's map
        for rise, distance, plate in zip(rises.tolist(), distances.tolist(), plates, strict=False):
            x, y = (self._centre_pixel + way * distance).tolist()
            is_far_enough = distance - last > sketch.theme.px(_LABEL_SPACING)
            if not (is_far_enough and 0 < x < lens.width and 10 < y < lowest):
                continue
            text = short(float(f"{self._floor + rise:.3g}"), 3)
            half = sketch.measure(text, _LABEL_SIZE) / 2 + 4
            clear = distance - last > 2 * half * abs(way[0]) + sketch.theme.px(_LABEL_SPACING)
            if clear and abs(distance - bold_distance) > half and half < x < lens.width - half:
                sketch.text((x, y), text, sketch.theme.data, _LABEL_SIZE, plate=plate)
                last = distance


class Ellipses(Rings):
    """Exact, for a rise of ½‖root · (θ − centre)‖². In a trough they are parallel lines."""

    def __init__(self, sketch: Sketch, root: Floats, centre: Point, floor: float) -> None:
        super().__init__(sketch, centre, floor)
        on_pixels = np.nan_to_num(root / sketch.lens.scale, posinf=1e300, neginf=-1e300)
        # The axes, in pixels, are across the valley and then along it.
        _left, self._slopes, self._axes = np.linalg.svd(on_pixels, full_matrices=False)

    def rise_at(self, points: Floats) -> Floats:
        in_axes = ((points - self._centre) * self._lens.scale) @ self._axes.T
        rises: Floats = ((in_axes * self._slopes) ** 2).sum(axis=-1) / 2
        return rises

    def _outlines(self, rises: Floats) -> Floats:
        """Of a long ellipse, only the stretch that is near the view."""
        steep, flat = self._slopes
        corners = (self._corner_pixels - self._centre_pixel) @ self._axes.T
        lowest = corners.min(axis=0) - _OVERHANG
        highest = corners.max(axis=0) + _OVERHANG
        radii = np.sqrt(2 * rises)[:, None]
        half_length = radii / max(flat, steep * 1e-12)
        low = np.maximum(-half_length, lowest[1])
        high = np.minimum(half_length, highest[1])
        along = np.where(low < high, (low + high) / 2 + (high - low) / 2 * _COSINES, np.nan)
        across = radii / steep * np.sqrt(np.maximum(1 - (along / half_length) ** 2, 0)) * _SIDES
        points: Floats = (
            self._centre_pixel + np.dstack([across.clip(lowest[0], highest[0]), along]) @ self._axes
        )
        return points

    def draw_through(self, point: Point, colour: str, width: float = 0) -> bool:
        """On the level floor of a trough, the places with the same J are the whole floor."""
        steep, flat = self._slopes
        floor_rise = (steep * _FLOOR_HALF_WIDTH) ** 2 / 2
        if flat < _LEVEL * steep and self.rise_at(np.array([point]))[0] < floor_rise:
            self._sketch.shape(self._polygons(np.array([floor_rise]))[0], "", colour, width)
            return True
        return super().draw_through(point, colour, width)

    def _uphill(self) -> Floats:
        return _across(self._slopes, self._axes)


class TracedRings(Rings):
    """Between the places at which J was worked out."""

    def __init__(self, sketch: Sketch, relief: Relief, floor: float) -> None:
        super().__init__(sketch, (relief.centre[0], relief.centre[1]), floor)
        self._relief = relief

    def rise_at(self, points: Floats) -> Floats:
        return self._relief.rise_at(points)

    def _outlines(self, rises: Floats) -> Floats:
        x, y = self._relief.contours(rises).reshape(-1, 2).T
        return self._lens.pixels(x, y).reshape(len(rises), -1, 2)

    def _uphill(self) -> Floats:
        _left, lengths, axes = np.linalg.svd(np.nan_to_num(self._relief.axes * self._lens.scale))
        return _across(1 / lengths[::-1], axes[::-1])


def _across(slopes: Floats, axes: Floats) -> Floats:
    """Across the valley. Round rings have none, and there it is to the side."""
    steepest: Floats = axes[0]
    return np.array([1.0, 0.0]) if slopes[1] > _ROUND * slopes[0] else steepest

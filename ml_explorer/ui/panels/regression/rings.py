"""The contours of a quadratic, drawn as the exact ellipses (or parallel lines) that they are."""

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.theme import mixed

_RADII = (np.arange(9, 0, -1) / 9.6) ** 1.45
_COSINES = np.cos(np.linspace(0, np.pi, 49))


class Rings:
    """J = floor + ½‖root · (θ − centre)‖², seen in pixels."""

    def __init__(self, sketch: Sketch, root: Floats, centre: Point, floor: float) -> None:
        self._sketch, self._floor, lens = sketch.in_pixels, floor, sketch.lens
        self._centre = np.array(lens.pixel(centre))
        stretched = np.nan_to_num(np.vstack([root, np.zeros(2)]) / lens.scale, posinf=1e300, neginf=-1e300)
        _left, self._slopes, self._axes = np.linalg.svd(stretched, full_matrices=False)
        corners = np.array([[0, 0], [lens.width, 0], [0, lens.height], [lens.width, lens.height]])
        self._corners = (corners - self._centre) @ self._axes.T  # (across the valley, along it)
        self._reach = float(np.hypot(*(self._corners * self._slopes).T).max())

    def _outline(self, radius: float) -> Floats | None:
        """Only the stretch of a long ellipse that is near the view."""
        steep, flat = self._slopes
        half = radius / max(flat, steep * 1e-12)
        low, high = max(-half, self._corners[:, 1].min() - 5), min(half, self._corners[:, 1].max() + 5)
        if not low < high:
            return None
        along = (low + high) / 2 + (high - low) / 2 * _COSINES
        across = radius / steep * np.sqrt(np.maximum(1 - (along / half) ** 2, 0))
        sides = np.concatenate([across, -across[::-1]]).clip(
            self._corners[:, 0].min() - 5, self._corners[:, 0].max() + 5
        )
        points: Floats = (
            self._centre + np.column_stack([sides, np.concatenate([along, along[::-1]])]) @ self._axes
        )
        return points

    def draw(self) -> None:
        sketch, (near, far) = self._sketch, self._sketch.theme.bowl
        sketch.boxes((-1, -1), (sketch.lens.width + 1, sketch.lens.height + 1), far)
        if not 0 < self._reach < np.inf:
            return
        for place, radius in enumerate(self._reach * _RADII):
            if (points := self._outline(radius)) is not None:
                fill = mixed(far, near, (place + 1) / len(_RADII))
                sketch.polygon(points[:, 0], points[:, 1], fill, mixed(fill, sketch.theme.data, 0.3))

    def label(self, away_from: Point) -> None:
        """Writes J on some rings, on the side that the path does not take."""
        sketch, way = self._sketch, self._axes[0]
        if self._slopes[1] > 0.7 * self._slopes[0]:
            way = np.array([1.0, 0])
        way = -way if way @ (np.array(away_from) - self._centre) > 0 else way
        slope, last = float(np.hypot(*(self._axes @ way * self._slopes))), 0.0
        for radius in self._reach * _RADII[::-1] if slope > 0 else ():
            text, distance = short(self._floor + radius * radius / 2, 3), radius / slope
            x, y = self._centre + way * distance
            margin = sketch.measure(text, 10.5) / 2 + 4
            clear = distance - last > 2 * margin * abs(way[0]) + sketch.theme.px(22)
            if clear and margin < x < sketch.lens.width - margin and 10 < y < sketch.lens.height - 10:
                sketch.text((x, y), text, sketch.theme.ink, 10.5)
                last = distance

    def draw_through(self, pixel: Point, colour: str) -> None:
        radius = float(np.hypot(*(self._axes @ (np.array(pixel) - self._centre) * self._slopes)))
        if radius > 0 and (points := self._outline(radius)) is not None:
            self._sketch.polygon(points[:, 0], points[:, 1], "", colour)

"""The contours of a quadratic, drawn as the exact ellipses (or parallel lines) that they are."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPolygonF

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.ui.kit.theme import mixed
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.shapes import polygon_of
from ml_explorer.ui.plot.sketch import Sketch

_RADII = (np.arange(9, 0, -1) / 9.6) ** 1.45
_COSINES = np.cos(np.append(np.linspace(0, np.pi, 49), np.linspace(np.pi, 0, 49)))
_SIDES = np.repeat([1, -1], 49)


@lru_cache(4)
def _colours(ends: tuple[str, str], line: str) -> list[tuple[str, str]]:
    """Each ring's fill and outline, from the outside in."""
    fills = [mixed(ends[1], ends[0], (place + 1) / len(_RADII)) for place in range(len(_RADII))]
    return [(fill, mixed(fill, line, 0.3)) for fill in fills]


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

    def _outlines(self, radii: Floats) -> list[QPolygonF]:
        """Only the stretch of a long ellipse that is near the view; empty where there is none."""
        (steep, flat), lowest, highest = (
            self._slopes,
            self._corners.min(axis=0) - 5,
            self._corners.max(axis=0) + 5,
        )
        half = radii[:, None] / max(flat, steep * 1e-12)
        low, high = np.maximum(-half, lowest[1]), np.minimum(half, highest[1])
        along = (low + high) / 2 + (high - low) / 2 * _COSINES
        across = radii[:, None] / steep * np.sqrt(np.maximum(1 - (along / half) ** 2, 0)) * _SIDES
        points = self._centre + np.dstack([across.clip(lowest[0], highest[0]), along]) @ self._axes
        seen = (low < high)[:, 0] & np.isfinite(points).all(axis=(1, 2))
        whole, size = polygon_of(points.reshape(-1, 2).clip(-30_000, 30_000)), len(_SIDES)
        return [
            QPolygonF(whole.mid(place * size, size)) if shown else QPolygonF()
            for place, shown in enumerate(seen.tolist())
        ]

    def draw(self) -> None:
        sketch, theme = self._sketch, self._sketch.theme
        sketch.painter.fillRect(
            QRectF(-1, -1, sketch.lens.width + 2, sketch.lens.height + 2).toRect(), QColor(theme.bowl[1])
        )
        if 0 < self._reach < np.inf:
            for outline, colours in zip(
                self._outlines(self._reach * _RADII), _colours(theme.bowl, theme.data), strict=True
            ):
                sketch.shape(outline, *colours)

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
            if not (0 < x < sketch.lens.width and 0 < y < sketch.lens.height):
                continue
            margin = sketch.measure(text, 10.5) / 2 + 4
            clear = distance - last > 2 * margin * abs(way[0]) + sketch.theme.px(22)
            if clear and margin < x < sketch.lens.width - margin and 10 < y < sketch.lens.height - 10:
                sketch.text((x, y), text, sketch.theme.ink, 10.5)
                last = distance

    def draw_through(self, pixel: Point, colour: str) -> None:
        radius = float(np.hypot(*(self._axes @ (np.array(pixel) - self._centre) * self._slopes)))
        if 0 < radius < np.inf:
            self._sketch.shape(self._outlines(np.array([radius]))[0], "", colour)

"""The one camera of every picture in three dimensions, and the box that it looks at."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.maths.viewpoint import rotation
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.plot.framing import usable
from ml_explorer.ui.plot.geometry import Lens, Point

# Pixels left free for the axes' numbers and names.
_LEFT = 62
_RIGHT = 14
_TOP = 8
_BOTTOM = 42
_CORNERS_CUT = 0.96  # a box is seldom seen at its very longest, and its corners are empty


@dataclass(frozen=True)
class Box:
    """What is in view, in the data's units. Its edges are drawn in the proportions of `sides`."""

    low: tuple[float, ...]
    high: tuple[float, ...]
    sides: tuple[float, ...]

    @classmethod
    def around(cls, low: Floats, high: Floats, sides: tuple[float, ...], margin: float = 0) -> Self:
        """`margin` is a share of each side."""
        least, most = np.transpose([usable(*ends) for ends in zip(low.tolist(), high.tolist(), strict=True)])
        room = margin * (most - least)
        return cls(tuple((least - room).tolist()), tuple((most + room).tolist()), sides)

    @cached_property
    def size(self) -> Floats:
        size: Floats = np.subtract(self.high, self.low)
        return size

    def at(self, shares: Floats) -> Floats:
        """The points that lie at these (…, 3) shares of each side."""
        points: Floats = self.low + shares * self.size
        return points

    def floor_grid(self, cells: int) -> Floats:
        """(cells + 1, cells + 1, 2) evenly spaced places. The first coordinate changes along a row."""
        x, y = np.linspace(self.low[:2], self.high[:2], cells + 1).T
        return np.stack(np.meshgrid(x, y), axis=-1)


@dataclass(frozen=True)
class Camera:
    """The angles are those of `maths.viewpoint`."""

    box: Box
    turn: float
    tilt: float
    scale: float  # pixels for one unit of the box's `sides`
    centre: Point  # the pixel of the box's middle

    @cached_property
    def _middle(self) -> Floats:
        return self.box.at(np.full(3, 0.5))

    @cached_property
    def _gains(self) -> Floats:
        """(3,): pixels for each unit of the data, along an edge that is seen from the side."""
        gains: Floats = self.scale * np.divide(self.box.sides, self.box.size)
        return gains

    @cached_property
    def _turned(self) -> Floats:
        turned: Floats = rotation(self.turn, self.tilt).T * (1, -1, 1)
        return turned

    @cached_property
    def matrix(self) -> Floats:
        """(3, 3): a step in the data times this is the step as it is `seen`."""
        matrix: Floats = self._gains[:, None] * self._turned
        return matrix

    @cached_property
    def towards(self) -> Floats:
        """(3,): the step in the data that brings a point one pixel nearer, and leaves it where it is seen."""
        step: Floats = self._turned[:, 2] / self._gains
        return step

    @property
    def depth(self) -> float:
        """In pixels, from the box's nearest corner to its farthest."""
        return self.scale * float(np.abs(self._turned[:, 2]) @ self.box.sides)

    def seen(self, points: Floats) -> Floats:
        """From (…, 3) points to (…, 3) pixels: across, down, and nearer than the box's middle."""
        offsets = (points - self._middle).reshape(-1, 3)
        seen: Floats = offsets @ self.matrix + (*self.centre, 0)
        return seen.reshape(points.shape)

    def pixel(self, point: Floats) -> Point:
        across, down, _near = self.seen(point).tolist()
        return across, down

    def behind(self, pixel: Point) -> Floats:
        """(3,): a point that is seen at this pixel. The others lie along `towards` from it."""
        offset = self._turned[:, :2] @ np.subtract(pixel, self.centre)
        point: Floats = self._middle + offset / self._gains
        return point

    def magnified(self, factor: float, shift: Point) -> Self:
        centre = self.centre[0] * factor + shift[0], self.centre[1] * factor + shift[1]
        return replace(self, scale=self.scale * factor, centre=centre)


def plot_size(lens: Lens) -> Point:
    """The pixels that the box may fill."""
    theme = look()
    width = lens.width - theme.px(_LEFT + _RIGHT)
    height = lens.height - theme.px(_TOP + _BOTTOM)
    return max(width, lens.width / 2), max(height, lens.height / 2)


def _camera(box: Box, turn: float, tilt: float, lens: Lens, extent: Point) -> Camera:
    """`extent` is the picture's width and height, in the units of the box's sides."""
    width, height = plot_size(lens)
    scale = min(width / extent[0], height / extent[1])
    centre = lens.width - look().px(_RIGHT) - width / 2, look().px(_TOP) + height / 2
    return Camera(box, turn, tilt, scale, centre)


def steady_camera(box: Box, turn: float, tilt: float, lens: Lens) -> Camera:
    """Its scale is the same from every side, so that two views can be compared."""
    diagonal = math.hypot(*box.sides) * _CORNERS_CUT
    return _camera(box, turn, tilt, lens, (diagonal, diagonal))


def fitted_camera(box: Box, turn: float, tilt: float, lens: Lens, snug: float = 0) -> Camera:
    """The box fits however it is turned at this tilt. At a `snug` of 1 it just fits as it is turned now."""
    diagonal = math.hypot(*box.sides[:2])
    angle = math.radians(tilt)
    at_most = np.array([diagonal, diagonal * abs(math.sin(angle)) + box.sides[2] * math.cos(angle)])
    now = np.abs(rotation(turn, tilt)[:2]) @ box.sides
    across, up = (at_most + snug * (now - at_most)).tolist()
    return _camera(box, turn, tilt, lens, (across, up))

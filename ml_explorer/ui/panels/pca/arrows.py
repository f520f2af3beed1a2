"""The arrows u and Σu of the axis panel. Each is as long, on the plot's own axes, as its name says."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _
from ml_explorer.model.pca.pair import Pair, direction
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.panels.pca.shared import HANDLE_RADIUS, round_scale
from ml_explorer.ui.plot.geometry import point_of
from ml_explorer.ui.plot.shapes import CIRCLE
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.tags import Tags

# While λ₁ is between these, u, Σu and the cloud can all be seen at one scale. Otherwise each arrow is
# multiplied by a round number, which its name gives.
_LEAST_VARIANCE = 0.1
_MOST_VARIANCE = 10.0
# At most how long the longer and the shorter arrow then are, in standard deviations along PC1.
_LONGER = 2.5
_SHORTER = 0.9
_VISIBLE_PULL = 3  # pixels
_RIGHT_ANGLE = 8  # pixels along each side of its mark


class _Named(NamedTuple):
    vector: Floats  # from the mean to what is named
    name: str
    colour: str
    side: Floats  # the direction in which the name is written


def _times(scale: float, name: str) -> str:
    return name if scale == 1 else f"{short(scale)} {name}"


@dataclass(frozen=True)
class Arrows:
    """Vectors are in the units of the plot, and start at the pair's mean."""

    pair: Pair
    angle: float  # of u, in degrees

    @cached_property
    def scales(self) -> tuple[float, float]:
        """What u and Σu are multiplied by. They do not depend on the angle."""
        variance = float(self.pair.eigenvalues[0])
        if _LEAST_VARIANCE <= variance <= _MOST_VARIANCE:
            return 1, 1
        deviation = math.sqrt(variance)
        of_u, of_sigma_u = (_SHORTER, _LONGER) if variance > 1 else (_LONGER, _SHORTER)
        return round_scale(of_u * deviation), round_scale(of_sigma_u / deviation)

    @property
    def u(self) -> Floats:
        return self.scales[0] * direction(self.angle)

    @property
    def sigma_u(self) -> Floats:
        return self.scales[1] * self.pair.covariance @ direction(self.angle)

    def reach(self, with_sigma_u: bool) -> Floats:
        """(2,): how far the arrows go across and up at any angle, so that a turn needs no new view."""
        reach = np.full(2, self.scales[0], float)
        if with_sigma_u:
            reach = np.maximum(reach, np.hypot(*(self.scales[1] * self.pair.covariance)))
        return reach

    def draw_circle(self, sketch: Sketch) -> None:
        """Where the tip of u can go."""
        x, y = (self.pair.mean + self.scales[0] * CIRCLE).T
        sketch.polygon(x, y, outline=faded(sketch.theme.current, 0.6), width=1)

    def draw(self, sketch: Sketch, tags: Tags, with_sigma_u: bool, with_pull: bool) -> None:
        theme = sketch.theme
        mean = point_of(self.pair.mean)
        way = direction(self.angle)
        # Each name goes on the side away from the other arrow.
        towards_pull = direction(self.angle + (90 if self.pair.sideways_pull(self.angle) > 0 else -90))
        arrows = [_Named(self.u, _times(self.scales[0], "u"), theme.current, -towards_pull)]
        if with_sigma_u:
            arrows.append(_Named(self.sigma_u, _times(self.scales[1], "Σu"), theme.ink, towards_pull + way))

        handle = point_of(self.pair.mean + self.u)
        sketch.dots(*handle, faded(theme.current, 0.25), HANDLE_RADIUS)
        tags.avoid_dot(handle, HANDLE_RADIUS - 4)
        parts = self._draw_parts(sketch, tags) if with_sigma_u and with_pull else []
        longest_first = sorted(arrows, key=lambda arrow: -np.hypot(*arrow.vector))  # they may line up
        for vector, _name, colour, _side in longest_first:
            tip = point_of(self.pair.mean + vector)
            sketch.arrow(mean, tip, colour, 3 if colour == theme.current else 2.2)
            tags.avoid_line(mean, tip)
        for vector, name, colour, side in [*arrows, *parts]:
            tags.add(point_of(self.pair.mean + vector), name, colour, point_of(side), size=13)

    def _draw_parts(self, sketch: Sketch, tags: Tags) -> list[_Named]:
        """Σu as its part along u and then the sideways pull. Gives what is to be named."""
        theme = sketch.theme
        mean = self.pair.mean
        way = direction(self.angle)
        along = (self.sigma_u @ way) * way
        pull = self.sigma_u - along
        corner = point_of(mean + along)
        tip = point_of(mean + self.sigma_u)
        pull_pixels = sketch.lens.distance(corner, tip)
        sideways = pull / np.hypot(*pull) if pull_pixels > _VISIBLE_PULL else direction(self.angle - 90)

        sketch.segments(point_of(mean), corner, faded(theme.current, 0.28), 8)
        tags.avoid_line(point_of(mean), corner)
        names = [_Named(0.8 * along, _("part along u"), theme.current, -sideways)]
        if pull_pixels > _VISIBLE_PULL:
            sketch.arrow(corner, tip, theme.serial(2), 2.6)
            tags.avoid_line(corner, tip)
            names.insert(0, _Named(along + pull / 2, _("sideways pull"), theme.serial(2), way))
        if min(pull_pixels, sketch.lens.distance(point_of(mean), corner)) > theme.px(3 * _RIGHT_ANGLE):
            side = theme.px(_RIGHT_ANGLE) / sketch.lens.scale[0]
            x, y = (mean + along + side * np.array([-way, sideways - way, sideways])).T
            sketch.curve(x, y, theme.muted, 1)
        radius = _("radius {length}").format(length=short(self.scales[0]))
        beside_the_axis = direction(self.angle + 225)
        names.append(_Named(self.scales[0] * beside_the_axis, radius, theme.current, beside_the_axis))
        return names

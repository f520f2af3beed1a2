"""From pen strokes to small pictures, and from pictures to the directions of their edges.

A stroke is (points, 2): x to the right and y down. A picture is 8 × 8, from 0 (paper) to 16 (ink).
"""

import itertools
from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats

SIDE = 8
FULL_INK = 16
# The digits table counts the inked dots of a 32 × 32 drawing in blocks of 4 × 4, and so do we.
_DOTS = 32
_PEN_RADIUS = 2.5  # in dots, about as thick as the table's pens
_USUAL_WIDTH = 17  # in dots, of the pen's path in one of the table's digits
_NARROW = 0.45  # width over height. A narrower drawing, such as a 1, is not widened to the usual width.

# Shares of a drawing's height, for telling its digits apart.
_TOUCHING = 0.04  # strokes this near to each other count as overlapping
_FRAGMENT = 0.5  # something lower than this is only part of a digit, such as the cap of a 5,
_FRAGMENT_REACH = 0.3  # provided that one is this near
_OVERLAP = 0.25  # of the narrower one's width: two groups of strokes that share more are one digit

_UPRIGHT_SIDE = 20
_SPREADS_IN_VIEW = 1.8  # standard deviations of the ink, either side of its middle
_DIRECTIONS = 8
_ZONES = 5  # across and down


@dataclass(frozen=True, eq=False)
class Glyph:
    """The strokes of one digit."""

    strokes: tuple[Floats, ...]
    left: float
    right: float
    top: float
    bottom: float

    @classmethod
    def of(cls, *strokes: Floats) -> "Glyph":
        points = np.vstack(strokes)
        left, top = points.min(axis=0).tolist()
        right, bottom = points.max(axis=0).tolist()
        return cls(strokes, left, right, top, bottom)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top


def _kinship(first: Glyph, second: Glyph) -> float:
    """Positive if the two are parts of one digit, and the greater the surer that is."""
    height = max(first.height, second.height, 1e-9)
    overlap = (min(first.right, second.right) - max(first.left, second.left)) / height
    if min(first.height, second.height) < _FRAGMENT * height:
        return overlap + _FRAGMENT_REACH
    return overlap + _TOUCHING - _OVERLAP * min(first.width, second.width) / height


def glyphs_of(strokes: list[Floats]) -> list[Glyph]:
    """From left to right. Strokes that stand above one another make one digit."""
    glyphs = [Glyph.of(stroke) for stroke in strokes]
    while True:
        glyphs.sort(key=lambda glyph: glyph.left + glyph.right)
        kinships = [_kinship(first, second) for first, second in itertools.pairwise(glyphs)]
        if max(kinships, default=0) <= 0:
            return glyphs
        place = int(np.argmax(kinships))
        glyphs[place : place + 2] = [Glyph.of(*glyphs[place].strokes, *glyphs[place + 1].strokes)]


def picture_of(glyph: Glyph) -> Floats:
    """Drawn at full height with a thick pen, as the table's digits were."""
    size = max(glyph.height, glyph.width / 2, 1e-9)
    scale = np.array([_USUAL_WIDTH / max(glyph.width, _NARROW * size), (_DOTS - 2 * _PEN_RADIUS) / size])
    middle = (glyph.left + glyph.right) / 2, (glyph.top + glyph.bottom) / 2
    paths = [((stroke - middle) * scale + _DOTS / 2) @ np.array([1, 1j]) for stroke in glyph.strokes]
    starts = np.concatenate(paths)[:, None]
    ways = np.concatenate([np.diff(path, append=path[-1]) for path in paths])[:, None]
    line = np.arange(_DOTS) + 0.5
    offsets = (line + 1j * line[:, None]).ravel() - starts  # (segments, dots), as complex numbers
    along = (offsets * ways.conj()).real / np.maximum(np.abs(ways) ** 2, 1e-12)
    distances = np.abs(offsets - along.clip(0, 1) * ways).min(axis=0)
    inked = distances <= _PEN_RADIUS
    block = _DOTS // SIDE
    picture: Floats = inked.reshape(SIDE, block, SIDE, block).sum(axis=(1, 3)).astype(np.float64)
    return picture


def _blend(places: Floats) -> Floats:
    """(…, SIDE): how much of each pixel lies at these places along a line of them."""
    weights: Floats = np.maximum(1 - np.abs(places[..., None] - np.arange(SIDE)), 0)
    return weights


def upright(pictures: Floats) -> Floats:
    """(count, 20, 20): centred on the ink, without its slant, and of one size."""
    line = np.arange(SIDE, dtype=np.float64)
    shares = pictures / np.maximum(pictures.sum(axis=(1, 2), keepdims=True), 1e-9)

    def mean(values: Floats) -> Floats:
        means: Floats = (shares * values).sum(axis=(1, 2), keepdims=True)
        return means

    middle_x = mean(line)
    middle_y = mean(line[:, None])
    x, y = line - middle_x, line[:, None] - middle_y
    pixel_variance = 1 / 12  # of the ink within one pixel
    variance_y = mean(y * y) + pixel_variance
    slant = mean(x * y) / variance_y
    spread_y = np.sqrt(variance_y)
    spread_x = np.sqrt(mean((x - slant * y) ** 2) + pixel_variance)
    spread_x = np.sqrt(spread_x * spread_y * 0.75)  # only half way, so that a 1 stays thin
    steps = np.linspace(-_SPREADS_IN_VIEW, _SPREADS_IN_VIEW, _UPRIGHT_SIDE)
    down = steps[:, None] * spread_y
    across = steps * spread_x + slant * down
    rows = _blend((middle_y + down)[..., 0]) @ pictures
    result: Floats = (_blend(middle_x + across) @ rows[..., None])[..., 0] / FULL_INK
    return result


def edge_directions(pictures: Floats) -> Floats:
    """(count, 200): how much edge faces each of 8 ways in each of 5 × 5 zones of the upright picture."""
    down, across = np.gradient(np.pad(upright(pictures), ((0, 0), (1, 1), (1, 1))), axis=(1, 2))
    strength = np.hypot(across, down)
    side = strength.shape[-1]
    pitch = side / _ZONES
    middles = (np.arange(_ZONES)[:, None] + 0.5) * pitch - 0.5
    zones = np.exp(-2 * ((np.arange(side) - middles) / pitch) ** 2)  # (zones, side), overlapping
    amounts = []
    for angle in np.arange(_DIRECTIONS) * 2 * np.pi / _DIRECTIONS:
        facing = across * np.cos(angle) + down * np.sin(angle)
        # Nothing is left of an edge that is turned as far as the next direction.
        edge = np.maximum(facing - np.cos(2 * np.pi / _DIRECTIONS) * strength, 0)
        amounts.append(zones @ edge @ zones.T)
    roots = np.sqrt(np.stack(amounts, axis=1).reshape(len(pictures), -1))
    directions: Floats = roots / np.maximum(np.linalg.norm(roots, axis=1, keepdims=True), 1e-9)
    return directions

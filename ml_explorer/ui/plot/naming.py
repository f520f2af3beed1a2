"""Finds, for a key, the thing that was drawn in its style, and a clear place beside it for its name."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from ml_explorer.common.arrays import Floats, Mask
from ml_explorer.ui.plot.geometry import Lens, nearest_on
from ml_explorer.ui.plot.ink import Ink, InkMap, Stroke, some_of
from ml_explorer.ui.plot.mark import Kind

_ANCHOR_SPACING = 12  # pixels between the places on a line that are tried
_MOST_ANCHORS = 48
_GAPS = np.array([4.0, 11, 26, 44, 70])  # pixels at scale 1 between a thing and its name
_LEAST_GAP_WITH_LEADER = 20
_TURNS = np.radians([0, 90, 180, 270, 45, 135, 315, 225])  # the best first
_WAYS = np.column_stack([np.cos(_TURNS), -np.sin(_TURNS)])
_OUTWARDS = np.array([-1, -1, 1, 1])  # for the sides of a box
_MOST_INK_UNDER = 0.6  # less than one cell of a line or a dot
_BREATHING_SPACE = 9  # pixels at scale 1 round a name, in which ink is unwelcome
# What makes one place worse than another, reckoned in pixels of gap.
_CROWDING_COST = 0.5  # for each cell of ink in the breathing space
_HAIRLINE_COST = 15  # for each cell's worth under it
_TURN_COST = 0.2  # for each place down the list
_ASTRAY_COST = 14  # for an anchor as far as can be from the ideal one
_COMPANY_COST = 14  # for each other line that runs through the anchor
_MOST_COMPANY = 3
_COMPANY_REACH = 4  # pixels at scale 1
_CROSSING_COST = 200  # for a leader that runs through a text
_MOVE_COST = 12  # for leaving where it was
_STILL = 20  # pixels that it may go and count as staying
_ALONG_A_LINE = 0.88  # of the way from its left end, where a name is looked for first


@dataclass(frozen=True, eq=False)
class Spot:
    """Where a name is, in pixels."""

    thing: tuple[Kind, str]  # the kind of its marks, and their colour without its opacity
    anchor: Floats  # on the thing
    offset: Floats  # from there to the middle of the name
    has_leader: bool  # it is so far off that a thin line ties it to its thing

    def box(self, size: QSizeF) -> QRectF:
        box = QRectF(QPointF(), size)
        box.moveCenter(QPointF(*(self.anchor + self.offset)))
        return box

    def following(self, ink: Ink) -> "Spot":
        """Beside the same line or lone dot, which may have moved. By a crowd of things it keeps still."""
        kind, hue = self.thing
        marks = [mark for mark in ink.marks if mark.kind == kind and mark.style[0].endswith(hue)]
        if len(marks) != 1 or not len(marks[0].pixels) or (kind != "curve" and len(marks[0].pixels) > 1):
            return self
        anchor = nearest_on(marks[0].pixels.reshape(-1, 2), self.anchor)
        return Spot(self.thing, anchor, self.offset, self.has_leader) if math.isfinite(anchor.sum()) else self


def strokes_like(ink: Ink, lens: Lens, colour: str, symbol: str) -> list[Stroke]:
    """Of this colour, whatever its opacity, and of those the boldest. A square also stands for areas."""
    coloured = ink.strokes(lens, hue=colour[-6:])
    alike = [stroke for stroke in coloured if stroke.symbol == symbol]
    if not alike and symbol == "square":
        alike = [stroke for stroke in coloured if stroke.symbol == "area"]
    boldest = max((stroke.radius for stroke in alike), default=0)  # thinner ones are guide lines
    return [stroke for stroke in alike if stroke.radius == boldest]


def _quantile(values: Floats, share: float) -> float:
    """numpy's own would import its masked arrays, which delays the first paint."""
    return float(np.interp(share * (len(values) - 1), np.arange(len(values)), np.sort(values)))


def _anchors(strokes: list[Stroke], lens: Lens) -> tuple[Floats, Floats]:
    """(count, 2) places on the thing, and how far each is from the ideal one, from 0 to 1."""
    points = np.vstack([stroke.points(_ANCHOR_SPACING) for stroke in strokes])
    points = some_of(points[lens.sees(points)], _MOST_ANCHORS)
    if not len(points):
        return points, np.empty(0)
    if strokes[0].is_dots:
        astray = np.hypot(*(points - [_quantile(side, 0.5) for side in points.T]).T)
    else:
        astray = np.abs(points[:, 0] - _quantile(points[:, 0], _ALONG_A_LINE))
    return points, astray / max(astray.max(), 1)


def _leaders_cross_text(anchors: Floats, gaps: Floats, ink: InkMap) -> Mask:
    """By anchor, gap and way."""
    starts = anchors[:, None, None] + gaps[1] * _WAYS  # a thing may itself lie under a text
    ends = anchors[:, None, None] + gaps[:, None, None] * _WAYS
    boxes = np.concatenate([np.minimum(starts, ends), np.maximum(starts, ends)], axis=-1)
    blocked = ink.is_blocked(boxes.reshape(-1, 4)).reshape(boxes.shape[:-1])
    crosses: Mask = blocked & (_GAPS >= _LEAST_GAP_WITH_LEADER)[:, None]
    return crosses


def clear_spot(
    strokes: list[Stroke], size: QSizeF, ink: InkMap, lens: Lens, scale: float, before: Spot | None
) -> Spot | None:
    """The best place for a name of this size that covers nothing. It would rather stay as `before`."""
    anchors, astray = _anchors(strokes, lens)
    if not len(anchors):
        return None
    half = np.array([size.width(), size.height()]) / 2
    gaps = max(stroke.radius for stroke in strokes) + scale * _GAPS
    # By anchor, gap and way. A name meets its gap with an edge or a corner.
    offsets = gaps[:, None, None] * _WAYS + np.sign(_WAYS.round(3)) * half
    middles = anchors[:, None, None] + offsets
    costs = _ASTRAY_COST * astray[:, None, None] + _GAPS[:, None] + _TURN_COST * np.arange(len(_WAYS))
    if not strokes[0].is_dots:  # a line is named where it runs alone
        company = ink.under(np.hstack([anchors, anchors]) + scale * _COMPANY_REACH * _OUTWARDS)
        others = np.minimum(company / max(company.min(), 1) - 1, _MOST_COMPANY)
        costs += _COMPANY_COST * np.maximum(others, 0)[:, None, None]
    if before:
        costs += _MOVE_COST * (np.linalg.norm(middles - before.anchor - before.offset, axis=-1) > _STILL)
    boxes = np.concatenate([middles - half, middles + half], axis=-1).reshape(-1, 4)
    under = ink.under(boxes)
    around = ink.under(boxes + scale * _BREATHING_SPACE * _OUTWARDS)
    total = costs.ravel() + _CROWDING_COST * around + _HAIRLINE_COST * under
    total += _CROSSING_COST * _leaders_cross_text(anchors, gaps, ink).ravel()
    total[(under > _MOST_INK_UNDER) | ink.is_blocked(boxes)] = np.inf
    if total.min() == np.inf:
        return None
    anchor, gap, way = np.unravel_index(total.argmin(), costs.shape)
    return Spot(
        strokes[0].thing, anchors[anchor], offsets[gap, way], bool(_GAPS[gap] >= _LEAST_GAP_WITH_LEADER)
    )

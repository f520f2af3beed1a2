"""Shares a rectangle among panels, so that each is large and near the shape that suits it.

The panels keep their order and are cut into strips, all rows or all columns. Every sensible cut is scored.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

Box = tuple[float, float, float, float]  # left, top, width, height

_LEAD_WEIGHT = 1.5  # the first panel is what the view is about
_SHAPE_WEIGHT = 0.9  # of a wrong shape, against a small area
_FULLNESS = (0.0, 0.5, 1.0)  # a strip's thickness goes with its number of panels, to one of these powers


@dataclass(frozen=True)
class Wish:
    """What a panel would like."""

    shape: float = 1.35  # width over height
    share: float = 1.0  # of the room, beside that of a usual plot


def _even_counts(total: int, strips: int) -> list[int]:
    """The fuller strips come last, so that the first panels get more room."""
    each, spare = divmod(total, strips)
    return [each] * (strips - spare) + [each + 1] * spare


def _cuts(total: int) -> Iterator[list[int]]:
    """How many panels each strip has."""
    for strips in range(1, total + 1):
        yield _even_counts(total, strips)
    for strips in range(1, total - 1):
        yield [1, *_even_counts(total - 1, strips)]


def _spans(weights: Sequence[float], length: float) -> list[tuple[float, float]]:
    """The start and the length of each part."""
    edges = [length * reached / sum(weights) for reached in accumulate(weights, initial=0)]
    return [(start, end - start) for start, end in pairwise(edges)]


def _in_rows(
    shares: Sequence[float], counts: list[int], fullness: float, width: float, height: float
) -> list[Box]:
    rows = [shares[first:last] for first, last in pairwise(accumulate(counts, initial=0))]
    thicknesses = [sum(row) / len(row) * len(row) ** fullness for row in rows]
    boxes = []
    for row, (top, tall) in zip(rows, _spans(thicknesses, height), strict=True):
        widths = row if len(rows) == 1 else [1.0] * len(row)  # or the rows would not line up
        boxes += [(left, top, wide, tall) for left, wide in _spans(widths, width)]
    return boxes


def _layouts(wishes: Sequence[Wish], width: float, height: float) -> Iterator[list[Box]]:
    shares = [wish.share for wish in wishes]
    for counts in _cuts(len(wishes)):
        even = len(set(counts)) == 1
        for fullness in _FULLNESS:
            yield _in_rows(shares, counts, fullness, width, height)
            if not (even and counts[0] > 1 and len(counts) > 1):  # a full grid is read row by row
                turned = _in_rows(shares, counts, fullness, height, width)
                yield [(top, left, tall, wide) for left, top, wide, tall in turned]


def _score(boxes: list[Box], wishes: Sequence[Wish], margin: float) -> float:
    total = 0.0
    for place, ((_left, _top, wide, tall), wish) in enumerate(zip(boxes, wishes, strict=True)):
        wide, tall = max(wide - margin, 1), max(tall - margin, 1)
        misshapen = math.log(wide / tall / wish.shape) ** 2
        weight = wish.share * (1 if place else _LEAD_WEIGHT)
        total += weight * (math.log(wide * tall) - _SHAPE_WEIGHT * misshapen)
    return total


def tiled(wishes: Sequence[Wish], width: float, height: float, margin: float = 0) -> list[Box]:
    """A box for each wish. `margin` is what a panel's titles and axes take of its width and of its height."""
    layouts = _layouts(wishes, width, height)
    return max(layouts, key=lambda boxes: _score(boxes, wishes, margin), default=[])

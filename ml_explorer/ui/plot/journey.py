"""The way from one picture of a plot to the next.

The panel draws the new picture as usual. Each of its marks is paired with the old picture's mark of the
same kind and likeness, in the order drawn, and is painted part of the way from there. One colour means
one thing, so a likeness is mostly a colour. What has no partner fades in or out.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.ui.plot.geometry import Lens, Point
from ml_explorer.ui.plot.mark import Mark

_FEWEST_CORNERS_OF_A_RING = 12  # an outline with as many has no corner that is its first
_SLIGHT_STRETCH = 0.1  # as when a caption takes a second line


@dataclass
class Picture:
    """What a plot showed when it was last painted."""

    lens: Lens
    subject: object  # what the axes meant
    marks: list[Mark] = field(default_factory=list)


def _resampled(points: Floats, count: int) -> Floats:
    """The same line through `count` vertices."""
    if len(points) == count:
        return points
    places = np.linspace(0, len(points) - 1, count)
    return np.column_stack([np.interp(places, np.arange(len(points)), axis) for axis in points.T])


def _untwisted(old: Floats, new: Floats) -> Floats:
    """The old ring, begun at the corner and taken the way round that make the shortest trip to the new."""
    spectrum = np.fft.fft(new @ (1, 1j))
    ways = old, old[::-1]
    # Least squares for every shift at once: the best one has the largest circular correlation.
    agreement = np.array([np.fft.ifft(spectrum * np.fft.fft(way @ (1, 1j)).conj()).real for way in ways])
    way, shift = np.unravel_index(agreement.argmax(), agreement.shape)
    return np.roll(ways[way], shift, axis=0)


def _starts(old: Mark, new: Mark) -> Floats | None:
    """Where each part of the new mark was: NaN for one that was nowhere, None if they cannot be paired."""
    if old.rows is not None and new.rows is not None:
        starts = np.full(new.pixels.shape, np.nan)
        _rows, were, are = np.intersect1d(old.rows, new.rows, assume_unique=True, return_indices=True)
        starts[are] = old.pixels[were]
        return starts
    if new.kind in ("curve", "polygon") and min(len(old.pixels), len(new.pixels)) > 1:
        starts = _resampled(old.pixels, max(len(old.pixels), len(new.pixels)))
        if new.kind == "polygon" and len(starts) >= _FEWEST_CORNERS_OF_A_RING:
            return _untwisted(starts, _resampled(new.pixels, len(starts)))
        return starts
    if old.pixels.shape != new.pixels.shape:
        return None
    if new.kind == "segments" and len(new.pixels) == 1:  # a line may be given from either end
        return min(old.pixels, old.pixels[:, ::-1], key=lambda ends: np.square(ends - new.pixels).sum())
    return old.pixels


def _rows_that_left(old: Mark, new: Mark) -> Mark | None:
    if old.rows is None or new.rows is None:
        return None
    stayed = np.isin(old.rows, new.rows[np.isfinite(new.pixels[:, 0])])
    return None if stayed.all() else old._replace(pixels=old.pixels[~stayed])


class Journey:
    """For each frame: `begin`, then `on_the_way` for each new mark in turn, and last `leaving`."""

    def __init__(self, origin: Picture) -> None:
        self._origin = origin
        self._old: dict[Hashable, Mark] = {}
        self._counts: Counter[Hashable] = Counter()
        for mark in origin.marks:
            self._old[self._name(mark)] = mark
        # By name and size of the new mark: where its parts were, and the rows that it has lost.
        self._pairings: dict[Hashable, tuple[Floats | None, Mark | None]] = {}
        self.begin(origin.lens, origin.subject, 0)

    def _name(self, mark: Mark) -> Hashable:
        sort = mark.kind, mark.likeness
        self._counts[sort] += 1
        return sort, self._counts[sort]

    def begin(self, goal: Lens, subject: object, share: float) -> None:
        """`share` of the way, from 0 to 1, to a picture that is drawn through `goal`."""
        origin = self._origin.lens
        self._goal = goal
        self._share = share
        self._stretch = np.array([goal.width / origin.width, goal.height / origin.height])
        self._same_units = subject == self._origin.subject
        self._counts.clear()
        self._unclaimed = dict(self._old)
        self.lens = Lens(self._bounds(), goal.width, goal.height)  # what the axes show

    @property
    def is_reshaping(self) -> bool:
        """The plot itself is growing or shrinking."""
        return bool(np.abs(self._stretch - 1).max() > _SLIGHT_STRETCH)

    def _bounds(self) -> Bounds:
        old, new = self._origin.lens.bounds, self._goal.bounds
        return *self._ends(old[:2], new[:2]), *self._ends(old[2:], new[2:])

    def _ends(self, old: Point, new: Point) -> Point:
        """Of one axis, at this moment."""
        share = self._share
        if self._same_units and 0 < share < 1:
            # So that a point which keeps its value moves evenly on screen, and stays true to the ticks.
            growth = abs((new[1] - new[0]) / (old[1] - old[0]))
            share /= share + (1 - share) * growth
        return (1 - share) * old[0] + share * new[0], (1 - share) * old[1] + share * new[1]

    def _carried(self, mark: Mark, lens: Lens) -> Floats:
        """The pixels of a mark without a partner, which was drawn through `lens` and keeps to the axes."""
        if mark.on_axes and self._same_units and lens != self.lens:
            x, y = lens.points(mark.pixels.reshape(-1, 2)).T
            return self.lens.pixels(x, y).reshape(mark.pixels.shape)
        carried: Floats = mark.pixels * (self.lens.width / lens.width, self.lens.height / lens.height)
        return carried

    def on_the_way(self, mark: Mark) -> tuple[Mark, float]:
        """A mark of the new picture as it is to be painted now, and its opacity."""
        name = self._name(mark)
        starts = None
        if old := self._old.get(name):
            pairing = name, len(mark.pixels)
            if pairing not in self._pairings:
                self._pairings[pairing] = _starts(old, mark), _rows_that_left(old, mark)
            starts, left = self._pairings[pairing]
            if left:
                self._unclaimed[name] = left
            elif starts is not None:
                del self._unclaimed[name]
        if starts is None:
            return mark._replace(pixels=self._carried(mark, self._goal)), self._share
        ends = _resampled(mark.pixels, len(starts))
        pixels = (1 - self._share) * self._stretch * starts + self._share * ends
        if len(ends) == len(mark.pixels) and (newcomers := np.isnan(starts)).any():
            pixels = np.where(newcomers, self._carried(mark, self._goal), pixels)
        return mark._replace(pixels=pixels), 1

    def leaving(self) -> Iterator[tuple[Mark, float]]:
        """The old picture's marks that have found no partner, with their opacity."""
        for mark in self._unclaimed.values():
            yield mark._replace(pixels=self._carried(mark, self._origin.lens)), 1 - self._share

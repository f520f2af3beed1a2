"""Where each row lies in a scatter plot, worked out off the window's thread."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, Mask
from ml_explorer.model.core.solution import Solution

MOST_DOTS = 2500  # more rows than this are drawn as density
Bounds = tuple[float, float, float, float]  # left, right, bottom, top
Place = Callable[[list[Floats]], tuple[Floats, Floats]]


def bounds_of(x: Floats, y: Floats) -> Bounds | None:
    """Ignores NaN; None when there is nothing else."""
    if not len(x):
        return None
    left, right, bottom, top = (float(f.reduce(v)) for v in (x, y) for f in (np.fmin, np.fmax))
    return (left, right, bottom, top) if np.isfinite([left, right, bottom, top]).all() else None


def corners_of(bounds: Bounds) -> Floats:
    """(4, 2), anticlockwise from the bottom left."""
    left, right, bottom, top = bounds
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top]])


@dataclass(frozen=True, eq=False)
class Positions:
    """By row number; NaN for a row that is not in the plot."""

    x: Floats
    y: Floats
    count: int
    bounds: Bounds | None

    def inside(self, box: Bounds) -> Ints:
        return np.flatnonzero(
            (self.x >= box[0]) & (self.x <= box[1]) & (self.y >= box[2]) & (self.y <= box[3])
        )


@dataclass(frozen=True, eq=False)
class Scatter:
    # Of a large table, while the button is down, as they were before: a frame must not touch every row.
    positions: Positions
    locate: Callable[[Ints], tuple[Floats, Floats]]  # where some rows are right now

    @property
    def large(self) -> bool:
        return self.positions.count > MOST_DOTS

    def places(self, rows: Ints) -> tuple[Floats, Floats]:
        """As `locate`, but only looked up where the positions are known to be current."""
        return self.locate(rows) if self.large else (self.positions.x[rows], self.positions.y[rows])


def scatter_of(solution: Solution, slot: str, names: tuple[str, ...], key: object, place: Place) -> Scatter:
    """`place` maps the named columns, as 2-D arrays side by side, to x and y; `key` changes when it does."""
    scene = solution.scene

    def with_held_rows_moved(at_rest: Positions, held: Ints) -> Positions:
        held = held[~np.isnan(at_rest.x[held])]
        x, y = at_rest.x.copy(), at_rest.y.copy()
        x[held], y[held] = place([scene.take(names, held)])
        return Positions(x, y, at_rest.count, bounds_of(x, y))

    def positions(parts: list[Floats]) -> Positions:
        keep: Mask | None = scene.data.complete(names)
        x, y = place(parts)
        if keep is not None:
            x, y = np.where(keep, x, np.nan), np.where(keep, y, np.nan)
        return Positions(x, y, len(x) if keep is None else int(np.count_nonzero(keep)), bounds_of(x, y))

    def locate(rows: Ints) -> tuple[Floats, Floats]:
        with np.errstate(all="ignore"):
            x, y = place([scene.take(names, rows)])
        return np.where(np.isnan(found.x[rows]), np.nan, x), y

    last_shown: Positions | None = solution.recall_if_known(("scatter shown", slot), (scene.data, names))
    at_rest: Positions | None = solution.recall_if_known(("scatter", slot), (scene.data, names, key))
    if scene.drag and last_shown and last_shown.count > MOST_DOTS:
        found = last_shown
    elif scene.drag and at_rest:
        found = with_held_rows_moved(at_rest, scene.drag.grip.rows)
    elif scene.drag and len(scene.data) <= MOST_DOTS:
        found = positions([scene.take(names, np.arange(scene.data.size))])
    else:
        found = solution.recall(
            ("scatter", slot), (scene.data, names, key), lambda: positions(scene.data.parts(names))
        )
    solution.remember(("scatter shown", slot), (scene.data, names), found)
    return Scatter(found, locate)


def column_of(parts: list[Floats], place: int) -> Floats:
    for part in parts:
        if place < part.shape[1]:
            return part[:, place]
        place -= part.shape[1]
    raise IndexError(place)

"""The rows of a scatter plot: dots when few, density when many, with the shared hover and selection."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ml_explorer.common.arrays import NO_ROWS, Floats, Ints, positions_in, spread
from ml_explorer.model.core.scatter import Scatter
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.plot.density import Raster, rasterise
from ml_explorer.ui.plot.geometry import Lens, Point
from ml_explorer.ui.plot.shapes import Shape
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.view import PlotView
from ml_explorer.ui.state.store import Store

_MOST_MOVING_DOTS = 300  # selected rows of a dense cloud that are drawn as dots
_MOST_DOTS_NOTED = 1000  # of a dense cloud, for names to keep off
_MOST_RINGED = 100  # selected rows
_MOST_THAT_NEVER_SHRINK = 60  # rows
_SMALL_PLOT = 220  # pixels; in a smaller one, many full-size dots would merge
_SMALLEST_SHRINK = 0.6
_SELECTED_ADVANTAGE = 2  # pixels, when rows compete for the pointer


def dot_radius(count: int, lens: Lens) -> float:
    """Smaller when the rows are many, and then smaller still in a small plot."""
    radius = 5.0 if count <= 150 else 3.5 if count <= 800 else 2.5
    if count > _MOST_THAT_NEVER_SHRINK:
        room = min(lens.width, lens.height) / look().px(_SMALL_PLOT)
        radius *= min(max(room, _SMALLEST_SHRINK), 1)
    return radius


def mark_selected(sketch: Sketch, x: Floats, y: Floats, radius: float, rows: Ints | None = None) -> None:
    """`radius` is that of the rows' own dots."""
    sketch.dots(x, y, sketch.theme.selection, radius + 1, rows=rows)
    if len(x) <= _MOST_RINGED:
        sketch.dots(x, y, sketch.theme.ink, max(radius, 3.5) + 1.5, "ring", rows)


def mark_hovered(sketch: Sketch, x: Floats, y: Floats, radius: float) -> None:
    sketch.dots(x, y, sketch.theme.selection, max(radius, 4) + 4.5, "ring")


@dataclass(frozen=True)
class Styles:
    """How each group of rows looks. `groups` gives each row's group, by row number."""

    colours: Sequence[str]
    shapes: Sequence[Shape] = ("dot",)
    groups: Ints | None = field(default=None, compare=False)


class Cloud:
    def __init__(self, store: Store, view: PlotView) -> None:
        self._store = store
        self._view = view
        self._raster: Raster | None = None
        self._asked: tuple[object, ...] = ()

    def forget(self) -> None:
        """The axes now mean something else, so the old image cannot stand in."""
        self._store.runner.cancel(self)
        self._raster = None
        self._asked = ()

    def _show(self, raster: Raster) -> None:
        self._raster = raster
        self._view.redraw()

    def _density(self, sketch: Sketch, scatter: Scatter, styles: Styles) -> None:
        theme = sketch.theme
        lens = sketch.lens
        positions = scatter.positions
        selection = self._store.selection if len(self._store.selection) > _MOST_MOVING_DOTS else NO_ROWS
        density = 1 if sketch.figure else self._view.devicePixelRatioF()

        def work() -> Raster:
            colours = list(styles.colours)
            reach = max(theme.px(2 * theme.weight), 1)
            raster = rasterise(positions, lens, selection, colours, styles.groups, theme.selection, reach)
            return raster.for_density(density)

        asked = (positions, lens, styles, id(selection), id(styles.groups), work)
        if asked[:-1] != self._asked[:-1]:  # `work` is kept so that those ids stay taken
            self._asked = asked
            if sketch.figure:
                self._raster = work()
            else:
                self._store.runner.submit(self, work, self._show)
        if sketch.placement.free:
            sample = spread(len(positions.x), _MOST_DOTS_NOTED)
            sketch.reserve(positions.x[sample], positions.y[sample])
        if raster := self._raster:
            sketch.image(raster.unselected, raster.lens.bounds)
            if raster.selected and not self._store.scene.drag:
                sketch.image(raster.selected, raster.lens.bounds)

    def _selected(self, scatter: Scatter) -> Ints:
        """The selection may have a row that the scatter on show does not have yet."""
        selection = self._store.selection
        return selection[: np.searchsorted(selection, len(scatter.positions.x))]

    def draw(self, sketch: Sketch, scatter: Scatter, styles: Styles | None = None) -> None:
        theme = sketch.theme
        positions = scatter.positions
        styles = styles or Styles([theme.data])
        radius = dot_radius(positions.count, sketch.lens)
        if scatter.large:
            self._density(sketch, scatter, styles)
        else:
            for group, colour in reversed(list(enumerate(styles.colours))):  # the first group on top
                rows = np.arange(len(positions.x))
                if styles.groups is not None:
                    rows = rows[styles.groups == group]
                shape = styles.shapes[group % len(styles.shapes)]
                sketch.dots(positions.x[rows], positions.y[rows], faded(colour, 0.88), radius, shape, rows)
        self._draw_selection(sketch, scatter, radius)
        hover = self._store.hover
        if hover is not None and hover < len(positions.x) and not sketch.figure:
            mark_hovered(sketch, *scatter.locate(np.array([hover])), radius)

    def _draw_selection(self, sketch: Sketch, scatter: Scatter, radius: float) -> None:
        rows = self._selected(scatter)
        if scatter.large and len(rows) > _MOST_MOVING_DOTS:  # at rest, the density image shows them
            rows = rows[spread(len(rows), _MOST_MOVING_DOTS if self._store.scene.drag else 0)]
        if len(rows):
            mark_selected(sketch, *scatter.places(rows), radius, rows)

    def _candidates(self, scatter: Scatter, lens: Lens, at: Point, reach: float) -> Ints:
        """Rows that may be the nearest, found without going through a large cloud if that can be helped."""
        positions = scatter.positions
        if not scatter.large:
            return np.flatnonzero(np.isfinite(positions.x))
        if self._raster and self._raster.lens == lens and self._asked and self._asked[0] is positions:
            found = self._raster.nearest(at, round(reach))
            under_pointer = np.array([] if found is None else [found], np.intp)
            return np.union1d(self._selected(scatter)[:_MOST_MOVING_DOTS], under_pointer)
        x, y = lens.pixel(at)
        left, top = lens.data((x - reach, y - reach))
        right, bottom = lens.data((x + reach, y + reach))
        return positions.inside((left, right, bottom, top))

    def nearest(self, scatter: Scatter, lens: Lens, at: Point, reach: float) -> int | None:
        """The row within `reach` pixels of the pointer; a selected one wins a near tie."""
        positions = scatter.positions
        rows = self._candidates(scatter, lens, at, reach)
        rows = rows[rows < len(positions.x)]
        distances = np.hypot(*(lens.pixels(positions.x[rows], positions.y[rows]) - lens.pixel(at)).T)
        near = distances <= reach
        if not near.any():
            return None
        rows = rows[near]
        distances = distances[near]
        selected = positions_in(self._selected(scatter), rows)[1]
        return int(rows[np.argmin(distances - _SELECTED_ADVANTAGE * selected)])

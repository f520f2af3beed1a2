"""The rows of a scatter plot: dots when few, density when many, with the shared hover and selection."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ml_explorer.common.arrays import NO_ROWS, Ints, positions_in, spread
from ml_explorer.model.core.scatter import Scatter
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.plot.density import Raster, rasterise
from ml_explorer.ui.plot.geometry import Lens, Point
from ml_explorer.ui.plot.shapes import Shape
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.view import PlotView
from ml_explorer.ui.state.store import Store

_MOST_MOVING_DOTS = 300


@dataclass(frozen=True)
class Styles:
    """How each group of rows looks. `groups` gives each row's group, by row number."""

    colours: Sequence[str]
    shapes: Sequence[Shape] = ("dot",)
    groups: Ints | None = field(default=None, compare=False)


class Cloud:
    def __init__(self, store: Store, view: PlotView) -> None:
        self._store, self._view = store, view
        self._raster: Raster | None = None
        self._asked: tuple[object, ...] = ()

    def forget(self) -> None:
        """The axes now mean something else, so the old image cannot stand in."""
        self._store.runner.cancel(self)
        self._raster, self._asked = None, ()

    def _show(self, raster: Raster) -> None:
        self._raster = raster
        self._view.redraw()

    def _density(self, sketch: Sketch, scatter: Scatter, styles: Styles) -> None:
        theme, lens, positions = sketch.theme, sketch.lens, scatter.positions
        selection = self._store.selection if len(self._store.selection) > _MOST_MOVING_DOTS else NO_ROWS

        def work() -> Raster:
            colours, reach = list(styles.colours), max(theme.px(2 * theme.weight), 1)
            return rasterise(positions, lens, selection, colours, styles.groups, theme.selection, reach)

        asked = (positions, lens, styles, id(selection), id(styles.groups), work)
        if asked[:-1] != self._asked[:-1]:  # `work` is kept so that those ids stay taken
            self._asked = asked
            if sketch.figure:
                self._raster = work()
            else:
                self._store.runner.submit(self, work, self._show)
        if raster := self._raster:
            sketch.image(raster.unselected, raster.lens.bounds)
            if raster.selected and not self._store.scene.drag:
                sketch.image(raster.selected, raster.lens.bounds)

    def draw(self, sketch: Sketch, scatter: Scatter, styles: Styles | None = None) -> None:
        theme, positions, selection = sketch.theme, scatter.positions, self._store.selection
        styles = styles or Styles([theme.data])
        radius = 5.0 if positions.count <= 150 else 3.5 if positions.count <= 800 else 2.5
        if positions.count > 60:  # in a small plot so many full-size dots would merge
            radius *= min(max(min(sketch.lens.width, sketch.lens.height) / theme.px(220), 0.6), 1)
        selection = selection[: np.searchsorted(selection, len(positions.x))]
        if scatter.large:
            self._density(sketch, scatter, styles)
            if len(selection) > _MOST_MOVING_DOTS:
                selection = selection[
                    spread(len(selection), _MOST_MOVING_DOTS if self._store.scene.drag else 0)
                ]
        else:
            for group, colour in reversed(list(enumerate(styles.colours))):  # the first group on top
                rows = slice(None) if styles.groups is None else styles.groups == group
                shape = styles.shapes[group % len(styles.shapes)]
                sketch.dots(positions.x[rows], positions.y[rows], faded(colour, 0.88), radius, shape)
        if len(selection):
            x, y = (
                scatter.locate(selection)
                if scatter.large
                else (positions.x[selection], positions.y[selection])
            )
            sketch.dots(x, y, theme.selection, radius + 1)
            if len(selection) <= 100:
                sketch.dots(x, y, theme.ink, max(radius, 3.5) + 1.5, "ring")
        hover = self._store.hover
        if hover is not None and hover < len(positions.x) and not sketch.figure:
            sketch.dots(*scatter.locate(np.array([hover])), theme.selection, max(radius, 4) + 4.5, "ring")

    def nearest(self, scatter: Scatter, lens: Lens, at: Point) -> int | None:
        """The row within reach of the pointer; a selected one wins a near tie."""
        reach, positions, selection = look().px(9 * look().weight), scatter.positions, self._store.selection
        selection = selection[: np.searchsorted(selection, len(positions.x))]
        if not scatter.large:
            rows = np.flatnonzero(np.isfinite(positions.x))
        elif self._raster and self._raster.lens == lens and self._asked and self._asked[0] is positions:
            found = self._raster.nearest(at, reach)
            rows = np.union1d(
                selection[:_MOST_MOVING_DOTS], np.array([] if found is None else [found], np.intp)
            )
        else:
            x, y = lens.pixel(at)
            (left, top), (right, bottom) = (
                lens.data((x - reach, y - reach)),
                lens.data((x + reach, y + reach)),
            )
            rows = positions.inside((left, right, bottom, top))
        rows = rows[rows < len(positions.x)]
        distances = np.hypot(*(lens.pixels(positions.x[rows], positions.y[rows]) - lens.pixel(at)).T)
        near = distances <= reach
        if not near.any():
            return None
        rows, distances = rows[near], distances[near]
        return int(rows[np.argmin(distances - 2 * positions_in(selection, rows)[1])])

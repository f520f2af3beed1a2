"""A plot of no more rows than can be drawn as dots, which it places itself."""

import numpy as np
from PySide6.QtCore import Qt

from ml_explorer.common.arrays import NO_ROWS, Floats, Ints
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.panels.scatter_panel import row_title
from ml_explorer.ui.plot.cloud import dot_radius
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch

_REACH = 9  # pixels


class FewRowsPanel(PlotPanel):
    """Its rows share the hover and the selection with the other panels, but cannot be dragged."""

    def placed_rows(self) -> tuple[Ints, Floats]:
        """The numbers of the rows in the plot, and their (rows, 2) places."""
        raise NotImplementedError

    def row_hint(self, place: int) -> str:
        """For the row at this place among `placed_rows`."""
        return row_title(self.scene.data, int(self.placed_rows()[0][place]))

    def equal_scales(self) -> bool:
        return True

    def draw_selection(self, sketch: Sketch) -> None:
        rows, points = self.placed_rows()
        radius = dot_radius(len(rows), sketch.lens)
        selected = points[np.isin(rows, self.store.selection)]
        sketch.dots(selected[:, 0], selected[:, 1], sketch.theme.selection, radius + 1)
        if self.store.hover is not None and not sketch.figure:
            hovered = points[rows == self.store.hover]
            sketch.dots(hovered[:, 0], hovered[:, 1], sketch.theme.selection, radius + 5, "ring")

    def gesture_at(self, at: Point) -> Gesture | None:
        rows, points = self.placed_rows()
        place = int(np.hypot(*(points - at).T).argmin())
        if not self.near(at, (points[place, 0], points[place, 1]), _REACH):
            return Gesture(click=lambda: self.store.select(NO_ROWS), cursor=Qt.CursorShape.ArrowCursor)
        alone = rows[[place]]

        def click() -> None:
            self.store.select(np.setxor1d(self.store.selection, alone) if self.pointer.extends else alone)

        cursor = Qt.CursorShape.PointingHandCursor
        return Gesture(hint=self.row_hint(place), click=click, cursor=cursor, row=int(alone[0]))

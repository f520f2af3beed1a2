"""The gesture of a plot along whose x axis a whole number is chosen."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt

from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture


def choosing_count(
    panel: PlotPanel,
    at: Point,
    limits: tuple[int, int],
    choose: Callable[[int], None],
    label: str,
    hint_at: Callable[[int], str],
    key_stride: int = 1,
) -> Gesture:
    """An arrow key moves it by `key_stride`, however many pixels that is."""

    def count_at(x: float) -> int:
        return round(min(max(x, limits[0]), limits[1]))

    def move(to: Point) -> None:
        way = float(np.sign(round(to[0] - at[0], 9)))
        choose(count_at(at[0] + key_stride * way if panel.pointer.by_key else to[0]))

    hint = hint_at(count_at(at[0]))
    return Gesture(label, hint, move, click=lambda: move(at), cursor=Qt.CursorShape.SizeHorCursor)

"""The symbols for the examples, linked to the dots and the table."""

import numpy as np
from PySide6.QtCore import Qt

from ml_explorer.common.arrays import Ints, positions_in
from ml_explorer.common.numbers import short, subscript, superscript
from ml_explorer.common.text import _, later
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.regression.plots import data_points
from ml_explorer.model.regression.row_split import split
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span, one_line
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store

_PITCH, _CLOSEST_PITCH = 30, 20  # pixels from one line to the next
_SMALLEST_HEAD = 10.5  # the size of type to which a long name shrinks before it is cut


@part
def _examples(solution: Solution) -> Ints:
    data_points(solution)
    return split(solution).training_rows


class NotationPanel(PlotPanel):
    name = "notation"
    title = later("Notation")
    needs = (_examples,)
    has_axes = False

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._first = 0

    def caption(self) -> list[Span]:
        text = _("m = {rows:,} examples, n = {features:,}")
        return [
            (
                text.format(rows=len(_examples(self.solution)), features=len(self.scene.model.inputs)),
                look().ink,
            )
        ]

    def _pitch(self) -> float:
        """The lines close up if that lets every example be seen."""
        fitting = self.lens.height // (len(_examples(self.solution)) + 1)
        return min(fitting, look().px(_PITCH)) if fitting >= look().px(_CLOSEST_PITCH) else look().px(_PITCH)

    def _shown(self) -> range:
        """Places among the examples; the list moves along to keep the row in focus in view."""
        rows = _examples(self.solution)
        room = max(int(self.lens.height / self._pitch()) - 1, 1)
        focus = self.store.selection[:1] if self.store.hover is None else np.array([self.store.hover])
        places, found = positions_in(rows, focus)
        if found.any() and not self._first <= places[0] < self._first + room:
            self._first = int(places[0]) - room // 2
        self._first = max(min(self._first, len(rows) - room), 0)
        return range(self._first, min(self._first + room, len(rows)))

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        model = self.scene.model
        width = sketch.lens.width
        pitch = self._pitch()
        places = self._shown()
        inputs = model.inputs[:3]
        rows = _examples(self.solution)[places]
        names = [*map(self.scene.data.title, (*inputs, model.target))]
        cells = self.scene.take((*inputs, model.target), rows)
        symbols = ["x" + (subscript(j + 1) if len(model.inputs) > 1 else "") for j in range(len(inputs))] + [
            "y"
        ]
        if model.intercept and len(inputs) == 2:  # with more there is no room for x₀
            symbols = ["x₀", *symbols]
            names = [_("intercept"), *names]
            cells = np.column_stack([np.ones(len(rows)), cells])
        across = width / len(symbols)
        size = min(15, across / theme.scale / 9)
        pairs = zip(symbols, names, strict=True)
        heads = [one_line(symbol if symbol == name else f"{symbol}: {name}") for symbol, name in pairs]
        widest = max(sketch.measure(head, size) for head in heads)
        head_size = min(max(size * (across - 10) / widest - 0.6, _SMALLEST_HEAD), size)
        for j, head in enumerate(heads):
            sketch.text(
                (j * across + 8, pitch / 2),
                head,
                theme.muted,
                head_size,
                (0, 0.5),
                most=across - 10,
            )
        for line, (place, row) in enumerate(zip(places, rows.tolist(), strict=True), 1):
            if row == self.store.hover or positions_in(self.store.selection, rows[line - 1 : line])[1][0]:
                sketch.boxes((0, line * pitch), (width, (line + 1) * pitch), faded(theme.selection, 0.35))
            for j, symbol in enumerate(symbols):
                text = f"{symbol}⁽{superscript(place + 1)}⁾ = {short(cells[line - 1, j])}"
                sketch.text(
                    (j * across + 8, (line + 0.5) * pitch), text, theme.ink, size, (0, 0.5), most=across - 10
                )

    def gesture_at(self, at: Point) -> Gesture | None:
        places = self._shown()
        line = int(at[1] // self._pitch()) - 1
        if not 0 <= line < len(places):
            return None
        row = _examples(self.solution)[[places[line]]]
        return Gesture(
            click=lambda: self.store.select(row), cursor=Qt.CursorShape.PointingHandCursor, row=int(row[0])
        )

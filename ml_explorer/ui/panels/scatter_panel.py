"""A plot of the rows, where they can be hovered, selected and, if the subclass allows, dragged."""

from typing import ClassVar

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu

from ml_explorer.common.arrays import NO_ROWS, Ints, positions_in, spread
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _
from ml_explorer.model.core.scatter import Bounds, Scatter
from ml_explorer.model.core.scene import Drag, Grip
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.kit.widgets import one_line
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.plot.axis import Ticks, ticks_of
from ml_explorer.ui.plot.cloud import Cloud, Styles
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store

_ROW_REACH = 9  # pixels


def delete_rows(store: Store, rows: Ints) -> None:
    if len(rows) and not store.frozen:
        scene = store.scene
        store.edit(_("Delete points"), scene.but(data=scene.data.without_rows(rows)))
        store.select(NO_ROWS)


def _label_of(data: Dataset, column: Column, row: int) -> str:
    """A bare number would not say what it is."""
    label = data.label_title(column.name, column.text(row))
    return f"{data.title(column.name)} {label}" if label.isdecimal() else label


def row_title(data: Dataset, row: int) -> str:
    naming = [column for column in data.columns[:200] if column.kind == "text" or column.identifier]
    labels = [_label_of(data, column, row) for column in naming[:2]]
    number = _("Row {number:,}").format(number=data.place_of(row) + 1)
    return one_line(" · ".join(filter(None, [number, *labels])))


class ScatterPanel(PlotPanel):
    landmark_names: ClassVar[tuple[str, ...]] = ("point",)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.cloud = Cloud(store, self.view)
        self._band: tuple[Point, Point] | None = None
        self._banding: Gesture | None = None

    def scatter(self) -> Scatter:
        raise NotImplementedError

    def column_moves(self, across: float, up: float) -> dict[str, float]:
        """How far each column moves when a point is dragged this far; nothing if points stay put."""
        return {}

    def hint_columns(self) -> tuple[str, ...]:
        """The columns quoted when a row is hovered, after its label."""
        return ()

    def column_axis(self, name: str) -> tuple[str, Ticks]:
        data = self.scene.data
        return data.title(name), ticks_of(data.column(name))

    def bounds(self) -> Bounds | None:
        return self.scatter().positions.bounds

    def turn_to_new_subject(self) -> None:
        super().turn_to_new_subject()
        self.cloud.forget()

    def hideEvent(self, event: object) -> None:
        self.cloud.forget()

    def draw_rows(self, sketch: Sketch, styles: Styles | None = None) -> None:
        self.cloud.draw(sketch, self.scatter(), styles)
        self.draw_band(sketch)

    def draw_band(self, sketch: Sketch) -> None:
        if self._band and self.pointer.held is self._banding and self.store.frozen:
            sketch.boxes(*self._band, faded(sketch.theme.selection, 0.14), sketch.theme.selection)

    def sample_rows(self, most: int) -> Ints:
        """Rows in the plot, for marks that would be too many on all of them."""
        x = self.scatter().positions.x
        rows = spread(len(x), most if self.scatter().large else len(x))
        rows = rows[np.isfinite(x[rows])]
        return rows[spread(len(rows), most)]

    def row_at(self, at: Point) -> int | None:
        return self.cloud.nearest(self.scatter(), self.lens, at, self.pointer.reach(_ROW_REACH))

    def row_text(self, row: int) -> str:
        data = self.scene.data
        lines = [row_title(data, row)]
        for column in map(data.column, dict.fromkeys(self.hint_columns())):
            value = short(column.values[row], 10) if column.kind == "number" else column.text(row)
            lines.append(f"{data.title(column.name)} = {data.label_title(column.name, value)}")
        return "\n".join(map(one_line, lines))

    def gesture_at(self, at: Point) -> Gesture | None:
        row = self.row_at(at)
        return self.grab_space(at) if row is None else self.grab_row(row, at)

    def grab_row(self, row: int, at: Point) -> Gesture:
        """Selects the row, and drags the whole selection."""
        store = self.store
        alone = np.array([row])
        grip = Grip(NO_ROWS)
        selected = bool(positions_in(store.selection, alone)[1][0])
        # As they are now, for the whole drag.
        per_across = self.column_moves(1, 0)
        per_up = self.column_moves(0, 1)

        def press() -> None:
            nonlocal grip
            if self.pointer.extends:
                store.select(np.setxor1d(store.selection, alone))
            elif not selected:
                store.select(alone)
            grip = Grip(store.selection)
            self._landmark = ""

        def move(to: Point) -> None:
            across, up = to[0] - at[0], to[1] - at[1]
            by = {
                name: per_across.get(name, 0) * across + per_up.get(name, 0) * up
                for name in per_across | per_up
            }
            if len(grip.rows):
                store.preview(store.scene.but(drag=Drag(grip, tuple(by.items()))))

        def click() -> None:
            if not self.pointer.extends:
                store.select(alone)

        if not (per_across or per_up):
            return Gesture(
                "", self.row_text(row), None, press, click, cursor=Qt.CursorShape.PointingHandCursor, row=row
            )
        return Gesture(
            _("Move points"), self.row_text(row) + "\n" + _("Drag to move"), move, press, click, row=row
        )

    def grab_space(self, at: Point) -> Gesture:
        """A rubber band."""
        store = self.store
        before = self.store.selection

        def select(to: Point) -> None:
            left, right = sorted((at[0], to[0]))
            bottom, top = sorted((at[1], to[1]))
            rows = self.scatter().positions.inside((left, right, bottom, top))
            store.select(np.union1d(before, rows) if self.pointer.extends else rows)

        def move(to: Point) -> None:
            self._band = at, to
            self.view.redraw()
            if self.ready and not self.scatter().large:
                select(to)

        def press() -> None:
            self._band = None
            self._banding = gesture

        def click() -> None:
            store.select(before if self.pointer.extends else NO_ROWS)

        gesture = Gesture("", "", move, press, click, select, Qt.CursorShape.ArrowCursor)
        return gesture

    def fill_menu(self, menu: QMenu, at: Point) -> None:
        row = self.row_at(at)
        rows = self.store.selection
        if row is not None and self.pointer.by_finger and len(rows):  # a finger has no Shift key
            toggled = np.setxor1d(rows, [row])
            text = _("Take out of the selection") if row in rows else _("Add to the selection")
            menu.addAction(text, lambda: self.store.select(toggled))
        if row is not None and row not in rows:
            rows = np.array([row])
        if len(rows):
            menu.addAction(_("Delete points"), lambda: delete_rows(self.store, rows))
        super().fill_menu(menu, at)

    def landmarks(self) -> dict[str, Point]:
        """ "point" is the first selected row, or else the row farthest right."""
        positions = self.scatter().positions
        rows = self.store.selection[:1]
        if not len(rows) or rows[0] >= len(positions.x) or np.isnan(positions.x[rows[0]]):
            rows = self.sample_rows(500)
        if not len(rows):
            return {}
        row = rows[np.argmax(positions.x[rows])]
        return {"point": (float(positions.x[row]), float(positions.y[row]))}

    @guarded()
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_N, Qt.Key.Key_P) or not self.ready or self.store.frozen:
            super().keyPressEvent(event)
            return
        rows = np.flatnonzero(np.isfinite(self.scatter().positions.x))
        selection = self.store.selection
        if len(rows):
            way = 1 if event.key() == Qt.Key.Key_N else -1
            place = (
                np.searchsorted(rows, selection[-1 if way > 0 else 0]) + way
                if len(selection)
                else min(way, 0)
            )
            row = rows[[place % len(rows)]]
            extends = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._landmark = "point"
            self.store.select(np.union1d(selection, row) if extends else row)

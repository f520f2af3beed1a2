"""The chosen operation, with entries to drag, type and point at."""

from fractions import Fraction
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtWidgets import QMenu

from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.matrices.edits import reshape, set_entries
from ml_explorer.model.matrices.operations import OPERATIONS
from ml_explorer.model.matrices.spelling import Spelling, lit_entry, spell, symbol
from ml_explorer.model.matrices.working import Working, working
from ml_explorer.model.settings.matrices import LONGEST_SIDE, Entry, entry_for
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.matrices.editor import EntryEditor
from ml_explorer.ui.panels.matrices.layout import Room, texts_of
from ml_explorer.ui.panels.matrices.sheet import Cell, Sheet
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store

_NOTCH = Fraction(1, 2)  # what a drag adds to an entry …
_NOTCH_PIXELS = 8  # … for each of this distance, which is one press of an arrow key


def _names(worked: Working) -> list[str]:
    return [equation.result.name for equation in worked.equations]


def _widest_texts(worked: Working, before: Room) -> Room:
    """The longest text in each column of each matrix, now or `before`."""
    room = {}
    for equation in worked.equations:
        for matrix in (*equation.operands, equation.result):
            if matrix.name == "I":  # it may appear in two sizes, and never changes
                continue
            texts = texts_of(matrix)
            if len(before.get(matrix.name, ())) == len(texts[0]):
                texts.append(list(before[matrix.name]))
            room[matrix.name] = [max(column, key=len) for column in zip(*texts, strict=True)]
    return room


class AlgebraPanel(PlotPanel):
    name = "algebra"
    title = later("Matrix algebra")
    wish = Wish(shape=1.7, share=1.2)
    landmark_names = None  # its entries, such as A12
    needs = (working, lit_entry)
    has_axes = False

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.editor = EntryEditor(store, self)
        self.view.box.sigResized.connect(self._place_editor)
        self._edited_place = 0  # among the sheet's cells
        self._sheet: Sheet | None = None
        self._sheet_key: object = None
        self._room: Room = {}

    @property
    def sheet(self) -> Sheet:
        """During a drag columns only widen and the type only shrinks, or the figure would tremble."""
        worked = working(self.solution)
        lens = self.lens
        dragging = self.store.frozen
        key = worked, lens.width, lens.height, dragging
        if self._sheet is None or self._sheet_key != key:
            # Only a sheet of the same equations is worth keeping still.
            dragging = dragging and self._sheet is not None and _names(self._sheet.working) == _names(worked)
            held = self._sheet.page if dragging and self._sheet else None
            self._room = _widest_texts(worked, self._room if dragging else {})
            self._sheet = Sheet(worked, lens.width, lens.height, self._room, held)
            self._sheet_key = key
        return self._sheet

    def spelling(self, pointing: bool = True) -> Spelling | None:
        """The entry under the pointer, or the example pointed at in another panel, or else the lit one."""
        worked = working(self.solution)
        if pointing and not self.store.frozen:
            cell = self.sheet.cell_at(self.pointer.pixel) if self.pointer.pixel else None
            if cell and cell.placed.operand is None:
                return spell(worked.equations, cell.placed.equation, cell.row, cell.column)
            if self.store.hover is not None and self.store.hover in worked.rows:
                return spell(worked.equations, 0, worked.rows.index(self.store.hover), 0)
        return lit_entry(self.solution)

    def draw(self, sketch: Sketch) -> None:
        self.sheet.draw(sketch.in_pixels, self.spelling(pointing=not sketch.figure))

    def mark(self, sketch: Sketch, spot: Point, colour: str, radius: float) -> None:
        """A frame, since a ring would cross the digits."""
        if cell := self.sheet.cell_at(spot):
            left, top, right, bottom = cell.box.left(), cell.box.top(), cell.box.right(), cell.box.bottom()
            sketch.polygon([left, right, right, left], [top, top, bottom, bottom], "", colour, radius / 4)

    def caption(self) -> list[Span]:
        return [(_(OPERATIONS[self.scene.matrices.operation].title), look().muted)]

    def describe(self) -> str:
        worked = working(self.solution)
        sentences = [
            f"{matrix.title} = [{'; '.join(', '.join(row) for row in texts_of(matrix))}]."
            for equation in worked.equations
            for matrix in (*equation.operands, equation.result)
            if matrix.cells
        ]
        if lit := lit_entry(self.solution):
            sentences.append(f"{lit.text}.")
        return " ".join([*dict.fromkeys(sentences), str(worked.verdict)])

    def landmarks(self) -> dict[str, Point]:
        spots: dict[str, Point] = {}
        for cell in self.sheet.cells():
            matrix = cell.placed.matrix
            if matrix.setting or cell.placed.operand is None:
                middle = cell.box.center()
                spots.setdefault(matrix.landmark(cell.row, cell.column), (middle.x(), middle.y()))
        return spots

    def gesture_at(self, at: Point) -> Gesture | None:
        cell = self.sheet.cell_at(at)
        if cell is None:
            return None
        placed, row, column = cell
        if placed.matrix.setting:
            return self._changing(cell, at)
        value = short(float(placed.matrix.cells[row][column]), 15)
        hint = f"{symbol(placed.matrix, row, column)} = {value}"
        examples = working(self.solution).rows
        is_theta = placed.operand == 1  # the one matrix of Xθ whose rows are not examples
        example = examples[row] if examples and not is_theta else None
        if placed.operand is not None:
            return Gesture(hint=hint, cursor=Qt.CursorShape.ArrowCursor, row=example)

        def pick() -> None:
            lit = {"lit": (row, column), "lit_equation": placed.equation}
            self.store.preview(self.store.scene.but(matrices=lit))

        hint += "\n" + _("Click to keep it lit")
        return Gesture(
            _("Light an entry"), hint, click=pick, cursor=Qt.CursorShape.PointingHandCursor, row=example
        )

    def _changing(self, cell: Cell, at: Point) -> Gesture:
        placed, row, column = cell
        matrix = placed.matrix
        name = symbol(matrix, row, column)
        label = _("Change {entry}").format(entry=name)
        place = self.sheet.cells().index(cell)

        def changed(entry: Entry) -> Scene:
            return set_entries(self.store.scene, matrix.setting, {(row, column): entry})

        def move(to: Point) -> None:
            notches = round((at[1] - to[1]) / look().px(_NOTCH_PIXELS))
            entry = matrix.typed[row][column]
            if notches:
                entry = entry_for(matrix.cells[row][column] + notches * _NOTCH)
            self.store.preview(changed(entry))

        def type_in() -> None:
            self._edited_place = place
            self.editor.open(
                name, matrix.typed[row][column], lambda new: self.store.edit(label, changed(new))
            )
            self._place_editor()

        hint = _("Drag up or down, or click to type")
        return Gesture(label, hint, move, click=type_in, cursor=Qt.CursorShape.SizeVerCursor)

    def _place_editor(self) -> None:
        if not (self.ready and self.editor.isVisible()):
            return
        theme = look()
        cell = self.sheet.cells()[self._edited_place]
        box = QRectF(0, 0, max(cell.box.width(), theme.px(56)), max(cell.box.height(), theme.px(24)))
        box.moveCenter(cell.box.center() + QPointF(self.view.pos()))
        self.editor.setFont(theme.font(max(cell.placed.figure.size * 0.6, 12)))
        self.editor.setGeometry(box.toRect())

    def fill_menu(self, menu: QMenu, at: Point) -> None:
        cell = self.sheet.cell_at(at)
        if cell is None or cell.placed.matrix.setting in ("", "k"):
            return
        setting = cell.placed.matrix.setting
        rows, columns = cell.placed.matrix.shape
        most_columns = 1 if setting == "v" else LONGEST_SIDE
        for text, shape in (
            (_("Add a row"), (rows + 1, columns)),
            (_("Remove the last row"), (rows - 1, columns)),
            (_("Add a column"), (rows, columns + 1)),
            (_("Remove the last column"), (rows, columns - 1)),
        ):
            if 1 <= shape[0] <= LONGEST_SIDE and 1 <= shape[1] <= most_columns:
                menu.addAction(text, partial(self._reshape, text, setting, shape))
        menu.addSeparator()

    def _reshape(self, label: str, setting: str, shape: tuple[int, int]) -> None:
        self.store.edit(label, reshape(self.store.scene, setting, *shape))

"""The chosen operation, with entries to drag, type and point at."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtWidgets import QMenu

from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.maths.exact import decimal
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.matrices.edits import reshape, set_entries
from ml_explorer.model.matrices.operations import OPERATIONS
from ml_explorer.model.matrices.spelling import Spelling, lit_entry, spell, symbol
from ml_explorer.model.matrices.working import working
from ml_explorer.model.settings.matrices import LONGEST_SIDE
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.matrices.editor import EntryEditor
from ml_explorer.ui.panels.matrices.layout import LARGEST_SIZE, Placed, texts_of
from ml_explorer.ui.panels.matrices.sheet import Sheet
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store

_NOTCH, _NOTCH_PIXELS = decimal(0.5), 8  # one press of an arrow key is one notch


class AlgebraPanel(PlotPanel):
    name, title = "algebra", later("Matrix algebra")
    landmark_names = None  # its entries, such as A12
    needs, has_axes = (working, lit_entry), False

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.editor = EntryEditor(store, self)
        self.view.box.sigResized.connect(self._place_editor)
        self._typed = 0  # the editor's place among the sheet's cells
        self._laid_out: tuple[object, Sheet] | None = None
        self._room: dict[str, list[str]] = {}

    @property
    def sheet(self) -> Sheet:
        """During a drag columns only widen and the type only shrinks, or the figure would tremble."""
        worked, lens, held = working(self.solution), self.lens, self.store.frozen
        key = worked, lens.width, lens.height, held
        if self._laid_out is None or self._laid_out[0] != key:
            largest = self._laid_out[1].page.size if held and self._laid_out else LARGEST_SIZE
            before, self._room = self._room if held else {}, {}
            for matrix in (m for equation in worked.equations for m in (*equation.operands, equation.result)):
                texts = texts_of(matrix)
                if len(before.get(matrix.name, ())) == len(texts[0]):
                    texts.append(before[matrix.name])
                if matrix.name != "I":  # it may appear in two sizes, and never changes
                    self._room[matrix.name] = [max(column, key=len) for column in zip(*texts, strict=True)]
            self._laid_out = key, Sheet(worked, lens.width, lens.height, self._room, largest)
        return self._laid_out[1]

    def spelling(self, pointing: bool = True) -> Spelling | None:
        """The entry under the pointer, or the example pointed at in another panel, or else the lit one."""
        worked, pixel = working(self.solution), self.pointer.pixel
        if pointing and not self.store.frozen:
            cell = self.sheet.cell_at(pixel) if pixel else None
            if cell and cell[0].operand is None:
                return spell(worked.equations, cell[0].equation, *cell[1:])
            if self.store.hover is not None and self.store.hover in worked.rows:
                return spell(worked.equations, 0, worked.rows.index(self.store.hover), 0)
        return lit_entry(self.solution)

    def draw(self, sketch: Sketch) -> None:
        self.sheet.draw(sketch.in_pixels, self.spelling(pointing=not sketch.figure))

    def mark(self, sketch: Sketch, spot: Point, colour: str, radius: float) -> None:
        """A frame, since a ring would cross the digits."""
        if cell := self.sheet.cell_at(spot):
            box = cell[0].box(*cell[1:])
            left, top, right, bottom = box.left(), box.top(), box.right(), box.bottom()
            sketch.polygon([left, right, right, left], [top, top, bottom, bottom], "", colour, radius / 4)

    def caption(self) -> list[Span]:
        return [(_(OPERATIONS[self.scene.matrices.operation].title), look().muted)]

    def describe(self) -> str:
        worked, lit = working(self.solution), lit_entry(self.solution)
        matrices = [
            f"{matrix.name} = [{'; '.join(', '.join(row) for row in texts_of(matrix))}]."
            for equation in worked.equations
            for matrix in (*equation.operands, equation.result)
            if matrix.cells
        ]
        return " ".join([*dict.fromkeys(matrices), *([f"{lit.text}."] if lit else []), str(worked.verdict)])

    def landmarks(self) -> dict[str, Point]:
        spots: dict[str, Point] = {}
        for placed, row, column in self.sheet.cells():
            if placed.matrix.setting or placed.operand is None:
                name = placed.matrix.name.replace(" ", "") + "".join(
                    map(str, placed.matrix.subscripts(row, column))
                )
                middle = placed.box(row, column).center()
                spots.setdefault(name, (middle.x(), middle.y()))
        return spots

    def gesture_at(self, at: Point) -> Gesture | None:
        cell = self.sheet.cell_at(at)
        if cell is None:
            return None
        placed, row, column = cell
        if placed.matrix.setting:
            return self._changing(placed, row, column, at)
        value = short(float(placed.matrix.cells[row][column]), 15)
        hint, rows = f"{symbol(placed.matrix, row, column)} = {value}", working(self.solution).rows
        example = rows[row] if rows and placed.operand != 1 else None
        if placed.operand is not None:
            return Gesture(hint=hint, cursor=Qt.CursorShape.ArrowCursor, row=example)

        def pick() -> None:
            self.store.preview(
                self.store.scene.but(matrices={"lit": (row, column), "lit_equation": placed.equation})
            )

        hint += "\n" + _("Click to keep it lit")
        return Gesture(
            _("Light an entry"), hint, click=pick, cursor=Qt.CursorShape.PointingHandCursor, row=example
        )

    def _changing(self, placed: Placed, row: int, column: int, at: Point) -> Gesture:
        name, start = symbol(placed.matrix, row, column), placed.matrix.cells[row][column]
        label, place = _("Change {entry}").format(entry=name), self.sheet.cells().index((placed, row, column))

        def changed(value: float) -> Scene:
            return set_entries(self.store.scene, placed.matrix.setting, {(row, column): value})

        def move(to: Point) -> None:
            notches = round((at[1] - to[1]) / look().px(_NOTCH_PIXELS))
            self.store.preview(changed(float(start + notches * _NOTCH)))

        def type_in() -> None:
            self._typed = place
            self.editor.open(name, float(start), lambda value: self.store.edit(label, changed(value)))
            self._place_editor()

        hint = _("Drag up or down, or click to type")
        return Gesture(label, hint, move, click=type_in, cursor=Qt.CursorShape.SizeVerCursor)

    def _place_editor(self) -> None:
        if not (self.ready and self.editor.isVisible()):
            return
        (placed, row, column), theme = self.sheet.cells()[self._typed], look()
        size, cell = max(placed.figure.size * 0.6, 12), placed.box(row, column)
        box = QRectF(0, 0, max(cell.width(), theme.px(56)), max(cell.height(), theme.px(24)))
        box.moveCenter(cell.center() + QPointF(self.view.pos()))
        self.editor.setFont(theme.font(size))
        self.editor.setGeometry(box.toRect())

    def fill_menu(self, menu: QMenu, at: Point) -> None:
        cell = self.sheet.cell_at(at)
        if cell is None or cell[0].matrix.setting in ("", "k"):
            return
        setting, (rows, columns) = cell[0].matrix.setting, cell[0].matrix.shape
        for text, shape in (
            (_("Add a row"), (rows + 1, columns)),
            (_("Remove the last row"), (rows - 1, columns)),
            (_("Add a column"), (rows, columns + 1)),
            (_("Remove the last column"), (rows, columns - 1)),
        ):
            if min(shape) >= 1 and max(shape) <= LONGEST_SIDE and (setting != "v" or shape[1] == 1):
                menu.addAction(text, partial(self._reshape, text, setting, shape))
        menu.addSeparator()

    def _reshape(self, label: str, setting: str, shape: tuple[int, int]) -> None:
        self.store.edit(label, reshape(self.store.scene, setting, *shape))

"""A worked operation as a figure: the equations, one entry spelled out, and the verdict."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor

from ml_explorer.model.matrices.spelling import Spelling
from ml_explorer.model.matrices.working import Working
from ml_explorer.ui.kit.theme import faded, look, mixed
from ml_explorer.ui.panels.matrices.layout import Page, Placed, Room, label_of, label_sizes, set_page
from ml_explorer.ui.panels.matrices.notes import draw_arithmetic, draw_sentence, role_colour, sentence_height
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.matrix import Light
from ml_explorer.ui.plot.sketch import Sketch

# Font sizes of the sentences, at the theme's scale 1.
_SMALLEST_PROSE = 11
_LARGEST_PROSE = 20
_PROSE_BY_MANY_ROWS = 15
_MANY_ROWS = 5  # of results, which then need the room more than the sentences do
_ROOMY_LINES = 24  # a sheet this many lines tall also says in words where the lit entry comes from


class Cell(NamedTuple):
    """One entry of a matrix on the page."""

    placed: Placed
    row: int
    column: int

    @property
    def box(self) -> QRectF:
        return self.placed.box(self.row, self.column)


class Sheet:
    """All in pixels. Its layout does not depend on the lit entry, so nothing moves under the pointer."""

    def __init__(self, working: Working, width: float, height: float, room: Room, held: Page | None) -> None:
        """`room` and `held` are as for `set_page`."""
        theme = look()
        self.working = working
        margin = theme.px(4) + width / 60
        inner = max(width - 2 * margin, 1)
        self._prose = min(max(min(width / 36, height / 26) / theme.scale, _SMALLEST_PROSE), _LARGEST_PROSE)
        if sum(len(equation.result.cells) for equation in working.equations) >= _MANY_ROWS:
            self._prose = min(self._prose, _PROSE_BY_MANY_ROWS)
        line = theme.px(self._prose)
        roomy = height > _ROOMY_LINES * line

        # The heights of the notes under the equations, from the top down.
        gap = line * (1.2 if roomy else 0.25)
        words = arithmetic = second_gap = 0.0
        if any(equation.result.cells for equation in working.equations):
            words = line * (1.5 if roomy else 0)
            arithmetic = line * (3.2 if roomy else 1.8)
            second_gap = gap / 2
        padding = line * (1.0 if roomy else 0.4)
        verdict = sentence_height(str(working.verdict), inner - 2 * line, self._prose) + padding
        notes = gap + words + arithmetic + second_gap + verdict

        page = set_page(working.equations, inner, height - notes - theme.px(2), room, held)
        top = max(height - notes - page.height, 0) / 2
        self.page = page.moved((width - page.width) / 2, top)
        self._words = QRectF(margin, top + page.height + gap, inner, words)
        self._arithmetic = QRectF(margin, self._words.bottom(), inner, arithmetic)
        self._verdict = QRectF(margin, self._arithmetic.bottom() + second_gap, inner, verdict)

    def cells(self) -> list[Cell]:
        return [Cell(placed, *entry) for placed in self.page.matrices for entry in placed.matrix.entries()]

    def cell_at(self, at: Point) -> Cell | None:
        return next((cell for cell in self.cells() if cell.box.contains(QPointF(*at))), None)

    def draw(self, sketch: Sketch, spelling: Spelling | None) -> None:
        theme = sketch.theme
        for placed in self.page.matrices:
            self._draw_matrix(sketch, placed, self._lights(placed, spelling))
            self._draw_label(sketch, placed)
        for sign, at in self.page.signs:
            sketch.text(at, sign, theme.muted, self.page.size)
        self._underline_differences(sketch)
        if spelling:
            if self._words.height():
                draw_sentence(sketch, self._words, str(spelling.words), theme.muted, self._prose)
            draw_arithmetic(sketch, self._arithmetic, spelling, 1.6 * self._prose)
        self._draw_verdict(sketch)

    def _draw_verdict(self, sketch: Sketch) -> None:
        theme = sketch.theme
        tone = self._tone()
        self._tile(sketch, self._verdict, faded(tone, 0.1))
        pad = theme.px(self._prose)
        ink = theme.ink if tone == theme.muted else tone
        box = self._verdict.adjusted(pad, 0, -pad, 0)
        draw_sentence(sketch, box, str(self.working.verdict), ink, self._prose)

    def _tone(self) -> str:
        """The verdict's colour."""
        theme = look()
        if self.working.problem:
            return theme.warning
        return {True: theme.best, False: theme.residual, None: theme.muted}[self.working.equal]

    def _lights(self, placed: Placed, spelling: Spelling | None) -> list[Light]:
        theme = look()
        equation = self.working.equations[placed.equation]
        first = placed.operand == 0
        colour = role_colour("first" if first else "second")
        if equation.problem and equation.kind == "product":  # the row and column that fail to pair up
            return [Light(theme.warning, row=0) if first else Light(theme.warning, column=0, dashed=True)]
        if spelling is None or spelling.equation != placed.equation:
            return []
        if placed.operand is not None:
            return [Light(colour, *region, dashed=not first) for region in spelling.behind[placed.operand]]
        row, column = spelling.entry
        around = {
            "alone": [Light(role_colour("first"), row=row), Light(colour, column=column, dashed=True)],
            "transpose": [Light(role_colour("first"), column=column)],
        }
        return [*around.get(equation.kind, ()), Light(theme.selection, row, column)]

    def _tile(self, sketch: Sketch, box: QRectF, fill: str) -> None:
        sketch.painter.setPen(Qt.PenStyle.NoPen)
        sketch.painter.setBrush(QColor(fill))
        sketch.painter.drawRoundedRect(box, sketch.theme.px(5), sketch.theme.px(5))

    def _draw_matrix(self, sketch: Sketch, placed: Placed, lights: list[Light]) -> None:
        theme = sketch.theme
        size = self.page.size
        if not placed.matrix.cells:
            sketch.text(placed.middle, "?", theme.warning, 1.2 * size, bold=True)
            return
        if placed.matrix.setting:  # tiles say which entries can be changed
            inset = 0.16 * theme.px(size)
            for entry in placed.matrix.entries():
                tile = placed.box(*entry).adjusted(inset, inset, -inset, -inset)
                self._tile(sketch, tile, mixed(theme.paper, theme.ink, 0.06))
        placed.figure.draw(sketch, placed.corner, lights=lights, brackets=placed.matrix.setting != "k")

    def _draw_label(self, sketch: Sketch, placed: Placed) -> None:
        """The name, in the verdict's colour if it is compared; then the shape, in red if it is at fault."""
        theme = sketch.theme
        name, shape = label_of(placed.matrix)
        name_size, shape_size = label_sizes(self.page.size)
        overhang = sketch.measure(name, name_size, bold=True) - sketch.measure(shape, shape_size)
        join = (placed.middle[0] + overhang / 2, placed.corner[1] - 0.75 * theme.px(name_size))

        compared = self.working.equal is not None and placed.matrix in (self.working.compared or ())
        sketch.text(join, name, self._tone() if compared else theme.ink, name_size, (1, 0.5), bold=True)

        equation = self.working.equations[placed.equation]
        inverts_a_square = equation.kind == "inverse" and len(set(equation.operands[0].shape)) == 1
        at_fault = equation.problem and not inverts_a_square
        onto_baseline = (0, 0.36 * (name_size - shape_size))
        sketch.text(
            join, shape, theme.warning if at_fault else theme.muted, shape_size, (0, 0.5), onto_baseline
        )

    def _underline_differences(self, sketch: Sketch) -> None:
        if self.working.equal is not False or not self.working.compared:
            return
        first, second = self.working.compared
        if first.shape != second.shape:
            return
        for placed, row, column in self.cells():
            if placed.matrix in (first, second) and first.cells[row][column] != second.cells[row][column]:
                box = placed.box(row, column)
                level = box.bottom() - 0.17 * box.height()
                inset = 0.25 * box.width()
                sketch.segments((box.left() + inset, level), (box.right() - inset, level), look().residual, 2)

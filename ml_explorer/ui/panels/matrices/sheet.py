"""A worked operation as a figure: the equations, one entry spelled out, and the verdict."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor

from ml_explorer.model.matrices.spelling import Spelling
from ml_explorer.model.matrices.working import Working
from ml_explorer.ui.kit.theme import faded, look, mixed
from ml_explorer.ui.panels.matrices.layout import Placed, Room, label_of, label_sizes, set_page
from ml_explorer.ui.panels.matrices.notes import draw_arithmetic, draw_sentence, role_colour, sentence_height
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.matrix import Light
from ml_explorer.ui.plot.sketch import Sketch

Cell = tuple[Placed, int, int]


class Sheet:
    """Its layout does not depend on the lit entry, so nothing moves under the pointer."""

    def __init__(self, working: Working, width: float, height: float, room: Room, largest: float) -> None:
        theme, self.working = look(), working
        margin = theme.px(4) + width / 60
        inner = max(width - 2 * margin, 1)
        self._prose = min(max(min(width / 36, height / 26) / theme.scale, 11), 20)  # a font size
        line = theme.px(self._prose)
        roomy = height > 24 * line
        gap = line * (1.2 if roomy else 0.25)
        spelled = any(equation.result.cells for equation in working.equations)
        words, arithmetic = (1.5 * line * roomy * spelled, line * (3.2 if roomy else 1.8) * spelled)
        verdict = sentence_height(str(working.verdict), inner - 2 * line, self._prose) + line * (
            0.4 + 0.6 * roomy
        )
        notes = words + arithmetic + verdict + gap * (1 + 0.5 * spelled)
        page = set_page(working.equations, inner, height - notes - theme.px(2), room, largest)
        top = max(height - notes - page.height, 0) / 2
        self.page = page.moved((width - page.width) / 2, top)
        self._words = QRectF(margin, top + page.height + gap, inner, words)
        self._arithmetic = QRectF(margin, self._words.bottom(), inner, arithmetic)
        self._verdict = QRectF(margin, self._arithmetic.bottom() + gap * spelled / 2, inner, verdict)

    def cells(self) -> list[Cell]:
        return [(placed, *entry) for placed in self.page.matrices for entry in placed.entries()]

    def cell_at(self, at: Point) -> Cell | None:
        return next((cell for cell in self.cells() if cell[0].box(*cell[1:]).contains(QPointF(*at))), None)

    def draw(self, sketch: Sketch, spelling: Spelling | None) -> None:
        theme, working = sketch.theme, self.working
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
        tone, pad = self._tone(), theme.px(self._prose)
        self._tile(sketch, self._verdict, faded(tone, 0.1))
        ink = theme.ink if tone == theme.muted else tone
        draw_sentence(sketch, self._verdict.adjusted(pad, 0, -pad, 0), str(working.verdict), ink, self._prose)

    def _tone(self) -> str:
        theme = look()
        tones = {True: theme.best, False: theme.residual, None: theme.muted}
        return theme.warning if self.working.problem else tones[self.working.equal]

    def _lights(self, placed: Placed, spelling: Spelling | None) -> list[Light]:
        theme, equation = look(), self.working.equations[placed.equation]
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
        theme, size = sketch.theme, self.page.size
        if not placed.matrix.cells:
            sketch.text(placed.middle, "?", theme.warning, 1.2 * size, bold=True)
            return
        if placed.matrix.setting:  # tiles say which entries can be changed
            inset = 0.16 * theme.px(size)
            for entry in placed.entries():
                tile = placed.box(*entry).adjusted(inset, inset, -inset, -inset)
                self._tile(sketch, tile, mixed(theme.paper, theme.ink, 0.06))
        placed.figure.draw(sketch, placed.corner, lights=lights, brackets=placed.matrix.setting != "k")

    def _draw_label(self, sketch: Sketch, placed: Placed) -> None:
        theme, (name, shape) = sketch.theme, label_of(placed.matrix)
        name_size, shape_size = label_sizes(self.page.size)
        join = (
            placed.middle[0] + (sketch.measure(name, name_size, True) - sketch.measure(shape, shape_size)) / 2
        )
        level = placed.corner[1] - 0.75 * theme.px(name_size)
        equation = self.working.equations[placed.equation]
        singular = equation.kind == "inverse" and len(set(equation.operands[0].shape)) == 1
        at_fault = equation.problem and not singular
        compared = self.working.equal is not None and placed.matrix in (self.working.compared or ())
        sketch.text(
            (join, level), name, self._tone() if compared else theme.ink, name_size, (1, 0.5), bold=True
        )
        drop = 0, 0.36 * (name_size - shape_size)  # onto the name's baseline
        sketch.text(
            (join, level), shape, theme.warning if at_fault else theme.muted, shape_size, (0, 0.5), drop
        )

    def _underline_differences(self, sketch: Sketch) -> None:
        if self.working.equal is not False or not self.working.compared:
            return
        first, second = self.working.compared
        for placed, row, column in self.cells() if first.shape == second.shape else ():
            if placed.matrix in (first, second) and first.cells[row][column] != second.cells[row][column]:
                box = placed.box(row, column)
                level, inset = box.bottom() - 0.17 * box.height(), 0.25 * box.width()
                sketch.segments((box.left() + inset, level), (box.right() - inset, level), look().residual, 2)

"""The sentence pairs, the matrix that is learned from them, and a sentence put through it."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor

from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.model.tasks.sentences import PAIRS, in_script
from ml_explorer.model.tasks.translation import CHINESE, ENGLISH, translated, word_matrix
from ml_explorer.ui.kit.theme import look, mixed
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.number_grid import NumberGrid
from ml_explorer.ui.panels.pca.tiles import middle, outline, write
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch

_OUTCOMES = {
    "right": later("Right"),
    "order": later("The right words in the wrong order"),
    "wrong": later("A wrong word"),
    "incomplete": later("Some words are not learned"),
    "unchecked": later("We have no translation to check it against"),
}


def _pairs_learned(count: int) -> str:
    return _("Pairs learned from: {count} of {all}").format(count=count, all=len(PAIRS))


class PairsPanel(PlotPanel):
    name = "sentence-pairs"
    title = later("Sentence pairs")
    has_axes = False
    landmark_names = ("next",)
    needs = (word_matrix,)

    def caption(self) -> list[Span]:
        count = word_matrix(self.solution).pairs
        key = [("    ■ ", look().selection), (_("the last one learned"), look().muted)]
        return [(_pairs_learned(count), look().ink), *(key if 0 < count < len(PAIRS) else [])]

    def _boxes(self) -> list[QRectF]:
        """In as many columns as lets the text be largest."""
        lens, shape = self.lens, 15  # a line's width over its height

        def line_height(across: int) -> float:
            return min(lens.width / across / shape, lens.height / math.ceil(len(PAIRS) / across))

        across = max((1, 2, 3), key=line_height)
        down = math.ceil(len(PAIRS) / across)
        width, height = lens.width / across, min(lens.height / down, look().px(40))
        return [QRectF(k // down * width, k % down * height, width - 4, height) for k in range(len(PAIRS))]

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        count = word_matrix(self.solution).pairs
        faint = mixed(theme.paper, theme.muted, 0.55)
        for place, ((english, chinese), box) in enumerate(zip(PAIRS, self._boxes(), strict=True)):
            # A right translation has the same colour in the translation panel.
            colour, answer = (theme.ink, theme.best) if place < count else (faint, faint)
            if place == count - 1 and count < len(PAIRS):
                sketch.painter.fillRect(box, QColor(mixed(theme.paper, theme.selection, 0.25)))
            size = min(0.68 * box.height(), box.width() / 22) / theme.scale
            split = 0.55 * box.width()
            write(sketch, box.adjusted(3, 0, split - box.width() - 3, 0), english, colour, size, align=0)
            for word in in_script(chinese).split():  # one by one, since a space is too narrow to part them
                write(sketch, box.adjusted(split, 0, 0, 0), word, answer, size, align=0)
                split += sketch.measure(word, size) + 0.5 * theme.px(size)

    def landmarks(self) -> dict[str, Point]:
        return {"next": middle(self._boxes()[min(word_matrix(self.solution).pairs, len(PAIRS) - 1)])}

    def gesture_at(self, at: Point) -> Gesture | None:
        boxes = self._boxes()
        store = self.store

        def move(to: Point) -> None:
            for place, box in enumerate(boxes):
                if box.contains(*to):
                    store.preview(store.scene.but(tasks={"pairs": place + 1}))

        if not any(box.contains(*at) for box in boxes):
            return None
        hint = _("Click to learn from the pairs up to here")
        hand = Qt.CursorShape.PointingHandCursor
        return Gesture(_("Sentence pairs"), hint, move, click=lambda: move(at), cursor=hand)


class WordMatrixPanel(PlotPanel):
    name = "word-matrix"
    title = later("Which word gives which")
    has_axes = False
    landmark_names = tuple(word.lower() for word in ENGLISH)
    needs = (word_matrix,)

    @property
    def grid(self) -> NumberGrid:
        return NumberGrid.fit(self.lens, ENGLISH, len(CHINESE))

    def caption(self) -> list[Span]:
        count = word_matrix(self.solution).pairs
        method = _("least squares on word counts")
        return [(_pairs_learned(count), look().ink), ("    " + method, look().muted)]

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        grid = self.grid
        matrix = word_matrix(self.solution)
        texts = [[short(v) if v else "" for v in line] for line in np.round(matrix.weights, 1).tolist()]
        grid.draw_cells(sketch, matrix.weights, texts, [theme.data] * len(CHINESE))
        faint = mixed(theme.paper, theme.muted, 0.55)
        for row, word in enumerate(ENGLISH):
            grid.name_row(sketch, row, word, theme.ink if matrix.has_seen(word) else faint)
            if choice := matrix.choice(word):
                outline(sketch, grid.cell(row, CHINESE.index(choice)).adjusted(1, 1, -1, -1), theme.current)
        for column, word in enumerate(CHINESE):
            colour = theme.ink if matrix.weights[:, column].any() else faint
            grid.name_column(sketch, column, in_script(word), colour)

    def landmarks(self) -> dict[str, Point]:
        """Each English word's greatest weight."""
        best = word_matrix(self.solution).weights.argmax(axis=1).tolist()
        return {word.lower(): middle(self.grid.cell(row, best[row])) for row, word in enumerate(ENGLISH)}

    def gesture_at(self, at: Point) -> Gesture | None:
        if (place := self.grid.place_at(at)) is None:
            return None
        weight = short(float(word_matrix(self.solution).weights[place]), 3)
        hint = f"{ENGLISH[place[0]]} → {in_script(CHINESE[place[1]])}: {weight}"
        return Gesture(hint=hint, cursor=Qt.CursorShape.ArrowCursor)


class TranslationPanel(PlotPanel):
    name = "translation"
    title = later("Translation")
    has_axes = False
    landmark_names = ("english", "output")
    needs = (translated,)

    def caption(self) -> list[Span]:
        theme = look()
        found = translated(self.solution)
        colour = {"right": theme.best, "order": theme.warning, "wrong": theme.warning}.get(found.outcome)
        seen = _("it has seen this sentence") if found.seen else _("it has not seen this sentence")
        return [(_(_OUTCOMES[found.outcome]), colour or theme.ink), ("    " + seen, theme.muted)]

    def describe(self) -> str:
        found = translated(self.solution)
        output = in_script(" ".join(word or "?" for word in found.output))
        return f"{' '.join(found.words)} → {output}\n{self.caption_line.text}"

    def _box(self, line: int, place: int) -> QRectF:
        """Line 0 is the English, 1 the output and 2 the right translation."""
        theme = look()
        lens = self.lens
        found = translated(self.solution)
        lines = 3 if found.right else 2
        count = len(found.words)
        names = min(theme.px(84), lens.width / 5)
        pitch = min((lens.width - names) / count, theme.px(150))
        height = min(lens.height / (1.9 * lines - 0.6), 0.6 * pitch)
        left = (lens.width + names - count * pitch) / 2
        top = (lens.height - height * (1.9 * lines - 0.9)) / 2
        return QRectF(left + (place + 0.05) * pitch, top + 1.9 * line * height, 0.9 * pitch, height)

    def _draw_line(self, sketch: Sketch, line: int, name: str, words: list[str], colour: str) -> None:
        theme = sketch.theme
        first = self._box(line, 0)
        write(sketch, QRectF(0, first.top(), first.left() - 8, first.height()), name, theme.muted, align=1)
        for place, word in enumerate(words):
            box = self._box(line, place)
            sketch.painter.fillRect(box, QColor(mixed(theme.paper, colour, 0.1)))
            outline(sketch, box, mixed(theme.paper, colour, 0.5))
            write(
                sketch, box.adjusted(2, 0, -2, 0), in_script(word), colour, 0.42 * box.height() / theme.scale
            )

    def _link(self, line: int, place: int, next_place: int) -> tuple[Point, Point]:
        above = self._box(line, place)
        below = self._box(line + 1, next_place)
        return (above.center().x(), above.bottom() + 4), (below.center().x(), below.top() - 4)

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        found = translated(self.solution)
        self._draw_line(sketch, 0, _("English"), found.words, theme.ink)
        self._draw_line(sketch, 1, _("word by word"), [word or "?" for word in found.output], theme.current)
        for place in range(len(found.words)):
            sketch.arrow(*self._link(0, place, place), theme.muted, 1.6)
        if not found.right:
            return
        self._draw_line(sketch, 2, _("should be"), found.right, theme.best)
        for place, word in enumerate(found.output):
            if word in found.right:
                belongs = found.right.index(word)
                colour = theme.muted if belongs == place else theme.warning
                sketch.segments(*self._link(1, place, belongs), colour, 1.6, dashed=True)

    def landmarks(self) -> dict[str, Point]:
        return {"english": middle(self._box(0, 0)), "output": middle(self._box(1, 0))}

"""A lesson as a PDF: each step's words, formula and figure, with the answers at the end."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontDatabase, QPageLayout, QPageSize, QPainter, QPdfWriter

from ml_explorer.common.text import _
from ml_explorer.files.staging import Stage, stage_step
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.lessons import facts, wording
from ml_explorer.model.lessons.lesson import Lesson, Question, Step
from ml_explorer.model.lessons.text import words
from ml_explorer.ui.export.figures import Figure, looking_like, print_theme
from ml_explorer.ui.kit.formula import draw_formula, formula_size

# Lengths are in pixels, at 96 to the inch.
_GAP = 7
_TALLEST_FORMULA = 70
_MOST_PANELS_IN_A_ROW = 3
_ONE_ROW_OF_PANELS = (1000, 400)
_TWO_ROWS_OF_PANELS = (1000, 620)


class Line(NamedTuple):
    """A paragraph; one without text is left out."""

    text: str
    size: float
    colour: str
    style: Literal["plain", "bold", "code", "formula"] = "plain"


def _lettered_choices(question: Question) -> list[str]:
    return [
        f"({letter}) {words(choice.text)}" for letter, choice in zip("ABCD", question.choices, strict=False)
    ]


class Handout:
    """`steps()` lays it out a step at a time, so that a window can breathe in between."""

    def __init__(self, lesson: Lesson, own: Scene | None = None) -> None:
        self._own = own
        self._lesson = lesson
        self._theme = print_theme()
        self._buffer = QBuffer()
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self._writer = writer = QPdfWriter(self._buffer)
        letter = QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF(16, 14, 16, 14), QPageLayout.Unit.Millimeter)
        writer.setResolution(96)
        writer.setTitle(words(lesson.title))
        self._top = 0.0  # of the free space on the page

    @property
    def content(self) -> bytes:
        return bytes(self._buffer.data().data())

    def _line(self, painter: QPainter, line: Line, draw: bool) -> float:
        """The height that it takes; without `draw` it is only measured."""
        text, size, colour, style = line
        width = self._writer.width()
        if style == "formula":
            with looking_like(self._theme):
                height = formula_size(text, size, QSizeF(width, _TALLEST_FORMULA)).height()
                if draw:
                    draw_formula(painter, text, QRectF(0, self._top, width, height), size)
            return height + _GAP
        font = self._theme.font(size, style == "bold")
        if style == "code":
            font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
            font.setPixelSize(round(size))
        painter.setFont(font)
        painter.setPen(QColor(colour))
        box = QRectF(0, self._top, width, 1e5)
        flags = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
        if draw:
            painter.drawText(box, flags, text)
        return painter.boundingRect(box, flags, text).height() + _GAP

    def _make_room(self, height: float) -> None:
        if self._top and self._top + height > self._writer.height():
            self._writer.newPage()
            self._top = 0

    def _write(self, painter: QPainter, lines: list[Line], followed_by: float = 0) -> None:
        """On a new page, unless the lines fit on this one with the height that they are `followed_by`."""
        lines = [line for line in lines if line.text]
        self._make_room(sum(self._line(painter, line, False) for line in lines) + followed_by)
        for line in lines:
            self._make_room(self._line(painter, line, False))
            self._top += self._line(painter, line, True)

    def _step_lines(self, number: int, step: Step, stage: Stage) -> list[Line]:
        theme = self._theme
        values = stage.figures(step.fact_names())
        lines = [
            Line(f"{number}. " + wording.plain(words(step.title), values), 15, theme.ink, "bold"),
            Line(wording.plain(words(step.text).strip(), values), 12, theme.ink),
            Line(step.formula, 15, theme.ink, "formula"),
            Line(step.code.strip("\n"), 11, theme.ink, "code"),
        ]
        if step.task:
            lines.append(Line("▶ " + wording.plain(words(step.task.text), values), 12, theme.accent))
        if step.question:
            question = "   ".join([words(step.question.text), *_lettered_choices(step.question)])
            lines.append(Line(wording.plain(question, values), 12, theme.accent))
        return lines

    def _answer(self, number: int, question: Question, values: dict[str, facts.Value]) -> Line:
        answer = f"{_lettered_choices(question)[question.answer - 1]} — {words(question.explain)}"
        return Line(f"{number}. " + wording.plain(answer, values), 12, self._theme.ink)

    def _write_step(self, painter: QPainter, lines: list[Line], stage: Stage) -> None:
        one_row = len(stage.scene.view.panels) <= _MOST_PANELS_IN_A_ROW
        size = _ONE_ROW_OF_PANELS if one_row else _TWO_ROWS_OF_PANELS
        width = self._writer.width()
        height = size[1] * width / size[0]
        self._write(painter, lines, followed_by=height)
        self._make_room(height)
        with Figure(stage, size=size, theme=self._theme) as figure:
            figure.paint(painter, QRectF(0, self._top, width, height))
        self._top += height + 2 * _GAP

    def steps(self) -> Iterator[None]:
        lesson, theme = self._lesson, self._theme
        answers: list[Line] = []
        with QPainter(self._writer) as painter:
            title = Line(words(lesson.title), 24, theme.ink, "bold")
            self._write(painter, [title, Line(words(lesson.summary), 13, theme.muted)])
            for number, step in enumerate(lesson.steps, 1):
                staged = stage_step(lesson, number - 1, self._own)
                self._write_step(painter, self._step_lines(number, step, staged.arrival), staged.arrival)
                if step.question and staged.revealed:
                    values = staged.revealed.figures(step.fact_names())
                    answers.append(self._answer(number, step.question, values))
                yield
            if answers:
                self._make_room(self._writer.height())  # a page of their own, which can be held back
                self._write(painter, [Line(_("Answers"), 15, theme.ink, "bold"), *answers])

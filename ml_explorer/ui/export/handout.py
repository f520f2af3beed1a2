"""A lesson as a PDF: each step's words, formula and figure, with the answers at the end."""

from collections.abc import Iterator

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontDatabase, QPageLayout, QPageSize, QPainter, QPdfWriter

from ml_explorer.common.text import _
from ml_explorer.files.staging import stage_step
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.lessons import facts
from ml_explorer.model.lessons.lesson import Lesson, words
from ml_explorer.ui.export.figures import Figure, looking_like, print_theme
from ml_explorer.ui.kit.formula import draw_formula, formula_size

_GAP = 7
Line = tuple[str, float, str, str]  # text, size, colour, style: "bold", "code", "formula" or nothing


class Handout:
    """`steps()` lays it out a step at a time, so that a window can breathe in between."""

    def __init__(self, lesson: Lesson, own: Scene | None = None) -> None:
        self._own = own
        self._lesson, self._buffer, self._theme = lesson, QBuffer(), print_theme()
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self._writer = writer = QPdfWriter(self._buffer)
        letter = QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.Letter if letter else QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF(16, 14, 16, 14), QPageLayout.Unit.Millimeter)
        writer.setResolution(96)
        writer.setTitle(words(lesson.title))
        self._top = 0.0

    @property
    def content(self) -> bytes:
        return bytes(self._buffer.data().data())

    def _line(self, painter: QPainter, line: Line, draw: bool) -> float:
        (text, size, colour, style), width = line, self._writer.width()
        if style == "formula":
            with looking_like(self._theme):
                height = formula_size(text, size, QSizeF(width, 70)).height()
                if draw:
                    draw_formula(painter, text, QRectF(0, self._top, width, height), size)
            return height + _GAP
        font = self._theme.font(size, style == "bold")
        if style == "code":
            font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
            font.setPixelSize(round(size))
        painter.setFont(font)
        painter.setPen(QColor(colour))
        box, flags = QRectF(0, self._top, width, 1e5), Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
        if draw:
            painter.drawText(box, flags, text)
        return painter.boundingRect(box, flags, text).height() + _GAP

    def _make_room(self, height: float) -> None:
        if self._top and self._top + height > self._writer.height():
            self._writer.newPage()
            self._top = 0

    def _write(self, painter: QPainter, lines: list[Line], followed_by: float = 0) -> None:
        lines = [line for line in lines if line[0]]
        self._make_room(sum(self._line(painter, line, False) for line in lines) + followed_by)
        for line in lines:
            self._make_room(self._line(painter, line, False))
            self._top += self._line(painter, line, True)

    def steps(self) -> Iterator[None]:
        lesson, theme, answers = self._lesson, self._theme, list[Line]()
        with QPainter(self._writer) as painter:
            self._write(
                painter,
                [(words(lesson.title), 24, theme.ink, "bold"), (words(lesson.summary), 13, theme.muted, "")],
            )
            for place, step in enumerate(lesson.steps):
                staged = stage_step(lesson, place, self._own)
                values, number = staged.arrival.figures(step.fact_names()), f"{place + 1}. "
                lines: list[Line] = [
                    (number + facts.filled(words(step.title), values), 15, theme.ink, "bold"),
                    (facts.filled(words(step.text).strip(), values), 12, theme.ink, ""),
                    (step.formula, 15, "", "formula"),
                    (step.code.strip("\n"), 11, theme.ink, "code"),
                    (
                        "▶ " + facts.filled(words(step.task.text), values) if step.task else "",
                        12,
                        theme.accent,
                        "",
                    ),
                ]
                if step.question and staged.revealed:
                    choices = [
                        f"({'ABCD'[n]}) {words(choice)}" for n, choice in enumerate(step.question.choices)
                    ]
                    lines.append(
                        (
                            facts.filled("   ".join([words(step.question.text), *choices]), values),
                            12,
                            theme.accent,
                            "",
                        )
                    )
                    answer = f"{choices[step.question.answer - 1]} — {words(step.question.explain)}"
                    answers.append(
                        (
                            number + facts.filled(answer, staged.revealed.figures(step.fact_names())),
                            12,
                            theme.ink,
                            "",
                        )
                    )
                size = (1000, 400 if len(staged.arrival.scene.view.panels) <= 3 else 620)
                height = size[1] * self._writer.width() / size[0]
                self._write(painter, lines, height)
                self._make_room(height)
                with Figure(staged.arrival, size=size, theme=theme) as figure:
                    figure.paint(painter, QRectF(0, self._top, self._writer.width(), height))
                self._top += height + 2 * _GAP
                yield
            if answers:
                self._write(painter, [(_("Answers"), 15, theme.ink, "bold"), *answers])

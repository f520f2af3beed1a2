"""Sentences with mathematics in them, set in the typeface of the formulas."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QTextCharFormat,
    QTextLayout,
    QTextLine,
    QTextOption,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from ml_explorer.ui.kit.formula import draw_inline, inline_box
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import printable

# In ems. The typeface's own line height allows for the tallest integral sign, so it is of no use.
_ABOVE_BASELINE = 0.93
_BELOW_BASELINE = 0.3
_BETWEEN_PARAGRAPHS = 0.55
_NO_BREAK_SPACE = "\u00a0"  # also holds the place of a formula
_LINE_BREAK = "\u2028"
_UNLIMITED = 1e6
_SHRINKS = (1, 0.93, 0.86, 0.8, 0.72)  # tried in turn where the words outgrow a fixed height


class Run(NamedTuple):
    """Words or LaTeX in one style."""

    text: str
    is_maths: bool = False
    colour: str = ""  # if not the paragraph's
    bold: bool = False
    link: str = ""  # what a click on it reports


class Style(NamedTuple):
    size: float
    colour: str = ""  # if not ink
    heading: bool = False  # in the interface's bold type
    underline_links: bool = False
    leading: float = 0.0  # between lines, in ems


@cache
def _serif_families() -> list[str]:
    content = (files("ziamath.fonts") / "STIXTwoMath-Regular.ttf").read_bytes()
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFontFromData(content))


def _font(style: Style) -> QFont:
    font = QFont(look().font(style.size, style.heading))
    if not style.heading:
        font.setFamilies([*_serif_families(), *font.families()])  # the others supply Chinese
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # as formulas are drawn
    return font


def _length(text: str) -> int:
    """As Qt counts."""
    return len(text.encode("utf-16-le", errors="replace")) // 2


class _Placed(NamedTuple):
    run: Run
    start: int
    end: int
    em: float  # in pixels; smaller for a formula that would not fit on a line


class Paragraph:
    """Runs broken into lines of at most `width` pixels."""

    def __init__(self, runs: Sequence[Run], style: Style, width: float = _UNLIMITED) -> None:
        self._style = style
        self._colour = style.colour or look().ink
        self._font = _font(style)
        self.em = self._font.pixelSize()
        self._placed: list[_Placed] = []
        self._layout = QTextLayout(self._place_runs(runs, width), self._font)
        self._layout.setFormats([self._format(placed) for placed in self._placed])
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self._layout.setTextOption(option)
        self._lines: list[tuple[QTextLine, float]] = []  # each with its baseline
        self.height = self._break_lines(width) if runs else 0.0
        self.width = max((line.naturalTextWidth() for line, _baseline in self._lines), default=0.0)
        self.line_count = len(self._lines)

    def _place_runs(self, runs: Sequence[Run], width: float) -> str:
        text = ""
        for run in runs:
            em = float(self.em)
            if run.is_maths:
                part = _NO_BREAK_SPACE
                em = min(em, max(width - 1, 1) / max(inline_box(run.text).width(), 0.1))
            else:
                part = printable(run.text).replace("\n", _LINE_BREAK)
                part = part.replace(" = ", f"{_NO_BREAK_SPACE}={_NO_BREAK_SPACE}")
            start = _length(text)
            self._placed.append(_Placed(run, start, start + _length(part), em))
            text += part
        return text

    def _format(self, placed: _Placed) -> QTextLayout.FormatRange:
        run = placed.run
        form = QTextCharFormat()
        form.setForeground(QColor(run.colour or self._colour))
        if run.bold:
            form.setFontWeight(QFont.Weight.Bold)
        if run.is_maths:
            space = QFontMetricsF(self._font).horizontalAdvance(_NO_BREAK_SPACE)
            form.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
            form.setFontLetterSpacing(inline_box(run.text).width() * placed.em - space)
        span = QTextLayout.FormatRange()
        span.start = placed.start
        span.length = placed.end - placed.start
        span.format = form
        return span

    def _on(self, line: QTextLine) -> list[_Placed]:
        start = line.textStart()
        return [each for each in self._placed if each.start < start + line.textLength() and each.end > start]

    def _break_lines(self, width: float) -> float:
        """Returns the height. A tall formula pushes its neighbours apart."""
        top = 0.0
        gap = self._style.leading * self.em
        self._layout.beginLayout()
        while (line := self._layout.createLine()).isValid():
            line.setLineWidth(width)
            if line.naturalTextWidth() == 0:
                top += _BETWEEN_PARAGRAPHS * self.em
                continue
            above = _ABOVE_BASELINE * self.em
            below = _BELOW_BASELINE * self.em
            for placed in self._on(line):
                if placed.run.is_maths:
                    box = inline_box(placed.run.text)
                    above = max(above, -box.top() * placed.em)
                    below = max(below, box.bottom() * placed.em)
            baseline = round(top + above)
            line.setPosition(QPointF(0, baseline - line.ascent()))
            self._lines.append((line, baseline))
            top = baseline + below + gap
        self._layout.endLayout()
        return max(top - gap, 0.0)

    def _box(self, line: QTextLine, baseline: float, placed: _Placed) -> QRectF:
        """Of the part of a run that is on this line."""
        first = max(placed.start, line.textStart())
        last = min(placed.end, line.textStart() + line.textLength())
        left, right = (line.cursorToX(place)[0] for place in (first, last))  # type: ignore[index]
        return QRectF(QPointF(left, baseline - self.em), QPointF(right, baseline + _BELOW_BASELINE * self.em))

    def links(self) -> list[tuple[str, QRectF]]:
        return [
            (placed.run.link, self._box(line, baseline, placed))
            for line, baseline in self._lines
            for placed in self._on(line)
            if placed.run.link
        ]

    def draw(self, painter: QPainter, corner: QPointF) -> None:
        for line, baseline in self._lines:
            line.draw(painter, corner)
            for placed in self._on(line):
                if placed.run.is_maths:
                    origin = corner + QPointF(self._box(line, baseline, placed).left(), baseline)
                    draw_inline(
                        painter, placed.run.text, origin, placed.em, placed.run.colour or self._colour
                    )
        if self._style.underline_links:
            painter.setPen(QPen(QColor(look().accent), 1, Qt.PenStyle.DotLine))
            for _link, box in self.links():
                under = box.translated(corner.x(), corner.y() - 1)
                painter.drawLine(under.bottomLeft().toPoint(), under.bottomRight().toPoint())


class Prose(QWidget):
    """A paragraph as a widget. Its words may change every frame; the layout hears only of a new height."""

    link_clicked = Signal(str, QRectF)  # with where the link is

    def __init__(self, style: Style, centred: bool = False) -> None:
        """`centred` is in height."""
        super().__init__()
        self.runs: tuple[Run, ...] = ()
        self._style = style
        self._centred = centred
        self._reserved: list[Sequence[Run]] = []
        self._heights: dict[int, int] = {}  # by width
        self._fitted: Paragraph | None = None
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setMouseTracking(True)

    def show_runs(self, runs: Sequence[Run], spoken: str) -> None:
        """`spoken` is the same in plain text, for screen readers."""
        if tuple(runs) == self.runs:
            return
        before = self._heights.get(self.width())
        self.runs = tuple(runs)
        self.setAccessibleName(spoken)
        self._fitted = None
        self._heights.clear()
        if self.heightForWidth(self.width()) != before:
            self.updateGeometry()
        self.update()

    def hold_width(self, width: int) -> None:
        """`setFixedWidth` is not enough: a row would still ask for its height at no width."""
        policy = self.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Fixed)
        self.setSizePolicy(policy)
        self.setFixedWidth(width)

    def reserve(self, alternatives: list[Sequence[Run]]) -> None:
        """It is as tall as the tallest of these, whatever it shows, so that its words move nothing."""
        self._reserved = alternatives
        self._heights.clear()
        self.updateGeometry()

    @guarded(0)
    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            tallest = max(
                Paragraph(runs, self._style, width).height for runs in self._reserved or [self.runs]
            )
            self._heights[width] = round(tallest + 0.5)
        return self._heights[width]

    def sizeHint(self) -> QSize:
        return QSize(1, 1)

    def paragraph(self) -> Paragraph:
        """As it is drawn."""
        if self._fitted is None:
            for shrink in _SHRINKS:
                fitted = Paragraph(
                    self.runs, self._style._replace(size=self._style.size * shrink), self.width()
                )
                if fitted.height <= self.height() + 1:
                    break
            self._fitted = fitted
        return self._fitted

    def _corner(self) -> QPointF:
        spare = max(self.height() - self.paragraph().height, 0)
        return QPointF(0, round(spare / 2) if self._centred else 0)

    def _link_at(self, position: QPointF) -> tuple[str, QRectF] | None:
        links = ((link, box.translated(self._corner())) for link, box in self.paragraph().links())
        return next(((link, box) for link, box in links if box.contains(position)), None)

    @guarded()
    def resizeEvent(self, event: object) -> None:
        self._fitted = None

    @guarded()
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over_link = self._link_at(event.position())
        self.setCursor(Qt.CursorShape.PointingHandCursor if over_link else Qt.CursorShape.ArrowCursor)

    @guarded()
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if found := self._link_at(event.position()):
            self.link_clicked.emit(*found)

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paragraph().draw(painter, self._corner())

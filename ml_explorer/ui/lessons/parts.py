"""The small widgets of which a step's views are made."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFontDatabase, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit, QSizePolicy, QToolButton, QWidget

from ml_explorer.common.text import _
from ml_explorer.ui.kit.formula import ANY_SIZE, draw_formula, formula_size
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.lesson_text import spoken
from ml_explorer.ui.kit.prose import Paragraph, Run, Style
from ml_explorer.ui.kit.theme import TOUCH_TARGET, look, mixed
from ml_explorer.ui.kit.widgets import button, label

_LONGEST_ANSWER = 16  # characters
_CLICKER_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_B)
Verdict = Literal["open", "right", "wrong", "passed over"]


def target_side() -> int:
    return max(TOUCH_TARGET, look().px(25))


def finger_button(text: str, pressed: Callable[[], object]) -> QToolButton:
    made = button(text, pressed)
    made.setMinimumSize(target_side(), target_side())
    return made


def code_label(code: str, size: float) -> QLabel:
    made = label(code.strip("\n"))
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPixelSize(look().px(size))
    made.setFont(font)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


class FormulaView(QWidget):
    """A formula on a line of its own. It shrinks to fit its width."""

    def __init__(self, size: float, tex: str = "", across: float = 0, opacity: float = 1) -> None:
        """`across` is 0 for the left and 1 for the right."""
        super().__init__()
        self.tex = tex
        self.type_size = size
        self._across = across
        self._opacity = opacity
        self.setAccessibleName(tex)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_formula(self, tex: str) -> None:
        if tex != self.tex:
            self.tex = tex
            self.setAccessibleName(tex)
            self.update()

    @guarded(0)
    def heightForWidth(self, width: int) -> int:
        room = QSizeF(width, ANY_SIZE.height())
        return round(formula_size(self.tex, self.type_size, room).height()) + 2 if self.tex else 0

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        if self.tex:
            with QPainter(self) as painter:
                painter.setOpacity(self._opacity)
                draw_formula(painter, self.tex, QRectF(self.rect()), self.type_size, self._across)


class ChoiceButton(QAbstractButton):
    """A question's choice. A wrong one keeps its place and its words, and gets a cross."""

    def __init__(self, letter: str, size: float) -> None:
        super().__init__()
        self.verdict: Verdict = "open"
        self._letter = letter
        self._size = size
        self._runs: list[Run] = []
        self._left = look().px(size * 2.15)  # of the words
        self._pad = look().px(size * 0.55)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def show_choice(self, runs: list[Run], verdict: Verdict) -> None:
        if (runs, verdict) == (self._runs, self.verdict):
            return
        if runs != self._runs:
            self.updateGeometry()
        self._runs = runs
        self.verdict = verdict
        self.setAccessibleName(f"{self._letter}. {spoken(runs)}")
        self.setAccessibleDescription({"right": _("Right."), "wrong": _("Wrong.")}.get(verdict, ""))
        self.update()

    def _words(self, width: float, colour: str = "") -> Paragraph:
        return Paragraph(self._runs, Style(self._size, colour), max(width - self._left - self._pad, 1))

    @guarded(QSize())
    def sizeHint(self) -> QSize:
        width = round(self._words(ANY_SIZE.width()).width + self._size * look().scale / 4)
        return QSize(width + self._left + self._pad, target_side())

    def minimumSizeHint(self) -> QSize:
        return QSize(TOUCH_TARGET, target_side())

    @guarded(0)
    def heightForWidth(self, width: int) -> int:
        return max(target_side(), round(self._words(width).height) + self._pad)

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        theme = look()
        colours = {
            "open": theme.accent,
            "right": theme.best,
            "wrong": theme.warning,
            "passed over": theme.muted,
        }
        colour = colours[self.verdict]
        judged = self.verdict in ("right", "wrong")
        lit = judged or (self.verdict == "open" and (self.underMouse() or self.hasFocus()))
        mark = {"right": "✓", "wrong": "✗"}.get(self.verdict, "")
        words = self._words(self.width(), theme.muted if self.verdict == "passed over" else "")
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colour if lit else theme.rule), max(theme.scale * 0.8, 1)))
            painter.setBrush(QColor(mixed(theme.paper, colour, 0.09 if lit else 0)))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), theme.px(6), theme.px(6))
            painter.setPen(QColor(colour))
            painter.setFont(theme.font(self._size * 0.72, bold=True))
            margin = QRectF(0, 0, self._left, self.height())
            painter.drawText(margin, Qt.AlignmentFlag.AlignCenter, self._letter + mark)
            words.draw(painter, QPointF(self._left, round((self.height() - words.height) / 2)))


class AnswerBox(QLineEdit):
    """Where a number is typed. In front of a class it leaves the clicker's keys alone."""

    def __init__(self, size: float, projected: bool) -> None:
        super().__init__()
        self._projected = projected
        self.setFont(look().font(size))
        self.setMaxLength(_LONGEST_ANSWER)
        self.setFixedHeight(target_side())
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setPlaceholderText("?")
        theme = look()
        self.setStyleSheet(
            f"QLineEdit {{ border: none; border-bottom: {theme.px(2)}px solid {theme.accent};"
            f" background: {mixed(theme.paper, theme.accent, 0.08)}; }}"
        )
        self.setAccessibleName(_("Answer"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setInputMethodHints(Qt.InputMethodHint.ImhPreferNumbers)

    @guarded(False)
    def event(self, event: QEvent) -> bool:
        claims_key = event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent)
        if claims_key and self._projected and event.key() in _CLICKER_KEYS:  # type: ignore[attr-defined]
            event.ignore()
            return True
        return super().event(event)

"""The strip above the panels that holds a step's words, formula, task and question."""

from functools import partial

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontDatabase, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLabel, QSizePolicy, QWidget

from ml_explorer.common.text import _
from ml_explorer.model.lessons import facts, wording
from ml_explorer.model.lessons.lesson import Step
from ml_explorer.model.lessons.text import Text, words
from ml_explorer.ui.kit.formula import draw_formula, formula_size
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, column, discard, label, row
from ml_explorer.ui.lessons.course import Course
from ml_explorer.ui.state.store import Store

_TEXT_SIZES = (15.5, 14.5, 13.5, 12.5, 11.5)  # the first at which the band leaves the panels enough room
_MOST_OF_WINDOW = 0.3


class _Formula(QWidget):
    def __init__(self, tex: str, size: float) -> None:
        super().__init__()
        self._tex, self._size = tex, size * 1.25
        self.setAccessibleName(tex)
        self.setFixedHeight(
            round(formula_size(tex, self._size, QSizeF(1e4, look().px(size * 4.2))).height()) + 2
        )

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_formula(painter, self._tex, QRectF(self.rect()), self._size, 0)


class _Page(QWidget):
    """One step in one state, at one text size."""

    def __init__(self, course: Course, step: Step, size: float) -> None:
        super().__init__()
        self._size, theme = size, look()
        self.texts: list[tuple[QLabel, str]] = []
        left: list[QWidget | QBoxLayout] = (
            [self._words(step.title, bold=True, grow=1.13)] if words(step.title) else []
        )
        left.append(self._words(step.text))
        if (
            course.own_table
            and course.lesson
            and course.lesson.own_table
            and course.staged
            and not course.staged.on_own_table
        ):
            left.append(
                self._words(
                    _("This step needs the lesson's own data, so it does not use your table."),
                    theme.muted,
                    grow=0.82,
                )
            )
        right: list[QWidget | QBoxLayout] = [_Formula(step.formula, size)] if step.formula else []
        if step.code:
            code = label(step.code.strip("\n"), size * 0.82)
            font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
            font.setPixelSize(code.font().pixelSize())
            code.setFont(font)
            code.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            right.append(code)
        right += self._task(course, step) + self._question(course, step)
        sides = [column(*side, None, gap=3) for side in (left, right) if side]
        layout = row(*sides, gap=22)
        layout.setContentsMargins(*map(theme.px, (12, 7, 12, 7)))
        for place, share in enumerate((11, 9)[: len(sides)]):
            layout.setStretch(place, share)
        self.setLayout(layout)

    def _words(
        self, text: Text, colour: str = "", bold: bool = False, grow: float = 1, mark: str = ""
    ) -> QLabel:
        made = label("", self._size * grow, bold, colour, wrap=True)
        made.setAlignment(Qt.AlignmentFlag.AlignTop)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        made.setSizePolicy(policy)
        self.texts.append((made, mark + words(text).strip()))
        return made

    def _task(self, course: Course, step: Step) -> list[QWidget | QBoxLayout]:
        if step.task is None:
            return []
        if course.task_done or course.goal_holds:
            text = (step.task.done or _("Done.")) if course.goal_holds else step.task.text
            return [self._words(text, look().best, grow=0.94, mark="✓ ")]
        line = row(self._words(step.task.text, look().accent, grow=0.94, mark="▶ "))
        line.setStretch(0, 1)
        if step.task.solution:
            line.addWidget(button(_("Show me"), course.show_solution), 0, Qt.AlignmentFlag.AlignTop)
        return [line]

    def _question(self, course: Course, step: Step) -> list[QWidget | QBoxLayout]:
        question, theme = step.question, look()
        if question is None:
            return []
        if course.answer is not None:
            wrong = course.answer not in (0, question.answer)
            mark = (
                _("Not quite. The answer:") if wrong else _("Correct:") if course.answer else _("The answer:")
            )
            answer = self._words(
                question.choices[question.answer - 1].text,
                theme.warning if wrong else theme.best,
                True,
                0.94,
                f"{mark} ",
            )
            return [answer, self._words(question.explain, grow=0.94)]
        figures = course.figures() or {}
        choices = [
            button(wording.plain(text, figures), partial(course.choose, n))
            for n, text in enumerate((each.text for each in question.choices), 1)
        ]
        for choice in choices:
            choice.setFont(theme.font(self._size * 0.88))
        return [self._words(question.text, theme.accent, grow=0.94), row(*choices, None)]

    def fill(self, figures: dict[str, facts.Value]) -> None:
        for widget, template in self.texts:
            widget.setText(wording.plain(template, figures).replace(" = ", "\u00a0=\u00a0"))


class LessonBand(QWidget):
    def __init__(self, course: Course, store: Store) -> None:
        super().__init__()
        self._course, self._store = course, store
        self.page: _Page | None = None
        self._stale = False
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(_("Lesson"))
        course.progressed.connect(self.show_step)
        store.solved.connect(self._follow)
        store.view_changed.connect(self._follow)

    def show_step(self) -> None:
        step, figures = self._course.step, self._course.figures()
        if step is None or figures is None:
            return
        self._stale = False
        height = 0
        for size in _TEXT_SIZES:
            if self.page:
                discard(self.page)
            page = self.page = _Page(self._course, step, size)
            page.setParent(self)
            page.fill(figures)
            page.ensurePolished()
            height = page.heightForWidth(self.width())
            fits = page.minimumSizeHint().width() <= self.width()
            # While something is held, the band may change its words but not move the plots.
            if fits and height <= (
                self.height() if self._store.frozen else _MOST_OF_WINDOW * self.window().height()
            ):
                break
        if self._store.frozen:
            self._stale = True
        else:
            self.setFixedHeight(
                min(
                    max(height, look().px(112) if self._course.is_built_in else 0),
                    self.window().height() // 2,
                )
            )
        page.setGeometry(self.rect())
        page.show()

    def _follow(self) -> None:
        if self.page and (figures := self._course.figures()) is not None:
            self.page.fill(figures)
            if not self._store.frozen and (
                self._stale or self.page.heightForWidth(self.width()) > self.height()
            ):
                self.show_step()

    @guarded()
    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.oldSize().width() != self.width():
            self.show_step()
        elif self.page:
            self.page.setGeometry(self.rect())

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(look().rule))
            painter.setBrush(QColor(look().paper))
            painter.drawRoundedRect(
                QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), look().px(7), look().px(7)
            )

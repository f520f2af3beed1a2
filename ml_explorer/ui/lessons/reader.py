"""A step in full, as a column to read: beside the plots for a student, and on the presenter's own screen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QScrollArea, QWidget

from ml_explorer.common.text import _
from ml_explorer.model.lessons import wording
from ml_explorer.model.lessons.facts import Values
from ml_explorer.model.lessons.lesson import Line
from ml_explorer.model.lessons.progress import RESULTS, Item, Record, items_of
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.lesson_text import reply_runs, runs_of
from ml_explorer.ui.kit.prose import Run, Style
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import column, discard, label, row
from ml_explorer.ui.lessons.activities import Activities
from ml_explorer.ui.lessons.course import Course
from ml_explorer.ui.lessons.page import Page, PageKeeper
from ml_explorer.ui.lessons.parts import ChoiceButton, FormulaView, code_label

_BODY = Style(17, underline_links=True, leading=0.12)
_TITLE_SIZE = 17
_FORMULA_SIZE = 18
_CODE_SIZE = 11.5
_SHARE_OF_WINDOW = 0.29
_NARROWEST = 250
_WIDEST = 480


class ReaderPage(Page):
    def __init__(self, course: Course, values: Values, zoom: float = 1) -> None:
        """`zoom` scales its type. A presenter sees every line at once, and has the answers elsewhere."""
        super().__init__(course, values)
        step = self.step
        self._zoom = zoom
        self._body = _BODY._replace(size=_BODY.size * zoom)
        self._column = column(gap=round(11 * zoom), margin=round(14 * zoom))
        self.setLayout(self._column)
        if step.title:
            self._add(self.heading(_TITLE_SIZE * zoom, step.title))
        if step.text:
            self._add(self.text(self._body, step.text))
        if course.own_table and not self.live.staged.on_own_table:
            self._add(
                label(_("This step uses the lesson's own data."), 12 * zoom, colour=look().muted, wrap=True)
            )
        if step.formula:
            self._add(self._formula(step.formula))
        if step.code:
            self._add(self._code())
        if step.more:
            self._add(self.text(self._body, step.more))
        for number, line in enumerate(step.lines, 1):
            self._add(self._line(number, line))
        for point in step.recap:
            bullet = self.prose(self._body._replace(colour=look().accent), lambda: [Run("•")])
            bullet.hold_width(look().px(10))
            self._add(row(bullet, self.text(self._body, point)))
        if not course.is_projected:
            self._add_activities()
            if step.recap:
                self._add_score()
        self._column.addStretch(1)

    def _add(self, item: QWidget | QBoxLayout) -> None:
        if isinstance(item, QWidget):
            self._column.addWidget(item)
        else:
            self._column.addLayout(item)

    def _add_rule(self) -> None:
        rule = QFrame()
        rule.setFixedHeight(1)
        rule.setStyleSheet(f"QFrame {{ background: {look().rule}; }}")
        self._add(rule)

    def _formula(self, tex: str) -> FormulaView:
        return FormulaView(_FORMULA_SIZE * self._zoom, wording.shown_formula(tex, self.values), across=0.5)

    def _code(self) -> QLabel:
        code = code_label(self.step.code, _CODE_SIZE * self._zoom)
        code.setWordWrap(True)
        code.setMinimumWidth(1)
        return code

    def _line(self, number: int, line: Line) -> QWidget:
        attempt = self.live.attempt
        made = QWidget(self)

        def runs() -> list[Run]:
            """Only the newest line is about the picture. The others keep the figures of their own."""
            if attempt.lines == number:
                return self.runs(line.text, look().accent)
            if attempt.lines < number and not self.course.is_projected:
                return self.runs(line.text)  # still hidden, so its scene need not be solved
            return runs_of(line.text, self.live.values_at_line(number), self.terms_of)

        sentence = self.prose(self._body, runs)
        made.setLayout(column(sentence, self._formula(line.formula), gap=5))
        self.follow(lambda: made.setVisible(attempt.lines >= number or self.course.is_projected))
        return made

    def _add_activities(self) -> None:
        layouts = Activities(self, self._body).layouts()
        if not layouts:
            return
        self._add_rule()
        for layout in layouts:
            self._add(layout)
        self._add(self.prose(self._body, self._replies))

    def _replies(self) -> list[Run]:
        """All of them, so that a wrong answer stays with its reason."""
        runs: list[Run] = []
        for reply in self.live.attempt.standing_replies:
            runs += [Run("\n\n")] if runs else []
            runs += reply_runs(reply, self.values, self.terms_of)
        return runs

    def _add_score(self) -> None:
        """What was solved, and the way back to the rest."""
        assert self.course.lesson
        progress = self.course.journal.progress()
        records = [(item, item.record(progress)) for item in items_of(self.course.lesson)]
        if not records:
            return
        solved = sum(record.is_solved for _item, record in records)
        alone = sum(record.result == "alone" for _item, record in records)
        score = _("You have solved {solved} of {count}, {alone} without help.")
        self._add_rule()
        self._add(label(score.format(solved=solved, count=len(records), alone=alone), bold=True, wrap=True))
        ways_back = [self._way_back(item, record) for item, record in records if not record.is_solved]
        self._add(column(*ways_back, gap=4))

    def _way_back(self, item: Item, record: Record) -> ChoiceButton:
        made = ChoiceButton(str(item.place + 1), _BODY.size - 1)
        state = Run(f"  ({_(RESULTS[record.result])})", colour=look().muted)
        made.show_choice([*runs_of(item.step.title, {}), state], "open")
        made.clicked.connect(partial(self.course.go_to, item.place))
        return made


class Reader(QScrollArea):
    """Its width depends only on the window's, so nothing that it comes to say moves the plots."""

    def __init__(self, course: Course, make_page: Callable[[Values], Page] | None = None) -> None:
        super().__init__()
        self._course = course
        self._make_page = make_page or partial(ReaderPage, course)
        self.keeper = PageKeeper(course, self._build)
        self._said: object = None  # how much the page held when it was last scrolled
        # The page grows some time after it has said more, and may take several layouts to do so.
        # Its end is kept in view until the student scrolls, or the page is replaced.
        self._follows_end = False
        self.verticalScrollBar().rangeChanged.connect(self._keep_end_in_view)
        self.verticalScrollBar().actionTriggered.connect(self._stop_following)
        self.setAccessibleName(_("Lesson"))
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        theme = look()
        self.setStyleSheet(
            f"Reader {{ background: {theme.paper}; border: 1px solid {theme.rule};"
            f" border-radius: {theme.px(7)}px; }} Reader > QWidget#qt_scrollarea_viewport, Page"
            " { background: transparent; }"
        )
        course.updated.connect(self.refresh)

    def fit_beside_plots(self, window_width: int) -> None:
        px = look().px
        self.setFixedWidth(min(max(round(window_width * _SHARE_OF_WINDOW), px(_NARROWEST)), px(_WIDEST)))

    def refresh(self) -> None:
        if not self.isVisible():
            return
        self.keeper.refresh()
        if (page := self.keeper.page) and not self._course.is_projected:
            attempt = page.live.attempt
            said = (attempt.lines, tuple(attempt.replies), attempt.task_done)
            if said != self._said:
                self._follows_end = any(said)
                self._keep_end_in_view()
            self._said = said

    def _keep_end_in_view(self) -> None:
        if self._follows_end:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())

    def _stop_following(self) -> None:
        self._follows_end = False

    def _build(self, values: Values) -> Page:
        self._said = None
        self._stop_following()
        if old := self.takeWidget():
            old.setParent(self)  # its button may be in the middle of a click
            discard(old)
        page = self._make_page(values)
        self.setWidget(page)
        page.setAutoFillBackground(False)
        page.show()
        return page

    @guarded()
    def showEvent(self, event: object) -> None:
        self.keeper.refresh()

"""A step on the projector. The band above the plots has its words, and the footer what there is to do.

Each keeps room from the start for all that the step may come to say, so that no answer moves the plots.
"""

from collections.abc import Sequence

from PySide6.QtCore import QMargins, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from ml_explorer.common.text import _
from ml_explorer.model.lessons.attempt import possible_replies
from ml_explorer.model.lessons.facts import Values
from ml_explorer.model.lessons.wording import shown_formula
from ml_explorer.ui.kit.formula import formula_size
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.lesson_text import reply_runs
from ml_explorer.ui.kit.prose import Run, Style
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import column, discard, row
from ml_explorer.ui.lessons.activities import Activities
from ml_explorer.ui.lessons.course import Course
from ml_explorer.ui.lessons.page import Page, PageKeeper
from ml_explorer.ui.lessons.parts import FormulaView, code_label

_BAND_SIZES = (19, 17.5, 16, 15, 14)  # of its sentences: the first at which the band is low enough
_FOOTER_SIZES = (16.5, 15, 14)
_BAND_SHARE = 0.16  # of the window's height
_DERIVATION_SHARE = 0.21  # two lines of sums and fractions, which the back row must read
_FOOTER_SHARE = 0.085
_INDENT = 2
_HEADLINE_SIZE = 1.08  # against the sentences
_FORMULA_SHARE = 0.5  # of the width, at most
_EARLIER_LINE = 0.86  # the size of the line before the newest, against that
_FADED = 0.55
_CODE_SIZE = 0.72  # against the sentences


class _BandPage(Page):
    def __init__(self, course: Course, values: Values, size: float, width: int) -> None:
        super().__init__(course, values)
        step = self.step
        self._size = size
        words: list[QWidget | QGridLayout] = (
            [self.heading(size * _HEADLINE_SIZE, step.title)] if step.title else []
        )
        self.sentence = self.prose(Style(size), self._sentence)
        self.sentence.reserve(self._all_sentences())
        words.append(self.sentence)
        if step.recap:
            words.append(self._recap())
        beside = self._formulas(round(width * _FORMULA_SHARE))
        if step.code:
            beside.append(code_label(step.code, size * _CODE_SIZE))
        layout = row(column(*words, None, gap=1), gap=20)
        layout.setStretch(0, 1)
        if beside:
            layout.addLayout(column(None, *beside, None, gap=1))
        layout.setContentsMargins(QMargins(*map(look().px, (_INDENT, 1, _INDENT, 0))))
        self.setLayout(layout)

    def _opening(self) -> list[Run]:
        runs = self.runs(self.step.text)
        if self.course.own_table and not self.live.staged.on_own_table:
            runs.append(Run(" " + _("This step uses the lesson's own data."), colour=look().muted))
        return runs

    def _sentence(self) -> list[Run]:
        """The newest reply, or the newest line's sentence, takes the place of the step's own."""
        attempt = self.live.attempt
        if attempt.standing_replies:
            return reply_runs(attempt.standing_replies[-1], self.values, self.terms_of)
        if attempt.lines:
            return self.runs(self.step.lines[attempt.lines - 1].text)
        return self._opening()

    def _all_sentences(self) -> list[Sequence[Run]]:
        replies = possible_replies(self.step, self.live.staged.numbers)
        return [
            self._opening(),
            *(self.runs(line.text) for line in self.step.lines),
            *(reply_runs(reply, self.values, self.terms_of) for reply in replies),
        ]

    def _recap(self) -> QGridLayout:
        """In two columns, to be read downwards."""
        grid = QGridLayout()
        grid.setHorizontalSpacing(look().px(6))
        grid.setVerticalSpacing(look().px(2))
        rows = (len(self.step.recap) + 1) // 2
        for place, point in enumerate(self.step.recap):
            across, down = divmod(place, rows)
            bullet = self.prose(Style(self._size, look().accent), lambda: [Run("•")])
            bullet.hold_width(look().px(self._size * 0.6))
            grid.addWidget(bullet, down, 2 * across)
            grid.addWidget(self.text(Style(self._size), point), down, 2 * across + 1)
            grid.setColumnStretch(2 * across + 1, 1)
        return grid

    def _formulas(self, widest: int) -> list[QWidget]:
        """The step's formula. In a derivation, the newest line under the one before."""
        sources = (self.step.formula, *(line.formula for line in self.step.lines))
        chain = [shown_formula(tex, self.values) for tex in sources]
        sizes = [formula_size(tex, self._size) for tex in chain if tex]
        if not sizes:
            return []
        width = min(round(max(size.width() for size in sizes)) + 2, widest)
        attempt = self.live.attempt

        def view(shown: list[str], size: float, opacity: float) -> FormulaView:
            """`shown` has its formula for each count of lines."""
            made = FormulaView(size, opacity=opacity)
            height = max(FormulaView(size, tex).heightForWidth(width) for tex in shown)
            made.setFixedSize(width, height)
            self.follow(lambda: made.show_formula(shown[attempt.lines]))
            return made

        newest = view(chain, self._size, 1)
        if not self.step.lines:
            return [newest]
        return [view(["", *chain[:-1]], self._size * _EARLIER_LINE, _FADED), newest]


class _FooterPage(Page):
    def __init__(self, course: Course, values: Values, size: float, width: int) -> None:
        super().__init__(course, values)
        indent = look().px(_INDENT)
        layout = column(*Activities(self, Style(size), width - indent).layouts(), gap=2)
        layout.setContentsMargins(indent, 0, 0, 0)
        self.setLayout(layout)


class _Strip(QWidget):
    """As tall as its page needs, at the largest type that keeps it within its share of the window."""

    reshaped = Signal()
    page_kind: type[_BandPage] | type[_FooterPage]
    sizes: tuple[float, ...]

    def __init__(self, course: Course) -> None:
        super().__init__()
        self.keeper = PageKeeper(course, self._build)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._course = course
        course.updated.connect(self.refresh)

    def share(self) -> float:
        raise NotImplementedError

    def refresh(self) -> None:
        if self.isVisible():
            self.keeper.refresh()

    def _build(self, values: Values) -> Page:
        page = self.keeper.page
        for size in self.sizes:
            if page:
                discard(page)
            page = self.page_kind(self._course, values, size, self.width())
            page.setParent(self)
            page.ensurePolished()
            height = max(page.heightForWidth(self.width()), 0)  # −1 for an empty page
            if height <= self.share() * self.window().height():
                break
        assert page
        self.setFixedHeight(min(height, self.window().height() // 2))
        self.reshaped.emit()
        page.setGeometry(self.rect())
        page.show()
        return page

    @guarded()
    def showEvent(self, event: object) -> None:
        self.keeper.refresh()

    @guarded()
    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.oldSize().width() != self.width():
            self.keeper.refresh(rebuild=True)
        if self.keeper.page:
            self.keeper.page.setGeometry(self.rect())


class LessonBand(_Strip):
    page_kind = _BandPage
    sizes = _BAND_SIZES

    def share(self) -> float:
        step = self._course.step
        return _DERIVATION_SHARE if step and step.lines else _BAND_SHARE


class ActivityStrip(_Strip):
    """The task, question or problem."""

    page_kind = _FooterPage
    sizes = _FOOTER_SIZES

    def share(self) -> float:
        return _FOOTER_SHARE

    @property
    def needs_own_row(self) -> bool:
        """Whether its answer may bring controls or a run, which would then push it out of their row."""
        live = self._course.live
        views = [stage.scene.view for stage in live.staged.stages()] if live else []
        return len({(view.workspace, view.panels, view.controls, view.path) for view in views}) > 1

    @property
    def is_wanted(self) -> bool:
        step = self._course.step
        return self._course.is_projected and bool(step and (step.task or step.question or step.problem))

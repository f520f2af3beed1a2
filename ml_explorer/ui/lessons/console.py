"""The presenter's own screen: the full text, the answers, the notes and the next step."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from ml_explorer.common.text import _
from ml_explorer.files.answer_key import answer_key, task_finding
from ml_explorer.files.staging import stage_step
from ml_explorer.model.lessons import wording
from ml_explorer.model.lessons.attempt import LETTERS, Reply, hint_reply
from ml_explorer.model.lessons.facts import Values
from ml_explorer.model.lessons.lesson import Lesson
from ml_explorer.ui.kit.lesson_text import problem_runs, reply_runs, runs_of
from ml_explorer.ui.kit.prose import Run, Style
from ml_explorer.ui.kit.theme import TOUCH_TARGET, look
from ml_explorer.ui.kit.widgets import button, column, label, row
from ml_explorer.ui.lessons.course import Course
from ml_explorer.ui.lessons.live_step import LiveStep
from ml_explorer.ui.lessons.navigator import next_text
from ml_explorer.ui.lessons.page import Page
from ml_explorer.ui.lessons.reader import Reader, ReaderPage
from ml_explorer.ui.state.runner import Runner

_ENLARGEMENT = 1.2  # of the type, against a student's screen: a presenter reads standing up


def own_screen(stage: QWidget) -> QScreen | None:
    """The main screen, while the stage is on another. Any other might be the one that the class sees."""
    main = QGuiApplication.primaryScreen()
    return main if stage.screen() is not main else None


class _Prompts(NamedTuple):
    """What takes solving, and so is worked out on a worker."""

    live: LiveStep
    answers: list[Reply]
    next_values: Values


def _prompts(live: LiveStep, lesson: Lesson, place: int) -> _Prompts:
    answers = [*answer_key(live.step, live.staged), *task_finding(live.step, live.staged)]
    if place + 1 == len(lesson.steps):
        return _Prompts(live, answers, {})
    staged = stage_step(lesson, place + 1)
    return _Prompts(live, answers, staged.arrival.figures(lesson.steps[place + 1].fact_names()))


class _PromptsPage(Page):
    def __init__(self, course: Course, values: Values, prompts: _Prompts | None, zoom: float) -> None:
        super().__init__(course, values)
        self._zoom = zoom
        self._column = column(gap=round(9 * zoom), margin=round(14 * zoom))
        self.setLayout(self._column)
        if self.step.notes:
            self._section(_("Notes"), [self.runs(self.step.notes)])
        if prompts and prompts.live is self.live:
            self._section(_("Answer"), self._asked() + [reply_runs(each, values) for each in prompts.answers])
            self._section(_("Next"), self._next(prompts.next_values))
        self._column.addStretch(1)

    def _section(self, title: str, paragraphs: list[list[Run]]) -> None:
        if paragraphs:
            self._column.addWidget(label(title, 13 * self._zoom, bold=True, colour=look().muted))
            for runs in paragraphs:
                self._column.addWidget(self.prose(Style(16.5 * self._zoom, leading=0.1), runs.copy))
            self._column.addSpacing(look().px(8 * self._zoom))

    def _asked(self) -> list[list[Run]]:
        step = self.step
        accent = look().accent
        paragraphs = []
        if step.question:
            runs = self.runs(step.question.text, accent)
            for letter, choice in zip(LETTERS, step.question.choices, strict=False):
                runs += [Run(f"\n({letter})  "), *runs_of(choice.text, self.values)]
            paragraphs.append(runs)
        if step.problem:
            paragraphs.append(problem_runs(step.problem, self.live.staged.numbers, self.values))
        if step.task:
            paragraphs.append(self.runs(step.task.text, accent))
        hints = [asked.hint for asked in (step.task, step.problem) if asked and asked.hint]
        return paragraphs + [reply_runs(hint_reply(hint), self.values) for hint in hints]

    def _next(self, values: Values) -> list[list[Run]]:
        lesson = self.course.lesson
        place = self.course.place + 1
        assert lesson
        if place < len(lesson.steps):
            step = lesson.steps[place]
            title = [run._replace(bold=True) for run in runs_of(step.title, values)]
            return (
                [title] if step.problem else [title, runs_of(step.text, values)]
            )  # no numbers are drawn yet
        following = self.course.neighbour(lesson, 1)
        return [[Run(wording.literal(following.title), bold=True)]] if following else []


class Console(QWidget):
    """A window of its own. It has the stage's `keys`, so the clicker works whichever of the two is active."""

    def __init__(self, stage: QWidget, course: Course, runner: Runner, keys: list[QAction]) -> None:
        super().__init__(stage, Qt.WindowType.Window)
        self._stage = stage
        self._course = course
        self._runner = runner
        self._prompts: _Prompts | None = None
        self.setWindowTitle(_("Presenter's screen"))
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.addActions(keys)
        zoom = _ENLARGEMENT / look().scale  # the theme's sizes are for the projector
        self.text = Reader(course, lambda values: ReaderPage(course, values, zoom))
        self.prompts = Reader(course, lambda values: _PromptsPage(course, values, self._prompts, zoom))
        self._where = label(size=13 * zoom, bold=True)
        self.back = button(_("Back"), course.back)
        self.next = button(_("Next"), course.forward, "primary")
        for each in (self.back, self.next):
            each.setFont(look().font(13 * zoom))
            each.setMinimumSize(4 * TOUCH_TARGET, TOUCH_TARGET)
        gap = round(10 * zoom)
        foot = row(self._where, None, self.back, self.next, gap=gap)
        self.setLayout(column(row(self.text, self.prompts, gap=gap), foot, gap=gap, margin=gap))
        course.turned.connect(self.follow)
        course.progressed.connect(self._show_place)
        stage.windowHandle().screenChanged.connect(self.follow)

    def follow(self) -> None:
        """Shows itself during a lesson, if the presenter has a screen of their own."""
        lesson = self._course.lesson
        live = self._course.live
        place = self._course.place
        screen = own_screen(self._stage)
        if not (lesson and live and screen and self._course.is_projected):
            self.hide()
            return
        if not self.isVisible():
            self.setScreen(screen)
            self.setGeometry(screen.availableGeometry())
            self.showMaximized()
        self._show_place()
        # A mistake in the next step is reported when that is shown.
        self._runner.submit("console", lambda: _prompts(live, lesson, place), self._show, lambda _error: None)

    def _show(self, prompts: _Prompts) -> None:
        self._prompts = prompts
        self.prompts.keeper.refresh(rebuild=True)

    def _show_place(self) -> None:
        if lesson := self._course.lesson:
            self._where.setText(
                f"{wording.literal(lesson.title)}   {self._course.place + 1} / {len(lesson.steps)}"
            )
            self.next.setText(next_text(self._course) or _("Next"))
            self.next.setEnabled(bool(next_text(self._course)))

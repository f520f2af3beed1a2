"""A step's task, question or problem: in a row along the foot of the projector, or in a column to read."""

from collections.abc import Callable

from PySide6.QtWidgets import QBoxLayout, QToolButton

from ml_explorer.common.text import _
from ml_explorer.model.lessons.attempt import LETTERS
from ml_explorer.model.lessons.lesson import Question, Task
from ml_explorer.model.lessons.problem import Problem
from ml_explorer.ui.kit.lesson_text import gap, problem_runs, runs_of
from ml_explorer.ui.kit.prose import Paragraph, Prose, Run, Style
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import column, row
from ml_explorer.ui.lessons.page import Page
from ml_explorer.ui.lessons.parts import AnswerBox, ChoiceButton, Verdict, finger_button

_MOST_PROMPT_LINES = 2  # beside the choices; a longer prompt goes above them
_ANSWER_WIDTH = 84
_AFTER_PROMPT = 12


def _set_text(button: QToolButton, text: str) -> None:
    button.setText(text)
    button.setAccessibleName(text)


def _keep_room(button: QToolButton, *texts: str) -> None:
    """For the widest of its texts."""
    widths = []
    for text in texts:
        button.setText(text)
        widths.append(button.sizeHint().width())
    button.setMinimumWidth(max(*widths, button.minimumWidth()) + look().px(10))


class Activities:
    """Makes the layouts. `width` is that of the projector's row, or None for a column."""

    def __init__(self, page: Page, style: Style, width: int | None = None) -> None:
        self._page = page
        self._live = page.live
        self._style = style
        self._width = width

    def layouts(self) -> list[QBoxLayout]:
        step = self._page.step
        made = [self._question(step.question)] if step.question else []
        made += [self._problem(step.problem)] if step.problem else []
        made += [self._task(step.task)] if step.task else []
        return made

    def _button(self, pressed: Callable[[], object], *texts: str) -> QToolButton:
        made = finger_button("", pressed)
        made.setParent(self._page)
        _keep_room(made, *texts)
        policy = made.sizePolicy()
        policy.setRetainSizeWhenHidden(self._width is not None)  # or the row's words would be set afresh
        made.setSizePolicy(policy)
        return made

    def _beside_or_above(self, prompt: Prose, *controls: QToolButton | AnswerBox) -> QBoxLayout:
        if self._width is None:
            return column(prompt, row(*controls, None), gap=8)
        line = row(prompt, *controls, gap=6)
        line.setStretch(0, 1)
        return line

    # The task.

    def _task_runs(self, task: Task, done: bool, holds: bool, close: bool) -> list[Run]:
        """It is praised only while its goal holds."""
        page = self._page
        theme = look()
        if holds:
            return [Run("✓ ", colour=theme.best), *page.runs(task.done or _("Done."), theme.best)]
        colour = theme.best if done else theme.accent
        runs = [Run("✓ " if done else "► ", colour=colour), *page.runs(task.text, colour)]
        if close and not done:
            runs.append(Run(gap() + _("You are close."), colour=theme.current, bold=True))
        return runs

    def _task(self, task: Task) -> QBoxLayout:
        page = self._page
        live = self._live
        attempt = self._live.attempt

        def runs() -> list[Run]:
            return self._task_runs(task, attempt.task_done, attempt.goal_holds, attempt.is_close)

        prompt = page.prose(self._style, runs, centred=self._width is not None)
        if self._width is not None:
            states = ((False, False, bool(task.close)), (True, True, False))
            prompt.reserve([self._task_runs(task, *state) for state in states])
        helper = self._button(self._help_with_task, _("Hint"), _("Show solution"))

        def show_helper() -> None:
            _set_text(helper, _("Hint") if live.has_hint_left else _("Show solution"))
            helper.setVisible(not attempt.task_done and (live.has_hint_left or task.solution is not None))

        page.follow(show_helper)
        return self._beside_or_above(prompt, helper)

    def _help_with_task(self) -> None:
        if self._live.has_hint_left:
            self._live.give_hint()
        else:
            self._live.show_solution()

    # The question.

    def _verdict(self, question: Question, number: int) -> Verdict:
        attempt = self._live.attempt
        if number in attempt.wrong_choices:
            return "wrong"
        if not attempt.answered:
            return "open"
        return "right" if number == question.answer else "passed over"

    def _choice(self, question: Question, number: int) -> ChoiceButton:
        page = self._page
        made = ChoiceButton(LETTERS[number - 1], self._style.size)
        made.clicked.connect(lambda: self._live.choose(number))
        text = question.choices[number - 1].text
        page.follow(lambda: made.show_choice(runs_of(text, page.values), self._verdict(question, number)))
        return made

    def _question(self, question: Question) -> QBoxLayout:
        page = self._page
        choices = [self._choice(question, place + 1) for place in range(len(question.choices))]
        prompt = page.prose(self._style, lambda: page.runs(question.text, look().accent), centred=True)
        if self._width is None:
            return column(prompt, *choices, gap=6)
        left_over = self._width - sum(choice.sizeHint().width() + look().px(6) for choice in choices)
        beside = Paragraph(prompt.runs, self._style, max(left_over, 1))
        if beside.line_count > _MOST_PROMPT_LINES:
            return column(prompt, row(*choices, None), gap=2)
        prompt.hold_width(min(round(beside.width) + look().px(_AFTER_PROMPT), left_over))
        return row(prompt, *choices, None)

    # The problem.

    def _problem(self, problem: Problem) -> QBoxLayout:
        page = self._page
        live = self._live
        numbers = live.staged.numbers
        prompt = page.prose(
            self._style, lambda: problem_runs(problem, numbers, page.values, page.terms_of), centred=True
        )
        box = AnswerBox(self._style.size * 0.85, page.course.is_projected)
        box.setFixedWidth(look().px(_ANSWER_WIDTH))

        def submit() -> None:
            live.submit(box.text())
            box.selectAll()

        box.returnPressed.connect(submit)
        check = self._button(submit, _("Check"))
        helper = self._button(self._help_with_problem, _("Hint"), _("Show answer"), _("New numbers"))

        def show_state() -> None:
            answered = live.attempt.answered
            box.setReadOnly(answered)
            check.setEnabled(not answered)
            unanswered = _("Hint") if live.has_hint_left else _("Show answer")
            _set_text(helper, _("New numbers") if answered else unanswered)

        _set_text(check, _("Check"))
        page.follow(show_state)
        return self._beside_or_above(prompt, box, check, helper)

    def _help_with_problem(self) -> None:
        course = self._page.course
        if self._live.attempt.answered:
            course.go_to(course.place)
        elif self._live.has_hint_left:
            self._live.give_hint()
        else:
            self._live.show_answer()

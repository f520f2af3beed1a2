"""The step on show: it stages its scenes, and follows the task, question, problem or derivation."""

from PySide6.QtCore import QObject, Signal

from ml_explorer.files.staging import Stage, StagedStep
from ml_explorer.model.core.history import History
from ml_explorer.model.core.solution import Part, Solution, part
from ml_explorer.model.lessons import attempt as replies
from ml_explorer.model.lessons import facts
from ml_explorer.model.lessons.attempt import Attempt, Reply
from ml_explorer.model.lessons.lesson import Step
from ml_explorer.model.lessons.problem import typed_number
from ml_explorer.model.lessons.progress import Event, Kind
from ml_explorer.model.lessons.text import quoted_names, words
from ml_explorer.ui.state.appearance import Appearance
from ml_explorer.ui.state.playback import Playback
from ml_explorer.ui.state.store import Store


class LiveStep(QObject):
    updated = Signal()  # its attempt or its figures may have changed
    progressed = Signal()  # a scene of it has come, or its attempt did change
    happened = Signal(str, str, bool)  # a Kind, an Event, and whether a problem was solved without help

    def __init__(
        self, step: Step, staged: StagedStep, store: Store, playback: Playback, appearance: Appearance
    ) -> None:
        super().__init__(store)
        self.step = step
        self.staged = staged
        self.attempt = Attempt()
        self._store = store
        self._playback = playback
        self._appearance = appearance
        names = step.fact_names()
        self.need: Part = part(lambda solution: facts.figures(solution, names))
        self._arriving: Stage | None = None  # in the store, but not solved yet
        self._announced: object = None  # the attempt's state, as `progressed` last told it
        self._helped = False  # with its problem
        self._line_values: dict[int, facts.Values] = {}
        store.solved.connect(self._solved)
        store.view_changed.connect(self._follow)

    def end(self) -> None:
        self._store.solved.disconnect(self._solved)
        self._store.view_changed.disconnect(self._follow)
        self.deleteLater()

    def show(self, stage: Stage, ready: Solution | None = None) -> None:
        """`ready` is a solution that was worked out ahead."""
        self._playback.pause()
        self._arriving = stage
        self._announced = None
        self._store.reset(History(stage.scene), 0 if self._plays(stage) else stage.step, ready)

    def _plays(self, stage: Stage) -> bool:
        return stage.play and self._appearance.preferences.animate

    def values(self) -> facts.Values | None:
        """Of all that its words name. None until its scene is solved."""
        store = self._store
        if self._arriving or store.solution is None or self.need not in store.solution.results:
            return None
        viewed = {
            "step": store.step,
            "selected": len(store.selection),
            "hovering": int(store.hover is not None),
        }
        return {**self.need(store.solution), **viewed, **self.staged.numbers}

    def _solved(self) -> None:
        if self._arriving and self._store.up_to_date:
            stage = self._arriving
            self._arriving = None
            self._store.select(stage.selection)
            if self._plays(stage):
                self._playback.play()
        self._follow()

    def _follow(self) -> None:
        values = self.values()
        if values is not None:
            self._follow_task(values)
            self._announce()

    def _announce(self) -> None:
        if self.attempt.state != self._announced:
            self._announced = self.attempt.state
            self.progressed.emit()
        self.updated.emit()

    def _report(self, kind: Kind, event: Event) -> None:
        self.happened.emit(kind, event, kind == "problem" and not self._helped)
        self._helped = True

    # The task.

    def _follow_task(self, values: facts.Values) -> None:
        """Sweeping through the goal on the way to somewhere else does not do the task."""
        task = self.step.task
        attempt = self.attempt
        store = self._store
        if task is None:
            return
        attempt.goal_holds = facts.holds(task.goal, values)
        attempt.is_close = bool(task.close) and not attempt.goal_holds and facts.holds(task.close, values)
        at_rest = store.up_to_date and not store.frozen and store.scene == store.history.scene
        if attempt.goal_holds and at_rest and not attempt.task_done:
            attempt.task_done = True
            # The answer to a question beside it may do the task too, which is no credit to the student.
            revealed = self.staged.revealed
            self._report("task", "shown" if revealed and store.scene is revealed.scene else "right")

    def show_solution(self) -> None:
        if self.staged.solved:
            self.attempt.task_done = True
            self._report("task", "shown")
            self.show(self.staged.solved)

    @property
    def has_hint_left(self) -> bool:
        asked = self.step.task or self.step.problem
        return bool(asked and asked.hint) and not self.attempt.hinted

    def give_hint(self) -> None:
        asked = self.step.task or self.step.problem
        if asked and self.has_hint_left:
            self.attempt.hinted = True
            self.attempt.replies.append(replies.hint_reply(asked.hint))
            self._report("task" if self.step.task else "problem", "hint")
            self._announce()

    # The question or the problem.

    @property
    def awaits_answer(self) -> bool:
        return self.staged.revealed is not None and not self.attempt.answered

    def choose(self, number: int) -> None:
        """`number` counts from 1."""
        question = self.step.question
        if question and self.awaits_answer and number not in self.attempt.wrong_choices:
            if number != question.answer:
                self.attempt.wrong_choices.append(number)
            self._judge(replies.choice_reply(question, number))

    def submit(self, text: str) -> None:
        """What cannot be read as a number is not a wrong try."""
        problem = self.step.problem
        if problem is None or not self.awaits_answer:
            return
        typed = typed_number(text)
        self.attempt.replies = [each for each in self.attempt.replies if each.text]  # drop "try again"s
        if typed is None:
            self.attempt.replies.append(replies.unreadable_reply())
            self._announce()
        else:
            self._judge(replies.typed_reply(problem, self.staged.numbers, typed, text.strip()))

    def show_answer(self) -> None:
        if self.awaits_answer:
            self._reveal(replies.answer_reply(self.step, self.staged.numbers), "shown")

    @property
    def _asked(self) -> Kind:
        return "question" if self.step.question else "problem"

    def _judge(self, reply: Reply) -> None:
        if reply.tone == "right":
            self._reveal(reply, "right")
            return
        # It is about this picture, and stays on screen after the answer has changed that.
        self.attempt.replies.append(reply._replace(values=self.values()))
        self._report(self._asked, "wrong")
        self._announce()

    def _reveal(self, reply: Reply, event: Event) -> None:
        assert self.staged.revealed
        self.attempt.answered = True
        self.attempt.replies = [*(each for each in self.attempt.replies if each.text), reply]
        self._report(self._asked, event)
        self.show(self.staged.revealed)

    # The derivation.

    @property
    def has_lines_left(self) -> bool:
        return self.attempt.lines < len(self.step.lines)

    def values_at_line(self, number: int) -> facts.Values:
        """What a line, from 1, quotes of its own scene. A later line may have put another on show."""
        if number not in self._line_values:
            is_quoting = bool(quoted_names(words(self.step.lines[number - 1].text)))
            stage = self.staged.lines[number - 1]
            self._line_values[number] = self.staged.values(self.step, stage) if is_quoting else {}
        return self._line_values[number]

    def show_lines(self, count: int) -> None:
        """A line that changes nothing in the scene leaves it as the user has it."""
        step = self.step
        fewer, more = sorted((count, self.attempt.lines))
        self.attempt.lines = count
        self._store.spotlight = step.lines[count - 1].point if count else step.point
        if all(line.is_empty for line in step.lines[fewer:more]):
            self._store.edited.emit()  # the controls and the panels look at the spotlight again
            self._store.view_changed.emit()
        else:
            self.show(self.staged.lines[count - 1] if count else self.staged.arrival)

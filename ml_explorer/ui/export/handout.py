"""A lesson as a PDF: a worksheet, or the same pages with the answers and the teacher's notes."""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ml_explorer.common import progress
from ml_explorer.common.text import Message, _
from ml_explorer.files.answer_key import answer_key, task_finding
from ml_explorer.files.staging import StagedStep, stage_step
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.lessons import wording
from ml_explorer.model.lessons.attempt import LETTERS, Reply
from ml_explorer.model.lessons.facts import Values
from ml_explorer.model.lessons.lesson import Lesson, Step
from ml_explorer.ui.export.figures import looking_like, print_theme, solved_for_figure
from ml_explorer.ui.export.pages import Block, Code, Formula, Pages, Picture, RuledLines, Words
from ml_explorer.ui.kit.lesson_text import problem_runs, reply_runs, runs_of
from ml_explorer.ui.kit.prose import Run, Style

_TITLE = Style(23, heading=True)
_HEADING = Style(14, heading=True)
_BODY = Style(14, leading=0.1)
_LINES_FOR_WORKING = 3
_LINES_FOR_A_TASK = 2
_SEED = 0  # the same numbers every time, so that a worksheet and its answers agree


class SolvedStep(NamedTuple):
    """All of a step that takes solving."""

    staged: StagedStep
    values: Values  # on arrival
    line_values: list[Values]  # after each line of its derivation
    key: list[Reply]  # this and the next are empty on a worksheet
    finding: list[Reply]
    picture: Picture


def _solved_step(lesson: Lesson, place: int, own: Scene | None, answers: bool) -> SolvedStep:
    """It touches nothing of Qt, so a worker can call it."""
    step = lesson.steps[place]
    staged = stage_step(lesson, place, own, _SEED)
    shown = staged.lines[-1] if staged.lines else staged.arrival
    return SolvedStep(
        staged,
        staged.values(step, staged.arrival),
        [staged.values(step, stage) for stage in staged.lines],
        answer_key(step, staged) if answers else [],
        task_finding(step, staged) if answers else [],
        Picture(shown, solved_for_figure(shown.scene, None)),
    )


Solving = Generator[None, None, SolvedStep]  # yields until the step is solved


def _at_once(work: Callable[[], SolvedStep]) -> Solving:
    yield
    return work()


class Handout:
    def __init__(self, lesson: Lesson, own: Scene | None = None, answers: bool = False) -> None:
        self._lesson = lesson
        self._own = own
        self._answers = answers
        self._theme = print_theme()
        self._pages = Pages(wording.literal(lesson.title))

    @property
    def content(self) -> bytes:
        return self._pages.content

    def steps(self, solving: Callable[[Callable[[], SolvedStep]], Solving] = _at_once) -> Iterator[None]:
        """Lays it out a step at a time, so that a window can breathe. `solving` may use a worker."""
        with self._pages as pages:
            with looking_like(self._theme):
                pages.write(self.opening())
            for place in range(len(self._lesson.steps)):
                solved = yield from solving(
                    partial(_solved_step, self._lesson, place, self._own, self._answers)
                )
                with looking_like(self._theme):
                    for together in self.blocks(place, solved):
                        pages.write(together)
                pages.skip()
                progress.report((place + 1) / len(self._lesson.steps))
                yield

    def opening(self) -> list[Block]:
        muted = _BODY._replace(colour=self._theme.muted)
        edition = _("With answers") if self._answers else _("Name: {blank}").format(blank="_" * 28)
        return [
            Words([Run(wording.literal(self._lesson.title))], _TITLE),
            Words([Run(wording.literal(self._lesson.summary))], muted),
            Words([Run(edition + "\n\n")], muted),
        ]

    def blocks(self, place: int, solved: SolvedStep) -> list[list[Block]]:
        """Of one step, in groups that are each kept on one page if they can be."""
        step = self._lesson.steps[place]
        values = solved.values
        terms_of = step if self._lesson.version > 1 else None
        opening: list[Block] = [
            Words([Run(f"{place + 1}. "), *runs_of(step.title, values)], _HEADING),
            Words(runs_of(step.text, values, terms_of), _BODY),
            Formula(wording.shown_formula(step.formula, values)),
            Code(step.code),
            solved.picture,
        ]
        groups: list[list[Block]] = [opening, [Words(runs_of(step.more, values, terms_of), _BODY)]]
        for line, line_values in zip(step.lines, solved.line_values, strict=True):
            sentence = runs_of(line.text, line_values, terms_of)
            groups.append([Words(sentence, _BODY), Formula(wording.shown_formula(line.formula, values))])
        groups.append([Words([Run("•  "), *runs_of(point, values)], _BODY) for point in step.recap])
        groups += [self._asked(step, solved), self._task(step, solved)]
        if self._answers and step.notes:
            groups.append(self._replies([Reply("help", Message("Notes:"), step.notes)], values))
        return groups

    def _replies(self, replies: Sequence[Reply], values: Values) -> list[Block]:
        return [Words(reply_runs(reply, values), _BODY) for reply in replies]

    def _asked(self, step: Step, solved: SolvedStep) -> list[Block]:
        values = solved.values
        blocks: list[Block] = []
        if step.question:
            blocks.append(Words(runs_of(step.question.text, values, colour=self._theme.accent), _BODY))
            for letter, choice in zip(LETTERS, step.question.choices, strict=False):
                blocks.append(Words([Run(f"    ({letter})  "), *runs_of(choice.text, values)], _BODY))
        if step.problem:
            blocks.append(Words(problem_runs(step.problem, solved.staged.numbers, values), _BODY))
            blocks += [] if self._answers else [RuledLines(_LINES_FOR_WORKING)]
        return blocks + self._replies(solved.key, values)

    def _task(self, step: Step, solved: SolvedStep) -> list[Block]:
        """A task is done with the pointer, so only its version for paper is printed."""
        if not (step.task and step.task.paper):
            return []
        prompt = Words(runs_of(step.task.paper, solved.values, colour=self._theme.accent), _BODY)
        if self._answers:
            return [prompt, *self._replies(solved.finding, solved.values)]
        return [prompt, RuledLines(_LINES_FOR_A_TASK)]

"""How far someone has come with the step on show, and what they have been told."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ml_explorer.common.text import Message
from ml_explorer.model.lessons import wording
from ml_explorer.model.lessons.facts import Values
from ml_explorer.model.lessons.lesson import Question, Step
from ml_explorer.model.lessons.problem import Numbers, Problem
from ml_explorer.model.lessons.text import Text

LETTERS = "ABCD"  # of a question's choices


class Reply(NamedTuple):
    """A few words of the program's, then the author's."""

    tone: Literal["right", "wrong", "help"]
    lead: Message
    text: Text = ""
    values: Values | None = None  # the figures as they stood; None keeps them live


@dataclass
class Attempt:
    """It starts afresh each time that a step is shown."""

    lines: int = 0  # of the derivation, shown so far
    hinted: bool = False
    # The question or the problem.
    wrong_choices: list[int] = field(default_factory=list)  # from 1
    answered: bool = False  # rightly, or by asking for the answer
    # The task.
    task_done: bool = False  # stays so, once the goal has held at rest
    goal_holds: bool = False
    is_close: bool = False
    replies: list[Reply] = field(default_factory=list)  # oldest first

    @property
    def state(self) -> tuple[object, ...]:
        """To compare with later. Every wrong choice and every answer adds a reply."""
        return (self.lines, self.task_done, self.goal_holds, self.is_close, *self.replies)

    @property
    def standing_replies(self) -> list[Reply]:
        """Help is put away once it has served. A wrong answer stays, with its reason."""
        has_served = self.task_done or self.answered
        return [reply for reply in self.replies if not (has_served and reply.tone == "help")]


def hint_reply(hint: Text) -> Reply:
    return Reply("help", Message("Hint:"), hint)


def unreadable_reply() -> Reply:
    return Reply("help", Message("Type a number, such as 2.5 or 5/2."))


def choice_reply(question: Question, number: int) -> Reply:
    """`number` counts from 1."""
    if number == question.answer:
        return Reply("right", Message("Right."), question.explain)
    why = question.choices[number - 1].why
    letter = LETTERS[number - 1]
    if why:
        return Reply("wrong", Message("Not {answer}.", answer=letter), why)
    return Reply("wrong", Message("Not {answer}. Try again.", answer=letter))


def typed_reply(problem: Problem, numbers: Numbers, typed: float, as_typed: str) -> Reply:
    if problem.is_right(typed, numbers):
        return Reply("right", Message("Right."), problem.working)
    if slip := problem.slip_behind(typed, numbers):
        return Reply("wrong", Message("Not {answer}.", answer=as_typed), slip.why)
    return Reply("wrong", Message("Not {answer}. Try again.", answer=as_typed))


def answer_reply(step: Step, numbers: Numbers) -> Reply:
    """For someone who asks for the answer to the step's question or problem."""
    if step.question:
        answer = LETTERS[step.question.answer - 1]
        text = step.question.explain
    else:
        assert step.problem
        answer = wording.filled("{answer}", numbers)
        text = step.problem.working
    return Reply("right", Message("The answer is {answer}.", answer=answer), text)


def possible_replies(step: Step, numbers: Numbers) -> Iterator[Reply]:
    """So that room can be kept for them, and no answer moves the plots."""
    for asked in (step.task, step.problem):
        if asked and asked.hint:
            yield hint_reply(asked.hint)
    if step.question or step.problem:
        yield answer_reply(step, numbers)
    if step.question:
        yield from (choice_reply(step.question, n + 1) for n in range(len(step.question.choices)))
    if step.problem:
        yield unreadable_reply()
        lead = Message("Not {answer}.", answer="0000.00")
        yield from (Reply("wrong", lead, slip.why) for slip in step.problem.slips)

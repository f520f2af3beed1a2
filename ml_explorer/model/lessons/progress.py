"""What a student has solved. Only doing a task, a question or a problem counts, never reaching a step."""

import hashlib
from typing import Literal, NamedTuple

import msgspec

from ml_explorer.common.text import later
from ml_explorer.model.lessons.lesson import Lesson, Step
from ml_explorer.model.lessons.text import translations

Kind = Literal["task", "question", "problem"]
Result = Literal["untried", "missed", "shown", "helped", "alone"]
Event = Literal["hint", "wrong", "shown", "right"]

KINDS: dict[Kind, str] = {"task": later("Task"), "question": later("Question"), "problem": later("Problem")}
RESULTS: dict[Result, str] = {
    "untried": later("not tried"),
    "missed": later("tried, not solved"),
    "shown": later("answer shown"),
    "helped": later("solved with help"),
    "alone": later("solved alone"),
}
MARKS: dict[Result, str] = {"untried": "○", "missed": "✗", "shown": "✗", "helped": "◐", "alone": "●"}


class Record(msgspec.Struct, frozen=True):
    result: Result = "untried"
    wrong_tries: int = 0
    when: str = ""  # of the last change

    @property
    def is_solved(self) -> bool:
        return self.result in ("alone", "helped")

    @property
    def is_miss(self) -> bool:
        return self.result in ("missed", "shown")


Progress = dict[str, Record]  # by `Item.key`


class Item(NamedTuple):
    """One thing to solve."""

    lesson: Lesson
    place: int  # of its step, from 0
    kind: Kind

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.place]

    @property
    def key(self) -> str:
        """It follows the item if steps are reordered, and changes if something else is asked."""
        asked = [*translations(self.step.title)[:1], *translations(self.step.value(self.kind).text)[:1]]
        digest = hashlib.sha256("\n".join(asked).encode(errors="replace")).hexdigest()
        return f"{self.lesson.name}/{self.kind}/{digest[:12]}"

    def record(self, progress: Progress) -> Record:
        return progress.get(self.key, Record())


def items_of(lesson: Lesson) -> list[Item]:
    steps = enumerate(lesson.steps)
    return [Item(lesson, place, kind) for place, step in steps for kind in KINDS if step.value(kind)]


def solved_count(lesson: Lesson, progress: Progress) -> int:
    return sum(item.record(progress).is_solved for item in items_of(lesson))


def after(record: Record, event: Event, when: str, fresh: bool = False) -> Record:
    """A hint, a wrong try or a sight of the answer is help, even on a later visit.

    That cannot carry over to a problem that is `fresh`: with new numbers, and no help since they were drawn.
    What is solved stays solved.
    """
    result = record.result
    if event == "right":
        result = "alone" if fresh or result in ("untried", "alone") else "helped"
    elif record.is_solved:
        return record
    elif event == "shown":
        result = "shown"
    elif result == "untried":
        result = "missed"
    return Record(result, record.wrong_tries + (event == "wrong"), when)

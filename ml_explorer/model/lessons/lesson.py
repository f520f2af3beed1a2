"""A lesson is data: each step is some words and a patch to a scene. docs/lesson-format.md has the keys."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.lessons import facts
from ml_explorer.model.lessons.patch import Patch
from ml_explorer.model.lessons.problem import Problem
from ml_explorer.model.lessons.text import Text, pieces, translations
from ml_explorer.model.settings.base import Settings

Formula = Annotated[str, Meta(max_length=600)]  # LaTeX
Conditions = tuple[str, ...]  # each like "steps < 50"; all must hold


class Task(Settings, frozen=True, omit_defaults=True):
    """Something to do in the picture."""

    text: Text
    goal: Annotated[Conditions, Meta(min_length=1)]
    close: Conditions = ()  # where the student is told that they are close
    hint: Text = ""
    done: Text = ""
    solution: Patch | None = None
    paper: Text = ""  # what a handout asks instead


class Choice(Settings, frozen=True, omit_defaults=True):
    text: Text
    why: Text = ""  # it is wrong


class Question(Settings, frozen=True, omit_defaults=True):
    text: Text
    choices: Annotated[tuple[Choice, ...], Meta(min_length=2, max_length=4)]
    answer: Annotated[int, Meta(ge=1)]  # counted from 1
    explain: Text = ""
    reveal: Patch = Patch()
    claims: Conditions = ()  # what holds once it is revealed


class Line(Patch, frozen=True):
    """One line of a derivation. Its patch adds to those of the lines before."""

    formula: Formula = ""
    text: Text = ""
    point: str = ""
    claims: Conditions = ()


class Step(Patch, frozen=True):
    title: Text = ""
    text: Text = ""  # all that the projector shows
    more: Text = ""  # follows `text` for the student, the presenter and the handout
    notes: Text = ""  # for the teacher
    formula: Formula = ""
    code: str = ""  # shown as it is
    point: str = ""  # a control, a panel or "panel:landmark"
    claims: Conditions = ()  # what the words assert about the scene
    defines: tuple[str, ...] = ()  # terms of the glossary, by key
    everyday: tuple[str, ...] = ()  # terms whose words are used here in their everyday sense
    lines: Annotated[tuple[Line, ...], Meta(max_length=12)] = ()
    recap: Annotated[tuple[Text, ...], Meta(max_length=6)] = ()
    task: Task | None = None
    question: Question | None = None
    problem: Problem | None = None

    @property
    def own_names(self) -> tuple[str, ...]:
        """Its problem's numbers. They hide any figures of the same names."""
        return self.problem.names if self.problem else ()

    def texts(self) -> Iterator[tuple[str, Text]]:
        """With their keys. Lists count from 1."""
        for key in ("title", "text", "more", "notes"):
            yield key, self.value(key)
        for number, line in enumerate(self.lines, 1):
            yield f"lines.{number}.text", line.text
        for number, point in enumerate(self.recap, 1):
            yield f"recap.{number}", point
        if self.task:
            for key in ("text", "hint", "done", "paper"):
                yield f"task.{key}", self.task.value(key)
        if self.question:
            yield "question.text", self.question.text
            yield "question.explain", self.question.explain
            for number, choice in enumerate(self.question.choices, 1):
                yield f"question.choices.{number}.text", choice.text
                yield f"question.choices.{number}.why", choice.why
        if self.problem:
            for key in ("text", "hint", "working"):
                yield f"problem.{key}", self.problem.value(key)
            for number, slip in enumerate(self.problem.slips, 1):
                yield f"problem.slips.{number}.why", slip.why

    def formulas(self) -> Iterator[tuple[str, str]]:
        """All its LaTeX with the keys, that inside sentences too, in every language."""
        if self.formula:
            yield "formula", self.formula
        for number, line in enumerate(self.lines, 1):
            if line.formula:
                yield f"lines.{number}.formula", line.formula
        for key, text in self.texts():
            for source in translations(text):
                yield from ((key, piece.text) for piece in pieces(source) if piece.is_maths)

    def conditions(self) -> Iterator[tuple[str, Conditions]]:
        yield "claims", self.claims
        for number, line in enumerate(self.lines, 1):
            yield f"lines.{number}.claims", line.claims
        if self.task:
            yield "task.goal", self.task.goal
            yield "task.close", self.task.close
        if self.question:
            yield "question.claims", self.question.claims
        if self.problem:
            yield "problem.require", self.problem.require
            yield "problem.claims", self.problem.claims

    def pointers(self) -> Iterator[tuple[str, str]]:
        if self.point:
            yield "point", self.point
        for number, line in enumerate(self.lines, 1):
            if line.point:
                yield f"lines.{number}.point", line.point

    def patches(self) -> list[Patch]:
        """Its own, and each that may follow."""
        solution = self.task.solution if self.task else None
        reveals = [each.reveal for each in (self.question, self.problem) if each]
        return [self, *self.lines, *reveals, *([solution] if solution else [])]

    def fact_names(self) -> set[str]:
        """The figures that it quotes or tests, in any language."""
        own = self.own_names
        names: set[str] = set()
        for _key, text in self.texts():
            for source in translations(text):
                names.update(facts.names_in_text(source, own))
        for _key, conditions in self.conditions():
            names.update(facts.names_in_conditions(conditions, own))
        return names - set(own)


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str
    title: Text
    steps: tuple[Step, ...]
    summary: Text = ""
    base: Patch = field(default_factory=Patch)  # every step starts from this, never from the step before
    own_table: bool = False  # it suits the user's table
    cover: int = 1  # the step on its thumbnail
    tables: dict[str, Dataset] = field(default_factory=dict)
    minutes: int = 0  # in front of a class; 0 if the author does not say
    version: int = 2  # of the file that it was read from

"""Turns a lesson's step into scenes, on the lesson's own data or on the user's table."""

import itertools
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ml_explorer.common.arrays import NO_ROWS, Ints
from ml_explorer.common.text import InputError
from ml_explorer.files.lessons import blaming
from ml_explorer.files.samples import sample_scene
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.data.generators import generate
from ml_explorer.model.lessons import facts
from ml_explorer.model.lessons.lesson import Conditions, Lesson, Step
from ml_explorer.model.lessons.patch import Patch, patched
from ml_explorer.model.lessons.problem import Numbers, with_numbers
from ml_explorer.model.lessons.text import Text, quoted_names, words
from ml_explorer.model.settings.base import Finite, converted
from ml_explorer.model.settings.regression import Model


@dataclass(frozen=True, eq=False)
class Stage:
    """A scene with the view state that goes with it."""

    scene: Scene
    step: int | None = None
    selection: Ints = field(default_factory=lambda: NO_ROWS)
    play: bool = False

    def figures(self, names: set[str]) -> dict[str, facts.Value]:
        viewed = {"step": self.step, "selected": len(self.selection), "hovering": 0}
        return {**facts.figures(solve(self.scene), names), **viewed}


@dataclass(frozen=True, eq=False)
class StagedStep:
    """Everything that a step can show."""

    arrival: Stage
    lines: tuple[Stage, ...]  # after each line of its derivation
    solved: Stage | None  # the task done
    revealed: Stage | None  # the question or the problem answered
    numbers: Numbers  # of its problem, as they were drawn
    on_own_table: bool

    def stages(self) -> list[Stage]:
        return [stage for stage in (self.arrival, *self.lines, self.solved, self.revealed) if stage]

    def values(self, step: Step, stage: Stage) -> dict[str, facts.Value]:
        """All that the step's words and conditions name, at one of its stages."""
        return {**stage.figures(step.fact_names()), **self.numbers}


def _typed_table(table: dict[str, Any]) -> Dataset:
    columns = converted(table, dict[str, list[Finite]])
    if len({len(cells) for cells in columns.values()}) > 1:
        raise InputError("The columns of “table” differ in length.")
    return Dataset(tuple(Column.of(name, np.array(cells, float)) for name, cells in columns.items()))


def _only_rows(data: Dataset, rows: tuple[int, ...]) -> Dataset:
    if absent := set(rows) - set(data.rows().tolist()):
        raise InputError("The table has no row {row}. Rows count from 0 here.", row=min(absent))
    return data.without_rows(np.setdiff1d(data.rows(), rows)).compacted()


def _turned_to(scene: Scene, fresh: Scene) -> Scene:
    """Settings that name columns belong to the table they were made for. The others stay."""
    return fresh.but(descent=scene.descent, matrices=scene.matrices, view=scene.view)


def _with_table(lesson: Lesson, scene: Scene, patch: Patch) -> Scene:
    """Applies the keys that choose the data."""
    name = patch.data or patch.fallback_data
    if patch.table:
        scene = _turned_to(scene, new_scene(_typed_table(patch.table)))
    elif name:
        fresh = new_scene(lesson.tables[name]) if name in lesson.tables else sample_scene(name)
        scene = _turned_to(scene, fresh)
    if patch.recipe:
        if scene.data.recipe is None:
            raise InputError("“{key}”: only generated data has one.", key="recipe")
        scene = scene.but(data=generate(scene.data.recipe.patched(patch.recipe)))
    if patch.columns:
        kept = tuple(scene.data.column(name) for name in patch.columns)
        scene = _turned_to(scene, new_scene(replace(scene.data, columns=kept)))
    if patch.rows:
        scene = scene.but(data=_only_rows(scene.data, patch.rows))
    return scene


def _apply(lesson: Lesson, stage: Stage, patch: Patch, on_own_table: bool) -> Stage:
    def table(scene: Scene, patch: Patch) -> Scene:
        return scene if on_own_table else _with_table(lesson, scene, patch)

    scene = patched(stage.scene, patch, table)
    chosen = stage.selection if patch.select is None else np.array(patch.select, np.intp)
    selection = np.intersect1d(chosen, scene.data.rows()) if len(chosen) else NO_ROWS
    step = stage.step if patch.step is None else patch.step
    return Stage(scene, None if patch.play else step, selection, patch.play)


def _blank_stage(own: Scene | None) -> Stage:
    """What a lesson's base is applied to. Of the user's scene it keeps the table and the plotted columns."""
    if own is None:
        scene = sample_scene("city-profit")
    else:
        features = (own.view.x,) if own.view.x in own.model.features else own.model.features[:1]
        scene = Scene(own.data, Model(own.model.target, features), pca=new_scene(own.data).pca)
    return Stage(scene.but(view={"controls": ()}))


def _stage(lesson: Lesson, step: Step, own: Scene | None, seed: int) -> StagedStep:
    numbers = step.problem.draw(seed) if step.problem else {}

    def after(stage: Stage, patch: Patch) -> Stage:
        return _apply(lesson, stage, with_numbers(patch, numbers), own is not None)

    arrival = after(after(_blank_stage(own), lesson.base), step)
    _arrival, *lines = itertools.accumulate(step.lines, after, initial=arrival)
    asked = step.question or step.problem
    return StagedStep(
        arrival=arrival,
        lines=tuple(lines),
        solved=after(arrival, step.task.solution) if step.task and step.task.solution else None,
        revealed=after(arrival, asked.reveal) if asked else None,
        numbers=numbers,
        on_own_table=own is not None,
    )


def _is_true(values: facts.Values, conditions: Conditions, *texts: Text) -> bool:
    """The conditions hold, and every figure that the texts quote exists."""
    quoted = {name for text in texts for name in quoted_names(words(text))} - {"step"}
    return facts.holds(conditions, values) and all(values[name] is not None for name in quoted)


def faults(step: Step, staged: StagedStep) -> list[str]:
    """The keys of whatever the step says that is not true of its scenes."""
    task = step.task
    question = step.question
    problem = step.problem
    at_first = staged.values(step, staged.arrival)
    prompts = [text for key, text in step.texts() if key.endswith((".hint", ".why", ".paper"))]
    prompts += [each.text for each in (task, question, problem) if each]
    truths = {"claims": _is_true(at_first, step.claims, step.text, step.more, *step.recap, *prompts)}
    for number, (line, stage) in enumerate(zip(step.lines, staged.lines, strict=True), 1):
        truths[f"lines.{number}.claims"] = _is_true(staged.values(step, stage), line.claims, line.text)
    if task:
        truths["task.goal"] = not facts.holds(task.goal, at_first)
    if task and staged.solved:
        solved = staged.values(step, staged.solved)
        truths["task.solution"] = _is_true(solved, task.goal, task.done)
        if task.close:
            truths["task.close"] = facts.holds(task.close, solved) and not facts.holds(task.close, at_first)
    if staged.revealed:
        revealed = staged.values(step, staged.revealed)
        if question:
            truths["question.claims"] = _is_true(revealed, question.claims, question.explain)
        if problem:
            truths["problem.claims"] = _is_true(revealed, problem.claims, problem.working)
    return [key for key, is_true in truths.items() if not is_true]


def stage_step(lesson: Lesson, place: int, own: Scene | None = None, seed: int = 0) -> StagedStep:
    """The step at `place`, from 0, with its problem's numbers drawn by `seed`.

    It runs on the user's table, `own`, only if it chooses no data itself and all that it says holds there.
    """
    step = lesson.steps[place]
    if own and lesson.own_table and not any(patch.chooses_data for patch in step.patches()):
        try:
            staged = _stage(lesson, step, own, seed)
            if not faults(step, staged):
                return staged
        except InputError:
            pass  # their table lacks something that the step needs
    with blaming(lesson.name, place + 1):
        return _stage(lesson, step, None, seed)

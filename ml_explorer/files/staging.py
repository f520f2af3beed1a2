"""Turns a lesson's step into a scene, on the lesson's own data or on the user's table."""

from dataclasses import dataclass, field, replace

import msgspec
import numpy as np

from ml_explorer.common.arrays import NO_ROWS, Ints
from ml_explorer.common.text import InputError
from ml_explorer.files.lessons import blaming
from ml_explorer.files.samples import sample_scene
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.data.generators import generate
from ml_explorer.model.lessons import facts
from ml_explorer.model.lessons.lesson import Lesson, Patch, Step, patched, words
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
    arrival: Stage
    solved: Stage | None  # the task done
    revealed: Stage | None  # the question answered
    on_own_table: bool


def _apply(lesson: Lesson, stage: Stage, patch: Patch, own: Scene | None) -> Stage:
    def table(scene: Scene, patch: Patch) -> Scene:
        if own:
            return scene
        if name := patch.data or patch.fallback_data:
            fresh = new_scene(lesson.tables[name]) if name in lesson.tables else sample_scene(name)
            # Settings that name columns belong to the table they were made for.
            scene = fresh.but(descent=scene.descent, matrices=scene.matrices, view=scene.view)
        if patch.recipe:
            if scene.data.recipe is None:
                raise InputError("“{key}”: only generated data has one.", key="recipe")
            scene = scene.but(data=generate(scene.data.recipe.patched(patch.recipe)))
        return scene

    scene = patched(stage.scene, patch, table)
    chosen = stage.selection if patch.select is None else np.array(patch.select, np.intp)
    selection = np.intersect1d(chosen, scene.data.rows()) if len(chosen) else NO_ROWS
    return Stage(
        scene, None if patch.play else stage.step if patch.step is None else patch.step, selection, patch.play
    )


def _stage(lesson: Lesson, step: Step, own: Scene | None) -> StagedStep:
    blank = sample_scene("city-profit")
    if own:
        features = own.model.features[:1] if own.view.x not in own.model.features else (own.view.x,)
        blank = Scene(own.data, Model(own.model.target, features), pca=new_scene(own.data).pca)
    base = _apply(lesson, Stage(blank.but(view={"controls": ()})), lesson.base, own)
    arrival = _apply(lesson, base, step, own)
    solved = _apply(lesson, arrival, step.task.solution, own) if step.task and step.task.solution else None
    revealed = _apply(lesson, arrival, step.question.reveal, own) if step.question else None
    return StagedStep(arrival, solved, revealed, own is not None)


def faults(step: Step, staged: StagedStep) -> list[str]:
    """The keys of whatever the step says that is not true of its scenes."""
    names, found = step.fact_names(), []

    def check(key: str, stage: Stage, conditions: tuple[str, ...], *texts: str) -> dict[str, facts.Value]:
        values = stage.figures(names)
        quoted = [name for text in texts for name in facts.names_in_text(text) if name != "step"]
        if not facts.holds(conditions, values) or any(values[name] is None for name in quoted):
            found.append(key)
        return values

    values = check("claims", staged.arrival, step.claims, words(step.text))
    if step.task and facts.holds(step.task.goal, values):
        found.append("task.goal")
    if step.task and staged.solved:
        check("task.solution", staged.solved, step.task.goal, words(step.task.done))
    if step.question and staged.revealed:
        check("question.claims", staged.revealed, step.question.claims, words(step.question.explain))
    return found


def stage_step(lesson: Lesson, place: int, own: Scene | None = None) -> StagedStep:
    """A step runs on the user's table only if it names no data of its own and all it says holds there."""
    step = lesson.steps[place]
    patches = [step, step.task and step.task.solution, step.question and step.question.reveal]
    if (
        own
        and lesson.own_table
        and not any(
            patch and (patch.data or patch.recipe or patch.moves or patch.component_features)
            for patch in patches
        )
    ):
        try:
            staged = _stage(lesson, step, own)
            if not faults(step, staged):
                return staged
        except InputError:
            pass
    with blaming(lesson.name, place + 1):
        return _stage(lesson, step, None)


def with_view(lesson: Lesson, place: int, stage: Stage, controls: bool) -> Lesson:
    """The step keeps its words and shows this very scene."""
    data, tables = stage.scene.data, dict(lesson.tables)
    name = next(
        (
            name
            for name, table in tables.items()
            if table.columns is data.columns and table.removed is data.removed
        ),
        None,
    )
    name = name or next(f"tables/{n}" for n in range(len(tables) + 1) if f"tables/{n}" not in tables)
    tables[name] = replace(data, notes=())  # how the teacher's file was read is no concern of the class
    select = tuple(stage.selection.tolist()) if 0 < len(stage.selection) <= 1000 else None
    setup = msgspec.json.decode(msgspec.json.encode(stage.scene.setup))
    for group in (each for each in (*setup.values(), *setup["topics"].values()) if isinstance(each, dict)):
        # Left out of the file, an unset value would give way to the lesson's base.
        group.update({key: False for key, value in group.items() if value is None})
    setup["view"]["controls"] = (setup["view"]["controls"] or False) if controls else []
    shown = Patch(data=name, step=stage.step, select=select, **setup)
    step = lesson.steps[place].but(**msgspec.structs.asdict(shown))
    return replace(lesson, steps=(*lesson.steps[:place], step, *lesson.steps[place + 1 :]), tables=tables)

"""Writes what the window shows into a lesson, as a patch: the way back from `staging`."""

import itertools
from dataclasses import replace
from functools import cache
from typing import Any

import msgspec
import numpy as np

from ml_explorer.common.assets import ASSETS
from ml_explorer.common.text import InputError
from ml_explorer.files.lessons import read_lesson
from ml_explorer.files.staging import Stage, StagedStep, stage_step
from ml_explorer.model.core.scene import GROUPS, TOPIC_SETTINGS, Scene
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.lessons.editing import Address, value_at, with_step, with_value
from ml_explorer.model.lessons.lesson import Lesson, Step
from ml_explorer.model.lessons.patch import Changes, Patch
from ml_explorer.model.settings.base import Settings
from ml_explorer.model.settings.matrices import Matrices
from ml_explorer.model.settings.regression import Descent
from ml_explorer.model.settings.view import View

SOLUTION: Address = ("task", "solution")
_MOST_SELECTED_ROWS = 1000  # that a step remembers
# Keys of a patch that work a setting out, and would overrule one that is set by hand.
_WORKED_OUT = {
    "alpha_share": ("descent", "alpha"),
    "start_offset": ("descent", "start"),
    "axis_offset": ("pca", "angle"),
    "all_features": ("model", "features"),
}


def stage_draft(lesson: Lesson, place: int) -> StagedStep:
    """Like `stage_step`, but it does without a problem whose numbers cannot be drawn yet."""
    step = lesson.steps[place]
    try:
        if step.problem:
            step.problem.check()
    except InputError:
        lesson = with_step(lesson, place, with_value(step, ("problem",), None))
    return stage_step(lesson, place)


def stage_of(staged: StagedStep, address: Address) -> Stage:
    """What is on show once the patch at this address has been applied."""
    if not address:
        return staged.arrival
    if address[0] == "lines":
        return staged.lines[int(address[1])]
    return (staged.solved if address == SOLUTION else staged.revealed) or staged.arrival


def _spelled(settings: Settings) -> Changes:
    """Left out of the file, an unset value would give way to the lesson's base, so it is `false`."""
    values = msgspec.json.decode(msgspec.json.encode(settings.spelled()))
    return {key: False if value is None else value for key, value in values.items()}


def _settings(scene: Scene) -> dict[str, Changes]:
    """By group or topic. The controls are chosen apart from the picture."""
    groups = {name: _spelled(scene.group(name)) for name in (*GROUPS, *TOPIC_SETTINGS)}
    del groups["view"]["controls"]
    return groups


def _pins(scene: Scene) -> list[Changes]:
    return list(msgspec.json.decode(msgspec.json.encode(scene.setup["pins"])))


def _selected(stage: Stage) -> tuple[int, ...]:
    return tuple(stage.selection.tolist()) if len(stage.selection) <= _MOST_SELECTED_ROWS else ()


def _same_table(one: Dataset, other: Dataset) -> bool:
    if one.names != other.names or not np.array_equal(one.rows(), other.rows()):
        return False
    return all(
        a is b or (list(a.labels) == list(b.labels) and np.array_equal(a.values, b.values, equal_nan=True))
        for a, b in zip(one.columns, other.columns, strict=True)
    )


def _same_scene(one: Scene, other: Scene) -> bool:
    return _settings(one) == _settings(other) and one.pins == other.pins and _same_table(one.data, other.data)


def _table_name(tables: dict[str, Dataset], data: Dataset) -> str:
    """The name that the lesson already has for this table, or else a free one."""
    for name, table in tables.items():
        if table.columns is data.columns and table.removed is data.removed:
            return name
    names = (f"tables/{number}" for number in itertools.count())
    return next(name for name in names if name not in tables)


def _with_patch(lesson: Lesson, place: int, address: Address, keys: dict[str, Any]) -> Lesson:
    step = lesson.steps[place]
    patch = msgspec.structs.replace(value_at(step, address) or Patch(), **keys)
    return with_step(lesson, place, with_value(step, address, patch))


def with_view(lesson: Lesson, place: int, stage: Stage, address: Address = ()) -> Lesson:
    """The patch at `address` spells out this very scene, table and all. Its words and controls stay."""
    scene = stage.scene
    old = value_at(lesson.steps[place], address) or Patch()
    name = _table_name(lesson.tables, scene.data)
    # How the teacher's file was read is no concern of the class.
    tables = lesson.tables | {name: replace(scene.data, notes=())}
    settings = _settings(scene)
    if "controls" in old.view:
        settings["view"]["controls"] = old.view["controls"]
    whole = Patch(
        data=name,
        topics={topic: settings[topic] for topic, _settings in scene.topics},
        pins=_pins(scene),
        step=stage.step,
        select=_selected(stage),
        play=old.play,
    )
    keys = msgspec.structs.asdict(whole) | {group: settings[group] for group in GROUPS}
    return _with_patch(replace(lesson, tables=tables), place, address, keys)


def _changed_keys(patch: Patch, before: Stage, after: Stage) -> dict[str, Any]:
    """The keys of a patch that showed `before`, with the settings in which `after` differs."""
    old, new = _settings(before.scene), _settings(after.scene)
    changes = {
        name: {key: value for key, value in group.items() if value != old[name][key]}
        for name, group in new.items()
    }
    keys: dict[str, Any] = {group: patch.value(group) | changes[group] for group in GROUPS}
    keys["topics"] = patch.topics | {
        topic: patch.topics.get(topic, {}) | changes[topic] for topic in TOPIC_SETTINGS if changes[topic]
    }
    for key, (group, setting) in _WORKED_OUT.items():
        if setting in changes[group]:
            keys[key] = Patch().value(key)
    if before.scene.pins != after.scene.pins:
        keys["pins"] = _pins(after.scene)
    if before.step != after.step:
        keys["step"] = after.step
    if _selected(before) != _selected(after):
        keys["select"] = _selected(after)
    return keys


def with_changes(lesson: Lesson, place: int, stage: Stage, address: Address = ()) -> Lesson:
    """Like `with_view`, but where that gives the same scene it writes only the settings that differ.

    So a step still follows its lesson's base, its problem's numbers and the user's table.
    """
    patch = value_at(lesson.steps[place], address) or Patch()
    try:
        before = stage_of(stage_draft(lesson, place), address)
        changed = _with_patch(lesson, place, address, _changed_keys(patch, before, stage))
        if _same_scene(stage_of(stage_draft(changed, place), address).scene, stage.scene):
            return changed
    except InputError:
        pass  # the changes make no sense on the step's old table
    return with_view(lesson, place, stage, address)


@cache
def ready_problems() -> tuple[Step, ...]:
    """The steps of assets/problems.toml, each made to show the same whatever a lesson's base."""
    lesson = read_lesson(ASSETS / "problems.toml")
    usual = {"model": {}, "descent": _spelled(Descent()), "matrices": _spelled(Matrices())}
    usual["view"] = _spelled(View(controls=()))

    def standing_alone(step: Step) -> Step:
        groups = {name: each | lesson.base.value(name) | step.value(name) for name, each in usual.items()}
        return step.but(**groups)

    return tuple(map(standing_alone, lesson.steps))

"""A lesson is data: each step is some words and a patch to a scene. docs/teaching.md lists the keys."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from msgspec import field as fresh

from ml_explorer.common.text import InputError, language
from ml_explorer.model.core.defaults import checked_names, default_features
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.lessons import facts
from ml_explorer.model.pca.component_features import with_component_features
from ml_explorer.model.pca.pair import pair
from ml_explorer.model.regression.check import with_student_run
from ml_explorer.model.regression.edits import change_model, set_start
from ml_explorer.model.regression.fit import bowl, objective
from ml_explorer.model.regression.predicting import inputs_for
from ml_explorer.model.regression.runs import run
from ml_explorer.model.settings.base import Finite, Index, Settings, converted
from ml_explorer.model.settings.check import StudentRun
from ml_explorer.model.topics import checked_scene

Text = str | dict[str, str]  # one text, or one for each language
Changes = dict[str, Any]
_GROUPS = ("model", "descent", "pca", "matrices", "view", "check")


def words(text: Text) -> str:
    return (
        text
        if isinstance(text, str)
        else text.get(language()) or text.get("en") or next(iter(text.values()), "")
    )


class Move(Settings, frozen=True):
    rows: tuple[Index, ...]
    by: dict[str, Finite]


class Patch(Settings, frozen=True, omit_defaults=True):
    data: str = ""  # a sample's name, or a table inside the lesson file
    fallback_data: str = ""  # like `data`, but it gives way to the user's table
    recipe: Changes = fresh(default_factory=dict)
    model: Changes = fresh(default_factory=dict)
    descent: Changes = fresh(default_factory=dict)
    pca: Changes = fresh(default_factory=dict)
    matrices: Changes = fresh(default_factory=dict)
    view: Changes = fresh(default_factory=dict)
    check: Changes = fresh(default_factory=dict)
    topics: dict[str, Changes] = fresh(default_factory=dict)  # the settings of any other topic, by its name
    pins: list[Changes] | None = None
    moves: tuple[Move, ...] = ()
    # These suit any table.
    all_features: bool = False
    component_features: bool = False  # the first K components become the features
    alpha_share: Annotated[float, Meta(gt=0, le=1000)] | None = None  # α as a share of its limit
    start_offset: tuple[Finite, ...] | None = None  # from the minimum, in units that raise J by y's variance
    axis_offset: Annotated[float, Meta(ge=-180, le=180)] | None = None  # u's degrees from the best axis
    example_run: str = ""  # the variant whose path stands in for a student's
    # View state.
    step: Index | None = None
    select: tuple[Index, ...] | None = None
    play: bool = False


class Task(Settings, frozen=True):
    text: Text
    goal: Annotated[tuple[str, ...], Meta(min_length=1)]
    done: Text = ""
    solution: Patch | None = None


class Question(Settings, frozen=True):
    text: Text
    choices: Annotated[tuple[Text, ...], Meta(min_length=2, max_length=4)]
    answer: Annotated[int, Meta(ge=1)]  # counted from 1
    explain: Text = ""
    reveal: Patch = Patch()
    claims: tuple[str, ...] = ()  # what holds once it is revealed


class Step(Patch, frozen=True):
    title: Text = ""
    text: Text = ""
    formula: Annotated[str, Meta(max_length=600)] = ""
    code: str = ""  # shown as it is
    point: str = ""  # a control, a panel or "panel:landmark"
    claims: tuple[str, ...] = ()  # what the text asserts about the scene
    task: Task | None = None
    question: Question | None = None

    def texts(self) -> Iterator[tuple[str, Text]]:
        """With their keys."""
        yield from (("title", self.title), ("text", self.text))
        if self.task:
            yield from (("task.text", self.task.text), ("task.done", self.task.done))
        if self.question:
            yield from (("question.text", self.question.text), ("question.explain", self.question.explain))
            yield from (("question.choices", choice) for choice in self.question.choices)

    def conditions(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        yield "claims", self.claims
        yield "task.goal", self.task.goal if self.task else ()
        yield "question.claims", self.question.claims if self.question else ()

    def fact_names(self) -> set[str]:
        quoted = {name for _key, text in self.texts() for name in facts.names_in_text(words(text))}
        return quoted.union(*(facts.names_in_conditions(each) for _key, each in self.conditions()))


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


def _example_run(scene: Scene, variant: str) -> Scene:
    path = run(solve(scene.but(descent={"variant": variant, "stop": "never"})))
    thetas = path.thetas[:200]
    history = StudentRun(
        tuple(map(tuple, thetas.tolist())), tuple(map(tuple, (1e-9 * np.abs(thetas)).tolist())), example=True
    )
    return with_student_run(scene.but(descent={"alpha": path.alpha}), history).but(view=scene.view)


@contextmanager
def _naming(key: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError("“{key}”: {why}", key=key, why=error) from None


def _with_inputs(scene: Scene, group: str, changes: Changes) -> Changes:
    """`view.predict_for` has labels and untransformed values, from which `view.predict` follows."""
    if group != "view" or "predict_for" not in changes:
        return changes
    others = dict(changes)
    answers = converted(others.pop("predict_for"), list[Finite | str])
    return others | {"predict": inputs_for(scene, answers)}


def patched(scene: Scene, patch: Patch, table: Callable[[Scene, Patch], Scene]) -> Scene:
    """`table` applies the patch's `data` and `recipe`."""
    with _naming("data, recipe"):
        scene = table(scene, patch)
    for group, changes in ({group: getattr(patch, group) for group in _GROUPS} | patch.topics).items():
        if changes:
            with _naming(group):
                scene = checked_scene(scene.with_setup({group: _with_inputs(scene, group, changes)}))
    if patch.pins is not None:
        scene = scene.with_setup({"pins": patch.pins})
    for move in patch.moves:
        rows = np.intersect1d(np.array(move.rows, np.intp), scene.data.rows())
        with _naming("moves"):
            by = {checked_names(scene.data, [name])[0]: step for name, step in move.by.items()}
        scene = scene.but(data=scene.data.moved(rows, by))
    if patch.all_features:
        features = default_features(scene.data, scene.model.target)
        scene = change_model(scene, features=features).but(view=scene.view)  # keeps `view.predict`
    if patch.component_features:
        scene = with_component_features(scene)
    if patch.start_offset is not None:
        surface = bowl(solve(scene))
        offset = np.append(patch.start_offset, np.zeros(len(surface.best)))[: len(surface.best)]
        with np.errstate(all="ignore"):
            scene = set_start(
                scene,
                objective(solve(scene)).best
                + np.nan_to_num(
                    offset * np.sqrt(2 * surface.variation / surface.axis_curvatures), posinf=0, neginf=0
                ),
            )
    if patch.axis_offset is not None:
        angle = (pair(solve(scene)).best_angle + patch.axis_offset) % 360
        scene = scene.but(pca={"angle": angle, "snap": False})
    if patch.alpha_share is not None:
        solution = solve(scene)
        limit = run(solution).limit if run(solution).limit < np.inf else bowl(solution).alpha_limit
        alpha = float(f"{patch.alpha_share * limit:.3g}")
        scene = scene.but(descent=scene.descent.patched({"alpha": alpha}))
    return _example_run(scene, patch.example_run) if patch.example_run else scene

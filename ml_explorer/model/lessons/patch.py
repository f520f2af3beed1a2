"""A patch: the changes that turn one scene into another, as a lesson file spells them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from msgspec import field as fresh

from ml_explorer.common.text import InputError
from ml_explorer.model.core.defaults import checked_names, default_features
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import solve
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

Changes = dict[str, Any]
_GROUPS = ("model", "descent", "pca", "matrices", "view", "check")


class Move(Settings, frozen=True):
    """Shifts some rows, by an amount for each named column."""

    rows: tuple[Index, ...]
    by: dict[str, Finite]


class Patch(Settings, frozen=True, omit_defaults=True):
    """Whatever it leaves out stays as it was. docs/lesson-format.md explains each key."""

    data: str = ""  # a sample's name, or a table inside the lesson file
    fallback_data: str = ""  # like `data`, but it gives way to the user's table
    table: dict[str, list[Finite | str]] = fresh(default_factory=dict)  # a few numbers, by column
    rows: tuple[Index, ...] = ()  # only these rows of the table are kept
    columns: tuple[str, ...] = ()  # and only these columns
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

    @property
    def chooses_data(self) -> bool:
        """Whether it would make no sense on the user's table."""
        return any(
            (self.data, self.table, self.rows, self.columns, self.recipe, self.moves, self.component_features)
        )

    @property
    def is_empty(self) -> bool:
        nothing = Patch()
        return all(self.value(key) == nothing.value(key) for key in Patch.key_names())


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


def _with_settings(scene: Scene, patch: Patch) -> Scene:
    groups = {group: patch.value(group) for group in _GROUPS} | patch.topics
    for group, changes in groups.items():
        if changes:
            with _naming(group):
                scene = checked_scene(scene.with_setup({group: _with_inputs(scene, group, changes)}))
    if patch.pins is not None:
        scene = scene.with_setup({"pins": patch.pins})
    return scene


def _with_move(scene: Scene, move: Move) -> Scene:
    rows = np.intersect1d(np.array(move.rows, np.intp), scene.data.rows())
    with _naming("moves"):
        by = {checked_names(scene.data, [name])[0]: step for name, step in move.by.items()}
    return scene.but(data=scene.data.moved(rows, by))


def _with_start_offset(scene: Scene, offsets: tuple[float, ...]) -> Scene:
    solution = solve(scene)
    surface = bowl(solution)
    count = len(surface.best)
    padded = np.append(offsets, np.zeros(count))[:count]
    with np.errstate(all="ignore"):
        units = np.sqrt(2 * surface.variation / surface.axis_curvatures)
        shift = np.nan_to_num(padded * units, posinf=0, neginf=0)  # a flat direction has no such unit
        return set_start(scene, objective(solution).best + shift)


def _with_alpha_share(scene: Scene, share: float) -> Scene:
    solution = solve(scene)
    limit = run(solution).limit
    if not limit < np.inf:
        limit = bowl(solution).alpha_limit
    alpha = float(f"{share * limit:.3g}")
    return scene.but(descent=scene.descent.patched({"alpha": alpha}))


def patched(scene: Scene, patch: Patch, table: Callable[[Scene, Patch], Scene]) -> Scene:
    """`table` applies the keys that choose the data, since only `files` can read a sample."""
    with _naming("data, recipe"):
        scene = table(scene, patch)
    scene = _with_settings(scene, patch)
    for move in patch.moves:
        scene = _with_move(scene, move)
    if patch.all_features:
        features = default_features(scene.data, scene.model.target)
        scene = change_model(scene, features=features).but(view=scene.view)  # keeps `view.predict`
    if patch.component_features:
        scene = with_component_features(scene)
    if patch.start_offset is not None:
        scene = _with_start_offset(scene, patch.start_offset)
    if patch.axis_offset is not None:
        angle = (pair(solve(scene)).best_angle + patch.axis_offset) % 360
        scene = scene.but(pca={"angle": angle, "snap": False})
    if patch.alpha_share is not None:
        scene = _with_alpha_share(scene, patch.alpha_share)
    if patch.example_run:
        scene = _example_run(scene, patch.example_run)
    return scene

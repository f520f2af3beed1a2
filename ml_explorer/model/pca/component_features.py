"""Making the first K components the regression's features."""

import re
from dataclasses import replace

import numpy as np

from ml_explorer.common import limits
from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError
from ml_explorer.model.core.defaults import default_features
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.pca.components import component_name, components, kept_count, pca_columns
from ml_explorer.model.regression.edits import change_model
from ml_explorer.model.regression.fit import split_rows
from ml_explorer.model.settings.view import View


def _score_column(data: Dataset, place: int, scores: Floats) -> Column:
    """Under a name that overwrites nothing; the same scores made earlier are used again."""
    name, attempt = component_name(place), 1
    while name in data:
        if np.array_equal(data[name], scores, equal_nan=True):
            return data.column(name)
        attempt += 1
        name = f"{component_name(place)} ({attempt})"
    return Column.of(name, np.ascontiguousarray(scores))


def all_features(scene: Scene) -> tuple[str, ...]:
    """Without the scores made from the PCA's columns, which would only repeat those."""
    names, sources = default_features(scene.data, scene.model.target), scene.pca.columns
    return tuple(
        n for n in names if not (sources and n not in sources and re.fullmatch(r"PC\d+( \(\d+\))?", n))
    )


def with_component_features(scene: Scene) -> Scene:
    """Reads every row. This PCA sees neither the target nor held-out rows, or it would give them away."""
    data, names = scene.data, pca_columns(solve(scene))
    inputs = tuple(name for name in names if name != scene.model.target)
    if not inputs:
        raise InputError("PCA has no column other than the regression's target.")
    model = scene.model
    held_out = split_rows(data, (*inputs, model.target), model.holdout, model.seed, None).held_out
    seen = data if held_out is None else data.without_rows(np.flatnonzero(held_out))
    solution = solve(scene.but(data=seen, pca={"columns": inputs, "flipped": ()}))
    count = kept_count(solution)
    limits.check_table_size(data.size, len(data.columns) + count)
    with np.errstate(all="ignore"):
        scores = components(solution).scores(data.parts(inputs), slice(count))
    scores[~np.isfinite(scores)] = np.nan
    made = [_score_column(data, place, scores[:, place]) for place in range(count)]
    scene = scene.but(
        data=replace(data.with_columns(*made), recipe=None),  # its recipe would not make the new columns
        pca={"columns": inputs, "flipped": ()},  # so that the PC1 on show is the PC1 in use
        view={"x": ""},
    )
    if scene.view.controls is None:  # a lesson has chosen its own panels
        scene = scene.but(view={"workspace": "regression", "panels": View().panels})
    return change_model(scene, features=tuple(column.name for column in made), products=(), degree=1)

"""The Python interface. It goes through the same `solve` as the window."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ml_explorer.common import limits
from ml_explorer.common.arrays import Floats
from ml_explorer.common.notation import NOTATIONS, using_notation
from ml_explorer.common.text import InputError, check_among
from ml_explorer.files import tables
from ml_explorer.files.inputs import input_rows, one_input_row
from ml_explorer.maths.optimisers import OPTIMISERS
from ml_explorer.model.clustering.result import ClusterResult, cluster_result
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset, name_key
from ml_explorer.model.pca.components import kept_count
from ml_explorer.model.regression.check import diagnosis, with_student_run
from ml_explorer.model.regression.options import Names, names_in, plain, with_options
from ml_explorer.model.regression.uncertainty import Intervals, intervals_at
from ml_explorer.model.results.pca import PcaResult, pca_result
from ml_explorer.model.results.regression import FitResult
from ml_explorer.model.topics import TOPICS

_MOST_LOOPED_ITERATIONS = 10_000


class Fit(FitResult):
    """What `fit` returns: the figures of `fit --json` as attributes, and predictions."""

    _notation: str | None = None

    @cached_property
    def notices(self) -> list[str]:
        with using_notation(self._notation):
            return super().notices

    def predict(self, inputs: Any) -> Floats:
        """For rows of the features: an array or one row; or a mapping, frame or file with their names.

        A category takes its label, and a transformed feature the value before the transform.
        """
        if self.hypothesis is None:
            raise InputError("Descent diverged, so there is no θ to predict with.")
        return self.hypothesis(input_rows(inputs, self.solution.scene))

    def predict_intervals(self, inputs: Any) -> Intervals:
        """The 95 % intervals around `predict(inputs)`: `mean` for the line, `prediction` for a new point."""
        if not self.at_minimum:
            raise InputError("No intervals or p-values: descent has not reached the minimum.")
        return intervals_at(self.solution, input_rows(inputs, self.solution.scene))


def _target_column(y: Any, rows: int, options: tables.ImportOptions) -> Column:
    """`y` is a vector, or a table of one column."""
    if not _has_column_names(y) and np.ndim(y) == 1:
        y = {getattr(y, "name", None) or "y": y}
    table = tables.from_memory(y, options=tables.ImportOptions(missing=options.missing))
    if len(table.columns) != 1 or table.size != rows:
        raise InputError("y must be one column with a value for each of X's {rows:,} rows.", rows=rows)
    return table.columns[0]


def _has_column_names(table: Any) -> bool:
    return isinstance(table, Mapping) or hasattr(table, "columns")


def _is_path(data: Any) -> bool:
    return isinstance(data, str | os.PathLike)


def _with_target(data: Dataset, target: Column, named: bool) -> Dataset:
    """With `target` as its last column. `named` says whether the user gave the others their names."""
    columns = list(data.columns)
    if not named:  # the reader took the last column of a bare array for y
        columns[-1] = columns[-1].but(name=f"x{len(columns)}")
    taken = {name_key(column.name) for column in columns}
    name = target.name
    while name_key(name) in taken:
        name += "′"
    return replace(data, columns=(*columns, target.but(name=name, identifier=False)))


def source_of(data: Any, y: Any = None, **reading: Any) -> Scene | Dataset:
    """A saved scene stays a scene; everything else becomes a dataset."""
    options = tables.ImportOptions().patched(plain(reading)) if reading else tables.ImportOptions()
    if _is_path(data):
        from ml_explorer.files.opening import read_file

        source = read_file(Path(data), options)
    elif isinstance(data, Dataset | Scene):
        source = data
    else:
        source = tables.from_memory(data, options=options)
    if y is None:
        return source
    table = source.data if isinstance(source, Scene) else source
    target = _target_column(y, table.size, options)
    return _with_target(table, target, named=_is_path(data) or _has_column_names(data))


def _scene(data: Any, y: Any, options: dict[str, Any]) -> Scene:
    """Takes the options for reading a table out of `options`, and puts the target in if `y` is given."""
    reading = {key: options.pop(key) for key in tables.ImportOptions.__struct_fields__ if key in options}
    source = source_of(data, y, **reading)
    if isinstance(source, Scene):
        return source
    if y is not None:
        options["target"] = source.names[-1]
    return Scene(source)


def load(source: Any, **reading: Any) -> Dataset:
    """A table from a path, a 2-D array, a mapping of names to columns, or a pandas or polars frame.

    Files take `encoding`, `separator`, `decimal`, `header_row`, `date_order`, `sheet`, `keep_values`,
    `skip_lines` and `keep_lines`. Any source takes `missing`.
    """
    found = source_of(source, **reading)
    if isinstance(found, Scene):
        return found.data
    if _is_path(source) or isinstance(source, Dataset):
        return found
    return found.compacted()  # so that it shares no array that the caller may change


def with_history(scene: Scene, history: Any) -> Scene:
    """Showing the user's own run, from a path or an array, beside the right one."""
    from ml_explorer.files.theta_history import history_from

    return with_student_run(scene, history_from(history))


def _most_iterations(scene: Scene) -> int:
    """A run that has to make every step may never settle, so it gets fewer."""
    optimiser = OPTIMISERS[scene.descent.variant]
    skips_steps = scene.model.loss == "squared" and optimiser.shortcut and not optimiser.random
    return limits.ITERATIONS if skips_steps else _MOST_LOOPED_ITERATIONS


def topic_scene(topic: str, data: Any, **options: Any) -> Scene:
    """`options` are those for reading a table, and the topic's own settings."""
    scene = _scene(data, None, options).but(view={"workspace": topic})
    command = TOPICS[topic].command
    if command and command.configured:
        return command.configured(scene, plain(options))
    return scene.but(**{topic: plain(options)}) if options else scene


def fit(
    data: Any,
    y: Any = None,
    *,
    method: str = "normal",
    predict: Any = None,
    history: Any = None,
    notation: str | None = None,
    **options: Any,
) -> Fit:
    """Fits `data`'s target column, or `y` against `data`'s columns.

    Model: `target`, `features`, `degree`, `products`, `intercept`, `ridge`, `scaling`, `holdout`, `seed`,
    `loss`, `delta`, `positive`. With `loss="logistic"` a prediction is a probability.
    With `method="descent"`: `alpha`, `iterations`, `variant`, `momentum`, `batch_size`, `start`.
    `history` is the θ or J of your own descent; the verdict on it is in `check`, and in words in `notices`.
    `notation` is "theta", "wb" or "beta": the symbols in `notices`.
    """
    check_among([notation or "theta"], NOTATIONS)
    if method not in ("normal", "descent"):
        raise InputError("The method is “normal” or “descent”, not “{method}”.", method=method)
    scene = _scene(data, y, options)
    is_saved_scene = bool(scene.model.target)  # it has its own number of iterations
    until_converged = not is_saved_scene and options.get("iterations") is None
    scene = with_options(scene, **options)
    if not scene.view.path:
        scene = scene.but(view={"path": True})
    if until_converged:
        stop = options.get("stop", "exact")
        scene = scene.but(descent={"iterations": _most_iterations(scene), "stop": stop})
    if predict is not None:
        scene = scene.but(view={"predict": one_input_row(predict, scene)})
    if history is not None:
        from ml_explorer.files.theta_history import history_from

        scene = scene.but(check=history_from(history))
    solution = solve(scene)
    if history is not None:
        diagnosis(solution)  # raises if the run cannot be checked
    with using_notation(notation):
        result = Fit(solution, method)
    result._notation = notation
    return result


def pca(
    data: Any,
    *,
    columns: Names | None = None,
    components: int | None = None,
    variance: float | None = None,
    standardize: bool | None = None,
    **reading: Any,
) -> PcaResult:
    """All principal components, the first `components`, or enough to explain the share `variance`."""
    if components is not None and variance is not None:
        raise InputError("Give either the number of components or a share of the variance, not both.")
    source = source_of(data, **reading)
    scene = source if isinstance(source, Scene) else Scene(source)
    chosen = None if columns is None else names_in(scene, columns)
    given = {"columns": chosen, "components": components, "standardize": standardize, "variance": variance}
    settings = scene.pca.patched(plain(given))
    settings = settings.but(variance=variance)  # even None: a saved scene's share does not carry over
    solution = solve(scene.but(pca=settings))
    return pca_result(solution, components if variance is None else kept_count(solution))


def cluster(
    data: Any,
    clusters: int | None = None,
    *,
    columns: Names | None = None,
    standardize: bool | None = None,
    seed: int | None = None,
    start: Any = None,
    **reading: Any,
) -> ClusterResult:
    """k-means, from a seeded k-means++ start or from `start`: (K, columns), in the data's units."""
    given = {"clusters": clusters, "columns": columns, "standardize": standardize, "seed": seed}
    return cluster_result(solve(topic_scene("clustering", data, **given, start=start, **reading)))


def explore(
    data: Any = None,
    y: Any = None,
    *,
    history: Any = None,
    block: bool | None = None,
    notation: str | None = None,
    **options: Any,
) -> Any:
    """Opens the window and returns it. It blocks until closed, except in IPython or with `block=False`.

    `history` is the θ history of your own descent, one row a step, to be checked. Other options are `fit`'s.
    `notation` holds for this window only; without it the window has the one chosen in its View menu.
    """
    from ml_explorer.model.core.defaults import demo_scene
    from ml_explorer.ui.launch import check_platform

    check_among([notation or "theta"], NOTATIONS)
    scene = demo_scene() if data is None else _scene(data, y, options)
    if not scene.model.target:
        # The window outlives the call, so it must not share arrays that the caller may change.
        scene = new_scene(scene.data if _is_path(data) else scene.data.compacted())
    scene = with_options(scene, **options)
    if history is not None:
        scene = with_history(scene, history)
    check_platform()
    from ml_explorer.ui.shell.app import open_window

    return open_window(scene, block, Path(data) if _is_path(data) else None, notation)

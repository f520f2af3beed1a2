"""Sentences on the columns that the defaults leave out, and on the rows that gaps cost."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Mask
from ml_explorer.common.text import Message, _, later, listed
from ml_explorer.model.core.defaults import default_features, numeric_names
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset

_MOST_NAMED = 500
_REASONS = {
    "text": later("{names} (text)"),
    "date": later("{names} (dates)"),
    "time": later("{names} (times)"),
    "identifier": later("{names} (row identifiers)"),
    "number": later("{names} (too many gaps)"),
}


def _reason(column: Column) -> str:
    return _REASONS["identifier" if column.identifier else column.kind]


def _left_out(data: Dataset, used: Collection[str]) -> list[Message]:
    used = {*used, *map(data.source_name, data.cellwise_in_use(used))}
    groups: dict[str, list[str]] = {}
    for column in data.columns:
        if column.name not in used:
            groups.setdefault(_reason(column), []).append(column.name)
    if not groups or data.credit:  # our own tables hold no surprises
        return []
    parts = [_(reason).format(names=listed(names, _MOST_NAMED)) for reason, names in groups.items()]
    return [Message("Columns left out by default: {columns}.", columns=_("; ").join(parts))]


def left_out_of_fit(scene: Scene) -> list[Message]:
    """Nothing once the user has chosen other features."""
    model = scene.model
    if model.features != default_features(scene.data, model.target):
        return []
    return _left_out(scene.data, {model.target, *model.inputs})


def left_out_of_pca(scene: Scene) -> list[Message]:
    return [] if scene.pca.columns else _left_out(scene.data, set(numeric_names(scene.data)))


def left_out_of_window(scene: Scene) -> list[Message]:
    """The window starts on only one of the default features, and offers the others."""
    if scene.view.workspace != "regression":
        return left_out_of_pca(scene) if scene.view.workspace in ("pca", "clustering") else []
    model = scene.model
    return _left_out(scene.data, {model.target, *model.inputs, *default_features(scene.data, model.target)})


@dataclass(frozen=True)
class _Loss:
    """Rows that are left out for one reason, and the columns to blame, worst first."""

    count: int
    names: list[str]


def _loss(data: Dataset, names: Iterable[str], rows: Mask | None) -> _Loss:
    """Of these rows, those with a gap in one of the columns."""
    gaps = {column.name: ~np.isfinite(column.values) for column in map(data.column, names) if column.has_gaps}
    if rows is not None:
        gaps = {name: missing & rows for name, missing in gaps.items()}
    counts = {name: np.count_nonzero(missing) for name, missing in gaps.items() if missing.any()}
    lost = int(np.count_nonzero(np.logical_or.reduce(list(gaps.values()))))
    return _Loss(lost, sorted(counts, key=counts.__getitem__, reverse=True))


def on_lesson_data(scene: Scene) -> bool:
    """Whether a lesson is showing a table of its own, whose gaps and quirks are not the user's to mend.

    That is a sample, generated data, or the few numbers written in a step, which have no name.
    """
    data = scene.data
    return scene.view.in_lesson and bool(data.sample or data.recipe or not data.name)


def rows_left_out(data: Dataset, names: Collection[str], for_gaps: str) -> list[Message]:
    """How many rows these columns cost. `for_gaps` is the sentence for missing values."""
    sources = set(map(data.source_name, names))
    in_order = [name for name in data.names if name in sources]
    losses = {
        for_gaps: _loss(data, in_order, data.complete()),
        later("Rows left out where {names} is undefined: {count:,}."): _loss(
            data, names, data.complete(sources)
        ),
    }
    return [
        Message(text, count=loss.count, names=listed(loss.names))
        for text, loss in losses.items()
        if loss.count
    ]

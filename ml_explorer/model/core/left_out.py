"""Sentences on the columns that the defaults leave out, and on the rows that gaps cost."""

from collections.abc import Collection, Iterable

import numpy as np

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
        return left_out_of_pca(scene) if scene.view.workspace == "pca" else []
    model = scene.model
    return _left_out(scene.data, {model.target, *model.inputs, *default_features(scene.data, model.target)})


def columns_with_gaps(data: Dataset, names: Iterable[str]) -> list[str]:
    """Those of these columns that cost rows. The one that costs most comes first."""
    live = data.complete()
    gaps = {}
    for column in map(data.column, names):
        if column.has_gaps:
            missing = ~np.isfinite(column.values)
            gaps[column.name] = np.count_nonzero(missing if live is None else missing & live)
    return sorted((name for name in gaps if gaps[name]), key=gaps.__getitem__, reverse=True)

"""Which columns are used when the user has not said."""

from collections.abc import Iterable

import numpy as np

from ml_explorer.common.arrays import spread
from ml_explorer.common.text import InputError
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.data.generators import generate, usual_recipe
from ml_explorer.model.settings.components import Pca
from ml_explorer.model.settings.regression import Model

_MOST_GROUPS_TO_COLOUR = 10


def numeric_names(data: Dataset) -> tuple[str, ...]:
    return tuple(c.name for c in data.columns if c.kind == "number" and not c.identifier)


def selectable_names(data: Dataset) -> tuple[str, ...]:
    return tuple(c.name for c in data.columns if c.kind != "text")


def checked_names(data: Dataset, names: Iterable[str]) -> tuple[str, ...]:
    """The table's own spelling of each name, once; they must hold numbers or dates."""
    columns = [data.column(name) for name in names]
    for column in columns:
        if column.kind == "text":
            raise InputError("The column “{name}” holds text, not numbers.", name=column.name)
    return tuple(dict.fromkeys(column.name for column in columns))


def default_target(data: Dataset) -> str:
    names = numeric_names(data) or selectable_names(data)
    if not names:
        raise InputError("The table has no numeric column.")
    return names[-1]


def default_features(data: Dataset, target: str) -> tuple[str, ...]:
    numbers = tuple(name for name in numeric_names(data) if name != target)
    return numbers or tuple(c.name for c in data.columns if c.kind == "date" and c.name != target)[:1]


def most_correlated(data: Dataset, names: tuple[str, ...], target: str) -> str:
    cells = data.take((*names, target), spread(data.size, max(1000, 1_000_000 // len(names))))
    present = np.isfinite(cells[:, :-1]) & np.isfinite(cells[:, -1:])
    counts = present.sum(axis=0)
    with np.errstate(all="ignore"):
        x, y = (np.where(present, side, 0) for side in (cells[:, :-1], cells[:, -1:]))
        x, y = (np.where(present, side - side.sum(axis=0) / counts, 0) for side in (x, y))
        x, y = (side / np.abs(side).max(axis=0, initial=0) for side in (x, y))
        strength = (x * y).sum(axis=0) ** 2 / (x * x).sum(axis=0) / (y * y).sum(axis=0)
    return names[int(np.nan_to_num(strength * (counts > 2), nan=-1).argmax())]


def new_scene(data: Dataset) -> Scene:
    """What the window opens on."""
    target = default_target(data)
    features = default_features(data, target)
    groups = [
        c.name for c in data.columns if 1 < len(c.labels) <= min(_MOST_GROUPS_TO_COLOUR, len(data) // 2)
    ]
    return Scene(
        data,
        Model(target, (most_correlated(data, features, target),) if features else ()),
        pca=Pca(colour=groups[0] if groups else "", standardize=data.image_shape is None),
    )


def empty_scene() -> Scene:
    return new_scene(Dataset((Column.of("x", np.empty(0)), Column.of("y", np.empty(0)))))


def demo_scene() -> Scene:
    return new_scene(generate(usual_recipe("city-profit")))

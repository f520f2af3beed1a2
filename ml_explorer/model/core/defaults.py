"""Which columns are used when the user has not said."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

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
# Controls ask for the defaults on every frame, and the answer takes a pass over the columns or the rows.
_FULL_COLUMNS: WeakKeyDictionary[Dataset, dict[str | None, tuple[str, ...]]] = WeakKeyDictionary()


def _measures(data: Dataset) -> list[Column]:
    return [column for column in data.columns if column.kind == "number" and not column.identifier]


def _full_columns(data: Dataset, target: str | None) -> tuple[str, ...]:
    """The columns of numbers beside the target, less those whose gaps would cost half of the usable rows."""
    known = _FULL_COLUMNS.setdefault(data, {})
    if target not in known:
        columns = [column for column in _measures(data) if column.name != target]
        if any(column.has_gaps for column in columns):
            known[target] = _without_sparse(data, columns, target)
        else:
            known[target] = tuple(column.name for column in columns)
    return known[target]


def _without_sparse(data: Dataset, columns: list[Column], target: str | None) -> tuple[str, ...]:
    """A row is usable if it has two numbers, one of them the target if there is one."""
    rows = data.complete([] if target is None else [target])
    present = np.array([np.isfinite(column.values) for column in columns])
    usable = present.sum(axis=0) >= (2 if target is None else 1)
    present &= usable if rows is None else usable & rows
    needed = np.count_nonzero(present.any(axis=0)) / 2
    fullest, *others = np.argsort(-present.sum(axis=1), kind="stable").tolist()
    kept = [fullest]
    complete = present[fullest]
    for place in others:
        if np.count_nonzero(complete & present[place]) >= needed:
            kept.append(place)
            complete = complete & present[place]
    return tuple(columns[place].name for place in sorted(kept))


def numeric_names(data: Dataset) -> tuple[str, ...]:
    """The default columns of PCA."""
    return _full_columns(data, None)


def pca_names(scene: Scene) -> tuple[str, ...]:
    """The columns that PCA and k-means work on."""
    return scene.pca.columns or numeric_names(scene.data)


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
    """The last column of numbers that is at least half filled; or times that follow the only such column."""
    measures = _measures(data)
    if len(measures) == 1:
        measures = [column for column in data.columns if column is measures[0] or column.kind == "time"]
    if len(measures) > 2 and measures[-1].has_gaps:
        counts = [len(data.rows([column.name])) for column in measures]
        full = [column for column, count in zip(measures, counts, strict=True) if 2 * count >= max(counts)]
        measures = full if len(full) > 1 else measures
    names = [column.name for column in measures] or selectable_names(data)
    if not names:
        raise InputError("The table has no numeric column.")
    return names[-1]


def default_features(data: Dataset, target: str) -> tuple[str, ...]:
    """The other columns of numbers; failing those, the first of dates or times."""
    if target in data:
        target = data.source_name(target)  # price would give log(price) away
    moments = (c.name for c in data.columns if c.kind in ("date", "time") and c.name != target)
    return _full_columns(data, target) or tuple(moments)[:1]


def most_correlated(data: Dataset, names: tuple[str, ...], target: str) -> str:
    cells = data.take((*names, target), spread(data.size, max(1000, 1_000_000 // len(names))))
    present = np.isfinite(cells[:, :-1]) & np.isfinite(cells[:, -1:])
    if present.all():  # then y needs no copy for each column
        present = present[:, :1]
    counts = present.sum(axis=0)
    with np.errstate(all="ignore"):
        x, y = (np.where(present, side, 0) for side in (cells[:, :-1], cells[:, -1:]))
        x, y = (np.where(present, side - side.sum(axis=0) / counts, 0) for side in (x, y))
        x, y = (side / np.abs(side).max(axis=0, initial=0) for side in (x, y))
        strength = np.vecdot(x.T, y.T) ** 2 / np.vecdot(x.T, x.T) / np.vecdot(y.T, y.T)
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


def with_data(scene: Scene, data: Dataset) -> Scene:
    """For the same table read anew. The settings stay if its columns do."""
    before, after = ([(column.name, column.kind) for column in table.columns] for table in (scene.data, data))
    return scene.but(data=data) if before == after else new_scene(data)


def empty_scene() -> Scene:
    return new_scene(Dataset((Column.of("x", np.empty(0)), Column.of("y", np.empty(0)))))


def demo_scene() -> Scene:
    return new_scene(generate(usual_recipe("city-profit")))

"""The groups that colour the fit panel's points. Those that the model knows of also get a line each."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.data.column import Column
from ml_explorer.model.regression.row_split import Split, split
from ml_explorer.model.settings.regression import Model, indicator_name

MOST_COLOURS = 10
TRAINING, HELD_OUT, WAITING = _ROLES = range(3)  # of a row, as in `Split.groups`
Group = dict[str, str]  # a label for each of the columns that the rows are grouped by


@dataclass(frozen=True, eq=False)
class Grouping:
    groups: list[Group]
    # Each group's place and role that some plotted row has. A row in no group is in place len(groups).
    kinds: list[tuple[int, int]]
    codes: Ints  # by row number: which of the kinds it is
    in_model: bool


def colour_names(scene: Scene) -> tuple[str, ...]:
    """The column that the view names; or else as many of the categories as there are colours for."""
    if scene.view.colour in scene.data.text_names:
        return (scene.view.colour,)
    sizes: dict[str, int] = {}
    for name, levels in scene.model.levels:
        if 1 < len(levels) <= MOST_COLOURS // math.prod(sizes.values()):
            sizes[name] = len(levels)
    return tuple(sizes)


def _commonest(column: Column, rows: Ints) -> list[str]:
    """In the column's own order, so that a label has the colour that it has in the PCA panels."""
    cells = column.values[rows]
    counts = np.bincount(cells[np.isfinite(cells)].astype(np.intp))
    places = np.argsort(-counts, kind="stable")[: min(MOST_COLOURS, np.count_nonzero(counts))]
    return [column.labels[place] for place in sorted(places.tolist())]


def _grouping(scene: Scene, names: tuple[str, ...], rows: Split) -> Grouping:
    data = scene.data
    model = scene.model
    plotted = data.rows((*model.chosen, model.target))
    columns = [data.column(name) for name in names]
    labels = [_commonest(column, data.rows()) for column in columns]
    if math.prod(map(len, labels)) > MOST_COLOURS or max(len(each.labels) for each in columns) > MOST_COLOURS:
        labels = [_commonest(column, plotted) for column in columns]
    groups = [dict(zip(names, each, strict=True)) for each in itertools.product(*labels)]
    places = np.full(data.size, len(groups))
    for place, group in enumerate(groups):
        matches = [column.values == column.labels.index(group[column.name]) for column in columns]
        places[np.logical_and.reduce(matches)] = place
    keys = places * len(_ROLES) + (TRAINING if rows.groups is None else rows.groups)
    in_use = np.bincount(keys[plotted], minlength=(len(groups) + 1) * len(_ROLES)) > 0
    kinds = [divmod(key, len(_ROLES)) for key in np.flatnonzero(in_use).tolist()]
    codes = np.maximum(np.cumsum(in_use) - 1, 0)[keys]
    return Grouping(groups, kinds, codes, names[0] in model.categories)


@part
def grouping(solution: Solution) -> Grouping | None:
    scene = solution.scene
    names = colour_names(scene)
    if not names or not len(scene.data):
        return None
    rows = split(solution)
    found = solution.recall("grouping", (rows, names), lambda: _grouping(scene, names, rows))
    return found if found.kinds else None


def inputs_in_group(model: Model, inputs: Floats, group: Group) -> Floats:
    """A copy of (…, inputs) with the indicators set as they are in this group's rows."""
    inputs = inputs.copy()
    names = model.inputs
    for category, label in group.items():
        for indicator in model.inputs_of(category):
            inputs[..., names.index(indicator)] = indicator == indicator_name(category, label)
    return inputs


def group_title(scene: Scene, group: Group) -> str:
    """A label such as "yes" means nothing alone, so in a user's table each has its column's name."""
    data = scene.data
    if data.sample:
        return ", ".join(data.label_title(name, label) for name, label in group.items())
    return ", ".join(indicator_name(name, label) for name, label in group.items())

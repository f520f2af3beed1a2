"""The rows on two components, and the groups that colour them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, spread
from ml_explorer.common.numbers import short
from ml_explorer.common.text import Message, verbatim
from ml_explorer.model.core.scatter import Positions, Scatter, scatter_of
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.data.column import Column, date_text
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.data.titles import label_title
from ml_explorer.model.pca.components import pca_columns, plane_components

MOST_GROUPS = 10
_BANDS = 5
_ROWS_FOR_BANDS = 10_000  # the bands' edges come from a sample of this many
_MOST_ARROWS = 8


@part
def plane(solution: Solution) -> list[int]:
    """The components on the axes: two, or one if the data has no more."""
    across, up = solution.scene.pca.plane
    count = plane_components(solution).possible
    if across != up and max(across, up) < count:
        return [across, up]
    return list(range(min(count, 2)))


@part
def projected(solution: Solution) -> Scatter:
    """Each row's scores on the plane's components; with only one, the rows lie at height 0."""
    found = plane_components(solution)
    axes = plane(solution)

    def place(parts: list[Floats]) -> tuple[Floats, Floats]:
        scores = found.scores(parts, axes)
        return scores[:, 0], scores[:, 1] if len(axes) > 1 else 0 * scores[:, 0]

    return scatter_of(solution, "pca", pca_columns(solution), (found, axes), place)


@dataclass(frozen=True, eq=False)
class Groups:
    """The rows, divided by one column. Rows that fit no group have the code `len(titles)`."""

    column: str
    codes: Ints  # by row number
    titles: list[Message]
    banded: bool  # ranges of a number, in order, rather than classes
    rest: bool  # some rows fit no group


def _classes(data: Dataset, column: Column, values: Floats) -> tuple[Ints, list[Message]]:
    """The commonest labels, in the column's order."""
    places = values.astype(np.intp)
    counts = np.bincount(places, minlength=len(column.labels))
    common = np.sort(np.argsort(-counts, kind="stable")[: min(MOST_GROUPS, np.count_nonzero(counts))])
    codes = np.full(len(counts), len(common))
    codes[common] = np.arange(len(common))
    return codes[places], [
        label_title(data.sample, column.name, column.labels[place]) for place in common.tolist()
    ]


def _spelled(column: Column, value: float) -> str:
    return date_text(round(value)) if column.kind == "date" else short(value)


def _bands(column: Column, values: Floats) -> tuple[Ints, list[Message]]:
    """Ranges of about equal count."""
    sample = values[spread(len(values), _ROWS_FOR_BANDS)]
    edges = np.unique(np.quantile(sample, np.arange(1, _BANDS) / _BANDS, method="lower"))
    titles = [f"≤ {_spelled(column, edge)}" for edge in edges.tolist()]
    titles.append(f"> {_spelled(column, edges[-1])}")
    return np.searchsorted(edges, values), [verbatim(title) for title in titles]


def _groups(data: Dataset, column: Column) -> Groups:
    rows = data.rows()
    present = rows[np.isfinite(column.values[rows])]
    values = column.values[present]
    banded = False
    if column.kind == "text":
        found, titles = _classes(data, column, values)
    elif len(distinct := np.unique(values)) <= MOST_GROUPS:
        found = np.searchsorted(distinct, values)
        titles = [verbatim(_spelled(column, value)) for value in distinct.tolist()]
    else:
        found, titles = _bands(column, values)
        banded = True
    codes = np.full(len(column), len(titles))
    codes[present] = found
    return Groups(column.name, codes, titles, banded, bool((codes[rows] == len(titles)).any()))


@part
def groups(solution: Solution) -> Groups | None:
    """By the colouring column, if there is one."""
    data = solution.scene.data
    name = solution.scene.pca.colour
    if not name or name not in data:
        return None
    return solution.recall("groups", (data, name), lambda: _groups(data, data.column(name)))


def group_means(grouped: Groups, positions: Positions, rows: Ints) -> Floats:
    """(groups, 2): where each group's members among `rows` lie on average; NaN for a group with none."""
    rows = rows[np.isfinite(positions.x[rows])]
    size = len(grouped.titles)
    counts, x, y = (
        np.bincount(grouped.codes[rows], weights, size)[:size]
        for weights in (None, positions.x[rows], positions.y[rows])
    )
    return np.column_stack([x / counts, y / counts])


class Loading(NamedTuple):
    """A column's weights in the plane's two components."""

    name: str
    across: float
    up: float


@part
def loading_arrows(solution: Solution) -> list[Loading]:
    """The columns with the longest loadings in the plane, longest first."""
    if not solution.scene.pca.arrows:
        return []
    names = pca_columns(solution)
    loadings = plane_components(solution).vectors[plane(solution)]
    across = loadings[0]
    up = loadings[1] if len(loadings) > 1 else np.zeros_like(across)
    lengths = np.hypot(across, up)
    longest = np.argsort(-lengths.round(9), kind="stable")[:_MOST_ARROWS].tolist()  # ties keep their order
    return [Loading(names[k], float(across[k]), float(up[k])) for k in longest if lengths[k] > 0]


@part
def synthesised(solution: Solution) -> Floats:
    """The row, in the data's units, that lies at the chosen point of the plane."""
    axes = plane(solution)
    return plane_components(solution).rebuild(np.array(solution.scene.pca.point[: len(axes)]), axes)

"""The rows on two components, and the groups that colour them."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, spread
from ml_explorer.common.numbers import short
from ml_explorer.common.text import Message, verbatim
from ml_explorer.model.core.scatter import Scatter, scatter_of
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.data.column import Column, date_text
from ml_explorer.model.pca.components import components, pca_columns

MOST_GROUPS = 10
_BANDS = 5
_MOST_ARROWS = 8


@part
def plane(solution: Solution) -> list[int]:
    """The components on the axes: two, or one if the data has no more."""
    wanted, count = solution.scene.pca.plane, len(components(solution).eigenvalues)
    return list(wanted if max(wanted) < count and wanted[0] != wanted[1] else range(min(count, 2)))


@part
def projected(solution: Solution) -> Scatter:
    found, axes = components(solution), plane(solution)

    def place(parts: list[Floats]) -> tuple[Floats, Floats]:
        scores = found.scores(parts, axes)
        return scores[:, 0], scores[:, 1] if len(axes) > 1 else 0 * scores[:, 0]

    return scatter_of(solution, "pca", pca_columns(solution), (found, axes), place)


@dataclass(frozen=True, eq=False)
class Groups:
    """Rows that fit no group have the code `len(titles)`."""

    column: str
    codes: Ints  # by row number
    titles: list[Message]
    banded: bool  # ranges of a number, in order, rather than classes
    rest: bool  # some rows fit no group


def _classes(column: Column, values: Floats) -> tuple[Ints, list[Message]]:
    """The commonest labels, in the column's order."""
    places = values.astype(np.intp)
    counts = np.bincount(places, minlength=len(column.labels))
    common = np.sort(np.argsort(-counts, kind="stable")[: min(MOST_GROUPS, np.count_nonzero(counts))])
    codes = np.full(len(counts), len(common))
    codes[common] = np.arange(len(common))
    return codes[places], [verbatim(column.labels[place]) for place in common.tolist()]


def _groups(column: Column, rows: Ints) -> Groups:
    present = rows[np.isfinite(column.values[rows])]
    values, banded = column.values[present], False
    spell = (lambda days: date_text(round(days))) if column.kind == "date" else short
    if column.kind == "text":
        found, titles = _classes(column, values)
    elif len(distinct := np.unique(values)) <= MOST_GROUPS:
        found, titles = np.searchsorted(distinct, values), [verbatim(spell(v)) for v in distinct.tolist()]
    else:
        sample = values[spread(len(values), 10_000)]
        edges = np.unique(np.quantile(sample, np.arange(1, _BANDS) / _BANDS, method="lower"))
        found, banded = np.searchsorted(edges, values), True
        titles = [
            *(verbatim(f"≤ {spell(edge)}") for edge in edges.tolist()),
            verbatim(f"> {spell(edges[-1])}"),
        ]
    codes = np.full(len(column), len(titles))
    codes[present] = found
    return Groups(column.name, codes, titles, banded, bool((codes[rows] == len(titles)).any()))


@part
def groups(solution: Solution) -> Groups | None:
    data, name = solution.scene.data, solution.scene.pca.colour
    if not name or name not in data:
        return None
    return solution.recall("groups", (data, name), lambda: _groups(data.column(name), data.rows()))


@part
def group_means(solution: Solution) -> Floats | None:
    """(groups, 2), in the plane; NaN for a group with no row there."""
    grouped, positions = groups(solution), projected(solution).positions
    if grouped is None or not solution.scene.pca.means:
        return None

    def compute() -> Floats:
        shown, size = np.isfinite(positions.x), len(grouped.titles)
        counts, x, y = (
            np.bincount(grouped.codes[shown], weights, size)[:size]
            for weights in (None, positions.x[shown], positions.y[shown])
        )
        return np.column_stack([x / counts, y / counts])

    return solution.recall("group-means", (grouped, positions), compute)


@part
def loading_arrows(solution: Solution) -> list[tuple[str, float, float]]:
    """The columns with the longest loadings in the plane, longest first."""
    if not solution.scene.pca.arrows:
        return []
    loadings, names = components(solution).vectors[plane(solution)], pca_columns(solution)
    across, up = loadings[0], loadings[1] if len(loadings) > 1 else 0 * loadings[0]
    lengths = np.hypot(across, up)
    longest = np.argsort(-lengths.round(9), kind="stable")[:_MOST_ARROWS].tolist()
    return [(names[k], float(across[k]), float(up[k])) for k in longest if lengths[k] > 0]


@part
def synthesised(solution: Solution) -> Floats:
    """The row, in the data's units, that lies at the chosen point of the plane."""
    axes = plane(solution)
    return components(solution).rebuild(np.array(solution.scene.pca.point[: len(axes)]), axes)

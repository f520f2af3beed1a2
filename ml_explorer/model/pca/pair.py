"""Two columns, their covariance, and the axis u that the user turns."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ml_explorer.common.arrays import Floats
from ml_explorer.common.lazy import cached_property
from ml_explorer.common.text import InputError, Message
from ml_explorer.maths.pca import Components
from ml_explorer.model.core.defaults import numeric_names, selectable_names
from ml_explorer.model.core.scatter import Scatter, column_of, scatter_of
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.pca.components import components, components_of, pca_columns

_ROUNDING = 1e-26  # points on one line leave a second eigenvalue this small beside the variances
_SAME_ANGLE = 1e-9  # degrees
_EQUAL = 1e-12  # eigenvalues this close, as a share, are the same


def direction(degrees: float) -> Floats:
    """The vector of length 1 at this angle, anticlockwise from the x axis."""
    return np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))])


def degrees_apart(first: float, second: float) -> float:
    """Between two lines, so from 0 to 90."""
    return abs((first - second + 90) % 180 - 90)


def pair_names(scene: Scene) -> tuple[str, ...]:
    """Two different columns, or fewer if the table has no more."""
    data = scene.data

    def usable(names: tuple[str, ...]) -> tuple[str, ...]:
        columns = [data.column(name) for name in names if name in data]
        return tuple(dict.fromkeys(column.name for column in columns if column.kind != "text"))[:2]

    if len(chosen := usable(scene.pca.pair)) == 2:
        return chosen
    fitted = usable((*scene.model.features[:1], scene.model.target))
    columns = scene.pca.columns
    if len(fitted) == 2 and (not columns or all(name in columns for name in fitted)):
        return fitted
    return usable((*columns[:2], *numeric_names(data)[:2], *selectable_names(data)[:2]))


@dataclass(frozen=True, eq=False)
class Pair:
    """Two columns, x and y, with a PCA of their own. Vectors are (2,) and matrices (2, 2).

    A value is drawn at (value − origin) / scale; everything else here is in those units.
    """

    names: tuple[str, ...]
    found: Components
    centred: bool

    @property
    def scale(self) -> Floats:
        return self.found.scale

    @cached_property
    def origin(self) -> Floats:
        return self.found.mean if self.centred else np.zeros(2)

    @cached_property
    def mean(self) -> Floats:
        return (self.found.mean - self.origin) / self.scale

    @cached_property
    def covariance(self) -> Floats:
        return self.found.covariance()

    @cached_property
    def eigenvalues(self) -> Floats:
        """Always two, the larger first."""
        values = np.append(self.found.eigenvalues, 0.0)[:2]
        return np.where(values > _ROUNDING * self.covariance.diagonal().min(), values, 0.0)

    @cached_property
    def best_angle(self) -> float:
        """Of the first eigenvector, from 0 to 180 degrees."""
        across, up = self.found.vectors[0]
        return math.degrees(math.atan2(up, across)) % 180

    @property
    def round(self) -> bool:
        """Every direction has the same variance."""
        return bool(self.eigenvalues[1] >= self.eigenvalues[0] * (1 - _EQUAL))

    @property
    def correlation(self) -> float:
        """NaN if a column is constant."""
        deviations = np.sqrt(self.covariance.diagonal())
        return float(self.covariance[0, 1] / deviations[0] / deviations[1]) if deviations.all() else math.nan

    @property
    def slope(self) -> float:
        """Of the least-squares line of the second column on the first."""
        return float(self.covariance[0, 1] / self.covariance[0, 0]) if self.covariance[0, 0] else 0.0

    def variance_along(self, degrees: ArrayLike) -> Floats:
        """uᵀΣu, by way of the eigenvalues so that it is never negative."""
        turn = np.radians(np.asarray(degrees, np.float64) - self.best_angle)
        along = np.cos(turn)
        along = np.where(np.abs(along) < math.radians(_SAME_ANGLE), 0.0, along)  # cos 90° is not quite 0
        variance: Floats = self.eigenvalues[0] * along**2 + self.eigenvalues[1] * np.sin(turn) ** 2
        return variance

    def sideways_pull(self, degrees: float) -> float:
        """The part of Σu at a right angle to u, anticlockwise being positive. It is 0 at an eigenvector."""
        if degrees_apart(2 * degrees, 2 * self.best_angle) < _SAME_ANGLE:
            return 0.0
        turn = math.radians(degrees - self.best_angle)
        return float(self.eigenvalues[1] - self.eigenvalues[0]) * math.sin(turn) * math.cos(turn)


@part
def pair(solution: Solution) -> Pair:
    """On the rows that have both columns, whatever gaps they have in others."""
    settings = solution.scene.pca
    names = pair_names(solution.scene)
    if len(names) < 2:
        raise InputError("This needs two numeric columns.")
    found = components_of(solution, "pair", names, settings.standardize)
    centred = settings.centre or settings.standardize
    return solution.recall("pair-view", (found, centred), lambda: Pair(names, found, centred))


@part
def pair_is_everything(solution: Solution) -> bool:
    """Whether PCA has no other columns, so that the pair's components are those of every panel."""
    return sorted(pca_columns(solution)) == sorted(pair(solution).names)


def pair_notices(solution: Solution) -> list[Message]:
    count = pair(solution).found.count
    others = solution.results.get(components)
    if others is None or others.count == count:
        return []
    return [Message("The axis uses all {count:,} rows that have its two columns.", count=count)]


@part
def pair_points(solution: Solution) -> Scatter:
    """Where the rows are drawn."""
    shown = pair(solution)

    def place(parts: list[Floats]) -> tuple[Floats, Floats]:
        x, y = ((column_of(parts, k) - shown.origin[k]) / shown.scale[k] for k in (0, 1))
        return x, y

    return scatter_of(solution, "pair", shown.names, shown, place)


@part
def axis_angle(solution: Solution) -> float:
    """Of u, from 0 to 360 degrees."""
    settings = solution.scene.pca
    return pair(solution).best_angle if settings.snap else settings.angle % 360


@part
def axis_variance(solution: Solution) -> float:
    """uᵀΣu."""
    return float(pair(solution).variance_along(axis_angle(solution)))


@part
def axis_error(solution: Solution) -> float:
    """The mean squared distance of the points from the axis."""
    return float(pair(solution).variance_along(axis_angle(solution) + 90))


@part
def angle_to_best(solution: Solution) -> float:
    """Degrees between u's line and the first eigenvector's."""
    shown = pair(solution)
    return 0.0 if shown.round else degrees_apart(axis_angle(solution), shown.best_angle)

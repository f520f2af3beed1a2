"""The change from a pair of columns to their components, as a turn of the cloud and then a drop."""

import math
from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, spread
from ml_explorer.model.core.scatter import MOST_DOTS
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.pca.components import components, pca_columns
from ml_explorer.model.pca.pair import Pair, direction, pair, pair_is_everything, pair_points

_PANELS_WITH_SIGNS = {"pca", "loadings"}
_ROUNDING = 1e-13  # an entry of Σ this small beside λ₁ is what rounding has left of 0


@dataclass(frozen=True, eq=False)
class ChangeOfBasis:
    """`turn` and `drop` run from 0 to 1. Points are rows, in the pair's units, with the mean at 0."""

    pair: Pair
    angle: float  # of the first component before the turn, in degrees
    mirrored: bool  # the second component is a quarter turn clockwise from the first, so it ends up downward
    rows: Ints  # those that are drawn, ascending …
    points: Floats  # … and their (rows, 2) places before the turn

    def column_directions(self, turn: float) -> Floats:
        """(2, 2): the directions that the two columns' axes have been turned to, one a row."""
        return np.array([direction(-turn * self.angle), direction(90 - turn * self.angle)])

    def component_directions(self, turn: float) -> Floats:
        """(2, 2): the same for the two components."""
        first = (1 - turn) * self.angle
        return np.array([direction(first), direction(first + (-90 if self.mirrored else 90))])

    def placed(self, turn: float, drop: float) -> Floats:
        """(rows, 2): the points, turned, and with the share `drop` of their second score taken away."""
        turned = self.points @ self.column_directions(turn)
        second = self.component_directions(turn)[1]
        placed: Floats = turned - drop * np.outer(turned @ second, second)
        return placed

    def covariance(self, turn: float, drop: float) -> Floats:
        """(2, 2): Σ of every row's place, drawn or not."""
        directions = self.component_directions(turn)
        variances = self.pair.eigenvalues * (1, (1 - drop) ** 2)
        matrix = directions.T @ np.diag(variances) @ directions
        return np.where(np.abs(matrix) > _ROUNDING * variances[0], matrix, 0.0)


def _orientation(solution: Solution) -> tuple[float, bool]:
    """A component's sign is a free choice, but one screen must make only one."""
    shown = pair(solution)
    signs_on_show = _PANELS_WITH_SIGNS & set(solution.scene.view.panels)
    if not (signs_on_show and pair_is_everything(solution)):
        return (shown.best_angle + 90) % 180 - 90, False  # the shortest turn
    order = [pca_columns(solution).index(name) for name in shown.names]
    vectors = components(solution).vectors[:, order]
    across, up = vectors[0]
    mirrored = len(vectors) == 2 and np.linalg.det(vectors) < 0
    return math.degrees(math.atan2(up, across)), bool(mirrored)


@part
def change_of_basis(solution: Solution) -> ChangeOfBasis:
    """Of a large table, only an evenly spaced sample of the rows is placed."""
    shown = pair(solution)
    scatter = pair_points(solution)

    def sample() -> Ints:
        rows = np.flatnonzero(np.isfinite(scatter.positions.x))
        return rows[spread(len(rows), MOST_DOTS)]

    rows = solution.recall("basis-rows", scatter.positions, sample)
    points = np.column_stack(scatter.locate(rows)) - shown.mean
    return ChangeOfBasis(shown, *_orientation(solution), rows, points)

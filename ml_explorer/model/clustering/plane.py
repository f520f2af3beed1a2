"""The plane that the clusters are drawn on: the columns themselves, or two principal components."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.model.clustering.rows import Measured, still_rows
from ml_explorer.model.core.scatter import Scatter, scatter_of
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.pca.components import components_of


@dataclass(frozen=True, eq=False)
class Plane:
    """Lengths in it are in the units that k-means measures in. It keeps still during a drag."""

    origin: Floats  # in the data's units
    scale: Floats
    axes: Floats  # (2, columns), of length 1; the second is 0 if there is only one direction
    explained: float | None = None  # the share of the variance in view; None if the axes are the columns

    def place(self, points: Floats) -> Floats:
        """(…, 2) from (…, columns) in the data's units."""
        spots: Floats = ((points - self.origin) / self.scale) @ self.axes.T
        return spots

    def shift(self, across: float, up: float) -> Floats:
        """The move in the data's units that goes this far in the plane."""
        move: Floats = np.array([across, up]) @ self.axes * self.scale
        return move


def _plane(solution: Solution, measured: Measured) -> Plane:
    standardize = solution.scene.pca.standardize
    width = len(measured.names)
    if width <= 2:
        return Plane(measured.mean if standardize else np.zeros(width), measured.scale, np.eye(2, width))
    found = components_of(solution, "clusters", measured.names, standardize)
    axes = np.vstack([found.vectors[:2], np.zeros(width)])[:2]
    return Plane(measured.mean, measured.scale, axes, min(float(found.explained[:2].sum()), 1.0))


@part
def cluster_plane(solution: Solution) -> Plane:
    measured = still_rows(solution)
    return solution.recall("cluster plane", measured, lambda: _plane(solution, measured))


@part
def cluster_points(solution: Solution) -> Scatter:
    plane = cluster_plane(solution)

    def place(parts: list[Floats]) -> tuple[Floats, Floats]:
        across, up = plane.place(np.hstack(parts)).T.copy()
        return across, up

    return scatter_of(solution, "clusters", still_rows(solution).names, plane, place)

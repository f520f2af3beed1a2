"""Three columns as a cloud that can be turned and flattened, and the variance that is then on show."""

import math
from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.lazy import cached_property
from ml_explorer.common.text import InputError
from ml_explorer.maths.pca import Components
from ml_explorer.maths.viewpoint import looking_along, rotation
from ml_explorer.model.core.points import Points, first_among, points_of
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.core.topic import Fact
from ml_explorer.model.pca.components import components_of, pca_columns


def kept_shares(flatten: float) -> Floats:
    """(3,): what is left of each score. From 0 to 1 the third shrinks away, and from 1 to 2 the second."""
    shares: Floats = np.clip(np.array([3, 2, 1]) - flatten, 0, 1)
    return shares


@dataclass(frozen=True, eq=False)
class Triple:
    """Three columns and their own PCA, in the units that are drawn: standardised, or else the data's."""

    points: Points
    found: Components
    standardised: bool
    whole: bool  # PCA has no other columns, so these are the components of the other panels too

    @cached_property
    def centre(self) -> Floats:
        return np.zeros(3) if self.standardised else self.found.mean

    @cached_property
    def axes(self) -> Floats:
        """(3, 3), a component in each row. Directions without variance fill up any that are missing."""
        vectors = self.found.vectors
        return np.vstack([vectors, np.linalg.svd(vectors)[2][len(vectors) :]])

    @cached_property
    def variances(self) -> Floats:
        """(3,), along the `axes`."""
        return np.append(self.found.eigenvalues, np.zeros(3))[:3]

    @property
    def total(self) -> float:
        return float(self.variances.sum())

    def best_share(self, flatten: float = 0) -> float:
        """Of the whole variance, the most that any view shows of points flattened so far."""
        left = self.variances * kept_shares(flatten) ** 2
        return float(left[:2].sum()) / self.total

    def placed(self, cells: Floats, flatten: float = 0) -> Floats:
        """Where rows of (…, 3) cells are drawn."""
        offsets = (cells - self.found.mean) / self.found.scale
        if flatten:
            offsets = (offsets @ self.axes.T * kept_shares(flatten)) @ self.axes
        places: Floats = self.centre + offsets
        return places

    def variance_on_show(self, turn: float, tilt: float, flatten: float) -> float:
        """Of the points as they lie on the screen: that across plus that up."""
        on_screen = self.axes @ rotation(turn, tilt)[:2].T
        return float(self.variances * kept_shares(flatten) ** 2 @ (on_screen**2).sum(axis=1))


@part
def triple(solution: Solution) -> Triple:
    scene = solution.scene
    offered = pca_columns(solution)
    names = first_among(scene.view.space_columns, offered, 3)
    if len(names) < 3:
        raise InputError("This needs three numeric columns.")
    whole = len(offered) == 3
    standardised = scene.pca.standardize
    found = components_of(solution, "triple", names, standardised, scene.pca.flipped if whole else ())
    key = points_of(solution, names, names), found, standardised, whole
    return solution.recall("triple view", key, lambda: Triple(*key))


def viewpoint(solution: Solution) -> tuple[float, float]:
    """The turn and the tilt. The best view looks along the last component, and so loses least."""
    view = solution.scene.view
    return looking_along(triple(solution).axes[2]) if view.best_view else (view.turn, view.tilt)


def _shown_variance(solution: Solution) -> float:
    return triple(solution).variance_on_show(*viewpoint(solution), solution.scene.view.flatten)


def _angle_to_best_view(solution: Solution) -> float:
    cosine = abs(float(rotation(*viewpoint(solution))[2] @ triple(solution).axes[2]))
    return round(math.degrees(math.acos(min(cosine, 1))), 1)


FACTS: dict[str, Fact] = {
    "space_variance": lambda s: triple(s).total,
    "shown_variance": _shown_variance,
    "shown_percent": lambda s: round(100 * _shown_variance(s) / triple(s).total, 1),
    "best_shown_percent": lambda s: round(100 * triple(s).best_share(), 1),
    "angle_to_best_view": _angle_to_best_view,
    "flatten": lambda s: s.scene.view.flatten,
}

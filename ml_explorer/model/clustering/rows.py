"""The rows that are clustered, in the units in which distances are measured."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, Mask, generator
from ml_explorer.common.lazy import cached_property
from ml_explorer.common.text import InputError
from ml_explorer.maths.kmeans import empty_cells, picked
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.pca.components import pca_columns
from ml_explorer.model.settings.clustering import KMeans

_SQUARABLE = 1e-140, 1e140  # the ranges whose squares can be summed
_ROWS_COPIED_AT_ONCE = 4096  # turning rows into columns is quick while they stay in the cache


def settings_of(scene: Scene) -> KMeans:
    settings: KMeans = scene.group("clustering")
    return settings


@dataclass(frozen=True, eq=False)
class Measured:
    """Some rows, centred and perhaps standardised. A constant column keeps its place, with a scale of 1."""

    names: tuple[str, ...]
    rows: Ints  # their numbers in the table, ascending
    cells: Floats  # (columns, rows)
    mean: Floats
    scale: Floats  # what each centred column is divided by
    varying: Mask

    @classmethod
    def of(cls, names: tuple[str, ...], rows: Ints, cells: Floats, standardize: bool) -> "Measured":
        """`cells` is in the data's units, and is overwritten."""
        low, high = cells.min(axis=1), cells.max(axis=1)
        varying = high > low
        mean = np.where(varying, cells.mean(axis=1), low)
        ranges = np.where(varying, high - low, 1.0)
        widest = ranges[varying].max() if varying.any() else 1.0
        if not np.isfinite([widest, *mean]).all():
            raise InputError("The numbers are too large to add up. Use larger units.")
        if not standardize and not _SQUARABLE[0] < widest < _SQUARABLE[1]:
            raise InputError("The numbers are too large or too small to square. Standardise them.")
        cells -= mean[:, None]
        if not standardize:
            return cls(names, rows, cells, mean, np.ones(len(names)), varying)
        cells /= ranges[:, None]  # first, so that the squares cannot overflow
        deviations = np.where(varying, np.sqrt(np.einsum("ij,ij->i", cells, cells) / len(rows)), 1.0)
        cells /= deviations[:, None]
        return cls(names, rows, cells, mean, ranges * deviations, varying)

    def scaled(self, points: Floats) -> Floats:
        """From the data's units. The last axis runs over the columns."""
        return (points - self.mean) / self.scale

    def unscaled(self, points: Floats) -> Floats:
        return self.mean + points * self.scale

    @cached_property
    def _samples(self) -> dict[int, "Measured"]:
        return {}

    def sample(self, most: int) -> "Measured":
        """At most so many rows, always the same ones, in the same units."""
        if len(self.rows) <= most:
            return self
        if most not in self._samples:
            places = np.sort(generator("k-means sample").choice(len(self.rows), most, replace=False))
            cells = picked(self.cells, places)
            self._samples[most] = Measured(
                self.names, self.rows[places], cells, self.mean, self.scale, self.varying
            )
        return self._samples[most]


def _measure(scene: Scene, names: tuple[str, ...]) -> Measured:
    data = scene.data
    if not names:
        raise InputError("k-means needs at least one numeric column.")
    rows = data.rows(names)
    if not len(rows):
        raise InputError("k-means needs at least one complete row.")
    cells = empty_cells(len(names), len(rows))
    parts = data.parts(names)
    for first in range(0, len(rows), _ROWS_COPIED_AT_ONCE):
        span = slice(first, first + _ROWS_COPIED_AT_ONCE)
        wanted = span if len(rows) == data.size else rows[span]
        np.concatenate([each[wanted].T for each in parts], out=cells[:, span])
    return Measured.of(names, rows, cells, scene.pca.standardize)


@part
def still_rows(solution: Solution) -> Measured:
    """Every complete row, as it was before any drag."""
    scene = solution.scene
    names = pca_columns(solution)
    key = scene.data, names, scene.pca.standardize
    return solution.recall("clustered rows", key, lambda: _measure(scene, names))


def with_drag(scene: Scene, measured: Measured) -> Measured:
    """The same rows as they are shown, and standardised afresh."""
    if not scene.drag:
        return measured
    cells = scene.take(measured.names, measured.rows).T.copy()
    return Measured.of(measured.names, measured.rows, cells, scene.pca.standardize)

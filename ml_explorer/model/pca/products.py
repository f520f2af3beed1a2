"""One entry of Σ as what it is the mean of: a product of two deviations for each row."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import subscript
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.pca.components import pca_columns
from ml_explorer.model.pca.pair import pair
from ml_explorer.model.pca.rebuilding import pca_rows
from ml_explorer.model.settings.components import Pca


def entry_axes(settings: Pca) -> tuple[int, int]:
    """The row and column of the chosen entry in the pair's 2 × 2 Σ: 0 is x and 1 is y."""
    row, column = settings.entry or "yx"
    return "xy".index(row), "xy".index(column)


@dataclass(frozen=True)
class Entry:
    """The chosen entry of the pair's Σ."""

    axes: tuple[int, int]
    value: float
    symbol: str  # such as Σ₁₂; empty if the Σ of all the columns has no such entry, or another value for it

    @property
    def is_variance(self) -> bool:
        return self.axes[0] == self.axes[1]

    def products(self, deviations: Floats) -> Floats:
        """(rows,), from the (rows, 2) offsets of points from their mean."""
        products: Floats = deviations[:, self.axes[0]] * deviations[:, self.axes[1]]
        return products

    def far_corners(self, deviations: Floats) -> Floats:
        """(rows, 2): for each point, the opposite corner of a rectangle whose area is its product.

        For a covariance that is the mean. For a variance the rectangle is a square on the point's offset,
        laid towards the middle of the cloud.
        """
        corners = np.zeros_like(deviations)
        if self.is_variance:
            measured = deviations[:, self.axes[0]]
            other = deviations[:, 1 - self.axes[0]]
            corners[:, 1 - self.axes[0]] = other - np.copysign(measured, other)
        return corners


def _symbol(solution: Solution, names: list[str]) -> str:
    columns = pca_columns(solution)
    if solution.problem([pca_rows]) or not all(name in columns for name in names):
        return ""
    if len(pca_rows(solution)) != pair(solution).found.count:
        return ""
    numbers = [subscript(columns.index(name) + 1) for name in names]
    separator = "," if any(len(number) > 1 for number in numbers) else ""
    return "Σ" + separator.join(numbers)


@part
def chosen_entry(solution: Solution) -> Entry:
    shown = pair(solution)
    axes = entry_axes(solution.scene.pca)
    return Entry(axes, float(shown.covariance[axes]), _symbol(solution, [shown.names[axis] for axis in axes]))

"""Rows rebuilt from K components: what is lost, which rows lose most, and what noise is left."""

import math
from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, spread
from ml_explorer.common.text import InputError
from ml_explorer.model.core.scatter import scatter_of
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.pca.components import components, kept_count, pca_columns

MOST_RANKED = 40
_MOST_NOISE_ROWS = 2000
_MOST_NOISE_CELLS = 400_000
_ROWS_FOR_SHADES = 200  # the range of a picture's values comes from a sample of this many
_ROUNDING = 1e-24  # an error this small beside λ₁ is what rounding has left of 0


@part
def pca_rows(solution: Solution) -> Ints:
    """The numbers of the rows that PCA uses."""
    data = solution.scene.data
    names = pca_columns(solution)
    return solution.recall("pca-rows", (data, names), lambda: data.rows(names))


@dataclass(frozen=True)
class Pictures:
    """How a row is drawn as a picture: its columns are the pixels, in reading order."""

    shape: tuple[int, int]  # height, width
    low: float  # the value of blank paper
    high: float  # the value of full ink


@part
def pictures(solution: Solution) -> Pictures | None:
    """How to draw a row as a picture, if it is one."""
    data = solution.scene.data
    names = pca_columns(solution)
    shape = data.image_shape
    if shape is None or math.prod(shape) != len(names):
        return None

    def measure() -> Pictures:
        rows = pca_rows(solution)
        if not len(rows):
            return Pictures(shape, 0.0, 1.0)
        cells = data.take(names, rows[spread(len(rows), _ROWS_FOR_SHADES)])
        low = float(cells.min())
        high = float(cells.max())
        return Pictures(shape, low, high if high > low else low + 1)

    return solution.recall("pictures", (data, names), measure)


@part
def required_pictures(solution: Solution) -> Pictures:
    if (found := pictures(solution)) is None:
        raise InputError("This needs rows that are whole pictures, such as the handwritten digits.")
    return found


@part
def reconstruction_errors(solution: Solution) -> Floats:
    """For K = 1, 2, …: the mean squared distance of a row from its rebuilt self."""
    smallest_first = components(solution).eigenvalues[1:][::-1]
    return np.append(np.cumsum(smallest_first)[::-1], 0.0)


@part
def reconstruction_error(solution: Solution) -> float:
    return float(reconstruction_errors(solution)[kept_count(solution) - 1])


def _noise_patterns(solution: Solution) -> Floats:
    """Standard normal rows. Row i gets pattern i modulo their count, so its noise never changes."""
    width = len(pca_columns(solution))
    shape = min(_MOST_NOISE_ROWS, _MOST_NOISE_CELLS // width), width
    return solution.recall("noise", shape, lambda: np.random.default_rng(0).standard_normal(shape))


@dataclass(frozen=True, eq=False)
class Denoising:
    """Errors are mean squared distances from the original rows."""

    patterns: Floats  # (any, columns), standard normal
    deviation: float  # of the noise, in the units PCA works in
    noisy_error: float
    cleaned_errors: Floats  # for K = 1, 2, …


@part
def denoising(solution: Solution) -> Denoising | None:
    """None if no noise is added."""
    found = components(solution)
    level = solution.scene.pca.noise
    if not level:
        return None
    patterns = _noise_patterns(solution)
    rows = pca_rows(solution)
    shares = solution.recall(  # of the rows, that get each pattern
        "noise-shares",
        (solution.scene.data, pca_columns(solution)),
        lambda: np.bincount(rows % len(patterns), minlength=len(patterns)) / len(rows),
    )

    def powers() -> tuple[float, Floats]:
        """The patterns' mean squared length: whole, and within the first K components for each K."""
        used = patterns[shares > 0]
        weights = shares[shares > 0]
        return float((weights @ used**2).sum()), np.cumsum(weights @ (used @ found.vectors.T) ** 2)

    whole, kept = solution.recall("noise-powers", found, powers)
    variance = level**2 * float(found.eigenvalues.sum()) / np.count_nonzero(found.varying)
    # The lost signal and the kept noise lie in perpendicular spaces, so their squares add.
    return Denoising(
        patterns, variance**0.5, variance * whole, reconstruction_errors(solution) + variance * kept
    )


@part
def denoising_error(solution: Solution) -> float:
    """Of the cleaned rows against the originals; without noise it is the reconstruction error."""
    noise = denoising(solution)
    errors = noise.cleaned_errors if noise else reconstruction_errors(solution)
    return float(errors[kept_count(solution) - 1])


def rebuilt_rows(solution: Solution, rows: Ints) -> tuple[Floats, Floats, Floats]:
    """Three (rows, columns) arrays: as they are, with the noise, and rebuilt from that with K components."""
    found = components(solution)
    noise = denoising(solution)
    original = noisy = solution.scene.take(pca_columns(solution), rows)
    if noise:
        noisy = original + noise.patterns[rows % len(noise.patterns)] * noise.deviation * found.scale
    return original, noisy, found.rebuild(found.scores([noisy], slice(kept_count(solution))))


@dataclass(frozen=True, eq=False)
class Ranking:
    rows: Ints  # the worst rebuilt first
    errors: Floats  # their squared distances from their rebuilt selves


@part
def anomalies(solution: Solution) -> Ranking:
    """The rows that K components rebuild worst. Added noise plays no part."""
    found = components(solution)
    kept = kept_count(solution)
    if not reconstruction_error(solution) > _ROUNDING * found.eigenvalues[0]:
        if kept == 1:
            raise InputError("One component rebuilds every row exactly, so none stands out.")
        raise InputError("With K = {count} every row is rebuilt exactly. Lower K to rank them.", count=kept)

    def place(parts: list[Floats]) -> tuple[Floats, Floats]:
        errors = found.errors(parts, kept)
        return errors, errors

    positions = scatter_of(solution, "errors", pca_columns(solution), (found, kept), place).positions

    def rank() -> Ranking:
        count = min(MOST_RANKED, positions.count)
        worst = np.argpartition(-positions.x, count - 1)[:count]  # NaN sorts last
        worst = worst[np.lexsort((worst, -positions.x[worst]))]
        return Ranking(worst, positions.x[worst])

    return solution.recall("ranking", positions, rank)

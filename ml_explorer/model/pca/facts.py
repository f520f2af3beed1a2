"""Figures of the pca workspace."""

import math
from functools import partial

import numpy as np

from ml_explorer.common.number_lists import in_a_row
from ml_explorer.common.numbers import short
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import ColumnName, Fact
from ml_explorer.model.pca.basis import change_of_basis
from ml_explorer.model.pca.classifying import class_means, classifier, confusion, held_out_accuracy
from ml_explorer.model.pca.components import components, covariances, kept_count, kept_share, pca_columns
from ml_explorer.model.pca.pair import (
    angle_to_best,
    axis_angle,
    axis_error,
    axis_variance,
    degrees_apart,
    direction,
    pair,
    pair_points,
)
from ml_explorer.model.pca.products import chosen_entry
from ml_explorer.model.pca.projection import groups
from ml_explorer.model.pca.rebuilding import anomalies, denoising, denoising_error, reconstruction_error


def _percent(share: float) -> float:
    return round(100 * float(share), 1)


def _units(solution: Solution) -> str:
    settings = solution.scene.pca
    if settings.standardize:
        return "standardised"
    return "centred" if settings.centre else "raw"


def _sigma_u_length(solution: Solution) -> float:
    return math.hypot(*pair(solution).covariance @ direction(axis_angle(solution)))


def _product_count(sign: int, solution: Solution) -> int:
    """How many rows have a product of deviations with this sign."""
    positions = pair_points(solution).positions
    deviations = np.column_stack([positions.x, positions.y]) - pair(solution).mean
    return int(np.count_nonzero(np.sign(chosen_entry(solution).products(deviations)) == sign))


def _turned_entry(row: int, column: int, solution: Solution) -> float:
    """Of the Σ′ that the change of basis has reached."""
    settings = solution.scene.pca
    return float(change_of_basis(solution).covariance(settings.turn, settings.drop)[row, column])


def _class_count(solution: Solution) -> int:
    grouped = groups(solution)
    return len(grouped.titles) if grouped else 0


def _noisy_error(solution: Solution) -> float:
    noise = denoising(solution)
    return noise.noisy_error if noise else 0.0


def _cleanest(solution: Solution) -> int | None:
    """The K that leaves least error after cleaning."""
    noise = denoising(solution)
    return int(noise.cleaned_errors.argmin()) + 1 if noise else None


def _regression_angle(solution: Solution) -> float:
    """Degrees between the least-squares line and the first component."""
    shown = pair(solution)
    return round(degrees_apart(math.degrees(math.atan(shown.slope)), shown.best_angle), 1)


def _off_diagonal(solution: Solution) -> float:
    """The heat map's largest entry off the diagonal, as a share of its largest entry."""
    sizes = np.abs(covariances(solution).matrix)
    return round(float((sizes - np.diag(sizes.diagonal())).max() / sizes.max()), 12)


def _nearest_mean(solution: Solution) -> tuple[int, float] | tuple[None, None]:
    """The class whose drawn mean is nearest to the made-up row, and how far away it is."""
    if (means := class_means(solution)) is None or np.isnan(means).all():
        return None, None
    distances = np.hypot(*(means - solution.scene.pca.point).T)
    return int(np.nanargmin(distances)), float(np.nanmin(distances))


FACTS: dict[str, Fact] = {
    # Two columns and the axis u
    "units": _units,
    "pair_x": lambda s: ColumnName.of(s.scene, pair(s).names[0]),
    "pair_y": lambda s: ColumnName.of(s.scene, pair(s).names[1]),
    "mean_x": lambda s: float(pair(s).found.mean[0]),
    "mean_y": lambda s: float(pair(s).found.mean[1]),
    "mean_point": lambda s: f"({in_a_row(map(short, pair(s).found.mean))})",
    "variance_x": lambda s: float(pair(s).covariance[0, 0]),
    "variance_y": lambda s: float(pair(s).covariance[1, 1]),
    "covariance_xy": lambda s: float(pair(s).covariance[0, 1]),
    "covariance_yx": lambda s: float(pair(s).covariance[1, 0]),
    "correlation_xy": lambda s: round(pair(s).correlation, 3),
    "lambda1": lambda s: float(pair(s).eigenvalues[0]),
    "lambda2": lambda s: float(pair(s).eigenvalues[1]),
    "pair_percent": lambda s: _percent(pair(s).eigenvalues[0] / pair(s).eigenvalues.sum()),
    "axis_variance": axis_variance,
    "axis_error": axis_error,
    "angle_to_best": angle_to_best,
    "regression_angle": _regression_angle,
    "sigma_u_length": _sigma_u_length,
    "sideways_pull": lambda s: abs(pair(s).sideways_pull(axis_angle(s))),
    # Products of deviations
    "entry": lambda s: s.scene.pca.entry or "yx",
    "mean_product": lambda s: chosen_entry(s).value,
    "positive_products": partial(_product_count, 1),
    "negative_products": partial(_product_count, -1),
    # Change of basis
    "turn_percent": lambda s: _percent(s.scene.pca.turn),
    "drop_percent": lambda s: _percent(s.scene.pca.drop),
    "basis_angle": lambda s: round(abs(change_of_basis(s).angle), 1),
    "turned_variance_x": partial(_turned_entry, 0, 0),
    "turned_variance_y": partial(_turned_entry, 1, 1),
    "turned_covariance": partial(_turned_entry, 0, 1),
    # Many columns
    "pca_columns": lambda s: len(pca_columns(s)),
    "components": lambda s: len(components(s).eigenvalues),
    "kept": kept_count,
    "kept_share": kept_share,  # unrounded, for goals
    "kept_percent": lambda s: _percent(kept_share(s)),
    "first_percent": lambda s: _percent(components(s).explained[0]),
    "first_column": lambda s: pca_columns(s)[int(np.abs(components(s).vectors[0]).argmax())],
    "off_diagonal": _off_diagonal,
    # Rebuilding and classifying
    "rebuild_error": reconstruction_error,
    "worst_rebuild_error": lambda s: float(anomalies(s).errors[0]),
    "noisy_error": _noisy_error,
    "cleaned_error": denoising_error,
    "cleanest": _cleanest,
    "classes": _class_count,
    "class_examples": lambda s: len(classifier(s).training),
    "accuracy_percent": lambda s: _percent(held_out_accuracy(s)),
    "class_mistakes": lambda s: int(confusion(s).sum() - confusion(s).trace()),
    "nearest_class": lambda s: _nearest_mean(s)[0],
    "nearest_class_distance": lambda s: _nearest_mean(s)[1],
}

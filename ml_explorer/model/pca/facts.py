"""Figures of the pca workspace."""

import math

import numpy as np

from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Fact
from ml_explorer.model.pca.classifying import classifier, held_out_accuracy
from ml_explorer.model.pca.components import components, covariances, kept_count, kept_share, pca_columns
from ml_explorer.model.pca.pair import angle_to_best, axis_error, axis_variance, degrees_apart, pair
from ml_explorer.model.pca.projection import group_means, groups
from ml_explorer.model.pca.rebuilding import anomalies, denoising, denoising_error, reconstruction_error


def _percent(share: float) -> float:

    return round(100 * float(share), 1)


def _units(solution: Solution) -> str:
    settings = solution.scene.pca
    return "standardised" if settings.standardize else "centred" if settings.centre else "raw"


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
    if (means := group_means(solution)) is None or np.isnan(means).all():
        return None, None
    distances = np.hypot(*(means - solution.scene.pca.point).T)
    return int(np.nanargmin(distances)), float(np.nanmin(distances))


FACTS: dict[str, Fact] = {
    # Two columns and the axis u
    "units": _units,
    "pair_x": lambda s: pair(s).names[0],
    "pair_y": lambda s: pair(s).names[1],
    "mean_x": lambda s: float(pair(s).found.mean[0]),
    "mean_y": lambda s: float(pair(s).found.mean[1]),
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
    "noisy_error": lambda s: noise.noisy_error if (noise := denoising(s)) else 0.0,
    "cleaned_error": denoising_error,
    "cleanest": lambda s: int(noise.cleaned_errors.argmin()) + 1 if (noise := denoising(s)) else None,
    "classes": lambda s: len(grouped.titles) if (grouped := groups(s)) else 0,
    "class_examples": lambda s: len(classifier(s).training),
    "accuracy_percent": lambda s: _percent(held_out_accuracy(s)),
    "nearest_class": lambda s: _nearest_mean(s)[0],
    "nearest_class_distance": lambda s: _nearest_mean(s)[1],
}

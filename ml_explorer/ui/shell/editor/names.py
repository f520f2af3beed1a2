"""What a teacher would call the figures and landmarks that lesson files name in code."""

from ml_explorer.common.text import _, later

FIGURE_GROUPS = {
    later("The table"): {
        "m": later("Number of examples"),
        "n": later("Number of features"),
        "x": later("Name of x"),
        "y": later("Name of y"),
        "selected": later("Number of selected rows"),
    },
    later("The line set by hand"): {
        "start_cost": later("Cost at the start"),
        "start_cost_ratio": later("Cost at the start ÷ least cost"),
        "start0": later("θ₀ at the start"),
        "start1": later("θ₁ at the start"),
        "start_slope": later("Derivative at the start"),
        "start_accuracy": later("Accuracy at the start"),
    },
    later("The best fit"): {
        "best0": later("Best θ₀"),
        "best1": later("Best θ₁"),
        "best_cost": later("Least cost"),
        "held_out_cost": later("Cost on held-out rows"),
        "r2": "R²",
        "degree": later("Degree"),
        "prediction": later("Prediction"),
        "best_accuracy": later("Accuracy of the best fit"),
    },
    later("Descent"): {
        "alpha": later("Learning rate α"),
        "alpha_limit": later("Largest α that converges"),
        "steps": later("Steps that descent takes"),
        "step": later("The step on show"),
        "outcome": later("How descent ends"),
        "end_cost": later("Cost at the end"),
        "pins": later("Number of pinned runs"),
    },
    later("PCA"): {
        "covariance_xy": later("Covariance of x and y"),
        "correlation_xy": later("Correlation of x and y"),
        "axis_variance": later("Variance along the axis"),
        "angle_to_best": later("Angle to the best axis"),
        "kept": later("Number of components kept"),
        "kept_percent": later("Percentage of variance kept"),
        "rebuild_error": later("Reconstruction error"),
    },
    later("Clustering"): {
        "clusters": later("Number of clusters"),
        "cluster_cost": later("Cost of the clusters"),
    },
}
_FIGURES = {name: title for group in FIGURE_GROUPS.values() for name, title in group.items()}
_LANDMARKS = {
    "point": later("A point"),
    "row": later("A row"),
    "cell": later("An entry"),
    "line": later("Middle of the line"),
    "line-end": later("End of the line"),
    "intercept": later("Intercept"),
    "slope": later("Slope"),
    "boundary": later("Boundary"),
    "new-point": later("Prediction"),
    "start": later("The start"),
    "theta": "θ",
    "step": later("The step on show"),
    "next-step": later("The next step"),
    "minimum": later("Minimum"),
    "global-minimum": later("Global minimum"),
    "local-minimum": later("Local minimum"),
    "saddle": later("Saddle"),
    "surface": later("The surface"),
    "degree": later("Degree"),
    "k": "K",
    "sigma-u": "Σu",
}


def figure_title(name: str) -> str:
    """A rare figure goes by its name."""
    return _(_FIGURES[name]) if name in _FIGURES else name


def landmark_title(name: str) -> str:
    return _(_LANDMARKS[name]) if name in _LANDMARKS else name

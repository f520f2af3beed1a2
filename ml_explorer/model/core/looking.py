"""Telling work from looking: a setting that only changes what is drawn is saved, but never asked about."""

from ml_explorer.model.core.scene import Scene

_DISPLAY_SETTINGS = {
    "pca": (
        *("centre", "snap", "axis", "projections", "sigma_u", "ellipse", "eigenvectors", "regression"),
        *("pull", "caption", "products", "entry", "turn", "drop"),
        *("plane", "colour", "of_scores", "arrows", "means", "row"),
    ),
    "matrices": ("operation", "lit", "lit_equation", "progress"),
    "clustering": ("regions", "trails", "reveal"),
}


def same_work(scene: Scene, other: Scene) -> bool:
    """Whether the two differ in nothing but the way that they are shown."""
    shown_alike = {
        group: {key: getattr(other.group(group), key) for key in keys}
        for group, keys in _DISPLAY_SETTINGS.items()
    }
    return scene.but(view=other.view, **shown_alike) == other

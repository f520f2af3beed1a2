"""Sets of panels that tell one part of the story."""

from ml_explorer.common.text import later
from ml_explorer.model.core.defaults import numeric_names
from ml_explorer.model.core.scene import Scene

TITLES = {
    "axis": later("Find the axis"),
    "columns": later("Many columns"),
    "rebuild": later("Rebuild"),
    "anomalies": later("Anomalies"),
    "classify": later("Classify"),
}


def topic_panels(scene: Scene, topic: str) -> tuple[str, ...]:
    parts = "component-pictures" if scene.data.image_shape else "loadings"
    return {
        "axis": ("axis", "axis-variance", "covariance"),
        "columns": ("pca", "scree", "covariance", "loadings"),
        "rebuild": ("pca", "scree", parts, "rebuild"),
        "anomalies": ("rebuild", "rebuild-error", "anomalies", "pca"),
        "classify": ("pca", "synthesis", "accuracy", "guesses"),
    }[topic]


def first_panels(scene: Scene) -> tuple[str, ...]:
    count = len(scene.pca.columns or numeric_names(scene.data))
    if count < 2:
        return "pca", "scree", "covariance", "table"
    return topic_panels(scene, "rebuild" if scene.data.image_shape else "axis" if count == 2 else "columns")

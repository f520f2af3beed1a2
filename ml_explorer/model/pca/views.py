"""Sets of panels that tell one part of the story."""

from ml_explorer.common.text import later
from ml_explorer.model.core.defaults import pca_names
from ml_explorer.model.core.scene import Scene

TITLES = {
    "axis": later("Find the axis"),
    "basis": later("Change of basis"),
    "columns": later("Many columns"),
    "rebuild": later("Rebuild"),
    "anomalies": later("Anomalies"),
    "classify": later("Classify"),
    "synthesis": later("A made-up row"),
}


def topic_panels(scene: Scene, topic: str) -> tuple[str, ...]:
    parts = "component-pictures" if scene.data.image_shape else "loadings"
    return {
        "axis": ("axis", "axis-variance", "covariance"),
        "basis": ("basis",),
        "columns": ("pca", "scree", "covariance", "loadings"),
        "rebuild": ("pca", "scree", parts, "rebuild"),
        "anomalies": ("rebuild", "rebuild-error", "anomalies", "pca"),
        "classify": ("classifier", "accuracy", "guesses"),
        "synthesis": ("pca", "synthesis"),
    }[topic]


def suits_topic(scene: Scene, topic: str) -> bool:
    if topic == "classify":
        return bool(scene.pca.colour)
    return len(pca_names(scene)) >= 2


def prepared_for(scene: Scene, topic: str) -> Scene:
    """Rows can be ranked by their errors only if a component is dropped."""
    most = len(pca_names(scene)) - 1
    if topic == "anomalies" and scene.pca.components > most > 0:
        return scene.but(pca={"components": most})
    return scene


def first_panels(scene: Scene) -> tuple[str, ...]:
    """What the workspace opens with, to suit the table."""
    count = len(pca_names(scene))
    if count < 2:
        return "pca", "scree", "covariance", "table"
    if scene.data.image_shape:
        return topic_panels(scene, "rebuild")
    return topic_panels(scene, "axis" if count == 2 else "columns")

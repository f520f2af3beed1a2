"""The matrices workspace."""

from ml_explorer.common.text import Message, later
from ml_explorer.ui.panels.matrices.algebra import AlgebraPanel
from ml_explorer.ui.panels.matrices.controls import CONTROLS
from ml_explorer.ui.panels.matrices.plane import PlanePanel
from ml_explorer.ui.panels.matrices.topics import TOPICS
from ml_explorer.ui.panels.workspace import Workspace

WORKSPACE = Workspace(
    "matrices",
    later("Matrices"),
    (AlgebraPanel, PlanePanel),
    lambda scene: ("algebra", "fit" if scene.matrices.operation == "predict" else "plane"),
    CONTROLS,
    lambda solution: Message(TOPICS[solution.scene.matrices.operation].idea),
)

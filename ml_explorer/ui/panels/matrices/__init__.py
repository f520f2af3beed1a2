"""The matrices workspace."""

from ml_explorer.ui.panels.matrices.algebra import AlgebraPanel
from ml_explorer.ui.panels.matrices.controls import CONTROLS
from ml_explorer.ui.panels.matrices.plane import PlanePanel
from ml_explorer.ui.panels.workspace import Workspace

WORKSPACE = Workspace((AlgebraPanel, PlanePanel), CONTROLS)

"""The matrices workspace."""

from ml_explorer.common.text import later
from ml_explorer.ui.panels.workspace import Workspace

WORKSPACE = Workspace("matrices", later("Matrices"), (), lambda scene: (), ())

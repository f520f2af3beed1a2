"""The PCA workspace."""

from ml_explorer.common.text import later
from ml_explorer.ui.panels.pca.projection import ProjectionPanel
from ml_explorer.ui.panels.workspace import Workspace

WORKSPACE = Workspace("pca", later("PCA"), (ProjectionPanel,), lambda scene: ("pca",), ())

"""The clustering workspace."""

from ml_explorer.ui.panels.clustering.clusters import ClustersPanel
from ml_explorer.ui.panels.clustering.controls import CONTROLS
from ml_explorer.ui.panels.clustering.elbow import ElbowPanel
from ml_explorer.ui.panels.clustering.summaries import CentresPanel, LabelCountsPanel
from ml_explorer.ui.panels.cost import CostPanel
from ml_explorer.ui.panels.workspace import Workspace

WORKSPACE = Workspace((ClustersPanel, CostPanel, ElbowPanel, CentresPanel, LabelCountsPanel), CONTROLS)

"""The clustering workspace."""

from ml_explorer.common.text import later
from ml_explorer.ui.panels.clustering.controls import CONTROLS
from ml_explorer.ui.panels.workspace import Panels, Workspace, named_view


def _panels() -> Panels:
    from ml_explorer.ui.panels.clustering.clusters import ClustersPanel
    from ml_explorer.ui.panels.clustering.elbow import ElbowPanel
    from ml_explorer.ui.panels.clustering.summaries import CentresPanel, LabelCountsPanel
    from ml_explorer.ui.panels.cost import CostPanel

    return (ClustersPanel, CostPanel, ElbowPanel, CentresPanel, LabelCountsPanel)


_VIEWS = (
    named_view(later("Step by step"), "clusters", "cost"),
    named_view(later("How many clusters?"), "clusters", "cost", "elbow"),
    named_view(later("What was found"), "clusters", "centres", "cluster-labels"),
)
WORKSPACE = Workspace(_panels, CONTROLS, _VIEWS)

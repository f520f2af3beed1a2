"""The clustering workspace."""

from ml_explorer.common.text import later
from ml_explorer.model.core.scene import Scene
from ml_explorer.ui.panels.clustering.controls import CONTROLS
from ml_explorer.ui.panels.workspace import NamedView, Panels, Workspace, named_view


def _panels() -> Panels:
    from ml_explorer.ui.panels.clustering.clusters import ClustersPanel
    from ml_explorer.ui.panels.clustering.elbow import ElbowPanel
    from ml_explorer.ui.panels.clustering.summaries import CentresPanel, LabelCountsPanel
    from ml_explorer.ui.panels.cost import CostPanel

    return (ClustersPanel, CostPanel, ElbowPanel, CentresPanel, LabelCountsPanel)


def _findings(scene: Scene) -> tuple[str, ...]:
    labels = ("cluster-labels",) if scene.pca.colour else ()
    return "clusters", "centres", *labels


_VIEWS = (
    named_view(later("Step by step"), "clusters", "cost"),
    named_view(later("How many clusters?"), "clusters", "cost", "elbow"),
    NamedView(later("What was found"), _findings),
)
WORKSPACE = Workspace(_panels, CONTROLS, _VIEWS)

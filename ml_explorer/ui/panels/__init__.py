"""Every panel, by workspace. A new one is one module and one entry in its workspace's list."""

from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Part
from ml_explorer.ui.panels import matrices, pca, regression
from ml_explorer.ui.panels.panel import Panel
from ml_explorer.ui.panels.table import TablePanel

WORKSPACES = {space.name: space for space in (regression.WORKSPACE, pca.WORKSPACE, matrices.WORKSPACE)}
SHARED_PANELS: tuple[type[Panel], ...] = (TablePanel,)
PANELS = {panel.name: panel for space in WORKSPACES.values() for panel in (*space.panels, *SHARED_PANELS)}
CONTROLS = {control.name: control for space in WORKSPACES.values() for control in space.controls}


def needs_of(scene: Scene) -> list[Part]:
    """What the visible panels need, and nothing else."""
    shown = [PANELS[name] for name in scene.view.panels if name in PANELS]
    return list(dict.fromkeys(need for panel in shown for need in (*panel.needs, *panel.extras)))

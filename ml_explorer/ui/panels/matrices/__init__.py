"""The matrices workspace."""

from ml_explorer.common.text import later
from ml_explorer.ui.panels.matrices.controls import CONTROLS
from ml_explorer.ui.panels.workspace import Panels, Workspace, named_view


def _panels() -> Panels:
    from ml_explorer.ui.panels.matrices.algebra import AlgebraPanel
    from ml_explorer.ui.panels.matrices.plane import PlanePanel

    return (AlgebraPanel, PlanePanel)


_VIEWS = (
    named_view(later("Numbers and picture"), "algebra", "plane"),
    named_view(later("Numbers alone"), "algebra"),
)
WORKSPACE = Workspace(_panels, CONTROLS, _VIEWS)

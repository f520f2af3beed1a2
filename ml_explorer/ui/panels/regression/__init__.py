"""The regression workspace."""

from ml_explorer.common.text import Message, later
from ml_explorer.model.regression import best_fit
from ml_explorer.model.runs import run
from ml_explorer.model.settings.view import View
from ml_explorer.model.solution import Solution
from ml_explorer.model.verdict import verdict
from ml_explorer.ui.panels.pca.projection import ProjectionPanel
from ml_explorer.ui.panels.regression.contour import ContourPanel, PinnedContourPanel
from ml_explorer.ui.panels.regression.controls import CONTROLS
from ml_explorer.ui.panels.regression.cost import CostPanel
from ml_explorer.ui.panels.regression.fit import FitPanel
from ml_explorer.ui.panels.workspace import Workspace


def _headline(solution: Solution) -> Message | None:
    if run in solution.results:
        return verdict(solution).message if solution.scene.view.line else None
    return solution.refusals.get(run) or solution.refusals.get(best_fit)


WORKSPACE = Workspace(
    "regression",
    later("Regression"),
    (FitPanel, ContourPanel, CostPanel, ProjectionPanel, PinnedContourPanel),
    lambda scene: View().panels,
    CONTROLS,
    _headline,
)

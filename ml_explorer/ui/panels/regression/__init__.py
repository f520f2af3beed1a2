"""The regression workspace."""

from ml_explorer.common.text import Message, later
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.runs import run
from ml_explorer.model.regression.verdict import verdict
from ml_explorer.model.settings.view import View
from ml_explorer.ui.panels.pca.projection import ProjectionPanel
from ml_explorer.ui.panels.regression.bowl import BowlPanel
from ml_explorer.ui.panels.regression.check import CheckPanel
from ml_explorer.ui.panels.regression.contour import ContourPanel, PinnedContourPanel
from ml_explorer.ui.panels.regression.controls import CONTROLS
from ml_explorer.ui.panels.regression.cost import CostPanel
from ml_explorer.ui.panels.regression.curves import DegreePanel, ExamplesPanel
from ml_explorer.ui.panels.regression.errors import PredictedPanel, ResidualPanel
from ml_explorer.ui.panels.regression.fit import FitPanel
from ml_explorer.ui.panels.regression.mathematics import MathematicsPanel
from ml_explorer.ui.panels.regression.normal import NormalPanel
from ml_explorer.ui.panels.regression.notation import NotationPanel
from ml_explorer.ui.panels.regression.race import RacePanel
from ml_explorer.ui.panels.regression.results import ResultsPanel
from ml_explorer.ui.panels.regression.slice import SlicePanel
from ml_explorer.ui.panels.regression.valleys import ValleysPanel
from ml_explorer.ui.panels.workspace import Workspace


def _headline(solution: Solution) -> Message | None:
    if run in solution.results:
        return verdict(solution).message if solution.scene.view.line else None
    return solution.refusals.get(run) or solution.refusals.get(best_fit)


WORKSPACE = Workspace(
    "regression",
    later("Regression"),
    (
        FitPanel,
        ContourPanel,
        CostPanel,
        ProjectionPanel,
        BowlPanel,
        SlicePanel,
        ValleysPanel,
        PinnedContourPanel,
        MathematicsPanel,
        NormalPanel,
        NotationPanel,
        ResultsPanel,
        PredictedPanel,
        ResidualPanel,
        DegreePanel,
        ExamplesPanel,
        RacePanel,
        CheckPanel,
    ),
    lambda scene: View().panels,
    CONTROLS,
    _headline,
)

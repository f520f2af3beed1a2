"""The regression workspace."""

from ml_explorer.common.text import later
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.regression.class_edits import CLASSIFYING_PANELS
from ml_explorer.model.regression.classes import classifies
from ml_explorer.model.regression.edits import can_have_two_features, hold_some_out, use_two_features
from ml_explorer.ui.panels.regression.controls import CONTROLS
from ml_explorer.ui.panels.workspace import NamedView, Panels, Workspace, named_view


def _panels() -> Panels:
    from ml_explorer.ui.panels.cost import CostPanel
    from ml_explorer.ui.panels.pca.projection import ProjectionPanel
    from ml_explorer.ui.panels.regression.bowl import BowlPanel
    from ml_explorer.ui.panels.regression.check import CheckPanel
    from ml_explorer.ui.panels.regression.classes.confusion import ConfusionPanel
    from ml_explorer.ui.panels.regression.classes.panel import ClassifyingFitPanel
    from ml_explorer.ui.panels.regression.contour import ContourPanel, PinnedContourPanel
    from ml_explorer.ui.panels.regression.curves import DegreePanel, ExamplesPanel
    from ml_explorer.ui.panels.regression.errors import PredictedPanel, ResidualPanel
    from ml_explorer.ui.panels.regression.mathematics import MathematicsPanel
    from ml_explorer.ui.panels.regression.normal import NormalPanel
    from ml_explorer.ui.panels.regression.notation import NotationPanel
    from ml_explorer.ui.panels.regression.race import RacePanel
    from ml_explorer.ui.panels.regression.results import ResultsPanel
    from ml_explorer.ui.panels.regression.slice import SlicePanel
    from ml_explorer.ui.panels.regression.valleys import ValleysPanel
    from ml_explorer.ui.panels.regression.valleys_surface import ValleysSurfacePanel

    return (
        ClassifyingFitPanel,
        ContourPanel,
        CostPanel,
        ProjectionPanel,
        BowlPanel,
        SlicePanel,
        ValleysPanel,
        ValleysSurfacePanel,
        PinnedContourPanel,
        MathematicsPanel,
        NormalPanel,
        NotationPanel,
        ResultsPanel,
        ConfusionPanel,
        PredictedPanel,
        ResidualPanel,
        DegreePanel,
        ExamplesPanel,
        RacePanel,
        CheckPanel,
    )


def _overfitting_panels(scene: Scene) -> tuple[str, ...]:
    """A few examples of two classes tend to be separable, and then have no fit to plot without ridge."""
    has_curve = scene.model.ridge or not classifies(scene.model)
    return ("fit", "degrees", "examples") if has_curve else ("fit", "degrees")


WORKSPACE = Workspace(
    _panels,
    CONTROLS,
    (
        named_view(later("Gradient descent"), "fit", "contour", "cost"),
        named_view(later("The bowl"), "bowl", "fit", "slice"),
        named_view(later("The mathematics"), "mathematics", "fit"),
        named_view(
            later("Normal equation"),
            "normal-equation",
            "fit",
            suits=lambda scene: scene.model.loss == "squared",
        ),
        named_view(later("How good is the fit?"), "results", "predicted", "residuals"),
        NamedView(later("Overfitting"), _overfitting_panels, prepare=hold_some_out),
        named_view(
            later("Several features"),
            "space",
            "predicted",
            suits=can_have_two_features,
            prepare=use_two_features,
        ),
        named_view(later("Two classes"), *CLASSIFYING_PANELS, suits=lambda scene: classifies(scene.model)),
        named_view(later("Local minima"), "valleys", "cost"),
    ),
)

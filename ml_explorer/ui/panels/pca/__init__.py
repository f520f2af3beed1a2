"""The PCA workspace."""

from ml_explorer.ui.panels.pca.axis import AxisPanel
from ml_explorer.ui.panels.pca.axis_variance import AxisVariancePanel
from ml_explorer.ui.panels.pca.basis import BasisPanel
from ml_explorer.ui.panels.pca.classifier import ClassifierPanel
from ml_explorer.ui.panels.pca.controls import CONTROLS
from ml_explorer.ui.panels.pca.counts import AccuracyPanel, RebuildErrorPanel, ScreePanel
from ml_explorer.ui.panels.pca.covariance import CovariancePanel
from ml_explorer.ui.panels.pca.loadings import LoadingsPanel
from ml_explorer.ui.panels.pca.projection import ProjectionPanel
from ml_explorer.ui.panels.pca.rebuild import ComponentPicturesPanel, RebuildPanel, SynthesisPanel
from ml_explorer.ui.panels.pca.row_lists import AnomaliesPanel, GuessesPanel
from ml_explorer.ui.panels.workspace import Workspace

_PANELS = (
    AxisPanel,
    AxisVariancePanel,
    CovariancePanel,
    BasisPanel,
    ScreePanel,
    ProjectionPanel,
    LoadingsPanel,
    RebuildPanel,
    RebuildErrorPanel,
    AnomaliesPanel,
    ComponentPicturesPanel,
    SynthesisPanel,
    ClassifierPanel,
    AccuracyPanel,
    GuessesPanel,
)
WORKSPACE = Workspace(_PANELS, CONTROLS)

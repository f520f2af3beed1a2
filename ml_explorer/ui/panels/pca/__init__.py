"""The PCA workspace."""

from functools import partial

from ml_explorer.common.text import later
from ml_explorer.model.core.defaults import pca_names
from ml_explorer.model.pca.views import TITLES, prepared_for, suits_topic, topic_panels
from ml_explorer.ui.panels.pca.controls import CONTROLS
from ml_explorer.ui.panels.workspace import NamedView, Panels, Workspace, named_view


def _panels() -> Panels:
    from ml_explorer.ui.panels.pca.axis import AxisPanel
    from ml_explorer.ui.panels.pca.axis_variance import AxisVariancePanel
    from ml_explorer.ui.panels.pca.basis import BasisPanel
    from ml_explorer.ui.panels.pca.classifier import ClassifierPanel
    from ml_explorer.ui.panels.pca.counts import AccuracyPanel, RebuildErrorPanel, ScreePanel
    from ml_explorer.ui.panels.pca.covariance import CovariancePanel
    from ml_explorer.ui.panels.pca.loadings import LoadingsPanel
    from ml_explorer.ui.panels.pca.projection import ProjectionPanel
    from ml_explorer.ui.panels.pca.rebuild import ComponentPicturesPanel, RebuildPanel, SynthesisPanel
    from ml_explorer.ui.panels.pca.row_lists import AnomaliesPanel, GuessesPanel

    return (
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


def _topic_view(topic: str) -> NamedView:
    return NamedView(
        TITLES[topic],
        panels=partial(topic_panels, topic=topic),
        suits=partial(suits_topic, topic=topic),
        prepare=partial(prepared_for, topic=topic),
    )


_VIEWS = (
    *map(_topic_view, TITLES),
    named_view(later("Rows in 3-D"), "space", "pca", suits=lambda scene: len(pca_names(scene)) >= 3),
)
WORKSPACE = Workspace(_panels, CONTROLS, _VIEWS)

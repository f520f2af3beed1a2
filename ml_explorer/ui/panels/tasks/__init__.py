"""Transcription and translation. They have no tab: every workspace's Views menu offers them."""

from ml_explorer.common.text import later
from ml_explorer.ui.panels.tasks.controls import CONTROLS
from ml_explorer.ui.panels.workspace import Panels, Workspace, named_view


def _panels() -> Panels:
    from ml_explorer.ui.panels.tasks.transcription import TranscriptionPanel
    from ml_explorer.ui.panels.tasks.translation import PairsPanel, TranslationPanel, WordMatrixPanel

    return (TranscriptionPanel, TranslationPanel, WordMatrixPanel, PairsPanel)


_VIEWS = (
    named_view(later("Transcription"), "transcription"),
    named_view(later("Translation"), "translation", "word-matrix", "sentence-pairs"),
)
WORKSPACE = Workspace(_panels, CONTROLS, _VIEWS)

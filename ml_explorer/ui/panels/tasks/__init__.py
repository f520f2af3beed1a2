"""Transcription and translation. They have no tab: every workspace's Panels menu offers them."""

from ml_explorer.ui.panels.tasks.controls import CONTROLS
from ml_explorer.ui.panels.tasks.transcription import TranscriptionPanel
from ml_explorer.ui.panels.tasks.translation import PairsPanel, TranslationPanel, WordMatrixPanel
from ml_explorer.ui.panels.workspace import Workspace

WORKSPACE = Workspace((TranscriptionPanel, TranslationPanel, WordMatrixPanel, PairsPanel), CONTROLS)

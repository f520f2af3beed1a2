"""The widgets of a topic."""

from dataclasses import dataclass

from ml_explorer.ui.controls.field import Control
from ml_explorer.ui.panels.panel import Panel


@dataclass(frozen=True)
class Workspace:
    panels: tuple[type[Panel], ...]  # those its Panels menu offers
    controls: tuple[Control, ...]

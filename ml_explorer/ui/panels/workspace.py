"""A tab of the window: the panels and controls that belong together."""

from collections.abc import Callable
from dataclasses import dataclass

from ml_explorer.common.text import Message
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution
from ml_explorer.ui.controls.field import Control
from ml_explorer.ui.panels.panel import Panel


@dataclass(frozen=True)
class Workspace:
    name: str
    title: str  # marked with `later`
    panels: tuple[type[Panel], ...]  # those its Panels menu offers
    first_panels: Callable[[Scene], tuple[str, ...]]  # those it opens with
    controls: tuple[Control, ...]
    # The sentence under the panels. It runs on the window's thread, so it builds on `solution.results` only.
    headline: Callable[[Solution], Message | None] = lambda solution: None

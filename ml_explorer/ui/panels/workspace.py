"""The widgets of a topic."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ml_explorer.model.core.scene import Scene
from ml_explorer.ui.controls.field import Control
from ml_explorer.ui.panels.panel import Panel

Panels = tuple[type[Panel], ...]


@dataclass(frozen=True)
class NamedView:
    """A few panels that tell one part of the story."""

    title: str  # marked with `later`
    panels: Callable[[Scene], tuple[str, ...]]  # their names
    suits: Callable[[Scene], bool] = lambda scene: True  # whether the table can fill them
    prepare: Callable[[Scene], Scene] = lambda scene: scene  # sets what they would only ask for

    def opened(self, scene: Scene) -> Scene:
        return self.prepare(scene).but(view={"panels": self.panels(scene)})


def named_view(title: str, *panels: str, **conditions: Callable[[Scene], Any]) -> NamedView:
    """One that has the same panels for any table."""
    return NamedView(title, lambda scene: panels, **conditions)


@dataclass(frozen=True)
class Workspace:
    load_panels: Callable[[], Panels]  # it imports them, which the first screen need not wait for
    controls: tuple[Control, ...]
    views: tuple[NamedView, ...] = ()

    @property
    def panels(self) -> Panels:
        return self.load_panels()

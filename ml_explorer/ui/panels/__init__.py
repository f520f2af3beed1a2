"""Every panel, by workspace. A new one is one module and one entry in its workspace's list."""

from collections.abc import Iterator, Mapping
from functools import cache

from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Part
from ml_explorer.model.core.topic import Topic
from ml_explorer.model.topics import TOPICS
from ml_explorer.ui.controls.field import Control
from ml_explorer.ui.controls.options import option_control
from ml_explorer.ui.panels import clustering, matrices, pca, regression, tasks
from ml_explorer.ui.panels.cost import CostPanel
from ml_explorer.ui.panels.panel import Panel
from ml_explorer.ui.panels.regression.classes.panel import ClassifyingFitPanel
from ml_explorer.ui.panels.regression.contour import ContourPanel
from ml_explorer.ui.panels.space.controls import CONTROLS as SPACE_CONTROLS
from ml_explorer.ui.panels.workspace import Panels, Workspace


def _with_space(workspace: Workspace) -> Workspace:
    """The panel `space` draws on two topics, so neither can list it."""

    def panels() -> Panels:
        from ml_explorer.ui.panels.space.panel import SpacePanel

        return *workspace.panels, SpacePanel

    return Workspace(panels, (*workspace.controls, *SPACE_CONTROLS), workspace.views)


# The topics that have panels and controls of their own.
_OWN = {
    "regression": _with_space(regression.WORKSPACE),
    "pca": _with_space(pca.WORKSPACE),
    "matrices": matrices.WORKSPACE,
    "clustering": clustering.WORKSPACE,
    "tasks": tasks.WORKSPACE,
}


def _plain_workspace(topic: Topic) -> Workspace:
    """Any other has the cost curve of its timeline, and a control for each option."""
    options = topic.settings.options().values() if topic.settings else ()
    controls = tuple(option_control(topic.name, topic.title, each) for each in options)
    return Workspace(lambda: (CostPanel,), controls)


WORKSPACES = {name: _OWN.get(name) or _plain_workspace(topic) for name, topic in TOPICS.items()}
CONTROLS = {control.name: control for space in WORKSPACES.values() for control in space.controls}
_FIRST_SCREEN = {panel.name: panel for panel in (ClassifyingFitPanel, ContourPanel, CostPanel)}


def panels_of(workspace: str) -> Panels:
    """Its own, and the table."""
    from ml_explorer.ui.panels.table import TablePanel

    return *WORKSPACES[workspace].panels, TablePanel


@cache
def _every_panel() -> dict[str, type[Panel]]:
    return {panel.name: panel for workspace in WORKSPACES for panel in panels_of(workspace)}


class _PanelsByName(Mapping[str, type[Panel]]):
    """Those that the first screen lacks are imported when one of them is asked for."""

    def __getitem__(self, name: str) -> type[Panel]:
        return _FIRST_SCREEN.get(name) or _every_panel()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(_every_panel())

    def __len__(self) -> int:
        return len(_every_panel())


PANELS = _PanelsByName()


def guests_of(workspace: str) -> list[str]:
    """The topics without a tab, which every other workspace offers too."""
    return [name for name, topic in TOPICS.items() if not topic.has_tab and name != workspace]


def controls_of(workspace: str) -> list[Control]:
    """Those of its guests come first, since they are relevant only when asked for."""
    names = [*guests_of(workspace), workspace]
    return [control for name in names for control in WORKSPACES[name].controls]


def controls_on_offer(scene: Scene) -> list[Control]:
    """Outside a lesson: those that act on something in view."""
    view = scene.view
    controls = controls_of(view.workspace)
    guests = [WORKSPACES[name] for name in guests_of(view.workspace)]
    if view.panels and set(view.panels) <= {panel.name for guest in guests for panel in guest.panels}:
        controls = [control for guest in guests for control in guest.controls]
    in_view = (control for control in controls if not control.seen_in or view.shows(*control.seen_in))
    return [control for control in in_view if control.relevant(scene)]


def needs_by_panel(scene: Scene) -> dict[str, tuple[Part, ...]]:
    """What has to be worked out before each visible panel is drawn."""
    shown = [PANELS[name] for name in scene.view.panels if name in PANELS]
    return {panel.name: (*panel.needs, *panel.extras) for panel in shown}


def needs_of(scene: Scene) -> list[Part]:
    """What the visible panels need, and nothing else."""
    return list(dict.fromkeys(need for needs in needs_by_panel(scene).values() for need in needs))

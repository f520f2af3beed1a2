"""The row above the panels."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from ml_explorer.common.text import _
from ml_explorer.model.regression.edits import toggle_panel
from ml_explorer.model.topics import TOPICS, tabs
from ml_explorer.ui.kit.widgets import button, menu_text, row
from ml_explorer.ui.lessons.course import Course
from ml_explorer.ui.lessons.navigator import Navigator
from ml_explorer.ui.panels import SHARED_PANELS, WORKSPACES
from ml_explorer.ui.panels.panel import Panel
from ml_explorer.ui.shell.transport import Transport
from ml_explorer.ui.state.playback import Playback
from ml_explorer.ui.state.store import Store


def fill_with_panels(menu: QMenu, store: Store) -> None:
    menu.clear()
    workspace = store.scene.view.workspace
    _offer(menu, store, (*WORKSPACES[workspace].panels, *SHARED_PANELS))
    for name, topic in TOPICS.items():
        if not topic.has_tab and name != workspace:
            submenu = menu.findChild(QMenu, name) or QMenu(_(topic.title), menu)
            submenu.setObjectName(name)  # `clear` leaves it alive, so it is used again
            submenu.clear()
            _offer(submenu, store, WORKSPACES[name].panels)
            menu.addMenu(submenu)


def _offer(menu: QMenu, store: Store, panels: Iterable[type[Panel]]) -> None:
    view = store.scene.view
    for panel in panels:
        action = menu.addAction(menu_text(_(panel.title)))
        action.setCheckable(True)
        action.setChecked(panel.name in view.panels)
        action.triggered.connect(
            lambda _on, name=panel.name: store.edit(_("Panels"), toggle_panel(store.scene, name))
        )


class TopBar(QWidget):
    def __init__(
        self,
        store: Store,
        playback: Playback,
        course: Course,
        actions: Mapping[str, QAction],
        switch: Callable[[str], None],
    ) -> None:
        super().__init__()
        self._store = store
        self.tabs = {name: button(_(topic.title), partial(switch, name)) for name, topic in tabs().items()}
        for tab in self.tabs.values():
            tab.setCheckable(True)
            tab.clicked.connect(self.refresh)
        self.lessons = button(_("Lessons"), actions["lessons"].trigger)
        self.data = button(_("Data"), actions["gallery"].trigger, hint=_("Sample data, or your own"))
        self.panels = button(_("Panels") + " ▾")
        menu = QMenu(self.panels)
        menu.aboutToShow.connect(lambda: fill_with_panels(menu, store))
        self.panels.setMenu(menu)
        self.panels.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.present = button("", actions["present"].trigger)
        self.transport = Transport(store, playback)
        self.navigator = Navigator(course)
        self._free = QWidget()
        self._free.setLayout(row(self.data, row(*self.tabs.values(), gap=1), self.panels, gap=7))
        layout = row(self.lessons, self._free, self.navigator, None, self.transport, self.present)
        layout.setStretch(4, 20)
        self.setLayout(layout)
        store.edited.connect(self.refresh)

    def show_mode(self, presenting: bool, in_lesson: bool) -> None:
        self.present.setText(_("Leave") if presenting else _("Present"))
        self.present.setAccessibleName(self.present.text())
        self._free.setVisible(not in_lesson)
        self.navigator.setVisible(in_lesson)
        self.navigator.refresh()
        self.refresh()

    def refresh(self) -> None:
        for name, tab in self.tabs.items():
            tab.setChecked(name == self._store.scene.view.workspace)

"""The row of buttons: above the panels, or in a lesson below them, with the step's controls."""

import math
from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QLayout, QMenu, QSizePolicy, QWidget

from ml_explorer.common.text import _
from ml_explorer.model.topics import tabs
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, column, menu_button, row
from ml_explorer.ui.lessons.band import ActivityStrip
from ml_explorer.ui.lessons.course import Course
from ml_explorer.ui.lessons.navigator import Navigator
from ml_explorer.ui.shell.hand_tools import HandTools
from ml_explorer.ui.shell.step_controls import StepControls
from ml_explorer.ui.shell.transport import Transport
from ml_explorer.ui.shell.views import fill_with_views
from ml_explorer.ui.state.playback import Playback
from ml_explorer.ui.state.store import Store

_LEAST_ACTIVITY_WIDTH = 470


class TopBar(QWidget):
    def __init__(
        self,
        store: Store,
        playback: Playback,
        course: Course,
        actions: Mapping[str, QAction],
        switch: Callable[[str], None],
    ) -> None:
        """`actions` are the window's commands by name, and `switch` turns to a workspace."""
        super().__init__()
        self._store = store
        self._actions = actions
        self.tabs = {
            name: button(_(topic.title), partial(switch, name), "tab") for name, topic in tabs().items()
        }
        for tab in self.tabs.values():
            tab.setCheckable(True)
            tab.clicked.connect(self.refresh)
        self.lessons = button(_("Lessons"), actions["lessons"].trigger)
        self.data = button(_("Data"), actions["gallery"].trigger, hint=_("Sample data, or your own"))
        self.views = menu_button(_("Views"), partial(fill_with_views, store=store))
        self.present = button("", actions["present"].trigger)
        self.transport = Transport(store, playback)
        self.navigator = Navigator(course)
        self.controls = StepControls(store)
        self.activity = ActivityStrip(course)
        self.aside = menu_button("⋯", self._fill_aside, "quiet", _("Other panels, data and lessons"))
        self._free = QWidget()
        tab_row = row(*self.tabs.values(), gap=0)
        self._free.setLayout(row(self.lessons, self.data, tab_row, self.views, gap=8))
        self._line = row(self._free, None, self.transport, self.navigator, self.aside, self.present)
        self._line.setStretchFactor(self.transport, 20)
        self.navigator.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Preferred)
        self._lines = column(self._line, gap=0)
        self._lines.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._lines)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._line.insertWidget(0, self.controls)
        self.controls.hide()
        self._lines.insertWidget(0, self.activity)
        self.activity.hide()
        self.activity.reshaped.connect(self._line.invalidate)
        self.controls.reshaped.connect(self._place_controls)
        self.transport.came_or_went.connect(self._place_controls)
        course.progressed.connect(self._place_controls)
        store.edited.connect(self.refresh)

    def add_tools(self, tools: HandTools) -> None:
        self._line.insertWidget(self._line.indexOf(self.navigator), tools)
        tools.reshaped.connect(self._place_controls)

    def show_mode(self, presenting: bool, in_lesson: bool) -> None:
        self.present.setText(_("Leave") if presenting else _("Present"))
        self.present.setAccessibleName(self.present.text())
        self.present.setVisible(not (presenting and in_lesson))
        self._free.setVisible(not in_lesson)
        self.navigator.setVisible(in_lesson)
        self.aside.setVisible(in_lesson)
        self.navigator.refresh()
        self.refresh()
        self.controls.show_scene()
        self._place_controls()

    def refresh(self) -> None:
        for name, tab in self.tabs.items():
            tab.setChecked(name == self._store.scene.view.workspace)

    def _fill_aside(self, menu: QMenu) -> None:
        """For a question from the floor: all that the lesson has put away."""
        fill_with_views(menu, self._store)
        if self._store.scene.view.in_lesson:
            menu.addAction(_("Show all controls"), self._free_controls)
        menu.addSeparator()
        menu.addActions([self._actions[name] for name in ("gallery", "open", "lessons", "edit-copy")])
        if self.present.isHidden():
            menu.addAction(_("Stop presenting"), self._actions["present"].trigger)

    def _free_controls(self) -> None:
        self._store.edit(_("Show all controls"), self._store.scene.but(view={"controls": None}))

    def _room_beside_buttons(self) -> int:
        others = (self._line.itemAt(place) for place in range(self._line.count()))
        movable = (self.controls, self.activity)
        taken = [item for item in others if item and item.widget() not in movable and not item.isEmpty()]
        sizes = [item.minimumSize() if item.widget() is self.transport else item.sizeHint() for item in taken]
        return self.width() - sum(size.width() + self._line.spacing() for size in sizes)

    def _place_controls(self) -> None:
        """On the line of the buttons if they fit there, and otherwise above it."""
        controls = self.controls
        if self._store.frozen:
            return
        controls.setVisible(bool(controls.shown))
        beside = controls.size_within(math.inf).width() <= self._room_beside_buttons()
        size = controls.size_within(self.width())
        controls.setFixedSize(size.width(), max(size.height(), look().px(32)))
        home, other = (self._line, self._lines) if beside else (self._lines, self._line)
        if home.indexOf(controls) < 0:
            other.removeWidget(controls)
            home.insertWidget(0, controls)
        self._place_activity(size.width() if beside and controls.shown else 0)
        self._line.invalidate()  # Qt keeps the old height of a layout inside another

    def _place_activity(self, controls_width: int) -> None:
        """The projector's task or question: on the line of the buttons if it has room, or else above it."""
        room = self._room_beside_buttons() - controls_width
        fits = self.transport.isHidden() and room >= look().px(_LEAST_ACTIVITY_WIDTH)
        beside = fits and not self.activity.needs_own_row
        if beside and self._line.indexOf(self.activity) < 0:
            self._lines.removeWidget(self.activity)
            self._line.insertWidget(self._line.indexOf(self.transport), self.activity, 1000)
        elif not beside and self._lines.indexOf(self.activity) < 0:
            self._line.removeWidget(self.activity)
            self._lines.insertWidget(0, self.activity)
        self.activity.setVisible(self.activity.is_wanted)

    @guarded()
    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._place_controls()

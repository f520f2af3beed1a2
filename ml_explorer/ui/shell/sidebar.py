"""The column of controls: the main ones in sight, and the rest of each section behind its "More"."""

from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from ml_explorer.common.text import _
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.topics import topic_of
from ml_explorer.ui.controls.field import Control
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import column, disclosure, label, row
from ml_explorer.ui.panels import controls_on_offer
from ml_explorer.ui.shell.field_set import FieldSet, named_controls, wants_sidebar
from ml_explorer.ui.state.store import Store

_WIDTH = 240  # pixels
_LONGEST_CREDIT = 400  # characters


class Section(QWidget):
    """The heading of a group of controls."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.more = disclosure(_("More controls"))
        self.more.setFont(look().font(12))
        self.more.toggled.connect(self._name_button)
        self._name_button()
        layout = row(label(_(title), 12.5, bold=True), None, self.more)
        layout.setContentsMargins(0, look().px(8), 0, 0)
        self.setLayout(layout)

    def _name_button(self) -> None:
        self.more.setText(_("Fewer") if self.more.isChecked() else _("More"))


class Sidebar(QScrollArea):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._sheet = FieldSet(store, flat=False)
        self.fields = self._sheet.fields
        self.sections: dict[str, Section] = {}  # by their English titles
        self._placed: list[QWidget] = []
        self.credit = label(size=11, colour=look().muted, wrap=True)
        self.credit.setMinimumWidth(1)
        self._layout = column(None, self.credit, gap=7, margin=11)
        self._layout.setContentsMargins(*map(look().px, (11, 2, 11, 8)))
        self._sheet.setLayout(self._layout)
        self.setWidget(self._sheet)
        self.setWidgetResizable(True)
        self._sheet.setBackgroundRole(QPalette.ColorRole.Window)
        self.setFixedWidth(look().px(_WIDTH))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        store.edited.connect(self.show_scene)

    def _section(self, title: str) -> Section:
        if title not in self.sections:
            section = self.sections[title] = Section(title)
            section.setParent(self._sheet)
            section.more.toggled.connect(self.show_scene)
        return self.sections[title]

    def _free_controls(self, scene: Scene) -> dict[str, list[Control]]:
        """By section. Opening one adds to its end, so that nothing in sight moves."""
        relevant = controls_on_offer(scene)
        titles = list(dict.fromkeys(control.section for control in relevant))
        relevant.sort(key=lambda control: (titles.index(control.section), control.is_advanced(scene)))
        wanted = {}
        for title, members in groupby(relevant, lambda control: control.section):
            controls = list(members)
            more = self._section(title).more
            more.setVisible(any(control.is_advanced(scene) for control in controls))
            wanted[title] = [
                control for control in controls if more.isChecked() or not control.is_advanced(scene)
            ]
        return wanted

    def show_scene(self) -> None:
        scene = self._store.scene
        if scene.drag:
            return
        if scene.view.controls is None:
            groups = self._free_controls(scene)
        else:
            groups = {"": named_controls(scene)} if wants_sidebar(scene) else {}
        self._sheet.show_controls([control for controls in groups.values() for control in controls])
        widgets: list[QWidget] = []
        for title, controls in groups.items():
            widgets += [self.sections[title]] if title else []
            widgets += [self.fields[control.name] for control in controls]
        self._place(widgets)
        self._show_credit(scene)
        self.setVisible(bool(widgets))

    def _place(self, widgets: list[QWidget]) -> None:
        if widgets == self._placed:
            return
        for widget in self._placed:
            self._layout.removeWidget(widget)
        for place, widget in enumerate(widgets):
            self._layout.insertWidget(place, widget)
        for section in self.sections.values():
            section.setVisible(section in widgets)
        self._placed = widgets

    def _show_credit(self, scene: Scene) -> None:
        data = scene.data
        text = f"{data.shown_name}\n{data.credit}" if data.credit else data.name
        self.credit.setText(text[:_LONGEST_CREDIT])
        self.credit.setVisible(topic_of(scene).shows_table and scene.view.controls is None)

"""The parts of a window that its commands work on. `MainWindow` adds the menus and lays them out."""

from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QMainWindow

from ml_explorer.common.text import _
from ml_explorer.files.lessons import is_lesson_file
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Part
from ml_explorer.model.topics import TOPICS, remarks
from ml_explorer.ui.document.document import Document
from ml_explorer.ui.lessons.course import Course
from ml_explorer.ui.lessons.draft import Draft
from ml_explorer.ui.panels import needs_by_panel, needs_of
from ml_explorer.ui.panels.grid import PanelGrid
from ml_explorer.ui.shell.pen import Pen
from ml_explorer.ui.shell.presenting import Presenter
from ml_explorer.ui.shell.status import StatusStrip
from ml_explorer.ui.shell.touch import Touch
from ml_explorer.ui.state.appearance import Appearance
from ml_explorer.ui.state.playback import Playback
from ml_explorer.ui.state.store import Store


class Workbench(QMainWindow):
    # These are made afresh for each language, theme and text size.
    grid: PanelGrid
    status: StatusStrip
    commands: dict[str, QAction]

    def __init__(self, scene: Scene, source: Path | None, language: str) -> None:
        """`source` is the file that the scene came from, if any."""
        super().__init__()
        self.appearance = Appearance(self, language)
        self.store = Store(scene, self._needs, self, needs_by_panel)
        self.playback = Playback(self.store)
        self.document = Document(self.store, self, source)
        self.course = Course(self.store, self.playback, self.document, self.appearance)
        self.draft = Draft(self.store, self, self.document)
        self.presenter = Presenter(self, self.appearance)
        self.pen = Pen(self.course, self.document)
        self.touch = Touch(self, self.appearance)
        self._shelved: dict[str, tuple[str, ...]] = {}  # each workspace's panels while another is shown
        self.document.replaced.connect(self._shelved.clear)

    def _needs(self, scene: Scene) -> list[Part]:
        return [*needs_of(scene), *self.course.needs, remarks]

    def finish_typing(self) -> None:
        """A box gives up its value when it loses the focus."""
        focus = self.focusWidget()
        if isinstance(focus, QLineEdit | QAbstractSpinBox):
            self.grid.setFocus()

    def switch_to(self, workspace: str) -> None:
        scene = self.store.scene
        if workspace != scene.view.workspace:
            self._shelved[scene.view.workspace] = scene.view.panels
            panels = self._shelved.get(workspace) or TOPICS[workspace].first_panels(scene)
            view = {"workspace": workspace, "panels": panels, "controls": None}
            self.store.edit(_(TOPICS[workspace].title), scene.but(view=view))

    def open(self, path: Path) -> None:
        if is_lesson_file(path):
            self.course.open(str(path))
        else:
            self.document.open(path)

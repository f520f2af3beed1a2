"""The main window: it owns the parts and lays them out."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from ml_explorer.common.text import _
from ml_explorer.model.scene import Scene
from ml_explorer.ui.actions import install_actions
from ml_explorer.ui.appearance import Appearance
from ml_explorer.ui.controls.sidebar import Sidebar
from ml_explorer.ui.document import Document
from ml_explorer.ui.grid import PanelGrid
from ml_explorer.ui.panels import WORKSPACES, needs_of
from ml_explorer.ui.playback import Playback
from ml_explorer.ui.status import StatusStrip
from ml_explorer.ui.store import Store
from ml_explorer.ui.theme import look, palette, style_sheet
from ml_explorer.ui.top_bar import TopBar
from ml_explorer.ui.widgets import column, discard, one_line, row


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, scene: Scene, source: Path | None = None, language: str = "") -> None:
        super().__init__()
        self.store = Store(scene, needs_of, self)
        self.playback = Playback(self.store)
        self.document = Document(self.store, self, source)
        self.appearance = Appearance(self, language)
        self.commands: dict[str, QAction] = {}
        self._shelved: dict[str, tuple[str, ...]] = {}  # each workspace's panels while another is shown
        self._may_close = False
        self.setAcceptDrops(True)
        self.store.resolve()
        self.rebuild()
        self.appearance.changed.connect(self.rebuild, Qt.ConnectionType.QueuedConnection)
        self.document.changed.connect(self._show_state)
        self.document.replaced.connect(self._shelved.clear)
        self.store.edited.connect(self._show_state)

    def rebuild(self) -> None:
        """Everything visible is made afresh for a new language, theme or size; the store keeps the work."""
        self.store.revert()
        if old := self.takeCentralWidget():
            discard(old)
        QApplication.setPalette(palette())
        self.setFont(look().font())
        self.setStyleSheet(style_sheet())
        self.commands = install_actions(self)
        self.top_bar = TopBar(self.store, self.playback, self.commands, self.switch_to)
        self.sidebar, self.grid, self.status = (
            Sidebar(self.store),
            PanelGrid(self.store),
            StatusStrip(self.store),
        )
        self.side = QWidget()
        self.side.setLayout(column(self.sidebar))
        middle = row(self.side, self.grid)
        middle.setStretch(1, 1)
        layout = column(self.top_bar, middle, self.status, margin=7)
        layout.setStretch(1, 1)
        page = QWidget()
        page.setLayout(layout)
        self.setCentralWidget(page)
        self.top_bar.refresh()
        self.sidebar.show_scene()
        self._show_state()
        self.store.looked.emit()
        self.grid.setFocus()

    def _show_state(self) -> None:
        if self.store.scene.drag:
            return
        self.setWindowTitle(one_line(self.document.name).replace("[*]", "[*][*]") + "[*] — ML Explorer")
        self.setWindowModified(self.document.unsaved)
        self.top_bar.show_mode(False, False)
        self.side.setFixedWidth(look().px(236))
        self.side.setVisible(not self.sidebar.empty)

    def switch_to(self, workspace: str) -> None:
        scene = self.store.scene
        if workspace != scene.view.workspace:
            self._shelved[scene.view.workspace] = scene.view.panels
            panels = self._shelved.get(workspace) or WORKSPACES[workspace].first_panels(scene)
            view = {"workspace": workspace, "panels": panels, "controls": None}
            self.store.edit(_(WORKSPACES[workspace].title), scene.but(view=view))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if files := [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]:
            event.acceptProposedAction()
            self.open(Path(files[0]))

    def open(self, path: Path) -> None:
        self.document.open(path)

    def close_now(self) -> None:
        """Without asking about unsaved edits."""
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.document.unsaved and not self._may_close:
            event.ignore()
            self.document.guard(self.close_now)
            return
        self.playback.pause()
        self.store.runner.close()
        self.closed.emit()

"""The main window: it owns the parts and lays them out."""

from pathlib import Path

from PySide6.QtCore import QMargins, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLayout, QLineEdit, QMainWindow, QWidget

from ml_explorer.common.text import _
from ml_explorer.files.lessons import is_lesson_file
from ml_explorer.model.lesson import words
from ml_explorer.model.scene import Scene
from ml_explorer.ui.appearance import Appearance
from ml_explorer.ui.controls.sidebar import Sidebar
from ml_explorer.ui.document import Document
from ml_explorer.ui.grid import PanelGrid
from ml_explorer.ui.lessons.band import LessonBand
from ml_explorer.ui.lessons.course import Course
from ml_explorer.ui.lessons.draft import Draft
from ml_explorer.ui.menus import Menus
from ml_explorer.ui.panels import WORKSPACES, needs_of
from ml_explorer.ui.playback import Playback
from ml_explorer.ui.presenting import Curtain, Presenter
from ml_explorer.ui.recovery import Recovery
from ml_explorer.ui.status import StatusStrip
from ml_explorer.ui.stepping import Slices
from ml_explorer.ui.store import Store
from ml_explorer.ui.theme import look, palette, style_sheet
from ml_explorer.ui.top_bar import TopBar
from ml_explorer.ui.widgets import column, discard, one_line, row


class MainWindow(QMainWindow):
    closed = Signal()
    appearance: Appearance
    store: Store
    playback: Playback
    document: Document
    course: Course
    presenter: Presenter
    grid: PanelGrid

    def __init__(self, scene: Scene, source: Path | None = None, language: str = "") -> None:
        super().__init__()
        self.appearance = Appearance(self, language)
        self.store = Store(scene, lambda scene: [*needs_of(scene), *self.course.needs], self)
        self.playback = Playback(self.store)
        self.document = Document(self.store, self, source)
        self.course = Course(self.store, self.playback, self.document, self.appearance)
        self.draft = Draft(self.store, self, self.document)
        self.recovery = Recovery(self.store, self, self.document, self.draft)
        self.presenter = Presenter(self, self.appearance)
        self.fading = Curtain(self)
        self._shelved: dict[str, tuple[str, ...]] = {}  # each workspace's panels while another is shown
        self._may_close = False
        self.setAcceptDrops(True)
        self.setMinimumSize(800, 480)
        runner = self.store.runner
        self.destroyed.connect(lambda: runner.close())  # for a caller that deletes it without closing
        self.store.resolve()
        self.rebuild()
        self.appearance.changed.connect(self.rebuild, Qt.ConnectionType.QueuedConnection)
        self.document.replaced.connect(self._shelved.clear)
        self.course.turning.connect(self._cover)
        self.store.solved.connect(self.fading.fade)
        self.course.foreseen.connect(lambda panels: self.grid.prepare(panels))
        self.store.leaving.connect(self.finish_typing)
        self.course.turned.connect(lambda: self.grid.toggle_enlarged(self.grid.enlarged))
        self.draft.recovered.connect(lambda: self.commands["write-lesson"].trigger())
        for changed in (self.document.changed, self.store.edited, self.course.turned):
            changed.connect(self._show_state)

    @property
    def commands(self) -> dict[str, QAction]:
        return self.menus.actions

    def rebuild(self) -> None:
        """Everything visible is made afresh for a new language, theme or size; the store keeps the work."""
        self.store.revert()
        enlarged = ""
        if old := self.takeCentralWidget():
            enlarged = self.grid.enlarged
            for panel in self.grid.shown:
                panel.rest()
            discard(old)
        QApplication.setPalette(palette())
        self.setFont(look().font())
        self.setStyleSheet(style_sheet())
        page = QWidget()
        self.menus = Menus(self, page)
        self.setMenuBar(self.menus.bar)
        self.menus.bar.setVisible(not self.presenter.on)
        self.top_bar = TopBar(self.store, self.playback, self.course, self.commands, self.switch_to)
        self.band, self.sidebar = LessonBand(self.course, self.store), Sidebar(self.store)
        self.grid, self.status = PanelGrid(self.store), StatusStrip(self.store)
        self.grid.enlarged = enlarged
        middle = row(self.sidebar, self.grid)
        middle.setStretch(1, 1)
        layout = column(self.top_bar, self.band, middle, self.status)
        layout.setContentsMargins(QMargins(*map(look().px, (7, 5, 7, 4))))
        layout.setStretch(2, 1)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        page.setLayout(layout)
        self.setCentralWidget(page)
        page.show()
        self.presenter.blank.raise_()
        self.presenter.halo.raise_()
        self.sidebar.show_scene()
        self._show_state()
        self.store.looked.emit()
        self.grid.setFocus()

    def _show_state(self) -> None:
        if self.store.scene.drag:
            return
        lesson = self.course.lesson
        name = words(lesson.title) if lesson else self.document.name
        self.setWindowTitle(one_line(name).replace("[*]", "[*][*]") + "[*] — ML Explorer")
        self.setWindowModified(self.document.unsaved)
        self.top_bar.show_mode(self.presenter.on, lesson is not None)
        self.band.setVisible(lesson is not None)

    def finish_typing(self) -> None:
        """A box gives up its value when it loses the focus."""
        focus = self.focusWidget()
        if isinstance(focus, QLineEdit | QAbstractSpinBox):
            self.grid.setFocus()

    def _cover(self) -> None:
        if (focus := self.focusWidget()) and self.sidebar.isAncestorOf(focus):
            self.grid.setFocus()  # the next step may not have that control
        if self.appearance.preferences.animate and self.isVisible() and self.course.lesson:
            self.fading.drop(self.grid, self.grid.grab())

    def switch_to(self, workspace: str) -> None:
        scene = self.store.scene
        if workspace != scene.view.workspace:
            self._shelved[scene.view.workspace] = scene.view.panels
            panels = self._shelved.get(workspace) or WORKSPACES[workspace].first_panels(scene)
            view = {"workspace": workspace, "panels": panels, "controls": None}
            self.store.edit(_(WORKSPACES[workspace].title), scene.but(view=view))

    def open(self, path: Path) -> None:
        self.course.open(str(path)) if is_lesson_file(path) else self.document.open(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if files := [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]:
            event.acceptProposedAction()
            self.open(Path(files[0]))

    def close_now(self) -> None:
        """Without asking about unsaved edits."""
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.finish_typing()
        if (self.document.unsaved or self.draft.unsaved) and not self._may_close:
            event.ignore()
            self.document.guard(lambda: self.draft.guard(self.close_now))
            return
        self.playback.pause()
        for drawing in self.findChildren(Slices):
            drawing.finish() if drawing.parent() is self else drawing.stop()
        self.store.runner.close()
        self.recovery.close()
        self.closed.emit()

"""The main window: it owns the parts and lays them out."""

import weakref
from pathlib import Path

from PySide6.QtCore import QMargins, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPalette
from PySide6.QtWidgets import QApplication, QBoxLayout, QLayout, QWidget

from ml_explorer.common.notation import notation
from ml_explorer.common.text import _
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.lessons import wording
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.stepping import Slices
from ml_explorer.ui.kit.theme import look, palette, style_sheet
from ml_explorer.ui.kit.widgets import column, discard, one_line, row
from ml_explorer.ui.lessons.band import LessonBand
from ml_explorer.ui.lessons.console import Console
from ml_explorer.ui.lessons.reader import Reader
from ml_explorer.ui.panels.grid import PanelGrid
from ml_explorer.ui.shell.curtain import Curtain
from ml_explorer.ui.shell.hand_tools import HandTools
from ml_explorer.ui.shell.menus import Menus
from ml_explorer.ui.shell.pen import Glass
from ml_explorer.ui.shell.rearranging import Rearranging
from ml_explorer.ui.shell.recovery import Recovery
from ml_explorer.ui.shell.screens import room_on
from ml_explorer.ui.shell.sidebar import Sidebar
from ml_explorer.ui.shell.status import StatusStrip
from ml_explorer.ui.shell.top_bar import TopBar
from ml_explorer.ui.shell.touch import touch_styles
from ml_explorer.ui.shell.welcome import Welcome, WelcomeBand
from ml_explorer.ui.shell.workbench import Workbench
from ml_explorer.ui.state.runner import Runner


def _close(runner: Runner | None) -> None:
    if runner is not None:
        runner.close()


class MainWindow(Workbench):
    closed = Signal()

    def __init__(self, scene: Scene, source: Path | None = None, language: str = "") -> None:
        super().__init__(scene, source, language)
        self.recovery = Recovery(self.store, self, self.document, self.draft)
        self.console: Console | None = None
        self.welcome = Welcome(self)
        self._curtain = Curtain(self, self.store)
        self._may_close = False
        self._has_closed = False
        self._closes_once_saved = False
        self.setAcceptDrops(True)
        self.setMinimumSize(QSize(800, 480).boundedTo(room_on(self.screen())))
        runner = self.store.runner
        known = weakref.ref(runner)  # or Qt would keep the runner, and through it the window
        self.destroyed.connect(lambda: _close(known()))  # for a caller that deletes it without closing
        runner.changed.connect(self._close_if_saved, Qt.ConnectionType.QueuedConnection)
        runner.refused.connect(self._stay_open)
        self.store.message_sent.connect(self._stay_open)
        self._notation = notation()
        self.store.resolve()
        self.rebuild()
        self.appearance.changed.connect(self.rebuild, Qt.ConnectionType.QueuedConnection)
        self.course.turning.connect(self._leave_controls)
        self.course.foreseen.connect(lambda panels: self.grid.prepare(panels))
        self.store.leaving.connect(self.finish_typing)
        self.course.turned.connect(lambda: self.grid.toggle_enlarged(self.grid.enlarged))
        self.draft.recovered.connect(lambda: self.commands["write-lesson"].trigger())
        for changed in (self.document.changed, self.store.edited, self.store.arrived, self.course.turned):
            changed.connect(self._show_state)

    def rebuild(self) -> None:
        """Everything visible is made afresh for a new language, theme or size; the store keeps the work."""
        self.store.revert()
        if self._notation != notation():  # some results hold symbols
            self._notation = notation()
            self.store.resolve()
        enlarged = ""
        if old := self.takeCentralWidget():
            enlarged = self.grid.enlarged
            for panel in self.grid.shown:
                panel.rest()
            discard(old)
        QApplication.setPalette(palette())
        self.setFont(look().font())
        self.setStyleSheet(style_sheet() + touch_styles())
        page = QWidget()
        self.menus = Menus(self, page)
        self.commands = self.menus.actions
        self.setMenuBar(self.menus.bar)
        self.menus.bar.setVisible(not self.presenter.on)
        self.top_bar = TopBar(self.store, self.playback, self.course, self.commands, self.switch_to)
        self.band, self.reader = LessonBand(self.course), Reader(self.course)
        self.sidebar = Sidebar(self.store)
        self.hand_tools = HandTools(self, self.commands)
        self.top_bar.add_tools(self.hand_tools)
        self.grid = PanelGrid(self.store)
        self.status = StatusStrip(self.store)
        self.grid.enlarged = enlarged
        self.reader.fit_beside_plots(self.width())
        self.rearranging = Rearranging(self.grid, self.store)
        self.status.table_offer_taken.connect(self.document.take_offer)
        page.setLayout(self._lay_out())
        page.setBackgroundRole(QPalette.ColorRole.Base)
        page.setAutoFillBackground(True)
        self.setCentralWidget(page)
        self.glass = Glass(page, self.pen, self.grid)
        self.touch.fit_lists()
        page.show()
        self.presenter.blank.raise_()
        self.presenter.halo.raise_()
        self.sidebar.show_scene()
        self.welcome_band.refresh()
        self._show_state()
        self.store.view_changed.emit()
        self.grid.setFocus()
        self._renew_console()

    def _renew_console(self) -> None:
        if self.console:
            discard(self.console)
            self.console = None
        if self.presenter.on:
            self.console = Console(self, self.course, self.store.runner, list(self.commands.values()))
            self.console.follow()

    def _lay_out(self) -> QBoxLayout:
        self.welcome_band = WelcomeBand(self.welcome)
        stage = column(self.welcome_band, self.grid, gap=0)
        stage.setStretchFactor(self.grid, 1)
        middle = row(self.reader, self.sidebar, stage, gap=10)
        middle.setStretchFactor(stage, 1)
        self._rows = column(self.top_bar, self.band, middle, self.status, gap=3)
        self._rows.setContentsMargins(QMargins(*map(look().px, (6, 4, 6, 3))))
        self._rows.setStretchFactor(middle, 1)
        self._rows.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        return self._rows

    def _place_bar(self, in_lesson: bool) -> None:
        """A lesson begins with its words, and has its buttons at the foot."""
        place = self._rows.count() - 1 if in_lesson else 0
        if self._rows.indexOf(self.top_bar) != place:
            self._rows.removeWidget(self.top_bar)
            self._rows.insertWidget(place, self.top_bar)

    def _show_state(self) -> None:
        if self.store.scene.drag:
            return
        lesson = self.course.lesson
        name = wording.literal(lesson.title) if lesson else self.document.name
        if not self.store.switching or not self.windowTitle():  # it names the data on show
            self.setWindowTitle(one_line(name).replace("[*]", "[*][*]") + "[*] — ML Explorer")
        self.setWindowModified(self.document.unsaved)
        self.top_bar.show_mode(self.presenter.on, lesson is not None)
        self.band.setVisible(lesson is not None and self.presenter.on)
        self.reader.setVisible(lesson is not None and not self.presenter.on)
        self._place_bar(in_lesson=lesson is not None)
        self.status.in_lesson = lesson is not None

    def _leave_controls(self) -> None:
        focus = self.focusWidget()
        passing = (self.sidebar, self.top_bar.controls, self.top_bar.activity, self.reader)
        if focus and any(each.isAncestorOf(focus) for each in passing):
            self.grid.setFocus()  # the next step may not have that control

    @guarded()
    def resizeEvent(self, event: object) -> None:
        self.reader.fit_beside_plots(self.width())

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

    def dismantle(self) -> None:
        """Once it is closed. Its parts refer to it through Qt's connections, which Python cannot collect."""
        for part in self.children():
            if not isinstance(part, QLayout):
                part.deleteLater()

    def _is_saving(self) -> bool:
        return any(job.writes and job.title for job in self.store.runner.jobs)

    def _close_if_saved(self) -> None:
        if self._closes_once_saved and not self._is_saving():
            self._closes_once_saved = False
            self.close()

    def _stay_open(self) -> None:
        """So that the user can read why a file was not saved."""
        self._closes_once_saved = False

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._has_closed:
            return
        self.finish_typing()
        if self._is_saving() and not self._may_close:
            event.ignore()
            self.status.say(_("The window will close once the file is saved, or when you press Cancel."))
            self._closes_once_saved = True
            return
        if (self.document.unsaved or self.draft.unsaved) and not self._may_close:
            event.ignore()
            self.document.guard(lambda: self.draft.guard(self.close_now))
            return
        if self.console:
            self.console.hide()
        self.playback.pause()
        for drawing in self.findChildren(Slices):
            if drawing.parent() is self:  # an export that is under way
                drawing.finish()
            else:
                drawing.stop()
        self._closes_once_saved = False
        self._has_closed = True
        self.store.runner.close()
        self.recovery.close()
        self.closed.emit()

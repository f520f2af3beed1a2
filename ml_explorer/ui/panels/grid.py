"""Lays out the scene's panels and hands each new solution to those that are shown."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from ml_explorer.common.text import _
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import label
from ml_explorer.ui.panels import PANELS
from ml_explorer.ui.panels.panel import Panel
from ml_explorer.ui.panels.tiling import tiled
from ml_explorer.ui.state.store import Store

_GAP = 6  # pixels between panels
_PANEL_MARGIN = 60  # about what a header and axes take


class PanelGrid(QWidget):
    """The stage. A panel is built when it is first shown, and then kept."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.panels: dict[str, Panel] = {}
        self.shown: list[Panel] = []
        self.enlarged = ""  # the name of a panel that has the whole stage
        self.latest = ""  # the last to get the pointer or the keyboard
        self._epoch = store.epoch
        self._empty = label(_("Choose something to show from the Views menu."), colour=look().muted)
        self._empty.setParent(self)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty.hide()
        self.setMinimumSize(300, 200)
        store.solved.connect(self.show_solution)
        store.view_changed.connect(self.show_solution)

    def toggle_enlarged(self, name: str) -> None:
        self.enlarged = "" if self.enlarged == name else name
        self.show_solution()

    def prepare(self, names: Iterable[str]) -> None:
        """Builds panels that are about to be shown."""
        for name in names:
            self._panel(name).ensurePolished()

    def _panel(self, name: str) -> Panel:
        if name not in self.panels:
            panel = self.panels[name] = PANELS[name](self._store)
            panel.setParent(self)
            panel.enlarged.connect(lambda: self.toggle_enlarged(name))
            panel.reached.connect(lambda: setattr(self, "latest", name))
        return self.panels[name]

    def show_solution(self) -> None:
        solution = self._store.solution
        if solution is None:
            return
        names = [name for name in dict.fromkeys(solution.scene.view.panels) if name in PANELS]
        if self.enlarged not in names:
            self.enlarged = ""
        shown = [self._panel(name) for name in ([self.enlarged] if self.enlarged else names)]
        if shown != self.shown or self._epoch != self._store.epoch:
            self._start_afresh(shown)
        self._empty.setVisible(not shown)
        for panel in shown:
            panel.show_solution(solution)
        if not self._store.frozen:
            self._line_up_headers()

    def _start_afresh(self, shown: list[Panel]) -> None:
        self.shown = shown
        self._epoch = self._store.epoch
        for panel in self.panels.values():
            panel.rest()
        self._arrange()
        focus = self.window().focusWidget()
        if focus and self.isAncestorOf(focus) and not any(panel.isAncestorOf(focus) for panel in shown):
            self.setFocus()  # or Qt would hand it to some button, which Space would then press
        for panel in self.panels.values():
            panel.setVisible(panel in shown)
        self.update()

    def _arrange(self) -> None:
        self._empty.setGeometry(self.rect())
        gap = look().px(_GAP)
        wishes = [panel.wish for panel in self.shown]
        boxes = tiled(wishes, self.width() + gap, self.height() + gap, look().px(_PANEL_MARGIN))
        for panel, (left, top, wide, tall) in zip(self.shown, boxes, strict=True):
            panel.setGeometry(round(left), round(top), round(wide) - gap, round(tall) - gap)
            panel.header.stack(False)

    def _line_up_headers(self) -> None:
        """If one header of a row needs two lines, all take them, so that the plots begin level."""
        crowded = {panel.y() for panel in self.shown if panel.header.is_crowded}
        for panel in self.shown:
            if panel.y() in crowded:
                panel.header.stack(True)

    @guarded()
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        self._line_up_headers()

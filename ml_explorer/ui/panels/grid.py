"""Lays out the scene's panels and hands each new solution to those that are shown."""

import math
from collections.abc import Iterable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from ml_explorer.common.text import _
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import label
from ml_explorer.ui.panels import PANELS
from ml_explorer.ui.panels.panel import Panel
from ml_explorer.ui.state.store import Store


class PanelGrid(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.panels: dict[str, Panel] = {}  # built when first shown
        self.shown: list[Panel] = []
        self.enlarged = ""
        self.latest = ""  # the last to get the pointer or the keyboard
        self._epoch = store.epoch
        self._empty = label(_("Choose something to show from the Panels menu."), colour=look().muted)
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
            self.shown, self._epoch = shown, self._store.epoch
            for panel in self.panels.values():
                panel.rest()
            self._arrange()
            focus = self.window().focusWidget()
            if (
                focus
                and self.isAncestorOf(focus)
                and not any(p.isAncestorOf(focus) or p is focus for p in shown)
            ):
                self.setFocus()  # or Qt would hand it to some button, which Space would then press
            for panel in self.panels.values():
                panel.setVisible(panel in shown)
            self.update()
        self._empty.setVisible(not shown)
        for panel in shown:
            panel.show_solution(solution)

    def _arrange(self) -> None:
        """Where the grid has cells to spare, the first panels are twice as tall."""
        self._empty.setGeometry(self.rect())
        count, gap = len(self.shown), look().px(6)

        def room(across: int) -> float:
            """A plot looks best a little wider than tall; ties go to the fuller grid."""
            down = math.ceil(count / across)
            return min(self.width() / across / 1.3, self.height() / down) * math.pow(
                count / (across * down), 0.25
            )

        across = max(range(count, 0, -1), key=room, default=1)
        down = math.ceil(count / across)
        spare = across * down - len(self.shown)
        cells = [(x, y) for y in range(down) for x in range(across) if not (y == 1 and x < spare)]
        for panel, (x, y) in zip(self.shown, cells, strict=True):
            tall = 2 if y == 0 and x < spare else 1
            left, right = ((self.width() + gap) * k // across for k in (x, x + 1))
            top, bottom = ((self.height() + gap) * k // down for k in (y, y + tall))
            panel.setGeometry(QRect(left, top, right - left - gap, bottom - top - gap))

    @guarded()
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

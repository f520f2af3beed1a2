"""Buttons for someone who stands at the board, away from the keyboard: the pen, undo and delete."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton, QWidget

from ml_explorer.common.text import _
from ml_explorer.ui.kit.icons import icon_button
from ml_explorer.ui.kit.widgets import row
from ml_explorer.ui.shell.workbench import Workbench


class HandTools(QWidget):
    """At a desk, with the pen down and nothing drawn, it shows nothing."""

    reshaped = Signal()

    def __init__(self, window: Workbench, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._window = window
        self._actions = actions
        hints = {
            "pen": _("Pen"),
            "highlighter": _("Highlighter"),
            "wipe": _("Wipe off the pen's marks"),
            "delete": _("Delete points"),
            "undo": _("Undo"),
        }
        self.buttons: dict[str, QToolButton] = {
            name: icon_button(name, hint, actions[name].trigger) for name, hint in hints.items()
        }
        self.buttons["pen"].setCheckable(True)
        self.buttons["highlighter"].setCheckable(True)
        # The pen is last, by the row's fixed end, so that it stays under the finger as the others come.
        order = "delete", "undo", "wipe", "highlighter", "pen"
        self.setLayout(row(*(self.buttons[name] for name in order), gap=0))
        self._shown: set[str] | None = None
        window.pen.changed.connect(self.refresh)
        for name in ("undo", "delete", "wipe"):
            actions[name].enabledChanged.connect(self.refresh)
        self.refresh()

    def _wanted(self) -> set[str]:
        window = self._window
        if window.pen.nib:
            return {"pen", "highlighter", "wipe", "undo"}
        wanted = {"pen", "wipe"} if window.pen.strokes else set()
        if window.presenter.on:
            wanted |= {"pen"}
        if window.appearance.touch:
            wanted |= {"pen", "undo", "delete"}
        return wanted

    def refresh(self) -> None:
        wanted = self._wanted()
        for name, button in self.buttons.items():
            button.setEnabled(self._actions[name].isEnabled())
            button.setChecked(name == self._window.pen.nib)
            button.setVisible(name in wanted)
        if wanted != self._shown:
            self._shown = wanted
            self.reshaped.emit()

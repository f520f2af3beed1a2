"""A list with a box to tick on each row."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QListWidget

from ml_explorer.ui.kit.guard import guarded


class TickList(QListWidget):
    """A click anywhere on a row ticks it, where Qt's own list wants the box itself."""

    @guarded()
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        if item is None or item is not self.currentItem() or event.button() != Qt.MouseButton.LeftButton:
            super().mouseReleaseEvent(event)
            return
        self.setState(QListWidget.State.NoState)
        is_ticked = item.checkState() == Qt.CheckState.Checked
        item.setCheckState(Qt.CheckState.Unchecked if is_ticked else Qt.CheckState.Checked)

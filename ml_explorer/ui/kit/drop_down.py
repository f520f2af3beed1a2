"""A drop-down list for texts that may be longer than its box, such as the names of columns."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyleOptionComboBox, QStylePainter

from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import tip

_WIDEST_LIST = 600  # pixels
_LIST_MARGIN = 24  # room for the scroll bar


class DropDown(QComboBox):
    """A text that does not fit ends in an ellipsis, and is whole in the tooltip and in the open list."""

    def __init__(self) -> None:
        super().__init__()
        self.setStyleSheet("QComboBox { combobox-popup: 0; }")  # a scrolling list, for 20,000 columns

    def _look(self) -> QStyleOptionComboBox:
        """What the style is to draw."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        room = self.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, room.width()
        )
        return option

    def shown_text(self) -> str:
        return self._look().currentText

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        option = self._look()
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    @guarded(False)
    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip("" if self.shown_text() == self.currentText() else tip(self.currentText()))
        return super().event(event)

    @guarded()
    def showPopup(self) -> None:
        view = self.view()
        view.setMinimumWidth(
            min(view.sizeHintForColumn(0) + look().px(_LIST_MARGIN), look().px(_WIDEST_LIST))
        )
        super().showPopup()

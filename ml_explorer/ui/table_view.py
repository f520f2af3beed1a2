"""A table that asks for each cell once a paint; Qt's own delegate asks Python seven times."""

from collections.abc import Callable

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from ml_explorer.ui.guard import guarded
from ml_explorer.ui.theme import look

Cell = Callable[[int, int], tuple[str, str | None, bool]]  # text, background, whether to align right
Index = QModelIndex | QPersistentModelIndex


class _Cells(QStyledItemDelegate):
    def __init__(self, parent: QTableView, cell: Cell) -> None:
        super().__init__(parent)
        self._cell = cell

    @guarded()
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        text, shade, right = self._cell(index.row(), index.column())
        theme, box = look(), option.rect
        if shade:
            painter.fillRect(box, QColor(shade))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QColor(theme.accent))
            painter.drawRect(box.adjusted(0, 0, -1, -1))
        box = box.adjusted(theme.px(5), 0, -theme.px(5), 0)
        painter.setPen(QColor(theme.ink))
        side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
        shown = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width())
        painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter, shown)


class TableView(QTableView):
    picked = Signal(int, Qt.KeyboardModifier)  # a row, by click or keys

    def __init__(self, model: QAbstractItemModel, cell: Cell) -> None:
        super().__init__()
        theme = look()
        model.setParent(self)
        self.setModel(model)
        self.setItemDelegate(_Cells(self, cell))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)  # the selection is the store's
        self.setEditTriggers(QTableView.EditTrigger.DoubleClicked | QTableView.EditTrigger.EditKeyPressed)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        for widget in (self, self.horizontalHeader(), self.verticalHeader()):
            widget.setFont(theme.font(12.5))
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(theme.px(23))
        self.verticalHeader().setResizeContentsPrecision(0)
        self.horizontalHeader().setDefaultSectionSize(theme.px(104))
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and self.hasFocus():
            self.picked.emit(current.row(), QGuiApplication.keyboardModifiers())

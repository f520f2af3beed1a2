"""A table that asks for each cell once a paint; Qt's own delegate asks Python seven times."""

from collections.abc import Callable

from PySide6.QtCore import QAbstractItemModel, QEvent, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QGuiApplication, QKeyEvent, QPainter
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
_FONT_SIZE = 12.5
_CLEARING = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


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
        font, wanted = option.font, option.fontMetrics.horizontalAdvance(text)
        if wanted > box.width():  # smaller before anything is cut
            font = theme.font(max(_FONT_SIZE * box.width() / wanted - 0.6, 0.7 * _FONT_SIZE))
            text = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
        painter.setFont(font)
        painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter, text)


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
        self.setEditTriggers(
            QTableView.EditTrigger.DoubleClicked
            | QTableView.EditTrigger.EditKeyPressed
            | QTableView.EditTrigger.AnyKeyPressed
        )
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        # Flat, since the style's gradients do not carry over into a PDF.
        self.setStyleSheet(
            f"QHeaderView::section, QTableCornerButton::section {{ background: {theme.window};"
            f" color: {theme.ink}; border: 0 solid {theme.rule}; border-width: 0 1px 1px 0;"
            f" padding: 0 1px; }}"
            f"QHeaderView {{ background: {theme.paper}; }}"
            f"QTableView {{ background: {theme.paper}; gridline-color: {theme.rule}; }}"
        )
        for widget in (self, self.horizontalHeader(), self.verticalHeader()):
            widget.setFont(theme.font(_FONT_SIZE))
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(theme.px(23))
        self.verticalHeader().setResizeContentsPrecision(0)
        self.horizontalHeader().setDefaultSectionSize(theme.px(104))
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)

    def _editable(self) -> bool:
        return bool(self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable)

    def event(self, event: QEvent) -> bool:
        """As in a spreadsheet, typing and Delete belong to the cell, not to the window's keys."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self._editable():
            plain = not event.modifiers() & (
                Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
            )
            if plain and (event.text().isalnum() or event.text() == "." or event.key() in _CLEARING):
                event.accept()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _CLEARING and self._editable():
            self.model().setData(self.currentIndex(), "")
        else:
            super().keyPressEvent(event)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and self.hasFocus():
            self.picked.emit(current.row(), QGuiApplication.keyboardModifiers())

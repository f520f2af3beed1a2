"""A table that asks for each cell once a paint; Qt's own delegate asks Python seven times."""

from collections.abc import Callable

from PySide6.QtCore import QAbstractItemModel, QEvent, QModelIndex, QPersistentModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QGuiApplication, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look

Cell = Callable[[int, int], tuple[str, str | None, bool]]  # text, background, whether to align right
Index = QModelIndex | QPersistentModelIndex
_RIGHT = Qt.AlignmentFlag.AlignRight
_CENTRE = Qt.AlignmentFlag.AlignHCenter
_FONT_SIZE = 12.5
_SMALLER_SIZES = (11, 10, 9)  # tried before a text is cut
_TIGHTEST = 0.65  # of their widths, to which an export narrows its columns so as to show them all
_CLEARING = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


def _write(painter: QPainter, box: QRect, text: str, side: Qt.AlignmentFlag) -> None:
    theme = look()
    box = box.adjusted(theme.px(5), 0, -theme.px(5), 0)
    for size in (_FONT_SIZE, *_SMALLER_SIZES):
        font = theme.font(size)
        metrics = QFontMetrics(font)
        if max(map(metrics.horizontalAdvance, text.split("\n"))) <= box.width():
            break
    else:
        text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
    painter.setPen(QColor(theme.ink))
    painter.setFont(font)
    painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)


def _whole_sections(
    header: QHeaderView, start: int, end: int, mark: int, squeeze: float = 1
) -> list[tuple[int, int, int]]:
    """(index, position, size) of those in view; −1 is the header's own, and −2 marks that more follow."""
    sections = [(-1, 0, start)] if start else []
    for index in range(max(header.logicalIndexAt(0), 0), header.count()):
        size = int(header.sectionSize(index) * squeeze)
        if start + size > end - mark * (index + 1 < header.count()):
            return [*sections, (-2, start, end - start)]
        sections.append((index, start, size))
        start += size
    return sections


class _Cells(QStyledItemDelegate):
    def __init__(self, parent: QTableView, cell: Cell) -> None:
        super().__init__(parent)
        self._cell = cell

    @guarded()
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        text, shade, right = self._cell(index.row(), index.column())
        theme = look()
        box = option.rect
        if shade:
            painter.fillRect(box, QColor(shade))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QColor(theme.accent))
            painter.drawRect(box.adjusted(0, 0, -1, -1))
        _write(painter, box, text, _RIGHT if right else Qt.AlignmentFlag.AlignLeft)


class TableView(QTableView):
    picked = Signal(int, Qt.KeyboardModifier)  # a row, by click or keys

    def __init__(self, model: QAbstractItemModel, cell: Cell) -> None:
        super().__init__()
        theme = look()
        model.setParent(self)
        self.setModel(model)
        self.setItemDelegate(_Cells(self, cell))
        self._cell = cell
        self.clears_cells: Callable[[], bool] = lambda: True  # otherwise Delete is the window's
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

    def scroll_like(self, other: "TableView") -> None:
        self.updateGeometries()
        self.verticalScrollBar().setValue(other.verticalScrollBar().value())
        self.horizontalScrollBar().setValue(other.horizontalScrollBar().value())

    def draw(self, painter: QPainter) -> None:
        """For export. Rendering the widget needs clipping, which Qt gets wrong in SVG and PDF."""
        theme = look()
        model = self.model()
        self.updateGeometries()  # a table that was never shown has made no room for its row numbers
        corner = self.viewport().pos()
        share = (self.width() - corner.x() - 1) / max(self.horizontalHeader().length(), 1)
        squeeze = share if _TIGHTEST <= share < 1 else 1
        mark = theme.px(22) if squeeze == 1 else 0
        columns = _whole_sections(self.horizontalHeader(), corner.x(), self.width(), mark, squeeze)
        for row, top, height in _whole_sections(
            self.verticalHeader(), corner.y(), self.height(), theme.px(14)
        ):
            for column, left, width in columns:
                box = QRect(left, top, width, height)
                shade = None
                side = _CENTRE
                if -2 in (row, column):
                    _write(painter, box.adjusted(-9, 0, 9, 0), "…" if row != column else "", side)
                    continue
                if row >= 0 and column >= 0:
                    text, shade, right = self._cell(row, column)
                    side = _RIGHT if right else Qt.AlignmentFlag.AlignLeft
                else:
                    way = Qt.Orientation.Horizontal if row < 0 else Qt.Orientation.Vertical
                    text = str(model.headerData(max(row, column), way)) if row != column else ""
                painter.setPen(QColor(theme.rule))
                painter.setBrush(QColor(shade or (theme.paper if min(row, column) >= 0 else theme.window)))
                painter.drawRect(box)
                _write(painter, box.adjusted(-4, 0, 4, 0) if column < 0 else box, text, side)

    def _clears(self, event: QKeyEvent) -> bool:
        return event.key() in _CLEARING and self._editable() and self.clears_cells()

    def _editable(self) -> bool:
        return bool(self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable)

    def event(self, event: QEvent) -> bool:
        """As in a spreadsheet, typing and Delete belong to the cell, not to the window's keys."""
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self._editable():
            plain = not event.modifiers() & (
                Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
            )
            if plain and (event.text().isalnum() or event.text() == "." or self._clears(event)):
                event.accept()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._clears(event):
            self.model().setData(self.currentIndex(), "")
        else:
            super().keyPressEvent(event)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and self.hasFocus():
            self.picked.emit(current.row(), QGuiApplication.keyboardModifiers())

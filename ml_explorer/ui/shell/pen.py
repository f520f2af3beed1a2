"""The pen and the highlighter: what is drawn on each lesson step, and the glass that it is drawn on."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from ml_explorer.common.arrays import Floats
from ml_explorer.ui.document.document import Document
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.lessons.course import Course
from ml_explorer.ui.panels.grid import PanelGrid
from ml_explorer.ui.panels.strokes import WIDTHS, Nib, Stroke, draw_line, draw_strokes

Page = tuple[str, int] | None  # a lesson's name and step; None for the user's own work
_TAP_SLACK = 10  # pixels


class Pen(QObject):
    """Its strokes are not part of the scene, and have a history of their own for each page."""

    changed = Signal()

    def __init__(self, course: Course, document: Document) -> None:
        super().__init__(course)
        self._course = course
        self.nib: Nib | None = None  # None: it has been put down
        self._histories: dict[Page, list[tuple[Stroke, ...]]] = {}
        course.turned.connect(self.changed)
        document.replaced.connect(self._forget_own_page)

    @property
    def _history(self) -> list[tuple[Stroke, ...]]:
        lesson = self._course.lesson
        page = (lesson.name, self._course.place) if lesson else None
        return self._histories.setdefault(page, [])

    @property
    def strokes(self) -> tuple[Stroke, ...]:
        return self._history[-1] if self._history else ()

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def toggle(self, nib: Nib) -> None:
        self.nib = None if self.nib == nib else nib
        self.changed.emit()

    def put_down(self) -> None:
        self.nib = None
        self.changed.emit()

    def add(self, stroke: Stroke) -> None:
        self._history.append((*self.strokes, stroke))
        self.changed.emit()

    def clear(self) -> None:
        if self.strokes:
            self._history.append(())
            self.changed.emit()

    def undo(self) -> None:
        if self._history:
            self._history.pop()
            self.changed.emit()

    def _forget_own_page(self) -> None:
        self._histories.pop(None, None)
        self.changed.emit()


def _extent(pixels: Floats) -> QRectF:
    """All that a line through them may cover."""
    margin = look().px(max(WIDTHS.values()))
    top_left = pixels.min(axis=0) - margin
    bottom_right = pixels.max(axis=0) + margin
    return QRectF(QPointF(*top_left.tolist()), QPointF(*bottom_right.tolist()))


class Glass(QWidget):
    """Lies over the whole page. It is hidden, and costs nothing, while it has nothing to do."""

    def __init__(self, page: QWidget, pen: Pen, grid: PanelGrid) -> None:
        super().__init__(page)
        self._page = page
        self._pen = pen
        self._grid = grid
        self._line: list[tuple[float, float]] = []  # the stroke under way
        self._extents: list[QRectF] = []  # of the strokes, as last painted
        self.setCursor(Qt.CursorShape.CrossCursor)
        pen.changed.connect(self._refresh)
        page.installEventFilter(self)
        self._refresh()

    def _refresh(self) -> None:
        self._line = []
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, self._pen.nib is None)
        self.setGeometry(self._page.rect())
        self.setVisible(bool(self._pen.nib or self._pen.strokes))
        self.raise_()
        self.update()

    @guarded(False)
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._page.rect())
        return False

    @property
    def _corner(self) -> QPoint:
        """Its own, in the window."""
        return self.mapTo(self.window(), QPoint())

    def _repaint(self, extent: QRectF) -> None:
        self.update(extent.toAlignedRect().translated(-self._corner))

    def _extend_line(self, event: QMouseEvent) -> None:
        position = event.position() + QPointF(self._corner)
        self._line.append((position.x(), position.y()))
        self._repaint(_extent(np.array(self._line[-2:])))

    @guarded()
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._line = []
            self._extend_line(event)

    @guarded()
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._line:
            self._extend_line(event)

    @guarded()
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not (self._line and self._pen.nib):
            return
        pixels = np.array(self._line)
        self._line = []
        self._repaint(_extent(pixels))
        is_tap = np.ptp(pixels, axis=0).max() <= _TAP_SLACK
        if is_tap and (button := self._button_under(event.position().toPoint())):
            button.click()
        else:
            self._pen.add(Stroke.along(self._pen.nib, pixels, self._grid))

    def _button_under(self, point: QPoint) -> QAbstractButton | None:
        """Buttons still work, so a lesson can be led with the pen in hand."""
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)  # `childAt` then looks through
        under = self._page.childAt(point)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, False)
        return under if isinstance(under, QAbstractButton) else None

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.translate(-self._corner)
            draw_strokes(painter, self._pen.strokes, self._grid)
            if self._line and self._pen.nib:
                draw_line(painter, self._pen.nib, np.array(self._line))
        self._follow_moved_strokes()

    def _follow_moved_strokes(self) -> None:
        """A zoom repaints only the inside of its plot, and a stroke may reach beyond that."""
        lines = (stroke.pixels(self._grid) for stroke in self._pen.strokes)
        extents = [_extent(pixels) for pixels in lines if pixels is not None]
        if extents != self._extents:
            for extent in (*self._extents, *extents):
                self._repaint(extent)
            self._extents = extents

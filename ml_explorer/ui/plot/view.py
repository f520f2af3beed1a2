"""The pyqtgraph view of a panel: axes, zoom and pan, and one item that the panel draws on."""

from collections.abc import Callable
from functools import lru_cache

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QGraphicsItem, QGraphicsScene, QGraphicsView

from ml_explorer.model.core.scatter import Bounds
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.plot.axis import RIGHT_MARGIN, Axis
from ml_explorer.ui.plot.framing import usable
from ml_explorer.ui.plot.geometry import Lens, Point

_lens = lru_cache(32)(Lens)  # a lens is asked for many times in a frame, and works out its scale once


class _Canvas(QGraphicsItem):
    """Covers the inside of the axes, and hands its painter to the panel."""

    def __init__(self, parent: QGraphicsItem, draw: Callable[[QPainter], None]) -> None:
        super().__init__(parent)
        self._draw = draw
        self._rect = QRectF()

    def resize(self, rect: QRectF) -> None:
        self.prepareGeometryChange()
        self._rect = rect

    def boundingRect(self) -> QRectF:
        return self._rect

    @guarded()
    def paint(self, painter: QPainter, option: object, widget: object = None) -> None:
        painter.setClipRect(self._rect.toRect(), Qt.ClipOperation.IntersectClip)
        self._draw(painter)


class PlotView(pg.PlotWidget):  # type: ignore[misc]
    hidden = Signal()

    def __init__(self, draw: Callable[[QPainter], None], axes: bool) -> None:
        theme = look()
        bottom, left = Axis("bottom"), Axis("left")
        super().__init__(background=theme.paper, enableMenu=False, axisItems={"bottom": bottom, "left": left})
        self.x_axis = bottom
        self.y_axis = left
        self.box = self.plotItem.vb
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(0, theme.px(5) * axes, theme.px(RIGHT_MARGIN) * axes, 0)
        for unseen in ("top", "right"):  # or they would typeset their empty titles for each new range
            self.plotItem.getAxis(unseen).unlinkFromView()
        if not axes:
            self.plotItem.hideAxis("bottom")
            self.plotItem.hideAxis("left")
        self.box.disableAutoRange()
        self.box.setMouseEnabled(False, False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.MinimalViewportUpdate)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)  # it has few items
        self.setMinimumSize(40, 40)
        # This spares painting what lies under it.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._canvas = _Canvas(self.box, draw)
        self._resized()
        self.box.sigResized.connect(self._resized)

    def _resized(self) -> None:
        inside = self.box.rect()
        self._canvas.resize(inside)
        self._inner_size = max(inside.width(), 1), max(inside.height(), 1)

    def _plot_area(self) -> QRect:
        """The scene is as large as the viewport, so their coordinates are the same."""
        area: QRect = self._canvas.sceneBoundingRect().toRect()
        return area

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        """Most frames change only the inside of the axes, which is quicker to paint without the scene."""
        area = self._plot_area()
        if not area.contains(event.rect()):
            super().paintEvent(event)
            return
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, self.backgroundBrush())
            painter.translate(self._canvas.scenePos())
            self._canvas.paint(painter, None)

    def hideEvent(self, event: object) -> None:
        self.hidden.emit()

    @property
    def lens(self) -> Lens:
        (left, right), (bottom, top) = self.box.state["viewRange"]
        if self.box.yInverted():
            bottom, top = top, bottom
        return _lens((left, right, bottom, top), *self._inner_size)

    def pixel_at(self, position: QPointF) -> Point:
        """From a mouse event's position."""
        inside = self.box.mapFromScene(self.viewportTransform().inverted()[0].map(position))
        return inside.x(), inside.y()

    def show_bounds(self, bounds: Bounds) -> None:
        self.box.setRange(xRange=usable(*bounds[:2]), yRange=usable(*bounds[2:]), padding=0)

    def repaint_only_when_asked(self, on: bool) -> None:
        """Left to itself, each view with new ticks has the window painted again, several times a frame."""
        modes = QGraphicsView.ViewportUpdateMode
        self.setViewportUpdateMode(modes.NoViewportUpdate if on else modes.MinimalViewportUpdate)
        self.viewport().update()

    def number_axes(self, bounds: Bounds) -> None:
        """Only the ticks change: `lens`, and so every gesture, keeps to the bounds that were shown."""
        for axis, ends in ((self.x_axis, bounds[:2]), (self.y_axis, bounds[2:])):
            if axis.isVisible() and tuple(axis.range) != ends:
                axis.setRange(*ends)
                self.viewport().update()

    def redraw(self) -> None:
        # Straight to the widget: through the scene, the paint would wait for another turn of the loop.
        self.viewport().update(self._plot_area())

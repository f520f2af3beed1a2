"""What the pen leaves. A stroke keeps to what it was drawn on, through a zoom, a resize or an export."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, cast

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QWidget

from ml_explorer.common.arrays import Floats
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.panels.grid import PanelGrid
from ml_explorer.ui.panels.panel import Panel
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.plot.geometry import FARTHEST_PIXEL
from ml_explorer.ui.plot.shapes import polygon_of

Nib = Literal["pen", "highlighter"]
# Colours that mean nothing in the plots, and show on light and on dark.
COLOURS: dict[Nib, str] = {"pen": "#f0186c", "highlighter": faded("#ffe100", 0.38)}
WIDTHS: dict[Nib, float] = {"pen": 3, "highlighter": 18}


def _box(widget: QWidget) -> QRect:
    """In pixels of its window, as is everything here."""
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def _shares_of(box: QRect, pixels: Floats) -> Floats:
    shares: Floats = (pixels - (box.x(), box.y())) / (box.width(), box.height())
    return shares


def _pixels_in(box: QRect, shares: Floats) -> Floats:
    pixels: Floats = shares * (box.width(), box.height()) + (box.x(), box.y())
    return pixels


def _axes_corner(panel: PlotPanel) -> Floats:
    corner = panel.view.box.mapToScene(QPointF()) + QPointF(_box(panel.view).topLeft())
    return np.array([corner.x(), corner.y()])


def _panel_under(grid: PanelGrid, pixel: Floats) -> Panel | None:
    point = QPointF(*pixel.tolist()).toPoint()
    return next((panel for panel in grid.shown if _box(panel).contains(point)), None)


@dataclass(frozen=True)
class Anchor:
    """A stroke's (count, 2) points as seen from one panel, or from the window if `panel` is empty."""

    panel: str
    shares: Floats  # of its width and height
    values: Floats | None = None  # on its axes, if the stroke was drawn there
    subject: object = None  # what those axes meant

    @classmethod
    def under(cls, spot: Floats, pixels: Floats, grid: PanelGrid) -> "Anchor":
        panel = _panel_under(grid, spot)
        if panel is None:
            return cls("", _shares_of(grid.window().rect(), pixels))
        shares = _shares_of(_box(panel), pixels)
        if isinstance(panel, PlotPanel) and panel.has_axes and panel.ready:
            corner = _axes_corner(panel)
            if panel.lens.sees((spot - corner)[None])[0]:
                return cls(panel.name, shares, panel.lens.points(pixels - corner), panel.subject())
        return cls(panel.name, shares)

    def pixels(self, grid: PanelGrid) -> Floats | None:
        """None while what it was drawn on is not shown."""
        if not self.panel:  # a figure is only the grid
            return None if grid.isWindow() else _pixels_in(grid.window().rect(), self.shares)
        panel = grid.panels.get(self.panel)
        if panel is None or panel not in grid.shown:
            return None
        same_axes = isinstance(panel, PlotPanel) and panel.ready and panel.subject() == self.subject
        if same_axes and self.values is not None:
            plot = cast(PlotPanel, panel)
            return plot.lens.pixels(*self.values.T) + _axes_corner(plot)
        return _pixels_in(_box(panel), self.shares)


@dataclass(frozen=True)
class Stroke:
    """It has one anchor, or one for each end if it leads from one panel to another."""

    nib: Nib
    anchors: tuple[Anchor, ...]

    @classmethod
    def along(cls, nib: Nib, pixels: Floats, grid: PanelGrid) -> "Stroke":
        first, last = pixels[0], pixels[-1]
        if _panel_under(grid, first) is _panel_under(grid, last):
            spots = [(pixels.min(axis=0) + pixels.max(axis=0)) / 2]  # a ring keeps to what is inside it
        else:
            spots = [first, last]
        return cls(nib, tuple(Anchor.under(spot, pixels, grid) for spot in spots))

    def pixels(self, grid: PanelGrid) -> Floats | None:
        found = [pixels for anchor in self.anchors if (pixels := anchor.pixels(grid)) is not None]
        if not found:
            return None
        along = np.linspace(0, 1, len(found[0]))[:, None]
        blended: Floats = (1 - along) * found[0] + along * found[-1]
        return blended.clip(-FARTHEST_PIXEL, FARTHEST_PIXEL)

    def fence(self, grid: PanelGrid) -> QRect | None:
        """Drawn within one panel, it stays within it when the plot is zoomed."""
        anchor = self.anchors[0]
        inside = len(self.anchors) == 1 and anchor.shares.min() >= 0 and anchor.shares.max() <= 1
        return _box(grid.panels[anchor.panel]) if inside and anchor.values is not None else None


def draw_line(painter: QPainter, nib: Nib, pixels: Floats) -> None:
    pen = QPen(QColor(COLOURS[nib]), WIDTHS[nib] * look().scale)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen)
    if len(pixels) == 1:
        pixels = pixels + np.array([[0, 0], [0.1, 0]])  # a line of no length leaves no dot
    painter.drawPolyline(polygon_of(pixels))


def draw_strokes(painter: QPainter, strokes: Iterable[Stroke], grid: PanelGrid) -> None:
    for stroke in strokes:
        pixels = stroke.pixels(grid)
        if pixels is not None:
            painter.save()
            if fence := stroke.fence(grid):
                painter.setClipRect(QRectF(fence), Qt.ClipOperation.IntersectClip)
            draw_line(painter, stroke.nib, pixels)
            painter.restore()

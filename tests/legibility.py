"""Finds text in a window that is clipped, overlaps other text, or is too small to read from the back row."""

import re
from itertools import combinations

from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtGui import QFontInfo, QFontMetricsF, QImage, QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QLabel,
    QLineEdit,
    QWidget,
)

from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Caption
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.plot.view import PlotView
from ml_explorer.ui.shell.status import Headline
from tests.recording import record

SMALLEST_TYPE = 10  # pixels at scale 1: 18 on a screen of 1920 × 1080, and 11 on one of 1024 × 768
_LEAVES = (QLabel, QAbstractButton, QComboBox, QLineEdit, QAbstractSlider, Caption, Headline, PlotView)
_ARROW = 24  # pixels that a drop-down list needs beside its text


def _small(text, size):
    return [f"too small, at {size} px: {text!r}"] if size < look().px(SMALLEST_TYPE) else []


def _plot_faults(panel):
    drawing = record(panel)
    faults = [f"clipped: {text!r}" for text in drawing.clipped_texts()]
    faults += [f"cut short: {text!r}" for text in drawing.words if re.search(r"[^\W\d]…$", text)]
    faults += [f"overlap: {one!r} and {other!r}" for one, other in drawing.overlapping_texts()]
    faults += [fault for each in drawing.texts for fault in _small(each.text, each.size)]
    for axis in (panel.view.x_axis, panel.view.y_axis) if panel.has_axes else ():
        faults += _axis_faults(axis, QRectF(panel.view.rect()))
    return [f"{panel.name}: {fault}" for fault in faults]


def _axis_faults(axis, view):
    image = QImage(1, 1, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        _line, _ticks, numbers = axis.generateDrawSpecs(painter)
    boxes = [(text, axis.mapRectToScene(box)) for box, _flags, text in numbers]
    faults = [f"axis title cut short: {axis.labelText!r}"] if axis.labelText.endswith("…") else []
    faults += [
        f"tick clipped: {text}" for text, box in boxes if not view.adjusted(-2, -4, 2, 4).contains(box)
    ]
    pairs = combinations(boxes, 2)
    return faults + [f"ticks overlap: {a} and {b}" for (a, one), (b, other) in pairs if one.intersects(other)]


def _words(widget):
    if isinstance(widget, QComboBox):
        return widget.currentText()
    text = getattr(widget, "text", "")
    return text() if callable(text) else text


def _is_cut(widget):
    if isinstance(widget, Headline):
        return not widget._fits(widget.shown_font())
    if isinstance(widget, Caption):  # one that does not shrink is meant to be cut
        wanted = QFontMetricsF(widget.shown_font()).horizontalAdvance(widget.text)
        return widget._shrinks and wanted > widget.width() + 1
    if isinstance(widget, QComboBox):
        return widget.fontMetrics().horizontalAdvance(widget.currentText()) + _ARROW > widget.width()
    if isinstance(widget, QLabel) and widget.wordWrap():
        return widget.heightForWidth(widget.width()) > widget.height()
    return isinstance(widget, QLabel | QAbstractButton) and widget.sizeHint().width() > widget.width()


def _box_in(window, widget):
    return QRect(widget.mapTo(window, QPoint()), widget.size())


def _ancestors(widget):
    while widget := widget.parentWidget():
        yield widget


def _leaves(window):
    """The widgets that show something themselves. Tables scroll, so they are left out."""
    for widget in window.centralWidget().findChildren(QWidget):
        if isinstance(widget, _LEAVES) and widget.isVisible() and widget.window() is window:
            inside = any(isinstance(each, (*_LEAVES, QAbstractItemView)) for each in _ancestors(widget))
            if not inside and (_words(widget) or not isinstance(widget, Caption | Headline | QLabel)):
                yield widget


def _widget_faults(window):
    faults, boxes = [], []
    for widget in _leaves(window):
        words = _words(widget)
        name = words or widget.accessibleName() or type(widget).__name__
        box = _box_in(window, widget)
        boxes.append((name, box))
        if not all(_box_in(window, each).contains(box) for each in _ancestors(widget)):
            faults.append(f"clipped: {name!r}")
        if words and _is_cut(widget):
            faults.append(f"cut short: {name!r}")
        if words and not isinstance(widget, QAbstractSlider):
            font = widget.shown_font() if isinstance(widget, Caption | Headline) else widget.font()
            faults += _small(words, QFontInfo(font).pixelSize())
        if re.search(r"\{\w+\}", words):
            faults.append(f"a figure is not filled in: {name!r}")
    pairs = combinations(boxes, 2)
    return faults + [f"overlap: {a!r} and {b!r}" for (a, one), (b, other) in pairs if one.intersects(other)]


def faults_of(window):
    """A sentence for each."""
    faults = _widget_faults(window)
    for panel in window.grid.shown:
        if not panel.ready:
            faults.append(f"{panel.name}: shows nothing: {panel.accessibleDescription()}")
        elif isinstance(panel, PlotPanel):
            faults += _plot_faults(panel)
    return faults


def share_inside_axes(window):
    """Of the window's area; None unless every panel is a plot with axes."""
    panels = window.grid.shown
    if not all(isinstance(panel, PlotPanel) and panel.has_axes for panel in panels):
        return None
    return sum(panel.lens.width * panel.lens.height for panel in panels) / window.width() / window.height()

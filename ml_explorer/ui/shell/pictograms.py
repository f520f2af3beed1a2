"""A tiny picture of each kind of panel. They are drawn on the unit square, with y upwards."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from ml_explorer.ui.kit.theme import faded
from ml_explorer.ui.panels import PANELS
from ml_explorer.ui.panels.tiling import tiled
from ml_explorer.ui.plot.geometry import Lens
from ml_explorer.ui.plot.sketch import Sketch

_X = np.linspace(0.1, 0.9, 9)
_NOISE = np.array([0.08, -0.1, 0.13, -0.04, -0.14, 0.1, -0.07, 0.12, -0.09])
_FINE = np.linspace(0, 1, 40)
_DOT = 2.2  # radius in pixels
_GAP = 4


def _cloud(sketch: Sketch, slope: float = 0.7) -> None:
    sketch.dots(_X, 0.5 + slope * (_X - 0.5) + _NOISE, sketch.theme.data, _DOT)


def _line(sketch: Sketch, slope: float = 0.7) -> None:
    sketch.curve([0, 1], [0.5 - slope / 2, 0.5 + slope / 2], sketch.theme.current, 1.6)
    _cloud(sketch, slope)


def _axis(sketch: Sketch) -> None:
    _cloud(sketch)
    sketch.arrow((0.5, 0.5), (0.92, 0.8), sketch.theme.current, 1.4)


def _groups(sketch: Sketch) -> None:
    for place, (x, y) in enumerate(((0.25, 0.3), (0.72, 0.4), (0.45, 0.75))):
        sketch.dots(x + _NOISE[:5], y + _NOISE[4:], sketch.theme.serial(place), _DOT)


def _rings(sketch: Sketch) -> None:
    across, up = np.cos(2 * np.pi * _FINE), np.sin(2 * np.pi * _FINE)
    for size in (0.45, 0.3, 0.15):
        x, y = 0.5 + size * across, 0.5 + size * (0.8 * up - 0.5 * across)
        sketch.polygon(x, y, faded(sketch.theme.data, 0.12), sketch.theme.data, 0.7)
    sketch.curve([0.12, 0.26, 0.5], [0.15, 0.58, 0.5], sketch.theme.current, 1.6)


def _bowl(sketch: Sketch) -> None:
    across, up = np.cos(2 * np.pi * _FINE), np.sin(2 * np.pi * _FINE)
    for radius in (0.2, 0.33, 0.44):
        sketch.curve(0.5 + radius * across, 0.12 + 3.3 * radius**2 + radius * up / 4, sketch.theme.data, 0.8)
    x = 0.88 * (_FINE - 0.5)
    sketch.curve(0.5 + x, 0.12 + 3.3 * x**2, sketch.theme.data, 1.4)


def _graph(heights: np.ndarray) -> Callable[[Sketch], None]:
    return lambda sketch: sketch.curve(0.08 + 0.84 * _FINE, 0.15 + 0.7 * heights, sketch.theme.current, 1.6)


def _bars(sketch: Sketch) -> None:
    left = np.linspace(0.1, 0.76, 4)
    sketch.boxes((left, np.full(4, 0.12)), (left + 0.15, [0.88, 0.52, 0.32, 0.2]), sketch.theme.data)


def _cells(sketch: Sketch) -> None:
    for row, column in np.ndindex(3, 3):
        left, top = 0.12 + 0.26 * column, 0.88 - 0.26 * row
        shade = faded(sketch.theme.data, 0.85 - 0.33 * abs(row - column))
        sketch.boxes((left, top), (left + 0.23, top - 0.23), shade)


def _space(sketch: Sketch) -> None:
    colour = sketch.theme.current
    sketch.polygon([0.06, 0.62, 0.94, 0.38], [0.25, 0.3, 0.8, 0.72], faded(colour, 0.2), colour, 0.8)
    _cloud(sketch, 0.5)


def _writing(sketch: Sketch) -> None:
    heights = np.linspace(0.78, 0.22, 4)
    sketch.segments((0.12, heights), ([0.88, 0.6, 0.8, 0.5], heights), faded(sketch.theme.muted, 0.6), 2)


def _symbol(text: str) -> Callable[[Sketch], object]:
    return lambda sketch: sketch.text((0.5, 0.5), text, size=15)


# A panel that is not listed is drawn as lines of writing.
_KINDS: dict[Callable[[Sketch], object], tuple[str, ...]] = {
    _line: ("fit", "predicted"),
    partial(_line, slope=0): ("residuals",),
    _axis: ("axis", "basis", "plane"),
    _groups: ("pca", "clusters", "classifier"),
    _rings: ("contour",),
    _bowl: ("bowl",),
    _space: ("space",),
    _bars: ("scree", "loadings", "centres"),
    _cells: (
        "confusion",
        "covariance",
        "algebra",
        "word-matrix",
        "cluster-labels",
        "rebuild",
        "component-pictures",
    ),
    _graph(np.exp(-5 * _FINE)): ("cost", "elbow", "examples", "rebuild-error"),
    _graph(1 - np.exp(-5 * _FINE)): ("accuracy",),
    _graph((2 * _FINE - 1) ** 2): ("slice", "degrees"),
    _graph(0.5 + 0.35 * np.cos(4 * np.pi * _FINE) - 0.3 * (_FINE - 0.5)): ("valleys",),
    _graph(0.5 + 0.5 * np.sin(2 * np.pi * _FINE)): ("axis-variance", "synthesis"),
    _symbol("∇J"): ("mathematics",),
    _symbol("XᵀX"): ("normal-equation",),
    _symbol("4"): ("transcription",),
}
_PICTOGRAMS = {name: draw for draw, names in _KINDS.items() for name in names}


def draw_pictograms(painter: QPainter, box: QRectF, panels: tuple[str, ...]) -> None:
    """The panels side by side, much as the stage would have them."""
    tiles = tiled([PANELS[name].wish for name in panels], box.width(), box.height())
    for name, (left, top, wide, tall) in zip(panels, tiles, strict=True):
        painter.save()
        painter.translate(box.left() + left + _GAP / 2, box.top() + top + _GAP / 2)
        sketch = Sketch(painter, Lens((0, 1, 0, 1), wide - _GAP, tall - _GAP), figure=True)
        sketch.boxes((0, 0), (1, 1), sketch.theme.window)
        _PICTOGRAMS.get(name, _writing)(sketch)
        painter.restore()

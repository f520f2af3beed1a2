"""The key in a corner of a plot. On screen it is painted once and then only stamped."""

import itertools
import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import language
from ml_explorer.ui.kit.theme import Theme, faded, look
from ml_explorer.ui.kit.widgets import one_line
from ml_explorer.ui.plot.geometry import Lens
from ml_explorer.ui.plot.shapes import Shape, draw_shape, pen

Key = tuple[str, str, Shape | Literal["line", "dash"]]  # text, colour, symbol
Corner = tuple[bool, bool]  # right, bottom
_FONT_SIZE = 11.5
_PITCH = 17  # pixels from one key to the next
_INDENT = 29  # pixels before the text, for the symbol
# In choosing a corner, everything is reckoned in dots hidden.
_LINE_WORTH_A_DOT = 30  # pixels
_TEXT_WORTH = 6
_MOVE_WORTH = 0.9
_ALONG = np.linspace(0.05, 0.95, 10)[:, None]


def _size(keys: tuple[Key, ...], theme: Theme, widest: float) -> QSizeF:
    metrics = QFontMetricsF(theme.font(_FONT_SIZE))
    room = min(max(metrics.horizontalAdvance(one_line(text)) for text, _colour, _symbol in keys) + 1, widest)
    return QSizeF(
        math.ceil(room + (_INDENT + 5) * theme.scale), math.ceil((_PITCH * len(keys) + 4) * theme.scale)
    )


def _paint(painter: QPainter, keys: tuple[Key, ...], theme: Theme, box: QRectF) -> None:
    unit, metrics = theme.scale, QFontMetricsF(theme.font(_FONT_SIZE))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(box, QColor(faded(theme.paper, 0.7)))
    painter.setFont(theme.font(_FONT_SIZE))
    for place, (text, colour, symbol) in enumerate(keys):
        left, y = box.left(), box.top() + (_PITCH * place + 10.5) * unit
        if symbol == "line" or symbol == "dash":
            painter.setPen(pen(colour, 2 * unit * theme.weight, symbol == "dash"))
            painter.drawLine(QLineF(left + 3 * unit, y, left + 24 * unit, y))
        else:
            draw_shape(painter, QPointF(left + 14 * unit, y), symbol, 4.5 * unit, colour, theme.paper)
        painter.setPen(QColor(theme.ink))
        shown = metrics.elidedText(
            one_line(text), Qt.TextElideMode.ElideRight, box.width() - (_INDENT + 4) * unit
        )
        painter.drawText(QPointF(left + _INDENT * unit, y + metrics.capHeight() / 2), shown)


@lru_cache(32)
def _picture(keys: tuple[Key, ...], theme: Theme, widest: float, ratio: float, _language: str) -> QImage:
    size = _size(keys, theme, widest)
    image = QImage((size * ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    with QPainter(image) as painter:
        _paint(painter, keys, theme, QRectF(QPointF(), size))
    return image


@dataclass
class Placement:
    """Notes what a plot draws, in pixels, so that its labels and its legend can keep out of the way.

    The legend takes the corner where it hides least, and stays there while something is held.
    """

    corner: Corner | None = None
    free: bool = True  # the legend may move
    dots: list[Floats] = field(default_factory=list)  # each (count, 2)
    segments: list[Floats] = field(default_factory=list)  # each (count, 4)
    texts: list[QRectF] = field(default_factory=list)

    def begin(self, free: bool) -> None:
        """Before each painting."""
        self.free = free
        self.dots, self.segments, self.texts = [], [], []

    def _ink(self) -> tuple[Floats, Floats]:
        """(count, 2) points on all that was drawn, and how many dots each is worth."""
        segments = np.vstack([np.empty((0, 4)), *self.segments])
        starts, ways = segments[:, None, :2], segments[:, None, 2:] - segments[:, None, :2]
        on_lines = (starts + _ALONG * ways).reshape(-1, 2)
        line_worths = np.repeat(np.hypot(*ways[:, 0].T) / _LINE_WORTH_A_DOT / len(_ALONG), len(_ALONG))
        dots = np.vstack([np.empty((0, 2)), *self.dots])
        return np.vstack([on_lines, dots]), np.append(line_worths, np.ones(len(dots)))

    def choose(self, preferred: Corner, size: QSizeF, lens: Lens) -> Corner:
        if self.corner is not None and not self.free:
            return self.corner
        points, worths = self._ink()
        x, y = points.T
        wide, tall = size.width() + look().px(10), size.height() + look().px(8)

        def hidden(corner: Corner) -> float:
            right, bottom = corner
            box = QRectF(right * (lens.width - wide), bottom * (lens.height - tall), wide, tall)
            under = (x >= box.left()) & (x <= box.right()) & (y >= box.top()) & (y <= box.bottom())
            texts = sum(map(box.intersects, self.texts))
            moves = corner != (self.corner or preferred)
            return float(worths[under].sum()) + _TEXT_WORTH * texts + _MOVE_WORTH * moves

        self.corner = min([preferred, *itertools.product((False, True), (False, True))], key=hidden)
        return self.corner


def draw_legend(
    painter: QPainter,
    keys: tuple[Key, ...],
    lens: Lens,
    placement: Placement,
    preferred: Corner,
    figure: bool,
) -> None:
    theme, widest = look(), lens.width * 0.6
    keys = keys[: int(lens.height * 0.9 / (_PITCH * theme.scale))]
    if not keys:
        return
    picture = (
        None if figure else _picture(keys, theme, widest, painter.device().devicePixelRatioF(), language())
    )
    size = picture.deviceIndependentSize() if picture else _size(keys, theme, widest)
    right, bottom = placement.choose(preferred, size, lens)
    left = round(lens.width - size.width()) - theme.px(4) if right else theme.px(6)
    top = round(lens.height - size.height()) - theme.px(4) if bottom else theme.px(2)
    if picture:
        painter.drawImage(QPointF(left, top), picture)
    else:
        _paint(painter, keys, theme, QRectF(QPointF(left, top), size))


def draw_legend_row(painter: QPainter, keys: tuple[Key, ...], lens: Lens, figure: bool) -> None:
    """Along the top edge, for a plot whose corners are all in use. It wraps where it has to."""
    theme, widest = look(), lens.width * 0.4
    left = top = 0.0
    for key in keys:
        picture = _picture((key,), theme, widest, painter.device().devicePixelRatioF(), language())
        size = picture.deviceIndependentSize()
        if left and left + size.width() > lens.width:
            left, top = 0.0, top + size.height()
        if figure:
            _paint(painter, (key,), theme, QRectF(QPointF(left, top), size))
        else:
            painter.drawImage(QPointF(left, top), picture)
        left += size.width()

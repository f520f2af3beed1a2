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
_FONT_SIZE, _PITCH, _INDENT = 11.5, 17, 29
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
    """Keeps a plot's legend in the corner where it hides least, and still while something is held."""

    corner: tuple[bool, bool] | None = None  # right, bottom
    free: bool = True
    dots: list[Floats] = field(default_factory=list)
    segments: list[Floats] = field(default_factory=list)

    def begin(self, free: bool) -> None:
        self.free, self.dots, self.segments = free, [], []

    def choose(self, preferred: tuple[bool, bool], size: QSizeF, lens: Lens) -> tuple[bool, bool]:
        if self.corner is None or self.free:
            ends = np.vstack([np.empty((0, 4)), *self.segments])[:, None]
            along = (ends[..., :2] + _ALONG * (ends[..., 2:] - ends[..., :2])).reshape(-1, 2)
            weights = np.repeat(
                np.hypot(*(ends[:, 0, 2:] - ends[:, 0, :2]).T) / 30 / len(_ALONG), len(_ALONG)
            )
            x, y = np.vstack([along, *self.dots]).T
            weights = np.append(weights, np.ones(len(x) - len(weights)))
            wide, tall = size.width() + look().px(10), size.height() + look().px(8)

            def hidden(corner: tuple[bool, bool]) -> float:
                under = (x > lens.width - wide if corner[0] else x < wide) & (
                    y > lens.height - tall if corner[1] else y < tall
                )
                return float(weights[under].sum()) + 0.9 * (corner != (self.corner or preferred))

            self.corner = min([preferred, *itertools.product((False, True), (False, True))], key=hidden)
        return self.corner


def draw_legend(
    painter: QPainter,
    keys: tuple[Key, ...],
    lens: Lens,
    placement: Placement,
    preferred: tuple[bool, bool],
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

"""Names the things in a plot where they are. What has no room beside it is listed in a corner.

On screen each name, and the list, is painted once and then only stamped.
"""

import math
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import language
from ml_explorer.ui.kit.theme import Theme, faded, look
from ml_explorer.ui.kit.widgets import one_line
from ml_explorer.ui.plot.geometry import Lens
from ml_explorer.ui.plot.ink import Ink, InkMap, leader_box
from ml_explorer.ui.plot.naming import Spot, clear_spot, strokes_like
from ml_explorer.ui.plot.shapes import Shape, draw_shape, pen

Key = tuple[str, str, Shape | Literal["line", "dash"]]  # text, colour, symbol
Corner = tuple[bool, bool]  # right, bottom
_CORNERS = ((False, False), (True, False), (False, True), (True, True))
_NAME_SIZE = 12.5
_LIST_SIZE = 11.5
_PITCH = 17  # pixels from one line to the next
_INDENT = 29  # pixels before a listed text, for its symbol
_PAD = 3
_MARGIN = 4  # between the list and the edges of the plot
_WIDEST = 0.6  # share of the plot's width
_AFTER_COLON = re.compile("(?<=:) |(?<=：)")
_TEXT_WORTH = 40  # cells of ink, in choosing a corner
_LEAST_CONTRAST = 0.25  # in lightness, between a name and the paper


@dataclass(frozen=True)
class Writing:
    """One name in the colour of its thing, or a list of keys with their symbols."""

    keys: tuple[Key, ...]
    is_list: bool
    widest: float
    theme: Theme
    language: str  # it decides the font

    def _metrics(self) -> QFontMetricsF:
        return QFontMetricsF(self.theme.font(_LIST_SIZE if self.is_list else _NAME_SIZE))

    def _indent(self) -> float:
        return self.theme.scale * (_INDENT if self.is_list else _PAD)

    def _lines(self, key: Key) -> list[str]:
        """A text that is too wide breaks after its colon. What is still too wide is cut short."""
        metrics = self._metrics()
        text = one_line(key[0])
        is_too_wide = metrics.horizontalAdvance(text) > self.widest
        lines = _AFTER_COLON.split(text, maxsplit=1) if is_too_wide else [text]
        return [metrics.elidedText(line, Qt.TextElideMode.ElideRight, self.widest) for line in lines]

    def _texts(self) -> list[str]:
        return [line for key in self.keys for line in self._lines(key)]

    def size(self) -> QSizeF:
        width = (
            self._indent() + max(map(self._metrics().horizontalAdvance, self._texts())) + self.theme.px(_PAD)
        )
        return QSizeF(math.ceil(width), math.ceil(_PITCH * len(self._texts()) * self.theme.scale))

    def _ink(self, colour: str) -> QColor:
        solid = QColor("#" + colour[-6:])
        if self.is_list:
            return QColor(self.theme.ink)
        is_faint = abs(solid.lightnessF() - QColor(self.theme.paper).lightnessF()) < _LEAST_CONTRAST
        return QColor(self.theme.muted) if is_faint else solid

    def stamp(self, ratio: float) -> QImage:
        """Painted for a screen with this many pixels to the unit."""
        return _stamp(self, ratio)

    def paint(self, painter: QPainter, corner: QPointF) -> None:
        theme = self.theme
        unit = self.theme.scale
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(faded(theme.paper, 0.75)))
        painter.drawRoundedRect(QRectF(corner, self.size()), _PAD * unit, _PAD * unit)
        painter.setFont(theme.font(_LIST_SIZE if self.is_list else _NAME_SIZE))
        start = corner + QPointF(0, _PITCH * 0.5 * unit)
        for key in self.keys:
            _whole, colour, symbol = key
            if self.is_list and (symbol == "line" or symbol == "dash"):
                painter.setPen(pen(colour, 2 * unit * theme.weight, symbol == "dash"))
                painter.drawLine(QLineF(3 * unit, 0, 24 * unit, 0).translated(start))
            elif self.is_list and symbol != "line" and symbol != "dash":
                draw_shape(painter, start + QPointF(14 * unit, 0), symbol, 4.5 * unit, colour, theme.paper)
            painter.setPen(self._ink(colour))
            for line in self._lines(key):
                painter.drawText(start + QPointF(self._indent(), self._metrics().capHeight() / 2), line)
                start += QPointF(0, _PITCH * unit)


@lru_cache(256)
def _size(writing: Writing) -> QSizeF:
    return writing.size()


@lru_cache(128)
def _stamp(writing: Writing, ratio: float) -> QImage:
    image = QImage((_size(writing) * ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    with QPainter(image) as painter:
        writing.paint(painter, QPointF())
    return image


@dataclass
class Placement:
    """Where a plot's names are. It lasts from one painting to the next, so that they keep still."""

    ink: Ink = field(default_factory=Ink)  # of this painting
    names: list[tuple[str, QRectF]] = field(default_factory=list)  # likewise: each, and the list, as written
    free: bool = True  # they may look for better places; otherwise they only follow their things
    put_off: bool = False  # they are left out until the plot has stopped changing its size
    spots: dict[Key, Spot | None] = field(default_factory=dict)  # None: it is in the list
    corner: Corner | None = None  # of the list
    lens: Lens | None = None  # through which the places were chosen

    def begin(self, free: bool) -> None:
        """Before each painting."""
        self.free = free
        self.ink = Ink()
        self.names = []


class Placed(NamedTuple):
    writing: Writing
    box: QRectF
    anchor: Floats | None  # where a thin line ties it to its thing, if it is so far off as to need one


class Legend:
    """Places the keys of one painting, after all that they name has been drawn."""

    def __init__(self, lens: Lens, placement: Placement) -> None:
        self._lens = lens
        self._placement = placement
        self._theme = look()
        self._map = InkMap(placement.ink, lens, self._theme.scale)

    def lay_out(self, keys: tuple[Key, ...], preferred: Corner) -> list[Placed]:
        placement = self._placement
        if placement.lens != self._lens:
            placement.lens = self._lens
            placement.spots = {}
            placement.corner = None
        styles = [(colour[-6:], symbol) for _text, colour, symbol in keys]
        ambiguous = {key for key, style in zip(keys, styles, strict=True) if styles.count(style) > 1}
        if placement.free or not placement.spots:
            self._keep_room_for_list(keys, ambiguous, preferred)
        spots: dict[Key, Spot | None] = {}
        placed = []
        for key in keys:
            writing = self._writing((key,), is_list=False)
            spot = spots[key] = None if key in ambiguous else self._spot(key, _size(writing))
            if spot:
                box = self._kept_in_view(spot.box(_size(writing)))
                placed.append(self._take(writing, box, spot.anchor if spot.has_leader else None))
        placement.spots = spots
        room = int(self._lens.height * 0.9 / (_PITCH * self._theme.scale))
        if listed := tuple(key for key in keys if spots[key] is None)[:room]:
            writing = self._writing(listed, is_list=True)
            placed.append(self._take(writing, self._list_box(_size(writing), preferred), None))
        return placed

    def _keep_room_for_list(self, keys: tuple[Key, ...], ambiguous: set[Key], preferred: Corner) -> None:
        """Or the names would take the empty corners, and leave it to lie on the data."""
        ink = self._placement.ink
        listed = tuple(key for key in keys if key in ambiguous or not strokes_like(ink, self._lens, *key[1:]))
        if listed:
            ink.kept_clear.append(self._list_box(_size(self._writing(listed, is_list=True)), preferred))

    def _writing(self, keys: tuple[Key, ...], is_list: bool) -> Writing:
        return Writing(keys, is_list, round(self._lens.width * _WIDEST), self._theme, language())

    def _spot(self, key: Key, size: QSizeF) -> Spot | None:
        placement = self._placement
        before = placement.spots.get(key)
        if key in placement.spots and not placement.free:
            return before and before.following(placement.ink)
        strokes = strokes_like(placement.ink, self._lens, *key[1:])
        return (
            clear_spot(strokes, size, self._map, self._lens, self._theme.scale, before) if strokes else None
        )

    def _kept_in_view(self, box: QRectF) -> QRectF:
        """A name may have followed its thing to the edge."""
        box.moveLeft(min(max(box.left(), 0), self._lens.width - box.width()))
        box.moveTop(min(max(box.top(), 0), self._lens.height - box.height()))
        return box

    def _list_box(self, size: QSizeF, preferred: Corner) -> QRectF:
        """In the corner where it hides least."""
        placement = self._placement
        margin = self._theme.px(_MARGIN)

        def box_in(corner: Corner) -> QRectF:
            right, bottom = corner
            left = self._lens.width - size.width() - margin if right else margin
            top = self._lens.height - size.height() - margin if bottom else margin
            return self._clear_of_names(QRectF(QPointF(left, top), size), is_at_bottom=bottom)

        def hidden(corner: Corner) -> float:
            box = box_in(corner)
            texts = sum(map(box.intersects, placement.ink.texts))
            ink = self._map.under(np.array([[box.left(), box.top(), box.right(), box.bottom()]]))[0]
            return float(ink) + _TEXT_WORTH * texts + 0.9 * (corner != (placement.corner or preferred))

        if placement.free or placement.corner is None:
            placement.corner = min(_CORNERS, key=hidden)
        return box_in(placement.corner)

    def _clear_of_names(self, box: QRectF, is_at_bottom: bool) -> QRectF:
        """Slides the list up or down from its corner, if it would cover a name and there is room."""
        stride = self._theme.px(_MARGIN) * (-1 if is_at_bottom else 1)
        moved = QRectF(box)
        while moved.top() >= 0 and moved.bottom() <= self._lens.height:
            if not any(moved.intersects(taken) for _text, taken in self._placement.names):
                return moved
            moved.translate(0, stride)
        return box

    def _take(self, writing: Writing, box: QRectF, anchor: Floats | None) -> Placed:
        self._placement.ink.texts.append(box)
        if anchor is not None:
            self._placement.ink.kept_clear.append(leader_box(QPointF(*anchor), box))
        self._placement.names.append((", ".join(key[0] for key in writing.keys), box))
        return Placed(writing, box, anchor)

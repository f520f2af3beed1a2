"""Typeset formulas. `\\cur`, `\\best`, `\\res` and `\\dat` give a part the colour it has in the plots."""

import math
import re
import threading
from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import QByteArray, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPaintEngine, QPainter
from PySide6.QtSvg import QSvgRenderer

from ml_explorer.common.text import InputError
from ml_explorer.ui.kit.theme import Theme, look

_ROLES = {"cur": "current", "best": "best", "res": "residual", "dat": "data", "ink": "ink"}
_STAND_INS = {macro: f"#00000{place + 1}" for place, macro in enumerate(_ROLES)}
ANY_SIZE = QSizeF(1e5, 1e5)
_EM = 20
_OVERSAMPLING = 3  # at the size of a letter, Qt fills curves as if they had corners
# A sum or product with a lower limit and no upper one.
_OPEN_SUM = re.compile(r"\\(sum|prod)_(\{([^{}]|\{[^{}]*\})*\}|\\[a-zA-Z]+\b|\w)(?!\s*\^)")
_typesetter = threading.Lock()


def typeset(tex: str, inline: bool = False) -> str:
    """SVG with stand-in colours. The first time takes some 20 ms, so call it on a worker first."""
    return _typeset(tex, inline)  # a cache would tell an omitted argument from its default


@lru_cache(1024)
def _typeset(tex: str, inline: bool) -> str:
    import ziamath

    if letter := re.search("[\u2e80-\ud7af\uff00-\uffef]", tex):  # the mathematical font has none of these
        raise InputError("A formula cannot show “{text}”. Put such words in the step's text.", text=letter[0])
    source = tex.replace(":=", r"\;\text{:=}\;")
    if r"\left" in source:  # ziamath draws brackets a hundred lines tall round such a sum
        source = _OPEN_SUM.sub(r"\g<0>^{}", source)
    for macro, colour in _STAND_INS.items():
        source = source.replace(f"\\{macro}{{", f"{{\\color{{{colour}}} ")
    with _typesetter:
        ziamath.config.svg2 = False
        try:
            return str(ziamath.Latex(source, size=_EM, color=_STAND_INS["ink"], inline=inline).svg())
        except Exception as error:  # its parser has no common base class for errors
            raise InputError(
                "The formula “{tex}” cannot be typeset ({why}).", tex=tex[:80], why=type(error).__name__
            ) from None


def _renderer(tex: str, inline: bool, theme: Theme) -> QSvgRenderer:
    svg = typeset(tex, inline)
    for macro, role in _ROLES.items():
        svg = svg.replace(_STAND_INS[macro], getattr(theme, role))
    svg = svg.replace("<svg ", '<svg stroke-width="0" ', 1)  # or a PDF gets an outline round each glyph
    return QSvgRenderer(QByteArray(svg.encode()))


@lru_cache(1024)
def _box(tex: str, inline: bool) -> QRectF:
    box = _renderer(tex, inline, look()).viewBoxF()
    return QRectF(box.topLeft() / _EM, box.size() / _EM)


@lru_cache(128)
def _picture(tex: str, inline: bool, theme: Theme, box: tuple[float, ...], ratio: float) -> QImage:
    """`box` is the left, top, width and height of the formula in the picture."""
    fine = QRectF(*(length * ratio for length in box))
    width, height = math.ceil(fine.right()) + 1, math.ceil(fine.bottom()) + 1
    large = QImage(width * _OVERSAMPLING, height * _OVERSAMPLING, QImage.Format.Format_ARGB32_Premultiplied)
    large.fill(0)
    with QPainter(large) as painter:
        painter.scale(_OVERSAMPLING, _OVERSAMPLING)
        _renderer(tex, inline, theme).render(painter, fine)
    image = large.scaled(width, height, mode=Qt.TransformationMode.SmoothTransformation)
    image.setDevicePixelRatio(ratio)
    return image


def _draw(painter: QPainter, tex: str, inline: bool, theme: Theme, box: QRectF) -> None:
    """On screen from a kept picture, which is quicker. In a file as outlines."""
    if box.width() < 1 or box.height() < 1:
        return
    on_screen = painter.paintEngine().type() == QPaintEngine.Type.Raster
    if on_screen and not painter.worldTransform().isScaling():
        corner = QPointF(round(box.left()), math.floor(box.top()))
        within = (0.0, box.top() - corner.y(), box.width(), box.height())  # keeps the baseline exact
        painter.drawImage(corner, _picture(tex, inline, theme, within, painter.device().devicePixelRatioF()))
    else:
        _renderer(tex, inline, theme).render(painter, box)


def formula_size(tex: str, size: float, room: QSizeF = ANY_SIZE) -> QSizeF:
    """At this font size, or smaller if it would not fit the room."""
    natural = _box(tex, False).size() * look().px(size)
    return natural * min(1, room.width() / max(natural.width(), 1), room.height() / max(natural.height(), 1))


def draw_formula(painter: QPainter, tex: str, box: QRectF, size: float, across: float = 0.5) -> QRectF:
    """Centred in height; `across` is 0 for the left of the box. Returns where it went."""
    extent = formula_size(tex, size, box.size())
    left = round(box.left() + across * (box.width() - extent.width()))
    top = round(box.center().y() - extent.height() / 2)
    place = QRectF(QPointF(left, top), extent)
    _draw(painter, tex, False, look(), place)
    return place


def inline_box(tex: str) -> QRectF:
    """Of a formula inside a sentence, in ems from the baseline: its top is negative."""
    return _box(tex, True)


def draw_inline(painter: QPainter, tex: str, origin: QPointF, em: float, colour: str) -> None:
    """`origin` is its left end on the baseline, and `em` the font size in pixels."""
    box = inline_box(tex)
    place = QRectF(origin + QPointF(0, box.top() * em), box.size() * em)
    _draw(painter, tex, True, replace(look(), ink=colour), place)

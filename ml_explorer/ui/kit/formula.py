"""Typeset formulas. `\\cur`, `\\best`, `\\res` and `\\dat` give a part the colour it has in the plots."""

import math
import re
import threading
from functools import lru_cache

from PySide6.QtCore import QByteArray, QPointF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPaintEngine, QPainter
from PySide6.QtSvg import QSvgRenderer

from ml_explorer.common.text import InputError
from ml_explorer.ui.kit.theme import Theme, look

_ROLES = {"cur": "current", "best": "best", "res": "residual", "dat": "data", "ink": "ink"}
_STAND_INS = {macro: f"#00000{place + 1}" for place, macro in enumerate(_ROLES)}
_EM = 20
_typesetter = threading.Lock()


@lru_cache(256)
def typeset(tex: str) -> str:
    """SVG with stand-in colours. It takes some 20 ms, so call it on a worker first."""
    import ziamath

    if letter := re.search("[\u2e80-\ud7af\uff00-\uffef]", tex):  # the mathematical font has none of these
        raise InputError("A formula cannot show “{text}”. Put such words in the step's text.", text=letter[0])
    source = tex.replace(":=", r"\;\text{:=}\;")
    for macro, colour in _STAND_INS.items():
        source = source.replace(f"\\{macro}{{", f"{{\\color{{{colour}}} ")
    with _typesetter:
        ziamath.config.svg2 = False
        try:
            return str(ziamath.Latex(source, size=_EM, color=_STAND_INS["ink"]).svg())
        except Exception as error:  # its parser has no common base class for errors
            raise InputError(
                "The formula “{tex}” cannot be typeset ({why}).", tex=tex[:80], why=type(error).__name__
            ) from None


def _renderer(tex: str, theme: Theme) -> QSvgRenderer:
    svg = typeset(tex)
    for macro, role in _ROLES.items():
        svg = svg.replace(_STAND_INS[macro], getattr(theme, role))
    svg = svg.replace("<svg ", '<svg stroke-width="0" ', 1)  # or a PDF gets an outline round each glyph
    return QSvgRenderer(QByteArray(svg.encode()))


@lru_cache(256)
def _ems(tex: str) -> QSizeF:
    return _renderer(tex, look()).viewBoxF().size() / _EM


@lru_cache(64)
def _picture(tex: str, theme: Theme, width: float, height: float, ratio: float) -> QImage:
    image = QImage(
        math.ceil(width * ratio) + 1, math.ceil(height * ratio) + 1, QImage.Format.Format_ARGB32_Premultiplied
    )
    image.fill(0)
    with QPainter(image) as painter:
        _renderer(tex, theme).render(painter, QRectF(0, 0, width * ratio, height * ratio))
    image.setDevicePixelRatio(ratio)
    return image


def formula_size(tex: str, size: float, room: QSizeF) -> QSizeF:
    """At this font size, or smaller if it would not fit the room."""
    natural = _ems(tex) * look().px(size)
    return natural * min(1, room.width() / max(natural.width(), 1), room.height() / max(natural.height(), 1))


def draw_formula(painter: QPainter, tex: str, box: QRectF, size: float, across: float = 0.5) -> QRectF:
    """Centred in height; `across` is 0 for the left of the box. Returns where it went."""
    extent = formula_size(tex, size, box.size())
    corner = QPointF(
        round(box.left() + across * (box.width() - extent.width())),
        round(box.center().y() - extent.height() / 2),
    )
    if extent.width() >= 1 and extent.height() >= 1:
        if (
            painter.paintEngine().type() == QPaintEngine.Type.Raster
            and not painter.worldTransform().isScaling()
        ):
            ratio = painter.device().devicePixelRatioF()
            painter.drawImage(corner, _picture(tex, look(), extent.width(), extent.height(), ratio))
        else:
            _renderer(tex, look()).render(painter, QRectF(corner, extent))
    return QRectF(corner, extent)

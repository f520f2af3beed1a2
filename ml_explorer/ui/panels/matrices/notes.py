"""The lines under the equations: one entry's arithmetic, and the verdict."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF

from ml_explorer.model.matrices.spelling import Piece, Role, Spelling
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.plot.sketch import Sketch

_WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
_LINE_PITCH = 1.3  # ems
_BASELINE = 0.78  # of a line's pitch, from its top
_SMALLEST_SIZE = 7


def role_colour(role: Role) -> str:
    theme = look()
    return {"first": theme.serial(0), "second": theme.serial(2)}.get(role, theme.ink)


def sentence_height(text: str, width: float, size: float) -> float:
    """In pixels, when it is wrapped to this width."""
    return QFontMetricsF(look().font(size)).boundingRect(QRectF(0, 0, width, 1e4), _WRAPPED, text).height()


def draw_sentence(sketch: Sketch, box: QRectF, text: str, colour: str, size: float) -> None:
    """Wrapped, and smaller if it still does not fit."""
    while size > _SMALLEST_SIZE and sentence_height(text, box.width(), size) > box.height() + 1:
        size -= 0.5
    sketch.painter.setFont(sketch.theme.font(size))
    sketch.painter.setPen(QColor(colour))
    sketch.painter.drawText(box, _WRAPPED, text)


def _width(sketch: Sketch, pieces: Sequence[Piece], size: float) -> float:
    return sum(sketch.measure(text, size, role == "result") for text, role in pieces)


def _wrapped(sketch: Sketch, spelling: Spelling, width: float, size: float) -> list[list[Piece]]:
    lines: list[list[Piece]] = [[]]
    for phrase in spelling.phrases:
        if lines[-1] and _width(sketch, [*lines[-1], *phrase], size) > width:
            lines.append([])
        lines[-1] += phrase
    return lines


def draw_arithmetic(sketch: Sketch, box: QRectF, spelling: Spelling, size: float) -> None:
    """Each number has the colour of the row or column it comes from."""
    while True:
        lines = _wrapped(sketch, spelling, box.width(), size)
        pitch = sketch.theme.px(size) * _LINE_PITCH
        if size <= _SMALLEST_SIZE or len(lines) * pitch <= box.height() + 1:
            break
        size -= 1
    for place, line in enumerate(lines):
        x = box.center().x() - _width(sketch, line, size) / 2
        baseline = box.center().y() + (place - len(lines) / 2 + _BASELINE) * pitch
        for text, role in line:
            sketch.painter.setFont(sketch.theme.font(size, role == "result"))
            sketch.painter.setPen(QColor(role_colour(role)))
            sketch.painter.drawText(QPointF(x, baseline), text)
            x += _width(sketch, [(text, role)], size)

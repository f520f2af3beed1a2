"""The few icons, as shapes on a 16 × 16 grid, so that they follow the theme's colour and size."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QToolButton

from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button

Outline = list[tuple[float, float]]


def _bar(left: float, right: float) -> Outline:
    return [(left, 3), (right, 3), (right, 13), (left, 13)]


def _mirrored(shapes: list[Outline]) -> list[Outline]:
    return [[(16 - x, y) for x, y in shape] for shape in shapes]


_FORWARD: list[Outline] = [[(5, 4), (6.4, 2.6), (11.8, 8), (6.4, 13.4), (5, 12), (9, 8)]]
_END: list[Outline] = [[(3, 3), (11, 8), (3, 13)], _bar(11, 13)]
_CORNER: Outline = [(2.5, 2.5), (7, 2.5), (7, 4), (4, 4), (4, 7), (2.5, 7)]
_CORNERS = [_CORNER, [(x, 16 - y) for x, y in _CORNER]]
_STROKE: list[Outline] = [[(3.5, 4.6), (4.6, 3.5), (12.5, 11.4), (11.4, 12.5)]]
_HOOK: Outline = [
    *[(5, 5), (11, 5), (13.2, 6), (14.5, 8), (14.5, 10.6), (13.2, 12.6), (11, 13.6), (6, 13.6)],
    *[(6, 11.8), (10.6, 11.8), (12, 11.2), (12.7, 10), (12.7, 8.6), (12, 7.4), (10.6, 6.9), (5, 6.9)],
]
_SHAPES: dict[str, list[Outline]] = {
    "play": [[(4, 2), (14, 8), (4, 14)]],
    "pause": [_bar(4, 7), _bar(9, 12)],
    "forward": _FORWARD,
    "back": _mirrored(_FORWARD),
    "end": _END,
    "start": _mirrored(_END),
    "enlarge": _CORNERS + _mirrored(_CORNERS),
    "close": _STROKE + _mirrored(_STROKE),
    "pen": [
        [(2, 14), (2.8, 10.6), (9.8, 3.6), (12.4, 6.2), (5.4, 13.2)],
        [(10.6, 2.8), (12, 1.4), (14.6, 4), (13.2, 5.4)],
    ],
    "highlighter": [
        [(5.5, 6.5), (11, 1), (15, 5), (9.5, 10.5)],
        [(4.9, 7.4), (8.6, 11.1), (6, 12), (2, 12), (4, 9.8)],
        [(1, 13.2), (15, 13.2), (15, 15.4), (1, 15.4)],
    ],
    "wipe": [
        [(5.4, 6), (9.6, 1.8), (15, 7.2), (10.8, 11.4)],
        [(1, 10.4), (4.6, 6.8), (10, 12.2), (9, 13), (14, 13), (14, 14.2), (4.8, 14.2)],
    ],
    "undo": [[(1, 6), (6, 2), (6, 10)], _HOOK],
    "delete": [
        [(2.5, 3), (6, 3), (6, 1.6), (10, 1.6), (10, 3), (13.5, 3), (13.5, 4.5), (2.5, 4.5)],
        [(3.6, 5.5), (12.4, 5.5), (11.6, 14.4), (4.4, 14.4)],
    ],
}


def icon(name: str, colour: str) -> QIcon:
    side = 3 * look().px(16)
    picture = QPixmap(side, side)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(side / 16, side / 16)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        for shape in _SHAPES[name]:
            painter.drawPolygon([QPointF(*corner) for corner in shape])
    return QIcon(picture)


def icon_button(name: str, hint: str, pressed: Callable[[], object], kind: str = "quiet") -> QToolButton:
    made = button("", pressed, kind, hint)
    made.setIcon(icon(name, look().muted))
    made.setIconSize(QSize(look().px(16), look().px(16)))
    return made

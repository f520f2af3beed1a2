"""Small widgets. Qt guesses that text may be HTML or hold shortcuts; these keep it text."""

import html
import re
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QLabel, QLayout, QMenu, QSizePolicy, QToolButton, QWidget

from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look, picture

Span = tuple[str, str]  # text, colour
# Control characters other than line ends, and two non-characters: no font has them, and XML forbids them.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")
ARROW_KEYS: dict[int, tuple[int, int]] = {  # across and down
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_SMALLEST_SHRINK = 0.78  # of a caption's type, before its words are cut


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.splitlines()))


def shortened(text: str, most: int) -> str:
    """On one line of at most this many characters. An ellipsis shows that it was cut."""
    text = one_line(text)
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def menu_text(text: str) -> str:
    """For a menu or a button, where & would mark a shortcut."""
    return one_line(text).replace("&", "&&")


def tip(text: str) -> str:
    """For a tooltip, which cannot be told to take plain text."""
    return f"<qt>{html.escape(text)}</qt>".replace("\n", "<br>") if text else ""


def label(
    text: str = "", size: float = 13, bold: bool = False, colour: str = "", wrap: bool = False
) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setFont(look().font(size, bold))
    made.setWordWrap(wrap)
    made.setStyleSheet(f"QLabel {{ color: {colour or look().ink}; }}")
    return made


def button(
    text: str, pressed: Callable[[], object] | None = None, kind: str = "", hint: str = ""
) -> QToolButton:
    """`kind` is "quiet", "primary", "tab", "dropdown", "tool" (small, for a panel's header) or nothing."""
    made = QToolButton()
    made.setText(menu_text(text))
    made.setFont(look().font())
    made.setAccessibleName(hint or text)
    made.setToolTip(tip(hint))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if kind:
        made.setProperty(kind, True)
    if pressed:
        made.clicked.connect(lambda: pressed())
    return made


def disclosure(hint: str, opens_upwards: bool = False) -> QToolButton:
    """A small button that stays down while more is shown. Its chevron points the way that it would move."""
    made = button("", kind="tool", hint=hint)
    closed, opened = ("chevron-up", "chevron-down") if opens_upwards else ("chevron-down", "chevron-up")
    icon = QIcon(picture(closed))
    icon.addFile(picture(opened), state=QIcon.State.On)
    made.setIcon(icon)
    made.setIconSize(QSize(look().px(10), look().px(10)))
    made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    made.setCheckable(True)
    return made


def menu_button(
    text: str, fill: Callable[[QMenu], None], kind: str = "dropdown", hint: str = ""
) -> QToolButton:
    """A button whose menu is filled anew each time that it opens."""
    made = button(text, kind=kind, hint=hint)
    menu = QMenu(made)
    menu.setFont(look().font())
    refill_on_show(menu, fill)
    made.setMenu(menu)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made


def refill_on_show(menu: QMenu, fill: Callable[[QMenu], None]) -> None:
    def refill() -> None:
        for action in menu.actions():
            if isinstance(submenu := action.menu(), QMenu):
                submenu.deleteLater()  # `clear` would leave it alive
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)


def _box(
    direction: QBoxLayout.Direction, items: tuple[QWidget | QLayout | None, ...], gap: int, margin: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(look().px(gap))
    box.setContentsMargins(*[look().px(margin)] * 4)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


def row(*items: QWidget | QLayout | None, gap: int = 6, margin: int = 0) -> QBoxLayout:
    """None is a stretch."""
    return _box(QBoxLayout.Direction.LeftToRight, items, gap, margin)


def column(*items: QWidget | QLayout | None, gap: int = 6, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, gap, margin)


def discard(widget: QWidget) -> None:
    """Nameless at once, so that its successor is the one found until Qt deletes it."""
    widget.hide()
    widget.setObjectName("")
    widget.deleteLater()


class Caption(QWidget):
    """One line of coloured text that may change every frame: unlike a label, it never moves the layout."""

    def __init__(
        self, size: float = 13, bold: bool = False, on_paper: bool = False, shrinks: bool = True
    ) -> None:
        """`on_paper`: it paints its own background, which is quicker. It `shrinks` before it is cut."""
        super().__init__()
        self._shrinks = shrinks
        self._on_paper = on_paper
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, on_paper)
        self.spans: list[Span] = []
        self._widths: list[float] = []
        self._size = size
        self._bold = bold
        self.setFixedHeight(look().px(size * 1.55))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    @property
    def text(self) -> str:
        return "".join(text for text, _colour in self.spans)

    @property
    def full_width(self) -> float:
        """In pixels, were it neither squeezed nor cut."""
        return sum(self._widths)

    def show_spans(self, spans: list[Span]) -> None:
        spans = [(one_line(text), colour) for text, colour in spans]
        if spans != self.spans:
            self.spans = spans
            self._widths = [look().text_width(text, self._size, self._bold) for text, _colour in spans]
            self.update()

    def shown_font(self, room: float | None = None) -> QFont:
        """Smaller than usual if that helps it into `room` pixels, by default its own width."""
        room = self.width() if room is None else room
        wanted = self.full_width
        size = self._size
        if self._shrinks and wanted > room:
            fitting = size * room / wanted - 0.6  # less a little, since sizes are rounded
            size = max(fitting, size * _SMALLEST_SHRINK)
        return look().font(size, self._bold)

    def draw(self, painter: QPainter, box: QRectF) -> None:
        font = self.shown_font(box.width())
        metrics = QFontMetricsF(font)
        fits = self.full_width <= box.width()
        left = box.left()
        baseline = box.center().y() + metrics.capHeight() / 2
        painter.setFont(font)
        for (text, colour), width in zip(self.spans, self._widths, strict=True):
            room = box.right() - left + 1
            shown = text if fits else metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
            painter.setPen(QColor(colour))
            painter.drawText(QPointF(left, baseline), shown)
            if shown != text:
                break
            left += width if fits else metrics.horizontalAdvance(shown)

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self._on_paper:
                painter.fillRect(self.rect(), QColor(look().paper))
            self.draw(painter, QRectF(self.rect()))

"""A scrolling grid of cards to choose from, each with a picture, a title and a little text."""

from collections.abc import Callable
from itertools import takewhile

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QKeyEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QLabel, QScrollArea, QWidget

from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look, mixed
from ml_explorer.ui.kit.widgets import ARROW_KEYS, label, one_line, tip

PICTURE_SHAPE = 0.5  # height over width
_LEAST_WIDTH = 176  # pixels
_GAP = 10
_PAD = 8
_TITLE_HEIGHT = 22
_TEXT_HEIGHT = 48
_HEADING_HEIGHT = 26


class Card(QAbstractButton):
    def __init__(self, grid: "CardGrid", picture: QImage | None, title: str, text: str) -> None:
        super().__init__(grid.widget())
        self._grid = grid
        self.picture = picture
        self.title = one_line(title)
        self.setAccessibleName(self.title)
        self.set_text(text)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def set_text(self, text: str) -> None:
        self.about = text
        self.setAccessibleDescription(text)
        self.setToolTip(tip(f"{self.title}\n{text}"))
        self.update()

    def set_picture(self, picture: QImage) -> None:
        self.picture = picture
        self.update()

    @guarded()
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        elif event.key() in ARROW_KEYS:
            self._grid.step(self, *ARROW_KEYS[event.key()])
        else:
            super().keyPressEvent(event)

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        theme = look()
        pad = theme.px(_PAD)
        lit = self.hasFocus() or self.underMouse()
        inner = QRectF(self.rect()).adjusted(pad, pad, -pad, -theme.px(3))
        frame = QRectF(inner.left(), inner.top(), inner.width(), inner.width() * PICTURE_SHAPE)
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setPen(QPen(QColor(theme.accent if lit else theme.rule), 2 if self.hasFocus() else 1))
            painter.setBrush(QColor(theme.paper))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), theme.px(7), theme.px(7))
            if self.picture and not self.picture.isNull():
                size = self.picture.size().scaled(frame.size().toSize(), Qt.AspectRatioMode.KeepAspectRatio)
                target = QRectF(0, 0, size.width(), size.height())
                target.moveCenter(frame.center())
                # Scaled first, since the painter's own filter skips pixels when it shrinks a lot.
                shrunk = self.picture.scaled(
                    size * self.devicePixelRatioF(), mode=Qt.TransformationMode.SmoothTransformation
                )
                painter.drawImage(target, shrunk)
            else:
                painter.fillRect(frame, QColor(mixed(theme.paper, theme.rule, 0.3)))
            inner.setTop(frame.bottom() + theme.px(4))
            self._draw_words(painter, inner)

    def _draw_words(self, painter: QPainter, box: QRectF) -> None:
        theme = look()
        for size in (13, 12, 11):
            metrics = QFontMetricsF(theme.font(size, True))
            if metrics.horizontalAdvance(self.title) <= box.width():
                break
        painter.setFont(theme.font(size, True))
        painter.setPen(QColor(theme.ink))
        painter.drawText(box, 0, metrics.elidedText(self.title, Qt.TextElideMode.ElideRight, box.width()))
        box = box.adjusted(0, theme.px(_TITLE_HEIGHT - 3), 0, 0)
        painter.setPen(QColor(theme.muted))
        for small in (11, 10, 9):
            painter.setFont(theme.font(small))
            if painter.boundingRect(box, Qt.TextFlag.TextWordWrap, self.about).height() <= box.height():
                break
        painter.drawText(box, Qt.TextFlag.TextWordWrap, self.about)


class CardGrid(QScrollArea):
    def __init__(self, least_width: int = _LEAST_WIDTH, share_rows: bool = False) -> None:
        """With `share_rows`, a heading's cards go beside those of the one before if they all fit there."""
        super().__init__()
        self._share_rows = share_rows
        self._least_width = least_width
        self.cards: list[Card] = []
        self._sheet = QWidget()
        self._items: list[Card | QLabel] = []
        self.setWidget(self._sheet)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumSize(look().px(_LEAST_WIDTH + 30), look().px(200))

    def sizeHint(self) -> QSize:
        wanted = QSize(look().px(5 * (_LEAST_WIDTH + _GAP) + 24), look().px(570))
        return wanted.boundedTo(self.screen().availableSize() - QSize(50, look().px(120)))

    def add_heading(self, text: str) -> None:
        heading = label(text, 13, True, look().muted)
        heading.setParent(self._sheet)
        self._add(heading)

    def add_card(self, picture: QImage | None, title: str, text: str, chosen: Callable[[], object]) -> Card:
        card = Card(self, picture, title, text)
        card.clicked.connect(lambda: chosen())
        self.cards.append(card)
        self._add(card)
        return card

    def _add(self, item: Card | QLabel) -> None:
        self._items.append(item)
        item.show()
        self._arrange()

    def step(self, card: Card, across: int, down: int) -> None:
        """Moves the focus to the next card that way."""
        if across:
            target = self.cards[min(max(self.cards.index(card) + across, 0), len(self.cards) - 1)]
        else:
            beyond = [other for other in self.cards if (other.y() - card.y()) * down > 0]
            target = min(beyond, key=lambda c: (abs(c.y() - card.y()), abs(c.x() - card.x())), default=card)
        target.setFocus(Qt.FocusReason.TabFocusReason)
        self.ensureWidgetVisible(target, 0, look().px(_HEADING_HEIGHT))

    def _cards_under(self, heading: int) -> int:
        following = self._items[heading + 1 :]
        return len(list(takewhile(lambda item: isinstance(item, Card), following)))

    def _arrange(self) -> None:
        # Room for the scroll bar is always kept, or its coming and going would change the layout.
        room = self.width() - self.verticalScrollBar().sizeHint().width() - 2
        px = look().px
        gap = px(_GAP)
        across = max((room + gap) // (px(self._least_width) + gap), 1)
        width = (room + gap) // across - gap
        height = round((width - 2 * px(_PAD)) * PICTURE_SHAPE) + px(_PAD + _TITLE_HEIGHT + _TEXT_HEIGHT + 4)
        top = bottom = 0  # of the row being filled
        place = 0  # in that row
        headed_top = -1  # of the last row that has room for headings above it
        for index, item in enumerate(self._items):
            if isinstance(item, Card):
                if place == 0:
                    top = bottom
                item.setGeometry(place * (width + gap), top, width, height)
                bottom = top + height + gap
                place = (place + 1) % across
            elif self._share_rows and top == headed_top and 0 < place <= across - self._cards_under(index):
                left = place * (width + gap) + px(2)
                item.setGeometry(left, top - px(_HEADING_HEIGHT), room - left, px(_HEADING_HEIGHT - 4))
            else:
                item.setGeometry(px(2), bottom, room, px(_HEADING_HEIGHT - 4))
                bottom += px(_HEADING_HEIGHT)
                place = 0
                headed_top = bottom
        self._sheet.resize(room, max(bottom - gap, 0))

    @guarded()
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        super().resizeEvent(event)

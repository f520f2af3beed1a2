"""The top of a panel: its title, a live caption and its tools, on one line where they fit."""

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Caption, Span

_LINE = 21  # pixels
_GAP = 12  # between the title and the caption
_TIGHTEST = 0.94  # share of its full width that a caption may be squeezed to, before it gets its own line


class Header(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title = Caption(13, bold=True)
        self.caption = Caption(13, on_paper=True)
        self.title.setParent(self)
        self.caption.setParent(self)
        self._tools: list[QToolButton] = []  # from right to left
        self._put_away: set[QToolButton] = set()
        self._stacked = False
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(look().target(_LINE))

    def add_tool(self, tool: QToolButton) -> None:
        """Tools line up from right to left. The first is mostly hidden, so it stays on the inside."""
        tool.setParent(self)
        self._tools.insert(max(len(self._tools) - 1, 0), tool)

    def offer_tool(self, tool: QToolButton, offered: bool) -> None:
        """A tool that is not offered takes no room."""
        tool.setVisible(offered)
        self._put_away = self._put_away - {tool} if offered else self._put_away | {tool}
        self.arrange()

    def _offered_tools(self) -> list[QToolButton]:
        return [tool for tool in self._tools if tool not in self._put_away]

    def show_title(self, spans: list[Span]) -> None:
        if spans != self.title.spans:
            self.title.show_spans(spans)
            self.arrange()

    @property
    def is_crowded(self) -> bool:
        """Whether the caption is too long to stand beside the title."""
        return bool(self.caption.spans) and self.caption.full_width * _TIGHTEST > self._room_beside_title()

    def stack(self, stacked: bool) -> None:
        """Puts the caption on a line of its own, or back beside the title."""
        if stacked != self._stacked:
            self._stacked = stacked
            self.setFixedHeight(look().target(_LINE) + stacked * self.caption.height())
            self.arrange()

    def _tools_width(self) -> int:
        return sum(tool.sizeHint().width() for tool in self._offered_tools())

    def _title_width(self) -> int:
        return min(round(self.title.full_width) + look().px(_GAP), self.width() - self._tools_width())

    def _room_beside_title(self) -> int:
        return self.width() - self._tools_width() - self._title_width()

    def arrange(self) -> None:
        line = look().target(_LINE)
        tall = self.caption.height()
        right = self.width()
        for tool in self._offered_tools():
            wide = tool.sizeHint().width()
            right -= wide
            tool.setGeometry(right, 0, wide, line)
        top = max(line - tall, 0) // 2
        self.title.setGeometry(0, top, self._title_width(), tall)
        beside = QRect(self._title_width(), top, self._room_beside_title(), tall)
        self.caption.setGeometry(QRect(0, line, self.width(), tall) if self._stacked else beside)

    @guarded()
    def resizeEvent(self, event: object) -> None:
        self.arrange()

    def draw(self, painter: QPainter) -> None:
        """For export, in the panel's coordinates. The words may use the room of the tools."""
        self.arrange()
        for line in (self.title, self.caption):
            box = QRectF(line.geometry())
            box.setRight(self.width())
            line.draw(painter, box.translated(self.pos()))

"""What is odd about the table or the model: one line, which opens to show every notice in full."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QScrollArea, QToolButton, QWidget

from ml_explorer.common.text import _
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import (
    Caption,
    button,
    column,
    discard,
    disclosure,
    label,
    printable,
    row,
    shortened,
    tip,
)

_TEXT_SIZE = 12.5
_MOST_BUTTONS = 3  # on the closed line
_LONGEST_BUTTON = 40  # characters
_MOST_OF_WINDOW = 0.3  # of its height, when open; the rest scrolls


@dataclass(frozen=True)
class Entry:
    """A notice in the words on screen, and the buttons that it offers."""

    text: str
    remedies: list[tuple[str, Callable[[], object]]]

    def buttons(self) -> list[QToolButton]:
        return [self._button(text, pressed) for text, pressed in self.remedies]

    def _button(self, text: str, pressed: Callable[[], object]) -> QToolButton:
        made = button(shortened(text, _LONGEST_BUTTON), pressed)
        made.setToolTip(tip(self.text))  # on the closed line its notice may be out of sight
        return made


class Notices(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._entries: list[Entry] = []
        self._by_urgency: list[Entry] = []
        self.opener = disclosure(_("Show every note in full"), opens_upwards=True)
        self.opener.setFont(look().font(_TEXT_SIZE))
        self.opener.toggled.connect(self._rebuild)
        self._content = QWidget()
        self._layout = row(self._content, self.opener)
        self._layout.setStretch(0, 1)
        self._layout.setAlignment(self.opener, Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(self._layout)
        self.hide()

    def show_entries(self, entries: list[Entry]) -> None:
        known = {entry.text for entry in self._entries}
        self._entries = entries
        # The closed line has room for one or two: the news, and then those whose buttons stand beside it.
        self._by_urgency = sorted(entries, key=lambda entry: (entry.text in known, not entry.remedies))
        self._rebuild()
        self.setVisible(bool(entries))

    def _rebuild(self) -> None:
        is_open = self.opener.isChecked()
        self.opener.setText(_("Notes: {count}").format(count=len(self._entries)))
        old = self._content
        self._content = self._in_full() if is_open else self._on_one_line()
        self._layout.replaceWidget(old, self._content)
        discard(old)
        self._fit_height()

    def _on_one_line(self) -> QWidget:
        sentence = Caption(_TEXT_SIZE, shrinks=False)
        sentence.show_spans([(" ".join(entry.text for entry in self._by_urgency), look().muted)])
        sentence.setAccessibleName(sentence.text)
        buttons = [each for entry in self._by_urgency for each in entry.buttons()]
        line = row(sentence, *buttons[:_MOST_BUTTONS])
        line.setStretch(0, 1)
        content = QWidget()
        content.setLayout(line)
        return content

    def _in_full(self) -> QWidget:
        lines = []
        for entry in self._entries:
            sentence = label(printable(entry.text), _TEXT_SIZE, wrap=True)
            sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            lines.append(row(sentence, *entry.buttons()))
            lines[-1].setStretch(0, 1)
        sheet = QWidget()
        sheet.setLayout(column(*lines, gap=4, margin=6))
        sheet.setBackgroundRole(QPalette.ColorRole.Window)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setWidget(sheet)
        return scroll

    def _fit_height(self) -> None:
        if isinstance(self._content, QScrollArea) and (sheet := self._content.widget()):
            wanted = sheet.heightForWidth(self.width() - self.opener.sizeHint().width() - look().px(30))
            self._content.setFixedHeight(max(min(wanted, round(_MOST_OF_WINDOW * self.window().height())), 0))

    @guarded()
    def resizeEvent(self, event: object) -> None:
        self._fit_height()

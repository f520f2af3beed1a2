"""A form, whose boxes each edit one thing in the step. Each is named by its address, as "task.hint"."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QBoxLayout, QComboBox, QLayout, QLineEdit, QPlainTextEdit, QToolButton, QWidget

from ml_explorer.common.text import _
from ml_explorer.model.lessons.editing import Address, with_words, words_in
from ml_explorer.model.lessons.facts import VIEW_FACTS, with_unknown_escaped
from ml_explorer.model.lessons.patch import Patch
from ml_explorer.model.lessons.text import words
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, column, label, one_line, row
from ml_explorer.ui.shell.editor.session import Session

TAKES_FIGURES = "takes figures"  # a property of the boxes in which {alpha} becomes a number
_LONGEST_FORMULA = 600
_BOX_PADDING = 16
W = TypeVar("W", bound=QWidget)


def named(widget: W, address: Address, title: str = "") -> W:
    widget.setObjectName(".".join(map(str, address)))
    widget.setFont(look().font())
    if title:
        widget.setAccessibleName(title)
    return widget


def line_box(text: str, typed: Callable[[str], object], hint: str = "") -> QLineEdit:
    box = QLineEdit(text)
    box.setPlaceholderText(one_line(hint))
    box.setCursorPosition(0)
    box.textChanged.connect(typed)
    return box


def _area(text: str, typed: Callable[[str], object], hint: str, lines: int) -> QPlainTextEdit:
    box = QPlainTextEdit(text)
    box.setFont(look().font())
    box.setPlaceholderText(hint)
    box.setTabChangesFocus(True)
    box.setFixedHeight(lines * box.fontMetrics().lineSpacing() + look().px(_BOX_PADDING))
    box.textChanged.connect(lambda: typed(box.toPlainText()))
    return box


class Chooser(QComboBox):
    """Scrolling the form must not change whatever slides under the pointer."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Form(QWidget):
    """A column of titled parts."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._column = column(None, gap=8, margin=4)
        self.setLayout(self._column)

    def add(self, title: str, *parts: QWidget | QLayout) -> None:
        heading = [label(title, 12, colour=look().muted, wrap=True)] if title else []
        self._column.insertLayout(self._column.count() - 1, column(*heading, *parts, gap=3))

    def text_box(self, address: Address, title: str, lines: int = 1) -> QWidget:
        """Where its language has no words yet, it shows faintly those that would stand in."""
        session = self.session
        code = self.session.language

        def typed(source: str) -> None:
            if not session.step.problem:  # whose numbers may be quoted before they are named
                source = with_unknown_escaped(source, VIEW_FACTS)
            session.type_in(address, with_words(session.value(address), code, source))

        text = session.value(address)
        own = words_in(text, code)
        hint = title if own or not words(text) else words(text)
        box = line_box(own, typed, hint) if lines == 1 else _area(own, typed, hint, lines)
        box.setProperty(TAKES_FIGURES, True)
        return named(box, address, title)

    def add_text(self, address: Address, title: str, lines: int = 2) -> None:
        box = self.text_box(address, "", lines)
        box.setAccessibleName(title)
        self.add(title, box)

    def plain_box(self, address: Address, title: str, lines: int = 1) -> QLineEdit | QPlainTextEdit:
        """For what is the same in every language."""
        text = self.session.value(address)
        typed = partial(self.session.type_in, address)
        box = line_box(text, typed, title) if lines == 1 else _area(text, typed, "", lines)
        return named(box, address, title)

    def formula_box(self, address: Address) -> QWidget:
        box = self.plain_box(address, _("A formula in LaTeX, if one helps"))
        assert isinstance(box, QLineEdit)
        box.setMaxLength(_LONGEST_FORMULA)
        return box

    def add_button(self, address: Address, text: str, item: object, most: int) -> QBoxLayout:
        """Adds `item` to the list at `address`."""
        made = button("+ " + text, partial(self.session.append, address, item), "quiet")
        made.setEnabled(len(self.session.value(address)) < most)
        return row(named(made, (*address, "add")), None)

    def remove_button(
        self, address: Address, place: int, remove: Callable[[], object] | None = None
    ) -> QToolButton:
        made = button("×", remove or partial(self.session.remove, address, place), "quiet", _("Remove"))
        return named(made, (*address, place, "remove"))

    def recorder(self, address: Address, text: str) -> QBoxLayout:
        """For a patch that follows the step's own: it is made by doing it in the window."""
        session = self.session
        made = named(button(text, partial(session.record, address)), (*address, "record"))
        patch = session.value(address)
        if patch is None or patch.is_empty:
            return row(made, None)
        nothing = {key: Patch().value(key) for key in Patch.key_names()}

        def forget() -> None:
            is_solution = address[0] == "task"
            session.put(address, None if is_solution else session.value(address).but(**nothing))

        kept = label("✓ " + _("Kept"), colour=look().best)
        return row(made, kept, named(button(_("Remove"), forget, "quiet"), (*address, "forget")), None)

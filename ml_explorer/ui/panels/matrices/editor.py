"""The small box that an entry is typed into."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from ml_explorer.common.text import _
from ml_explorer.files.tables import parse_number
from ml_explorer.maths.exact import as_typed
from ml_explorer.model.settings.matrices import Entry, allowed
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.state.store import Store


def parse_entry(text: str) -> Entry | None:
    """A number, or one number over another. None for anything else, or what a matrix cannot hold."""
    top, slash, bottom = text.replace("／", "/").partition("/")  # a Chinese keyboard may give the wide one
    entry = _quotient(top, bottom) if slash else parse_number(text)
    return entry if entry is not None and allowed(entry) else None


def _quotient(top: str, bottom: str) -> Entry | None:
    numerator = parse_number(top)
    denominator = parse_number(bottom)
    is_mixed_number = len(top.split()) > 1  # 1 100/3 must not pass for 1100/3
    if numerator is None or not denominator or is_mixed_number:
        return None
    value = as_typed(numerator) / as_typed(denominator)
    return str(value) if value.denominator > 1 else parse_number(str(value))


class EntryEditor(QLineEdit):
    """Enter or a click elsewhere takes the number; Esc, or any other edit of the scene, drops it."""

    def __init__(self, store: Store, panel: QWidget) -> None:
        super().__init__(panel)
        self._store = store
        self._panel = panel
        self._take: Callable[[Entry], None] | None = None
        theme = look()
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setMaxLength(40)
        self.setStyleSheet(
            f"QLineEdit {{ border: {theme.px(2)}px solid {theme.accent}; background: {theme.paper}; }}"
        )
        self.hide()
        store.edited.connect(self.dismiss)

    def open(self, name: str, value: Entry, take: Callable[[Entry], None]) -> None:
        """Shows the entry of this name, and calls `take` with what is typed in its place."""
        self._take = take
        self.setAccessibleName(name)
        self.setText(str(value).removesuffix(".0"))
        self.show()
        self.raise_()
        self.selectAll()
        self.setFocus()

    def dismiss(self) -> None:
        self._take = None
        if self.hasFocus():
            self._panel.setFocus()
        self.hide()

    def _finish(self) -> None:
        take = self._take
        if take is None:
            return
        entry = parse_entry(self.text())
        if entry is None:
            refusal = _(
                "“{text}” cannot be an entry. "
                "Type 0, or a number or a fraction such as 1/3, from 0.000001 to 1000000 in size."
            )
            self._store.message_sent.emit(refusal.format(text=self.text()))
            self.selectAll()
        else:
            self.dismiss()
            take(entry)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()  # also keeps the window's shortcut from taking it
            if event.type() == QEvent.Type.KeyPress:
                self.dismiss()
            return True
        return super().event(event)

    @guarded()
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish()
        else:
            super().keyPressEvent(event)
        event.accept()  # or the panel would act on Enter and the arrows too

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self._finish()
            self.dismiss()

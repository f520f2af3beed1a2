"""The small box that an entry is typed into."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from ml_explorer.common.text import _
from ml_explorer.files.tables import parse_number
from ml_explorer.model.settings.matrices import allowed
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.state.store import Store


class EntryEditor(QLineEdit):
    """Enter or a click elsewhere takes the number; Esc, or any other edit of the scene, drops it."""

    def __init__(self, store: Store, panel: QWidget) -> None:
        super().__init__(panel)
        self._store, self._panel = store, panel
        self._take: Callable[[float], None] | None = None
        theme = look()
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setMaxLength(40)
        self.setStyleSheet(
            f"QLineEdit {{ border: {theme.px(2)}px solid {theme.accent}; background: {theme.paper}; }}"
        )
        self.hide()
        store.edited.connect(self.dismiss)

    def open(self, name: str, value: float, take: Callable[[float], None]) -> None:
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
        take, value = self._take, parse_number(self.text())
        if take and value is not None and allowed(value):
            self.dismiss()
            take(value)
        elif take:
            refusal = _("“{text}” cannot be an entry. Type 0, or a number from 0.000001 to 1000000 in size.")
            self._store.message_sent.emit(refusal.format(text=self.text()))
            self.selectAll()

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

"""Help > Details for a report."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from ml_explorer.common import failures
from ml_explorer.common.text import _
from ml_explorer.ui.kit.dialogs import show_dialog
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, column, label, row


def _displays() -> str:
    screens = [
        f"{screen.size().width()} × {screen.size().height()} at {screen.devicePixelRatio():.0%}"
        for screen in QGuiApplication.screens()
    ]
    return f"{QGuiApplication.platformName()}: {', '.join(screens)}"


def show_details(window: QWidget) -> None:
    details = failures.details(_displays())
    text = QPlainTextEdit(details)
    text.setReadOnly(True)
    dialog = QDialog(window)
    dialog.setWindowTitle(_("Details for a report"))

    def copy() -> None:
        QGuiApplication.clipboard().setText(details)
        dialog.accept()

    promise = label(_("These details hold none of your data, and are not sent anywhere."), wrap=True)
    buttons = row(None, button(_("Copy and close"), copy), button(_("Close"), dialog.reject))
    dialog.setLayout(column(promise, text, buttons, margin=10))
    dialog.resize(min(look().px(680), window.width()), min(look().px(380), window.height()))
    show_dialog(dialog)

"""Questions to the user. None of them runs an event loop of its own, so closing is always safe."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from ml_explorer.common.text import _
from ml_explorer.ui.kit.widgets import menu_text

Role = QMessageBox.ButtonRole
Answer = tuple[str, Role, Callable[[], object] | None]


def show_dialog(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def ask(parent: QWidget, question: str, *answers: Answer) -> None:
    """The first answer is the default; the one with RejectRole is Esc."""
    box = QMessageBox(parent)
    box.setWindowTitle("ML Explorer")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    buttons = {box.addButton(menu_text(text), role): then for text, role, then in answers}
    box.setDefaultButton(next(iter(buttons)))

    def answered() -> None:
        if then := next((then for each, then in buttons.items() if each is box.clickedButton()), None):
            then()

    box.finished.connect(answered)
    show_dialog(box)


def ask_to_save(
    parent: QWidget, question: str, save: Callable[[], object], discard: Callable[[], object]
) -> None:
    ask(
        parent,
        question,
        (_("Save"), Role.AcceptRole, save),
        (_("Discard"), Role.DestructiveRole, discard),
        (_("Cancel"), Role.RejectRole, None),
    )


def _file_dialog(parent: QWidget, title: str, folder: str) -> QFileDialog:
    """Qt's Chinese catalogues lack these two labels."""
    dialog = QFileDialog(parent, title, folder)
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, _("&Look in:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, _("Files of &type:"))
    return dialog


def choose_file(
    parent: QWidget, title: str, kinds: list[str], then: Callable[[Path], object], near: Path | None = None
) -> None:
    dialog = _file_dialog(parent, title, str(near.parent) if near else "")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([*kinds, _("All files") + " (*)"])
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    show_dialog(dialog)


def choose_destination(
    parent: QWidget, title: str, suggestion: Path, kind: str, then: Callable[[Path], object]
) -> None:
    """The chosen name always ends as the suggestion does, so a table is never overwritten by a scene."""
    suffix = suggestion.suffix
    dialog = _file_dialog(parent, title, str(suggestion.parent))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(f"{kind} (*{suffix})")
    dialog.setDefaultSuffix(suffix[1:])
    dialog.selectFile(suggestion.name)

    def chosen(name: str) -> None:
        path = Path(name if name.lower().endswith(suffix) else name + suffix)
        if path != Path(name) and path.exists():
            question = _("“{name}” already exists. Replace it?").format(name=path.name)
            ask(
                parent,
                question,
                (_("Cancel"), Role.RejectRole, None),
                (_("Replace"), Role.DestructiveRole, lambda: then(path)),
            )
        else:
            then(path)

    dialog.fileSelected.connect(chosen)
    show_dialog(dialog)

"""The list of keys, and the credits."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QScrollArea, QWidget

from ml_explorer.common.text import _, later
from ml_explorer.common.version import VERSION
from ml_explorer.ui.kit.dialogs import Role, ask, show_dialog
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, column, label, row

_ARROWS = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓"}
_IN_A_PLOT = (
    (later("Drag"), later("Move a point, the line or the start; on empty space, select points")),
    (later("Double-click"), later("Add a point")),
    (later("Wheel, right drag"), later("Zoom and pan")),
    (later("Pinch, two fingers"), later("Zoom and pan")),
    (later("Tap, long press"), later("Look at a point; open the menu")),
    ("N, P", later("Next or previous point; with Shift, add it to the selection")),
    ("H", later("Next thing that can be held")),
    ("Shift+← ↑ → ↓", later("Move it, or the slider in focus; with Alt, finely")),
    ("Enter", later("Click it")),
    ("+, −, 0", later("Zoom in, zoom out, reset")),
    ("Tab", later("Next panel or control")),
)


def show_keys(window: QWidget, commands: list[tuple[tuple[str, ...], str]]) -> None:
    """`commands` has each command's keys and its text."""
    native = QKeySequence.SequenceFormat.NativeText
    lines = [(_(keys), text) for keys, text in _IN_A_PLOT]
    lines += [
        (
            ",  ".join(_ARROWS.get(key) or QKeySequence(key).toString(native) for key in keys),
            text,
        )
        for keys, text in commands
    ]
    table = QGridLayout()
    for place, (keys, text) in enumerate(lines):
        table.addWidget(label(keys, bold=True), place, 0)
        table.addWidget(label(_(text), wrap=True), place, 1)
    table.setColumnStretch(1, 1)
    sheet = QWidget()
    sheet.setLayout(table)
    scroll = QScrollArea()
    scroll.setWidget(sheet)
    scroll.setWidgetResizable(True)
    dialog = QDialog(window)
    dialog.setWindowTitle(_("Keys and gestures"))
    dialog.setLayout(column(scroll, row(None, button(_("Close"), dialog.reject)), margin=10))
    dialog.resize(min(look().px(720), window.width()), int(window.height() * 0.9))
    show_dialog(dialog)


def show_about(window: QWidget) -> None:
    text = _(
        "Linear regression, gradient descent and PCA that you can grab. Free under the MIT licence. "
        "Each sample table's credit and licence are in the data gallery. "
        "The Chinese translations are model-written."
    )
    ask(window, f"ML Explorer {VERSION}\n\n{text}", (_("Close"), Role.RejectRole, None))

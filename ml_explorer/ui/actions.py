from PySide6.QtGui import QAction


def install_actions(window):
    made = {n: QAction(window) for n in ("lessons", "gallery", "present", "undo", "redo", "esc")}
    for n, k, f in (
        ("undo", "Ctrl+Z", window.store.undo),
        ("redo", "Ctrl+Shift+Z", window.store.redo),
        ("esc", "Esc", window.store.revert),
    ):
        made[n].setShortcut(k)
        made[n].triggered.connect(f)
        window.addAction(made[n])
    return made

"""What the menus need on macOS."""

import sys
from collections.abc import Iterable, Mapping
from functools import partial

from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

ON_MAC = sys.platform == "darwin"
_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}
# Qt's name for an entry, its key, the method of a widget that does it, and our command on that key.
_EDITING = (
    ("Cut", QKeySequence.StandardKey.Cut, "cut", ""),
    ("Copy", QKeySequence.StandardKey.Copy, "copy", ""),
    ("Paste", QKeySequence.StandardKey.Paste, "paste", "paste"),
    ("Select All", QKeySequence.StandardKey.SelectAll, "selectAll", "select-all"),
)


def _edit(method: str, ours: QAction | None) -> None:
    """Goes, like a key, to the first widget from the focus outwards that can do it."""
    widget = QApplication.focusWidget()
    while widget and not hasattr(widget, method):
        widget = widget.parentWidget()
    if widget:
        getattr(widget, method)()
    elif ours:
        ours.trigger()


def _add_editing(menu: QMenu, commands: Mapping[str, QAction]) -> None:
    """The system's file dialogs get these keys only through entries that Qt knows by their text."""
    menu.addSeparator()
    for name, key, method, command in _EDITING:
        ours = commands.get(command)
        if ours:
            ours.setShortcuts([])  # a key that two entries have does nothing
        action = menu.addAction(QCoreApplication.translate("QCocoaMenuItem", name))
        action.setShortcut(key)
        action.triggered.connect(partial(_edit, method, ours))


def adapt_to_mac(menus: Iterable[QMenu], edit: QMenu, commands: Mapping[str, QAction]) -> None:
    """Qt guesses an entry's role from its text, and would take 退出课程 (Leave the lesson) for Quit."""
    for menu in menus:
        for action in menu.actions():
            action.setMenuRole(QAction.MenuRole.NoRole)
    for name, role in _ROLES.items():
        commands[name].setMenuRole(role)
    if ON_MAC:
        _add_editing(edit, commands)

"""Builds the menu bar and the keys from the table of actions."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QMenu,
    QMenuBar,
    QWidget,
)

from ml_explorer.common.notation import NOTATIONS
from ml_explorer.common.text import LANGUAGES, _
from ml_explorer.files.preferences import load_preferences
from ml_explorer.ui.kit.theme import THEMES
from ml_explorer.ui.kit.widgets import menu_text, refill_on_show
from ml_explorer.ui.shell.actions import ACTIONS, EDIT, EXPORT, FILE, HELP, LESSONS, RUN, VIEW, action_text
from ml_explorer.ui.shell.mac_menus import adapt_to_mac
from ml_explorer.ui.shell.views import fill_with_views
from ml_explorer.ui.shell.workbench import Workbench

# Keys that a control with the focus needs for itself, except in front of a class.
_WANTED_BY_CONTROLS = {"next", "previous", "first", "last"}


def _with_mnemonic(title: str) -> str:
    """The translated title, with the letter of the English one marked for Alt. Edit has taken E."""
    letter = "x" if title == EXPORT else title[0]
    shown = _(title)
    return shown.replace(letter, f"&{letter}", 1) if letter in shown else f"{shown}(&{letter.upper()})"


class Menus(QObject):
    def __init__(self, window: Workbench, parent: QWidget) -> None:
        super().__init__(parent)
        self._window = window
        self.bar = QMenuBar()
        self.actions: dict[str, QAction] = {}
        menus = {
            title: self.bar.addMenu(_with_mnemonic(title))
            for title in (FILE, EDIT, VIEW, RUN, EXPORT, LESSONS, HELP)
        }
        for entry in ACTIONS:
            action = self.actions[entry.name] = QAction(menu_text(_(entry.text)), self)
            action.setShortcuts([QKeySequence(key) for key in entry.keys])
            if entry.menu in (FILE, EXPORT):
                action.triggered.connect(lambda: window.finish_typing())
            action.triggered.connect(lambda _on, entry=entry: entry.run(window))
            parent.addAction(action)  # so that the keys work while the menu bar is hidden
            if entry.menu:
                if entry.name == "save":
                    self._submenu(menus[FILE], _("Recent files"), self._fill_recent)
                if entry.starts_group:
                    menus[entry.menu].addSeparator()
                menus[entry.menu].addAction(action)
        self._add_preferences(menus[VIEW])
        adapt_to_mac(menus.values(), menus[EDIT], self.actions)
        for changed in (
            window.store.solved,
            window.store.view_changed,
            window.store.edited,
            window.course.turned,
            window.pen.changed,
        ):
            changed.connect(self.refresh)
        cast(QApplication, QApplication.instance()).focusChanged.connect(self.refresh)

    def _submenu(self, parent: QMenu, title: str, fill: Callable[[QMenu], None]) -> None:
        refill_on_show(parent.addMenu(menu_text(title)), fill)

    def _fill_recent(self, menu: QMenu) -> None:
        for name in load_preferences().recent:
            menu.addAction(menu_text(name), partial(self._window.open, Path(name)))
        if menu.isEmpty():
            menu.addAction(_("none")).setEnabled(False)

    def _choices(self, key: str, titles: Callable[[], Mapping[str, str]], menu: QMenu) -> None:
        for value, title in titles().items():
            action = menu.addAction(menu_text(title), partial(self._choose, key, value))
            action.setCheckable(True)
            action.setChecked(getattr(self._window.appearance.preferences, key) == value)

    def _choose(self, key: str, value: object) -> None:
        self._window.appearance.change(**{key: value})

    def _add_preferences(self, menu: QMenu) -> None:
        def displays() -> dict[str, str]:
            named = {
                s.name(): f"{s.name()} ({s.size().width()} × {s.size().height()})"
                for s in QGuiApplication.screens()
            }
            return {**named, "": _("The display that the window is on")}

        menu.addSeparator()
        self._submenu(menu, _("Views"), partial(fill_with_views, store=self._window.store))
        self._submenu(
            menu,
            _("Theme"),
            partial(self._choices, "theme", lambda: {name: _(t.title) for name, t in THEMES.items()}),
        )
        self._submenu(
            menu,
            "Language / 语言 / 語言",
            partial(self._choices, "language", lambda: {"": _("As the system"), **LANGUAGES}),
        )
        self._submenu(menu, _("Notation"), partial(self._choices, "notation", lambda: NOTATIONS))
        self._submenu(menu, _("Present on"), partial(self._choices, "display", displays))
        for key, title in (
            ("animate", _("Animate changes")),
            ("pointer_highlight", _("Highlight the pointer when presenting")),
        ):
            action = menu.addAction(title)
            action.setCheckable(True)
            action.setChecked(getattr(self._window.appearance.preferences, key))
            action.toggled.connect(partial(self._choose, key))

    def refresh(self) -> None:
        """Enables what can be done now. A command yields its key to a control that needs it."""
        window = self._window
        focus = QApplication.focusWidget()
        if window.store.frozen:
            return
        in_control = isinstance(focus, QAbstractSlider | QComboBox | QAbstractItemView)
        wanted = _WANTED_BY_CONTROLS - ({"first", "last"} if isinstance(focus, QAbstractSlider) else set())
        leading = window.presenter.on or window.course.lesson is not None
        for entry in ACTIONS:
            yields = (entry.name in wanted and in_control and not leading) or (
                entry.name == "play" and isinstance(focus, QAbstractButton)
            )
            self.actions[entry.name].setEnabled(bool(entry.enabled(window)) and not yields)
            if entry.menu == EDIT:
                self.actions[entry.name].setText(menu_text(action_text(entry, window)))

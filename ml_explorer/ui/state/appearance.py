"""Language, notation, theme and text size: preferences, not part of the scene."""

from dataclasses import replace
from typing import Any

import msgspec
from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QObject, QTranslator, Signal
from PySide6.QtWidgets import QWidget

from ml_explorer.common.notation import set_notation
from ml_explorer.common.text import set_language
from ml_explorer.files.preferences import load_preferences, remember
from ml_explorer.ui.kit.theme import THEMES, set_look

TEXT_SIZES = (0.8, 0.9, 1.0, 1.1, 1.2, 1.4, 1.6)
_LARGEST_PROJECTED = 1.2  # of the text sizes; past it the plots would have no room left
_STAGE = (900, 600)  # a presented window is laid out as if it had at least this many pixels


def projected_scale(screen: tuple[int, int]) -> float:
    """Type takes the same share of any screen, so that the back row reads it whatever the resolution."""
    return min(screen[0] / _STAGE[0], screen[1] / _STAGE[1])


def system_language() -> str:
    for name in QLocale.system().uiLanguages():
        locale = QLocale(name)
        if locale.language() == QLocale.Language.Chinese:
            return "zh_TW" if locale.script() == QLocale.Script.TraditionalHanScript else "zh_CN"
        if locale.language() == QLocale.Language.English:
            break
    return "en"


class Appearance(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, language: str = "") -> None:
        """A language given here holds for this run only."""
        super().__init__(window)
        self.preferences = load_preferences()
        if language:
            self.preferences = msgspec.structs.replace(self.preferences, language=language)
        self.projected: tuple[int, int] | None = None  # the size of the screen while presenting
        self.touch = False  # controls are sized for a finger, for this run only
        self._stock_texts = QTranslator(self)
        self._apply()

    def _apply(self) -> None:
        chosen = self.preferences
        code = chosen.language or system_language()
        set_language(code)
        set_notation(chosen.notation)
        QCoreApplication.removeTranslator(self._stock_texts)
        if code != "en" and self._stock_texts.load(
            f"qtbase_{code}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        ):
            QCoreApplication.installTranslator(self._stock_texts)
        theme = THEMES[chosen.theme]
        scale = chosen.text_size
        if self.projected:
            scale = min(scale, _LARGEST_PROJECTED) * projected_scale(self.projected)
            projector = THEMES["projector"]
            theme = replace(theme, weight=projector.weight) if chosen.theme == "dark" else projector
        set_look(replace(theme, scale=scale, touch=self.touch))

    def change(self, **changes: Any) -> None:
        remember(**changes)
        self.change_for_now(**changes)

    def change_for_now(self, **changes: Any) -> None:
        """For this run only."""
        self.preferences = msgspec.structs.replace(self.preferences, **changes)
        if changes.keys() & {"language", "notation", "theme", "text_size"}:
            self.project(self.projected)

    def project(self, size: tuple[int, int] | None) -> None:
        """For a screen of this size; None: back at the desk."""
        self.projected = size
        self._apply()
        self.changed.emit()

    def size_for_touch(self, on: bool) -> None:
        if on != self.touch:
            self.touch = on
            self.project(self.projected)

    def resize_text(self, by: int) -> None:
        place = min(range(len(TEXT_SIZES)), key=lambda i: abs(TEXT_SIZES[i] - self.preferences.text_size))
        last = TEXT_SIZES.index(_LARGEST_PROJECTED) if self.projected else len(TEXT_SIZES) - 1
        wanted = min(place, last) + by
        self.change(text_size=TEXT_SIZES[min(max(wanted, 0), last)])

    def next_theme(self) -> None:
        names = list(THEMES)[: 2 if self.projected else None]  # presented, light is the projector theme
        now = self.preferences.theme
        self.change(theme=names[(names.index(now) + 1) % len(names) if now in names else 1])

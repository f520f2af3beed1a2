"""The control of an `Option`: a slider if it has stops, and otherwise a box to type in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit

from ml_explorer.common.numbers import short
from ml_explorer.common.options import Option
from ml_explorer.common.text import InputError, _
from ml_explorer.files.inputs import typed_value
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution
from ml_explorer.ui.controls.field import Control, Count, Field, Slider
from ml_explorer.ui.kit.widgets import tip
from ml_explorer.ui.state.store import Store

_LARGEST_COUNT = 2**31 - 1  # that a spin box holds
Chosen = Callable[[Solution], float | None]  # an option's value as the data chose it, if that is known


class TypedNumber(Field):
    """Left empty, the option has its default, which shows in grey."""

    def __init__(self, store: Store, option: Option, path: str, chosen: Chosen | None) -> None:
        super().__init__(store, option.title, path)
        self._option = option
        self._chosen = chosen
        self.typed = QLineEdit()
        self.typed.editingFinished.connect(self._typed)
        if option.default is None:
            self.typed.setToolTip(tip(_("Leave it empty to have it chosen from the data")))
        self.beside_title(self.typed)

    def _typed(self) -> None:
        if not self.typed.isModified():
            return
        self.typed.setModified(False)
        text = self.typed.text().strip()
        try:
            self.apply(self._option.checked(typed_value(text, "number")) if text else None)
        except InputError as error:
            self.store.message_sent.emit(str(error))
        self.show_scene(self.store.scene)

    def show_scene(self, scene: Scene) -> None:
        if not self.typed.isModified():
            value = self.read(scene)
            self.typed.setText("" if value is None else f"{value:.10g}")

    def show_solution(self, solution: Solution) -> None:
        if self._chosen and (value := self._chosen(solution)) is not None:
            self.typed.setPlaceholderText(short(value))


def _field(option: Option, path: str, chosen: Chosen | None, store: Store) -> Field:
    if option.stops:
        return Slider(store, option.title, path, option.stops)
    if option.whole:
        return Count(store, option.title, path, int(option.low), int(min(option.high, _LARGEST_COUNT)))
    return TypedNumber(store, option, path, chosen)


def option_control(
    group: str,
    section: str,
    option: Option,
    relevant: Callable[[Scene], bool] = lambda scene: True,
    chosen: Chosen | None = None,
) -> Control:
    """For an option among the scene's settings named `group`."""
    make = partial(_field, option, f"{group}.{option.key}", chosen)
    return Control(option.control or option.name, section, make, relevant, option.advanced)

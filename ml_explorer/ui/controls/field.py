"""Controls bound to one setting of the scene, named by a path such as "descent.alpha"."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QToolButton,
    QWidget,
)

from ml_explorer.common.numbers import short
from ml_explorer.common.text import _
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.regression.edits import change_setting
from ml_explorer.ui.kit.drop_down import DropDown
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Caption, button, column, label, menu_text, one_line, row, tip
from ml_explorer.ui.state.store import Store

Options = Sequence[tuple[Any, str]]  # value, text
_TITLE_WIDTH = 72  # pixels; titles this short line up
_LONGEST_TITLE_BESIDE = 104  # a longer one goes above its editor
# The widths of the parts of a field that lies flat, as (least, most).
_FLAT_WIDTHS: dict[type[QWidget], tuple[int, int]] = {
    QSlider: (150, 150),
    QComboBox: (90, 220),
    QSpinBox: (50, 90),
    QLineEdit: (64, 110),
    QToolButton: (0, 400),
    Caption: (165, 165),
}


def _give_flat_width(part: QWidget) -> None:
    if isinstance(part, QLabel):
        part.setMinimumWidth(0)
    if isinstance(part, QComboBox):
        part.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    for kind, (least, most) in _FLAT_WIDTHS.items():
        if isinstance(part, kind):
            policy = part.sizePolicy()
            policy.setHorizontalPolicy(QSizePolicy.Policy.Preferred)
            part.setSizePolicy(policy)
            part.setMinimumWidth(look().px(least))
            part.setMaximumWidth(look().px(most))


class Field(QWidget):
    """The widgets of one control: a column in the sidebar, or a single line under a lesson's plots."""

    def __init__(self, store: Store, title: str, path: str = "") -> None:
        """`title` is marked with `later`. Without a path, override `read` and `write`."""
        super().__init__()
        self.store = store
        self.title = _(title)
        self.path = path

    def read(self, scene: Scene) -> Any:
        group, key = self.path.split(".")
        return scene.group(group).value(key)

    def write(self, scene: Scene, value: Any) -> Scene:
        return change_setting(scene, self.path, value)

    def apply(self, value: Any, merge: bool = False) -> None:
        self.store.edit(self.title, self.write(self.store.scene, value), merge)

    def show_scene(self, scene: Scene) -> None:
        """Called at once on every edit, except while points are dragged."""

    def show_solution(self, solution: Solution) -> None:
        """Called on every frame: keep it quick, and ask only for parts in `solution.results`."""

    def lay_flat(self) -> None:
        """Puts all of it on one line, each part as wide as it needs. Lists that pop up stay as they are."""
        for box in self.findChildren(QBoxLayout):
            if (owner := box.parentWidget()) and self.isAncestorOf(owner):
                box.setDirection(QBoxLayout.Direction.LeftToRight)
                box.setSpacing(look().px(6))
        for part in filter(self.isAncestorOf, self.findChildren(QWidget)):
            has_set_width = part.minimumWidth() == part.maximumWidth()
            if not (has_set_width or isinstance(part.parent(), QComboBox | QSpinBox)):
                _give_flat_width(part)

    def beside_title(self, editor: QWidget) -> None:
        """Lays the field out as its title and this one widget."""
        editor.setAccessibleName(self.title)
        editor.setFont(look().font())
        editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        title = label(self.title)
        if title.sizeHint().width() > look().px(_LONGEST_TITLE_BESIDE):
            self.setLayout(column(title, editor, gap=2))
        else:
            title.setMinimumWidth(look().px(_TITLE_WIDTH if len(self.title) > 1 else 14))
            box = row(title, editor)
            box.setStretch(1, 1)
            self.setLayout(box)


@dataclass(frozen=True)
class Control:
    """How to make a field, and when it is on show."""

    name: str  # in lessons
    section: str  # marked with `later`
    make: Callable[[Store], Field]  # called when it is first shown
    relevant: Callable[[Scene], bool] = lambda scene: True
    advanced: bool = False  # behind "More"
    # If given, the sidebar offers it only beside one of these panels. A lesson may ask for it anywhere,
    # since its words can quote what no panel shows.
    seen_in: tuple[str, ...] = ()
    main_beside: tuple[str, ...] = ()  # panels that bring it out from behind "More"

    def is_advanced(self, scene: Scene) -> bool:
        return self.advanced and not scene.view.shows(*self.main_beside)


def shows(*panels: str) -> Callable[[Scene], bool]:
    """For a control that is relevant while any of these is on show."""
    return lambda scene: scene.view.shows(*panels)


class Choice(Field):
    """A drop-down list, whose options may depend on the scene."""

    def __init__(self, store: Store, title: str, path: str, options: Callable[[Scene], Options]) -> None:
        super().__init__(store, title, path)
        self._options_of = options
        self._options: Options = ()
        self.box = DropDown()
        self.box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.box.currentIndexChanged.connect(lambda place: self.apply(self._options[place][0]))
        self.beside_title(self.box)

    def show_scene(self, scene: Scene) -> None:
        with QSignalBlocker(self.box):
            if (options := self._options_of(scene)) != self._options:
                self._options = options
                self.box.clear()
                self.box.addItems([one_line(text) for _value, text in options])
            values = [value for value, _text in options]
            value = self.read(scene)
            self.box.setCurrentIndex(values.index(value) if value in values else -1)


def fixed(**titles: str) -> Callable[[Scene], Options]:
    """Options that never change, as value=later("Title")."""
    return lambda scene: [(value, _(title)) for value, title in titles.items()]


class _WholeRowCheckBox(QCheckBox):
    def hitButton(self, pos: QPoint) -> bool:
        return self.rect().contains(pos)


class Toggle(Field):
    def __init__(self, store: Store, title: str, path: str = "") -> None:
        super().__init__(store, title, path)
        self.box = _WholeRowCheckBox(menu_text(self.title))
        self.box.setFont(look().font())
        self.box.setAccessibleName(self.title)
        self.box.clicked.connect(lambda on: self.apply(on))
        self.setLayout(row(self.box))

    def show_scene(self, scene: Scene) -> None:
        self.box.setChecked(self.read(scene))


class Count(Field):
    """A whole number, typed or stepped."""

    def __init__(self, store: Store, title: str, path: str, low: int, high: int, step: int = 1) -> None:
        super().__init__(store, title, path)
        self.box = QSpinBox()
        self.box.setRange(low, high)
        self.box.setSingleStep(step)
        self.box.setKeyboardTracking(False)
        self.box.valueChanged.connect(lambda value: self.apply(value, merge=True))
        self.beside_title(self.box)

    def show_scene(self, scene: Scene) -> None:
        if self.box.value() != self.read(scene):
            with QSignalBlocker(self.box):
                self.box.setValue(self.read(scene))


class Slider(Field):
    """Runs over a list of stops. One drag is one undo step."""

    def __init__(
        self,
        store: Store,
        title: str,
        path: str,
        stops: Sequence[float],
        text: Callable[[Any], str] = short,
        bar: QSlider | None = None,
    ) -> None:
        super().__init__(store, title, path)
        self.stops = stops
        self._text = text
        self.bar = bar or QSlider(Qt.Orientation.Horizontal)
        self.bar.setAccessibleName(self.title)
        self.bar.setMaximum(len(stops) - 1)
        self.bar.valueChanged.connect(self._slid)
        self.bar.sliderPressed.connect(self._pressed)
        self.bar.sliderReleased.connect(self._released)
        self._origin = 0  # the place among the stops where the handle was taken
        self._previewing = False
        self.value = label(colour=look().muted)
        self.heading = row(label(self.title), None, self.value)
        self._lines = column(self.heading, self.bar, gap=0)
        self.setLayout(self._lines)

    def lay_flat(self) -> None:
        """The value goes after the bar and keeps one width, so that the bar stays under the hand."""
        super().lay_flat()
        self.heading.removeWidget(self.value)
        self._lines.addWidget(self.value)
        self.value.setFixedWidth(look().px(52))

    @property
    def _cancelled(self) -> bool:
        """Esc has put the scene back while the handle is still held."""
        return self._previewing and self.store.scene is self.store.history.scene

    def _pressed(self) -> None:
        self._origin = self.bar.value()
        self._previewing = False

    def _slid(self, place: int) -> None:
        if not self.bar.isSliderDown():
            self.apply(self.stops[place], merge=True)
        elif not self._cancelled:
            self.store.preview(self.write(self.store.scene, self.stops[place]))
            self._previewing = self.store.scene is not self.store.history.scene

    def _released(self) -> None:
        if self._cancelled:
            with QSignalBlocker(self.bar):
                self.bar.setValue(self._origin)
        self.store.commit(self.title)

    def show_value(self, value: float, stops: Sequence[float] | None = None) -> None:
        self.value.setText(self._text(value))
        if not self.bar.isSliderDown():
            self.stops = stops = stops or self.stops
            within = min(value, stops[-1])
            nearest = min(range(len(stops)), key=lambda place: abs(stops[place] - within))
            with QSignalBlocker(self.bar):
                self.bar.setMaximum(len(stops) - 1)
                self.bar.setValue(nearest)

    def show_scene(self, scene: Scene) -> None:
        self.show_value(self.read(scene))


class Command(Field):
    """A button that makes an edit."""

    def __init__(self, store: Store, title: str, edit: Callable[[Store], Scene], hint: str = "") -> None:
        super().__init__(store, title)
        self.button = button(self.title, lambda: store.edit(self.title, edit(store)))
        self.button.setToolTip(tip(_(hint) if hint else ""))
        self.button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(row(self.button))

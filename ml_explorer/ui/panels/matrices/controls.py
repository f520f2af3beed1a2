"""The matrices workspace's controls."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox

from ml_explorer.common.text import _, later
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.matrices.edits import choose_operation, reshape, with_matrices
from ml_explorer.model.matrices.operations import OPERATIONS
from ml_explorer.model.matrices.working import named
from ml_explorer.model.settings.matrices import LONGEST_SIDE, Grid, Matrices, Operation
from ml_explorer.ui.controls.field import Choice, Command, Control, Field, Options, Slider
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import label, row
from ml_explorer.ui.state.store import Store

OPERATION = later("Calculation")
SHAPES = later("Rows × columns")
PLANE = later("The plane")
_PROGRESS_STOPS = [step / 50 for step in range(51)]
_EXAMPLES: dict[Grid, str] = {
    ((1, 0), (0, 1)): later("identity"),
    ((2, 0), (0, 0.5)): later("stretch"),
    ((0.6, -0.8), (0.8, 0.6)): later("rotation"),
    ((1, 1), (0, 1)): later("shear"),
    ((-1, 0), (0, 1)): later("reflection"),
    ((2, 1), (1, 0.5)): later("singular"),
}


class OperationChoice(Choice):
    def __init__(self, store: Store) -> None:
        options = [(name, _(topic.title)) for name, topic in OPERATIONS.items()]
        super().__init__(store, later("What to work out"), "matrices.operation", lambda scene: options)
        self.box.setMaxVisibleItems(len(options))

    def write(self, scene: Scene, value: Operation) -> Scene:
        return choose_operation(scene, value)


class ShapeField(Field):
    """The numbers of rows and columns of one of the settings a, b, c and v."""

    def __init__(self, store: Store, setting: str) -> None:
        super().__init__(store, later("Shape"))
        self._setting = setting
        name = named(store.scene.matrices, setting).name
        self.title = _("Shape of {name}").format(name=name)
        self.rows = self._side(_("Rows of {name}").format(name=name))
        self.columns = self._side(_("Columns of {name}").format(name=name))
        self.columns.setEnabled(setting != "v")
        title = label(name, bold=True)
        title.setFixedWidth(look().px(18))
        line = row(title, self.rows, label("×"), self.columns)
        for box in (self.rows, self.columns):
            line.setStretchFactor(box, 1)
        self.setLayout(line)

    def _side(self, title: str) -> QSpinBox:
        box = QSpinBox()
        box.setRange(1, LONGEST_SIDE)
        box.setFont(look().font())
        box.setAccessibleName(title)
        box.valueChanged.connect(lambda: self.apply((self.rows.value(), self.columns.value())))
        return box

    def write(self, scene: Scene, value: tuple[int, int]) -> Scene:
        return reshape(scene, self._setting, *value)

    def show_scene(self, scene: Scene) -> None:
        shape = named(scene.matrices, self._setting).shape
        for box, count in zip((self.rows, self.columns), shape, strict=True):
            with QSignalBlocker(box):
                box.setValue(count)


def _examples(scene: Scene) -> Options:
    own = [] if scene.matrices.a in _EXAMPLES else [(None, _("choose…"))]
    return [*own, *((grid, _(title)) for grid, title in _EXAMPLES.items())]


class ExampleChoice(Choice):
    def read(self, scene: Scene) -> Grid | None:
        return scene.matrices.a if scene.matrices.a in _EXAMPLES else None

    def write(self, scene: Scene, value: Grid | None) -> Scene:
        if value is None:
            return scene
        return with_matrices(scene, scene.matrices.but(a=value, progress=1.0))


def _uses(setting: str) -> Callable[[Scene], bool]:
    return lambda scene: setting in OPERATIONS[scene.matrices.operation].settings


def _moves_plane(scene: Scene) -> bool:
    return "plane" in scene.view.panels and named(scene.matrices, "a").shape == (2, 2)


def _reset(store: Store) -> Scene:
    return with_matrices(store.scene, Matrices(operation=store.scene.matrices.operation))


def _progress_slider(store: Store) -> Slider:
    title = later("Move from I to A")
    return Slider(store, title, "matrices.progress", _PROGRESS_STOPS, lambda share: f"{100 * share:.0f} %")


CONTROLS = (
    Control("operation", OPERATION, OperationChoice),
    Control(
        "matrix-example", OPERATION, lambda s: ExampleChoice(s, later("Example A"), "", _examples), _uses("a")
    ),
    Control("matrix-reset", OPERATION, lambda s: Command(s, later("Reset the matrices"), _reset), _uses("a")),
    *(Control(f"shape-{name}", SHAPES, partial(ShapeField, setting=name), _uses(name)) for name in "abcv"),
    Control("plane-progress", PLANE, _progress_slider, _moves_plane),
)

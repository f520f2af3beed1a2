"""The controls of the panel `space`."""

from functools import partial

from ml_explorer.common.text import _, later
from ml_explorer.model.core.defaults import pca_names
from ml_explorer.model.core.points import first_among
from ml_explorer.model.core.scene import Scene
from ml_explorer.ui.controls.field import Choice, Control, Options, Slider
from ml_explorer.ui.state.store import Store

_SECTION = later("Rows in 3-D")
_AXES = {"space-x": later("Across"), "space-y": later("Away"), "space-z": later("Up")}
_FLATTENINGS = [step / 25 for step in range(51)]


def in_pca(scene: Scene) -> bool:
    return scene.view.workspace == "pca"


def _offered(scene: Scene) -> tuple[str, ...]:
    return pca_names(scene) if in_pca(scene) else scene.model.inputs


def _free_axes(scene: Scene) -> int:
    """In regression the upright axis is always y."""
    return 3 if in_pca(scene) else 2


def _options(scene: Scene) -> Options:
    return [(name, scene.data.title(name)) for name in _offered(scene)]


class AxisColumn(Choice):
    """Choosing the column of another axis swaps the two."""

    def __init__(self, store: Store, title: str, axis: int) -> None:
        super().__init__(store, title, "", _options)
        self._axis = axis

    def _names(self, scene: Scene) -> list[str]:
        return list(first_among(scene.view.space_columns, _offered(scene), _free_axes(scene)))

    def read(self, scene: Scene) -> str:
        return self._names(scene)[self._axis]

    def write(self, scene: Scene, value: str) -> Scene:
        names = self._names(scene)
        if value in names:
            names[names.index(value)] = names[self._axis]
        names[self._axis] = value
        return scene.but(view={"space_columns": tuple(names)})


def _has_choice(axis: int, scene: Scene) -> bool:
    return "space" in scene.view.panels and axis < _free_axes(scene) < len(_offered(scene))


def _flatness_text(flatten: float) -> str:
    stops: dict[float, str] = {0: _("none"), 1: _("Plane"), 2: _("Line")}
    return stops.get(flatten, "")


CONTROLS = (
    *(
        Control(name, _SECTION, partial(AxisColumn, title=title, axis=axis), partial(_has_choice, axis))
        for axis, (name, title) in enumerate(_AXES.items())
    ),
    Control(
        "flatten",
        _SECTION,
        lambda store: Slider(store, later("Flatten"), "view.flatten", _FLATTENINGS, _flatness_text),
        lambda scene: "space" in scene.view.panels and in_pca(scene) and len(pca_names(scene)) >= 3,
    ),
)

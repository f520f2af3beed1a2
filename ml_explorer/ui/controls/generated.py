"""The sliders of a generated table."""

from collections.abc import Callable
from typing import Any

from ml_explorer.common.options import log_stops
from ml_explorer.common.text import _, later
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.data.generators import KINDS, generate
from ml_explorer.ui.controls.field import Command, Control, Slider
from ml_explorer.ui.state.store import Store

_SECTION = later("Data")
_SIZES = [*range(1, 20), *(int(size) for size in log_stops(20, 1000)), 2000, 5000, 10_000, 100_000, 1_000_000]
_CORRELATIONS = [*(k / 20 for k in range(-20, 20)), 0.98, 0.99, 0.999, 0.9999, 1.0]


def _regenerated(store: Store, scene: Scene, **changes: Any) -> Scene:
    recipe = scene.data.recipe
    if recipe is None:
        return scene
    if scene.data.removed or any(column.changes for column in scene.data.columns):
        store.confirmed.emit(_("New points. Undo brings your edits back."))
    data = generate(recipe.but(**changes))
    return scene.but(data=data) if data.names == scene.data.names else scene


class RecipeSlider(Slider):
    def read(self, scene: Scene) -> Any:
        return getattr(scene.data.recipe, self.path)

    def write(self, scene: Scene, value: Any) -> Scene:
        return _regenerated(self.store, scene, **{self.path: value})


def _another_sample(store: Store) -> Scene:
    recipe = store.scene.data.recipe
    return _regenerated(store, store.scene, seed=(recipe.seed + 1) % 2**31 if recipe else 0)


def _generated(correlated: bool = False) -> Callable[[Scene], bool]:
    def relevant(scene: Scene) -> bool:
        kind = KINDS.get(scene.data.recipe.kind) if scene.data.recipe else None
        return kind is not None and (kind.correlation is not None or not correlated)

    return relevant


GENERATED = (
    Control("size", _SECTION, lambda s: RecipeSlider(s, later("Rows"), "size", _SIZES), _generated(), True),
    Control(
        "noise",
        _SECTION,
        lambda s: RecipeSlider(s, later("Noise"), "noise", [k / 20 for k in range(61)]),
        _generated(),
        True,
    ),
    Control(
        "correlation",
        _SECTION,
        lambda s: RecipeSlider(s, later("Correlation"), "correlation", _CORRELATIONS),
        _generated(True),
    ),
    Control(
        "resample",
        _SECTION,
        lambda s: Command(s, later("Another sample"), _another_sample),
        _generated(),
        True,
    ),
)

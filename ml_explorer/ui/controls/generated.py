"""The sliders of a generated table, and the buttons that draw other samples of any table."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ml_explorer.common.options import log_stops
from ml_explorer.common.text import _, later
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.data.generators import KINDS
from ml_explorer.model.regression.other_samples import MOST_SAMPLES, draw_samples, recipe_of, regenerated
from ml_explorer.ui.controls.field import Command, Control, Slider
from ml_explorer.ui.state.store import Store

_SECTION = later("Data")
_HOW = later("Generated points are made afresh. Other tables are resampled: rows drawn with replacement.")
_SIZES = [*range(1, 20), *(int(size) for size in log_stops(20, 1000)), 2000, 5000, 10_000, 100_000, 1_000_000]
_CORRELATIONS = [*(k / 20 for k in range(-20, 20)), 0.98, 0.99, 0.999, 0.9999, 1.0]


def _warn_of_lost_edits(store: Store, scene: Scene) -> None:
    if scene.data.removed or any(column.changes for column in scene.data.columns):
        store.confirmed.emit(_("New points. Undo brings your edits back."))


class RecipeSlider(Slider):
    def read(self, scene: Scene) -> Any:
        return getattr(scene.data.recipe, self.path)

    def write(self, scene: Scene, value: Any) -> Scene:
        recipe = recipe_of(scene)
        if recipe is None:
            return scene
        _warn_of_lost_edits(self.store, scene)
        return regenerated(scene, recipe.but(**{self.path: value}))


def _fits_a_model(scene: Scene) -> bool:
    return scene.view.workspace == "regression"


def _draw(count: int, store: Store) -> Scene:
    """Only where a model is on show do the samples stay as a fan."""
    scene = store.scene
    if recipe_of(scene):
        _warn_of_lost_edits(store, scene)
    drawn = draw_samples(scene, count)
    return drawn if _fits_a_model(scene) else drawn.but(view=scene.view)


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
        lambda s: RecipeSlider(s, later("Correlation of the source"), "correlation", _CORRELATIONS),
        _generated(True),
    ),
    Control(
        "resample",
        _SECTION,
        lambda s: Command(s, later("Another sample"), partial(_draw, 1), _HOW),
        lambda scene: _fits_a_model(scene) or _generated()(scene),
        advanced=True,
    ),
)
FAN = (
    Control(
        "resample-fifty",
        _SECTION,
        lambda s: Command(s, later("Fifty samples"), partial(_draw, MOST_SAMPLES), _HOW),
        advanced=True,
    ),
    Control(
        "clear-samples",
        _SECTION,
        lambda s: Command(s, later("Clear other samples"), lambda s: s.scene.but(view={"samples": 0})),
        lambda scene: scene.view.samples > 0,
    ),
)

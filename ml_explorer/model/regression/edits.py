"""Edits that touch more than one setting. Each takes a scene and gives a new one."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ml_explorer.common.arrays import Floats, spread
from ml_explorer.common.options import rounded_down
from ml_explorer.model.core.defaults import default_features, most_correlated
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.data.cellwise import is_indicator, to_source, transform_of
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.data.derived import formula_of, with_new_row
from ml_explorer.model.regression.classes import class_target_if_any, classifies
from ml_explorer.model.regression.terms import Term
from ml_explorer.model.settings.regression import Pin
from ml_explorer.model.settings.view import View

MOST_PINS = 8
_RACERS = ("batch", "momentum", "adagrad", "rmsprop", "adam")
_CELLS_AVERAGED = 1_000_000
_USUAL_HELD_OUT_SHARE = 0.3
_LADDER = (0.01, 0.03, 0.1, 0.3, 1.0)


def change_model(scene: Scene, **changes: Any) -> Scene:
    """A start means nothing once θ has other terms or units. A chosen α is kept: that is the lesson."""
    model = scene.model.but(**changes)
    if classifies(model) and changes.keys() & {"target", "loss"}:
        model = model.but(target=class_target_if_any(scene.data, model.target))
    keys = ("target", "features", "degree", "products", "intercept", "scaling")
    if classifies(model) == classifies(scene.model) and all(
        getattr(model, key) == getattr(scene.model, key) for key in keys
    ):
        return scene.but(model=model)
    same_terms = model.but(scaling=scene.model.scaling) == scene.model
    pins = tuple(pin if same_terms else pin.but(descent=pin.descent.but(start=())) for pin in scene.pins)
    same_inputs = model.chosen == scene.model.chosen and model.inputs == scene.model.inputs
    view: dict[str, Any] = {} if same_inputs else {"predict": ()}
    if scene.data.text_names.intersection(model.chosen).difference(scene.model.chosen):
        view["colour"] = ""  # a new category takes over the colours, so that its lines can be seen
    return scene.but(model=model, descent={"start": ()}, pins=pins, view=view)


def drop_term(scene: Scene, term: Term) -> Scene:
    """Drops the feature or product that it comes from, with all its powers or indicators."""
    model = scene.model
    if term.origin in model.products:
        return toggle_product(scene, (term.origin[0], term.origin[1]))
    return change_model(scene, features=tuple(name for name in model.features if name != term.origin[0]))


def set_start(scene: Scene, scaled: Floats) -> Scene:
    return scene.but(descent={"start": tuple(np.nan_to_num(scaled).clip(-1e150, 1e150).tolist())})


def use_features(scene: Scene, names: tuple[str, ...]) -> Scene:
    """These columns become the features. The categories and transforms that are in use stay."""
    data = scene.data
    model = scene.model
    kept = [
        *data.cellwise_in_use(model.features),
        *(name for name in model.features if name in model.categories),
    ]
    covered = set(map(data.source_name, kept))
    return change_model(scene, features=(*(name for name in names if name not in covered), *kept))


def _spare_features(scene: Scene) -> tuple[str, ...]:
    in_use = set(map(scene.data.source_name, scene.model.chosen))
    return tuple(name for name in default_features(scene.data, scene.model.target) if name not in in_use)


def can_have_two_features(scene: Scene) -> bool:
    return len(scene.model.inputs) + len(_spare_features(scene)) >= 2


def use_two_features(scene: Scene) -> Scene:
    """A model that has fewer gains the columns that go most closely with its target."""
    while len(scene.model.inputs) < 2 and (spare := _spare_features(scene)):
        closest = most_correlated(scene.data, spare, scene.model.target)
        scene = change_model(scene, features=(*scene.model.features, closest))
    return scene


def hold_some_out(scene: Scene) -> Scene:
    return change_model(scene, holdout=scene.model.holdout or _USUAL_HELD_OUT_SHARE)


def toggle_product(scene: Scene, pair: tuple[str, str]) -> Scene:
    products = scene.model.products
    others = tuple(each for each in products if each != pair)
    return change_model(scene, products=others if pair in products else (*products, pair))


def swap_column(scene: Scene, old: str, new: str) -> Scene:
    """Puts `new` wherever `old` is among the features and products, as when a column gets a transform."""

    def swapped(name: str) -> str:
        return new if name == old else name

    features = tuple(dict.fromkeys(map(swapped, scene.model.features)))
    products = tuple(dict.fromkeys((swapped(a), swapped(b)) for a, b in scene.model.products))
    return change_model(scene, features=features, products=products).but(view={"x": swapped(scene.view.x)})


def _means(data: Dataset, names: list[str]) -> dict[str, float]:
    """Of a sample of the rows. A constant column gets exactly its value, and so stays constant."""
    if not names:
        return {}
    rows = data.rows()
    cells = data.take(names, rows[spread(len(rows), max(100, _CELLS_AVERAGED // len(names)))])
    present = np.isfinite(cells)
    means = np.where(present, cells / np.maximum(present.sum(axis=0), 1), 0).sum(axis=0)
    low = cells.min(axis=0, where=present, initial=np.inf)
    high = cells.max(axis=0, where=present, initial=-np.inf)
    return dict(zip(names, np.where(low == high, low, means).tolist(), strict=True))


def add_point(scene: Scene, values: dict[str, float], labels: Mapping[str, str] | None = None) -> Scene:
    """The other numeric columns get their mean, where the line holds them, so the row is not dropped.

    Each category of the model gets the level that `labels` names, or else its first.
    """
    data = scene.data
    model = scene.model
    values = {name: value for name, value in values.items() if not is_indicator(data.column(name))}
    if not all(np.isfinite(to_source(data.column(name), np.array(value))) for name, value in values.items()):
        return scene  # such as below zero on the axis of a square root
    given = set(map(data.source_name, values))
    plain = [c.name for c in data.columns if c.kind != "text" and not c.identifier and not formula_of(c)]
    transformed = [name for name in model.chosen if transform_of(data.column(name))]
    others = [name for name in (*plain, *transformed) if data.source_name(name) not in given]
    places = {
        name: float(data.column(name).labels.index((labels or {}).get(name, levels[0])))
        for name, levels in model.levels
        if levels
    }
    if classifies(model):  # the mean of two classes is neither
        others = [name for name in others if name != data.source_name(model.target)]
    return scene.but(data=with_new_row(data, _means(data, others) | places | values))


def pin_run(scene: Scene, alpha: float) -> Scene:
    pin = Pin(scene.descent.but(alpha=alpha), scene.model.scaling)
    return scene if pin in scene.pins else scene.but(pins=(*scene.pins, pin)[-MOST_PINS:])


def pin_ladder(scene: Scene, limit: float) -> Scene:
    """0.01, 0.03, … 1 where `limit`, about the largest usable α, is near 1; otherwise moved to suit it."""
    decade = 10.0 ** np.floor(np.log10(limit * 2.5)) if 0 < limit < 1e300 else 1.0
    alphas = [rounded_down(float(rung * decade)) for rung in _LADDER]
    return scene.but(pins=tuple(Pin(scene.descent.but(alpha=alpha), scene.model.scaling) for alpha in alphas))


def pin_optimisers(scene: Scene) -> Scene:
    """A race from the same start, each with the α that suits it."""
    rivals = [name for name in _RACERS if name != scene.descent.variant]
    pins = tuple(Pin(scene.descent.but(variant=name, alpha=None), scene.model.scaling) for name in rivals)
    return scene.but(pins=pins)


def pin_scalings(scene: Scene) -> Scene:
    """Scaling on against off, each with the α that suits it, in two contour panels."""
    descent = scene.descent.but(alpha=None, start=())
    on = scene.model.scaling if scene.model.scaling != "none" else "standard"
    scene = change_model(scene, scaling=on).but(descent=descent, pins=(Pin(descent, "none"),))
    return scene.but(view={"panels": ("contour", "pinned-contour", "cost", "fit")})


def clear_pins(scene: Scene) -> Scene:
    panels = scene.view.panels
    return scene.but(pins=(), view={"panels": View().panels if "pinned-contour" in panels else panels})


def toggle_panel(scene: Scene, name: str) -> Scene:
    panels = scene.view.panels
    return scene.but(
        view={"panels": tuple(p for p in panels if p != name) if name in panels else (*panels, name)}
    )


def show_panel(scene: Scene, name: str) -> Scene:
    return scene if name in scene.view.panels else toggle_panel(scene, name)


def change_setting(scene: Scene, path: str, value: Any) -> Scene:
    """`path` is like "descent.alpha"."""
    group, key = path.split(".")
    if path == "view.landscape":  # starts and step lengths belong to the landscape they were chosen on
        scene = scene.but(descent={"spot": (), "alpha": None}, pins=())
    return change_model(scene, **{key: value}) if group == "model" else scene.but(**{group: {key: value}})

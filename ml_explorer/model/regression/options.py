"""The options that the command line and Python share, turned into a scene."""

import csv
from collections.abc import Sequence
from typing import Any

import numpy as np

from ml_explorer.common import limits
from ml_explorer.common.text import InputError, listed
from ml_explorer.model.core.defaults import checked_names, default_features, default_target
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.regression.classes import (
    class_target,
    class_target_if_any,
    classifies,
    default_class_column,
)
from ml_explorer.model.settings.regression import Descent, Model

Names = str | Sequence[str]


def split_at_commas(names: str) -> list[str]:
    """A name or label that holds a comma goes in double quotes."""
    return next(csv.reader([" ".join(names.replace("，", ",").splitlines())], skipinitialspace=True)) or [""]


def _name_list(scene: Scene, names: Names) -> list[str]:
    """From a list, or from one string with commas between the names."""
    if isinstance(names, str):
        return [names] if names in scene.data else split_at_commas(names)
    return list(map(str, names))


def names_in(scene: Scene, names: Names) -> tuple[str, ...]:
    """Columns of numbers, each once and in the table's own spelling."""
    return checked_names(scene.data, _name_list(scene, names))


def _features(scene: Scene, names: Names) -> tuple[str, ...]:
    """Like `names_in`, but text will do too."""
    return tuple(dict.fromkeys(scene.data.column(name).name for name in _name_list(scene, names)))


def _product(scene: Scene, pair: Names) -> tuple[str, str]:
    names = pair.replace("×", "*").split("*") if isinstance(pair, str) else list(pair)
    if len(names) != 2:
        raise InputError("A product names two columns, as in frontage*depth; “{pair}” does not.", pair=pair)
    first, second = (scene.data.column(name).name for name in names)
    return first, second


def plain(options: dict[str, Any]) -> dict[str, Any]:
    """Without the options that were not given, and with numpy's numbers as Python's."""
    return {
        key: value.tolist() if isinstance(value, np.generic | np.ndarray) else value
        for key, value in options.items()
        if value is not None
    }


def _target(scene: Scene, given: dict[str, Any], positive: object) -> str:
    data = scene.data
    model = scene.model
    name = str(given.get("target", model.target))
    is_chosen = "target" in given or bool(name)
    if classifies(model.patched({"loss": given["loss"]}) if "loss" in given else model):
        if is_chosen and positive is None and not given.keys() & {"target", "loss"}:
            return name
        if not is_chosen:
            name = default_class_column(data, positive) or default_target(data)
        return class_target(data, name, positive)
    if positive is not None:
        raise InputError("A positive class goes with the logistic cost only.")
    return checked_names(data, [name if is_chosen else default_target(data)])[0]


def with_options(scene: Scene, **options: Any) -> Scene:
    """`positive`, or any setting of Model or Descent. A scene without columns gets the default ones."""
    given = plain(options)
    positive = given.pop("positive", None)
    model_keys = Model.key_names()
    descent_keys = Descent.key_names()
    if unknown := given.keys() - {*model_keys, *descent_keys}:
        raise InputError("There is no option {names}.", names=listed(sorted(unknown)))
    for key, limit in (("degree", limits.DEGREE), ("iterations", limits.ITERATIONS)):
        if isinstance(given.get(key), int) and given[key] > limit:
            raise InputError(
                "{key} is {value:,}; the limit is {limit:,}.", key=key, value=given[key], limit=limit
            )
    data = scene.data
    model = scene.model
    target = _target(scene, given, positive)
    if "features" in given:
        given["features"] = _features(scene, given["features"] or [])
    elif not model.target or (target != model.target and "target" in given):
        given["features"] = default_features(data, target)
    if "products" in given:
        pairs = given["products"].split(",") if isinstance(given["products"], str) else given["products"]
        given["products"] = tuple(dict.fromkeys(_product(scene, pair) for pair in pairs))
    if "iterations" in given:
        given.setdefault("stop", "never")
    given["target"] = target
    of_model = {key: given[key] for key in model_keys if key in given}
    of_descent = {key: given[key] for key in descent_keys if key in given}
    descent = scene.descent.patched(of_descent) if of_descent else scene.descent
    return scene.but(model=model.patched(of_model), descent=descent)


def checked_model(scene: Scene) -> Scene:
    """For scenes from files: the model's columns must exist, and get their own spelling."""
    data = scene.data
    model = scene.model
    colour = scene.view.colour
    target = class_target_if_any(data, model.target) if classifies(model) else model.target
    return scene.but(
        view={"colour": data.column(colour).name if colour in data else ""},
        model={
            "target": checked_names(data, [target])[0],
            "features": _features(scene, model.features),
            "products": tuple(_product(scene, pair) for pair in model.products),
        },
    )

"""Between what a user says to predict for, such as 40 and "yes", and the model's `inputs`.

A user gives one value for each of `asked_names`: a label for a category, and for a transformed
column the value before the transform.
"""

from collections.abc import Sequence

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError, listed
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.data.cellwise import from_source, is_indicator, to_source
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.settings.regression import indicator_name

Answer = float | str


def _asked_name(data: Dataset, name: str) -> str:
    """An indicator that was chosen by itself is asked for as 0 or 1."""
    return name if is_indicator(data.column(name)) else data.source_name(name)


def asked_names(scene: Scene) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_asked_name(scene.data, name) for name in scene.model.chosen))


def lacking(names: tuple[str, ...]) -> InputError:
    return InputError("A prediction needs a value for each of {names}.", names=listed(names))


def level_named(scene: Scene, category: str, label: str) -> str:
    """The level that the user means: as it is spelled, as the window shows it, or in another case."""
    levels = scene.model.categories[category]
    if label in levels:
        return label
    wanted = label.strip().casefold()
    alike = [
        level
        for level in levels
        if wanted in (level.strip().casefold(), scene.data.label_title(category, level).casefold())
    ]
    if len(alike) != 1:
        raise InputError(
            "The model has not seen “{label}” in “{name}”. It knows {labels}.",
            label=label,
            name=category,
            labels=listed(levels),
        )
    return alike[0]


def transformed(scene: Scene, name: str, cells: Floats) -> Floats:
    """A numeric input, from values of the column that is asked for. A gap stays a gap."""
    column = scene.data.column(name)
    values = cells if is_indicator(column) else from_source(column, cells)
    undefined = cells[np.isnan(values) & np.isfinite(cells)]
    if len(undefined):
        raise InputError("“{name}” is undefined at {value:g}.", name=name, value=float(undefined[0]))
    return values


def inputs_for(scene: Scene, answers: Sequence[Answer]) -> tuple[float, ...]:
    """One value for each of the model's `inputs`, as `view.predict` holds them."""
    model = scene.model
    names = asked_names(scene)
    if len(answers) != len(names):
        raise lacking(names)
    given = dict(zip(names, answers, strict=True))
    values: dict[str, float] = {}
    for name in model.chosen:
        answer = given[_asked_name(scene.data, name)]
        if name in model.categories:
            level = level_named(scene, name, answer if isinstance(answer, str) else f"{answer:.15g}")
            values |= dict.fromkeys(model.inputs_of(name), 0.0) | {indicator_name(name, level): 1.0}
        elif isinstance(answer, int | float):
            values[name] = float(transformed(scene, name, np.array([float(answer)]))[0])
        else:
            raise InputError("“{text}” is not a number.", text=answer)
    return tuple(values[name] for name in model.inputs)


def answers_for(scene: Scene, inputs: Sequence[float]) -> list[Answer]:
    """The way back from `inputs_for`; nothing if these do not suit the model."""
    model = scene.model
    data = scene.data
    if len(inputs) != len(model.inputs):
        return []
    values = dict(zip(model.inputs, inputs, strict=True))
    answers: dict[str, Answer] = {}
    for name in model.chosen:
        if name in model.categories:
            levels = model.categories[name] or ("",)
            marked = (level for level in levels[1:] if values[indicator_name(name, level)])
            answers[name] = next(marked, levels[0])
        else:
            cell = to_source(data.column(name), np.array([values[name]]))
            answers[_asked_name(data, name)] = float(cell[0])
    return list(answers.values())

"""The two axes of the fit panel: the model's own, or the same with their transforms undone."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ml_explorer.common.arrays import Floats
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.data.cellwise import from_source, is_indicator, source_of, to_source, transform_of
from ml_explorer.model.data.column import Column

_LEVEL_REACH = 0.35  # how far a level's line runs to each side of its points
_TINY = 1e-150


@dataclass(frozen=True)
class FitAxis:
    column: Column  # as the model has it
    undone: bool  # it is a transform, and the axis shows its source
    levels: tuple[str, ...] = ()  # of a category that is spread along the axis, at 0, 1, 2, …

    @property
    def name(self) -> str:
        """Of the column that the axis shows."""
        return source_of(self.column).name if self.undone or self.levels else self.column.name

    def shown(self, values: ArrayLike) -> Floats:
        """Where the model's values lie on the axis; NaN if nowhere."""
        values = np.asarray(values, np.float64)
        return to_source(self.column, values) if self.undone else values

    def in_model(self, places: ArrayLike) -> Floats:
        """The way back from `shown`."""
        places = np.asarray(places, np.float64)
        return from_source(self.column, places) if self.undone else places

    def interval(self, ends: Floats) -> Floats:
        """Like `shown`, for (…, 2) of low and high. Under √ and 1/y an end stops at 0."""
        transform = transform_of(self.column)
        if self.undone and transform and not transform.gives_any_number:
            negative = (ends.sum(axis=-1, keepdims=True) < 0) & transform.takes_negatives
            ends = np.where(negative, np.minimum(ends, -_TINY), np.maximum(ends, _TINY))
        return np.sort(self.shown(ends), axis=-1)

    def curve(self, values: Floats) -> Floats:
        """Like `shown`, along the last axis, but with a break where 1/y passes through infinity."""
        heights = self.shown(values)
        transform = transform_of(self.column)
        if self.undone and transform and transform.takes_negatives:
            heights[..., 1:][values[..., 1:] * values[..., :-1] < 0] = np.nan
        return heights


def x_name(scene: Scene) -> str:
    """The input on the fit panel's axis. With only categories it is an indicator, and stands for its own."""
    model = scene.model
    if scene.view.x in model.inputs:
        return scene.view.x
    categories = model.categories
    numbers = (name for name in model.chosen if name not in categories)
    return next(numbers, next(iter(model.inputs), ""))


def has_transformed_axis(scene: Scene) -> bool:
    names = scene.data.cellwise_in_use([x_name(scene), scene.model.target])
    return any(transform_of(scene.data.column(name)) for name in names)


def fit_axes(scene: Scene) -> tuple[FitAxis, FitAxis]:
    """Across, then up. While the model has no input, the target stands in for one."""

    def axis(name: str) -> FitAxis:
        column = scene.data.column(name)
        spread_out = is_indicator(column) and name not in (*scene.model.chosen, scene.model.target)
        levels = scene.model.categories.get(source_of(column).name, ()) if spread_out else ()
        return FitAxis(column, scene.view.original_axes and transform_of(column) is not None, levels)

    return axis(x_name(scene) or scene.model.target), axis(scene.model.target)


def kin_of_x(scene: Scene) -> list[str]:
    """The other inputs that cannot keep still while x changes, such as log(x)."""
    data = scene.data
    x = x_name(scene)
    cellwise = data.cellwise_in_use(scene.model.chosen)
    transformed = [name for name in cellwise if transform_of(data.column(name))]
    if not transformed:
        return []
    source = data.source_name(x)
    kin = [name for name in transformed if data.source_name(name) == source]
    return [name for name in (*kin, source) if name != x and name in scene.model.inputs]


def x_of_rows(scene: Scene, column: Callable[[int], Floats]) -> Floats:
    """Where some rows lie across the plot. `column` gives their values of the input in a place."""
    across = fit_axes(scene)[0]
    names = scene.model.inputs
    if not across.levels:
        return across.shown(column(names.index(across.column.name)))
    indicators = enumerate(scene.model.inputs_of(across.name), start=1)
    places: Floats = np.sum([place * column(names.index(name)) for place, name in indicators], axis=0)
    return places


def inputs_along(scene: Scene, others: Floats, x: Floats) -> Floats:
    """(len(x), inputs): the model's inputs at these places on the axis. The rest stay at `others`."""
    across = fit_axes(scene)[0]
    names = scene.model.inputs
    values = across.in_model(x)
    inputs = np.tile(others, (len(x), 1))
    if across.levels:
        nearest = np.round(x).clip(0, len(across.levels) - 1)
        for place, name in enumerate(scene.model.inputs_of(across.name), start=1):
            inputs[:, names.index(name)] = np.where(
                abs(x - nearest) <= _LEVEL_REACH, nearest == place, np.nan
            )
        return inputs
    inputs[:, names.index(across.column.name)] = values
    for name in kin_of_x(scene):
        inputs[:, names.index(name)] = from_source(scene.data.column(name), to_source(across.column, values))
    return inputs

"""Two classes in the fit panel: which view suits the model, and how each row is marked."""

import numpy as np

from ml_explorer.common.arrays import Ints
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.regression.classes import classifies
from ml_explorer.model.regression.fit import classes
from ml_explorer.model.regression.fit_axes import x_name
from ml_explorer.model.regression.row_split import split


def plane_names(scene: Scene) -> tuple[str, str] | None:
    """Across and up, where a classifier has just two numbers to go by. Otherwise it is drawn as a curve."""
    model = scene.model
    if not classifies(model) or model.levels or len(model.inputs) != 2:
        return None
    first, second = model.inputs
    if scene.data.source_name(first) == scene.data.source_name(second):  # they cannot vary apart
        return None
    return (first, second) if x_name(scene) == first else (second, first)


@part
def class_marks(solution: Solution) -> Ints:
    """By row number: its class, plus 2 if it is held out or 4 if it waits to be used."""
    scene = solution.scene
    rows = split(solution)
    classes(solution)

    def marks() -> Ints:
        sides: Ints = (scene.data[scene.model.target] == 1).astype(np.intp)
        return sides if rows.groups is None else sides + 2 * rows.groups

    return solution.recall("class marks", rows, marks)

"""The rows over two features, and the height of a hypothesis above them."""

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError
from ml_explorer.maths.linear.design import Hypothesis
from ml_explorer.model.core.points import Points, first_among, points_of
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.core.topic import Fact
from ml_explorer.model.regression.terms import check_terms


def floor_names(scene: Scene) -> tuple[str, ...]:
    """The two inputs on the floor, or fewer if the model has no more."""
    return first_among(scene.view.space_columns, scene.model.inputs, 2)


@part
def fitted_points(solution: Solution) -> Points:
    """Two inputs, and the target as height."""
    model = solution.scene.model
    check_terms(model, solution.scene.data)
    floor = floor_names(solution.scene)
    if len(floor) < 2:
        raise InputError("With one feature the fit is a line. Choose two to see it in three dimensions.")
    return points_of(solution, (*floor, model.target), (*model.inputs, model.target))


def heights_over(scene: Scene, hypothesis: Hypothesis, floor: Floats) -> Floats:
    """The predictions at (…, 2) places on the floor, with any other inputs at their means."""
    places = [scene.model.inputs.index(name) for name in floor_names(scene)]
    inputs = np.tile(hypothesis.design.input_means, (floor.size // 2, 1))
    inputs[:, places] = floor.reshape(-1, 2)
    return hypothesis(inputs).reshape(floor.shape[:-1])


FACTS: dict[str, Fact] = {
    "floor_x": lambda s: fitted_points(s).names[0],
    "floor_y": lambda s: fitted_points(s).names[1],
    "space_turn": lambda s: s.scene.view.turn,
    "space_tilt": lambda s: s.scene.view.tilt,
    "surface_tilt": lambda s: 90.0 if s.scene.view.from_above else s.scene.view.surface_tilt,
}

"""Figures of a model that classifies. With any other model they have no value."""

from functools import partial

import numpy as np

from ml_explorer.maths.linear.design import Hypothesis
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Fact, Value
from ml_explorer.model.regression.classes import classifies
from ml_explorer.model.regression.confusion import confusion_of
from ml_explorer.model.regression.fit import best_fit, classes, squares_fit, training_sample
from ml_explorer.model.regression.runs import hypothesis_at, run

# Each count's place in a confusion matrix: the actual class, then the predicted one.
_COUNTS = {
    "true_negatives": (0, 0),
    "false_positives": (0, 1),
    "false_negatives": (1, 0),
    "true_positives": (1, 1),
}


def _hypothesis(of: str, solution: Solution) -> Hypothesis:
    if of == "best":
        return best_fit(solution).hypothesis
    if of == "straight":  # least squares, with class 1 from a height of 0.5 up
        line = squares_fit(solution, solution.scene.model.scaling)
        return Hypothesis(line.design, line.hypothesis.beta - _constant(line.hypothesis, 0.5))
    return hypothesis_at(solution, 0 if of == "start" else run(solution).last_step)


def _constant(like: Hypothesis, height: float) -> np.ndarray:
    """The change in β that lifts a hypothesis by `height`."""
    change = np.zeros(len(like.beta))
    change[0] = np.ldexp(height, -like.design.basis.exponents[-1])
    return change


def _accuracy(of: str, held_out: bool, solution: Solution) -> float | None:
    if of == "straight" and not solution.scene.model.intercept:
        return None
    found = confusion_of(solution, _hypothesis(of, solution), held_out)
    return found.accuracy if found else None


def _count(place: tuple[int, int], solution: Solution) -> int | None:
    found = confusion_of(solution, best_fit(solution).hypothesis)
    return int(found.counts[place]) if found else None


def _threshold(of: str, solution: Solution) -> float | None:
    """The x at which the class changes, for a straight θᵀx of one feature."""
    model = solution.scene.model
    if len(best_fit(solution).theta) - model.intercept != 1 or not model.intercept or model.products:
        return None
    at_zero, at_one = _hypothesis(of, solution).scores(np.array([[0.0], [1.0]]))
    return float(at_zero / (at_zero - at_one)) if at_zero != at_one else None


def _predicted_class(solution: Solution) -> str | None:
    scene = solution.scene
    if not scene.has_new_point:
        return None
    return classes(solution).names(scene.data)[best_fit(solution).hypothesis.at(scene.view.predict) >= 0.5]


def _class_rows(side: int, solution: Solution) -> int:
    """Rows of the table, so that it has a value before there is a fit."""
    scene = solution.scene
    classes(solution)
    return int(np.count_nonzero(scene.data[scene.model.target][scene.data.rows()] == side))


def _worst_share(solution: Solution) -> float:
    """Of the cost at the minimum, that of the row which has most."""
    sample = training_sample(solution)
    fit = best_fit(solution)
    costs = np.logaddexp(0, fit.hypothesis.scores(sample.inputs) * (1 - 2 * sample.y))
    return float(costs.max() / costs.sum())


def _if_classifying(fact: Fact, solution: Solution) -> Value:
    return fact(solution) if classifies(solution.scene.model) else None


_FACTS: dict[str, Fact] = {
    "positive_class": lambda s: classes(s).names(s.scene.data)[1],
    "negative_class": lambda s: classes(s).names(s.scene.data)[0],
    "positive_rows": partial(_class_rows, 1),
    "negative_rows": partial(_class_rows, 0),
    **{f"{of}_accuracy": partial(_accuracy, of, False) for of in ("best", "start", "end", "straight")},
    "held_out_accuracy": partial(_accuracy, "best", True),
    **{name: partial(_count, place) for name, place in _COUNTS.items()},
    "best_threshold": partial(_threshold, "best"),
    "straight_threshold": partial(_threshold, "straight"),
    "separable": lambda s: int(best_fit(s).separable != "no"),
    "predicted_class": _predicted_class,
    "worst_cost_share": _worst_share,
}
FACTS: dict[str, Fact] = {name: partial(_if_classifying, fact) for name, fact in _FACTS.items()}

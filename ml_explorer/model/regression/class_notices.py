"""What there is to say about two classes."""

from ml_explorer.common.text import Message
from ml_explorer.maths.linear.least_squares import Fit
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.core.topic import Edit, Notice
from ml_explorer.model.regression.class_edits import choose_target
from ml_explorer.model.regression.classes import classifies, has_two_values
from ml_explorer.model.regression.edits import change_model
from ml_explorer.model.regression.fit import best_fit

_FEWEST_ROWS_TO_OFFER = 6  # fewer may have two values by chance
TURN_ON_RIDGE: tuple[Message, Edit] = (Message("Turn on ridge"), lambda scene: change_model(scene, ridge=1.0))


def why_no_minimum(fit: Fit) -> Message:
    if fit.separable == "completely":
        return Message(
            "The classes are separable: a boundary puts every training row on its own side. "
            "So J has no minimum, and θ grows for ever."
        )
    return Message(
        "The classes are separable, but for rows on the boundary itself. "
        "So J has no minimum, and θ grows for ever."
    )


@part
def separable_notices(solution: Solution) -> list[Notice]:
    """A sample of the rows may be separable though the table is not, so an estimate has none."""
    fit = best_fit(solution)
    if fit.separable == "no" or solution.rough:
        return []
    message = Message(
        "{why} The θ given only marks such a boundary; ridge gives J a minimum.", why=why_no_minimum(fit)
    )
    return [Notice(message, (TURN_ON_RIDGE,))]


def offer_to_classify(solution: Solution) -> list[Notice]:
    """For a column of two values that is being fitted as a number."""
    scene = solution.scene
    data = scene.data
    target = scene.model.target
    if (
        classifies(scene.model)
        or scene.view.in_lesson
        or len(data) < _FEWEST_ROWS_TO_OFFER
        or target not in data.names
    ):
        return []
    if not solution.recall("two values", (data, target), lambda: has_two_values(data, target)):
        return []
    message = Message("“{name}” has only two values, so they can be treated as classes.", name=target)
    return [
        Notice(message, ((Message("Use logistic regression"), lambda scene: choose_target(scene, target)),))
    ]

"""The parts of a solution that place the rows in the regression plots."""

from ml_explorer.common.arrays import Floats
from ml_explorer.model.core.scatter import Scatter, column_of, scatter_of
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.terms import check_terms


def x_name(scene: Scene) -> str:
    """The input on the fit panel's axis."""
    inputs = scene.model.inputs
    return scene.view.x if scene.view.x in inputs else next(iter(inputs), "")


@part
def data_points(solution: Solution) -> Scatter:
    model = solution.scene.model
    check_terms(model, solution.scene.data)
    names, place = (*model.inputs, model.target), model.inputs.index(x_name(solution.scene))
    return scatter_of(
        solution, "fit", names, place, lambda parts: (column_of(parts, place), parts[-1][:, -1])
    )


def _against_predictions(solution: Solution, slot: str, residual: bool) -> Scatter:
    model, hypothesis = solution.scene.model, best_fit(solution).hypothesis

    def place(parts: list[Floats]) -> tuple[Floats, Floats]:
        actual, predicted = parts[-1][:, -1], hypothesis(*parts[:-1], parts[-1][:, :-1])
        return (predicted, actual - predicted) if residual else (actual, predicted)

    return scatter_of(solution, slot, (*model.inputs, model.target), hypothesis, place)


@part
def predicted_points(solution: Solution) -> Scatter:
    return _against_predictions(solution, "predicted", residual=False)


@part
def residual_points(solution: Solution) -> Scatter:
    return _against_predictions(solution, "residuals", residual=True)

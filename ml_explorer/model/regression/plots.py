"""The parts of a solution that place the rows in the regression plots."""

from functools import partial

from ml_explorer.common.arrays import Floats
from ml_explorer.model.core.scatter import Scatter, column_of, scatter_of
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.regression.class_plots import plane_names
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.fit_axes import fit_axes, x_of_rows
from ml_explorer.model.regression.fit_axes import x_name as x_name
from ml_explorer.model.regression.terms import check_terms


@part
def data_points(solution: Solution) -> Scatter:
    scene = solution.scene
    model = solution.scene.model
    check_terms(model, scene.data)
    if plane := plane_names(scene):
        first, second = map(model.inputs.index, plane)
        return scatter_of(
            solution,
            "fit",
            (*model.inputs, model.target),
            plane,
            lambda parts: (column_of(parts, first), column_of(parts, second)),
        )
    across, up = fit_axes(scene)

    def place(parts: list[Floats]) -> tuple[Floats, Floats]:
        return x_of_rows(scene, partial(column_of, parts)), up.shown(parts[-1][:, -1])

    return scatter_of(solution, "fit", (*model.inputs, model.target), (across.name, up.name), place)


def _against_predictions(solution: Solution, slot: str, residual: bool) -> Scatter:
    model = solution.scene.model
    hypothesis = best_fit(solution).hypothesis

    def place(parts: list[Floats]) -> tuple[Floats, Floats]:
        actual = parts[-1][:, -1]
        predicted = hypothesis(*parts[:-1], parts[-1][:, :-1])
        return (predicted, actual - predicted) if residual else (actual, predicted)

    return scatter_of(solution, slot, (*model.inputs, model.target), hypothesis, place)


@part
def predicted_points(solution: Solution) -> Scatter:
    return _against_predictions(solution, "predicted", residual=False)


@part
def residual_points(solution: Solution) -> Scatter:
    return _against_predictions(solution, "residuals", residual=True)

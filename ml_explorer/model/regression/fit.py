"""The parts of a solution that concern the minimum of the model's cost.

The training rows are summarised (`live_rows`), which gives the least-squares fit (`squares_fit`) and
its `bowl`. Any other cost's minimum is sought from there (`fit_under`). `best_fit` and `objective` are
those of the model's own cost.
"""

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, spread
from ml_explorer.common.options import Values
from ml_explorer.common.text import InputError, listed
from ml_explorer.maths.linear.design import Design, Hypothesis
from ml_explorer.maths.linear.least_squares import (
    QUICKLY_REFINED_CELLS,
    Fit,
    least_squares,
    refine,
    wants_refining,
)
from ml_explorer.maths.linear.rows import Rows
from ml_explorer.maths.linear.summary import Summary
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.maths.objectives.bowl import Bowl
from ml_explorer.maths.objectives.loss import Loss
from ml_explorer.maths.objectives.relief import TableCost
from ml_explorer.maths.objectives.row_cost import RowCost, Sample, least_loss, problem_around
from ml_explorer.model.core.solution import Effort, Solution, part
from ml_explorer.model.core.summaries import Live, Source
from ml_explorer.model.regression.classes import Classes, classes_of
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.sampling import sample_of, thinned
from ml_explorer.model.regression.terms import columns_of, layout_of, term_count
from ml_explorer.model.settings.regression import Model

_TOLERANCES = {Effort.FRAME: 1e-6, Effort.FULL: 1e-14}  # on J, for a minimum that is found by iteration
_CHOOSING_ROWS = 2000  # from which a cost's options, such as Huber's δ, are chosen
_MOST_CELLS_REFINED_AT_ONCE = QUICKLY_REFINED_CELLS // 10  # larger fits get their last digits afterwards


def live_rows(solution: Solution, model: Model, slot: str) -> tuple[Live, Live | None]:
    """The training rows and the held-out rows, in a basis of this model's degree."""
    data = solution.scene.data
    names = (*model.inputs, model.target)
    rows = split(solution)
    layout = layout_of(model)

    def source() -> Source:
        training = Rows(data.parts(names), rows.training)
        if not len(data):
            raise InputError("There are no points yet. Click in the plot to add some.")
        if not training.count:
            gappy = [name for name in names if data.column(name).has_gaps]
            raise InputError("No row is complete: each has a gap in one of {names}.", names=listed(gappy))
        return Source.of(names, training, layout)

    training = Live(solution, slot, (rows, layout), source)
    if rows.held_out is None:
        return training, None
    held_out = Rows(training.source.rows.parts, rows.held_out)
    testing = Live(solution, (slot, "held"), training.source, lambda: training.source.with_rows(held_out))
    return training, testing


def design_of(model: Model, rows: Live) -> Design:
    ranges = rows.extremes if model.scaling == "range" else None
    return Design(rows.summary, columns_of(model, rows.source.basis.layout), model.scaling, ranges)


@part
def _rows(solution: Solution) -> tuple[Live, Live | None]:
    """Training, then held out."""
    return live_rows(solution, solution.scene.model, "regression")


def squares_fit(solution: Solution, scaling: str) -> Fit:
    """The least-squares fit, whatever the model's cost. It is refined under the model's own scaling."""
    rows = _rows(solution)[0]
    own = solution.scene.model
    model = own if scaling == own.scaling else own.but(scaling=scaling)
    fit = solution.recall(
        ("fit", scaling), (rows.key, model), lambda: least_squares(design_of(model, rows), model.ridge)
    )
    if model is not own or solution.scene.drag or LOSSES[model.loss].classifies:
        return fit
    return _refined(solution, fit, rows)


def _refined(solution: Solution, fit: Fit, rows: Live) -> Fit:
    """With its last digits put right, if they need it and there is time."""
    if not solution.recall("wants refining", fit, lambda: wants_refining(fit)):
        return fit
    slow = fit.design.count * len(fit.theta) > _MOST_CELLS_REFINED_AT_ONCE
    if slow and solution.effort < Effort.FULL and not solution.recall_if_known("refined", fit):
        solution.provisional = True
        return fit
    return solution.recall("refined", fit, lambda: refine(fit, rows.source.rows))


def bowl_with_scaling(solution: Solution, scaling: str) -> Bowl:
    fit = squares_fit(solution, scaling)
    return solution.recall(("bowl", scaling), fit, lambda: Bowl(fit))


@part
def bowl(solution: Solution) -> Bowl:
    """The squared error, whatever the model's cost."""
    return bowl_with_scaling(solution, solution.scene.model.scaling)


def _sample(solution: Solution, slot: str, rows: Ints) -> Sample:
    model = solution.scene.model
    return sample_of(solution, slot, (*model.inputs, model.target), rows, term_count(model))


@part
def training_sample(solution: Solution) -> Sample:
    return _sample(solution, "training", split(solution).training_rows)


@part
def held_out_sample(solution: Solution) -> Sample:
    """There must be such rows."""
    return _sample(solution, "held out", split(solution).held_out_rows)


@part
def classes(solution: Solution) -> Classes:
    """Refused unless the target has two."""
    key = solution.scene.data, solution.scene.model.target
    return solution.recall("classes", key, lambda: classes_of(*key))


def _check_classes(solution: Solution, design: Design) -> None:
    names = classes(solution).names(solution.scene.data)
    if design.constant_y:
        raise InputError(
            "Every training row is of the class “{name}”. Logistic regression needs rows of both classes.",
            name=names[bool(design.y.any())],
        )


def loss_options(solution: Solution, loss: Loss) -> Values:
    """The model's values for this cost's options. Those chosen from the data stay put during a drag."""
    scene = solution.scene
    given = scene.model.values_of(loss.options)
    choose = loss.choose_options
    if choose is None or len(given) == len(loss.options):
        return given

    def chosen() -> Values:
        rows = split(solution).training_rows
        cells = scene.data.take(
            (*scene.model.inputs, scene.model.target), rows[spread(len(rows), _CHOOSING_ROWS)]
        )
        squares = squares_fit(solution, scene.model.scaling)
        if squares.ridge and squares.singular:  # the choice ignores ridge, which alone closes the trough
            squares = least_squares(squares.design)
        return choose(problem_around(squares, Sample.of(cells), _TOLERANCES[Effort.FULL])[0])

    key = scene.data, scene.model.but(ridge=0.0, scaling="none")
    return {**solution.recall(("options", loss.name), key, chosen), **given}


def fit_under(solution: Solution, loss: Loss, scaling: str) -> Fit:
    """The model at the minimum of this cost."""
    squares = squares_fit(solution, scaling)
    if loss.minimise is None:
        return squares
    if loss.classifies:
        _check_classes(solution, squares.design)
    sample = training_sample(solution)
    options = loss_options(solution, loss)
    tolerance = _TOLERANCES[Effort.FRAME if solution.scene.drag else Effort.FULL]
    return solution.recall(
        ("fit", loss.name, scaling),
        (squares, sample, options),
        lambda: least_loss(squares, sample, loss, options, tolerance),
    )


@part
def best_fit(solution: Solution) -> Fit:
    model = solution.scene.model
    return fit_under(solution, LOSSES[model.loss], model.scaling)


@part
def other_fits(solution: Solution) -> list[tuple[Loss, Fit]]:
    """Under every cost of a numeric miss, if the view compares them; otherwise none."""
    scene = solution.scene
    compared = scene.view.all_losses and not LOSSES[scene.model.loss].classifies
    losses = [loss for loss in LOSSES.values() if compared and not loss.classifies]
    return [(loss, fit_under(solution, loss, scene.model.scaling)) for loss in losses]


def objective_with_scaling(solution: Solution, scaling: str) -> TableCost:
    loss = LOSSES[solution.scene.model.loss]
    guide = bowl_with_scaling(solution, scaling)
    if loss.minimise is None:
        return guide
    fit = fit_under(solution, loss, scaling)
    return solution.recall(
        ("objective", scaling),
        fit,
        lambda: RowCost(fit, guide, training_sample(solution), loss, loss_options(solution, loss)),
    )


def thinned_objective(solution: Solution, scaling: str) -> TableCost:
    """The same cost on few enough rows for a frame, with its own minimum. It is itself if it has few."""
    cost = objective_with_scaling(solution, scaling)
    if not isinstance(cost, RowCost):
        return cost

    def make() -> RowCost:
        few = thinned(cost.sample, len(cost.best))
        if few is cost.sample:
            return cost
        squares = squares_fit(solution, scaling)
        fit = least_loss(squares, few, cost.loss, cost.options, _TOLERANCES[Effort.FRAME])
        return RowCost(fit, cost.guide, few, cost.loss, cost.options)

    return solution.recall(("thinned objective", scaling), cost, make)


@part
def objective(solution: Solution) -> TableCost:
    """The model's J, over the scaled θ."""
    return objective_with_scaling(solution, solution.scene.model.scaling)


def training_cost(solution: Solution, hypothesis: Hypothesis) -> float:
    """J without any penalty."""
    loss = LOSSES[solution.scene.model.loss]
    if loss.minimise is None:
        return hypothesis.cost()
    return training_sample(solution).cost(hypothesis, loss, loss_options(solution, loss))


def held_out_cost(solution: Solution, hypothesis: Hypothesis, summary: Summary | None = None) -> float | None:
    """J on the held-out rows, if there are any. Their `summary` is needed if it has another degree."""
    rows = split(solution).held_out_rows
    loss = LOSSES[solution.scene.model.loss]
    if not len(rows):
        return None
    if loss.minimise is None:
        return hypothesis.cost(summary or held_out(solution))
    return held_out_sample(solution).cost(hypothesis, loss, loss_options(solution, loss))


@part
def best_held_out_cost(solution: Solution) -> float | None:
    return held_out_cost(solution, best_fit(solution).hypothesis)


@part
def term_extremes(solution: Solution) -> Floats:
    """Each term's least and greatest value, as two rows."""
    design = best_fit(solution).design
    return np.ldexp(_rows(solution)[0].extremes, design.basis.column_exponents)[:, design.columns]


@part
def held_out(solution: Solution) -> Summary | None:
    """The held-out rows, in the training rows' basis."""
    rows = _rows(solution)[1]
    return rows.summary if rows else None

"""How training and held-out error change with the degree and with the number of examples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.text import InputError
from ml_explorer.maths.linear.design import Design
from ml_explorer.maths.linear.least_squares import Fit, least_squares
from ml_explorer.maths.linear.rows import Rows
from ml_explorer.maths.linear.summary import Summary, combined, extremes, summarise
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.maths.objectives.row_cost import Sample, least_loss
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.regression.fit import (
    best_fit,
    design_of,
    held_out,
    held_out_cost,
    live_rows,
    loss_options,
    training_sample,
)
from ml_explorer.model.regression.row_split import example_order, split

_USUAL_DEGREES = 10
_MOST_TERMS = 300
_MOST_EXAMPLES = 2000
_TOLERANCE = 1e-12  # on J, for a minimum that is found by iteration
_DRAG_TOLERANCE = 1e-3


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    sizes: Ints
    training: Floats  # J without any penalty
    held_out: Floats | None


def _curve(solution: Solution, sizes: list[int], fits: list[Fit], tested: Summary | None) -> ErrorCurve:
    """Sizes at which the classes are separable are left out."""
    has_minimum = [fit.separable == "no" for fit in fits]
    if best_fit(solution).separable != "no" or (sum(has_minimum) < 2 <= len(fits)):
        raise InputError("Separable classes have no best fit to compare. Turn on ridge.")
    sizes = list(compress(sizes, has_minimum))
    fits = list(compress(fits, has_minimum))
    unseen = np.array([held_out_cost(solution, fit.hypothesis, tested) for fit in fits]) if tested else None
    return ErrorCurve(np.array(sizes), np.array([fit.cost for fit in fits]), unseen)


def _fitted(solution: Solution, design: Design, sample: Callable[[], Sample]) -> Fit:
    """At the minimum of the model's cost. The `sample` is asked for only if that cost needs the rows."""
    model = solution.scene.model
    loss = LOSSES[model.loss]
    squares = least_squares(design, model.ridge)
    if loss.minimise is None:
        return squares
    tolerance = _DRAG_TOLERANCE if solution.scene.drag else _TOLERANCE
    return least_loss(squares, sample(), loss, loss_options(solution, loss), tolerance)


def _rows_key(solution: Solution) -> object:
    """Differs between an estimate from a sample and the exact curve."""
    return training_sample(solution) if LOSSES[solution.scene.model.loss].minimise else None


@part
def error_by_degree(solution: Solution) -> ErrorCurve:
    model = solution.scene.model
    top = max(model.degree, min(_USUAL_DEGREES, _MOST_TERMS // max(len(model.numeric_features), 1)))
    training, tested = live_rows(solution, model.but(degree=top), "degrees")
    degrees = list(range(1, top + 1))

    def compute() -> ErrorCurve:
        fits: list[Fit] = []
        for done, degree in enumerate(degrees):
            progress.report(done / top)
            design = design_of(model.but(degree=degree), training)
            fits.append(_fitted(solution, design, lambda: training_sample(solution)))
        return _curve(solution, degrees, fits, tested.summary if tested else None)

    return solution.recall("by degree", (training.key, model.but(degree=top), _rows_key(solution)), compute)


@part
def error_by_examples(solution: Solution) -> ErrorCurve:
    scene = solution.scene
    shown = best_fit(solution).design
    tested = held_out(solution)
    pool = split(solution).pool
    if tested is None or pool is None:
        raise InputError("Hold some rows out, to measure the error on examples the model has not seen.")

    order = solution.recall(
        "example order", split(solution), lambda: example_order(pool, scene.model, _MOST_EXAMPLES)
    )

    def compute() -> ErrorCurve:
        cells = scene.take((*scene.model.inputs, scene.model.target), order)
        sizes = np.unique(
            np.geomspace(min(len(shown.columns), len(cells)), len(cells), 14).round().astype(int)
        ).tolist()
        fits: list[Fit] = []
        basis = tested.basis
        for size in sizes:
            progress.report(len(fits) / len(sizes))
            rows = Rows([cells[:size]])
            ranges = extremes(rows, basis.raw) if scene.model.scaling == "range" else None
            design = Design(combined([summarise(rows, basis)]), shown.columns, scene.model.scaling, ranges)
            fits.append(_fitted(solution, design, partial(Sample.of, cells[:size])))
        return _curve(solution, sizes, fits, tested)

    return solution.recall("by examples", (scene.data, scene.drag, scene.model, _rows_key(solution)), compute)

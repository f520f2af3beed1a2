"""How training and held-out error change with the degree and with the number of examples."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.text import InputError
from ml_explorer.maths.linear.design import Design
from ml_explorer.maths.linear.least_squares import least_squares
from ml_explorer.maths.linear.rows import Rows
from ml_explorer.maths.linear.summary import Summary, combined, extremes, summarise
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.regression.fit import best_fit, design_of, held_out, live_rows, split

_USUAL_DEGREES, _MOST_TERMS, _MOST_EXAMPLES = 10, 300, 2000


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    sizes: Ints
    training: Floats  # J without any penalty
    held_out: Floats | None


def _curve(sizes: list[int], designs: list[Design], ridge: float, tested: Summary | None) -> ErrorCurve:
    fits = [least_squares(design, ridge) for design in designs]
    unseen = np.array([fit.hypothesis.cost(tested) for fit in fits]) if tested else None
    return ErrorCurve(np.array(sizes), np.array([fit.cost for fit in fits]), unseen)


@part
def error_by_degree(solution: Solution) -> ErrorCurve:
    model = solution.scene.model
    top = max(model.degree, min(_USUAL_DEGREES, _MOST_TERMS // max(len(model.features), 1)))
    training, tested = live_rows(solution, model.but(degree=top), "degrees")
    degrees = list(range(1, top + 1))

    def compute() -> ErrorCurve:
        designs = [design_of(model.but(degree=degree), training) for degree in degrees]
        return _curve(degrees, designs, model.ridge, tested.summary if tested else None)

    return solution.recall("by degree", (training.key, model.but(degree=top)), compute)


@part
def error_by_examples(solution: Solution) -> ErrorCurve:
    scene, shown, tested, pool = (
        solution.scene,
        best_fit(solution).design,
        held_out(solution),
        split(solution).pool,
    )
    if tested is None or pool is None:
        raise InputError("Hold some rows out, to measure the error on examples the model has not seen.")

    def compute() -> ErrorCurve:
        cells = scene.take((*scene.model.inputs, scene.model.target), np.flatnonzero(pool)[:_MOST_EXAMPLES])
        sizes = np.unique(
            np.geomspace(min(len(shown.columns), len(cells)), len(cells), 14).round().astype(int)
        ).tolist()
        designs, basis = [], tested.basis
        for size in sizes:
            progress.report()
            rows = Rows([cells[:size]])
            ranges = extremes(rows, basis.raw) if scene.model.scaling == "range" else None
            designs.append(
                Design(combined([summarise(rows, basis)]), shown.columns, scene.model.scaling, ranges)
            )
        return _curve(sizes, designs, scene.model.ridge, tested)

    return solution.recall("by examples", (scene.data, scene.drag, scene.model), compute)

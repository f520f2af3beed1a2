"""The model fitted again: to other samples, which gives the fan, and without one row."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats, positions_in
from ml_explorer.common.lazy import cached_property
from ml_explorer.common.text import InputError
from ml_explorer.maths.linear.design import Design, Hypothesis
from ml_explorer.maths.linear.least_squares import Fit
from ml_explorer.maths.linear.uncertainty import without_row
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.maths.objectives.row_cost import Sample, least_loss
from ml_explorer.maths.refitting import factors_of, factors_of_picks, refitted
from ml_explorer.model.core.solution import Effort, Solution, part
from ml_explorer.model.regression.fit import best_fit, loss_options, squares_fit
from ml_explorer.model.regression.other_samples import (
    other_samples,
    picked_rows,
    recipe_of,
    sample_numbers,
    training_cells,
)
from ml_explorer.model.regression.row_split import split

_MOST_TERMS = 200
# Sizes of one sample, in rows × (terms + 1). Up to these, the fan is worked out afresh…
_MOST_CELLS_IN_A_FRAME = 2000  # in each frame of a drag
_MOST_CELLS_AT_ONCE = 100_000  # in the first answer to an edit
_SEARCH_WEIGHT = 50  # how many times dearer a cell is when the minimum has to be searched for
_SEARCH_TOLERANCE = 1e-8  # on J; far below what a plot can show
_MOST_CELLS_ON_HOVER = 10_000


@dataclass(frozen=True, eq=False)
class Fan:
    """The minima of other samples, oldest first."""

    centre: Fit  # of the data on show
    betas: Floats  # (samples, n): working coefficients of the centre's design
    left_out: int  # samples that do not determine θ
    resampled: bool  # from the table's own rows, and not from a recipe

    def __len__(self) -> int:
        return len(self.betas)

    @cached_property
    def thetas(self) -> Floats:
        """(samples, n), in the data's units."""
        return self.centre.design.theta_of(self.betas)

    def heights(self, inputs: Floats) -> Floats:
        """(samples, rows): each sample's h at (rows, input columns)."""
        design = self.centre.design
        working = self.betas @ design.working_terms(inputs).T + design.basis.nodes[-1, 0]
        scores = np.asarray(np.ldexp(working, design.basis.exponents[-1]))
        return design.link(scores) if design.link else scores

    def carried_to(self, centre: Fit) -> "Fan":
        """For a new fit in the same basis. Resamples share the moved rows, so they move with it."""
        shift = centre.hypothesis.beta - self.centre.hypothesis.beta if self.resampled else 0.0
        return Fan(centre, self.betas + shift, self.left_out, self.resampled)


def _cells(design: Design) -> int:
    return design.count * (len(design.columns) + 1)


def _searches(solution: Solution) -> bool:
    return LOSSES[solution.scene.model.loss].minimise is not None


def _minima(solution: Solution, factors: Floats, samples: Iterable[Floats]) -> Floats:
    """(samples, n): β under the model's cost, or NaN. Only a cost that is not quadratic reads `samples`."""
    model = solution.scene.model
    squares = squares_fit(solution, model.scaling)
    loss = LOSSES[model.loss]
    betas = refitted(squares, factors)
    if loss.minimise is None:
        return betas
    options = loss_options(solution, loss)
    for beta, cells in zip(betas, samples, strict=True):
        if np.isfinite(beta).all():
            fit = least_loss(squares, Sample.of(cells), loss, options, _SEARCH_TOLERANCE)
            beta[:] = fit.hypothesis.beta if fit.separable == "no" else np.nan
    return betas


def _factors(solution: Solution, design: Design) -> Floats:
    scene = solution.scene
    if recipe_of(scene) or _cells(design) > _MOST_CELLS_IN_A_FRAME:
        return factors_of(design, other_samples(solution))
    numbers = sample_numbers(scene)
    count = design.count
    picks = solution.recall(
        "fan picks", (numbers, count), lambda: np.array([picked_rows(number, count) for number in numbers])
    )
    return factors_of_picks(design, training_cells(solution), picks)


@part
def fan(solution: Solution) -> Fan | None:
    """None if no sample was drawn, and while a large fan waits for a solve with more effort."""
    scene = solution.scene
    if not scene.view.samples:
        return None
    centre = best_fit(solution)
    design = centre.design
    resampled = recipe_of(scene) is None
    if len(centre.theta) > _MOST_TERMS:
        raise InputError(
            "Other samples are fitted for up to {limit:,} parameters; this model has {count:,}.",
            limit=_MOST_TERMS,
            count=len(centre.theta),
        )
    # The basis is made anew whenever the rows change, other than by a drag in progress.
    samples_key = design.summary.basis, sample_numbers(scene), scene.model.but(ridge=0.0)
    key = samples_key, scene.model.ridge
    before: Fan | None = solution.recall_if_known("fan", key)
    if before is not None and not (scene.drag and resampled):
        return before.carried_to(centre)

    work = _cells(design) * (_SEARCH_WEIGHT if _searches(solution) else 1)
    if scene.drag and before is not None and (_searches(solution) or work > _MOST_CELLS_IN_A_FRAME):
        solution.mark_rough()
        return before.carried_to(centre)
    factors_key = samples_key, scene.drag
    only_ridge_changed = solution.recall_if_known("fan factors", factors_key) is not None
    slow = work > _MOST_CELLS_AT_ONCE and (_searches(solution) or not only_ridge_changed)
    if slow and solution.effort < Effort.FULL:
        solution.mark_rough()
        return None

    factors = solution.recall("fan factors", factors_key, lambda: _factors(solution, design))
    betas = _minima(solution, factors, other_samples(solution))
    determined = np.isfinite(betas).all(axis=1)
    found = Fan(centre, betas[determined], int(np.count_nonzero(~determined)), resampled)
    return found if scene.drag else solution.remember("fan", key, found)


@np.errstate(all="ignore")
def fit_without(solution: Solution, row: int) -> Hypothesis | None:
    """The best fit to the other training rows. It is quick enough for a hover.

    None if the row is not a training row, if the others do not determine θ, or if the table is large
    and the model has no formula for it.
    """
    scene = solution.scene
    fit = best_fit(solution)
    places, found = positions_in(split(solution).training_rows, np.array([row]))
    if not found[0] or fit.design.count < 2:
        return None
    if fit.inverse is not None and not _searches(solution):
        cells = scene.take((*scene.model.inputs, scene.model.target), np.array([row]))[0]
        return without_row(fit, cells[:-1], cells[-1])
    if _cells(fit.design) > _MOST_CELLS_ON_HOVER or len(fit.theta) > _MOST_TERMS:
        return None

    def refit() -> Hypothesis | None:
        others = [np.delete(training_cells(solution), places[0], axis=0)]
        beta = _minima(solution, factors_of(fit.design, others), others)[0]
        return Hypothesis(fit.design, beta) if np.isfinite(beta).all() else None

    return solution.recall("without a row", (fit, row), refit)

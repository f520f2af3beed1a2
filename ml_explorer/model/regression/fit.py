"""The parts of a solution that concern the minimum of the model's cost."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ml_explorer.common.arrays import NO_ROWS, Floats, Ints, Mask, generator, spread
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
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.regression.category_checks import check_levels_are_learnt
from ml_explorer.model.regression.sampling import sample_of
from ml_explorer.model.regression.terms import check_terms, columns_of, layout_of, term_count
from ml_explorer.model.settings.regression import Model

_TOLERANCES = {Effort.FRAME: 1e-6, Effort.FULL: 1e-14}  # on J, for a minimum that is found by iteration
_CHOOSING_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Split:
    """Which rows the model learns from and which test it."""

    size: int
    training: Mask | None  # None: every row
    held_out: Mask | None  # None: no row
    dropped: int  # for a gap in a column in use
    pool: Mask | None = None  # the rows that could be used for training, if some are set aside

    @cached_property
    def training_rows(self) -> Ints:
        return np.arange(self.size) if self.training is None else np.flatnonzero(self.training)

    @cached_property
    def groups(self) -> Ints | None:
        """0 for a training row, 1 for a held-out row, 2 for a row that waits to be used."""
        if self.pool is None or self.training is None:
            return None
        groups = np.zeros(self.size, np.intp) if self.held_out is None else self.held_out.astype(np.intp)
        groups[self.pool & ~self.training] = 2
        return groups

    @cached_property
    def available(self) -> int:
        """How many rows could be used for training."""
        rows = self.training if self.pool is None else self.pool
        return self.size if rows is None else int(np.count_nonzero(rows))

    @cached_property
    def held_out_rows(self) -> Ints:
        return NO_ROWS if self.held_out is None else np.flatnonzero(self.held_out)

    @property
    def held_out_count(self) -> int:
        return len(self.held_out_rows)


def split_rows(data: Dataset, names: tuple[str, ...], share: float, seed: int, examples: int | None) -> Split:
    keep = data.complete(names)
    count = data.size if keep is None else int(np.count_nonzero(keep))
    held = min(round(share * count), count - 1)
    if held <= 0 and examples is None:
        return Split(data.size, keep, None, len(data) - count)
    pool, held_out = np.ones(data.size, bool) if keep is None else keep, None
    if held > 0:
        # A row's lot depends on its number alone, so adding or deleting others reshuffles nothing.
        lots = np.where(pool, generator("held out", seed).random(data.size), np.inf)
        held_out = lots <= np.partition(lots, held - 1)[held - 1]
        pool = pool & ~held_out
    training = pool if examples is None else pool & (np.cumsum(pool) <= min(examples, count))
    return Split(data.size, training, held_out, len(data) - count, pool)


@part
def split(solution: Solution) -> Split:
    data, model = solution.scene.data, solution.scene.model
    check_terms(model, data)
    key = (data, (*model.inputs, model.target), model.holdout, model.seed, model.examples)

    def checked_split() -> Split:
        rows = split_rows(*key)
        if rows.held_out is not None and rows.pool is not None:
            check_levels_are_learnt(model, data, rows.pool)
        return rows

    return solution.recall("split", key, checked_split)


def live_rows(solution: Solution, model: Model, slot: str) -> tuple[Live, Live | None]:
    """The training rows and the held-out rows, in a basis of this model's degree."""
    data, names, rows = solution.scene.data, (*model.inputs, model.target), split(solution)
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
    return training, Live(
        solution, (slot, "held"), training.source, lambda: training.source.with_rows(held_out)
    )


def design_of(model: Model, rows: Live) -> Design:
    ranges = rows.extremes if model.scaling == "range" else None
    return Design(rows.summary, columns_of(model, rows.source.basis.layout), model.scaling, ranges)


@part
def _rows(solution: Solution) -> tuple[Live, Live | None]:
    return live_rows(solution, solution.scene.model, "regression")


def squares_fit(solution: Solution, scaling: str) -> Fit:
    """The least-squares fit, whatever the model's cost. It is refined under the model's own scaling."""
    rows, model = _rows(solution)[0], solution.scene.model
    key = rows.key, model.but(scaling=scaling)
    fit = solution.recall(("fit", scaling), key, lambda: least_squares(design_of(key[1], rows), model.ridge))
    if scaling != model.scaling or solution.scene.drag:
        return fit
    if not solution.recall("wants refining", fit, lambda: wants_refining(fit)):
        return fit
    slow = fit.design.count * len(fit.theta) > QUICKLY_REFINED_CELLS // 10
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
        return choose(problem_around(squares, Sample.of(cells), _TOLERANCES[Effort.FULL])[0])

    key = scene.data, scene.model.but(ridge=0.0, scaling="none")
    return {**solution.recall(("options", loss.name), key, chosen), **given}


def fit_under(solution: Solution, loss: Loss, scaling: str) -> Fit:
    """The model at the minimum of this cost."""
    squares = squares_fit(solution, scaling)
    if loss.minimise is None:
        return squares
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
    """Under every cost, if the view compares them; otherwise none."""
    scene = solution.scene
    losses = LOSSES.values() if scene.view.all_losses else ()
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
    return _sample(solution, "held out", rows).cost(hypothesis, loss, loss_options(solution, loss))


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
    rows = _rows(solution)[1]
    return rows.summary if rows else None

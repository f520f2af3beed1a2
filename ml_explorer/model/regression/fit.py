"""The parts of a solution that concern the exact fit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, Mask, generator
from ml_explorer.common.text import InputError, listed
from ml_explorer.maths.linear.design import Design
from ml_explorer.maths.linear.least_squares import (
    QUICKLY_REFINED_CELLS,
    LeastSquares,
    least_squares,
    refine,
    wants_refining,
)
from ml_explorer.maths.linear.rows import Rows
from ml_explorer.maths.linear.summary import Summary
from ml_explorer.maths.objectives.bowl import Bowl
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.core.summaries import Live, Source
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.regression.terms import check_terms, columns_of, layout_of
from ml_explorer.model.settings.regression import Model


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
    def held_out_count(self) -> int:
        return 0 if self.held_out is None else int(np.count_nonzero(self.held_out))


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
    return solution.recall("split", key, lambda: split_rows(*key))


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


def _fit_under(solution: Solution, model: Model) -> LeastSquares:
    rows = _rows(solution)[0]
    slot, key = ("fit", model.scaling), (rows.key, model)
    return solution.recall(slot, key, lambda: least_squares(design_of(model, rows), model.ridge))


@part
def best_fit(solution: Solution) -> LeastSquares:
    fit = _fit_under(solution, solution.scene.model)
    if solution.scene.drag or not solution.recall("wants refining", fit, lambda: wants_refining(fit)):
        return fit
    known = solution.memory.get("refined", (None,))[0] is fit
    if solution.hurry and not known and fit.design.count * len(fit.theta) > QUICKLY_REFINED_CELLS // 10:
        solution.provisional = True
        return fit
    return solution.recall("refined", fit, lambda: refine(fit, _rows(solution)[0].source.rows))


def fit_with_scaling(solution: Solution, scaling: str) -> LeastSquares:
    model = solution.scene.model
    return (
        best_fit(solution) if scaling == model.scaling else _fit_under(solution, model.but(scaling=scaling))
    )


def bowl_with_scaling(solution: Solution, scaling: str) -> Bowl:
    fit = fit_with_scaling(solution, scaling)
    return solution.recall(("bowl", scaling), fit, lambda: Bowl(fit))


@part
def bowl(solution: Solution) -> Bowl:
    return bowl_with_scaling(solution, solution.scene.model.scaling)


@part
def term_extremes(solution: Solution) -> Floats:
    """Each term's least and greatest value, as two rows."""
    design = best_fit(solution).design
    return np.ldexp(_rows(solution)[0].extremes, design.basis.column_exponents)[:, design.columns]


@part
def held_out(solution: Solution) -> Summary | None:
    rows = _rows(solution)[1]
    return rows.summary if rows else None

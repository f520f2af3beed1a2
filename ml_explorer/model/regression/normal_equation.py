"""The matrices of the normal equation in the data's own units, abridged for showing."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.text import InputError
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.regression.fit import best_fit, bowl
from ml_explorer.model.regression.row_split import split

_MOST_SHOWN = 4


def _abridged(count: int) -> Ints:
    """All, or the first few and the last."""
    return np.arange(count) if count <= _MOST_SHOWN else np.append(np.arange(_MOST_SHOWN - 2), count - 1)


@dataclass(frozen=True, eq=False)
class NormalEquation:
    count: int
    terms: int
    rows: Ints  # the numbers of the rows shown
    x: Floats
    y: Floats
    gram: Floats  # XᵀX, plus the ridge penalty
    inverse: Floats  # a pseudo-inverse when it is singular
    moment: Floats  # Xᵀy
    theta: Floats


@part
def normal_equation(solution: Solution) -> NormalEquation:
    scene = solution.scene
    if scene.model.loss != "squared":
        raise InputError("The normal equation finds the minimum of the squared error only.")
    fit = best_fit(solution)
    design, shown = fit.design, _abridged(len(fit.theta))
    rows = split(solution).training_rows[_abridged(design.count)]
    cells, raw = scene.take((*scene.model.inputs, scene.model.target), rows), design.raw[:, shown]
    if fit.inverse is None:
        curvatures, directions = bowl(solution).modes
        root = design.unscale(directions / np.sqrt(design.count * curvatures)[:, None])
    else:
        root = design.in_data_units(design.through(design.from_raw, fit.inverse.T))
        root = np.ldexp(root, -design.basis.exponents[-1])
    penalty = np.diag((design.count * bowl(solution).penalties * design.spread**2)[shown]) if fit.ridge else 0
    return NormalEquation(
        design.count,
        len(fit.theta),
        rows,
        design.terms(cells[:, :-1])[:, shown],
        cells[:, -1:],
        raw.T @ raw + penalty,
        root[:, shown].T @ root[:, shown],
        (design.y @ raw)[:, None],
        fit.theta[shown, None],
    )

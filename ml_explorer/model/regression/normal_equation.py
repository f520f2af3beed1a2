"""The matrices of the normal equation in the data's own units, abridged for showing."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.text import InputError
from ml_explorer.maths.linear.least_squares import Fit
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.regression.fit import best_fit, bowl
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.terms import terms_of

_MOST_SHOWN = 4
_ROUNDING = 1e-13  # of a product of two columns, relative to their lengths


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


def _inverse_root(solution: Solution, fit: Fit) -> Floats:
    """R with RᵀR the inverse, in the data's units. Its columns are the terms."""
    design = fit.design
    if fit.inverse is None:
        curvatures, directions = bowl(solution).modes
        return design.unscale(directions / np.sqrt(design.count * curvatures)[:, None])
    root = design.in_data_units(design.through(design.from_raw, fit.inverse.T))
    unscaled: Floats = np.ldexp(root, -design.basis.exponents[-1])
    return unscaled


def _gram(columns: Floats) -> Floats:
    """Without the rounding that would stand in for an exact 0, as between two indicators of one category."""
    gram = columns.T @ columns
    sizes = np.sqrt(np.diag(gram))
    return np.where(np.abs(gram) < _ROUNDING * np.outer(sizes, sizes), 0.0, gram)


@part
def normal_equation(solution: Solution) -> NormalEquation:
    scene = solution.scene
    model = solution.scene.model
    if model.loss != "squared":
        raise InputError("The normal equation finds the minimum of the squared error only.")
    fit = best_fit(solution)
    design = fit.design
    shown = _abridged(len(fit.theta))
    rows = split(solution).training_rows[_abridged(design.count)]
    cells = scene.take((*model.inputs, model.target), rows)
    raw = design.raw[:, shown]
    gram = _gram(raw)
    if fit.ridge:
        gram += np.diag((design.count * bowl(solution).penalties * design.spread**2)[shown])
    root = _inverse_root(solution, fit)[:, shown]
    return NormalEquation(
        count=design.count,
        terms=len(fit.theta),
        rows=rows,
        x=design.terms(cells[:, :-1])[:, shown],
        y=cells[:, -1:],
        gram=gram,
        inverse=root.T @ root,
        moment=(design.y @ raw)[:, None],
        theta=fit.theta[shown, None],
    )


def column_titles(scene: Scene) -> list[str]:
    """Of the columns of X that are shown, with "…" for those between."""
    terms = terms_of(scene.model)
    titles = [
        terms[place].title(scene.data) if terms[place].factors else "1" for place in _abridged(len(terms))
    ]
    return titles if len(terms) <= _MOST_SHOWN else [*titles[:-1], "…", titles[-1]]

"""Slow, literal mathematics that shares no code with the product."""

from fractions import Fraction

import numpy as np

from ml_explorer.model.core.scene import Scene
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.regression.options import with_options


def dataset(**columns):
    return Dataset(tuple(Column.of(name, np.array(values, float)) for name, values in columns.items()))


def scene_of(x, y, **options):
    x = np.reshape(x, (len(y), -1))
    return with_options(Scene(dataset(**{f"x{j + 1}": c for j, c in enumerate(x.T)}, y=y)), **options)


def design_rows(x, degree=1, intercept=True, products=(), number=float):
    rows = [[number(v) for v in row] for row in np.reshape(x, (len(x), -1)).tolist()]
    return [
        [number(1)] * intercept
        + [v**k for v in row for k in range(1, degree + 1)]
        + [row[a] * row[b] for a, b in products]
        for row in rows
    ]


def exact_theta(x, y, **model):
    """The normal equation in rational arithmetic."""
    rows = design_rows(x, number=Fraction, **model)
    rows = [[*row, Fraction(float(target))] for row, target in zip(rows, y, strict=True)]
    size = len(rows[0]) - 1
    system = [[sum(row[i] * row[j] for row in rows) for j in range(size + 1)] for i in range(size)]
    for i in range(size):
        system[i] = [v / system[i][i] for v in system[i]]
        for j in set(range(size)) - {i}:
            system[j] = [a - system[j][i] * b for a, b in zip(system[j], system[i], strict=True)]
    return np.array([float(row[-1]) for row in system])


def digits(found, true):
    found, true = np.asarray(found, float), np.asarray(true, float)
    error = np.abs(found - true) / np.where(true == 0, 1, np.abs(true))
    return -np.log10(max(error.max(), 1e-15))


def scaled_design(x, scaling="standard", **model):
    design = np.array(design_rows(x, **model))
    if scaling == "none":
        return design
    first = int(model.get("intercept", True))
    terms = design[:, first:]
    varies = np.ptp(terms, axis=0) > 0
    spread = np.where(
        varies, terms.std(axis=0, ddof=1) if scaling == "standard" else np.ptp(terms, axis=0), 1
    )
    design[:, first:] = (terms - terms.mean(axis=0)) * varies / spread if first else terms / spread
    return design


def literal_descent(design, y, alpha, steps, start=None, *, ridge=0, momentum=0, batches=None, in_turn=False):
    """`ridge` spares column 0 when it is all ones."""
    theta = np.zeros(design.shape[1]) if start is None else np.array(start, float)
    penalty = np.full(len(theta), ridge / len(y))
    penalty[0] *= not (design[:, 0] == 1).all()
    path, velocity = [theta.copy()], 0
    for step in range(steps):
        rows = slice(None) if batches is None else batches[step]
        x, target = design[rows], y[rows]
        for j in range(len(theta)) if in_turn else [slice(None)]:
            gradient = x.T @ (x @ theta - target) / len(target) + penalty * theta
            velocity = momentum * velocity + gradient
            theta[j] -= alpha * velocity[j]
        path.append(theta.copy())
    return np.array(path)

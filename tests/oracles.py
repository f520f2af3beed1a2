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


def literal_loss(error, loss="squared", delta=None):
    """One row's (cost, slope)."""
    if loss == "absolute":
        return abs(error), float(error > 0) - float(error < 0)
    if loss == "huber" and abs(error) > delta:
        return delta * (abs(error) - delta / 2), delta if error > 0 else -delta
    return error * error / 2, error


def literal_row(score, y, loss="squared", delta=None):
    """One row's (cost, slope), given its θᵀx."""
    if loss != "logistic":
        return literal_loss(score - y, loss, delta)
    h = 1 / (1 + np.exp(-score))
    return -np.log(h if y else 1 - h), h - y


def target_for(loss, y):
    """Two classes, if the loss needs them."""
    return (y > np.median(y)).astype(float) if loss == "logistic" else y


def literal_steps(gradient, start, alpha, steps, variant="batch", momentum=0.8):
    """Each optimiser as a textbook writes it. `gradient(theta, step)` counts steps from 0."""
    theta = np.array(start, float)
    path, first, second = [theta.copy()], 0, 0
    for step in range(steps):
        g = gradient(theta, step)
        if variant == "one-at-a-time":
            for j in range(len(theta)):
                theta[j] -= alpha * gradient(theta, step)[j]
        elif variant == "momentum":
            first = momentum * first + g
            theta -= alpha * first
        elif variant in ("adagrad", "rmsprop"):
            second = second + g**2 if variant == "adagrad" else 0.9 * second + (1 - 0.9) * g**2
            theta -= alpha * g / (second**0.5 + 1e-8)
        elif variant == "adam":
            first = 0.9 * first + (1 - 0.9) * g
            second = 0.999 * second + (1 - 0.999) * g**2
            theta -= (
                alpha
                * (first / (1 - 0.9 ** (step + 1)))
                / ((second / (1 - 0.999 ** (step + 1))) ** 0.5 + 1e-8)
            )
        else:
            theta -= alpha * g
        path.append(theta.copy())
    return np.array(path)


def literal_descent(design, y, alpha, steps, start=None, *, ridge=0, batches=None, variant="batch", **loss):
    """`ridge` spares column 0 when it is all ones."""
    penalty = np.full(design.shape[1], ridge / len(y))
    penalty[0] *= not (design[:, 0] == 1).all()

    def gradient(theta, step):
        rows = slice(None) if batches is None else batches[step]
        scores = design[rows] @ theta
        slopes = scores - y[rows]
        if loss:
            slopes = np.array([literal_row(*pair, **loss)[1] for pair in zip(scores, y[rows], strict=True)])
        return design[rows].T @ slopes / len(scores) + penalty * theta

    return literal_steps(
        gradient, np.zeros(design.shape[1]) if start is None else start, alpha, steps, variant
    )

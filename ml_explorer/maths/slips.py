"""Recognising a run of descent, right or buggy, from the θ it printed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.maths.optimisers.affine import iterate

Update = Literal["simultaneous", "in turn", "in reverse", "no x0"]
_STRIDES = (100, 10, 1000, 50, 500, 20, 200, 25, 150, 250, 5, 2)  # the likeliest first
_ARITHMETIC = 2e-6  # relative; enough for a run in single precision


@dataclass(frozen=True, eq=False)
class Record:
    """One way to read a printed table as θ after known numbers of steps from a start."""

    steps: Ints
    thetas: Floats
    precision: Floats
    start: Floats
    start_precision: Floats

    def first(self, count: int) -> Self:
        return replace(
            self, steps=self.steps[:count], thetas=self.thetas[:count], precision=self.precision[:count]
        )

    def spaced_out(self) -> Iterator[Self]:
        """As if only every so many steps had been printed, with no counter."""
        if len(self.steps) > 2 and self.steps[-1] == len(self.steps):
            for stride in _STRIDES:
                yield replace(self, steps=self.steps * stride)
                yield replace(self, steps=(self.steps - 1) * stride + 1)


def _tables(numbers: Floats, precision: Floats, terms: int) -> Iterator[tuple[Ints | None, Floats, Floats]]:
    """Candidates for (the step counter, θ, its precision); θ may lack θ₀."""
    if numbers.shape[1] == 1 and terms > 1 and len(numbers) >= terms:  # θ printed as a column each time
        whole = len(numbers) // terms * terms
        yield None, numbers[:whole].reshape(-1, terms), precision[:whole].reshape(-1, terms)
    for cells, slack in ((numbers, precision), (numbers.T, precision.T)):
        counter, column = None, cells[:, 0]
        counts = len(column) > 1 and (column == column.round()).all() and (np.diff(column) > 0).all()
        if counts and cells.shape[1] >= max(terms, 2) and column[0] >= 0 and column[-1] <= 1e7:
            if cells.shape[1] == terms:
                yield None, cells, slack
            counter, cells, slack = column.astype(np.intp), cells[:, 1:], slack[:, 1:]
        if cells.shape[1] == terms + 1:  # J was printed too, last or first
            yield counter, cells[:, :-1], slack[:, :-1]
            yield counter, cells[:, 1:], slack[:, 1:]
        elif cells.shape[1] == terms:
            yield counter, cells, slack
        elif cells.shape[1] == terms - 1:
            yield counter, np.pad(cells, ((0, 0), (1, 0))), np.pad(slack, ((0, 0), (1, 0)))


def records(numbers: Floats, precision: Floats, start: Floats) -> list[Record]:
    """The first row may be the start itself, or come after a step from zero or from the given start."""
    found, exact = [], np.zeros(len(start))
    tables = list(_tables(numbers, precision, len(start)))
    # Where the intercept is called b, it is printed last.
    tables += [(counter, np.roll(thetas, 1, 1), np.roll(slack, 1, 1)) for counter, thetas, slack in tables]
    for counter, thetas, slack in tables:
        counter = np.arange(len(thetas)) if counter is None else counter
        if thetas[0].any():
            for origin in (exact, start)[: 1 + bool(start.any())]:
                found += [
                    Record(counter + lag, thetas, slack, origin, exact) for lag in (0, 1) if counter[0] + lag
                ]
        if len(thetas) > 1:
            doubt = np.where(thetas[0] == 0, 0, slack[0])
            found.append(Record(counter[1:] - counter[0], thetas[1:], slack[1:], thetas[0], doubt))
    return found


@dataclass(frozen=True, eq=False)
class Program:
    """A student's loop as it may have been written, with ∇J = hessian · θ − pull."""

    update: Update
    scaling: str
    hessian: Floats
    pull: Floats

    def step(self, alpha: float) -> tuple[Floats, Floats]:
        terms = len(self.pull)
        change = alpha * np.column_stack([self.hessian, -self.pull])
        if self.update == "no x0":
            change[0], change[:, 0] = 0, 0
        elif self.update != "simultaneous":
            order = np.arange(terms)[:: 1 if self.update == "in turn" else -1]
            for place, j in enumerate(order):
                change[j] -= alpha * self.hessian[j, order[:place]] @ change[order[:place]]
        return np.eye(terms) - change[:, :-1], -change[:, -1]

    def path(self, alpha: float, record: Record) -> Floats:
        return iterate(*self.step(alpha), record.start, np.append(0, record.steps))[1:]

    def misses(self, alpha: float, record: Record) -> Floats:
        """By how many tolerances each printed row is off."""
        tolerance = (
            1.01 * record.precision + _ARITHMETIC * np.abs(record.thetas).max(axis=1, keepdims=True) + 1e-300
        )
        step, offset = self.step(alpha)
        for doubt in np.diag(record.start_precision)[record.start_precision > 0]:
            tolerance += np.abs(iterate(step, 0 * offset, doubt, np.append(0, record.steps))[1:])
        return np.asarray(
            np.nan_to_num(
                (np.abs(self.path(alpha, record) - record.thetas) / tolerance).max(axis=1), nan=np.inf
            )
        )

    def explains(self, alpha: float, record: Record) -> bool:
        return bool(self.misses(alpha, record.first(4)).max() <= 1 and self.misses(alpha, record).max() <= 1)

    def likely_alpha(self, record: Record) -> float | None:
        """The α that comes nearest, by Gauss–Newton from what the first move suggests."""
        step, offset = replace(self, update="no x0" if self.update == "no x0" else "simultaneous").step(1)
        downhill = step @ record.start + offset - record.start
        alpha = float((record.thetas[0] - record.start) @ downhill / (downhill @ downhill)) / int(
            record.steps[0]
        )
        for rows, rounds in ((1, 8), (4, 2), (len(record.steps), 3)):
            part = record.first(rows)
            weights = 1 / (
                part.precision + _ARITHMETIC * np.abs(part.thetas).max(axis=1, keepdims=True) + 1e-150
            )
            for _round in range(rounds):
                here = self.path(alpha, part)
                slope = (self.path(alpha * (1 + 1e-7), part) - here) * weights / 1e-7
                change = float(np.sum(slope * (part.thetas - here) * weights) / np.sum(slope * slope))
                if not abs(change) > 1e-10 or not np.isfinite(change):
                    break
                alpha *= 1 + min(max(change, -0.5), 1)
            if not np.isfinite(alpha) or not alpha:
                return None
            if rows == 4 and self.misses(alpha, part).max() > 10:
                break
        return alpha


def roundest(program: Program, record: Record, count: int) -> float | None:
    """The simplest α with which the program explains the record; α × m stands for a missing 1/m."""
    alpha = program.likely_alpha(record)
    if alpha is None or program.misses(alpha, record.first(4)).max() > 10:
        return None
    guesses = [float(f"{alpha / unit:.{digits}g}") * unit for digits in (1, 2, 3) for unit in (1, count)]
    return next((guess for guess in (*guesses, alpha) if program.explains(guess, record)), None)

"""Whether a boundary separates two classes, decided by linear programs.

A row's margin in a direction d is sign · (terms · d), with a sign of +1 for class 1 and −1 for class 0.
If some d leaves no margin negative and not all of them 0, the cross-entropy falls for ever along it.
"""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats, Ints

# Margins are of rows of length 1, along a d whose entries are at most 1.
_ON_THE_BOUNDARY = 1e-10  # the tightest tolerance that HiGHS accepts
_OFF_THE_BOUNDARY = 1e-8
_ROWS_ADDED = 200  # to a linear program in one round, besides a few for each term


@dataclass(frozen=True, eq=False)
class Separation:
    """Two classes that a boundary separates, so that J falls for ever and has no minimum."""

    direction: Floats  # in which it does so
    complete: bool  # otherwise some rows lie on the boundary itself


def _lowest(margins: Floats, count: int) -> Ints:
    return np.arange(len(margins)) if count >= len(margins) else np.argpartition(margins, count)[:count]


def _best_direction(rows: Floats, gains: Floats, guess: Floats) -> tuple[Floats, float]:
    """The d and the t ≥ 0 that make gains · [d, t] greatest, with every margin at least t.

    Few rows matter, so it starts from those nearest to the boundary `guess` and adds any that object.
    """
    from scipy.optimize import linprog  # slow to import, and overlapping classes seldom come here

    terms = rows.shape[1]
    batch = _ROWS_ADDED + 4 * terms
    active = _lowest(rows @ guess, batch)
    while True:
        progress.report()
        answer = linprog(
            -gains,
            A_ub=np.column_stack([-rows[active], np.ones(len(active))]),
            b_ub=np.zeros(len(active)),
            bounds=[(-1, 1)] * terms + [(0, 1)],
            options={"primal_feasibility_tolerance": _ON_THE_BOUNDARY},
        ).x
        if answer is None:  # d = 0 is always allowed
            return np.zeros(terms), 0.0
        direction = answer[:-1]
        least = float(answer[-1])
        spare = rows @ direction - least
        objecting = _lowest(spare, batch)
        objecting = np.setdiff1d(objecting[spare[objecting] < -_ON_THE_BOUNDARY], active)
        if not len(objecting):
            return direction, least
        active = np.append(active, objecting)


def separation_of(terms: Floats, y: Floats, guess: Floats) -> Separation | None:
    """For (rows, k) `terms` and a y of 0 or 1. `guess` is a direction that classifies most rows well."""
    signs = 2 * y - 1
    if (signs * (terms @ guess)).min() > _OFF_THE_BOUNDARY * np.linalg.norm(guess):
        return Separation(guess, complete=True)

    sizes = np.sqrt(np.einsum("ij,ij->i", terms, terms))
    rows = terms * (signs / np.where(sizes > 0, sizes, 1))[:, None]
    total_margin = np.append(rows.sum(axis=0), 0)
    direction, _least = _best_direction(rows, total_margin, guess)
    margins = rows @ direction
    if margins.max() <= _OFF_THE_BOUNDARY or margins.min() < -_OFF_THE_BOUNDARY:
        return None

    least_margin = np.append(np.zeros(len(guess)), 1)
    widest, least = _best_direction(rows, least_margin, guess)
    if least > _OFF_THE_BOUNDARY:
        return Separation(widest, complete=True)
    return Separation(direction, complete=False)

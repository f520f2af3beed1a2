"""Whether a program prints what a reading says, and how much a match proves."""

from collections.abc import Iterator

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, Mask
from ml_explorer.maths.checking.programs import Program
from ml_explorer.maths.checking.readings import CHANGES, Reading

# Relative error allowed for the student's arithmetic, which may be single precision and drifts with time.
_ARITHMETIC = 2e-6
_DRIFT_PER_STEP = 1e-8
_MOST_DRIFT = 2e-4
_CANCELLATION = 2e-7  # J and the gradient keep an error in proportion to their size at the start
_HEAD = 4  # rows to try before all of them
_FEW_STEPS = 20  # if those rows take more, the first is tried alone
_PROGRESS = 0.95  # a round of fitting must leave less than this share of the error
_FAR_OFF = 10  # tolerances; no better α will mend such a miss
_NUDGE = 1e-7  # of α, for a derivative
_ROUGHLY = 1e-4  # of α; the next round would change it by about the square of this


def path_of(program: Program, alpha: float, reading: Reading, steps: Ints) -> Floats:
    """The θ from which the reading's quantity is worked out at each of these steps."""
    before = reading.quantity in CHANGES  # a step's change comes from the θ before it
    return program.thetas(alpha, reading.start, np.maximum(steps - before, 0))


def printed(program: Program, alpha: float, thetas: Floats, reading: Reading) -> Floats:
    """What the program would print at these θ, in the reading's columns."""
    if reading.quantity in CHANGES:
        changes = -alpha * program.gradients(thetas)
        return reading.factor * changes if reading.quantity == "change" else np.abs(changes)
    if reading.quantity == "cost":
        return reading.factor * program.costs(thetas)[:, None]
    values = thetas if reading.quantity == "theta" else reading.factor * program.gradients(thetas)
    return values[:, -reading.cells.width :]


def predicted(program: Program, alpha: float, reading: Reading) -> Floats:
    return printed(program, alpha, path_of(program, alpha, reading, reading.steps), reading)


def _at_start(program: Program, reading: Reading) -> Floats:
    """Before the first step, when nothing has changed."""
    return printed(program, 0, reading.start[None], reading)


def tolerance(program: Program, reading: Reading) -> Floats:
    """How far each printed number may be from the true one."""
    cells = reading.cells
    relative = _ARITHMETIC + np.minimum(_DRIFT_PER_STEP * reading.steps[:, None], _MOST_DRIFT)
    allowed: Floats = 1.01 * cells.precision + relative * np.abs(cells.values).max(axis=1, keepdims=True)
    if reading.quantity in CHANGES:
        allowed = allowed + _CANCELLATION * np.abs(cells.values).sum(axis=0).max()  # about θ's size
    elif reading.quantity != "theta":
        allowed = allowed + _CANCELLATION * np.abs(_at_start(program, reading)).max()
    return allowed + 1e-150


def start_doubt(program: Program, alpha: float, reading: Reading, steps: Ints, path: Floats) -> Floats:
    """How far the rounding of a printed start may have moved `path`, its θ after these steps."""
    doubt = np.zeros_like(path)
    for nudge in np.diag(reading.start_precision)[reading.start_precision > 0]:
        doubt += np.abs(program.thetas(alpha, reading.start + nudge, steps) - path)
    return doubt[:, -reading.cells.width :]


def _allowed(program: Program, alpha: float, reading: Reading, path: Floats) -> Floats:
    return tolerance(program, reading) + start_doubt(program, alpha, reading, reading.steps, path)


def misses(program: Program, alpha: float, reading: Reading) -> Floats:
    """By how many tolerances each row is off: (rows,). Up to 1 is a match."""
    path = path_of(program, alpha, reading, reading.steps)
    allowed = _allowed(program, alpha, reading, path)
    off: Floats = (np.abs(printed(program, alpha, path, reading) - reading.cells.values) / allowed).max(
        axis=1
    )
    off[np.isnan(off)] = np.inf
    return off


def explains(program: Program, alpha: float, reading: Reading) -> bool:
    heads = (1 + int(reading.steps[0] == 0), _HEAD) if reading.steps[:_HEAD][-1] > _FEW_STEPS else (_HEAD,)
    return all(misses(program, alpha, each).max() <= 1 for each in (*map(reading.first, heads), reading))


def evidence(
    program: Program, alpha: float, reading: Reading, fitted: int = 0, rows: Mask | None = None
) -> float:
    """How many printed digits a match would account for, in all rows or in these.

    Only the change from row to row counts, as any program can stand still. Each of the `fitted`
    unknowns (α, a step) can be chosen to suit one number, so that number proves nothing.
    """
    values = reading.cells.values
    changes = np.abs(np.diff(values, axis=0, prepend=_at_start(program, reading)))
    path = path_of(program, alpha, reading, reading.steps)
    digits = np.log10(np.fmax(changes / (2 * _allowed(program, alpha, reading, path)), 1))
    digits = digits if rows is None else digits[rows]
    return float(np.sort(digits, axis=None)[: max(digits.size - fitted, 0)].sum())


def first_guess(program: Program, reading: Reading) -> float:
    """The α that suits the first move, if the path were straight. It may be negative, or not a number."""
    moved = reading.first(2 if reading.steps[0] == 0 else 1)
    start = _at_start(program, reading)
    gradient = program.gradients(reading.start[None])
    if reading.quantity == "theta":
        downhill = -gradient[0, -reading.cells.width :]
    elif reading.quantity in CHANGES:
        downhill = printed(program, 1, reading.start[None], reading)[0]
        moved = moved.at(np.ones(1, np.intp))  # it is the change of one step, however late
    else:
        tiny = _NUDGE * np.abs(program.costs(reading.start[None])[0]) / np.sum(gradient**2)
        downhill = (printed(program, 0, reading.start - tiny * gradient, reading) - start)[0] / tiny
    change = moved.cells.values[-1] - start[0]
    return float(change @ downhill / (downhill @ downhill) / moved.steps[-1])


def _refined(program: Program, alpha: float, reading: Reading, rounds: int, enough: float) -> float:
    """Gauss–Newton on α, which at most halves or doubles in a round."""
    weights = 1 / tolerance(program, reading)
    last_error = np.inf
    for _round in range(rounds):
        here = predicted(program, alpha, reading)
        error = np.sum(((reading.cells.values - here) * weights) ** 2)
        if not error < _PROGRESS * last_error:
            break
        last_error = error
        slope = (predicted(program, alpha * (1 + _NUDGE), reading) - here) * weights / _NUDGE
        change = float(np.sum(slope * (reading.cells.values - here) * weights) / np.sum(slope * slope))
        if not np.isfinite(change):
            break
        alpha *= 1 + min(max(change, -0.5), 1)
        if abs(change) < enough:
            break
    return alpha


def _roundings(alpha: float, count: int) -> Iterator[float]:
    """Simplest first. A round α times m stands for a missing 1/m."""
    for digits in (1, 2, 3):
        for unit in (1, count):
            yield float(f"{alpha / unit:.{digits}g}") * unit
    yield alpha


def fitted_alpha(program: Program, reading: Reading, count: int) -> float | None:
    """The simplest α with which the program explains the reading, if the search finds one."""
    if reading.steps[0] == 0 and misses(program, 1, reading.first(1))[0] > 1:
        return None
    alpha = first_guess(program, reading)
    if not np.isfinite(alpha) or alpha == 0:
        return None
    first_move = 2 if reading.steps[0] == 0 else 1
    for rows, rounds in ((first_move, 8), (_HEAD, 3)):
        alpha = _refined(program, alpha, reading.first(rows), rounds, _ROUGHLY)
        if misses(program, alpha, reading.first(rows)).max() > _FAR_OFF:
            return None
    alpha = _refined(program, alpha, reading, 4, _NUDGE)
    return next((each for each in _roundings(alpha, count) if explains(program, each, reading)), None)


def is_sensitive(program: Program, alpha: float, reading: Reading) -> bool:
    """Whether rounding alone could move these rows by more than they are allowed to miss."""
    here = predicted(program, alpha, reading)
    allowed = tolerance(program, reading)
    twins = (predicted(program, alpha * (1 + nudge), reading) for nudge in (_NUDGE, -_NUDGE))
    return any((np.abs(twin - here) > allowed).any() for twin in twins)

"""Looking for a program, an α and a reading under which the printed numbers come out."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from ml_explorer.common import progress
from ml_explorer.maths.checking.matching import evidence, explains, fitted_alpha, predicted
from ml_explorer.maths.checking.placing import Track, usual_spacings
from ml_explorer.maths.checking.readings import Reading
from ml_explorer.model.regression.check.suspects import Suspect, Suspects

_LIKELIEST_GAPS = 4  # between rows, to try where α is unknown too
_DIGITS_IN_A_ROUND_ALPHA = 1.5  # there are some thirty of them to choose from
# Printed digits that a match has to account for. It takes more to accuse than to agree.
DIGITS_TO_AGREE = 1.0
DIGITS_TO_ACCUSE = 5.0
FEWEST_ROWS = 3  # that make a history
# Such runs end in the right run's valley, so their last θ could be a right run's from another start.
_SLIPS_THAT_ARRIVE = ("not-simultaneous", "skipped-row")


@dataclass(frozen=True, eq=False)
class Match:
    suspect: Suspect
    reading: Reading
    alpha: float  # as the program used it, a wrong sign or length included
    alpha_fitted: bool = False
    steps_fitted: bool = False

    @property
    def digits(self) -> float:
        """How many printed digits it accounts for, beyond those that were used to find it."""
        is_round = self.alpha_fitted and significant_digits(self.alpha) == 1
        unknowns = int(self.steps_fitted) + int(self.alpha_fitted and not is_round)
        return (
            evidence(self.suspect.program, self.alpha, self.reading, unknowns)
            - is_round * _DIGITS_IN_A_ROUND_ALPHA
        )


def significant_digits(value: float) -> int:
    """4 stands for any more than 3."""
    return next((n for n in (1, 2, 3) if math.isclose(float(f"{value:.{n}g}"), value, rel_tol=1e-9)), 4)


def _pairs(suspects: Iterable[Suspect], readings: Sequence[Reading]) -> Iterator[tuple[Suspect, Reading]]:
    for suspect in suspects:
        for reading in readings:
            progress.report()
            yield suspect, reading


def _uncounted(readings: Sequence[Reading]) -> list[Reading]:
    """One for each choice of columns and start, as the steps are to be found."""
    return [each for each in readings if not each.counted and each.steps[0] == 1]


def _with_alphas(
    suspects: Iterable[Suspect], readings: Sequence[Reading], alphas: Sequence[float]
) -> Iterator[tuple[Suspect, Reading, float]]:
    for suspect, reading in _pairs(suspects, readings):
        if reading.steps[0] == 0 and not explains(suspect.program, 1, reading.first(1)):
            continue  # it does not even start there
        for alpha in alphas:
            if explains(suspect.program, alpha, reading):
                yield suspect, reading, alpha


def _with_any_alpha(
    suspects: Iterable[Suspect], readings: Sequence[Reading], count: int
) -> Iterator[tuple[Suspect, Reading, float]]:
    for suspect, reading in _pairs(suspects, readings):
        if alpha := fitted_alpha(suspect.program, reading, count):
            yield suspect, reading, alpha


def _at_any_steps(
    suspects: Iterable[Suspect], readings: Sequence[Reading], alphas: Sequence[float], reach: int
) -> Iterator[tuple[Suspect, Reading, float]]:
    for suspect, reading in _pairs(suspects, _uncounted(readings)):
        for alpha in alphas:
            if placed := Track(suspect.program, alpha, reading, reach // len(reading.start)).evenly_placed():
                yield suspect, placed, alpha


def _spaced(suspects: Suspects, readings: Sequence[Reading], most: int | None = None) -> list[Reading]:
    widest = suspects.reach.widest_gap
    return [each for reading in _uncounted(readings) for each in usual_spacings(reading, widest, most)]


def right_with_alpha(suspects: Suspects, readings: Sequence[Reading], alpha: float) -> Iterator[Match]:
    """Right programs that print these numbers with this α, the plainest first."""
    for found in _with_alphas(suspects.right, readings, [alpha]):
        yield Match(*found)
    for found in chain(
        _at_any_steps(suspects.right[:1], readings, [alpha], suspects.reach.far),
        _at_any_steps(suspects.right[1:], readings, [alpha], suspects.reach.near),
        _with_alphas(suspects.likely.right, _spaced(suspects, readings), [alpha]),
    ):
        yield Match(*found, steps_fitted=True)


def right_with_any_alpha(suspects: Suspects, readings: Sequence[Reading]) -> Iterator[Match]:
    for found in _with_any_alpha(suspects.right, readings, suspects.count):
        if found[2] > 0:
            yield Match(*found, alpha_fitted=True)
    # Fitting can miss α where the first row is far along a bent path.
    for suspect in suspects.likely.right:
        for found in _with_alphas([suspect], readings, suspect.usual_alphas):
            yield Match(*found, alpha_fitted=True)
    for suspect in suspects.likely.right:
        for found in _at_any_steps([suspect], readings, suspect.usual_alphas, suspects.reach.near // 4):
            yield Match(*found, alpha_fitted=True, steps_fitted=True)
    for found in _with_any_alpha(
        suspects.right[:1], _spaced(suspects, readings, _LIKELIEST_GAPS), suspects.count
    ):
        if found[2] > 0:
            yield Match(*found, alpha_fitted=True, steps_fitted=True)


def slipped_alphas(alpha: float, count: int) -> list[float]:
    """What α comes to with a wrong sign, a missing 1/m or a factor of 2."""
    return [sign * alpha * factor for sign in (1, -1) for factor in (1, count, 2, 0.5, 2 * count)][1:]


def wrong_length(suspects: Suspects, readings: Sequence[Reading], alpha: float) -> Iterator[Match]:
    """Programs whose only slip is in the length or the sign of their steps."""
    for found in _with_alphas(suspects.right, readings, slipped_alphas(alpha, suspects.count)):
        yield Match(*found)


def slipped_with_alpha(suspects: Suspects, readings: Sequence[Reading], alpha: float) -> Iterator[Match]:
    """Programs with a slip that print these numbers, those with fewer slips first."""
    own_scaling = suspects.own_scaling.slipped
    lengths = slipped_alphas(alpha, suspects.count)
    yield from wrong_length(suspects, readings, alpha)
    for found in _with_alphas(suspects.slipped, readings, [alpha]):
        yield Match(*found)
    for found in _with_alphas(own_scaling, readings, lengths):
        yield Match(*found)
    histories = [each for each in readings if each.plain and len(each.steps) >= FEWEST_ROWS]
    for found in _at_any_steps(suspects.right[:1], histories, lengths, suspects.reach.near):
        yield Match(*found, steps_fitted=True)
    thetas = [each for each in readings if each.quantity == "theta"]
    for suspect in own_scaling:
        telling = histories if suspect.slips[0] in _SLIPS_THAT_ARRIVE else thetas
        for found in _at_any_steps([suspect], telling, [alpha], suspects.reach.near):
            yield Match(*found, steps_fitted=True)


def slipped_with_any_alpha(suspects: Suspects, readings: Sequence[Reading]) -> Iterator[Match]:
    for found in _with_any_alpha(suspects.right, readings, suspects.count):
        if found[2] < 0:
            yield Match(*found, alpha_fitted=True)
    for found in _with_any_alpha(suspects.likely.slipped, readings, suspects.count):
        yield Match(*found, alpha_fitted=True)


def is_proof(match: Match) -> bool:
    """Whether a slipped program's match is too good to be chance."""
    guessed = match.alpha_fitted or match.steps_fitted
    if match.suspect.slips == ("integers",) and match.reading.quantity == "theta" and not guessed:
        # Whole numbers have few digits to count, so they must come out exactly.
        expected = predicted(match.suspect.program, match.alpha, match.reading)
        return len(expected) >= FEWEST_ROWS and bool((expected == match.reading.cells.values).all())
    return match.digits >= DIGITS_TO_ACCUSE


def lies_on_a_right_path(suspects: Suspects, readings: Sequence[Reading], alpha: float) -> bool:
    """Whether the rows could be a right run's, printed at uneven steps or under a misread counter."""
    distinct = {(each.cells.values.tobytes(), each.start.tobytes(), each.factor): each for each in readings}
    for suspect, reading in _pairs(suspects.right, list(distinct.values())):
        reach = suspects.reach.far if suspect is suspects.right[0] else suspects.reach.near
        if Track(suspect.program, alpha, reading, reach // len(reading.start)).holds_every_row():
            return True
    return False

"""From matches to a verdict. Every right reading gets its turn before any slip does."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import Message
from ml_explorer.maths.checking.matching import (
    evidence,
    explains,
    first_guess,
    is_sensitive,
    misses,
    predicted,
)
from ml_explorer.maths.checking.readings import Cells, Reading, cost_factors
from ml_explorer.model.regression.check import search, wording
from ml_explorer.model.regression.check.search import Match, significant_digits
from ml_explorer.model.regression.check.suspects import Suspect, Suspects

Verdict = Literal["right", "wrong", "undecided"]
_MOST_WEAK_MATCHES = 8  # to look past for one that proves something
_COST_SLACK = 0.02  # relative; a rounded θ leaves its J that much open, and a wrong J is off by more


@dataclass(frozen=True, eq=False)
class Comparison:
    """The printed numbers beside the right ones."""

    reading: Reading
    right: Floats  # what the reading's cells should have been
    alpha: float  # the α that was meant, or else the one that the run suggests
    suspect: Suspect  # their program, as far as it is known
    first_wrong: int | None = None  # a row of the reading


@dataclass(frozen=True, eq=False)
class Diagnosis:
    verdict: Verdict
    sentences: tuple[Message, ...]
    slips: tuple[str, ...] = ()  # together they reproduce the run
    comparison: Comparison | None = None  # None where it is not known what the numbers are

    @property
    def step(self) -> int | None:
        """The first that differs."""
        shown = self.comparison
        return None if not shown or shown.first_wrong is None else int(shown.reading.steps[shown.first_wrong])

    @property
    def main_slip(self) -> str:
        """The lesson figure `slip`. Only a run that is known to be right has "none"."""
        return next(iter(self.slips), "none" if self.verdict == "right" else "unknown")

    def summary(self) -> dict[str, object]:
        """The `check` of a fit's result."""
        return {"verdict": self.verdict, "step": self.step, "slips": list(self.slips)}


def _length_slips(ratio: float, count: int) -> list[str]:
    """The slips that make a step `ratio` times what it should be."""
    known = [
        (1, []),
        (count, ["no-mean"]),
        (2, ["doubled"]),
        (0.5, ["halved"]),
        (2 * count, ["no-mean", "doubled"]),
    ]
    slips = next((names for size, names in known if math.isclose(abs(ratio), size)), ["other-alpha"])
    return ["wrong-sign", *slips] if ratio < 0 else slips


def _strongest(matches: Iterable[Match]) -> Match | None:
    """The first match that proves something, or failing that the first of all."""
    weak: list[Match] = []
    for match in matches:
        if match.digits >= search.DIGITS_TO_AGREE:
            return match
        weak.append(match)
        if len(weak) == _MOST_WEAK_MATCHES:
            break
    return next(iter(weak), None)


@dataclass(frozen=True, eq=False)
class Judge:
    suspects: Suspects
    meant: float | None  # the α that the student gave
    costs: Cells | None  # a column that is labelled as J

    def diagnose(self, groups: Sequence[Sequence[Reading]], terms: int) -> Diagnosis:
        doubt = None  # left by the first group; J may settle what a rounded θ cannot
        for place, readings in enumerate(groups):
            found = self._recognise(readings)
            if found and found.comparison:
                theta_failed = place > 0 and doubt is None and self.costs is not None and groups[0][0].plain
                return (
                    self.undecided(wording.ONLY_COST_FITS)
                    if theta_failed and found.verdict == "right"
                    else found
                )
            if place == 0:
                doubt = found
        every_reading = [each for readings in groups for each in readings]
        if not any(each.complete for each in every_reading):
            return self.undecided(wording.unreadable(terms))
        return doubt or self._unrecognised(every_reading)

    def _recognise(self, readings: Sequence[Reading]) -> Diagnosis | None:
        # Columns that were picked out of a table can clear a run, but not accuse it.
        accusing = [each for each in readings if each.complete]
        if self.meant:
            return self._with_alpha(readings, accusing, self.meant)
        if match := _strongest(search.right_with_any_alpha(self.suspects, readings)):
            return self._agreed(match, readings)
        return self._first_proved(search.slipped_with_any_alpha(self.suspects, accusing))

    def _with_alpha(
        self, readings: Sequence[Reading], accusing: Sequence[Reading], alpha: float
    ) -> Diagnosis | None:
        right = _strongest(search.right_with_alpha(self.suspects, readings, alpha))
        # Whole numbers hide so much that under some other scaling they nearly always fit.
        whole = right and (right.reading.cells.precision >= 1).all()
        faint = (
            right and whole and right.digits < search.DIGITS_TO_AGREE and self._scaling_slip(right.suspect)
        )
        if right and not faint:
            return self._agreed(right, readings)
        if found := self._first_proved(search.slipped_with_alpha(self.suspects, accusing, alpha)):
            return found
        if right:
            return self._agreed(right, readings)
        # Perhaps the α that was given is not the one in the code.
        if match := _strongest(search.right_with_any_alpha(self.suspects, accusing)):
            return (
                self._other_alpha(match, alpha)
                if search.is_proof(match)
                else self.undecided(wording.NO_MATCH)
            )
        return self._first_proved(search.slipped_with_any_alpha(self.suspects.own_scaling, accusing))

    def _first_proved(self, slipped: Iterable[Match]) -> Diagnosis | None:
        match = next((each for each in slipped if search.is_proof(each) and self._tells_apart(each)), None)
        return self._accused(match) if match else None

    def _right_like(self, suspect: Suspect) -> Suspect:
        """The right program with the same scaling."""
        right = self.suspects.right
        return next((each for each in right if each.scaling == suspect.scaling), right[0])

    def _tells_apart(self, match: Match) -> bool:
        """Rows that a right run prints too, such as those at the minimum, are no sign of a slip."""
        if match.suspect.slips == ("integers",):
            return True
        right = self._right_like(match.suspect).program
        differing = misses(right, self.meant or abs(match.alpha), match.reading) > 1
        digits = evidence(match.suspect.program, match.alpha, match.reading, rows=differing)
        return digits >= search.DIGITS_TO_ACCUSE

    def undecided(self, reason: Message) -> Diagnosis:
        advice = (wording.WHAT_TO_PRINT,) if self.meant else (wording.WHAT_TO_PRINT, wording.GIVE_ALPHA)
        return Diagnosis("undecided", (reason, *advice))

    def _scaling_slip(self, suspect: Suspect) -> tuple[str, ...]:
        differs = suspect.scaling != self.suspects.right[0].scaling and suspect.scaling in wording.SCALINGS
        return ("scaling",) if differs else ()

    def _scaling_sentences(self, suspect: Suspect) -> list[Message]:
        return [Message(wording.SCALINGS[suspect.scaling])] if self._scaling_slip(suspect) else []

    def _cost_factor(self, match: Match) -> float | None:
        """The printed J over ours, if it is the J of the run, from just before or after each update."""
        reading = match.reading
        if reading.quantity == "cost":
            return reading.factor
        if self.costs is None:
            return None
        rows = int((reading.steps > 0).sum())
        steps = reading.steps[-rows:]
        printed = self.costs.rows(slice(-rows, None))
        cells = Cells(printed.values, printed.precision + _COST_SLACK * np.abs(printed.values))
        for factor in cost_factors(self.suspects.count):
            for lag in (0, -1, 1):
                costs = replace(reading, quantity="cost", cells=cells, steps=steps + lag, factor=factor)
                if explains(match.suspect.program, match.alpha, costs):
                    return factor
        return None

    def _could_hide_a_slip(self, match: Match) -> bool:
        """Whether a slip prints the same numbers, though its first steps differ."""
        reading = match.reading
        if (np.diff(reading.steps, prepend=0) <= 1).all():
            return False
        rivals = [each for each in self.suspects.slipped if each.scaling == match.suspect.scaling]
        return any(explains(each.program, match.alpha, reading) for each in rivals)

    def _agreed(self, match: Match, readings: Sequence[Reading]) -> Diagnosis:
        """A right program prints these numbers."""
        if match.digits < search.DIGITS_TO_AGREE:
            return self.undecided(wording.TOO_FEW_DIGITS)
        if match.steps_fitted and self.meant and len(match.reading.steps) > 1:
            longer = search.wrong_length(self.suspects, readings, self.meant)
            if any(each.digits >= match.digits for each in longer):
                return self.undecided(wording.LONGER_OR_FEWER)
        without_mean = match.alpha / self.suspects.count
        if not self.meant and significant_digits(without_mean) < significant_digits(match.alpha):
            sentences = wording.right_if_alpha_is(match.alpha), wording.no_mean_if_alpha_is(without_mean)
            return Diagnosis("undecided", sentences, ("no-mean",), _as_printed(match))
        return self._right(match, match.alpha)

    def _right(self, match: Match, alpha: float, *remarks: Message) -> Diagnosis:
        scaling = self._scaling_slip(match.suspect)
        sentences = [
            wording.agreement(match.reading, alpha),
            *remarks,
            *self._scaling_sentences(match.suspect),
        ]
        from_printed_start = match.reading.start_precision.any()
        if from_printed_start and match.reading.start.any():
            sentences.append(wording.FROM_FIRST_ROW)
        if self.costs is not None and not from_printed_start and self._cost_factor(match) is None:
            sentences.append(wording.COST_DIFFERS)
        if self._could_hide_a_slip(match):
            sentences += [wording.COULD_HIDE_A_SLIP, wording.WHAT_TO_PRINT]
        return Diagnosis("right", tuple(sentences), scaling, _as_printed(match))

    def _other_alpha(self, match: Match, meant: float) -> Diagnosis:
        """Right descent with a round α is likelier a mistake in what was typed here than in the code."""
        if significant_digits(match.alpha) > 2 and not match.steps_fitted:
            return self._accused(match)
        sentences = (
            wording.other_alpha(match.alpha, meant),
            *self._scaling_sentences(match.suspect),
            wording.right_if_alpha_is(match.alpha),
        )
        slips = ("other-alpha", *self._scaling_slip(match.suspect))
        return Diagnosis("undecided", sentences, slips, replace(_as_printed(match), alpha=meant))

    def _accused(self, match: Match) -> Diagnosis:
        """A program with a slip prints these numbers."""
        used = abs(match.alpha)
        count = self.suspects.count
        suspect = match.suspect
        lacks_mean = significant_digits(used / count) < significant_digits(used)
        alpha = self.meant or (used / count if lacks_mean else used)
        if not suspect.slips and math.isclose(self._cost_factor(match) or 0, match.alpha / alpha):
            return self._right(match, alpha, wording.RIGHT_FOR_THAT_COST)
        slips = (*suspect.slips, *_length_slips(match.alpha / alpha, count), *self._scaling_slip(suspect))
        reading = match.reading
        if "other-alpha" in slips and reading.quantity != "theta":  # another start can look the same
            return self.undecided(wording.NO_MATCH)
        if suspect.slips == ("integers",) and reading.quantity == "theta":  # nothing was rounded in print
            reading = replace(reading, cells=Cells(reading.cells.values, 0 * reading.cells.precision))
        comparison = _beside(self._right_like(suspect), alpha, reading)
        if comparison.first_wrong is None:
            return self.undecided(wording.TOO_FEW_DIGITS)
        sentences = [wording.first_difference(int(match.reading.steps[comparison.first_wrong]), alpha)]
        sentences += wording.on_slips(slips, squared=not self.suspects.loops)
        if "other-alpha" in slips:
            sentences.append(wording.other_alpha(used, alpha))
        sentences += self._scaling_sentences(suspect)
        return Diagnosis("wrong", tuple(sentences), slips, replace(comparison, suspect=suspect))

    def _rounding_decides(self, shown: Comparison) -> bool:
        """A large α can make a run chaotic, and at a crease the last digit picks the way."""
        if self.suspects.loss.steepest == math.inf and shown.reading.start_precision.any():
            return True
        so_far = shown.reading.first((shown.first_wrong or 0) + 1)
        return is_sensitive(shown.suspect.program, shown.alpha, so_far)

    def _unrecognised(self, readings: Sequence[Reading]) -> Diagnosis:
        """No known program prints these numbers. That is wrong only if it is clear what they are."""
        right = self.suspects.right[0]
        clear: list[Comparison] = []
        # J and the gradient do not show where the run began, so a mismatch in them proves nothing.
        thetas = [each for each in readings if each.quantity == "theta"]
        for reading in thetas:
            alpha = self.meant or float(f"{abs(first_guess(right.program, reading)):.2g}")
            if len(reading.steps) < search.FEWEST_ROWS or not 0 < alpha < math.inf:
                continue
            comparison = _beside(right, alpha, reading)
            good_rows = comparison.first_wrong or 0
            began_right = good_rows >= search.FEWEST_ROWS and (
                evidence(right.program, alpha, reading.first(good_rows), 1) >= search.DIGITS_TO_ACCUSE
            )
            # A loop is searched only a short way, so rows without a counter may lie farther on.
            placed = reading.counted or not self.suspects.loops
            if comparison.first_wrong is not None and (
                began_right or (reading.plain and self.meant and placed)
            ):
                clear.append(comparison)
        if not clear:
            return self.undecided(wording.NO_MATCH)
        # The reading that stays right the longest, and not one that blames the start.
        best = max(
            clear, key=lambda each: each.reading.steps[each.first_wrong] > 0 and 1 + (each.first_wrong or 0)
        )
        histories = [each for each in thetas if len(each.steps) > 1]
        if search.lies_on_a_right_path(self.suspects, histories, best.alpha):
            return self.undecided(wording.UNEVEN)
        step = int(best.reading.steps[best.first_wrong])
        if self.suspects.loops and self._rounding_decides(best):
            return self.undecided(wording.SENSITIVE)
        return Diagnosis(
            "wrong", (wording.first_difference(step, best.alpha), wording.UNKNOWN_SLIP), (), best
        )


def _as_printed(match: Match) -> Comparison:
    right = predicted(match.suspect.program, match.alpha, match.reading)
    return Comparison(match.reading, right, match.alpha, match.suspect)


def _beside(right: Suspect, alpha: float, reading: Reading) -> Comparison:
    """The reading beside what a right program would print."""
    wrong = np.flatnonzero(misses(right.program, alpha, reading) > 1)
    first_wrong = int(wrong[0]) if len(wrong) else None
    return Comparison(reading, predicted(right.program, alpha, reading), alpha, right, first_wrong)

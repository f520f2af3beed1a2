"""The hypothesis written out, with digits enough to work out the curve from it."""

import math
import re

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.notation import rewritten
from ml_explorer.common.numbers import short
from ml_explorer.maths.linear.design import Design
from ml_explorer.maths.linear.summary import lengths
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.runs import run, theta_at
from ml_explorer.model.regression.terms import Term, terms_of
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span

_ONE_SYMBOL = re.compile(r"(?!\d)\w+|(log|log10|log₁₀|sqrt|√)\([^()]*\)")
_MOST_TERMS_WRITTEN = 6
_FEWEST_TERMS_WRITTEN = 2  # their names are cut short instead
_SHORTEST_NAME = 4
_ROOM_FOR_COST = 25  # characters
_ALL_DIGITS = 17
_ROUNDING = 1e-12  # a term that adds less than this share to the predictions is left over from rounding
_TOLERANCE = 0.005  # how far rounding may move the curve, as a share of y's deviation: under a pixel


@np.errstate(all="ignore")
def usable_digits(design: Design, theta: Floats, fewest: int = 4) -> list[int]:
    """For each θⱼ in the data's units, the significant digits at which rounding does not move the curve.

    Terms that nearly cancel, as the powers of a year do, need many.
    """
    # Each of these is a root mean square over the rows, times √m.
    term_sizes = lengths(design.raw)
    deviation = lengths(design.y if design.constant_y else design.y[1:])
    miss = lengths(design.raw @ theta - design.y)  # a line far from the points needs no more than they do
    allowed = _TOLERANCE * np.fmax(deviation, miss) / len(theta)
    last_place = np.floor(np.log10(2 * allowed / term_sizes))  # rounding errs by half of its last place
    digits = np.floor(np.log10(np.abs(theta))) - last_place + 1
    digits[~np.isfinite(digits)] = fewest
    return [int(count) for count in digits.clip(fewest, _ALL_DIGITS)]


@np.errstate(all="ignore")
def _without_rounding(design: Design, theta: Floats) -> Floats:
    term_sizes = np.abs(theta) * lengths(design.raw)
    whole = lengths(design.raw @ theta)
    return np.where(np.isfinite(whole) & (term_sizes < _ROUNDING * whole), 0.0, theta)


def _coefficient(value: float, digits: int, first: bool) -> str:
    if first:
        return short(value, digits)
    return (" − " if value < 0 else " + ") + short(abs(value), digits)


def _name(data: Dataset, term: Term) -> str:
    """In brackets, unless it reads as one symbol."""
    title = term.title(data)
    return title if all(map(_ONE_SYMBOL.fullmatch, data.short_titles(term.factors))) else f"[{title}]"


def equation(scene: Scene, design: Design, theta: Floats, digits: int = 4, room: float = math.inf) -> str:
    """`theta` is in the data's units. It has at least `digits`, and the terms that fit `room` characters."""
    terms = terms_of(scene.model)[:_MOST_TERMS_WRITTEN]
    theta = _without_rounding(design, theta)
    text = ""
    written = 0
    for term, value, count in zip(terms, theta.tolist(), usable_digits(design, theta, digits), strict=False):
        number = _coefficient(value, count, first=not written)
        name = _name(scene.data, term)
        left = room - len(text + number)
        must_appear = written < _FEWEST_TERMS_WRITTEN
        if must_appear and len(name) > left:
            name = name[: max(int(left), _SHORTEST_NAME)] + "…"
        addition = f"{number}·{name}" if term.factors else number
        if not must_appear and len(text + addition) > room:
            break
        text += addition
        written += 1
    text += " + …" if len(theta) > written else ""
    return rewritten("h(x) = ") + (f"σ({text})" if design.link else text)


def equation_and_cost(solution: Solution, step: int | None, room: float) -> list[Span]:
    """At this step of the run, for a caption of `room` characters."""
    path = run(solution)
    design = best_fit(solution).design
    theta = design.unscale(theta_at(solution, step))
    return [
        (equation(solution.scene, design, theta, room=room - _ROOM_FOR_COST), look().current),
        (f"    J = {short(path.costs[path.index_of(step)])}", look().residual),
    ]

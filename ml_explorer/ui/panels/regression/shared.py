"""Wording and styles that the regression panels share."""

import math

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.notation import rewritten
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _
from ml_explorer.maths.linear.design import Design
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.regression.fan import Fan
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.terms import moved_symbol, term_count, terms_of, theta_symbol
from ml_explorer.model.settings.regression import Model
from ml_explorer.ui.kit.theme import look, mixed
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.plot.cloud import Styles
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.shapes import Shape


def theta_title(data: Dataset, model: Model, place: int) -> str:
    """For an axis, which always shows the θ that descent moves."""
    names = {"theta": moved_symbol(model, place), "term": terms_of(model)[place].title(data)}
    return ("{theta} ({term})" if model.scaling == "none" else _("{theta} ({term}, scaled)")).format(**names)


def slice_remark(model: Model, path: bool, has_minimum: bool) -> list[Span]:
    if not has_minimum:
        remark = _("A slice of J; the path is its shadow.") if path else _("A slice of J.")
    elif path:
        remark = _("A slice through the minimum; the path is its shadow.")
    else:
        remark = _("A slice through the minimum.")
    return [(remark, look().muted)] if term_count(model) > 2 else []


def row_styles(solution: Solution) -> Styles:
    groups = split(solution).groups
    theme = look()
    if groups is None:
        return Styles([theme.data])
    waiting = mixed(theme.paper, theme.rule, 0.6)
    return Styles([theme.data, theme.serial(1), waiting], ["dot", "diamond", "dot"], groups)


def _has_waiting_rows(solution: Solution) -> bool:
    examples = solution.scene.model.examples
    return examples is not None and examples < split(solution).available


def split_keys(solution: Solution, held_out: str, held_out_shape: Shape, waiting: str) -> list[Key]:
    """For those of the held-out and the waiting rows that there are, in these colours."""
    keys: list[Key] = []
    if split(solution).held_out is not None:
        keys.append((_("held out"), held_out, held_out_shape))
    if _has_waiting_rows(solution):
        keys.append((_("not used yet"), waiting, "dot"))
    return keys


def row_keys(solution: Solution) -> list[Key]:
    """For the rows that `row_styles` sets apart, and the training rows if they are only some of the rest."""
    keys = split_keys(solution, look().serial(1), "diamond", row_styles(solution).colours[-1])
    return [(_("training"), look().data, "dot"), *keys] if _has_waiting_rows(solution) else keys


def rounded_up(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    decade = 10.0 ** math.floor(math.log10(value))
    return next(each * decade for each in (1, 2, 5, 10) if each * decade >= value)


def fan_title(drawn: Fan) -> str:
    title = _("resamples: {count}") if drawn.resampled else _("other samples: {count}")
    return title.format(count=len(drawn))


@np.errstate(all="ignore")
def conversion(model: Model, design: Design, scaled: Floats, places: list[int]) -> list[str]:
    """A line for each of these θ′ⱼ, on how θⱼ in the data's units follows from it. None without scaling."""
    if model.scaling == "none":
        return []
    theta = design.unscale(scaled)
    lines = []
    for place in sorted(places, reverse=True):  # the intercept's line uses the others
        formula = moved_symbol(model, place)
        if place or not model.intercept:
            formula += f" / {short(design.spread[place])}"
        elif len(theta) == 2:
            sign = "+" if design.centre[1] < 0 else "−"
            formula += f" {sign} {short(abs(design.centre[1]))} × {theta_symbol(model, 1)}"
        else:
            formula += rewritten(" − Σ μⱼθⱼ")
        lines.append(f"{theta_symbol(model, place)} = {formula} = {short(theta[place])}")
    return lines

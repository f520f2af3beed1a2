"""Named figures that lessons may quote as {name} and test as "name < 50". No lesson text is ever run."""

import math
import operator
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ml_explorer.common.notation import Form
from ml_explorer.common.text import InputError
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Value as Value
from ml_explorer.model.lessons.text import PLACEHOLDER, Piece, pieces, quoted_names
from ml_explorer.model.regression.symbols import shown_form
from ml_explorer.model.topics import FACTS as FACTS

Values = Mapping[str, Value]

# These describe the window, not the scene: the current step, rows selected, and whether one is hovered.
VIEW_FACTS = ("step", "selected", "hovering")
_HAS_INTERCEPT = "has intercept"  # with its space, no lesson can quote it
_HAS_ONE_SLOPE = "has one slope"
_ROUNDING = 1e-6  # what "~=" allows for
_CONDITION = re.compile(r"\s*(\w+)\s*(<=|>=|==|!=|~=|<|>)\s*([-+.\w]+)\s*")


def _nearly_equal(left: Any, right: Any) -> bool:
    if isinstance(left, str):
        return bool(left == right)
    return math.isclose(left, right, rel_tol=_ROUNDING, abs_tol=_ROUNDING**2)


_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "~=": _nearly_equal,
}


class Condition(NamedTuple):
    """A figure, compared with a number, a word or another figure."""

    name: str
    sign: str
    other: str

    @classmethod
    def parse(cls, source: str) -> "Condition":
        match = _CONDITION.fullmatch(source)
        if match is None:
            raise InputError("“{text}” is not a condition like “steps < 50”.", text=source)
        return cls(*match.groups())

    def holds(self, values: Values) -> bool:
        left = values.get(self.name)
        right = values.get(self.other, _literal(self.other))
        if left is None or right is None:
            return False
        if isinstance(left, str) != isinstance(right, str):
            return self.sign == "!="
        return bool(_COMPARISONS[self.sign](left, right))


def _literal(word: str) -> float | str:
    try:
        return float(word)
    except ValueError:
        return word


def _known(name: str, own: Collection[str]) -> str:
    if name not in FACTS and name not in VIEW_FACTS and name not in own:
        raise InputError("There is no figure called “{name}”.", name=name)
    return name


def names_in_text(text: str, own: Collection[str] = ()) -> list[str]:
    """Each must be a figure, or among the step's `own` numbers."""
    return [_known(name, own) for name in quoted_names(text)]


def names_in_conditions(conditions: Iterable[str], own: Collection[str] = ()) -> list[str]:
    """Each must be a figure, or among the step's `own` numbers."""
    names = []
    for condition in map(Condition.parse, conditions):
        names.append(_known(condition.name, own))
        is_number = not isinstance(_literal(condition.other), str)
        may_be_a_word = condition.sign in ("==", "!=")
        if condition.other in FACTS or not (is_number or may_be_a_word):
            names.append(_known(condition.other, own))
    return names


def figures(solution: Solution, names: Iterable[str]) -> dict[str, Value]:
    """None for a figure that this scene does not have. They carry the model's form, for `form_in`."""
    form = shown_form(solution.scene)
    found: dict[str, Value] = {_HAS_INTERCEPT: form.intercept, _HAS_ONE_SLOPE: form.one_slope}
    for name in set(names) & FACTS.keys():
        try:
            with np.errstate(all="ignore"):
                value = FACTS[name](solution)
        except InputError:
            value = None
        found[name] = value.item() if isinstance(value, np.generic) else value
    return found


def form_in(values: Values) -> Form:
    """Of the model that these figures are about, so that the words name θ₁ as the panels do."""
    return Form(bool(values.get(_HAS_INTERCEPT, True)), bool(values.get(_HAS_ONE_SLOPE)))


def holds(conditions: Iterable[str], values: Values) -> bool:
    return all(Condition.parse(condition).holds(values) for condition in conditions)


def with_unknown_escaped(text: str, own: Collection[str] = ()) -> str:
    """So that braces in a teacher's own words stay as they were typed."""

    def escaped(match: re.Match[str]) -> str:
        name = (match["name"] or "").strip("()")
        is_known = not name or name in FACTS or name in own
        return match[0] if is_known else "{" + match[0] + "}"

    def written(piece: Piece) -> str:
        if piece.is_maths:
            return f"${piece.text}$"
        return PLACEHOLDER.sub(escaped, piece.text).replace("$", r"\$")

    return "".join(map(written, pieces(text)))

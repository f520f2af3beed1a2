"""Named figures that lessons may quote as {name} and test as "name < 50". No lesson text is ever run."""

import operator
import re
from collections.abc import Iterable, Mapping

import numpy as np

from ml_explorer.common.numbers import short
from ml_explorer.common.text import InputError
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import ColumnName
from ml_explorer.model.core.topic import Value as Value
from ml_explorer.model.topics import FACTS as FACTS

# These describe the window, not the scene: the current step, rows selected, and whether one is hovered.
VIEW_FACTS = ("step", "selected", "hovering")
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([a-z][a-z0-9_]*)\}")
_CONDITION = re.compile(r"\s*(\w+)\s*(<=|>=|==|!=|<|>)\s*([-+.\w]+)\s*")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def _known(name: str) -> str:
    if name not in FACTS and name not in VIEW_FACTS:
        raise InputError("There is no figure called “{name}”.", name=name)
    return name


def names_in_text(text: str) -> list[str]:
    return [_known(name) for name in _PLACEHOLDER.findall(text) if name]


def _parsed(condition: str) -> tuple[str, str, str]:
    if not (match := _CONDITION.fullmatch(condition)):
        raise InputError("“{text}” is not a condition like “steps < 50”.", text=condition)
    if match[2] not in ("==", "!=") and isinstance(_literal(match[3]), str):
        _known(match[3])
    return _known(match[1]), match[2], match[3]


def _literal(word: str) -> float | str:
    try:
        return float(word)
    except ValueError:
        return word


def names_in_conditions(conditions: Iterable[str]) -> list[str]:
    return [
        name
        for left, _sign, right in map(_parsed, conditions)
        for name in (left, right)
        if name == left or name in FACTS
    ]


def figures(solution: Solution, names: Iterable[str]) -> dict[str, Value]:
    """None for a figure that this scene does not have."""
    found: dict[str, Value] = {}
    for name in set(names) & FACTS.keys():
        try:
            with np.errstate(all="ignore"):
                value = FACTS[name](solution)
        except InputError:
            value = None
        found[name] = value.item() if isinstance(value, np.generic) else value
    return found


def holds(conditions: Iterable[str], values: Mapping[str, Value]) -> bool:
    def true(name: str, sign: str, word: str) -> bool:
        left, right = values.get(name), values.get(word, _literal(word))
        if left is None or right is None:
            return False
        comparable = isinstance(left, str) == isinstance(right, str)
        return bool(_COMPARISONS[sign](left, right)) if comparable else sign == "!="

    return all(true(*_parsed(condition)) for condition in conditions)


def filled(text: str, values: Mapping[str, Value]) -> str:
    def shown(match: re.Match[str]) -> str:
        value = values.get(match[1]) if match[1] else match[0][0]
        if isinstance(value, ColumnName):
            return value.in_words
        return value if isinstance(value, str) else f"{value:,}" if isinstance(value, int) else short(value)

    return _PLACEHOLDER.sub(shown, text)


def with_unknown_escaped(text: str) -> str:
    """So that braces in a teacher's own words stay as they were typed."""
    return _PLACEHOLDER.sub(
        lambda match: match[0] if not match[1] or match[1] in FACTS else f"{{{match[0]}}}", text
    )

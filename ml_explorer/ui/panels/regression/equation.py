"""The hypothesis written out with its numbers."""

import math

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.model.regression.terms import terms_of
from ml_explorer.model.settings.regression import Model

_MOST_TERMS_WRITTEN = 6


def equation(model: Model, theta: Floats, digits: int = 4, room: float = math.inf) -> str:
    """With as many terms as fit in `room` characters."""
    text, written = "", 0
    for term, value in zip(terms_of(model)[:_MOST_TERMS_WRITTEN], theta.tolist(), strict=False):
        number = (" − " if value < 0 else " + ") + short(abs(value), digits) if text else short(value, digits)
        name = term.name if all(each.isidentifier() for each in term.factors) else f"[{term.name}]"
        if written < 2 and len(text + number + name) > room:
            name = name[: max(int(room) - len(text + number), 4)] + "…"
        addition = f"{number}·{name}" if term.factors else number
        if written > 1 and len(text + addition) > room:
            break
        text, written = text + addition, written + 1
    return f"h(x) = {text}" + (" + …" if len(theta) > written else "")

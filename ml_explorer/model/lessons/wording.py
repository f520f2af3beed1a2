"""The one way from a lesson's text to what is read: on screen, in menus, in handouts and in the glossary.

It is put in the teacher's notation here, before any figure or column name is filled in.
"""

import re

from ml_explorer.common.notation import notation, rewritten, rewritten_tex
from ml_explorer.common.numbers import as_typed, short
from ml_explorer.model.core.topic import ColumnName
from ml_explorer.model.lessons.facts import Value, Values, form_in
from ml_explorer.model.lessons.problem import Drawn
from ml_explorer.model.lessons.text import INSTEAD, MATHS_PLACEHOLDER, PLACEHOLDER, Piece, Text, pieces, words

_NO_VALUES: Values = {}
_DRAWN_DECIMALS = 4
_TYPED_FIGURES = ("alpha", "landscape_alpha")  # they read as they do in their box
_DRAWN_DIGITS = 10
_TEX_COMMAND = re.compile(r"\\([a-zA-Z]+|.)")
_TEX_SUBSCRIPT = re.compile(r"_\{?(\d)\}?")
_SYMBOLS = {
    "alpha": "α",
    "beta": "β",
    "gamma": "γ",
    "theta": "θ",
    "cdot": "·",
    "lambda": "λ",
    "mu": "μ",
    "sigma": "σ",
    "Sigma": "Σ",
    "top": "T",
    "times": "×",
    "approx": "≈",
    "ne": "≠",
    "partial": "∂",
}


def _version(source: str) -> tuple[str, bool]:
    """The part of a text that is meant for the current notation, and whether it is written in it already."""
    usual, *others = INSTEAD.split(source)
    own = dict(zip(others[::2], others[1::2], strict=True))
    return own.get(notation(), usual).strip(), notation() in own


def _source(source: str, values: Values, is_formula: bool = False) -> list[Piece]:
    """The author's own words or LaTeX, which never hold the user's data, in the teacher's notation."""
    chosen, is_ready = _version(source)
    parts = [Piece(chosen, is_maths=True)] if is_formula else pieces(chosen)
    if is_ready:
        return parts
    form = form_in(values).covering(chosen)
    return [
        Piece((rewritten_tex if part.is_maths else rewritten)(part.text, form), part.is_maths)
        for part in parts
    ]


def _in_words(name: str, value: Value) -> str:
    if isinstance(value, ColumnName):
        return value.in_words
    if isinstance(value, str):
        return value
    if isinstance(value, Drawn):
        return short(round(value, _DRAWN_DECIMALS), _DRAWN_DIGITS)
    if isinstance(value, int):
        return f"{value:,}".replace("-", "−")
    return as_typed(value) if name.strip("()") in _TYPED_FIGURES else short(value)


def _needs_brackets(placeholder: str, number: str) -> bool:
    """`(name)` asks for brackets round a negative number, as in 3 × (−2)."""
    return placeholder.startswith("(") and number.startswith(("−", "-"))


def filled(source: str, values: Values) -> str:
    """Plain words with their figures. One that is not among `values` shows as a dash."""

    def figure(match: re.Match[str]) -> str:
        name = match["name"]
        if name is None:  # a doubled brace
            return match[0][0]
        value = _in_words(name, values.get(name.strip("()")))
        return f"({value})" if _needs_brackets(name, value) else value

    return PLACEHOLDER.sub(figure, source)


def _filled_formula(tex: str, values: Values) -> str:
    def number(match: re.Match[str]) -> str:
        value = values.get(match["name"].strip("()"))
        if not isinstance(value, int | float):
            return "?"
        digits = _in_words(match["name"], value).replace("−", "-").replace(",", "")
        # The braces keep a minus sign from being spaced as a subtraction.
        return "({" + digits + "})" if _needs_brackets(match["name"], digits) else "{" + digits + "}"

    return MATHS_PLACEHOLDER.sub(number, tex)


def shown_formula(tex: str, values: Values = _NO_VALUES) -> str:
    """LaTeX that is ready to typeset."""
    (formula,) = _source(tex, values, is_formula=True)
    return _filled_formula(formula.text, values)


def shown(text: Text, values: Values = _NO_VALUES) -> tuple[Piece, ...]:
    """In the current language, with its figures filled in."""
    return tuple(
        Piece(_filled_formula(piece.text, values), is_maths=True)
        if piece.is_maths
        else Piece(filled(piece.text, values))
        for piece in _source(words(text), values)
    )


def _spelled_out(tex: str) -> str:
    """A rough likeness in plain characters."""
    text = tex.replace(r"\hat{y}", "ŷ")
    text = _TEX_COMMAND.sub(lambda match: _SYMBOLS.get(match[1], ""), text)
    text = _TEX_SUBSCRIPT.sub(lambda match: "₀₁₂₃₄₅₆₇₈₉"[int(match[1])], text)
    return re.sub("[{}_]", "", text)


def as_plain(parts: tuple[Piece, ...]) -> str:
    return "".join(_spelled_out(piece.text) if piece.is_maths else piece.text for piece in parts)


def plain(text: Text, values: Values = _NO_VALUES) -> str:
    """For where nothing can be typeset: menus, titles of windows, spreadsheets and screen readers."""
    return as_plain(shown(text, values))


def literal(text: Text) -> str:
    """For the title or summary of a lesson or chapter, which has neither figures nor mathematics."""
    chosen, is_ready = _version(words(text))
    return chosen if is_ready else rewritten(chosen)

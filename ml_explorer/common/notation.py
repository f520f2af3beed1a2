"""The teacher's notation: θ and h, or w, b and f, or β and ŷ.

Everything is written in θ and h, and rewritten on its way to the reader. Rewrite only our own words,
before a column's name or any other text of the user's goes into them.

With w and b, the parameters together are (b, w), in the order in which their numbers are listed
everywhere. Beside a matrix they are the column [b; w], since X begins with its column of ones.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache

NOTATIONS = {"theta": "θ, h", "wb": "w, b, f", "beta": "β, ŷ"}  # each with its title in the menu

_preferred = "theta"
_borrowed: ContextVar[str | None] = ContextVar("notation", default=None)


def set_notation(name: str) -> None:
    global _preferred
    _preferred = name


def notation() -> str:
    return _borrowed.get() or _preferred


@contextmanager
def using_notation(name: str | None) -> Iterator[None]:
    """For this thread alone, so that an open window keeps its own."""
    token = _borrowed.set(name)
    try:
        yield
    finally:
        _borrowed.reset(token)


_NAMES_INTERCEPT = re.compile(r"θ′?₀|\\theta'?\}?_\{?0")
_NAMES_OTHER_SLOPES = re.compile(r"θ′?[₂-₉ⱼₙ]|\\theta'?\}?_\{?[2-9jn]")


@dataclass(frozen=True)
class Form:
    """Which parameters there are. It decides whether θ holds a b, and whether w needs a subscript."""

    intercept: bool = True
    one_slope: bool = False

    def covering(self, text: str) -> "Form":
        """With room for every parameter that these words or this LaTeX name."""
        return Form(
            self.intercept or bool(_NAMES_INTERCEPT.search(text)),
            self.one_slope and not _NAMES_OTHER_SLOPES.search(text),
        )


ANY_FORM = Form()


def rewritten(text: str, form: Form = ANY_FORM) -> str:
    """Plain words in any language. Their `{placeholders}` are left alone."""
    name = notation()
    return text if name == "theta" else _rewritten_words(text, name, form)


def rewritten_tex(tex: str, form: Form = ANY_FORM) -> str:
    name = notation()
    return tex if name == "theta" else _rewritten_tex(tex, name, form)


def column_symbol(form: Form) -> str:
    """θ as a matrix of one column."""
    return rewritten("Xθ", form).removeprefix("X")


def _is_operand(product: re.Match[str]) -> bool:
    """Whether θᵀx is subtracted, multiplied or raised, so that w·x + b needs brackets in its place."""
    before = product.string[: product.start()]
    after = product.string[product.end() :]
    is_second = re.search(r"([-−×·/]|\\cdot|\\times)\s*(\\[a-z]+\{)?$|[0-9y)]$", before)
    is_first = re.match(r"\}?(\s*([×·/^]|\\cdot|\\times)|[²(])", after)
    return bool(is_second or is_first)


# Words

# Not the h of a word, of a placeholder, or of hours, as in "km/h" and "24 h".
_H = r"(?<![A-Za-z0-9_{/])(?<![0-9] )h(?![A-Za-z0-9_])θ?"
_DOT_PRODUCT = re.compile(r"θ(′?)ᵀ(x′?(?:⁽ⁱ⁾)?)")
_ONE_THETA = re.compile(r"θ(′?)([₀-₉ⱼₙₖᵢ]+)")
_AS_COLUMN = re.compile(r"(?<=X)θ(′?)|θ(′?)(?= = \(X)")
_LETTERS = re.compile(r"θ(′?)")
# The phrases in which a bare θ is any one parameter, and not all of them together.
_ONE_PARAMETER = {
    "One θ at a time": "One parameter at a time",
    "one θ at a time": "one parameter at a time",
    "a θ of its own": "a parameter of its own",
    "their θ": "their weights",
    "its θ could": "its weight could",
    "一个 θ": "一个参数",
    "一個 θ": "一個參數",
    "逐个更新 θ": "逐个更新参数",
    "逐一更新 θ": "逐一更新參數",
    "们各自的 θ": "们各自的权重",
    "們各自的 θ": "們各自的權重",
}


@lru_cache(4096)
def _rewritten_words(text: str, name: str, form: Form) -> str:
    return _words_in_beta(text) if name == "beta" else _words_in_wb(text, form.covering(text))


def _words_in_beta(text: str) -> str:
    text = re.sub(r"β(?![₀-₉ⱼ̂])", "γ", text)  # momentum gives up its letter
    text = re.sub(_H + r"(\(x(⁽ⁱ⁾)?\))?", r"ŷ\2", text)
    text = re.sub(r"\b([Aa])n ŷ", r"\1 ŷ", text)
    return text.replace("θ", "β")


def _one_parameter(index: str, prime: str, form: Form) -> str:
    if index == "₀":
        return "b" + prime
    if index == "₁" and form.one_slope:
        return "w" + prime
    return "w" + prime + index


def _words_in_wb(text: str, form: Form) -> str:
    def dot_product(match: re.Match[str]) -> str:
        prime, x = match.groups()
        if not form.intercept:
            return f"w{prime}·{x}"
        total = f"w{prime}·{x} + b{prime}"
        return f"({total})" if _is_operand(match) else total

    def together(pattern: str) -> Callable[[re.Match[str]], str]:
        return lambda match: (pattern if form.intercept else "w{0}").format("".join(match.groups("")))

    for phrase, instead in _ONE_PARAMETER.items():
        text = re.sub(phrase + "(?![′₀-₉ⱼ])", instead, text)
    text = re.sub(_H, "f", text)
    text = _DOT_PRODUCT.sub(dot_product, text)
    text = text.replace("J(θ₀, θ₁)", "J(θ₁, θ₀)")
    text = _ONE_THETA.sub(lambda match: _one_parameter(match[2], match[1], form), text)
    text = re.sub(r"(?<=J\()θ(′?)(?=\))", together("w{0}, b{0}"), text)
    text = _AS_COLUMN.sub(together("[b{0}; w{0}]"), text)
    return _LETTERS.sub(together("(b{0}, w{0})"), text)


# LaTeX. Every \theta first becomes θ, and w and b go in braces, so that neither joins a command.

_COLOUR = r"\\(?:cur|best|dat|res)"
_TEX_THETA = re.compile(r"\\theta(?![a-zA-Z])")
_TEX_X = r"x'?(?P<example>\^\{\(i\)\})?"
# Either words and commands, which are kept, or the hypothesis with its argument if that is x.
_TEX_H = re.compile(
    r"(?P<kept>\\(?:text|mathrm|operatorname|val|begin|end)\{[^{}]*\}|\\[a-zA-Z]+)"
    r"|h(?P<of_theta>_θ|_\{θ\})?"
    rf"(?P<argument>\((?P<colour>{_COLOUR}\{{)?{_TEX_X}(?(colour)\}})\))?"
)
_TRANSPOSED = r"\^(?:T|\\top|\{T\}|\{\\top\})"
_TEX_DOT_PRODUCT = re.compile(
    rf"(?:(?P<colour>{_COLOUR})\{{)?θ(?P<prime>'?)"
    rf"(?(colour)(?:\}}{_TRANSPOSED}|{_TRANSPOSED}\}})|{_TRANSPOSED})(?:\s|\\,)*"
    rf"(?P<x>(?P<x_colour>{_COLOUR}\{{)?{_TEX_X}(?(x_colour)\}}))"
)
# The patterns below find: θⱼ, primed or not; J(θ₀, θ₁); a formula that ends in "= θ₀ + θ₁x"; J(θ);
# and an update of θⱼ or a sum from j = 0. Each allows for the colours.
_TEX_ONE_THETA = re.compile(r"(?:\{θ('?)\}|θ('?))_(\w|\{[^{}]*\})")
_TEX_BOTH = re.compile(rf"J\(((?:{_COLOUR}\{{)?θ_0\}}?),\s*((?:{_COLOUR}\{{)?θ_1\}}?)\)")
_TEX_LINE = re.compile(
    rf"(?<==)\s*({_COLOUR}\{{θ_0\}}|θ_0)\s*\+\s*((?:{_COLOUR}\{{θ_1\}}|θ_1)\s*(?:{_COLOUR}\{{x\}}|x))\s*$"
)
_TEX_ARGUMENT_OF_J = re.compile(rf"(J(?:_\w)?\((?:{_COLOUR}\{{)?)θ('?)(?=\}}?\))")
_TEX_EVERY_J = re.compile(r"θ'?\}?_j\}?\s*:=|j\s*=\s*0.*θ'?\}?_j")


@lru_cache(1024)
def _rewritten_tex(tex: str, name: str, form: Form) -> str:
    tex = _TEX_THETA.sub("θ", tex)
    return (
        _tex_in_beta(tex) if name == "beta" else _tex_in_wb(tex, form.covering(tex.replace("θ", r"\theta")))
    )


def _tex_in_beta(tex: str) -> str:
    def hypothesis(match: re.Match[str]) -> str:
        return match["kept"] or r"\hat{y}" + (match["example"] or "")

    tex = re.sub(r"(?<!\\hat\{)(?<!\\hat)\\beta(?![a-zA-Z_])", r"\\gamma", tex)  # momentum's
    tex = _TEX_H.sub(hypothesis, tex)
    return re.sub("θ(?=[a-zA-Z])", "θ ", tex).replace("θ", r"\beta")


def _tex_in_wb(tex: str, form: Form) -> str:
    def hypothesis(match: re.Match[str]) -> str:
        return match["kept"] or ("f_θ" if match["of_theta"] else "f") + (match["argument"] or "")

    def dot_product(match: re.Match[str]) -> str:
        colour = match["colour"] or ""
        prime = match["prime"]
        product = rf"{colour}{{w{prime}}}\cdot {match['x']}"
        if not form.intercept:
            return product
        total = f"{product}+{colour}{{b{prime}}}"
        return f"({total})" if _is_operand(match) else total

    def one_theta(match: re.Match[str]) -> str:
        prime = match[1] or match[2] or ""
        index = match[3].strip("{}")
        if index == "0":
            return f"{{b{prime}}}"
        if index == "1" and form.one_slope:
            return f"{{w{prime}}}"
        return f"{{w{prime}}}_{match[3]}"

    def together(pattern: str, prime: str) -> str:
        return "{" + (pattern if form.intercept else "w{0}").format(prime) + "}"

    if form.intercept and _TEX_EVERY_J.search(tex):  # the rule covers j = 0 too
        prime = "'" if "θ'" in tex else ""
        tex += rf"\quad({{w{prime}}}_0=b{prime})"
    tex = _TEX_H.sub(hypothesis, tex)
    tex = _TEX_DOT_PRODUCT.sub(dot_product, tex)
    tex = _TEX_LINE.sub(r" \2+\1", tex)  # wx + b
    tex = _TEX_BOTH.sub(r"J(\2,\1)", tex)
    tex = _TEX_ONE_THETA.sub(one_theta, tex)
    tex = _TEX_ARGUMENT_OF_J.sub(lambda match: match[1] + together("w{0},b{0}", match[2]), tex)
    tex = re.sub(r"_θ|_\{θ\}", lambda _match: "_" + together("w,b", ""), tex)
    whole = r"[b{0};w{0}]" if "X" in tex else "(b{0},w{0})"
    return re.sub("θ('?)", lambda match: together(whole, match[1]), tex)


# Scripts

_CODE_NAMES = {"wb": {"theta": "params", "h": "f"}, "beta": {"theta": "beta", "h": "y_hat"}}
_STRING_OR_NAME = re.compile(r'"(?:[^"\\]|\\.)*"|\b(?:theta|h)\b')


def rewritten_code(line: str) -> str:
    """numpy or Octave, with its comments. What is in double quotes may be the user's, and is kept."""
    names = _CODE_NAMES.get(notation())
    if names is None:
        return line
    return _STRING_OR_NAME.sub(lambda match: names.get(match[0], match[0]), line)

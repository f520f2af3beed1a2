"""How a lesson's text is written: by language, with `$mathematics$` and `{figures}` among the words."""

import re
from typing import NamedTuple

from ml_explorer.common.text import language

Text = str | dict[str, str]  # one text, or one for each language

# "$5 and $10" is not mathematics: that hugs its dollar signs, and no digit follows it.
_MATHS_OR_DOLLAR = re.compile(r"\\\$|\$(?=\S)([^$]*[^$\s\\])\$(?!\d)")
# {name}, or {(name)} for brackets round a negative number. A doubled brace is a brace.
PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(?P<name>[a-z][a-z0-9_]*|\([a-z][a-z0-9_]*\))\}")
# Braces belong to LaTeX, so mathematics writes \val{name}.
MATHS_PLACEHOLDER = re.compile(r"\\val\{(?P<name>[^{}]*)\}")
INSTEAD = re.compile(r"\\instead\{(wb|beta)\}")  # what follows is the whole text in that notation


class Piece(NamedTuple):
    """Part of a sentence: plain words, or LaTeX."""

    text: str
    is_maths: bool = False


def words(text: Text) -> str:
    """In the current language, or else in English, or else in whichever there is."""
    if isinstance(text, str):
        return text
    return text.get(language()) or text.get("en") or next(iter(text.values()), "")


def translations(text: Text) -> list[str]:
    return [text] if isinstance(text, str) else list(text.values())


def pieces(source: str) -> list[Piece]:
    """Words and mathematics by turns. No piece is empty."""
    found: list[Piece] = []
    plain = ""
    end = 0
    for match in _MATHS_OR_DOLLAR.finditer(source):
        plain += source[end : match.start()]
        end = match.end()
        if match[1] is None:
            plain += "$"
        else:
            found += [Piece(plain), Piece(match[1], is_maths=True)]
            plain = ""
    found.append(Piece(plain + source[end:]))
    return [piece for piece in found if piece.text]


def quoted_names(source: str) -> list[str]:
    """The names in `{…}` among the words."""
    plain = [piece.text for piece in pieces(INSTEAD.sub(" ", source)) if not piece.is_maths]
    return [name.strip("()") for text in plain for name in PLACEHOLDER.findall(text) if name]


def names_in_maths(tex: str) -> list[str]:
    return [name.strip("()") for name in MATHS_PLACEHOLDER.findall(tex)]


def without_markup(source: str) -> str:
    """Escapes what means something in version 2 but was plain text in version 1."""

    def escaped(match: re.Match[str]) -> str:
        return "{" + match[0] + "}" if match[0].startswith("{(") else match[0]

    return PLACEHOLDER.sub(escaped, source).replace("$", r"\$")

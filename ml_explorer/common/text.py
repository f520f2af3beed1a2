"""Translated text.

`_("…")` translates now. `later("…")` only marks a constant, to pass through `_` when shown.
`Message("… {name}", name=…)` is a sentence that is translated each time it is shown.
Translating also puts a text into the teacher's notation, before any value goes into it.
"""

from collections.abc import Collection, Iterable
from functools import cache

from ml_explorer.common.assets import ASSETS
from ml_explorer.common.notation import rewritten

LANGUAGES = {"en": "English", "zh_CN": "简体中文", "zh_TW": "繁體中文"}
_language = "en"


def set_language(code: str) -> None:
    global _language
    _language = code


def language() -> str:
    return _language


@cache
def _catalogue(code: str) -> dict[str, str]:
    from babel.messages.pofile import read_po

    with (ASSETS / "locales" / f"{code}.po").open("rb") as file:
        return {str(entry.id): str(entry.string) for entry in read_po(file) if entry.id and entry.string}


def translated(english: str) -> str:
    """Still in θ and h, for a caller that knows the model and rewrites it to suit."""
    return english if _language == "en" else _catalogue(_language).get(english, english)


def _(english: str) -> str:
    return rewritten(translated(english))


def later(english: str) -> str:
    return english


class Message:
    """An English template and its values. `str` gives the sentence in the current language."""

    hint: "Message | None" = None  # the command line's option for what the window offers by a button

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return _(self.template).format(**self.values)

    def __repr__(self) -> str:
        return repr(str(self))


def with_hints(notes: Iterable[Message]) -> list[Message]:
    """As the command line and Python word them."""
    both = later("{doubt} {remedy}")
    return [Message(both, doubt=note, remedy=note.hint) if note.hint else note for note in notes]


def verbatim(text: str) -> Message:
    """A user's own words, or a sentence that was stored already translated."""
    template = "{text}"
    return Message(template, text=text)


def listed(names: Iterable[str], most: int = 8) -> str:
    """Quoted names for a sentence; a long list is cut short."""
    quoted = [_("“{name}”").format(name=name) for name in names]
    rest = f" … (+{len(quoted) - most:,})" if len(quoted) > most else ""
    return _(", ").join(quoted[:most]) + rest


class InputError(ValueError):
    """Something the user can put right. Its text names the cause and is shown as it is."""

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template)
        self.message = Message(template, **values)

    def __str__(self) -> str:
        return str(self.message)


def check_among(names: Iterable[str], known: Collection[str]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise InputError(
            "There is no “{name}”. Choose from {names}.", name=unknown[0], names=listed(known, 99)
        )

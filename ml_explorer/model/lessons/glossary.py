"""The course's terms, and where a text uses them."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import field as fresh

from ml_explorer.common.lazy import cached_property
from ml_explorer.common.text import LANGUAGES
from ml_explorer.model.lessons.text import Text
from ml_explorer.model.settings.base import Settings


class Term(Settings, frozen=True):
    name: dict[str, str]  # by language: the one name that the course uses
    meaning: Text
    also: dict[str, list[str]] = fresh(default_factory=dict)  # other names that students meet elsewhere
    forms: dict[str, list[str]] = fresh(default_factory=dict)  # other forms of `name`, such as "converges"


class Use(NamedTuple):
    """The characters of a text that name a term."""

    start: int
    end: int
    key: str


@dataclass(frozen=True, eq=False)
class Glossary:
    by_lesson: Mapping[str, Mapping[str, Term]]  # each term under the lesson that defines it

    @cached_property
    def terms(self) -> dict[str, Term]:
        return {key: term for terms in self.by_lesson.values() for key, term in terms.items()}

    @cached_property
    def _keys(self) -> dict[str, dict[str, str]]:
        """By language, then by spelling in small letters."""
        return {
            code: {
                spelling.lower(): key
                for key, term in self.terms.items()
                for spelling in (term.name[code], *term.forms.get(code, ()))
            }
            for code in LANGUAGES
        }

    @cached_property
    def _patterns(self) -> dict[str, re.Pattern[str]]:
        """The longest spelling wins, so that 协方差 is not taken for 方差. A plural counts."""
        patterns = {}
        for code, keys in self._keys.items():
            spellings = "|".join(map(re.escape, sorted(keys, key=len, reverse=True)))
            patterns[code] = re.compile(f"(?<![a-z])({spellings})s?(?![a-z])", re.IGNORECASE | re.ASCII)
        return patterns

    def uses(self, text: str, code: str, but: Collection[str] = ()) -> list[Use]:
        """In plain words of the language `code`, leaving out the terms with the keys `but`."""
        keys = self._keys[code]
        found = [Use(*match.span(), keys[match[1].lower()]) for match in self._patterns[code].finditer(text)]
        return [use for use in found if use.key not in but]

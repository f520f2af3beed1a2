"""Something to work out by hand and type, with fresh small numbers each time."""

import math
import random
import re
import unicodedata
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

from ml_explorer.common.text import InputError
from ml_explorer.model.lessons import facts
from ml_explorer.model.lessons.arithmetic import check_sum, value_of
from ml_explorer.model.lessons.patch import Patch
from ml_explorer.model.lessons.text import Text
from ml_explorer.model.settings.base import Settings, converted

Numbers = dict[str, float]
AnyPatch = TypeVar("AnyPatch", bound=Patch)

ANSWER = "answer"  # the name by which the working and the claims know it
_MOST_DRAWS = 500
_MOST_OPTIONS = 10_000
_KEPT_DECIMALS = 10  # so that 0.1 + 0.2 is 0.3
_NAME = re.compile(r"[a-z][a-z0-9_]*")
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)"
_RANGE = re.compile(rf"\s*({_NUMBER})\s+to\s+({_NUMBER})(?:\s+by\s+({_NUMBER}))?\s*")
_LIST = re.compile(rf"\s*{_NUMBER}(?:\s+or\s+{_NUMBER})+\s*")
_TYPED = re.compile(rf"({_NUMBER})(?:/({_NUMBER}))?")
_THOUSANDS_COMMA = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


class Drawn(float):
    """One of a problem's numbers. Unlike a measured figure, it is shown with all the digits that it needs."""


class Slip(Settings, frozen=True):
    """A usual mistake: the answer that it leads to, and what to tell whoever types that."""

    answer: str
    why: Text


class Problem(Settings, frozen=True, omit_defaults=True):
    text: Text
    # By name, in order: "1 to 5", "0.1 to 0.5 by 0.1", "2 or 4 or 5", or a sum of the earlier ones.
    numbers: Annotated[dict[str, str], Meta(max_length=40)]
    answer: str  # a sum of the numbers
    working: Text = ""
    hint: Text = ""
    slips: Annotated[tuple[Slip, ...], Meta(max_length=8)] = ()
    require: tuple[str, ...] = ()  # conditions on the numbers, which are drawn again until these hold
    decimals: Annotated[int, Meta(ge=0, le=6)] = 2  # to which an answer may be rounded
    reveal: Patch = Patch()
    claims: tuple[str, ...] = ()  # what holds once it is revealed

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.numbers, ANSWER)

    def check(self) -> None:
        """Raises InputError if a name, a range or a sum is miswritten, or if no numbers suit."""
        earlier: list[str] = []
        for name, rule in self.numbers.items():
            if not _NAME.fullmatch(name) or name == ANSWER:
                raise InputError("“{name}” cannot name a number. Use small letters, as in x1.", name=name)
            if _options(rule) is None:
                check_sum(rule, earlier)
            earlier.append(name)
        for source in (self.answer, *(slip.answer for slip in self.slips)):
            check_sum(source, earlier)
        self.draw(seed=0)

    def draw(self, seed: int) -> Numbers:
        """The numbers and the answer. The same seed gives the same ones."""
        chance = random.Random(seed)
        options = {name: _options(rule) for name, rule in self.numbers.items()}
        for _attempt in range(_MOST_DRAWS):
            numbers: Numbers = {}
            for name, rule in self.numbers.items():
                among = options[name]
                numbers[name] = _tidy(chance.choice(among) if among else value_of(rule, numbers))
            numbers[ANSWER] = _tidy(value_of(self.answer, numbers))
            if self._is_fair(numbers):
                return {name: Drawn(number) for name, number in numbers.items()}
        raise InputError("No numbers were found that meet “require” and tell the slips from the answer.")

    def _is_fair(self, numbers: Numbers) -> bool:
        """Neither a slip nor a lazy 0 may pass for the answer."""
        if not all(map(math.isfinite, numbers.values())) or not facts.holds(self.require, numbers):
            return False
        answer = numbers[ANSWER]
        if answer != 0 and self._matches(0, answer):
            return False
        slipped = [value_of(slip.answer, numbers) for slip in self.slips]
        return not any(self._matches(round(each, self.decimals), answer) for each in slipped)

    def _matches(self, typed: float, exact: float) -> bool:
        """An answer that needs no rounding must be exact."""
        last_place = 10.0**-self.decimals
        allowed = 0.0 if round(exact, self.decimals) == _tidy(exact) else last_place / 2
        return abs(typed - exact) <= allowed + 10.0**-_KEPT_DECIMALS

    def needs_rounding(self, numbers: Numbers) -> bool:
        return round(numbers[ANSWER], self.decimals) != numbers[ANSWER]

    def is_right(self, typed: float, numbers: Numbers) -> bool:
        return self._matches(typed, numbers[ANSWER])

    def slip_behind(self, typed: float, numbers: Numbers) -> Slip | None:
        return next(
            (slip for slip in self.slips if self._matches(typed, value_of(slip.answer, numbers))), None
        )


def _tidy(number: float) -> float:
    return round(number, _KEPT_DECIMALS) + 0.0  # adding zero turns −0 into 0


def _options(rule: str) -> list[float] | None:
    """What a range or a list offers. None for a sum."""
    if _LIST.fullmatch(rule):
        return [float(each) for each in rule.split("or")]
    match = _RANGE.fullmatch(rule)
    if match is None:
        return None
    first = float(match[1])
    last = float(match[2])
    stride = float(match[3] or 1)
    if stride <= 0 or not 0 <= (last - first) / stride < _MOST_OPTIONS:
        raise InputError("“{text}” must run upwards, in fewer than 10,000 steps.", text=rule[:80])
    count = math.floor(_tidy((last - first) / stride)) + 1
    return [first + place * stride for place in range(count)]


def typed_number(text: str) -> float | None:
    """A decimal or a fraction, also as a Chinese keyboard types it. None for anything else."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("。", ".")
    text = _THOUSANDS_COMMA.sub("", re.sub(r"\s*/\s*", "/", text.strip()))
    match = _TYPED.fullmatch(text)
    if match is None:
        return None
    above = float(match[1])
    below = float(match[2] or 1)
    return above / below if below and math.isfinite(above / below) else None


def with_numbers(patch: AnyPatch, numbers: Numbers) -> AnyPatch:
    """Puts each number wherever a setting is written "{name}"."""
    by_placeholder = {f"{{{name}}}": int(n) if n.is_integer() else float(n) for name, n in numbers.items()}

    def replaced(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: replaced(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [replaced(each) for each in value]
        return by_placeholder.get(value, value) if isinstance(value, str) else value

    if not numbers:
        return patch
    settings = {key: replaced(msgspec.to_builtins(patch.value(key))) for key in Patch.key_names()}
    changed: AnyPatch = converted(msgspec.structs.asdict(patch) | settings, type(patch))
    return changed

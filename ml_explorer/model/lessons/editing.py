"""Changes one thing in a lesson and leaves the rest as it was written, finished or not."""

import re
from dataclasses import replace
from typing import Any

import msgspec

from ml_explorer.common.text import language
from ml_explorer.model.lessons.lesson import Lesson, Step
from ml_explorer.model.lessons.text import Text

# The way to something in a step, such as ("question", "choices", 0, "why"). () is the step itself.
Address = tuple[str | int, ...]
_HAN = re.compile("[\u4e00-\u9fff]")


def value_at(holder: Any, address: Address) -> Any:
    for key in address:
        holder = holder[key] if isinstance(key, int) else getattr(holder, key)
    return holder


def with_value(holder: Any, address: Address, value: Any) -> Any:
    """A changed copy of a step, or of a part of one."""
    if not address:
        return value
    key = address[0]
    inner = with_value(value_at(holder, (key,)), address[1:], value)
    if isinstance(key, int):
        return (*holder[:key], inner, *holder[key + 1 :])
    return msgspec.structs.replace(holder, **{key: inner})


def with_step(lesson: Lesson, place: int, step: Step) -> Lesson:
    return replace(lesson, steps=with_value(lesson.steps, (place,), step))


def _by_language(text: Text) -> dict[str, str]:
    """A text that names no language counts as Chinese if it has a Chinese character, or else as English."""
    if not isinstance(text, str):
        return text
    if not _HAN.search(text):
        return {"en": text}
    return {"zh_TW" if language() == "zh_TW" else "zh_CN": text}


def words_in(text: Text, code: str) -> str:
    """Empty if it has none in that language."""
    return _by_language(text).get(code, "")


def with_words(text: Text, code: str, typed: str) -> Text:
    """Other languages keep their words."""
    changed = _by_language(text) | {code: typed}
    return {each: words for each, words in changed.items() if words} or ""

"""What the built-in course holds besides its lessons: their order, the chapters and the glossary."""

from functools import cache

import msgspec

from ml_explorer.common.assets import ASSETS
from ml_explorer.model.lessons.glossary import Glossary, Term
from ml_explorer.model.lessons.text import Text
from ml_explorer.model.settings.base import Settings


class Chapter(Settings, frozen=True):
    title: Text
    lessons: tuple[str, ...]


class _Plan(Settings, frozen=True):
    short_path: tuple[str, ...]
    chapters: tuple[Chapter, ...]


_PLAN = msgspec.toml.decode((ASSETS / "course.toml").read_bytes(), type=_Plan)
CHAPTERS = _PLAN.chapters
COURSE = tuple(name for chapter in CHAPTERS for name in chapter.lessons)
SHORT_PATH = _PLAN.short_path  # the lessons for a single lecture


@cache
def glossary() -> Glossary:
    content = (ASSETS / "glossary.toml").read_bytes()
    return Glossary(msgspec.toml.decode(content, type=dict[str, dict[str, Term]]))

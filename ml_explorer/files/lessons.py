"""Lesson files: TOML, alone or zipped with its tables as `.mllesson`."""

import re
import tomllib
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import msgspec

from ml_explorer.common.assets import ASSETS
from ml_explorer.common.reasons import reason
from ml_explorer.common.text import LANGUAGES, InputError, check_among, listed
from ml_explorer.files import scene_file
from ml_explorer.files.atomic import Stamp, replacing
from ml_explorer.files.course import COURSE, glossary
from ml_explorer.files.lesson_version_1 import upgraded_patch, upgraded_step
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.lessons import facts
from ml_explorer.model.lessons.lesson import Lesson, Step
from ml_explorer.model.lessons.patch import Patch
from ml_explorer.model.lessons.text import Text, names_in_maths, translations
from ml_explorer.model.settings.base import Settings

SUFFIX = ".mllesson"
VERSION = 2
MOST_STEPS = 200
_MOST_BYTES = 1 << 24
_TOML_ESCAPES = re.compile(r"[\b\f\t\r]")  # what \beta, \frac, \theta and \res become in double quotes
_EATEN_MATHS = re.compile(
    r"(?<!\\)\$[\t\f\r][a-z]+[^$]*\$"
)  # begins with a space, so it would pass for words
_TABLE = re.compile(r"(tables/\d+)/scene\.json")


class _File(Settings, frozen=True):
    """The TOML's top level. Steps stay plain here, so that a mistake in one can be given its number."""

    title: Text
    steps: Annotated[list[dict[str, Any]], msgspec.Meta(min_length=1, max_length=MOST_STEPS)]
    version: int = 1
    minutes: Annotated[int, msgspec.Meta(ge=0, le=600)] = 0
    summary: Text = ""
    base: Patch = Patch()
    own_table: bool = False
    cover: Annotated[int, msgspec.Meta(ge=1)] = 1


def is_lesson_file(path: Path) -> bool:
    return path.suffix.lower() in (SUFFIX, ".toml")


@contextmanager
def blaming(name: str, step: int, key: str = "") -> Iterator[None]:
    """Adds the lesson, step and key to a mistake."""
    try:
        yield
    except (InputError, msgspec.ValidationError) as error:
        why = str(error).replace("$.", "")
        if key:
            raise InputError(
                "“{name}”, step {step}, “{key}”: {why}", name=name, step=step, key=key, why=why
            ) from None
        raise InputError("“{name}”, step {step}: {why}", name=name, step=step, why=why) from None


def _needs_single_quotes() -> InputError:
    return InputError("Put it in single quotes; between double ones, TOML takes the backslashes.")


def _check_text(text: Text, own: Collection[str]) -> None:
    """Its live numbers and its languages must exist."""
    for source in translations(text):
        facts.names_in_text(source, own)
        if _EATEN_MATHS.search(source):
            raise _needs_single_quotes()
    if not isinstance(text, str):
        check_among(sorted(text), LANGUAGES)


def _check_formula(tex: str, own: Collection[str]) -> None:
    if _TOML_ESCAPES.search(tex):
        raise _needs_single_quotes()
    for name in names_in_maths(tex):
        if name not in own:
            raise InputError("“{name}” is not among the numbers of this step's problem.", name=name)


def _check_activities(step: Step) -> None:
    """A task may go with a question, as in version 1. The others fill a step by themselves."""
    activities = (step.lines, step.recap, step.problem, step.task or step.question)
    if sum(map(bool, activities)) > 1:
        raise InputError("A derivation, a recap or a problem needs a step of its own.")


def check_spelling(name: str, number: int, step: Step) -> None:
    """Raises InputError for the mistakes that show without staging the step. `number` counts from 1."""
    own = step.own_names
    with blaming(name, number):
        _check_activities(step)
    for key, text in step.texts():
        with blaming(name, number, key):
            _check_text(text, own)
    for key, tex in step.formulas():
        with blaming(name, number, key):
            _check_formula(tex, own)
    for key, conditions in step.conditions():
        with blaming(name, number, key):
            facts.names_in_conditions(conditions, own)
    for key in ("defines", "everyday"):
        if terms := step.value(key):
            with blaming(name, number, key):
                check_among(terms, glossary().terms)
    if step.problem:
        with blaming(name, number, "problem"):
            step.problem.check()
    if step.question and step.question.answer > len(step.question.choices):
        with blaming(name, number, "question.answer"):
            raise InputError("There are only {count} choices.", count=len(step.question.choices))


def _step(name: str, number: int, table: dict[str, Any], version: int, unfinished: bool) -> Step:
    with blaming(name, number):
        step = msgspec.convert(upgraded_step(table) if version == 1 else table, Step)
    if not unfinished:
        check_spelling(name, number, step)
    return step


def _top_level(name: str, content: bytes) -> _File:
    try:
        table = tomllib.loads(content.decode("utf-8-sig"))
        if isinstance(table.get("version"), int):
            scene_file.check_version(table["version"], VERSION)
        if table.get("version", 1) == 1 and "base" in table:
            table["base"] = upgraded_patch(table["base"])
        return msgspec.convert(table, _File)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        why = str(error).replace("$.", "")
        raise InputError("“{name}” is not a valid lesson: {why}", name=name, why=why) from None


def parse_lesson(name: str, content: bytes, unfinished: bool = False) -> Lesson:
    file = _top_level(name, content)
    steps = tuple(
        _step(name, number, step, file.version, unfinished) for number, step in enumerate(file.steps, 1)
    )
    return Lesson(
        name=name,
        title=file.title,
        steps=steps,
        summary=file.summary,
        base=file.base,
        own_table=file.own_table,
        cover=min(file.cover, len(steps)),
        tables={},
        minutes=file.minutes,
        version=file.version,
    )


@cache
def built_in(name: str) -> Lesson:
    return parse_lesson(name, (ASSETS / "lessons" / f"{name}.toml").read_bytes())


def _read_archive(path: Path, unfinished: bool) -> Lesson:
    with scene_file.reading_archive(path) as archive:
        content = scene_file.read_member(archive, "lesson.toml", _MOST_BYTES)
        lesson = parse_lesson(path.name, content, unfinished=unfinished)
        for member in archive.namelist():
            if match := _TABLE.fullmatch(member):
                folder = match[1]
                lesson.tables[folder] = scene_file.read_scene(archive, f"{folder}/").data
        return lesson


def read_lesson(path: Path, unfinished: bool = False) -> Lesson:
    """`unfinished`: for the editor, which takes a step with its mistakes so that they can be mended."""
    if path.suffix.lower() == SUFFIX:
        return _read_archive(path, unfinished)
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise InputError("“{name}” is larger than a lesson's limit of 16 MB.", name=path.name)
        return parse_lesson(path.name, path.read_bytes(), unfinished=unfinished)
    except OSError as error:
        raise InputError("“{name}” could not be read: {why}.", name=path, why=reason(error)) from None


def find_lesson(name_or_path: str) -> Lesson:
    if name_or_path in COURSE:
        return built_in(name_or_path)
    if not is_lesson_file(Path(name_or_path)):
        raise InputError(
            "There is no lesson “{name}”. Choose from {names}, or give a lesson file.",
            name=name_or_path,
            names=listed(COURSE, 99),
        )
    return read_lesson(Path(name_or_path))


def _without_nulls(value: Any) -> Any:
    """TOML has no null."""
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value] if isinstance(value, list | tuple) else value


def save_lesson(lesson: Lesson, path: Path, seen: Stamp | None = None) -> None:
    """With the tables that its steps use. With `seen`, it replaces only that version of the file."""
    import tomli_w

    file = _File(
        title=lesson.title,
        steps=msgspec.to_builtins(lesson.steps),
        version=VERSION,
        minutes=lesson.minutes,
        summary=lesson.summary,
        base=lesson.base,
        own_table=lesson.own_table,
        cover=lesson.cover,
    )
    patches = [lesson.base, *(patch for step in lesson.steps for patch in step.patches())]
    used = {patch.data or patch.fallback_data for patch in patches}
    with replacing(path, seen) as handle, zipfile.ZipFile(handle, "w") as archive:
        archive.writestr("lesson.toml", tomli_w.dumps(_without_nulls(msgspec.to_builtins(file))))
        for name in sorted(used & lesson.tables.keys()):
            scene_file.write_scene(archive, new_scene(lesson.tables[name]), f"{name}/")

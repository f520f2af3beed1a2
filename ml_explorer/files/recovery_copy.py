"""One window's unsaved work, as files in a folder of its own."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ml_explorer.common.text import _
from ml_explorer.files import lessons, scene_file
from ml_explorer.files.atomic import Stamp, replacing, stamp_of
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.lessons.lesson import Lesson

_ORIGIN = "origin.json"
_SCENE = f"work{scene_file.SUFFIX}"
_LESSON = f"work{lessons.SUFFIX}"
_UNKNOWN_VERSION = Stamp(-1, -1, -1)  # no file has it, so saving over the source asks first


class Origin(NamedTuple):
    name: str
    source: str  # a path, if the work came from a file
    seen: Stamp | None  # the version of that file which the work began from


@dataclass(frozen=True)
class Work:
    """What is not saved. None stands for a scene or lesson with nothing to lose."""

    origin: Origin
    scene: Scene | None = None
    lesson: Lesson | None = None


def read_origin(place: Path) -> Origin:
    try:
        name, source, *rest = json.loads((place / _ORIGIN).read_bytes())
        return Origin(str(name), str(source), Stamp(*rest[0]) if rest and rest[0] else _UNKNOWN_VERSION)
    except (OSError, ValueError, TypeError, RecursionError):
        return Origin(_("Untitled"), "", None)


def read_work(place: Path) -> Work:
    scene = scene_file.open_scene(place / _SCENE) if (place / _SCENE).exists() else None
    lesson = lessons.read_lesson(place / _LESSON, unfinished=True) if (place / _LESSON).exists() else None
    return Work(read_origin(place), scene, lesson)


def write_work(place: Path, work: Work, there: Work | None) -> None:
    """Writes only what differs from the work that is known to be `there`."""
    if work.scene is None:
        (place / _SCENE).unlink(missing_ok=True)
    elif there is None or work.scene != there.scene:
        scene_file.save_scene(work.scene, place / _SCENE)
    if work.lesson is None:
        (place / _LESSON).unlink(missing_ok=True)
    elif there is None or work.lesson != there.lesson:
        lessons.save_lesson(work.lesson, place / _LESSON)
    # Last, or a crash could leave an older scene that claims to have seen a newer file.
    with replacing(place / _ORIGIN) as file:
        file.write(json.dumps(work.origin).encode())


def copied_at(place: Path) -> float | None:
    """When work was last copied there, in seconds since 1970; None if it holds none."""
    stamps = filter(None, (stamp_of(place / name) for name in (_SCENE, _LESSON)))
    return max((stamp.modified_ns / 1e9 for stamp in stamps), default=None)


def remove(place: Path) -> None:
    with suppress(OSError):
        for file in place.iterdir():
            file.unlink()
        place.rmdir()

"""What is remembered between runs: in $ML_EXPLORER_HOME, beside a portable copy, or in the usual places."""

import os
import sys
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from ml_explorer.common.text import InputError
from ml_explorer.files.atomic import replacing

_writing = threading.Lock()  # workers remember things too
_MOST_RECENT = 10
_FILE = "preferences.json"


class Preferences(msgspec.Struct, frozen=True):
    language: Literal["", "en", "zh_CN", "zh_TW"] = ""  # empty: the system's
    notation: Literal["theta", "wb", "beta"] = "theta"
    theme: Literal["light", "dark", "projector"] = "light"
    text_size: Annotated[float, msgspec.Meta(ge=0.7, le=2)] = 1.0
    animate: bool = True
    pointer_highlight: bool = True
    display: str = ""  # the screen to present on
    recent: tuple[str, ...] = ()
    steps_seen: dict[str, int] = msgspec.field(default_factory=dict)  # by lesson


def _portable_folder() -> Path | None:
    """A download is portable if it has a folder named `settings` beside the program."""
    if not getattr(sys, "frozen", False) or os.environ.get("ML_EXPLORER_HOME"):
        return None
    beside = Path(sys.executable).resolve().parent / "settings"
    return beside if beside.is_dir() else None


@cache
def _is_writable(place: Path) -> bool:
    """Found by trying, since on Windows `os.access` calls every folder writable."""
    probe = place / f".probe-{os.getpid()}"
    try:
        probe.touch()
        probe.unlink()
    except OSError:
        return False
    return True


def folder(kind: Literal["config", "state"]) -> Path:
    """State, which holds unsaved work, is never portable: a whole class may share one copy of the program."""
    import platformdirs

    if home := os.environ.get("ML_EXPLORER_HOME"):
        return Path(home)
    if kind == "state":
        return platformdirs.user_state_path("ml-explorer", False)
    portable = _portable_folder()
    if portable and _is_writable(portable):
        return portable
    return platformdirs.user_config_path("ml-explorer", False)


def _carried_root() -> Path | None:
    """The folder that holds a portable copy. Files in it travel along, whatever letter the drive gets."""
    portable = _portable_folder()
    return portable.parent.parent if portable else None


def _as_stored(name: str) -> str:
    root = _carried_root()
    return str(Path(name).relative_to(root)) if root and Path(name).is_relative_to(root) else name


def load_preferences() -> Preferences:
    """A portable copy in a read-only place gives its own, until the user has changed something."""
    for place in filter(None, (folder("config"), _portable_folder())):
        with suppress(OSError, ValueError, RecursionError):
            stored = msgspec.json.decode((place / _FILE).read_bytes(), type=Preferences)
            root = _carried_root() or Path()
            return msgspec.structs.replace(stored, recent=tuple(str(root / name) for name in stored.recent))
    return Preferences()


def remember(**changes: Any) -> None:
    """Starts from the file, so that two windows keep each other's changes. A locked-down home is no error."""
    with _writing, suppress(OSError, InputError, UnicodeError):
        changed = msgspec.structs.replace(load_preferences(), **changes)
        if folder("config") == _portable_folder():
            changed = msgspec.structs.replace(changed, recent=tuple(map(_as_stored, changed.recent)))
        folder("config").mkdir(0o700, parents=True, exist_ok=True)
        with replacing(folder("config") / _FILE) as file:
            file.write(msgspec.json.format(msgspec.json.encode(changed)))


def remember_file(path: Path) -> None:
    remember(recent=tuple(dict.fromkeys([str(path.resolve()), *load_preferences().recent]))[:_MOST_RECENT])

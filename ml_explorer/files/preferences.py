"""What is remembered between runs, in the platform's usual places (or in $ML_EXPLORER_HOME)."""

import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from ml_explorer.common.text import InputError
from ml_explorer.files.atomic import replacing

_writing = threading.Lock()  # workers remember things too
_MOST_RECENT = 10


class Preferences(msgspec.Struct, frozen=True):
    language: Literal["", "en", "zh_CN", "zh_TW"] = ""  # empty: the system's
    theme: Literal["light", "dark", "projector"] = "light"
    text_size: Annotated[float, msgspec.Meta(ge=0.7, le=2)] = 1.0
    animate: bool = True
    pointer_highlight: bool = True
    display: str = ""  # the screen to present on
    recent: tuple[str, ...] = ()
    steps_seen: dict[str, int] = msgspec.field(default_factory=dict)  # by lesson


def folder(kind: Literal["config", "state"]) -> Path:
    import platformdirs

    if home := os.environ.get("ML_EXPLORER_HOME"):
        return Path(home)
    return (platformdirs.user_config_path if kind == "config" else platformdirs.user_state_path)(
        "ml-explorer", False
    )


def load_preferences() -> Preferences:
    try:
        return msgspec.json.decode((folder("config") / "preferences.json").read_bytes(), type=Preferences)
    except (OSError, ValueError):
        return Preferences()


def remember(**changes: Any) -> None:
    """Starts from the file, so that two windows keep each other's changes. A locked-down home is no error."""
    with _writing, suppress(OSError, InputError, UnicodeError):
        changed = msgspec.structs.replace(load_preferences(), **changes)
        folder("config").mkdir(0o700, parents=True, exist_ok=True)
        with replacing(folder("config") / "preferences.json") as file:
            file.write(msgspec.json.format(msgspec.json.encode(changed)))


def remember_file(path: Path) -> None:
    remember(recent=tuple(dict.fromkeys([str(path.resolve()), *load_preferences().recent]))[:_MOST_RECENT])

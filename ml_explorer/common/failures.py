"""Details for a report: versions, and where in the code it went wrong.

They hold nothing of the user's. An error's own text may quote a cell or a file's name, and a source
file's path the user's name, so both are left out. This module has to work when no library loads.
"""

import os
import platform
import re
import sys
import traceback
from collections import deque
from contextlib import suppress

from ml_explorer.common.libraries import processor_features
from ml_explorer.common.text import language
from ml_explorer.common.version import VERSION

_LIBRARIES = ("PySide6-Essentials", "pyqtgraph", "numpy", "scipy", "polars")
_MOST_FRAMES = 12
_MOST_CAUSES = 3
_LIBRARY_FILE = re.compile(r"[\w.+-]+\.(?:so[.\d]*|dll|pyd|dylib)\b", re.ASCII)
_noted: deque[str] = deque(maxlen=3)


def _one_error(error: BaseException) -> list[str]:
    heading = [type(error).__qualname__]
    if isinstance(error, OSError):
        heading.append(f"errno {error.errno}, winerror {getattr(error, 'winerror', None)}")
    if isinstance(error, ImportError):
        heading += [error.name or "", *dict.fromkeys(_LIBRARY_FILE.findall(str(error)))]
    frames = [
        f"  {module}:{line} {frame.f_code.co_name}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not (module := str(frame.f_globals.get("__name__"))).startswith("importlib")
    ]
    return [" ".join(filter(None, heading)), *frames[-_MOST_FRAMES:]]


def note(error: BaseException) -> None:
    """Keeps the kind and the place of an error and of its causes, for `details`."""
    lines = _one_error(error)
    for _depth in range(_MOST_CAUSES):
        cause = error.__cause__ or error.__context__
        if cause is None:
            break
        error = cause
        lines += ["caused by", *_one_error(error)]
    note_text("\n".join(lines))


def note_text(text: str) -> None:
    """The caller vouches that it holds nothing of the user's."""
    if text not in _noted:
        _noted.append(text)


def _version(library: str) -> str:
    from importlib import metadata  # slow to load, and seldom needed

    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return "missing"


def details(*more: str) -> str:
    """In English, for whoever mends the program. `more` are further lines about the machine."""
    features = ["features unknown"]
    with suppress(Exception):  # numpy may be the very thing that fails
        features = processor_features()
    kind = "download" if getattr(sys, "frozen", False) else "Python package"
    machine = [
        f"ML Explorer {VERSION} ({kind}, {language()})",
        f"{platform.platform()}, Python {platform.python_version()}",
        f"{os.cpu_count()} × {platform.machine()}: {' '.join(features)}",
        ", ".join(f"{library} {_version(library)}" for library in _LIBRARIES),
        *more,
    ]
    return "\n\n".join(["\n".join(machine), *_noted])

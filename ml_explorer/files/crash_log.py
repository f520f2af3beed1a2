"""A crash inside a library leaves no time for a message, so its place is written down for the next start."""

import faulthandler
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ml_explorer.common import failures
from ml_explorer.files.preferences import folder

_KIND = re.compile(r"^(?:Fatal Python error|Windows fatal exception): [\w ]+$", re.MULTILINE)
_OUR_FRAME = re.compile(r'ml_explorer[\\/]([\w\\/]+)\.py", line (\d+) in (\S+)')
_MOST_FRAMES = 12


def _summary(log: str) -> str:
    """Without the paths, which may hold the user's name.

    Windows also logs exceptions that are handled later, so only the last entry counts.
    """
    kinds = list(_KIND.finditer(log))
    if not kinds:
        return ""
    frames = _OUR_FRAME.findall(log, kinds[-1].end())[:_MOST_FRAMES]
    places = [f"  {file}:{line} {function}" for file, line, function in frames]
    return "\n".join([f"Last run: {kinds[-1][0]}", *places])


def _collect(place: Path) -> bool:
    """Notes and deletes the logs of runs that have ended. True if one of them crashed."""
    crashed = False
    for log in place.glob("crash-*.log"):
        import psutil  # most starts find no log, and need not wait for it

        with suppress(OSError, ValueError):
            process = int(log.stem.removeprefix("crash-"))
            if process != os.getpid() and psutil.pid_exists(process):
                continue
            summary = _summary(log.read_text("ascii", "replace"))
            log.unlink()
            if summary:
                failures.note_text(summary)
                crashed = True
    return crashed


@contextmanager
def watching() -> Iterator[bool]:
    """Logs a crash inside the block, and gives whether an earlier run crashed."""
    place = folder("state")
    crashed = _collect(place)
    log = place / f"crash-{os.getpid()}.log"
    with ExitStack() as stack:
        if not faulthandler.is_enabled():  # whoever has turned it on wants it where it is
            with suppress(OSError):  # a locked-down home is no error
                place.mkdir(0o700, parents=True, exist_ok=True)
                file = log.open("w")
                stack.callback(log.unlink, missing_ok=True)
                stack.enter_context(file)
                faulthandler.enable(file, all_threads=False)
                stack.callback(faulthandler.disable)
        yield crashed

"""Runs a job of unpacker.py in a process of its own, bounded in memory and time."""

import pickle
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from ml_explorer.common import limits, progress
from ml_explorer.common.text import InputError
from ml_explorer.files.tables import unpacker

_POLL_SECONDS = 0.01
_OUT_OF_MEMORY = re.compile(b"MemoryError|memory allocation of|Cell limit exceeded")  # Python, Rust, calamine


def unpacked(job: tuple[Any, ...], most_bytes: int, damaged: InputError, large: InputError) -> Any:
    """The result of `job`: the name of a function in unpacker.py, and its arguments."""
    # Not multiprocessing, whose child would run the user's own script again.
    entry = [unpacker.FLAG] if getattr(sys, "frozen", False) else ["-P", unpacker.__file__]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, tempfile.TemporaryFile() as log:
        folder = Path(name)
        no_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)
        (folder / "job").write_bytes(pickle.dumps(job))
        with subprocess.Popen(
            [sys.executable, *entry, name], stdin=subprocess.DEVNULL, stdout=log, stderr=log,
            creationflags=no_console,
        ) as child:  # fmt: skip
            try:
                _watch(child, most_bytes, large)
            finally:
                child.kill()
        failure = (folder / "failure").read_bytes() if (folder / "failure").exists() else b""
        log.seek(0)
        if failure.startswith(b"PasswordError"):
            raise InputError("The workbook is protected by a password. Save a copy without one.")
        if _OUT_OF_MEMORY.search(failure + log.read()):
            raise large
        if failure or child.returncode:
            raise damaged
        with (folder / "result").open("rb") as file:
            return pickle.load(file)


def _watch(child: subprocess.Popen[bytes], most_bytes: int, large: InputError) -> None:
    deadline = time.monotonic() + 60 * limits.UNPACKING_MINUTES
    while child.poll() is None:
        progress.report()
        if time.monotonic() > deadline:
            raise InputError("The file was not unpacked in {count} minutes.", count=limits.UNPACKING_MINUTES)
        # It may just have ended. On Windows, psutil passes on as OSError any refusal that it does not know.
        with suppress(psutil.Error, OSError):
            process = psutil.Process(child.pid)
            # On Windows, a virtual environment's Python only starts the real one.
            family = [process, *(process.children() if sys.platform == "win32" else ())]
            if sum(member.memory_info().rss for member in family) > most_bytes:
                raise large
        time.sleep(_POLL_SECONDS)

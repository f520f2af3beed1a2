"""Standard output and error, which on Windows may be absent or unable to show θ."""

import errno
import io
import os
import sys


def prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # a program without a console
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or a pipe in its code page, and none of those has every symbol.
            ours_to_choose = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding="utf-8" if ours_to_choose else None, errors="backslashreplace")


def is_closed_pipe(error: BaseException) -> bool:
    """As after `| head`. Windows calls it an invalid argument, and names no file."""
    if isinstance(error, BrokenPipeError):
        return True
    invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return sys.platform == "win32" and invalid and not sys.stdout.isatty()


def discard_output() -> None:
    """Or Python would try the closed pipe again as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

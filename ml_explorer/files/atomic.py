"""Writing so that the old file stays whole until the new one is, and nobody's newer work is lost."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ml_explorer.common import progress
from ml_explorer.common.reasons import reason
from ml_explorer.common.text import InputError

if sys.platform != "win32":
    import fcntl

_PART_NAME = ".ml-explorer-{token}.part"


class Stamp(NamedTuple):
    """What tells one version of a file from the next without reading it."""

    size: int
    modified_ns: int
    inode: int  # differs after each of our saves, even where the disk's clock is coarse


class ChangedOnDisk(InputError):
    """The file is no longer the version that the writer last saw. `found` is the version there now."""

    found: Stamp


def stamp_of(path: Path) -> Stamp | None:
    """None when there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_size, status.st_mtime_ns, status.st_ino)


def _check_unchanged(path: Path, seen: Stamp) -> None:
    found = stamp_of(path)
    if found is None or found == seen:  # a file that is gone has nothing to lose
        return
    error = ChangedOnDisk(
        "“{name}” has changed on disk since this window opened or saved it. "
        "Replacing it would lose those changes.",
        name=path.name,
    )
    error.found = found
    raise error


def check_not_source(path: Path, *sources: Path | None) -> None:
    for source in filter(None, sources):
        with suppress(OSError):
            if path.samefile(source):
                raise InputError(
                    "“{name}” is the file the data came from. Choose another name.", name=path.name
                )


def _remove_abandoned_parts(folder: Path) -> None:
    """A live writer holds its part file locked, or on Windows just open; a killed one cannot."""
    for part in folder.glob(_PART_NAME.format(token="*")):
        with suppress(OSError):
            if sys.platform == "win32":
                part.unlink()
            else:
                with part.open("rb") as file:
                    fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                    part.unlink()


@contextmanager
def _part_file(folder: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """A new, locked file. It is deleted afterwards unless it has been renamed."""
    while True:
        part = folder / _PART_NAME.format(token=os.urandom(6).hex())
        try:
            with part.open("xb") as file:
                if sys.platform != "win32":
                    with suppress(OSError):  # a disk without locks: nobody can take it for abandoned either
                        fcntl.flock(file, fcntl.LOCK_EX)
                if part.exists():  # another writer may have removed it just before it was locked
                    yield part, file
                    return
        finally:
            with suppress(OSError):
                part.unlink()


@contextmanager
def replacing(path: Path, seen: Stamp | None = None) -> Iterator[BinaryIO]:
    """A file to write to, which takes the place of `path` once the block has ended well.

    With `seen`, any other version of `path` stays as it is, and ChangedOnDisk is raised.
    """
    target = Path(os.path.realpath(path))
    try:
        if target.exists():
            target.open("ab").close()  # renaming would go round a file's write protection
        _remove_abandoned_parts(target.parent)
        with _part_file(target.parent) as (part, file):
            if target.exists():
                shutil.copymode(target, part)
            yield file
            file.flush()
            os.fsync(file.fileno())
            progress.report()  # a write that was cancelled leaves the old file
            if seen:
                _check_unchanged(path, seen)  # last, since writing may have taken long
            if sys.platform == "win32":
                file.close()  # Windows cannot rename an open file
            part.replace(target)
    except OSError as error:
        raise InputError("“{name}” could not be written: {why}.", name=path, why=reason(error)) from None

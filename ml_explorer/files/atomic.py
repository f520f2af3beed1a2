"""Writing so that the old file stays whole until the new one is."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ml_explorer.common.text import InputError


def check_not_source(path: Path, *sources: Path | None) -> None:
    for source in filter(None, sources):
        with suppress(OSError):
            if path.samefile(source):
                raise InputError(
                    "“{name}” is the file the data came from. Choose another name.", name=path.name
                )


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        if target.exists():
            target.open("ab").close()  # renaming would go round a file's write protection
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(
            "“{name}” could not be written: {why}.", name=path, why=error.strerror or error
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()

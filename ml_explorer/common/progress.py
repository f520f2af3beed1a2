"""How long work tells its progress and learns that it was cancelled."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Cancelled(Exception):
    pass


class Progress:
    """Written by the working thread and read by the one that waits."""

    fraction: float | None = None
    cancelled = False

    @contextmanager
    def watching(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


_current: ContextVar[Progress | None] = ContextVar("progress", default=None)


def report(fraction: float | None = None) -> None:
    """Call between slices of long work. Raises Cancelled; does nothing when nobody watches."""
    progress = _current.get()
    if progress is None:
        return
    if progress.cancelled:
        raise Cancelled
    if fraction is not None:
        progress.fraction = fraction

"""An exception that leaves a method called by Qt can make PySide free a live function, and crash later."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np
from PySide6.QtCore import QTimer

P = ParamSpec("P")
T = TypeVar("T")
_MOST_REPEATS = 3  # showing the message repaints, which would raise it again for ever
_reported: Counter[str] = Counter()
_collectors: list[list[BaseException]] = []  # one for each `strictly` block under way


def _report(where: str, error: Exception) -> None:
    if _collectors:
        _collectors[-1].append(error)
        return
    kind = f"{where} {error!r}"
    _reported[kind] += 1
    if _reported[kind] <= _MOST_REPEATS:
        QTimer.singleShot(0, lambda: sys.excepthook(type(error), error, error.__traceback__))


def guarded(fallback: Any = None) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Reports an error from the event loop instead, and gives Qt the fallback."""

    def decorate(method: Callable[P, T]) -> Callable[P, T]:
        @wraps(method)
        def call(*arguments: P.args, **keywords: P.kwargs) -> Any:
            try:
                with np.errstate(all="ignore"):  # what overflows is left out of the picture
                    return method(*arguments, **keywords)
            except Exception as error:
                _report(method.__qualname__, error)
                return fallback

        return call

    return decorate


@contextmanager
def strictly() -> Iterator[None]:
    """Raises, as the block ends, the first error that a guarded method or a slot met inside it."""
    errors: list[BaseException] = []
    usual_hook = sys.excepthook
    sys.excepthook = lambda _kind, error, _trace: errors.append(error)  # where PySide sends a slot's errors
    _collectors.append(errors)
    try:
        yield
    finally:
        _collectors.pop()
        sys.excepthook = usual_hook
    if errors:
        raise errors[0]

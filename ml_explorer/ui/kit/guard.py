"""An exception that leaves a method called by Qt can make PySide free a live function, and crash later."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np
from PySide6.QtCore import QTimer

P = ParamSpec("P")
T = TypeVar("T")
_MOST_REPEATS = 3  # showing the message repaints, which would raise it again for ever
_reported: dict[str, int] = {}


def guarded(fallback: Any = None) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Reports an error from the event loop instead, and gives Qt the fallback."""

    def decorate(method: Callable[P, T]) -> Callable[P, T]:
        @wraps(method)
        def call(*arguments: P.args, **keywords: P.kwargs) -> Any:
            try:
                with np.errstate(all="ignore"):  # what overflows is left out of the picture
                    return method(*arguments, **keywords)
            except Exception as error:
                kind, caught = f"{method.__qualname__} {error!r}", error
                _reported[kind] = _reported.get(kind, 0) + 1
                if _reported[kind] <= _MOST_REPEATS:
                    QTimer.singleShot(0, lambda: sys.excepthook(type(caught), caught, caught.__traceback__))
                return fallback

        return call

    return decorate

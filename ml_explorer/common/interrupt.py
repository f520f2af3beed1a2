"""Python answers Ctrl+C only between its own steps, never inside a library's long call or Qt's loop."""

import os
import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

INTERRUPTED = 130  # the exit status
_GRACE = 0.5  # seconds for the program to stop by itself, and tidy up


def _end_after_interrupt(signals: socket.socket) -> None:
    with signals:
        while numbers := signals.recv(16):
            if signal.SIGINT in numbers:
                time.sleep(_GRACE)
                os._exit(INTERRUPTED)


@contextmanager
def ending_on_interrupt() -> Iterator[None]:
    """Inside it, Ctrl+C ends the process within a moment, whatever is running."""
    if threading.current_thread() is not threading.main_thread():  # signals are not ours to handle
        yield
        return
    heard, told = socket.socketpair()
    told.setblocking(False)
    before = signal.set_wakeup_fd(told.fileno())
    threading.Thread(target=_end_after_interrupt, args=(heard,), daemon=True).start()
    try:
        yield
    finally:
        signal.set_wakeup_fd(before)
        told.close()

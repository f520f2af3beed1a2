"""What has to be settled before polars and Qt are loaded."""

import ctypes
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def loading() -> Iterator[None]:
    """Imports make many objects and little garbage, so looking for it meanwhile only costs time."""
    usual = gc.get_threshold()
    gc.set_threshold(0)
    try:
        yield
    finally:
        if not gc.get_freeze_count():  # the round trip makes them all old, so that they are seldom looked at
            gc.freeze()
            gc.unfreeze()
        gc.set_threshold(*usual)


def processor_features() -> list[str]:
    """numpy's names for the instruction sets that this processor has."""
    import numpy as np

    found = np.show_config(mode="dicts").get("SIMD Extensions", {})
    return [*found.get("baseline", ()), *found.get("found", ())]


def prefer_fast_polars() -> None:
    """polars comes in two builds, and takes the one for old processors unless it is told otherwise.

    A download holds only that one, and polars falls back to it. Child processes inherit the choice.
    """
    features = set(processor_features())
    if "X86_V3" in features or {"AVX2", "FMA3"} <= features:  # before numpy 2.4, the level had no name
        os.environ.setdefault("POLARS_PREFER_PKG", "32")


def anchor_polars() -> None:
    """Call it on the main thread: on Windows, polars crashes once the thread that imported it has ended."""
    if sys.platform == "win32":
        import polars  # noqa: F401


def prepare_for_qt() -> None:
    # pyqtgraph would take whichever binding is loaded already, which in Jupyter may be PyQt6.
    os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
    if sys.platform == "win32":
        # Qt needs the system's icuuc.dll. conda has another of that name, and the first one loaded is kept.
        with suppress(OSError):
            ctypes.WinDLL(str(Path(os.environ.get("SYSTEMROOT", ""), "System32", "icuuc.dll")))

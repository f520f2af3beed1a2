"""Qt aborts without a word of help when a library or the display is missing, so look first."""

import builtins
import os
import sys
from pathlib import Path

from ml_explorer.common.text import InputError
from ml_explorer.ui import system


def check_platform(window: bool = True) -> None:
    plots = sys.modules.get("pyqtgraph.Qt")
    if plots and plots.QT_LIB != "PySide6":
        raise InputError(
            "pyqtgraph is already in use with {binding}, and ML Explorer needs it with PySide6. "
            "Restart Python, and call explore() before anything else imports pyqtgraph.",
            binding=plots.QT_LIB,
        )
    if sys.platform != "linux":
        return
    chosen = os.environ.get("QT_QPA_PLATFORM", "")
    wayland = os.environ.get("WAYLAND_DISPLAY")
    on_wayland = bool(wayland and (Path(os.environ.get("XDG_RUNTIME_DIR", "")) / wayland).exists())
    on_x = window and (chosen == "xcb" or (not on_wayland and (not chosen or chosen.startswith("wayland"))))
    if missing := system.missing_packages(
        system.DRAWING | (system.X11 if on_x else system.WAYLAND if window and not chosen else {})
    ):
        raise InputError(
            "Qt needs system libraries that are not installed. On Debian or Ubuntu, run:\n  {command}",
            command=system.install_command(missing),
        )
    if on_x and not (os.environ.get("DISPLAY") and system.x_server_answers()):
        raise InputError(
            "There is no display to open a window on. Start ML Explorer from a desktop session "
            "(over ssh, use ssh -X). The commands fit, pca and export work without one."
        )


def stop_watching_imports() -> None:
    """PySide reads the source of every module that is imported after it, for `from __feature__ import`.

    We use none. A process that is not ours may, so `explore` leaves that as it is.
    """
    import PySide6.QtCore  # noqa: F401

    builtins.__import__ = vars(builtins).get("__orig_import__", builtins.__import__)

"""Starts Qt, opens windows, and turns an unexpected error into a message."""

import gc
import os
import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType
from typing import cast

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from ml_explorer.common.assets import ASSETS
from ml_explorer.common.text import _
from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.model.core.scene import Scene
from ml_explorer.ui.shell.window import MainWindow

_windows: list[MainWindow] = []  # the caller may not keep the one it was given
_earlier_hook = sys.excepthook


def application(headless: bool = False) -> QApplication:
    """Only Linux needs a special platform to do without a display; on Windows that one has no fonts."""
    if (running := QApplication.instance()) is not None:
        return cast(QApplication, running)
    offscreen = headless and sys.platform not in ("win32", "darwin")
    app = QApplication(["ml-explorer", *(["-platform", "offscreen"] if offscreen else [])])
    app.setApplicationName("ML Explorer")
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
    return app


def _show_error(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    _earlier_hook(kind, error, trace)
    if issubclass(kind, Exception):
        for window in _windows:
            cause = traceback.format_exception_only(error)[-1].strip()
            window.store.message_sent.emit(
                _("Something went wrong ({why}). Your work is kept.").format(why=cause)
            )


def _forget(window: MainWindow) -> None:
    if window in _windows:
        _windows.remove(window)
    if not _windows and sys.excepthook is _show_error:
        sys.excepthook = _earlier_hook


def new_window(
    scene: Scene, source: Path | None = None, language: str = "", recover: bool = True
) -> MainWindow:
    global _earlier_hook
    application()
    window = MainWindow(scene, source, language)
    _windows.append(window)
    window.closed.connect(lambda: _forget(window))
    window.destroyed.connect(lambda: _forget(window))
    if sys.excepthook is not _show_error:
        _earlier_hook, sys.excepthook = sys.excepthook, _show_error
    room = window.screen().availableGeometry().size()
    window.resize(
        max(min(1400, room.width() - 40), 1000 * (room.width() < 1000)),
        max(min(860, room.height() - 60), 600),
    )
    if len(scene.data) * len(scene.data.columns) < 100_000:
        window.store.runner.wait()  # a moment now spares the user an empty first frame
    window.show()
    if recover:
        QTimer.singleShot(
            0, window, lambda: window.recovery.offer(lambda: new_window(demo_scene(), language=language))
        )
    return window


def run() -> int:
    """Until the last window closes. Ctrl+C ends it like a crash, so the work is offered back."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.freeze()  # going through all that the libraries hold would cost several frames now and then
    return application().exec()


def open_window(scene: Scene, block: bool | None, source: Path | None) -> MainWindow:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    window = new_window(scene, source, recover=False)
    if shell is not None and not block and not getattr(shell, "active_eventloop", None):
        os.environ.setdefault("QT_API", "pyside6")
        shell.enable_gui("qt")
    if block or (block is None and shell is None):
        loop = QEventLoop()
        window.closed.connect(loop.quit)
        loop.exec()
    return window

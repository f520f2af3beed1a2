"""Starts Qt, opens windows, and turns an unexpected error into a message."""

import os
import signal
import sys
import traceback
import weakref
from pathlib import Path
from types import TracebackType
from typing import cast

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QSize, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from ml_explorer.common import failures
from ml_explorer.common.assets import ASSETS
from ml_explorer.common.interrupt import INTERRUPTED
from ml_explorer.common.libraries import anchor_polars
from ml_explorer.common.text import _
from ml_explorer.files import crash_log
from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.model.core.scene import Scene
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.shell.screens import room_on
from ml_explorer.ui.shell.window import MainWindow
from ml_explorer.ui.state import collector

_FIRST_SIZE = QSize(1400, 860)
_AFTER_FIRST_PAINT_MS = 100
_SIGNAL_CHECK_MS = 100

_windows: list[MainWindow] = []  # the caller may not keep the one it was given
_earlier_hook = sys.excepthook


class _Application(QApplication):
    @guarded(False)
    def event(self, event: QEvent) -> bool:
        """macOS hands over a double-clicked file as an event, and repeats each argument as one."""
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        if _windows and event.file() and event.file() not in sys.argv:
            window = next((each for each in _windows if each.isActiveWindow()), _windows[-1])
            window.open(Path(event.file()))
        return True


def application(headless: bool = False) -> QApplication:
    """Only Linux needs a special platform to do without a display; on Windows that one has no fonts."""
    if (running := QApplication.instance()) is not None:
        return cast(QApplication, running)
    offscreen = headless and sys.platform not in ("win32", "darwin")
    app = _Application(["ml-explorer", *(["-platform", "offscreen"] if offscreen else [])])
    app.setApplicationName("ML Explorer")
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
    return app


def _show_error(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    _earlier_hook(kind, error, trace)
    if issubclass(kind, Exception):
        failures.note(error)
        cause = traceback.format_exception_only(error)[-1].strip()
        _tell(_("Something went wrong ({why}). Your work is kept.").format(why=cause))


def _tell(what: str) -> None:
    for window in _windows:
        window.store.message_sent.emit(what + " " + _("To report it, choose Help > Details for a report."))


def _forget(window: MainWindow | None) -> None:
    if window in _windows:
        _windows.remove(window)
    if not _windows and sys.excepthook is _show_error:
        sys.excepthook = _earlier_hook


def new_window(
    scene: Scene,
    source: Path | None = None,
    language: str = "",
    recover: bool = True,
    notation: str | None = None,
) -> MainWindow:
    global _earlier_hook
    application()
    window = MainWindow(scene, source, language)
    if notation:
        window.appearance.change_for_now(notation=notation)
    _windows.append(window)
    known = weakref.ref(window)  # Qt keeps what it is connected to, so the window would keep itself
    window.closed.connect(lambda: _forget(known()))
    window.destroyed.connect(lambda: _forget(known()))
    window.closed.connect(window.dismantle)
    if sys.excepthook is not _show_error:
        _earlier_hook = sys.excepthook
        sys.excepthook = _show_error
    window.resize(_FIRST_SIZE.boundedTo(room_on(window.screen())))
    if len(scene.data) * len(scene.data.columns) < 100_000:
        window.store.runner.wait()  # a moment now spares the user an empty first frame
    window.show()
    QTimer.singleShot(_AFTER_FIRST_PAINT_MS, window, anchor_polars)  # or it would interrupt the first drag
    if recover:
        QTimer.singleShot(
            0, window, lambda: window.recovery.offer(lambda: new_window(demo_scene(), language=language))
        )
    return window


def run() -> int:
    """Until the last window closes. Ctrl+C ends it like a crash, so the work is offered back."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with crash_log.watching() as crashed_before:
        if crashed_before:
            _tell(_("ML Explorer ended unexpectedly last time."))
        status = application().exec()
    if collector.any_job_runs():  # it was cancelled inside a library's call, for which Python would wait
        sys.stdout.flush()
        os._exit(status)
    return status


def _free_closed_windows() -> None:
    """A script has no event loop between its windows, and the collector cannot see their size."""
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    collector.collect()


def _wait_until_closed(window: MainWindow) -> None:
    """Ctrl+C raises KeyboardInterrupt, and leaves the recovery copy as a crash would."""
    loop = QEventLoop()
    window.closed.connect(loop.quit)
    heartbeat = QTimer(loop, interval=_SIGNAL_CHECK_MS)
    heartbeat.timeout.connect(lambda: None)  # Python sees a signal only while some of its own code runs
    heartbeat.start()
    usual = signal.signal(signal.SIGINT, lambda _number, _frame: loop.exit(INTERRUPTED))
    try:
        status = loop.exec()
    finally:
        signal.signal(signal.SIGINT, usual)
        heartbeat.stop()
    if status == INTERRUPTED:
        window.hide()
        window.store.runner.close()
        window.closed.emit()
        raise KeyboardInterrupt


def open_window(
    scene: Scene, block: bool | None, source: Path | None, notation: str | None = None
) -> MainWindow:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if QApplication.instance():
        _free_closed_windows()
    window = new_window(scene, source, recover=False, notation=notation)
    if shell is not None and not block and not getattr(shell, "active_eventloop", None):
        os.environ.setdefault("QT_API", "pyside6")
        shell.enable_gui("qt")
    if block or (block is None and shell is None):
        _wait_until_closed(window)
        _free_closed_windows()
    return window

import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent

from ml_explorer.model.generators import demo_scene
from ml_explorer.ui.theme import THEMES, set_look
from ml_explorer.ui.window import MainWindow
from tests.driver import Driver


@pytest.fixture
def show(qapp, qtbot):
    """show(scene) opens a real window and returns a Driver for it. Leaked threads fail the test."""
    windows = []

    def open_window(scene=None, size=(1280, 720), language="en", **options):
        window = MainWindow(scene or demo_scene(), language=language, **options)
        windows.append(window)
        return Driver(window, size)

    yield open_window
    for window in windows:
        window.close_now()
        window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    set_look(THEMES["light"])
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("ml-explorer")]

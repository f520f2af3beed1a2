import os
import threading
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from ml_explorer.common.notation import set_notation
from ml_explorer.common.text import set_language

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if "WINDIR" in os.environ:  # off the screen, Qt for Windows finds no fonts by itself
    os.environ["QT_QPA_FONTDIR"] = str(Path(os.environ["WINDIR"], "Fonts"))
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("EXAMPLES", 40)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_home(tmp_path_factory, monkeypatch):
    """Keeps preferences and recovery files away from the real ones."""
    monkeypatch.setenv("ML_EXPLORER_HOME", str(tmp_path_factory.mktemp("home")))
    yield
    set_language("en")
    set_notation("theta")


@pytest.fixture(scope="session")
def reference():
    folder = Path(__file__).resolve().parents[2] / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("../shared/reference is absent; its files may not be part of the project")
    return folder


@pytest.fixture
def show(qapp, qtbot):
    """show(scene) opens a real window and returns a Driver for it. Leaked threads fail the test."""
    from PySide6.QtCore import QCoreApplication, QEvent

    from ml_explorer.model.core.defaults import demo_scene
    from ml_explorer.ui.kit.theme import THEMES, set_look
    from ml_explorer.ui.shell.window import MainWindow
    from tests.driver import Driver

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
    workers = [thread for thread in threading.enumerate() if thread.name.startswith("ml-explorer")]
    for worker in workers:
        worker.join(10)  # closing does not wait for a job that it has cancelled
    assert not [worker for worker in workers if worker.is_alive()]

"""Run by test_screens.py in a process of its own, on a real display server."""

import subprocess
import sys
import time
from collections import deque

from PySide6.QtCore import Qt

from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.ui.shell.app import application, new_window

app = application()
window = new_window(demo_scene(), language="en", recover=False)


def state():
    return window.appearance.projected, window.isFullScreen(), window.size().toTuple()


def at_rest(wanted=None):
    """A state that has lasted, since a compositor answers late."""
    recent = deque(maxlen=20)
    for _ in range(1000):
        app.processEvents()
        time.sleep(0.02)
        recent.append(state())
        if recent.count(wanted or state()) == recent.maxlen and window.windowHandle().isExposed():
            return state()
    raise AssertionError(f"{state()} is not {wanted}")


def fills(size):
    at_rest((size, True, size))


def run(*words):
    subprocess.run(words, check=True, capture_output=True)


def there_and_back():
    before = at_rest()
    for _ in range(2):
        window.presenter.toggle()
        fills(window.screen().size().toTuple())
        window.presenter.toggle()
        at_rest(before)


def screens_change():
    before = at_rest()
    window.presenter.toggle()
    fills((1280, 720))
    run("xrandr", "--setmonitor", "projector", "1024/270x768/200+1280+0", "none")
    announce()
    fills((1024, 768))
    assert window.pos().x() == 1280
    run("xrandr", "--delmonitor", "projector")
    announce()
    fills((1280, 720))
    run("wmctrl", "-i", "-r", str(window.winId()), "-b", "remove,fullscreen")
    at_rest(before)
    assert window.windowState() == Qt.WindowState.WindowNoState
    run("xrandr", "--delmonitor", "laptop")
    announce()
    window.presenter.toggle()
    fills((2304, 768))
    run("xrandr", "--newmode", "small", "0", "1024", "0", "0", "0", "600", "0", "0", "0")
    run("xrandr", "--addmode", "screen", "small")
    run("xrandr", "--output", "screen", "--mode", "small")
    fills((1024, 600))
    window.presenter.toggle()
    projected, full, (width, height) = at_rest()
    assert (projected, full, width <= 1024, height <= 600) == (None, False, True, True)


def announce():
    """Xvfb tells Qt nothing of a changed monitor until something else about its output changes."""
    run("xrandr", "--output", "screen", "--primary")
    run("xrandr", "--noprimary")


{"there-and-back": there_and_back, "screens-change": screens_change}[sys.argv[1]]()
window.close_now()

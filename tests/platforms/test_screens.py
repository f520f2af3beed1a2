"""Present mode under a real compositor and a real window manager, and the first window's size."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.test_end_to_end import ROOT, eventually


def need(*programs):
    if sys.platform != "linux" or not all(map(shutil.which, programs)):
        pytest.skip(f"it needs Linux with {', '.join(programs)}")


@contextmanager
def running(*command, env=None):
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


def present(story, environment):
    command = [sys.executable, "-m", "tests.platforms.presenting", story]
    ended = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True, timeout=200)
    assert ended.returncode == 0, ended.stderr
    assert "Traceback" not in ended.stderr


def test_present_under_wayland_gives_the_window_back_as_it_was():
    need("weston")
    with tempfile.TemporaryDirectory() as folder:  # a socket's path has to be short
        environment = os.environ | {"XDG_RUNTIME_DIR": folder}
        options = "--backend=headless-backend.so --use-pixman --socket=ours --width=1920 --height=1080"
        with running("weston", "--no-config", *options.split(), env=environment):
            eventually(Path(folder, "ours").exists)
            present("there-and-back", environment | {"WAYLAND_DISPLAY": "ours", "QT_QPA_PLATFORM": "wayland"})


def test_present_follows_screens_and_ends_with_full_screen():
    need("Xvfb", "xrandr", "openbox", "wmctrl")
    with running(
        *["Xvfb", "-displayfd", "1", "-screen", "0", "2304x768x24", "-nolisten", "tcp", "-noreset"]
    ) as server:
        display = f":{int(server.stdout.readline())}"
        environment = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
        laptop = ["xrandr", "--setmonitor", "*laptop", "1280/340x720/190+0+0", "screen"]
        subprocess.run(laptop, env=environment, check=True, capture_output=True)
        with running("openbox", env=environment):
            eventually(lambda: not subprocess.run(["wmctrl", "-m"], env=environment).returncode)
            present("screens-change", environment)


@pytest.mark.parametrize("room", [(1093, 574), (910, 472)], ids=["1366x768 at 125%", "at 150%"])
def test_the_first_window_fits_a_small_screen(tmp_path, room):
    screen = {"name": "small", "x": 0, "y": 0, "width": room[0], "height": room[1]}
    (tmp_path / "screens.json").write_text(json.dumps({"screens": [screen]}))
    code = "import ml_explorer as mx; w = mx.explore(block=False); print(w.width(), w.height()); w.close()"
    environment = os.environ | {
        "QT_QPA_PLATFORM": "offscreen:configfile=screens.json",
        "PYTHONPATH": str(ROOT),
    }
    shown = subprocess.check_output([sys.executable, "-c", code], env=environment, cwd=tmp_path)
    width, height = map(int, shown.split())
    assert room[0] - 100 < width <= room[0]
    assert room[1] - 100 < height <= room[1] - 30  # the title bar

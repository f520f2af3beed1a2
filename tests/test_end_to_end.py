"""The installed program in a real window, worked from outside with a real pointer."""

import os
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

from ml_explorer.files.scene_file import open_scene
from ml_explorer.ui.kit.theme import THEMES

ROOT = Path(__file__).resolve().parents[1]
# On Windows its prompt refuses to start without a console, so it is given a dummy.
IPYTHON = """
import IPython, prompt_toolkit.application, prompt_toolkit.input, prompt_toolkit.output
dummies = prompt_toolkit.input.DummyInput(), prompt_toolkit.output.DummyOutput()
with prompt_toolkit.application.create_app_session(*dummies):
    IPython.start_ipython()
"""


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb and xdotool are not installed")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def eventually(found):
    for _ in range(600):
        if result := found():
            return result
        time.sleep(0.05)
    pytest.fail("it never happened")


def test_drag_a_point_save_and_quit(display, tmp_path):
    scene = tmp_path / "a.mlscene"
    (tmp_path / "a.csv").write_text("x,y\n1,1\n2,3\n3,9\n4,2\n5,4\n")
    program, environment = (
        [sys.executable, "-m", "ml_explorer"],
        os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"},
    )
    subprocess.run([*program, "export", tmp_path / "a.csv", "--out", scene], check=True)

    def do(*words):
        return subprocess.run(
            ["xdotool", *map(str, words)], env=environment, capture_output=True, text=True
        ).stdout

    def pixels_of(colour):
        """Rows and columns, in the fit panel's part of the screen."""
        screen = np.asarray(ImageGrab.grab(xdisplay=display).convert("RGB"), int)[86:330, 300:720]
        return (
            np.argwhere(np.abs(screen - list(bytes.fromhex(colour[1:]))).max(axis=2) < 30)
            + np.array([86, 300])
        ).tolist()

    def points_are_at_rest():
        """They travel to their places when the file opens."""
        before = pixels_of(THEMES["light"].data)
        time.sleep(0.5)
        return 100 < len(before) < 600 and before == pixels_of(THEMES["light"].data)

    with subprocess.Popen(
        [*program, scene, "--language", "en"], env=environment, stderr=subprocess.PIPE, text=True
    ) as app:
        try:
            window = eventually(lambda: do("search", "--name", "a.mlscene")).split()[0]
            do("windowmove", window, 0, 0, "windowfocus", window)
            eventually(points_are_at_rest)
            (y, x), line = pixels_of(THEMES["light"].data)[0], pixels_of(THEMES["light"].current)
            do(
                "mousemove",
                x,
                y + 4,
                "mousedown",
                1,
                "mousemove",
                x + 20,
                y + 40,
                "mousemove",
                x + 40,
                y + 90,
            )
            eventually(lambda: pixels_of(THEMES["light"].current) != line)
            do("mouseup", 1)
            eventually(lambda: do("key", "ctrl+s") or open_scene(scene).data["y"][2] < 7)
            eventually(lambda: "*" not in do("getwindowname", window))
            do("key", "ctrl+q")
            assert (app.wait(30), app.stderr.read()) == (0, "")
        finally:
            app.kill()
    data = open_scene(scene).data
    assert (data["x"][2] > 3.2, np.delete(data["y"], 2).tolist()) == (True, [1, 3, 2, 4])


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        shipped = {name.removeprefix("ml_explorer/") for name in wheel.namelist()}
    assert {
        path.relative_to(ROOT).as_posix() for path in (ROOT / "assets").rglob("*") if path.is_file()
    } <= shipped
    code = (
        "import sys, ml_explorer.cli as cli; assert 'site' in cli.__file__;"
        "sys.exit(cli.main(['export', '--lesson', 'reduction', '--step', '2',"
        " '--out', 'a.png', '--language', 'zh_TW']))"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path / "site", check=True)
    assert (tmp_path / "site" / "a.png").stat().st_size > 10_000


def test_explore_does_not_block_ipython_but_blocks_a_script():
    cell = "import ml_explorer as mx; w = mx.explore(); print(w.isVisible(), get_ipython().active_eventloop)"
    shell = subprocess.run(
        [
            sys.executable,
            "-c",
            IPYTHON,
            "--quick",
            "--no-simple-prompt",
            "--HistoryManager.enabled=False",
            "-c",
            cell,
        ],
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert "True qt" in shell.stdout, shell.stdout + shell.stderr
    script = (
        "import ml_explorer as mx; from ml_explorer.ui.shell.app import application;"
        "from PySide6.QtCore import QTimer;"
        "app = application(); QTimer.singleShot(200, app.closeAllWindows); print(mx.explore().isVisible())"
    )
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stdout) == (0, "False\n")

"""What needs a process of its own: start-up, memory and the command line. Linux only."""

import compileall
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import ml_explorer as mx
from tests.benchmarks.measuring import median_ms, rng

PEAK = "def peak(): return int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) / 1024\n"
START = """
import os, time
from pathlib import Path
from ml_explorer.cli import main
from ml_explorer.ui import launch
def report():
    print([time.time(), peak()], flush=True)
    for log in Path(os.environ["ML_EXPLORER_HOME"]).rglob("crash-*.log"): log.unlink()  # as closing would
    os._exit(0)
def prepare_and_watch(prepare=launch.stop_watching_imports):  # the panels come when the program's would
    prepare()
    from ml_explorer.ui.panels.regression.fit import FitPanel
    from PySide6.QtCore import QTimer
    draw = FitPanel.draw
    FitPanel.draw = lambda *given: (draw(*given), QTimer.singleShot(0, report))
launch.stop_watching_imports = prepare_and_watch
main(["--language", "en", *sys.argv[1:]])
"""
OPEN = """
from pathlib import Path
from tests.benchmarks.window import *
with window_on(scene_with(100)) as app:
    before = peak()
    opening = once(lambda: (app.window.open(Path(sys.argv[1])), app.settle()))
    app.store.select(np.arange(0, len(app.scene.data), 10))
    for _ in range(int(sys.argv[2])):
        drag(app, count=3, reach=9)
    print([opening, peak() - before])
"""


def _python(code, *words):
    ended = subprocess.run(
        [sys.executable, "-c", f"import sys\n{PEAK}{code}", *map(str, words)], capture_output=True, text=True
    )
    assert ended.returncode == 0, ended.stderr
    return json.loads(ended.stdout)


def _write(path, rows):
    with path.open("wb") as file:
        for first in range(0, rows, 1_000_000):
            cells = rng.normal(size=(min(rows - first, 1_000_000), 10))
            pl.from_numpy(cells, [f"x{j}" for j in range(10)]).write_csv(
                file, float_precision=6, include_header=not first
            )
    return path


def _start_ms():
    runs = [(time.time(), _python(START)[0]) for _ in range(5)][1:]
    return 1e3 * np.median([painted - began for began, painted in runs])


def starting(report):
    report.section("Starting, opening and memory")
    compileall.compile_dir(Path(mx.__file__).parent, quiet=1)  # as an installation does
    report.against_orange("start to first paint", _start_ms, ["start_poly"], 3)
    report.note("memory at the first paint", _python(START)[1], "MB", 200)
    with tempfile.TemporaryDirectory() as folder:
        small, one, ten = (
            _write(Path(folder) / f"{rows}.csv", rows) for rows in (100, 1_000_000, 10_000_000)
        )
        report.against_orange(
            "`fit` on a 1,000,000 × 10 CSV, from Python",
            lambda: median_ms(lambda: mx.fit(one), 5),
            ["csv_import"],
            3,
        )
        for name, path in (("100", small), ("1,000,000", one)):
            for words in (["fit"], ["pca"], ["export", "--out", Path(folder) / "a.png"]):
                command = [sys.executable, "-m", "ml_explorer", *words, path]
                whole = median_ms(
                    lambda command=command: subprocess.run(command, capture_output=True, check=True), 3
                )
                report.note(f"the whole command `{words[0]}`, {name} × 10", whole)
        (opening, memory), (longer, more) = _python(OPEN, one, 0), _python(OPEN, ten, 0)
        report.within(
            "peak memory, 1,000,000 × 10 after 100 drags of a tenth",
            _python(OPEN, one, 100)[1],
            "the raw table",
            8e7 / 2**20,
            6,
            "MB",
        )
        report.within(
            "opening 10,000,000 × 10 in the window", longer, f"1,000,000 × 10, {opening:,.0f} ms", opening, 12
        )
        report.within("– its peak memory", more, f"1,000,000 × 10, {memory:,.0f} MB", memory, 12, "MB")

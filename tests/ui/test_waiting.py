"""Nothing holds up the window. A `Gate` stands for a library's long call, which cannot be interrupted."""

import gc
import subprocess
import sys
import threading
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QGuiApplication

import ml_explorer as mx
from ml_explorer.common.lazy import cached_property
from ml_explorer.files import staging
from ml_explorer.files.lessons import parse_lesson
from ml_explorer.files.samples import sample_scene
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.ui.kit.stepping import Slices
from ml_explorer.ui.panels import PANELS
from ml_explorer.ui.shell import exporting

PATIENCE = 60  # seconds; only a test that fails waits this long


class Gate:
    def __init__(self):
        self.opened = threading.Event()
        self.opened.set()
        self.inside = 0
        self.passed = 0

    def __call__(self, _solution=None):
        if not self.opened.is_set():
            assert threading.current_thread() is not threading.main_thread()
            self.inside += 1
            self.opened.wait(PATIENCE)
            self.passed += 1


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=1000 * PATIENCE)


@pytest.fixture
def gate(show, monkeypatch):
    """The cost curve goes through it."""
    gate = Gate()

    @part
    def slow(_solution):
        gate()

    monkeypatch.setattr(PANELS["cost"], "needs", (slow, *PANELS["cost"].needs))
    yield gate
    gate.opened.set()


def slow_first(name):
    return sample_scene(name).but(view={"panels": ("cost", "fit")})


@pytest.fixture
def stuck(show, gate, until):
    """A window whose first panel is being solved after an edit."""
    app = show(slow_first("city-profit"))
    gate.opened.clear()
    app.store.edit("α", app.scene.but(descent={"alpha": 0.002}))
    until(lambda: gate.inside)
    return app


def test_a_slow_panel_keeps_its_picture_and_says_so_while_the_others_go_ahead(stuck, gate, until):
    fit, cost = stuck.panel("fit"), stuck.panel("cost")
    until(lambda: fit.scene == stuck.scene and fit.ready)
    assert cost.scene != stuck.scene
    assert "Solving…" in cost.heading.text
    assert stuck.window.status.progress.isVisible()
    assert (gate.inside, gate.passed) == (1, 0)
    gate.opened.set()
    stuck.settle()
    assert cost.scene == stuck.scene
    assert "Solving…" not in cost.heading.text


def test_points_can_be_dragged_while_another_panel_is_solved(stuck, gate, until):
    fit = stuck.panel("fit")
    until(lambda: fit.scene == stuck.scene and fit.ready)
    x, y = fit.landmarks()["point"]
    stuck.send(QEvent.Type.MouseButtonPress, "fit", (x, y))
    stuck.send(QEvent.Type.MouseMove, "fit", (x, y + 5), Qt.MouseButton.NoButton)
    until(lambda: fit.scene.drag)
    assert (gate.inside, gate.passed) == (1, 0)
    gate.opened.set()
    stuck.release("fit", (x, y + 5))
    assert stuck.store.up_to_date
    assert stuck.panel("cost").scene == stuck.scene


def test_a_slider_moves_the_quick_panels_while_another_is_solved(show, gate, until):
    app = show(slow_first("city-profit"))
    fit, bar = app.panel("fit"), app.field("alpha").bar
    first, middle = app.scene, bar.value()
    gate.opened.clear()
    bar.setSliderDown(True)

    def keep_sliding():
        bar.setValue(middle - 1 - (middle - bar.value()) % 9)
        return fit.scene != first

    until(keep_sliding)
    bar.setValue(middle - 20)
    until(lambda: fit.scene == app.scene)
    assert "Solving…" in app.panel("cost").heading.text
    assert (gate.inside, gate.passed) == (1, 0)
    gate.opened.set()
    bar.setSliderDown(False)
    app.settle()
    assert app.panel("cost").scene == app.scene


def test_the_quick_panels_catch_up_with_a_slider_that_is_held_still(show, gate, until):
    app = show(slow_first("city-profit"))
    bar = app.field("alpha").bar
    gate.opened.clear()
    bar.setSliderDown(True)
    for _ in range(2):
        bar.setValue(bar.value() - 5)
    until(lambda: app.panel("fit").scene == app.scene)
    assert gate.passed == 0


def test_a_slow_panel_is_solved_after_a_slider_is_let_go_where_it_began(show, gate, until):
    app = show(slow_first("city-profit").but(descent={"alpha": 0.01}))
    store = app.store
    gate.opened.clear()
    for alpha in (0.002, 0.01):
        store.preview(app.scene.but(descent={"alpha": alpha}))
        until(lambda: app.solution.pending and app.solution.scene == app.scene)
    store.commit("α")
    gate.opened.set()
    until(lambda: store.up_to_date and not store.runner.running)
    assert not store.by_hand


def test_cancel_goes_back_without_waiting_for_the_worker(stuck, gate, until):
    until(lambda: stuck.solution.pending and stuck.window.status.cancel.isVisible())
    blocked, gate.opened = gate.opened, threading.Event()  # later solves are quick
    gate.opened.set()
    stuck.window.status.cancel.click()
    until(lambda: stuck.store.up_to_date)
    assert stuck.scene.descent.alpha != 0.002
    assert gate.passed == 0
    blocked.set()
    until(lambda: not stuck.store.runner.given_up)
    assert stuck.solution.scene == stuck.scene
    stuck.do("redo")
    assert stuck.solution.scene.descent.alpha == 0.002


def test_the_title_and_the_panels_always_show_the_same_data(show, gate, until):
    app = show(slow_first("city-profit"))
    before = app.window.windowTitle()
    gate.opened.clear()
    app.window.document.adopt(slow_first("house-prices"))
    assert app.window.windowTitle() == before
    until(lambda: app.window.windowTitle() != before)
    assert all(panel.scene.data is app.scene.data for panel in app.window.grid.shown)
    until(lambda: app.panel("fit").ready)
    assert app.panel("cost").accessibleDescription() == "Solving…"
    assert app.window.sidebar.fields["alpha"].typed.text() == ""  # it was chosen for the other table
    app.do("escape")
    assert [panel.name for panel in app.window.grid.shown] == ["fit"]
    assert app.store.up_to_date
    assert gate.passed == 0


def test_a_double_click_on_the_last_tables_plot_adds_nothing_to_the_next(show, gate):
    app = show(slow_first("city-profit"))
    gate.opened.clear()
    next_scene = slow_first("house-prices")
    app.window.document.adopt(next_scene)
    app.send(QEvent.Type.MouseButtonDblClick, "fit", (20, 0))
    gate.opened.set()
    app.settle()
    assert app.scene.data is next_scene.data


def test_copying_and_exporting_leave_the_solve_to_a_worker(stuck, gate, until, tmp_path):
    clipboard = QGuiApplication.clipboard()
    clipboard.clear()
    stuck.window.commands["copy-view"].trigger()
    exporting.save_figure(stuck.window, tmp_path / "all.png")
    exporting.save_figure(stuck.window, tmp_path / "fit.svg", "fit")
    until((tmp_path / "fit.svg").exists)
    assert clipboard.image().isNull()
    assert gate.passed == 0
    gate.opened.set()
    until(lambda: (tmp_path / "all.png").exists() and not clipboard.image().isNull())


def test_a_gif_has_a_progress_bar_and_can_be_cancelled(show, until, tmp_path):
    app = show(slow_first("city-profit"))
    exporting.save_figure(app.window, tmp_path / "run.gif")
    (job,) = app.store.runner.jobs
    until(lambda: job.progress.fraction)
    job.slow_after = 0
    assert app.window.status.cancel_slow_work()
    until(lambda: not app.window.findChildren(Slices))
    app.settle()
    assert not list(tmp_path.iterdir())


def test_closing_does_not_wait_and_the_collector_comes_back_later(stuck, gate, until):
    assert stuck.window.document.unsaved
    stuck.window.close_now()
    assert not stuck.window.isVisible()
    assert gate.passed == 0
    assert not gc.isenabled()
    gate.opened.set()
    until(gc.isenabled)


@pytest.mark.parametrize("cancel", [False, True])
def test_closing_during_a_slow_save_loses_nothing_unless_it_is_cancelled(show, gate, until, tmp_path, cancel):
    app = show(sample_scene("city-profit"))
    path = tmp_path / "a.bin"
    gate.opened.clear()
    app.store.write(path, lambda: (gate(), exporting.figures.write_bytes(path, b"whole")))
    app.window.close()
    until(app.window.status.cancel.isVisible)
    if cancel:
        app.window.status.cancel.click()
    else:
        gate.opened.set()
    until(lambda: not app.window.isVisible())
    gate.opened.set()
    until(gc.isenabled)
    assert path.exists() != cancel


def test_two_threads_work_out_a_part_once():
    calls, inside, go = [], threading.Event(), threading.Event()

    @part
    def shared(_solution):
        calls.append(1)
        inside.set()
        go.wait(PATIENCE)

    solution = Solution(sample_scene("city-profit"))
    threads = [threading.Thread(target=shared, args=(solution,)) for _ in range(3)]
    for thread in threads:
        thread.start()
    inside.wait(PATIENCE)
    assert solution.so_far([shared]).pending == {shared}
    go.set()
    for thread in threads:
        thread.join()
    assert calls == [1]


def test_a_slow_property_does_not_hold_up_that_of_another_object(gate, until):
    class Slow:
        def __init__(self, work):
            self.work = work

        @cached_property
        def value(self):
            return [self.work()]

    gate.opened.clear()
    threading.Thread(target=lambda: Slow(gate).value).start()
    until(lambda: gate.inside)
    other = Slow(lambda: 3)
    assert other.value == [3]
    assert other.value is other.value
    assert gate.passed == 0


def test_closed_windows_are_freed(qapp):
    kept = []
    for _ in range(2):
        window = mx.explore(np.random.default_rng(0).normal(size=(50, 3)), block=False)
        window.commands["pca"].trigger()
        window.store.runner.wait()
        qapp.processEvents()
        kept += [weakref.ref(window), weakref.ref(window.store), weakref.ref(window.store.scene.data)]
        window.close_now()
        assert not window.isVisible()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert window.close()  # a script may do so after the user has
    del window
    gc.collect()
    assert [each() for each in kept] == [None] * 6


# Each leaves a thread in a call that would never return, so the process ends only if it does not wait.
INTERRUPTED_COMMAND = """
import hashlib, os, signal, threading
from ml_explorer import cli
def endless(_words):
    threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1, 6400)
cli._run = endless
raise SystemExit(cli.main([]))
"""
CLOSED_WINDOW = """
import os, signal, threading
from PySide6.QtCore import QTimer
import ml_explorer as mx
from ml_explorer.ui.shell import app
app.application()
QTimer.singleShot(0, lambda: threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start())
try:
    mx.explore()
except KeyboardInterrupt:
    print("interrupted")
window = mx.explore(block=False)
window.store.runner.submit("endless", threading.Event().wait)
QTimer.singleShot(0, window.close)
raise SystemExit(app.run())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="os.kill cannot send Ctrl+C there")
@pytest.mark.parametrize(
    ("code", "status", "said"),
    [(INTERRUPTED_COMMAND, 130, ""), (CLOSED_WINDOW, 0, "interrupted\n")],
    ids=["command", "window"],
)
def test_the_process_ends_without_waiting_for_a_long_call(code, status, said):
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=PATIENCE)
    assert (ended.returncode, ended.stdout) == (status, said), ended.stderr


TWO_STEPS = """
version = 2
title = "Yours"
own_table = true
[[steps]]
text = "The rate is {alpha}."
view.panels = ["cost"]
[[steps]]
view.panels = ["fit"]
[[steps.lines]]
text = "Now it is {alpha}."
descent.alpha = 0.1
"""


@pytest.fixture
def handout(show, gate, until, tmp_path, monkeypatch):
    """A window that is solving the first picture of a handout, and the handout's path."""
    app, path = show(sample_scene("engel")), tmp_path / "handout.pdf"
    monkeypatch.setattr(type(app.window.course), "own_table", True)

    def solve_on_a_worker(scene, solve=staging.solve):
        assert threading.current_thread() is not threading.main_thread()
        assert scene.data is app.scene.data
        return solve(scene)

    monkeypatch.setattr(staging, "solve", solve_on_a_worker)
    gate.opened.clear()
    exporting.save_handout(app.window, parse_lesson("yours", TWO_STEPS.encode()), path, answers=True)
    until(lambda: gate.inside and app.window.status.progress.isVisible())
    return app, path


@pytest.mark.parametrize("closing", [False, True])
def test_a_handout_is_solved_on_a_worker_and_then_saved(handout, gate, until, closing):
    app, path = handout
    assert (gate.inside, gate.passed, path.exists()) == (1, 0, False)
    gate.opened.set()
    if closing:
        app.window.close_now()
    else:
        until(path.exists)
    assert path.read_bytes().startswith(b"%PDF")


def test_a_handout_is_cancelled_without_waiting_for_its_solve(handout, gate, until):
    app, path = handout
    app.window.status.cancel.click()
    until(lambda: not app.store.runner.jobs)
    assert gate.passed == 0
    gate.opened.set()
    until(lambda: not app.store.runner.given_up)
    app.settle()
    assert not path.exists()

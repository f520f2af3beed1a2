"""What Windows, macOS, trackpads, notebooks and old processors need."""

import errno
import os
import platform
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QWheelEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from ml_explorer.cli import main
from ml_explorer.common.reasons import reason
from ml_explorer.common.text import InputError
from ml_explorer.files import preferences
from ml_explorer.files.atomic import replacing
from ml_explorer.ui.launch import check_platform
from ml_explorer.ui.shell import mac_menus
from tests.driver import NO_BUTTON, NO_KEY
from tests.test_end_to_end import ROOT

CLEAN = ROOT / "tests" / "files" / "tables" / "samples" / "clean.csv"
# A new process has to make these choices by itself.
CHOICES = ("POLARS_PREFER_PKG", "PYQTGRAPH_QT_LIB", "OPENBLAS_CORETYPE")
# Opens a table in a window, on a worker, as File > Open does.
OPEN_A_TABLE = f"""
import pathlib, ml_explorer as mx
def open_a_table():
    window = mx.explore(block=False)
    window.open(pathlib.Path({str(CLEAN)!r}))
    window.store.runner.wait()
    assert window.document.name == "clean.csv"
    window.close_now()
"""


def python(code, before=(), **environment):
    """In a new process, where nothing is imported yet."""
    inherited = {key: value for key, value in os.environ.items() if key not in CHOICES}
    command = [*before, sys.executable, "-c", code]
    ended = subprocess.run(command, env=inherited | environment, cwd=ROOT, capture_output=True, timeout=300)
    assert ended.returncode == 0, ended.stderr.decode(errors="replace")
    return ended.stdout.decode().strip()


def test_windows_can_be_opened_and_closed_again_and_again():
    assert python(OPEN_A_TABLE + "for _ in range(4): open_a_table()\nprint('alive')") == "alive"


@pytest.mark.skipif(
    sys.platform != "linux" or platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"),
    reason="it needs qemu-x86_64 on x86-64 Linux",
)
def test_each_processor_gets_the_polars_that_suits_it():
    code = f"import ml_explorer as mx; mx.fit({str(CLEAN)!r}); import sys;"
    code += "print(*{name.partition('.')[0] for name in sys.modules if name.startswith('_polars_runtime')})"
    assert python(code, ["qemu-x86_64", "-cpu", "IvyBridge"]) == "_polars_runtime_compat"
    with open("/proc/cpuinfo") as file:
        modern = {"avx2", "fma"} <= set(file.read().split())
    assert python(code) == ("_polars_runtime_32" if modern else "_polars_runtime_compat")


def test_another_qt_binding_in_the_notebook_is_left_alone():
    loaded = "import sys, types; sys.modules['PyQt6'] = sys.modules['PyQt6.QtCore'] = types.ModuleType('x')"
    assert (
        python(loaded + OPEN_A_TABLE + "open_a_table(); import pyqtgraph; print(pyqtgraph.Qt.QT_LIB)")
        == "PySide6"
    )


def test_pyqtgraph_bound_to_another_binding_is_explained(monkeypatch):
    monkeypatch.setattr("pyqtgraph.Qt.QT_LIB", "PyQt6")
    with pytest.raises(InputError, match="already in use with PyQt6"):
        check_platform()


def test_a_file_from_the_finder_opens():
    code = f"""
import ml_explorer as mx
from PySide6.QtGui import QFileOpenEvent, QGuiApplication
window, app = mx.explore(block=False), QGuiApplication.instance()
app.sendEvent(app, QFileOpenEvent({str(CLEAN)!r}))
window.store.runner.wait()
print(window.document.name)
window.close_now()"""
    assert python(code) == "clean.csv"


def test_no_menu_entry_has_its_role_guessed(show):
    window = show(language="zh_CN").window
    entries = [action for title in window.menus.bar.actions() for action in title.menu().actions()]
    special = {
        action: action.menuRole() for action in entries if action.menuRole() != QAction.MenuRole.NoRole
    }
    assert special == {
        window.commands["quit"]: QAction.MenuRole.QuitRole,
        window.commands["about"]: QAction.MenuRole.AboutRole,
    }


def test_the_editing_entries_of_a_mac_serve_boxes_and_the_window(show, monkeypatch):
    monkeypatch.setattr(mac_menus, "ON_MAC", True)
    app = show()
    entries = {action.text(): action for action in app.window.menus.bar.findChildren(QAction)}
    QApplication.clipboard().setText("a\tb\n1\t2\n2\t5\n3\t7\n")
    entries["Paste"].trigger()
    app.settle()
    assert list(app.scene.data.names) == ["a", "b"]
    box = QLineEdit("typed", app.window)
    box.show()
    box.setFocus()
    entries["Select All"].trigger()
    entries["Cut"].trigger()
    assert (box.text(), QApplication.clipboard().text()) == ("", "typed")


@pytest.mark.parametrize(("turn", "follows"), [((40, 0), True), ((0, 0), True), ((0, 120), False)])
def test_only_a_wheel_that_zooms_stops_the_framing(show, turn, follows):
    app = show()
    panel, at = app.panel("fit"), QPointF(200, 100)
    phase = Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(at, at, QPoint(), QPoint(*turn), NO_BUTTON, NO_KEY, phase, False)
    QApplication.sendEvent(panel.view.viewport(), event)
    assert panel._zoomed is not follows


def test_an_svg_names_fonts_that_every_system_has(qapp, tmp_path):
    assert main(["export", str(CLEAN), "--out", str(tmp_path / "a.svg"), "--language", "zh_CN"]) == 0
    families = {each.get("font-family") for each in ElementTree.parse(tmp_path / "a.svg").iter()} - {None}
    assert families
    assert all("Arial" in family and family.endswith(", sans-serif") for family in families)
    assert not any("," in name for family in families for name in family.split(", "))


def test_results_reach_a_file_whole_and_a_closed_pipe_quietly(tmp_path):
    command = [sys.executable, "-m", "ml_explorer", "fit", CLEAN, "--language", "en"]
    with (tmp_path / "out.txt").open("wb") as file:
        subprocess.run(command, stdout=file, check=True, cwd=ROOT)
    assert "θ" in (tmp_path / "out.txt").read_text("utf-8")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=ROOT) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_program_without_streams_runs(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert (main(["fit", str(CLEAN)]), main(["fit", "absent.csv"])) == (0, 2)


def test_the_reason_for_a_refused_file_is_in_our_words():
    assert str(reason(OSError(errno.ENOSPC, "No space left on device"))) == "the disk is full"
    assert str(reason(OSError(errno.EIO, "{odd}"))) == "{odd}"


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks an open file")
def test_a_file_that_is_open_elsewhere_is_named_as_such(tmp_path):
    with (tmp_path / "a.csv").open("w"), pytest.raises(InputError, match="open in another program"):  # noqa: SIM117
        with replacing(tmp_path / "a.csv") as file:
            file.write(b"new")


@pytest.fixture
def stick(tmp_path, monkeypatch):
    """plug(name) makes this the portable copy on a drive of that name, and gives the drive."""
    monkeypatch.delenv("ML_EXPLORER_HOME")
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    for kind in ("config", "state"):
        monkeypatch.setattr(f"platformdirs.user_{kind}_path", lambda *_names: tmp_path / "user")

    def plug(name):
        drive = tmp_path.resolve() / name
        (drive / "ML Explorer" / "settings").mkdir(parents=True, exist_ok=True)
        monkeypatch.setattr(sys, "executable", str(drive / "ML Explorer" / "ml-explorer"))
        return drive

    return plug


def test_a_portable_copy_carries_its_settings_and_recent_lessons(stick, tmp_path):
    drive = stick("E")
    preferences.remember(theme="dark")
    preferences.remember_file(CLEAN)
    preferences.remember_file(drive / "课 1.mllesson")
    drive.rename(tmp_path / "F")
    drive = stick("F")
    carried = preferences.load_preferences()
    assert (carried.theme, carried.recent) == ("dark", (str(drive / "课 1.mllesson"), str(CLEAN)))
    assert not (tmp_path / "user").exists()
    assert preferences.folder("state") == tmp_path / "user"


def test_a_read_only_copy_gives_its_settings_and_keeps_changes_with_the_user(stick, tmp_path, monkeypatch):
    stick("E")
    preferences.remember(theme="dark")
    monkeypatch.setattr(preferences, "_is_writable", lambda _place: False)
    preferences.remember(text_size=1.2)
    assert (tmp_path / "user" / "preferences.json").exists()
    assert (preferences.load_preferences().theme, preferences.load_preferences().text_size) == ("dark", 1.2)

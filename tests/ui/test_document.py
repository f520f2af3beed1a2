"""Opening, saving and closing: nothing is lost."""

import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QFileDialog, QLabel, QMessageBox

from ml_explorer.common import progress
from ml_explorer.files.preferences import load_preferences
from ml_explorer.files.scene_file import open_scene
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.solution import part
from ml_explorer.ui.document.import_dialog import ImportDialog
from ml_explorer.ui.panels import PANELS
from ml_explorer.ui.shell import app as application
from ml_explorer.ui.shell.exporting import FigureDialog
from tests.driver import Driver
from tests.oracles import dataset


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "houses.csv"
    path.write_text("id,noise,area,price\n1,5,1,2\n2,3,2,4.5\n3,4,4,8\n")
    return path


def test_a_dropped_file_opens_on_its_best_feature_and_is_remembered(show, table):
    app, data = show(), QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(table))])
    app.window.dropEvent(
        QDropEvent(
            QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        )
    )
    app.settle()
    assert (app.scene.model.features, app.scene.model.target) == (("area",), "price")
    assert load_preferences().recent == (str(table),)
    app.field("all-features").button.click()
    assert app.scene.model.features == ("noise", "area")


@pytest.mark.parametrize(
    ("name", "cause"), [("a.csv", "no"), ("a.mlscene", "damaged"), ("a.mllesson", "damaged")]
)
def test_a_bad_file_leaves_the_open_scene_alone(show, tmp_path, name, cause):
    app = show()
    app.change(descent={"alpha": 0.3})
    before = app.scene
    (tmp_path / name).write_text("town,colour\nA,red\n")
    app.window.open(tmp_path / name)
    app.settle()
    assert app.scene == before
    assert cause in app.window.status.message.text()


def test_an_ambiguous_table_asks(show):
    app = show()
    QGuiApplication.clipboard().setText("day\theight\n03/04/2024\t1\n05/04/2024\t2\n")
    app.do("paste")
    dialog = app.window.findChild(ImportDialog)
    assert "03/04/2024" in dialog.remark.text()
    box = dialog.boxes["date_order"]
    box.setCurrentIndex(box.findData("dmy"))
    app.settle()
    dialog.accept()
    app.settle()
    assert np.diff(app.scene.data["day"]).tolist() == [2]
    assert app.window.document.unsaved


def test_replacing_and_closing_ask_first_and_saving_spares_the_table(show, table):
    app, before = show(), table.read_bytes()
    app.window.open(table)
    app.settle()
    app.drag("fit", (2, 4.5), (2, 6))
    edited = app.scene
    app.do("new")
    app.answer("Cancel")
    assert app.scene == edited
    app.window.close()
    app.answer("Save")
    app.choose_file(table)
    assert not app.window.isVisible()
    assert table.read_bytes() == before
    assert open_scene(table.with_name("houses.csv.mlscene")).data["price"][1] == pytest.approx(6)


def test_exports_from_the_menu(show, table):
    app = show()
    app.window.open(table)
    app.settle()
    app.do("export-data")
    app.window.findChild(QFileDialog).fileSelected.emit(str(table))
    app.settle()
    assert "came from" in app.window.status.message.text()
    app.window.findChild(QFileDialog).reject()
    app.do("export-numpy")
    app.choose_file(table.with_name("fit.py"))
    assert '"area", "price"' in table.with_name("fit.py").read_text()
    app.do("figure")
    dialog = app.window.findChild(FigureDialog)
    dialog.wide.setValue(3000)
    dialog.save()
    app.choose_file(table.with_name("view.png"))
    app.window.close()
    assert Image.open(table.with_name("view.png")).width == 3000


CRASH = """
import os
from tests.driver import Driver
from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.ui.shell.app import new_window
for alpha in (0.25, 0.5):
    app = Driver(new_window(demo_scene()))
    app.change(descent={"alpha": alpha})
    app.window.recovery.copy_now()
    app.settle()
    assert not app.window.findChildren(__import__("PySide6.QtWidgets").QtWidgets.QMessageBox)
os._exit(9)
"""


def test_work_from_two_crashed_windows_is_offered_back(show):
    assert subprocess.run([sys.executable, "-c", CRASH], capture_output=True).returncode == 9
    restored, apps = [], [show()]
    for app in apps:
        app.window.recovery.offer(lambda: apps.append(show()))
        assert "“City profit”" in app.window.findChild(QMessageBox).text()
        app.answer("Restore")
        assert app.window.document.unsaved
        restored.append(app.scene.descent.alpha)
    assert sorted(restored) == [0.25, 0.5]
    for app in apps:
        app.window.close_now()
    app = show()
    app.window.recovery.offer(pytest.fail)
    assert not app.window.findChildren(QMessageBox)


@part
def endless(solution):
    while solution.scene.model.degree == 2:
        progress.report(0.5)
        time.sleep(0.002)
    return threading.current_thread()


def test_slow_work_shows_progress_can_be_cancelled_and_does_not_hold_up_closing(show, qtbot):
    app = show()
    needs, start = app.store.needs, app.scene
    app.store.needs = lambda scene: [endless, *needs(scene)]
    app.store.edit("slow", start.but(model={"degree": 2}))
    qtbot.waitUntil(app.window.status.cancel.isVisible)
    assert app.window.status.progress.value() == 50
    app.window.status.cancel.click()
    app.settle()
    assert app.scene == app.solution.scene == start
    assert endless(app.solution) is not threading.main_thread()
    app.store.redo()
    app.window.close_now()
    assert not app.store.runner.running


def test_the_newest_request_wins(show):
    app, published = show(), []
    app.store.solved.connect(lambda: published.append(app.solution.scene.descent.iterations))
    for iterations in range(1, 50):
        app.store.edit("many", app.scene.but(descent={"iterations": iterations}))
    app.settle()
    assert published[-1] == 49
    assert len(published) <= 2


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_shown_and_the_work_kept(qtbot, monkeypatch):
    seen = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, *_rest: seen.append(kind))
    app = Driver(application.new_window(new_scene(dataset(x=[1, 2], y=[3, 5]))))
    needs = app.store.needs
    app.store.needs = lambda scene: [lambda solution: 1 / 0]
    app.change(descent={"alpha": 0.3})
    assert (seen, "ZeroDivisionError" in app.window.status.message.text()) == ([ZeroDivisionError], True)
    app.store.needs = needs
    app.change(descent={"iterations": 9})
    assert app.solution.scene.descent.alpha == 0.3
    app.window.close_now()


@pytest.mark.qt_no_exception_capture
def test_an_error_while_painting_is_reported_without_reaching_qt(show, monkeypatch):
    seen, app = [], show()
    monkeypatch.setattr(sys, "excepthook", lambda kind, *_rest: seen.append(kind))
    monkeypatch.setattr(PANELS["cost"], "draw", lambda self, sketch: [][0])
    for _ in range(20):
        app.window.rebuild()
        app.settle()
    assert seen == [IndexError] * 3


def test_names_are_never_taken_for_markup(show):
    names = ["<b>x</b>", "<img src=x>", "a&b\nc"]
    data = dataset(**dict(zip(names, [[1, 2, 3], [2, 4, 6], [1, 5, 2]], strict=True)))
    app = show(new_scene(data).but(model={"features": tuple(names[:2])}), (1920, 1080))
    app.change(view={"panels": tuple(name for name in PANELS if name != "race")})
    assert app.panel("fit").view.x_axis.label.toPlainText().strip() == names[0]
    app.window.status.notes.opener.click()
    labels = [label for label in app.window.findChildren(QLabel) if "<b>" in label.text()]
    assert labels
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)
    assert not any("<b>" in panel.caption_line.toolTip() for panel in app.window.grid.shown)

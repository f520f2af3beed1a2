"""What is typed into the data table, and the files that must not suffer for it."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from ml_explorer.files.samples import sample_scene
from ml_explorer.files.scene_file import open_scene


@pytest.fixture
def app(show):
    app = show(sample_scene("engel").but(view={"panels": ("table",)}))
    table = app.panel("table").table
    table.setFocus()
    table.setCurrentIndex(table.model().index(0, 0))
    return app


def type_777(app):
    app.key(Qt.Key.Key_7)
    QTest.keyClicks(QApplication.focusWidget(), "77")


def test_a_cell_being_typed_is_saved(app, tmp_path):
    type_777(app)
    app.do("save")
    app.choose_file(tmp_path / "a.mlscene")
    assert open_scene(tmp_path / "a.mlscene").data.columns[0].values[0] == 777


def test_a_cell_being_typed_holds_up_closing(app):
    type_777(app)
    assert not app.window.close()
    assert app.window.document.unsaved


def test_delete_clears_one_cell_or_takes_several_rows(app):
    count = len(app.scene.data)
    app.key(Qt.Key.Key_Delete)
    assert (len(app.scene.data), app.scene.data.columns[0].text(0)) == (count, "")
    app.store.select(np.arange(3))
    app.key(Qt.Key.Key_Delete)
    assert len(app.scene.data) == count - 3


def test_the_imported_table_stays_safe_after_the_scene_is_saved(show, tmp_path):
    app, table = show(), tmp_path / "mine.csv"
    table.write_text(content := "x,y\n1,2\n2,4\n3,7\n")
    app.window.open(table)
    app.settle()
    for command, path in (("save", tmp_path / "mine.mlscene"), ("export-history", table)):
        app.do(command)
        app.choose_file(path)
    assert table.read_text() == content
    assert "came from" in app.window.status.message.text()

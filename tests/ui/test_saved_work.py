"""Two windows on one file, recovery copies, and what counts as unsaved."""

import dataclasses

import numpy as np
import pytest
from PySide6.QtWidgets import QCheckBox, QMessageBox

from ml_explorer.files import lessons
from ml_explorer.files.preferences import folder
from ml_explorer.files.samples import sample_scene
from ml_explorer.files.scene_file import open_scene, save_scene
from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.model.lessons.lesson import Lesson, Step
from ml_explorer.model.pca.component_features import with_component_features
from ml_explorer.ui.shell import recovery


def question(app):
    return " ".join(box.text() for box in app.window.findChildren(QMessageBox) if box.isVisible())


def opened(show, path, alpha):
    app = show()
    app.window.open(path)
    app.settle()
    app.change(descent={"alpha": alpha})
    return app


@pytest.fixture
def path(tmp_path):
    save_scene(demo_scene(), tmp_path / "shared.mlscene")
    return tmp_path / "shared.mlscene"


def test_the_second_window_to_save_a_scene_is_asked(show, path):
    first, second = opened(show, path, 0.1), opened(show, path, 0.2)
    first.do("save")
    second.do("save")
    assert "changed on disk" in question(second)
    second.answer("Cancel")
    assert (open_scene(path).descent.alpha, second.window.document.unsaved) == (0.1, True)
    second.do("save")
    second.answer("Replace")
    assert (open_scene(path).descent.alpha, second.window.document.unsaved) == (0.2, False)

    first.change(descent={"alpha": 0.3})
    first.window.close()
    first.answer("Save")
    first.answer("Save under another name…")
    first.choose_file(path.with_stem("mine"))
    assert not first.window.isVisible()
    assert [open_scene(each).descent.alpha for each in (path, path.with_stem("mine"))] == [0.2, 0.3]


def test_a_window_is_not_asked_about_its_own_saves_or_a_deleted_file(show, path):
    app = opened(show, path, 0.1)
    app.window.document.save()
    app.window.document.save()
    app.settle()
    assert not question(app)
    path.unlink()
    app.do("save")
    assert open_scene(path).descent.alpha == 0.1


def test_opening_again_and_cancelling_does_not_count_as_having_seen_the_change(show, path):
    app = opened(show, path, 0.1)
    save_scene(demo_scene().but(descent={"alpha": 0.7}), path)
    app.window.open(path)
    app.settle()
    app.answer("Cancel")
    app.do("save")
    assert "changed on disk" in question(app)


def test_the_second_window_to_save_a_lesson_is_asked(show, tmp_path):
    path, apps = tmp_path / "a.mllesson", {"first": show(), "second": show()}
    lessons.save_lesson(Lesson("a", "old", (Step(title="one"),)), path)
    for app in apps.values():
        app.window.draft.open(path)
        app.settle()
    for title, app in apps.items():
        app.window.draft.change(dataclasses.replace(app.window.draft.lesson, title=title))
        app.window.draft.save_to(path)
        app.settle()
    assert lessons.read_lesson(path).title == "first"
    apps["second"].answer("Replace")
    assert lessons.read_lesson(path).title == "second"


@pytest.mark.parametrize("changed", [False, True])
def test_restored_work_asks_only_if_its_file_has_changed(show, path, changed):
    crashed = opened(show, path, 0.1)
    crashed.window.recovery.copy_now()
    crashed.settle()
    crashed.window.recovery._locks.clear()  # as when its process ends
    if changed:
        save_scene(demo_scene().but(descent={"alpha": 0.7}), path)
    app = show()
    app.window.recovery.offer(pytest.fail)
    app.answer("Restore")
    app.do("save")
    assert bool(question(app)) == changed
    assert open_scene(path).descent.alpha == (0.7 if changed else 0.1)


def test_an_edit_just_before_a_long_drag_is_copied(show, qtbot, monkeypatch):
    monkeypatch.setattr(recovery, "DELAY_MS", 20)
    app = show()
    x, y = app.panel("fit").landmarks()["point"]
    app.store.edit("edit", app.scene.but(descent={"alpha": 0.25}))
    app.store.hold()
    app.press("fit", (x, y))
    app.move("fit", (x, y - 5))
    assert app.scene.drag
    qtbot.waitUntil(lambda: any(folder("state").glob("recovery/*/work.mlscene")))
    assert open_scene(next(folder("state").glob("recovery/*/work.mlscene"))).descent.alpha == 0.25


def test_a_first_copy_that_was_killed_is_cleared_away(show):
    place = folder("state") / "recovery" / "0123"
    place.mkdir(parents=True)
    (place / ".ml-explorer-0123.part").write_bytes(b"half a scene")
    app = show()
    app.window.recovery.offer(pytest.fail)
    assert not place.exists()
    assert not question(app)


def test_no_display_box_leads_to_a_prompt_to_save(show):
    panels = ("axis", "pca", "covariance")
    app = show(sample_scene("penguins").but(view={"workspace": "pca", "panels": panels}))
    app.open_sidebar()
    ticked = []
    for name, field in list(app.window.sidebar.fields.items()):
        for box in field.findChildren(QCheckBox) if name != "standardize" else ():
            before = app.scene
            box.click()
            app.settle()
            ticked += [name] * (app.scene != before)
            assert not app.window.document.unsaved, name
    assert len(ticked) >= 8
    app.change(matrices={"lit": (1, 0), "progress": 0.5})
    assert not app.window.document.unsaved
    app.change(pca={"standardize": False})
    assert app.window.document.unsaved


def test_scores_in_the_table_follow_typing_and_cannot_be_typed(show):
    app = show(with_component_features(sample_scene("longley")).but(view={"panels": ("fit", "table")}))
    model, names, before = app.panel("table").model, app.scene.data.names, app.scene.data["PC1"]
    assert not model.setData(model.index(0, names.index("PC1")), "5")
    assert "is worked out from" in app.window.status.message.text()
    assert model.setData(model.index(0, names.index("gnp")), "1")
    app.settle()
    assert float(model.data(model.index(0, names.index("PC1")))) < before[0]
    x, y = app.panel("fit").landmarks()["point"]
    gnp = app.scene.data["gnp"]
    app.drag("fit", (x, y), (x - 1, y))
    assert np.flatnonzero(app.scene.data["gnp"] != gnp).tolist() == [15]

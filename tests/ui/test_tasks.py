import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from ml_explorer.files.scene_file import open_scene, save_scene
from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.tasks.transcription import transcript
from ml_explorer.ui.shell.top_bar import TopBar
from tests.handwriting import TUNING, draw, written
from tests.recording import record


def texts(app, panel):
    return [text.text for text in record(app.panel(panel)).texts]


def test_what_is_written_is_read_undone_saved_and_wiped(show, tmp_path):
    app = show(demo_scene().but(view={"panels": ("transcription",)}))
    chance = np.random.default_rng(0)
    draw(app, [*written(TUNING[4][0], chance, 80), *written(TUNING[2][0], chance, 200)])
    assert texts(app, "transcription")[:2] == ["4", "2"]
    save_scene(app.scene, tmp_path / "a.mlscene")
    assert transcript(solve(open_scene(tmp_path / "a.mlscene"))).text == "42"
    app.panel("transcription").clear_tool.click()
    app.settle()
    assert "Write here" in texts(app, "transcription")
    app.do("undo")
    app.do("undo")
    assert app.panel("transcription").caption_line.text == "It reads “4”"


def test_a_stroke_that_leaves_the_pad_stays_on_its_edge_and_escape_drops_it(show):
    app = show(demo_scene().but(view={"panels": ("transcription",)}))
    app.press("transcription", app.panel("transcription").landmarks()["pad"])
    app.move("transcription", (-50, 5000))
    assert app.scene.group("tasks").strokes[0][-1] == (0, 100)
    app.key(Qt.Key.Key_Escape)
    assert app.scene.group("tasks").strokes == ()


def test_the_views_menu_offers_translation_which_brings_its_controls_and_no_tab(show):
    app = show()
    bar = app.window.findChild(TopBar)
    assert "tasks" not in bar.tabs
    assert "sentence" not in app.window.sidebar.fields
    for title in ("Translation", "Sentence pairs", "Which word gives which"):
        bar.views.menu().aboutToShow.emit()
        offered = bar.views.menu().actions()[-1].menu().actions()
        next(action for action in offered if action.text() == title).trigger()
        app.settle()
    assert {"狗", "喜欢", "米饭"} <= set(texts(app, "translation"))
    app.field("sentence").typed.selectAll()
    QTest.keyClicks(app.field("sentence").box, "I drink tea today")
    app.settle()
    assert "wrong order" in app.panel("translation").caption_line.text
    links = record(app.panel("translation")).all("segments", dashed=True)
    assert [int(np.sign(round(link.vector[0, 0]))) for link in links] == [0, 1, 1, -1]

    app.change(view={"panels": ("word-matrix", "sentence-pairs")})
    app.field("pairs").bar.setValue(0)
    app.settle()
    app.click("sentence-pairs", app.panel("sentence-pairs").landmarks()["next"])
    assert texts(app, "word-matrix").count("0.3") == 9  # one pair cannot tell its three words apart

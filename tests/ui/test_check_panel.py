from pathlib import Path

import numpy as np
import pytest

import ml_explorer as mx
from ml_explorer.files.lessons import built_in
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.ui.panels.regression.check_dialog import CheckDialog
from tests.oracles import literal_descent
from tests.recording import record

RUNS = Path(__file__).parents[1] / "model" / "runs"


def names_on_map(app):
    return {key[0] for key in record(app.panel("contour")).legend} & {"example run", "your run"}


def paste(app, text):
    dialog = CheckDialog(app.window, app.store)
    dialog.text.setPlainText(text)
    dialog.alpha.setText("0.01")
    dialog.check()
    app.settle()


def test_the_panel_shows_each_verdict(show):
    app = show(new_scene(mx.load(RUNS / "data.csv")).but(model={"scaling": "none"}))
    for text, caption, said in [
        ((RUNS / "cost-only.txt").read_text(), "It matches", "J matches"),
        ((RUNS / "stale-h.txt").read_text(), "It differs", "inside the loop"),
        ("w = 3.14159, b = 2.71828", "Undecided", "Print the step number"),
    ]:
        paste(app, text)
        assert caption in app.panel("check").caption_line.text
        assert said in app.panel("check").describe()
        assert all(panel.ready for panel in app.window.grid.shown)


@pytest.mark.parametrize("own_table", [False, True])
def test_a_passed_check_is_still_there_on_coming_back(show, own_table):
    app = show(new_scene(mx.load(RUNS / "data.csv")))
    course, lesson = app.window.course, built_in("exercise")
    place = next(place for place, step in enumerate(lesson.steps) if step.example_run)
    course.start(lesson, place, own_table)
    app.settle()
    assert app.scene.check.example
    assert not course.live.attempt.task_done
    assert names_on_map(app) == {"example run"}

    x, y = app.scene.take((*app.scene.model.inputs, app.scene.model.target), app.scene.data.rows()).T
    paste(app, str(literal_descent(np.column_stack([np.ones(len(x)), x]), y, 0.01, 20)))
    passed = app.scene.check
    for visited in (place + 1, place):
        course.go_to(visited)
        app.settle()
    assert app.scene.check == passed
    assert names_on_map(app) == {"your run"}
    assert course.live.attempt.task_done
    assert "Your run is right" in app.panel("check").describe()

    course.go_to(place)  # Reset
    app.settle()
    assert app.scene.check.example

"""Words on a picture say what they are about, in every language."""

import pytest

from ml_explorer.files.samples import sample_scene
from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.panels.scatter_panel import row_title
from tests.recording import record


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_a_grid_has_room_for_the_names_of_its_rows(show, language):
    view = {"workspace": "clustering", "panels": ("clusters", "centres")}
    app = show(sample_scene("penguins").but(view=view))
    app.window.appearance.change_for_now(language=language)
    app.settle()
    assert app.scene.data.title("flipper_length_mm", unit=False) in record(app.panel("centres")).words


def test_a_samples_name_follows_a_change_of_language(show):
    app = show()
    app.window.appearance.change_for_now(language="zh_CN")
    app.window.document.adopt(sample_scene("penguins"))
    app.window.appearance.change_for_now(language="en")
    app.settle()
    assert app.window.document.name == "Palmer penguins"


def test_a_label_that_is_a_number_names_its_column():
    assert row_title(sample_scene("wine").data, 0) == "Row 1 · cultivar 1"


def test_a_few_training_examples_are_named_among_the_rest(show):
    app = show(sample_scene("penguins").but(model={"holdout": 0.3, "examples": 3}, view={"colour": ""}))
    assert {"training", "held out", "not used yet"} <= {key[0] for key in record(app.panel("fit")).legend}


def test_no_other_rings_number_lies_on_the_ring_through_the_dot(show):
    view = {"panels": ("contour",), "path": False, "map_corners": ((-20, -20), (40, 30))}
    app = show(demo_scene().but(view=view))
    for height in range(10, 30):
        app.change(descent={"start": (9, height)})
        dots_cost = run(app.solution).costs[0]
        numbers = [float(word) for word in record(app.panel("contour")).words if word[0].isdecimal()]
        assert numbers
        assert all(abs(number / dots_cost - 1) > 0.1 for number in numbers)

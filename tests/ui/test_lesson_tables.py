"""A lesson's own table draws no notices that run ahead of it, and panels claim only what they show."""

from dataclasses import replace

import pytest

from ml_explorer.files.lessons import find_lesson
from ml_explorer.files.samples import sample_scene
from ml_explorer.files.staging import stage_step
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.regression.notices import fit_notices
from ml_explorer.ui.panels.regression.results import results_tables
from tests.oracles import dataset
from tests.recording import record


def scene_at(lesson, number):
    return stage_step(find_lesson(lesson), number - 1).arrival.scene


def notices_of(scene):
    return " ".join(str(notice.message) for notice in fit_notices(solve(scene)))


@pytest.mark.parametrize(
    ("lesson", "number", "words"),
    [("singular", 2, "singular"), ("singular", 4, "singular"), ("learning", 1, "left out")],
)
def test_notices_are_for_the_users_table_or_outside_the_lesson(lesson, number, words):
    scene = scene_at(lesson, number)
    assert notices_of(scene) == ""
    assert words in notices_of(scene.but(view=scene.view.freed()))
    assert words in notices_of(scene.but(data=replace(scene.data, name="mine.csv", sample="", recipe=None)))


@pytest.mark.parametrize("scaling", ["none", "standard"])
def test_results_have_a_scaled_column_only_with_scaling(scaling):
    scene = scene_at("uncertainty", 1).but(model={"scaling": scaling})
    table = results_tables(solve(scene)).laid_out(wide=False, headed=True)
    assert ("θ′ (scaled)" in table[0]) == (scaling != "none")
    assert {len(row) for row in table} == {4}


def test_rows_that_wait_take_no_strokes_from_those_in_use(show):
    app = show(scene_at("learning", 3).but(model={"examples": 30}))
    assert "errors" in [key[0] for key in record(app.panel("fit")).legend]


def test_points_without_a_curve_are_not_called_fitted(show):
    fit = show(scene_at("classification", 1)).panel("fit")
    assert fit.heading.text == "Data"
    assert "probability" not in fit.titles()[1][0]


def test_columns_widened_for_one_tables_titles_narrow_again_for_the_next(show):
    app = show(sample_scene("taipei-homes").but(view={"panels": ("table",)}))
    header = app.panel("table").table.horizontalHeader()
    assert max(map(header.sectionSize, range(3))) > header.defaultSectionSize()
    app.store.edit("", new_scene(dataset(a=[1, 2], b=[3, 5], y=[4, 9])).but(view={"panels": ("table",)}))
    app.settle()
    assert header is app.panel("table").table.horizontalHeader()
    assert set(map(header.sectionSize, range(3))) == {header.defaultSectionSize()}

"""Walks every step of every built-in lesson, in every language."""

import re

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton

from ml_explorer.common.text import LANGUAGES
from ml_explorer.files.course import COURSE
from ml_explorer.files.lessons import built_in
from ml_explorer.files.samples import sample_scene
from ml_explorer.files.staging import faults, stage_step
from ml_explorer.model.core.defaults import new_scene
from tests.lessons.rules import all_faults
from tests.oracles import dataset


@pytest.mark.parametrize("name", COURSE)
def test_the_lesson_is_true_and_keeps_the_rules(qapp, name):
    assert all_faults(built_in(name)) == []


def assert_page_is_whole(app, where):
    window = app.window
    page = window.band.page
    assert page.heightForWidth(page.width()) <= window.band.height() <= 0.36 * window.height(), where
    for label, _template in page.texts:
        assert label.text(), where
        assert not re.search(r"\{\w+\}", label.text()), where
    for button in page.findChildren(QAbstractButton):
        assert button.width() >= button.sizeHint().width(), where
        assert page.rect().contains(button.geometry()), where
    assert [panel.name for panel in window.grid.shown if not panel.ready] == [], where
    assert window.sidebar.isHidden() or window.sidebar.verticalScrollBar().maximum() == 0, where


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", COURSE)
def test_the_clicker_walks_the_lesson_on_a_projector(show, name, language):
    app, lesson = show(language=language), built_in(name)
    app.present((1280, 720))
    course = app.window.course
    course.start(lesson)
    app.settle()
    for place, step in enumerate(lesson.steps):
        where = f"step {place + 1}"
        assert (course.place, course.task_done, course.answer) == (place, False, None)
        assert_page_is_whole(app, where)
        panel, _colon, landmark = step.point.partition(":")
        if panel:
            assert panel in (*app.scene.view.panels, *app.scene.view.controls), where
        if landmark:
            assert landmark in app.panel(panel).landmarks(), where
        for _part in filter(None, (step.question, step.task)):
            app.do("next")
            assert course.place == place
            assert_page_is_whole(app, where)
        if place + 1 < len(lesson.steps):
            app.do("next")


def _awkward_tables():
    rng = np.random.default_rng(0)
    stamps = 1.7e9 + rng.uniform(0, 1e6, 40)
    yield sample_scene("penguins")
    yield new_scene(dataset(when=stamps, level=-1e-7 * stamps + rng.normal(0, 1, 40)))
    yield new_scene(dataset(x=[1, 1, 1], y=[2, 2, 2]))


@pytest.mark.parametrize("name", COURSE)
def test_on_the_users_table_nothing_false_is_said(name):
    lesson, used = built_in(name), 0
    for own in _awkward_tables():
        for place, step in enumerate(lesson.steps):
            staged = stage_step(lesson, place, own)
            assert faults(step, staged) == []
            assert (staged.arrival.scene.data is own.data) == staged.on_own_table
            used += staged.on_own_table
    assert (used > 0) == lesson.own_table

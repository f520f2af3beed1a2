"""Every built-in lesson: true, translated, within the rules, and whole on screen."""

import numpy as np
import pytest

from ml_explorer.common.assets import ASSETS
from ml_explorer.common.text import LANGUAGES
from ml_explorer.files.course import COURSE, SHORT_PATH, glossary
from ml_explorer.files.lessons import built_in
from ml_explorer.files.samples import sample_scene
from ml_explorer.files.staging import faults, stage_step
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.lessons.text import pieces
from ml_explorer.ui.kit.formula import typeset
from tests.lessons.rules import all_faults
from tests.lessons.walk import SCREENS, on_every_projector, screen_faults
from tests.oracles import dataset


@pytest.mark.parametrize("name", COURSE)
def test_the_lesson_is_true_and_keeps_the_rules(qapp, name):
    assert all_faults(built_in(name)) == []


@pytest.mark.parametrize("name", COURSE)
def test_every_state_is_whole_on_screen(show, name):
    """The lessons take the screens in turn. `python -m tests.lessons.check` gives each of them all."""
    code, size, projected = SCREENS[COURSE.index(name) % len(SCREENS)]
    app = show(size=size, language=code)
    if projected:
        app.present(size)
    assert list(screen_faults(app, built_in(name))) == []


def test_a_class_can_read_every_step_on_every_projector_and_the_plots_get_most_of_it(show):
    """For one lesson: python -m tests.lessons.check NAME."""
    faults, shares = on_every_projector(show(), [built_in(name) for name in COURSE])
    assert [f"{name}, {fault}" for name, found in faults.items() for fault in found] == []
    assert np.median(shares[1920, 1080]) >= 0.55
    assert np.median(shares[1024, 768]) >= 0.55


def test_the_course_lists_each_lesson_once_and_the_short_path_keeps_its_order():
    assert sorted(COURSE) == sorted(path.stem for path in (ASSETS / "lessons").glob("*.toml"))
    assert list(SHORT_PATH) == [name for name in COURSE if name in SHORT_PATH]


def test_every_term_has_one_entry_in_every_language_that_can_be_typeset():
    terms = glossary().terms
    assert len(terms) == sum(map(len, glossary().by_lesson.values()))
    for code in LANGUAGES:
        for key, term in terms.items():
            assert [use.key for use in glossary().uses(term.name[code], code)] == [key]
            for piece in pieces(term.meaning[code]):
                assert "<svg" in typeset(piece.text, inline=True) if piece.is_maths else "$" not in piece.text


def _awkward_tables():
    rng = np.random.default_rng(0)
    stamps = 1.7e9 + rng.uniform(0, 1e6, 40)
    yield sample_scene("penguins")
    yield new_scene(dataset(when=stamps, level=-1e-7 * stamps + rng.normal(0, 1, 40)))
    yield new_scene(dataset(x=[1, 1, 1], y=[2, 2, 2]))


@pytest.mark.parametrize("name", [name for name in COURSE if built_in(name).own_table])
def test_on_the_users_table_nothing_false_is_said(name):
    lesson, used = built_in(name), 0
    for own in _awkward_tables():
        for place, step in enumerate(lesson.steps):
            staged = stage_step(lesson, place, own)
            assert faults(step, staged) == []
            assert (staged.arrival.scene.data is own.data) == staged.on_own_table
            used += staged.on_own_table
    assert used > 0

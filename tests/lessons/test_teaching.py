"""Following a lesson, and presenting."""

import itertools
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QScrollBar

from ml_explorer.common.text import InputError
from ml_explorer.files.course import COURSE
from ml_explorer.files.lessons import built_in, read_lesson
from ml_explorer.files.samples import sample_scene
from ml_explorer.files.scene_file import open_scene
from ml_explorer.files.staging import stage_step
from ml_explorer.model.lessons.lesson import Lesson, Step
from ml_explorer.ui.kit.formula import typeset
from ml_explorer.ui.kit.theme import THEMES
from ml_explorer.ui.lessons.checks import checked_lesson

FIXTURE = Path(__file__).parents[1] / "files" / "fixtures" / "version-1.mllesson"
SAMPLE = FIXTURE.with_name("version-2.mllesson")


def test_a_lesson_never_touches_the_users_work_and_steps_always_land_the_same(show):
    app = show(sample_scene("engel"))
    app.change(descent={"alpha": 0.123})
    mine, course = app.scene, app.window.course
    course.start(built_in("hypothesis"), 1)
    app.settle()
    first, picture = app.scene.setup, app.window.grid.grab().toImage()
    for way in (["reset-step"], ["previous", "next"]):
        app.drag("fit", app.panel("fit").landmarks()["point"], (12, 3))
        app.panel("fit").zoom(0.5, (9, 9))
        for command in way:
            app.do(command)
        course.go_to(1)
        app.panel("fit").clearFocus()
        app.panel("fit").pointer.pixel = None
        app.settle()
        assert (app.scene.setup, app.window.grid.grab().toImage() == picture) == (first, True)
    course.use_own_table(True)
    app.settle()
    app.do("leave-lesson")
    assert app.scene is mine
    app.do("undo")
    assert app.scene.descent.alpha is None


def test_what_is_half_typed_stays_with_its_step(show):
    app = show()
    course = app.window.course
    course.start(read_lesson(SAMPLE), 1)
    app.settle()
    app.field("alpha").typed.setFocus()
    app.field("alpha").typed.selectAll()
    QTest.keyClicks(app.field("alpha").typed, "1.5")
    app.key(Qt.Key.Key_PageUp)
    assert (course.place, app.scene) == (0, course.live.staged.arrival.scene)


def test_a_quick_clicker_goes_on_into_the_next_lesson(show):
    app, lesson = show(), built_in("exercise")
    course = app.window.course
    course.start(lesson, len(lesson.steps) - 2)
    app.settle()
    course.go_to(len(lesson.steps) - 1)
    for _ in range(3):
        course.forward()
    app.settle()
    assert (course.lesson.name, course.place) == (COURSE[COURSE.index("exercise") + 1], 2)


def test_the_exercise_keeps_both_of_the_students_files(show, reference):
    app = show()
    app.window.open(reference / "course" / "ex1data1.txt")
    app.settle()
    app.window.course.start(built_in("exercise"), 1, own_table=True)
    app.settle()
    app.window.open(reference / "course" / "ex1data2.txt")
    app.settle()
    names = set()
    for place in range(len(built_in("exercise").steps)):
        app.window.course.go_to(place)
        app.settle()
        names.add(app.scene.data.name)
    assert names >= {"ex1data1.txt", "ex1data2.txt"}


def test_clicker_keys_work_whatever_has_the_focus(show):
    app = show()
    app.key(Qt.Key.Key_F5)
    assert app.window.isFullScreen()
    app.window.activateWindow()
    app.store.go_to(5)
    for widget in (
        app.field("iterations").box,
        app.field("alpha").bar,
        app.field("alpha").typed,
        app.field("x").box,
    ):
        widget.setFocus()
        app.settle()
        for key, step in (
            (Qt.Key.Key_Right, 6),
            (Qt.Key.Key_PageDown, 7),
            (Qt.Key.Key_Up, 6),
            (Qt.Key.Key_PageUp, 5),
        ):
            app.key(key)
            assert (app.store.step, app.store.history.undo_label) == (step, None)
    app.key(Qt.Key.Key_B)
    assert app.window.grab().toImage().pixelColor(300, 300) == QColor("black")
    app.key(Qt.Key.Key_B)
    app.key(Qt.Key.Key_F)
    assert len(app.window.grid.shown) == 1
    app.key(Qt.Key.Key_Escape)
    app.key(Qt.Key.Key_Escape)
    assert (len(app.window.grid.shown), app.window.isFullScreen()) == (4, False)


@pytest.mark.parametrize("workspace", ["regression", "pca", "matrices"])
def test_controls_have_names_and_panels_have_descriptions(show, workspace):
    app = show(sample_scene("wine"))
    app.do(workspace)
    app.open_sidebar()
    kinds = (QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox)
    controls = [w for kind in kinds for w in app.window.centralWidget().findChildren(kind) if w.isVisible()]
    assert len(controls) > 10
    assert [
        w for w in controls if not w.accessibleName() and w.isEnabled() and not isinstance(w, QScrollBar)
    ] == []
    assert all(len(panel.accessibleDescription()) > 15 for panel in app.window.grid.shown)


def _luminance(colour):
    linear = [
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()[:3]
    ]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05


@pytest.mark.parametrize("name", THEMES)
def test_text_contrast_is_at_least_4_5(name):
    t = THEMES[name]
    inks = (t.ink, t.muted, t.accent, t.data, t.current, t.best, t.residual, t.warning, *t.series)
    for pair in [*itertools.product(inks, (t.paper, t.window)), *itertools.product([t.ink], t.bowl)]:
        dark, light = sorted(map(_luminance, pair))
        assert light / dark >= 4.5, pair


def test_format_1_opens_whole():
    lesson = read_lesson(FIXTURE)
    scenes = [stage_step(lesson, place).arrival.scene for place in range(3)]
    assert [scene.descent.alpha for scene in scenes] == [0.1, None, 2.5]
    assert (lesson.steps[2].text, len(scenes[0].data), scenes[0].model.target) == (
        "Too far",
        235,
        "food_spending",
    )


@pytest.mark.parametrize(
    ("mistake", "key"),
    [
        ("txet = 'a'", "txet"),
        ("descent.alpha = -1", "alpha"),
        ("text = '{alhpa}'", "text"),
        ("view.panels = ['fti']", "view.panels"),
        ("claims = ['__import__(1)']", "claims"),
        ("formula = '\\frac{'", "formula"),
        ("model.target = 'nope'", "model"),
        ("data = 'nope'", "data"),
        ("point = 'fit:lien'", "point.*fit:line"),
        ("point = 'alpha:line'", "point"),
        ("view.x = 'popluation'", "view.x.*population"),
        ("select = [0, 9999]", "select.*9999"),
        ('formula = "\\frac{1}{2}"', "single quotes"),
        ("text = { zh-CN = 'a' }", "zh-CN"),
        ("claims = ['outcome == convergd']", "claims"),
        ("more = 'a'", "more.*version = 2"),
        ("task = { text = 'a', goal = ['steps < 5'], solution.descent.alpha = 0.01 }", "task.solution"),
    ],
)
def test_a_mistake_is_reported_with_its_step_and_key(qapp, tmp_path, mistake, key):
    (tmp_path / "a.toml").write_text(f"title = 't'\n[[steps]]\ntext = 'fine'\n[[steps]]\n{mistake}\n")
    with pytest.raises(InputError, match=f"step 2.*{key}"):
        checked_lesson(str(tmp_path / "a.toml"))


def test_saving_in_a_lesson_writes_a_free_copy_and_leaves_the_users_work(show, tmp_path):
    app = show(sample_scene("engel"))
    mine = app.scene
    app.window.course.start(built_in("hypothesis"))
    app.settle()
    assert not app.scene.view.line
    app.do("save")
    app.choose_file(tmp_path / "step.mlscene")
    view = open_scene(tmp_path / "step.mlscene").view
    assert (view.panels, view.line, view.headline, view.controls) == (app.scene.view.panels, True, True, None)
    assert app.window.course.lesson
    assert app.window.document.scene is mine


def test_the_next_step_is_built_ahead(show, qtbot):
    app = show()
    course = app.window.course
    steps = (Step(view={"panels": ["fit"]}), Step(view={"panels": ["mathematics"]}))
    course.start(Lesson("", "", steps))
    qtbot.waitUntil(lambda: "mathematics" in app.window.grid.panels)
    assert not app.panel("mathematics").isVisible()


@pytest.mark.parametrize("key", [Qt.Key.Key_B, Qt.Key.Key_Period])
def test_the_clicker_blanks_the_screen_from_a_cell_of_the_table(show, key):
    app = show(sample_scene("engel").but(view={"panels": ("table",)}))
    app.do("present")
    table = app.panel("table").table
    table.setFocus()
    table.setCurrentIndex(table.model().index(0, 0))
    app.key(key)
    assert app.window.presenter.blank.isVisible()


def test_a_formula_that_would_show_boxes_is_refused():
    with pytest.raises(InputError, match="“斜”"):
        typeset(r"\text{斜率} = a")


def test_the_clicker_leaves_no_button_with_the_focus_and_goes_back_a_lesson(show):
    app = show()
    app.do("present")
    course = app.window.course
    course.start(built_in("hypothesis"))
    before = COURSE[COURSE.index("hypothesis") - 1]
    app.settle()
    app.panel("fit").setFocus()
    app.do("next")
    assert not isinstance(app.window.focusWidget(), QAbstractButton)
    app.do("previous")
    app.do("previous")
    assert (course.lesson.name, course.place) == (before, len(built_in(before).steps) - 1)

"""No θ is left anywhere in the window, once another notation is chosen."""

from inspect import isbuiltin

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QMenu, QWidget

import ml_explorer as mx
from ml_explorer.common.notation import notation
from ml_explorer.files.lessons import built_in
from ml_explorer.files.preferences import load_preferences
from ml_explorer.files.samples import sample_scene
from ml_explorer.maths.optimisers import OPTIMISERS
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.ui.panels import WORKSPACES
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.panels.regression.formulas import live_numbers, typeset_formulas
from tests.lessons.walk import states
from tests.recording import record
from tests.test_notation import LEFT_OVER, OTHERS

_TEXTS = ("text", "toolTip", "accessibleName", "accessibleDescription", "placeholderText", "toPlainText")
_AT_ONCE = 4


def words_of(app):
    """All that the window's widgets, menus and plots say."""
    found = []
    for thing in (*app.window.findChildren(QWidget), *app.window.findChildren(QAction)):
        for name in _TEXTS:
            text = getattr(thing, name, "")
            found.append(text() if isbuiltin(text) else text)  # Qt's getters, or our attributes
        if isinstance(thing, QComboBox):
            found += map(thing.itemText, range(thing.count()))
    for panel in app.window.grid.shown:
        if panel.ready and isinstance(panel, PlotPanel):
            drawing = record(panel)
            found += [*drawing.words, *(key[0] for key in drawing.legend), panel.describe()]
            found += [panel.view.x_axis.labelText, panel.view.y_axis.labelText]
            found += [span[0] for span in panel.caption()]
            found += [gesture.hint for at in panel.landmarks().values() if (gesture := _gesture(panel, at))]
    return [text for text in found if isinstance(text, str)]


def _gesture(panel, at):
    return panel.gesture_at(at) if isinstance(at, tuple) and len(at) == 2 else None


def houses(features, **setup):
    return sample_scene("house-prices").with_setup({"model": {"features": features}}).but(**setup)


def every_panel(workspace):
    names = [panel.name for panel in WORKSPACES[workspace].panels]
    return [tuple(names[first : first + _AT_ONCE]) for first in range(0, len(names), _AT_ONCE)]


@pytest.mark.parametrize("name", OTHERS)
def test_no_theta_is_left_in_any_panel_or_control(show, name):
    app = show(size=(1920, 1080))
    app.window.appearance.change(notation=name)
    app.settle()
    app.open_sidebar()
    scenes = [
        houses(["area"], model={"loss": "huber"}, descent={"variant": "momentum"}),
        houses(["area", "bedrooms"], view={"path": False, "landscape": "hills"}),
        sample_scene("penguins").with_setup({"model": {"loss": "logistic", "target": "sex"}}),
        houses(["area"], view={"workspace": "matrices"}, matrices={"operation": "predict"}),
    ]
    words = set()
    for scene in scenes:
        for panels in every_panel(scene.view.workspace):
            app.store.edit("change", scene.but(view={"panels": panels}))
            app.settle()
            words.update(words_of(app))
    assert not [text for text in words if LEFT_OVER.search(text)]
    wanted = {"wb": {"Intercept b", "Momentum β"}, "beta": {"Intercept β₀", "Momentum γ"}}[name]
    assert wanted <= words


@pytest.mark.parametrize("variant", OPTIMISERS)
def test_the_update_covers_b_as_well_as_w(show, variant):
    show().window.appearance.change(notation="wb")
    solution = solve(houses(["area"], descent={"variant": variant}, view={"formulas": ("update",)}))
    rules = typeset_formulas(solution)["update"]
    assert not LEFT_OVER.search("".join(rules))
    assert rules[0].startswith(r"\cur{{b'}}:=") or rules[-1].endswith("_0=b')")
    assert "f_{w}" not in "".join(rules)
    worked = live_numbers(solution, 0)["update"]
    assert len(worked) == len(rules)
    assert [line[:5] for row in worked for line in row][-2:] == ["b′ :=", "w′ :="]


def test_a_lesson_on_screen_follows_a_change_of_notation(show):
    app = show()
    lesson = built_in("hypothesis")
    app.window.course.start(lesson)
    app.settle()
    app.window.appearance.change(notation="wb")
    app.settle()
    words = {text for _state in states(app, lesson) for text in words_of(app)}
    assert not [text for text in words if LEFT_OVER.search(text)]
    assert any(" b " in text for text in words)


def test_the_menu_changes_the_notation_and_keeps_the_users_names(show):
    scene = new_scene(mx.load({"θ₀": [1.0, 2, 3, 5], "h(θ)": [2.0, 3, 7, 9]}))
    app = show(scene.but(view={"panels": ("fit", "contour", "mathematics")}))
    menu = next(each for each in app.window.findChildren(QMenu) if each.title() == "Notation")
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == "w, b, f").trigger()
    app.settle()
    assert notation() == load_preferences().notation == "wb"
    assert {"θ₀", "h(θ)", "w′ (θ₀, scaled)"} <= set(words_of(app))
    assert typeset_formulas(app.solution)["hypothesis"][0].startswith("f_{w,b}(x)=")


def test_a_notation_given_to_explore_is_not_remembered(qapp):
    window = mx.explore(notation="beta", block=False)
    try:
        assert notation() == "beta"
        assert load_preferences().notation == "theta"
    finally:
        window.close_now()

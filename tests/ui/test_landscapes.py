"""The panel of made-up costs."""

import numpy as np
import pytest
from PySide6.QtTest import QTest

from ml_explorer.maths.objectives.landscapes import LANDSCAPES
from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.regression import edits
from ml_explorer.model.regression.landscape import landscape_pins, landscape_run
from ml_explorer.model.regression.landscape_facts import FACTS
from ml_explorer.ui.kit.theme import look
from tests.recording import record


def on(landscape, *others, **view):
    return demo_scene().but(view={"panels": ("valleys", *others), "landscape": landscape, **view})


@pytest.mark.parametrize("name", ["hills", "saddle", "ravine"])
def test_contours_are_level_and_each_minimum_is_named(show, name):
    drawing, landscape = record(show(on(name)).panel("valleys")), LANDSCAPES[name]
    ends = landscape.cost(drawing.in_data(drawing.all("segments")[0]))
    assert np.abs(ends[:, 0] - ends[:, 1]).max() < 0.01 * landscape.variation
    assert drawing.lens.scale[0] == pytest.approx(-drawing.lens.scale[1])
    counts = [drawing.words.count(word) for word in ("global minimum", "local minimum", "saddle point")]
    assert counts == {"hills": [1, 3, 0], "saddle": [2, 0, 1], "ravine": [1, 0, 0]}[name]


@pytest.mark.parametrize(
    ("name", "trapped", "free"), [("hills", (2, 2), (-2, -2.5)), ("valleys", (0.9, 2), (-0.2, 2))]
)
def test_the_start_is_dragged_over_a_ridge_in_one_undo_step(show, name, trapped, free):
    app = show(on(name))
    panel = app.panel("valleys")
    app.click("valleys", trapped)
    assert panel.describe().endswith("local minimum")
    app.drag("valleys", panel.landmarks()["start"], free)
    assert panel.landmarks()["start"][0] == pytest.approx(free[0])
    assert panel.describe().endswith("global minimum")
    app.do("undo")
    assert panel.describe().endswith("local minimum")


def test_the_colour_under_a_start_is_that_of_the_minimum_it_reaches(show):
    app = show(on("hills", basins=True).but(descent={"variant": "momentum", "momentum": 0.9}))
    panel = app.panel("valleys")
    app.change(view={"best_fit": False, "path": False})
    image = panel.view.grab().toImage()
    app.change(view={"path": True})

    def hue(spot):
        view = panel.view
        corner = view.viewportTransform().map(view.box.sceneBoundingRect().topLeft())
        x, y = np.add(panel.lens.pixel(spot), (corner.x(), corner.y())).astype(int).tolist()
        return np.median([image.pixelColor(x + nudge, y).hue() for nudge in range(-2, 3)])

    minima = LANDSCAPES["hills"].minima
    for start in ((-2.2, -1), (2, -1), (-1, 2), (2.2, 1)):
        app.click("valleys", start)
        end = landscape_run(app.solution).thetas[-1]
        alike = np.abs([hue(minimum) - hue(start) for minimum in minima]).argmin()
        assert minima[alike] == pytest.approx(end, abs=0.01)


def test_the_share_of_starts_that_reach_the_lowest_valley():
    ridge = sorted(np.roots([16, 0, -5.6, 0.4]))[1]
    share = FACTS["landscape_global_share"](solve(on("valleys", basins=True)))
    assert share == pytest.approx((ridge + 1.05) / 2.1, abs=0.01)


def test_pinned_optimisers_race_in_step_and_are_named(show):
    app = show(edits.pin_optimisers(on("ravine")))
    app.store.go_to(25)
    drawing = record(app.panel("valleys"))
    for place, path in enumerate(landscape_pins(app.solution)):
        trail = drawing.one("curve", colour=look().serial(place))
        assert drawing.in_data(trail) == pytest.approx(path.thetas[:26])
    names = {word.split(",")[0] for word in drawing.words + [key[0] for key in drawing.legend]}
    assert names >= {"Batch", "Momentum", "AdaGrad", "RMSProp", "Adam"}
    assert not drawing.overlapping_texts() + drawing.clipped_texts()


def test_every_control_on_show_changes_the_picture(show):
    app = show(on("hills").but(descent={"variant": "mini-batch", "iterations": 60}))
    app.field("variant")
    values = {
        **{"batch-size": 2, "shuffle": 5, "variant": "momentum", "alpha": 0.02, "iterations": 10},
        **{"basins": True, "best-fit": False, "landscape": "saddle", "path": False},
    }
    commands = ("pin", "ladder", "race-methods")
    visible = {name for name, field in app.window.sidebar.fields.items() if field.isVisible()}
    assert visible == {*values, *commands, "theta", "stop"}

    def changes_it(act):
        before = app.panel("valleys").view.grab().toImage()
        act()
        app.settle()
        return app.panel("valleys").view.grab().toImage() != before

    app.field("theta").typed.selectAll()
    assert changes_it(lambda: QTest.keyClicks(app.field("theta").typed, "1, -2.5\r"))
    app.store.go_to(None)
    for name in commands:
        assert changes_it(app.field(name).button.click), name
    for name, value in values.items():
        assert changes_it(lambda name=name, value=value: app.field(name).apply(value)), name


def test_it_plays_beside_a_panel_that_shows_no_run(show):
    app = show(on("hills", "table"))
    assert app.window.playback.run is landscape_run(app.solution)

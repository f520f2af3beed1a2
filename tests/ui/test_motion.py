"""Changes travel. The clocks are set by hand, and the tests measure what was painted."""

import numpy as np
import pytest
from PySide6.QtCore import QAbstractAnimation, QEasingCurve
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from ml_explorer.files.lessons import parse_lesson
from ml_explorer.files.samples import sample_scene
from ml_explorer.model.regression.options import with_options
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.plot.geometry import Lens
from ml_explorer.ui.plot.journey import Journey, Picture
from ml_explorer.ui.plot.mark import Mark
from ml_explorer.ui.plot.motion import Motion
from ml_explorer.ui.shell import exporting
from ml_explorer.ui.shell.rearranging import Afterimage
from tests.driver import Paints

LESSON = b"""
version = 2
title = "Moves"
[base]
data = "city-profit"
view = { panels = ["fit", "cost"], controls = [] }
[[steps]]
title = "One"
descent.start = [0, 0]
step = 0
[steps.question]
text = "Where to?"
choices = [{ text = "Up" }, { text = "Down" }]
answer = 1
explain = "Up."
reveal.descent.start = [8, 1]
reveal.step = 0
[[steps]]
title = "Two"
view.panels = ["fit", "contour", "slice"]
"""


@pytest.fixture
def moving(show, monkeypatch):
    """A window with moves on, whose clocks stand still until `at` sets them."""

    def restart(motion):
        motion.stop()
        motion.setEasingCurve(QEasingCurve.Type.Linear)
        motion.start()
        motion.pause()

    monkeypatch.setattr(Motion, "restart", restart)

    def open_window(*panels, scene=None):
        app = show((scene or sample_scene("city-profit")).but(view={"panels": panels}))
        app.window.appearance.change(animate=True)
        return app

    return open_window


def under_way(app):
    return [motion for motion in app.window.findChildren(Motion) if motion.under_way]


def at(app, share):
    app.settle()
    for motion in under_way(app):
        motion.setCurrentTime(round(share * motion.duration()))
    app.settle()


def painted(app, panel, kind, colour):
    marks = app.panel(panel).travel.picture.marks
    return next(m.pixels for m in marks if m.kind == kind and m.style[0].endswith(colour[-6:]))


def shares(app, panel, kind, colour):
    """Of the plot's size, which a change may alter."""
    lens = app.panel(panel).lens
    return painted(app, panel, kind, colour) / (lens.width, lens.height)


def without_high_rows(scene):
    return scene.but(
        data=scene.data.without_rows(np.flatnonzero(scene.data.column(scene.model.target).values > 9))
    )


def test_on_a_change_of_column_every_point_goes_straight_to_its_new_place(moving):
    app = moving("fit", scene=sample_scene("cars"))
    start = shares(app, "fit", "dots", look().data)
    other = next(
        column.name
        for column in app.scene.data.columns
        if column.kind == "number" and column.name not in (*app.scene.model.features, app.scene.model.target)
    )
    app.store.edit("column", with_options(app.scene, features=[other]))
    frames = []
    for share in (0, 0.3, 1):
        at(app, share)
        frames.append(shares(app, "fit", "dots", look().data))
    assert np.abs(frames[2] - start).max() > 0.2
    assert frames[0] == pytest.approx(start)
    assert frames[1] == pytest.approx(0.7 * start + 0.3 * frames[2])
    assert not under_way(app)


def test_on_undo_the_points_that_stay_are_true_to_the_travelling_axes(moving):
    app = moving("fit")
    fit = app.panel("fit")
    wide = fit.lens.bounds
    app.store.edit("delete", without_high_rows(app.scene))
    at(app, 1)
    narrow = fit.lens.bounds
    app.store.undo()
    at(app, 0.5)
    ticks = (*fit.view.x_axis.range, *fit.view.y_axis.range)
    assert narrow[3] + 1 < ticks[3] < wide[3] - 1
    rows = fit.scatter().positions
    read_off_the_axes = Lens(ticks, fit.lens.width, fit.lens.height).points(
        painted(app, "fit", "dots", look().data)
    )
    assert read_off_the_axes == pytest.approx(np.column_stack([rows.x, rows.y]))
    at(app, 1)
    assert (*fit.view.x_axis.range, *fit.view.y_axis.range) == fit.lens.bounds


def test_on_a_reveal_the_line_on_screen_lies_between_its_ends(moving):
    app = moving("fit")
    app.window.course.start(parse_lesson("moves", LESSON))
    at(app, 1)

    def height_on_screen():
        view = app.panel("fit").view
        image = view.grab().toImage()
        x = round(0.8 * image.width())
        rows = [y for y in range(image.height()) if image.pixelColor(x, y) == QColor(look().current)]
        return np.median(rows) / image.height()

    start = height_on_screen()
    app.window.course.forward()
    at(app, 0.5)
    middle = height_on_screen()
    at(app, 1)
    end = height_on_screen()
    assert start - end > 0.2
    assert middle == pytest.approx((start + end) / 2, abs=0.03)


def test_on_scaling_the_contours_change_shape_without_a_fade(moving):
    app = moving("contour", scene=with_options(sample_scene("city-profit"), scaling="none"))

    def roundness():
        rings = [m.pixels for m in app.panel("contour").travel.picture.marks if len(m.pixels) == 98]
        spreads = np.linalg.svd(rings[6] - rings[6].mean(axis=0), compute_uv=False)
        return spreads[1] / spreads[0]

    start = roundness()
    app.store.edit("scaling", with_options(app.scene, scaling="standard"))
    at(app, 0.5)
    middle = roundness()
    at(app, 1)
    assert start + 0.1 < middle < roundness() - 0.1


@pytest.mark.parametrize("seed", range(5))
def test_a_ring_does_not_collapse_whichever_corner_it_is_drawn_from(seed):
    random = np.random.default_rng(seed)
    angles = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    old = np.roll(circle[:: random.choice([1, -1])], random.integers(60), axis=0)
    lens = Lens.of_pixels(100, 100)
    journey = Journey(Picture(lens, None, [Mark("polygon", 10 * old, (), "ring", False)]))
    journey.begin(lens, None, 0.5)
    mark, opacity = journey.on_the_way(Mark("polygon", 30 * circle, (), "ring", False))
    assert mark.pixels == pytest.approx(20 * circle)
    assert opacity == 1


def test_what_has_no_partner_fades():
    lens = Lens.of_pixels(100, 100)
    journey = Journey(Picture(lens, None, [Mark("dots", np.ones((1, 2)), (), "red", True)]))
    journey.begin(lens, None, 0.25)
    assert journey.on_the_way(Mark("dots", np.zeros((1, 2)), (), "blue", True))[1] == 0.25
    assert [(mark.likeness, opacity) for mark, opacity in journey.leaving()] == [("red", 0.75)]


def test_panels_that_stay_slide_and_those_that_go_fade(moving):
    app = moving("fit")
    app.window.course.start(parse_lesson("moves", LESSON))
    at(app, 1)
    fit = app.panel("fit")
    start = fit.width()
    app.window.course.go_to(1)
    at(app, 0.5)
    middle = fit.width()
    assert len([each for each in app.window.findChildren(Afterimage) if each.isVisible()]) == 1
    at(app, 1)
    assert abs(start - fit.width()) > 30
    assert middle == pytest.approx((start + fit.width()) / 2, abs=2)
    assert not app.window.findChildren(Afterimage)


def test_names_wait_for_the_end_of_a_slide(moving):
    app = moving("fit", "contour", "cost", "pca")
    app.store.edit("panels", app.scene.but(view={"panels": ("fit", "contour", "cost")}))
    at(app, 0.05)
    resized = [name for name in ("fit", "contour") if app.panel(name).changing_size]
    assert resized

    def named():
        pictures = [app.panel(name).travel.picture for name in resized]
        return [any(mark.kind == "image" for mark in picture.marks) for picture in pictures]

    assert not any(named())
    at(app, 1)
    assert all(named())


def test_a_drag_takes_over_at_once_and_never_lags(moving):
    app = moving("fit", "contour")
    app.store.edit("delete", without_high_rows(app.scene))
    at(app, 0.3)
    fit = app.panel("fit")
    x, y = fit.landmarks()["point"]
    app.press("fit", (x, y))
    app.move("fit", (x - 1, y - 1))
    assert not under_way(app)
    gaps = np.hypot(*(painted(app, "fit", "dots", look().data) - fit.lens.pixel((x - 1, y - 1))).T)
    assert np.nanmin(gaps) < 0.01


def test_a_second_change_sets_out_from_where_things_are(moving):
    app = moving("fit")
    app.store.edit("delete", without_high_rows(app.scene))
    at(app, 0.5)
    halfway = shares(app, "fit", "curve", look().current)
    app.store.undo()
    at(app, 0)
    assert shares(app, "fit", "curve", look().current) == pytest.approx(halfway)


def test_an_export_shows_the_end(moving):
    app = moving("fit", "contour")
    app.store.edit("delete", without_high_rows(app.scene))
    pictures = []
    for share in (0.3, 1):
        at(app, share)
        exporting.copy_figure(app.window, size=(600, 400))
        app.store.runner.wait()
        pictures.append(QApplication.clipboard().image())
    assert pictures[0] == pictures[1]


def test_nothing_moves_with_the_switch_off(moving):
    app = moving("fit", "contour")
    app.window.appearance.change(animate=False)
    app.store.edit("delete", without_high_rows(app.scene).but(view={"panels": ("fit",)}))
    app.settle()
    assert not under_way(app)


def test_a_move_ends_by_itself_and_then_nothing_is_painted(show, qtbot):
    app = show(sample_scene("city-profit"))
    app.window.appearance.change(animate=True)
    started = []
    app.panel("fit").travel.motion.stateChanged.connect(lambda state, _old: started.append(state))
    app.store.edit("delete", without_high_rows(app.scene).but(view={"panels": ("fit", "cost")}))
    app.settle()
    assert QAbstractAnimation.State.Running in started
    qtbot.waitUntil(lambda: not under_way(app))
    app.settle()
    paints = Paints([app.window.grid, *(panel.view.viewport() for panel in app.window.grid.shown)])
    qtbot.wait(100)
    assert paints.count == 0

"""Real mouse and key events in the four main panels."""

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QApplication, QWidget

from ml_explorer.common.numbers import short
from ml_explorer.model.core.defaults import empty_scene, new_scene
from ml_explorer.model.core.scene import Drag, Grip
from ml_explorer.model.pca.components import components
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.runs import hypothesis_at, run
from tests.driver import Paints
from tests.oracles import dataset, exact_theta, literal_descent, scaled_design, scene_of

X, Y = np.array([1.0, 2, 4, 6, 7, 9]), np.array([4.0, 1, 7, 3, 10, 6])
SHIFT, MAIN = Qt.KeyboardModifier.ShiftModifier, ("fit", "contour", "cost", "pca")


@pytest.fixture
def app(show):
    return show(scene_of(X, Y))


def points(app):
    data = app.scene.dropped().data.compacted()
    return np.column_stack([data[name] for name in data.names[:2]])


def test_all_four_panels_follow_while_the_button_is_down(app):
    before = {name: (app.panel(name).grab().toImage(), app.panel(name).lens) for name in MAIN}
    app.press("fit", (4, 7))
    app.move("fit", (5, 2))
    x, y = np.array([1.0, 2, 5, 6, 7, 9]), np.array([4.0, 1, 2, 3, 10, 6])
    assert best_fit(app.solution).theta == pytest.approx(exact_theta(x, y))
    path = run(app.solution)
    assert path.thetas == pytest.approx(literal_descent(scaled_design(x), y, path.alpha, path.last_step))
    assert components(app.solution).eigenvalues[0] == pytest.approx(1 + np.corrcoef(x, y)[0, 1])
    assert short(exact_theta(x, y)[1]) in app.panel("fit").caption_line.text
    for name, (image, lens) in before.items():
        assert app.window.findChild(QWidget, name).findChild(pg.PlotWidget)
        assert app.panel(name).solution is app.solution
        assert app.panel(name).grab().toImage() != image
        assert app.panel(name).lens == lens


def test_a_drag_is_one_undo_step_and_esc_cancels_it(app):
    start = app.scene
    app.drag("fit", (4, 7), (5, 2))
    app.key(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert app.scene == start
    app.key(Qt.Key.Key_Y, Qt.KeyboardModifier.ControlModifier)
    assert points(app)[2] == pytest.approx([5, 2])
    moved = app.scene
    app.press("fit", (7, 10))
    app.move("fit", (7, 8))
    app.key(Qt.Key.Key_Escape)
    app.move("fit", (7, 7))
    app.release("fit", (7, 7))
    assert app.scene == app.solution.scene == moved


def test_a_drag_ends_when_it_leaves_nothing_to_plot(show):
    app = show(scene_of(X, Y).but(view={"workspace": "pca", "panels": ("axis",)}, pca={"standardize": False}))
    app.press("axis", app.panel("axis").landmarks()["point"])
    app.store.preview(app.scene.but(drag=Drag(Grip(np.array([0])), (("y", 1e200),))))
    app.settle()
    assert (app.panel("axis").ready, app.store.frozen, app.scene.drag) == (False, False, None)


def test_a_plot_that_is_about_to_change_its_meaning_cannot_be_held(app):
    app.store.edit("degree", app.scene.but(model={"degree": 3}))
    app.send(QEvent.Type.MouseButtonPress, "contour", (0, 0))
    assert not app.store.frozen


def test_a_rubber_band_selects_rows_that_move_and_go_together(app):
    app.drag("fit", (3, 9), (6.5, 2))
    assert app.store.selection.tolist() == [2, 3]
    app.click("fit", (1, 4), SHIFT)
    app.drag("fit", (6, 3), (6.5, 4))
    assert points(app) - np.column_stack([X, Y]) == pytest.approx(np.outer([1, 0, 1, 1, 0, 0], [0.5, 1]))
    app.key(Qt.Key.Key_Delete)
    assert points(app)[:, 0].tolist() == [2, 7, 9]


def test_drawing_on_an_empty_canvas(show):
    app = show(empty_scene())
    assert "no points" in app.window.status.headline.text
    lens = app.panel("fit").lens
    app.click("fit", (2, 3))
    assert "only one row" in app.window.status.notices[0]
    app.click("fit", (2, 8))
    assert "constant" in app.window.status.notices[0]
    app.drag("fit", (4, 4), (8, 6))
    assert points(app) == pytest.approx(np.array([[2, 3], [2, 8], [4, 4], [6, 5], [8, 6]]))
    assert app.panel("fit").lens.bounds == lens.bounds


@pytest.mark.parametrize("landmark", ["line", "line-end"])
@pytest.mark.parametrize("options", [{}, {"scaling": "none"}, {"degree": 2}, {"intercept": False}])
def test_the_line_follows_the_hand(show, landmark, options):
    app = show(scene_of(X, Y, **options))
    x, y = app.panel("fit").landmarks()[landmark]
    app.drag("fit", (x, y), (x, y + 1.5))
    assert app.store.step == 0
    assert hypothesis_at(app.solution, app.store.step).at([x]) == pytest.approx(y + 1.5)


def test_the_start_is_dragged_and_hovering_previews_a_line(app):
    app.drag("contour", (0, 0), (2, 3))
    assert run(app.solution).thetas[0] == pytest.approx([2, 3])
    before = app.panel("fit").grab().toImage()
    app.hover("contour", (4, 1))
    assert app.store.ghost == pytest.approx([4, 1])
    assert app.panel("fit").grab().toImage() != before
    across, down = app.panel("contour").lens.scale
    assert across == pytest.approx(-down)


@pytest.mark.parametrize("scaling", ["standard", "none"])
@pytest.mark.parametrize(
    ("x", "y"), [(X * 1e-15, Y), (X + 1.7e9, Y * 1e12), (X, Y * 1e-9 + 1e-3), (X * 0 + 3, Y), (X, Y * 0)]
)
def test_the_map_frames_start_and_minimum_in_any_units(show, x, y, scaling):
    app = show(scene_of(x, y, scaling=scaling))
    lens, path = app.panel("contour").lens, run(app.solution)
    assert lens.sees(lens.pixels(*np.array([path.plan.start, path.objective.best]).T)).all()


def test_scrubbing_stepping_and_playing(app, qtbot):
    app.drag("cost", (30, 5), (12.2, 5))
    assert app.store.step == 12
    app.key(Qt.Key.Key_Right)
    assert "Step 13:" in app.panel("cost").caption_line.text
    app.key(Qt.Key.Key_Space)
    app.field("alpha").apply(0.3)
    app.window.playback.speed = 4
    qtbot.waitUntil(lambda: not app.window.playback.playing)
    assert (app.store.step, run(app.solution).alpha) == (None, 0.3)


def test_hover_and_selection_are_shared(app):
    before = app.panel("pca").grab().toImage()
    app.hover("fit", (7, 10))
    assert (app.store.hover, app.panel("pca").grab().toImage() != before) == (4, True)
    positions = app.panel("pca").scatter().positions
    app.click("pca", (positions.x[1], positions.y[1]))
    assert app.store.selection.tolist() == [1]


def test_the_slider_crosses_the_limit_where_it_is_marked(app):
    field = app.field("alpha")
    mark = field.bar.share * field.bar.maximum()
    field.bar.setValue(int(mark))
    app.settle()
    assert run(app.solution).status != "diverged"
    field.bar.setValue(int(mark) + 1)
    app.settle()
    assert app.window.status.headline.text.startswith("Diverged")
    app.field("alpha").apply(1e300)
    app.do("last")
    for name in MAIN:
        assert np.abs(app.panel(name).lens.bounds).max() < 1000
        assert not {"inf", "nan"} & set(app.panel(name).caption_line.text.lower().split())


def test_a_point_moves_from_the_keyboard(app):
    app.panel("fit").setFocus()
    app.key(Qt.Key.Key_N)
    app.key(Qt.Key.Key_N)
    for _ in range(3):
        app.key(Qt.Key.Key_Up, SHIFT)
    assert (points(app) - np.column_stack([X, Y]) > 0.5).nonzero() == ([1], [1])
    app.do("undo")
    assert points(app)[:, 1].tolist() == Y.tolist()


def test_a_move_paints_each_panel_once_and_an_idle_window_not_at_all(app, qtbot):
    paints = Paints(app.panel(name).view.viewport() for name in MAIN)
    app.press("fit", (4, 7))
    app.move("fit", (5, 2))
    paints.count = 0
    app.move("fit", (5, 3))
    assert paints.count == 4
    app.release("fit", (5, 3))
    paints = Paints(app.window.findChildren(QWidget))
    qtbot.wait(300)
    assert paints.count == 0


def test_the_screen_after_a_drag_equals_a_full_repaint(app):
    app.press("fit", (4, 7))
    app.move("fit", (5, 2))
    shown = app.window.screen().grabWindow(app.window.winId()).toImage()
    assert shown == app.window.grab().toImage().convertToFormat(shown.format())


def test_in_a_dense_cloud_an_outlier_is_seen_and_reached(show):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(2, 60_000))
    x[123], y[123] = 3, 12
    app = show(new_scene(dataset(x=x, y=y)))
    view = app.panel("fit").view
    spot = view.mapFromScene(view.box.mapViewToScene(pg.Point(3, 12)))
    assert view.grab().toImage().pixelColor(spot).lightness() < 215
    app.drag("fit", (3, 12), (-2, 10))
    x[123], y[123] = -2, 10
    assert best_fit(app.solution).theta == pytest.approx(np.polyfit(x, y, 1)[::-1])


def test_escape_cancels_a_slider_for_the_rest_of_its_drag(show):
    app = show()
    scene, bar = app.scene, app.field("alpha").bar
    place = bar.value()
    bar.setSliderDown(True)
    bar.setValue(place - 20)
    app.do("escape")
    bar.setValue(place - 30)
    bar.setSliderDown(False)
    app.settle()
    assert (app.scene is scene, bar.value()) == (True, place)


def test_the_panel_last_reached_is_enlarged_and_stays_so_in_another_theme(show):
    app = show()
    app.panel("fit").setFocus()
    QApplication.sendEvent(app.panel("cost"), QEnterEvent(QPointF(), QPointF(), QPointF()))
    app.do("enlarge")
    app.do("next-theme")
    assert [panel.name for panel in app.window.grid.shown] == ["cost"]

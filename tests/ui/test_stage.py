"""The first minute, the views, the layout, and names that stand by their things."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from ml_explorer.common.text import verbatim
from ml_explorer.files.lessons import built_in
from ml_explorer.files.samples import opening_scene, sample_scene
from ml_explorer.model.core.defaults import demo_scene, new_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.panels import PANELS, WORKSPACES, controls_on_offer
from ml_explorer.ui.panels.tiling import Wish, tiled
from ml_explorer.ui.shell.data_gallery import DataGallery
from ml_explorer.ui.shell.views import ViewCard
from tests.legibility import faults_of
from tests.recording import record

LEFT = Qt.MouseButton.LeftButton


def test_the_opening_run_bends_and_ends_at_the_published_line_in_every_panel(show):
    app = show(opening_scene())
    path = run(app.solution)
    assert path.status == "converged"
    assert path.thetas[-1] == pytest.approx([-40.78, 454.16], abs=0.01)
    strides = np.diff(path.thetas, axis=0)
    first, later = (stride / np.linalg.norm(stride) for stride in strides[[0, 10]])
    assert abs(first @ later) < 0.5
    for name in ("fit", "contour"):
        assert all(theta in app.panel(name).caption_line.text for theta in ("−40.78", "454.2"))


def test_the_welcome_plays_once_invites_a_drag_and_offers_the_course(show, qtbot):
    app = show(opening_scene())
    window = app.window
    window.appearance.change(animate=True)
    window.welcome.begin()
    assert app.store.step == 0
    qtbot.waitUntil(lambda: window.playback.playing)
    assert app.store.invitation == "Drag me"
    before = window.grid.geometry()
    app.drag("fit", app.panel("fit").landmarks()["point"], (1.8, 100))
    assert (window.playback.playing, app.store.step) == (False, None)
    assert (app.store.invitation, app.store.spotlight, window.grid.geometry()) == ("", "", before)
    app.do("undo")
    window.welcome_band.course.click()
    app.settle()
    assert (window.course.place, window.welcome_band.isVisible()) == (0, False)
    assert window.course.lesson


def test_without_animation_the_welcome_shows_the_finished_run(show):
    app = show(opening_scene())
    app.window.welcome.begin()
    app.settle()
    assert (app.store.step, app.window.welcome_band.isVisible()) == (None, True)
    assert faults_of(app.window) == []
    app.window.document.replace(sample_scene("engel"))
    app.settle()
    assert (app.window.welcome_band.isVisible(), app.store.invitation) == (False, "")


@pytest.mark.parametrize("workspace", ["regression", "pca", "matrices", "clustering"])
def test_each_view_shows_its_panels_and_each_panel_is_reachable(show, workspace):
    app = show(sample_scene("wine").but(model={"features": ("alcohol", "hue"), "holdout": 0.2}))
    app.do(workspace)
    menu = app.window.top_bar.views.menu()
    for place in range(sum(view.suits(app.scene) for view in WORKSPACES[workspace].views)):
        menu.popup(QPoint())
        app.settle()
        card = menu.actions()[0].defaultWidget().findChildren(ViewCard)[place]
        QTest.mouseClick(card, LEFT)
        app.settle()
        assert not menu.isVisible()
        assert tuple(panel.name for panel in app.window.grid.shown) == card.panels
    singles = {action.text() for action in menu.actions()[1].menu().actions()}
    assert singles >= {panel.title for panel in (*WORKSPACES[workspace].panels, PANELS["table"])}


@pytest.mark.parametrize(
    ("sample", "workspace", "title", "is_offered"),
    [
        ("engel", "regression", "Two classes", False),
        ("exam", "regression", "Two classes", True),
        ("engel", "regression", "Several features", False),
        ("wine", "regression", "Several features", True),
        ("engel", "pca", "Rows in 3-D", False),
        ("wine", "pca", "Rows in 3-D", True),
    ],
)
def test_a_view_is_offered_only_for_a_table_that_can_fill_it(sample, workspace, title, is_offered):
    view = next(view for view in WORKSPACES[workspace].views if view.title == title)
    assert view.suits(sample_scene(sample)) == is_offered


@pytest.mark.parametrize("sample", ["city-profit", "penguins", "exam", "digits"])
def test_no_view_opens_on_a_panel_that_only_asks_for_a_setting(sample):
    asking = []
    for name in ("regression", "pca", "clustering"):
        scene = sample_scene(sample).but(view={"workspace": name})
        for view in (view for view in WORKSPACES[name].views if view.suits(scene)):
            opened = view.opened(scene)
            solution = solve(opened)
            for panel in opened.view.panels:
                if problem := solution.problem(PANELS[panel].needs):
                    asking.append((view.title, panel, str(problem)))
    assert asking == []


def test_overfitting_holds_rows_out_and_shows_how_many_and_one_undo_takes_it_back(show):
    app = show(demo_scene())
    menu = app.window.top_bar.views.menu()
    menu.popup(QPoint())
    card = next(card for card in menu.findChildren(ViewCard) if card.text() == "Overfitting")
    QTest.mouseClick(card, LEFT)
    app.settle()
    assert all(panel.ready for panel in app.window.grid.shown)
    assert app.scene.model.holdout == 0.3
    assert app.window.sidebar.fields["holdout"].isVisible()
    app.do("undo")
    assert (app.scene.model.holdout, app.scene.view.panels) == (0, demo_scene().view.panels)


def test_the_sidebar_offers_only_what_acts_on_the_panels_in_view_but_a_lesson_may_ask_for_more(show):
    def offered(*panels):
        return {control.name for control in controls_on_offer(demo_scene().but(view={"panels": panels}))}

    descent = {"alpha", "iterations", "variant", "path"}
    assert offered("fit", "cost") >= descent | {"pin", "best-fit", "resample-fifty"}
    assert offered("mathematics") & (descent | {"pin", "best-fit"}) == descent
    assert offered("results", "residuals") & (descent | {"scaling", "degree"}) == {"scaling", "degree"}
    assert offered("translation") == {"pairs", "sentence"}
    app = show(demo_scene().but(view={"panels": ("results",), "controls": ("alpha",)}))
    assert app.field("alpha").isVisible()


def test_the_exact_prediction_is_given_beside_panels_that_show_no_run(show):
    app = show(opening_scene().but(view={"panels": ("results",), "predict": (1.0,)}))
    assert "413.37" in app.field("predict").exact.text  # −40.78 + 454.16


def test_a_presenter_adds_a_panel_and_changes_the_data_without_leaving(show):
    app = show()
    app.present((1280, 720))
    window = app.window
    window.course.start(built_in("cost"))
    app.settle()
    menu = window.top_bar.aside.menu()
    menu.aboutToShow.emit()
    next(each for each in menu.actions()[1].menu().actions() if each.text() == "Residuals").trigger()
    next(each for each in menu.actions() if each.text() == "Show all controls").trigger()
    app.settle()
    assert (window.grid.shown[-1].name, window.sidebar.isVisible()) == ("residuals", True)
    next(each for each in menu.actions() if each.text() == "Sample data…").trigger()
    window.findChild(DataGallery).cards["house-prices"].click()
    app.settle()
    assert (app.scene.model.target, window.presenter.on) == ("price", True)


@pytest.mark.parametrize("controls", [("alpha",), ("alpha", "degree", "ridge", "scaling", "features")])
def test_a_steps_controls_lie_under_the_plots_and_keep_still_while_slid(show, controls):
    app = show(sample_scene("house-prices").but(view={"panels": ("fit",), "controls": controls}))
    app.present((1024, 768))
    assert app.window.sidebar.isHidden()
    assert faults_of(app.window) == []
    bar = app.field("alpha").bar
    before = bar.mapToGlobal(QPoint()), bar.size()
    bar.setSliderDown(True)
    bar.setValue(3)
    app.settle()
    assert (bar.mapToGlobal(QPoint()), bar.size()) == before


def test_a_click_on_the_word_ticks_a_feature_and_so_does_one_on_its_box(show):
    app = show(sample_scene("house-prices"))
    field = app.field("features")
    field.opener.menu().popup(QPoint())
    row = field.list.visualItemRect(field.list.item(field.names.index("bedrooms")))
    for x, features in ((row.center().x(), ("area", "bedrooms")), (9, ("area",))):
        QTest.mouseClick(field.list.viewport(), LEFT, pos=QPoint(x, row.center().y()))
        app.settle()
        assert app.scene.model.features == features
    field.opener.menu().close()


def test_notices_take_one_line_until_they_are_asked_for_in_full(show):
    scene = demo_scene()
    texts = [f"Note {count}: " + "word " * 60 + "end." for count in range(4)]
    app = show(scene.but(data=Dataset(scene.data.columns, notes=tuple(map(verbatim, texts)))))
    notes = app.window.status.notes
    assert notes.height() < 30
    notes.opener.click()
    app.settle()
    shown = [label for label in notes.findChildren(QLabel) if label.isVisible()]
    assert [label.text() for label in shown] == texts
    assert all(label.heightForWidth(label.width()) <= label.height() for label in shown)


_WISHES = st.builds(Wish, st.floats(0.8, 2), st.floats(0.7, 1.4))


@given(st.lists(_WISHES, min_size=1, max_size=20), st.integers(300, 2000), st.integers(200, 1200))
def test_tiles_fill_the_stage_without_overlap(wishes, width, height):
    boxes = [QRectF(*box) for box in tiled(wishes, width, height, 60)]
    assert len(boxes) == len(wishes)
    assert sum(box.width() * box.height() for box in boxes) == pytest.approx(width * height)
    inner = [box.adjusted(0.01, 0.01, -0.01, -0.01) for box in boxes]
    assert all(QRectF(0, 0, width, height).contains(box) for box in inner)
    assert not any(one.intersects(other) for one, other in itertools.combinations(inner, 2))


def test_tiles_follow_the_shapes_of_the_panels_and_the_screen():
    def side_by_side(shape, width, height):
        first, second = tiled([Wish(shape)] * 2, width, height)
        return first[1] == second[1]

    assert (side_by_side(1.3, 1600, 700), side_by_side(1.3, 700, 1600)) == (True, False)
    assert (side_by_side(0.8, 1000, 800), side_by_side(2.5, 1000, 800)) == (True, False)


def _gap(box, points):
    nearest = np.clip(points, (box.left(), box.top()), (box.right(), box.bottom()))
    return np.linalg.norm(nearest - points, axis=1).min()


@pytest.mark.parametrize("sample", ["hubble", "city-profit", "engel", "cars", "taipei-homes"])
def test_names_stand_by_their_lines_and_cover_no_point(show, sample):
    app = show(sample_scene(sample).but(view={"panels": ("fit", "contour")}))
    app.store.go_to(8)
    app.settle()
    drawing = record(app.panel("fit"))
    names = {name.text: name.box for name in drawing.names}
    assert [text[:6] for text in sorted(names)] == ["best f", "errors", "h(x)"]
    points = drawing.one("dots", colour=look().data).pixels
    assert all(_gap(box, points) > 1 for box in names.values())
    for text, colour in (("h(x)", look().current), ("best fit", look().best)):
        line = drawing.one("curve", colour=colour).pixels
        assert 0 < _gap(names[text], np.linspace(line[0], line[-1], 500)) < 80


def test_the_lift_and_the_turn_of_the_pulls_are_each_named_with_their_derivative(show):
    app = show(demo_scene().but(view={"pulls": True}))
    names = [name.text for name in record(app.panel("fit")).names if "mean" in name.text]
    assert [name.count("∂J") for name in names] == [1, 1]


def test_both_lines_show_where_they_meet(show):
    app = show(opening_scene())
    panel = app.panel("fit")
    picture = panel.view.grab().toImage()
    greenish = 0
    for x in np.linspace(1.2, 1.35, 20):
        on_line = panel.view.mapFromScene(panel.view.box.mapViewToScene(QPointF(x, 454.16 * x - 40.78)))
        column = [picture.pixelColor(on_line + QPoint(0, down)) for down in range(-6, 7)]
        assert QColor(look().current) in column
        greenish += any(colour.green() > colour.red() + 40 for colour in column)
    assert greenish >= 8


@pytest.mark.parametrize(("hours", "tick"), [(9, "12:00"), (0.5, "08:10"), (0.01, "08:00:10")])
def test_times_of_day_get_clock_ticks(show, hours, tick):
    days = (8 + np.linspace(0, hours, 9)) / 24
    app = show(new_scene(Dataset((Column.of("when", days, "time"), Column.of("level", np.arange(9.0))))))
    lens, axis = app.panel("fit").lens, app.panel("fit").view.x_axis
    ((step, values),) = axis.tickValues(*lens.bounds[:2], lens.width)
    assert tick in axis.tickStrings(values, 1, step)


def test_the_check_for_legibility_can_fail(show):
    app = show()
    app.window.top_bar.data.setFixedWidth(20)
    app.window.top_bar.present.setFont(look().font(7))
    app.settle()
    app.window.top_bar.data.move(app.window.top_bar.lessons.pos())
    assert {fault.split()[0] for fault in faults_of(app.window)} == {"cut", "too", "overlap:"}

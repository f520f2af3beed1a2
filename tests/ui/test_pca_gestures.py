import numpy as np
import pytest
from PySide6.QtCore import Qt

from ml_explorer.files.samples import sample_scene
from ml_explorer.model.pca.classifying import classifier
from ml_explorer.model.pca.components import components, kept_count
from ml_explorer.model.pca.pair import angle_to_best, axis_angle, direction, pair, pair_names
from ml_explorer.model.pca.projection import plane, projected
from ml_explorer.model.pca.rebuilding import anomalies
from ml_explorer.model.pca.views import topic_panels


@pytest.fixture
def topic(show):
    def open_topic(name, topic, **settings):
        scene = sample_scene(name)
        return show(scene.but(view={"workspace": "pca", "panels": topic_panels(scene, topic)}, pca=settings))

    return open_topic


def press_key(driver, panel, key):
    driver.panel(panel).setFocus()
    driver.key(key, Qt.KeyboardModifier.ShiftModifier)


def test_the_axis_follows_the_hand_and_clicks_onto_the_eigenvector(topic):
    driver = topic("cloud", "axis", standardize=False)
    driver.drag("axis", driver.panel("axis").landmarks()["u"], 2 * direction(150))
    assert axis_angle(driver.solution) == pytest.approx(150)
    near_best = 2 * direction(pair(driver.solution).best_angle + 0.6)
    driver.drag("axis", driver.panel("axis").landmarks()["u"], near_best)
    assert angle_to_best(driver.solution) < 1e-9
    assert "first eigenvector" in driver.window.status.headline.text
    driver.store.undo()
    assert driver.scene.pca.angle == pytest.approx(150)


def test_the_variance_curve_turns_the_axis_and_ends_a_snap(topic):
    driver = topic("cloud", "axis")
    driver.panel("axis").snap_tool.click()
    driver.settle()
    assert axis_angle(driver.solution) == pytest.approx(45)
    driver.drag("axis-variance", driver.panel("axis-variance").landmarks()["u"], (110, 1))
    assert axis_angle(driver.solution) == pytest.approx(110)
    assert not driver.panel("axis").snap_tool.isChecked()


def test_a_point_dragged_in_standard_units_moves_in_the_datas_own(topic):
    driver = topic("cloud", "axis")
    x = driver.scene.data.take(("x1", "x2"), np.arange(80))
    start = driver.panel("axis").landmarks()["point"]
    driver.press("axis", start)
    driver.move("axis", (start[0], start[1] - 2))
    x[x[:, 0].argmax(), 1] -= 2 * x[:, 1].std()
    assert pair(driver.solution).covariance == pytest.approx(np.corrcoef(x.T))
    driver.release("axis", (start[0], start[1] - 2))
    assert driver.scene.data["x2"] == pytest.approx(x[:, 1])


def test_components_keep_their_signs_through_a_drag_and_after_it(topic):
    driver = topic("cloud", "axis", standardize=False)
    start = driver.panel("axis").landmarks()["point"]
    driver.press("axis", start)
    seen = [components(driver.solution).vectors]
    for angle in np.linspace(30, 200, 18):
        driver.move("axis", 40 * direction(angle))
        seen.append(components(driver.solution).vectors)
    driver.release("axis", 40 * direction(200))
    seen.append(components(driver.solution).vectors)
    assert (np.einsum("fij,fij->fi", seen[:-1], seen[1:]) > 0).all()


def test_a_cell_of_the_heat_map_picks_the_pair(topic):
    driver = topic("penguins", "axis")
    x, y = driver.panel("covariance").landmarks()["cell"]
    press_key(driver, "covariance", Qt.Key.Key_Left)
    assert pair_names(driver.scene) == ("bill_depth_mm", "body_mass_g")
    step = x - driver.panel("covariance").landmarks()["cell"][0]
    driver.click("covariance", (x - 2 * step, y))
    assert driver.panel("axis").view.x_axis.title == "bill length, standardised"


def test_k_and_the_variance_target_are_dragged_on_the_scree_plot(topic):
    driver = topic("digits", "rebuild")
    driver.drag("scree", driver.panel("scree").landmarks()["k"], (12.2, 50))
    assert (kept_count(driver.solution), driver.field("components").value.text()) == (12, "12")
    target = driver.panel("scree").landmarks()["target"]
    driver.drag("scree", target, (target[0], 90))
    assert (driver.scene.pca.variance, kept_count(driver.solution)) == (0.9, 21)
    press_key(driver, "scree", Qt.Key.Key_Left)
    assert (driver.scene.pca.variance, kept_count(driver.solution)) == (None, 20)
    driver.change(pca={"components": 3})
    press_key(driver, "component-pictures", Qt.Key.Key_Right)
    assert kept_count(driver.solution) == 4


def test_hover_and_selection_are_shared(topic):
    driver = topic("digits", "anomalies", components=10)
    worst = anomalies(driver.solution).rows
    driver.click("anomalies", driver.panel("anomalies").landmarks()["row"])
    assert driver.store.selection.tolist() == [worst[0]] == driver.panel("rebuild").rows(1).tolist()
    press_key(driver, "anomalies", Qt.Key.Key_Right)
    assert driver.store.selection.tolist() == [worst[1]]
    positions = projected(driver.solution).positions
    row = int(positions.x.argmin())
    driver.hover("pca", (positions.x[row], positions.y[row]))
    assert driver.panel("rebuild").rows(1).tolist() == [row]
    assert f"digit = {driver.scene.data.column('digit').text(row)}" in driver.panel("pca").pointer.hint


def test_dragging_the_dot_repaints_the_made_up_digit(topic):
    driver = topic("digits", "synthesis")
    before = driver.panel("synthesis").view.grab().toImage()
    driver.drag("pca", driver.panel("pca").landmarks()["synthesis"], (3, -20))
    assert driver.scene.pca.point == pytest.approx((3, -20))
    assert driver.panel("synthesis").view.grab().toImage() != before


def test_the_examples_slider_sets_what_the_classifier_learns_from(topic):
    driver = topic("digits", "classify")
    driver.field("class-examples").bar.setValue(8)
    driver.settle()
    assert len(classifier(driver.solution).training) == 10


def test_the_plane_can_be_any_two_components(topic):
    driver = topic("wine", "columns")
    for control, place, expected in (("plane-y", 12, [0, 12]), ("plane-x", 12, [12, 0])):
        driver.field(control).box.setCurrentIndex(place)
        driver.settle()
        assert plane(driver.solution) == expected
    assert driver.panel("pca").view.x_axis.title == "PC13"


def test_one_click_regresses_on_the_components(topic):
    driver = topic("longley", "columns", components=3)
    driver.field("use-components").button.click()
    driver.settle()
    assert driver.scene.model.features == ("PC1", "PC2", "PC3")
    assert driver.panel("fit").fitted

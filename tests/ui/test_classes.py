"""Logistic regression in the window: what is drawn, and what each gesture does."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit

from ml_explorer.files.samples import sample_scene
from ml_explorer.model.data.generators import generate
from ml_explorer.model.regression.class_edits import choose_target
from ml_explorer.model.regression.fit import best_fit, objective
from ml_explorer.model.regression.runs import hypothesis_at, run
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.panels import regression
from ml_explorer.ui.shell.data_gallery import DataGallery
from tests.recording import record

ALL_PANELS = tuple(panel.name for panel in regression.WORKSPACE.panels)


def cells(scene):
    table = scene.take((*scene.model.inputs, scene.model.target), scene.data.rows())
    return table[:, :-1], table[:, -1]


def now(app):
    return hypothesis_at(app.solution, app.store.step)


def moved(app, spot, across, down):
    lens = app.panel("fit").lens
    return lens.data(np.add(lens.pixel(spot), (across, down)))


def separable(name):
    scene = sample_scene(name)
    return scene.but(data=generate(scene.data.recipe.but(noise=0.0)))


def test_the_curve_the_straight_fit_and_the_threshold(show):
    app = show(sample_scene("exam"))
    x, y = cells(app.scene)
    theta = sm.Logit(y, sm.add_constant(x)).fit(disp=0).params
    drawing = record(app.panel("fit"))
    across, up = drawing.in_data(drawing.one("curve", colour=look().best)).T
    assert up == pytest.approx(expit(theta[0] + theta[1] * across), abs=1e-8)
    across, up = drawing.in_data(drawing.one("curve", colour=look().muted)).T
    assert up == pytest.approx(np.polyval(np.polyfit(x[:, 0], y, 1), across))
    threshold = drawing.in_data(drawing.one("segments", colour=look().current))
    assert threshold[..., 0] == pytest.approx(-theta[0] / theta[1], rel=1e-3)


@pytest.mark.parametrize("name", ["two-classes", "ring"])
@pytest.mark.parametrize("x", ["x1", "x2"])
def test_the_boundary_lies_at_a_half_and_halos_have_the_areas_of_the_costs(show, name, x):
    app = show(sample_scene(name).but(view={"x": x}))
    order = slice(None, None, 1 if x == "x1" else -1)
    drawing = record(app.panel("fit"), figure=True)
    assert now(app)(drawing.in_data(drawing.one("curve", colour=look().current))[:, order]) == pytest.approx(
        0.5, abs=0.01
    )
    inputs, y = cells(app.scene)
    costs = -np.log(np.where(y, now(app)(inputs), 1 - now(app)(inputs)))
    halos = drawing.all("dots", shape="disc")
    rows = [np.abs(inputs - drawing.in_data(halo)[0, order]).sum(axis=1).argmin() for halo in halos]
    areas = [halo.style["radius"] ** 2 for halo in halos]
    assert np.corrcoef(costs[rows], areas)[0, 1] == pytest.approx(1)
    assert costs.argmax() in rows
    assert not drawing.overlapping_texts()


def test_the_counts_follow_a_drag_before_its_release(show):
    app = show(sample_scene("two-classes"))
    inputs, y = cells(app.scene)
    app.press("fit", inputs[np.flatnonzero(y == 1)[np.argmax(inputs[y == 1].sum(axis=1))]])
    app.move("fit", (0.5, 0.5))
    inputs, after = cells(app.scene)
    assert (after == y).all()
    predicted = now(app)(inputs) >= 0.5
    expected = [np.sum((y == actual) & (predicted == guess)) for actual in (1, 0) for guess in (1, 0)]
    drawing = record(app.panel("confusion"))
    assert [int(word) for word in drawing.words if word.isdigit()] == expected
    assert not drawing.overlapping_texts() + drawing.clipped_texts()
    app.release("fit", (0.5, 0.5))


@pytest.mark.parametrize(
    ("name", "landmark", "h"),
    [
        ("two-classes", "boundary", 0.5),
        ("two-classes", "boundary-end", 0.5),
        ("two-classes", "steepness", 0.9),
        ("ring", "boundary", 0.5),
    ],
)
def test_a_line_of_the_plane_follows_the_pointer(show, name, landmark, h):
    app = show(sample_scene(name))
    before, start = now(app), app.panel("fit").landmarks()[landmark]
    end = moved(app, start, 15, -12)
    app.drag("fit", start, end)
    assert now(app).at(end) == pytest.approx(h)
    assert np.dot(now(app).beta[1:], before.beta[1:]) > 0  # each class has kept its side
    app.do("undo")
    assert app.scene.descent.start == ()


def test_the_curve_slides_and_steepens_and_its_points_keep_their_class(show):
    app = show(sample_scene("exam"))
    panel, slope = app.panel("fit"), now(app).beta[1]
    app.drag("fit", panel.landmarks()["boundary"], (12, 0.5))
    assert (now(app).at([12]), now(app).beta[1]) == pytest.approx((0.5, slope))
    app.drag("fit", (12 + 2.2 / slope, 0.9), (20, 0.8))
    assert (now(app).at([12]), now(app).at([20])) == pytest.approx((0.5, 0.8), abs=1e-6)
    y = cells(app.scene)[1]
    app.drag("fit", panel.landmarks()["point"], (15, 0.2))
    assert (cells(app.scene)[1] == y).all()
    assert 15 in cells(app.scene)[0].round(6)


def test_a_first_boundary_is_drawn_by_hand(show):
    app = show(sample_scene("two-classes").but(view={"path": False}))
    app.drag("fit", (0.4, 10), (9.9, -0.2))
    assert now(app).at((9.9, -0.2)) == pytest.approx(0.5)
    assert run(app.solution).costs[0] < 0.5


def test_two_classes_are_painted_on_the_empty_canvas_and_a_new_point_is_classified(show):
    app = show()
    DataGallery(app.window).classes_button.click()
    app.settle()
    panel = app.panel("fit")
    app.drag("fit", (1, 2), (3, 8))
    panel.brushes[1].click()
    app.drag("fit", (7, 3), (9, 7))
    assert cells(app.scene)[1].tolist() == [0, 0, 0, 1, 1, 1]
    panel.ask_tool.click()
    app.click("fit", (9, 2))
    assert len(app.scene.data) == 6
    assert "predicts y = 1" in record(panel).words
    app.drag("fit", (9, 2), (1, 5))
    assert "predicts y = 0" in record(panel).words


def test_text_as_y_is_classified_and_any_label_can_be_class_1(show):
    app = show(sample_scene("penguins"))
    app.field("y").box.setCurrentText("species")
    app.settle()
    assert (app.scene.model.loss, app.scene.model.target) == ("logistic", "species=Gentoo")
    app.field("positive").box.setCurrentText("Adelie")
    app.settle()
    assert {"Adelie", "not Adelie"} <= {key[0] for key in record(app.panel("fit")).legend}


def test_separable_classes_have_true_contours_and_no_minimum(show):
    app = show(separable("exam").but(view={"panels": ("fit", "contour", "cost", "bowl", "results")}))
    for name in ("fit", "contour", "cost", "bowl"):
        drawing = record(app.panel(name))
        assert not drawing.all("dots", shape="star") + drawing.all("curve", colour=look().best)
        assert "minimum" not in app.panel(name).caption_line.text
    assert "exact" not in app.panel("results").caption_line.text
    cost, drawing = objective(app.solution), record(app.panel("contour"))
    tail, tip = drawing.in_data(drawing.one("arrow", colour=look().best))
    assert cost.cost(100 * tip) < cost.cost(tip) < cost.cost(tail)
    for points, level in zip(
        app.panel("contour").relief.contours(np.array([0.5, 2.0])), (0.5, 2), strict=True
    ):
        seen = points[drawing.lens.sees(drawing.lens.pixels(*points.T))]
        assert cost.cost(seen) == pytest.approx(level, rel=0.05)


@pytest.mark.parametrize(
    "scene",
    [
        lambda: separable("two-classes").but(model={"holdout": 0.2}, view={"samples": 5, "predict": (1, 2)}),
        lambda: sample_scene("exam").but(
            model={"intercept": False}, view={"samples": 5, "bands": True, "all_losses": True, "pulls": True}
        ),
        lambda: choose_target(sample_scene("penguins"), "sex").but(
            model={"features": ("body_mass_g", "species")}
        ),
    ],
)
def test_every_panel_draws_a_classifier(show, scene):
    app = show(scene().but(view={"panels": ALL_PANELS}), size=(1920, 1080))
    assert best_fit(app.solution).design.link
    for name in ALL_PANELS:
        assert "nan" not in app.panel(name).accessibleDescription().lower().split()
    app.hover("fit", app.panel("fit").landmarks()["point"])
    assert "cost" in app.panel("fit").pointer.hint


def test_a_target_of_many_values_leaves_the_points_on_show(show):
    app = show(sample_scene("house-prices").but(model={"loss": "logistic", "features": ("area", "bedrooms")}))
    assert "two values" in str(app.solution.problem([run]))
    assert len(record(app.panel("fit")).one("dots").pixels) == 48

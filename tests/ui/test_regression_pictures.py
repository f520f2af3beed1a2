"""What the fit panel, the cost map and the slice draw, measured on the drawing itself."""

import re

import numpy as np
import pytest
from PySide6.QtTest import QTest

from ml_explorer.model.core.solution import solve
from ml_explorer.model.regression import edits, map_facts
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.runs import pinned, run
from ml_explorer.ui.kit.theme import look
from tests.oracles import scaled_design, scene_of
from tests.recording import record

rng = np.random.default_rng(1)
X = rng.uniform(2, 10, 25)
Y = 3 + 1.5 * X + rng.normal(size=25) * 1.5
DELTA = 1.0
ROW_COSTS = {
    "squared": lambda e: e**2 / 2,
    "absolute": np.abs,
    "huber": lambda e: np.where(np.abs(e) <= DELTA, e**2 / 2, DELTA * (np.abs(e) - DELTA / 2)),
}
every_cost = pytest.mark.parametrize("loss", ROW_COSTS)


def showing(*panels, loss="squared", scaling="standard", x=X, y=Y, **view):
    model = {"loss": loss, "scaling": scaling, "delta": DELTA}
    return scene_of(x, y).but(model=model, view={"panels": panels, **view})


def literal_cost(loss, thetas, scaling="standard"):
    return ROW_COSTS[loss](np.asarray(thetas) @ scaled_design(X, scaling).T - Y).mean(axis=-1)


def literal_gradient(loss, theta, scaling="standard"):
    nudges = 1e-6 * np.eye(2)
    return (literal_cost(loss, theta + nudges, scaling) - literal_cost(loss, theta - nudges, scaling)) / 2e-6


def number(text):
    return float(text.rsplit(" ", 1)[-1].replace("−", "-").replace(",", ""))


def at_step(app, step):
    app.store.go_to(step)
    app.settle()
    return run(app.solution).thetas[step]


def cosine(first, second):
    return (first * second).sum(axis=-1) / np.linalg.norm(first, axis=-1) / np.linalg.norm(second, axis=-1)


def direction_at(ring, spot):
    """Of a closed polygon, from 5 pixels before the spot to 5 after it."""
    closed = np.vstack([ring, ring[:1]])
    way = np.append(0, np.linalg.norm(np.diff(closed, axis=0), axis=1).cumsum())
    even = np.arange(0, way[-1], 0.25)
    points = np.column_stack([np.interp(even, way, values) for values in closed.T])
    nearest = np.linalg.norm(points - spot, axis=1).argmin()
    return points[(nearest + 20) % len(points)] - points[nearest - 20]


@every_cost
def test_each_area_is_in_proportion_to_its_rows_cost(show, loss):
    app = show(showing("fit", loss=loss, residuals="squares"))
    app.panel("fit").zoom(2.5, (400, 250))  # so that no shape is near an edge
    drawing = record(app.panel("fit"))
    boxes = np.vstack([mark.pixels for mark in drawing.all("boxes")])
    areas = np.abs(boxes[:, 1] - boxes[:, 0]).prod(axis=1)
    errors = scaled_design(X) @ run(app.solution).thetas[-1] - Y
    if loss == "huber":  # a row beyond δ has a second arm
        is_cut = np.abs(errors) > DELTA
        assert 0 < is_cut.sum() < len(X)
        whole, arms = np.split(areas, [(~is_cut).sum()])
        areas = np.empty(len(X))
        areas[~is_cut] = whole
        areas[is_cut] = arms.reshape(2, -1).sum(axis=0)
        missing_sides = drawing.one("segments", dashed=True).length / -drawing.lens.scale[1]
        assert missing_sides == pytest.approx(np.tile(np.abs(errors[is_cut]) - DELTA, 2))
        upper, lower = (drawing.in_data(m)[:, 1] for m in drawing.all("curve", colour=look().residual))
        assert upper - lower == pytest.approx(2 * DELTA)
    costs = ROW_COSTS[loss](errors)
    assert areas / areas.sum() == pytest.approx(costs / costs.sum(), abs=1e-9)


def test_held_out_rows_get_no_square(show):
    app = show(showing("fit", residuals="squares").but(model={"holdout": 0.4}))
    assert len(record(app.panel("fit")).one("boxes").pixels) == 15


def test_an_outlier_parts_the_best_lines(show):
    app = show(showing("fit", all_losses=True))

    def heights():
        drawing = record(app.panel("fit"))
        assert {"squared error", "absolute error", "Huber error"} <= {key[0] for key in drawing.legend}
        assert not drawing.overlapping_texts()
        lines = map(drawing.in_data, drawing.all("curve", width=2.2))
        return np.array([np.interp(10, *line.T) for line in lines])

    before, (x, y) = heights(), app.panel("fit").landmarks()["point"]
    app.drag("fit", (x, y), (x, y - 40))
    squared, absolute, huber = before - heights()
    assert squared > 4 > 1.5 > max(absolute, huber)


@every_cost
def test_the_pulls_sum_to_the_gradient(show, loss):
    app = show(showing("fit", loss=loss, pulls=True))
    gradient = literal_gradient(loss, at_step(app, 30))
    drawing = record(app.panel("fit"))
    pulls = -drawing.all("segments", colour=look().residual)[0].vector[:, 1]
    pixels_a_unit = np.abs(pulls).max() if loss == "absolute" else -drawing.lens.scale[1]
    assert pulls @ scaled_design(X) / len(X) / pixels_a_unit == pytest.approx(-gradient, abs=1e-5)
    assert -drawing.one("arrow").vector[1] == pytest.approx(pulls.mean())
    sums = [number(key[0]) for key in drawing.legend if key[0].startswith("mean")]
    assert sums == pytest.approx(-gradient, rel=5e-3, abs=1e-6)


def test_the_intercept_and_the_slope_are_marked_in_the_datas_units(show):
    drawing = record(show(showing("fit", line_marks=True)).panel("fit"))
    slope, intercept = np.polyfit(X, Y, 1)
    marker = drawing.one("dots", shape="square")
    assert drawing.in_data(marker)[0] == pytest.approx((0, intercept), abs=1e-3)
    assert drawing.lens.sees(marker.pixels).all()
    start, _corner, end = drawing.in_data(drawing.one("polygon"))
    across, up = end - start
    assert up / across == pytest.approx(slope, rel=1e-3)
    assert list(map(number, drawing.words)) == pytest.approx([intercept, across, up], rel=1e-3)


@every_cost
@pytest.mark.parametrize("scaling", ["standard", "none"])
def test_contours_lie_at_their_heights(show, loss, scaling):
    drawing = record(show(showing("contour", loss=loss, scaling=scaling)).panel("contour"))
    tolerance = 1e-9 if loss == "squared" else 0.01
    heights = []
    for ring in drawing.all("shape"):
        costs = literal_cost(loss, drawing.in_data(ring)[drawing.lens.sees(ring.pixels)], scaling)
        if len(costs):
            assert costs == pytest.approx(np.median(costs), rel=tolerance)
            heights.append(np.median(costs))
    assert len(heights) >= 7
    assert len(drawing.texts) >= 2
    for text in drawing.texts:
        spot = drawing.lens.data((text.box.center().x(), text.box.center().y()))
        its_ring = heights[np.abs(heights - literal_cost(loss, spot, scaling)).argmin()]
        assert number(text.text) == pytest.approx(its_ring, rel=0.01)


@every_cost
@pytest.mark.parametrize("scaling", ["range", "none"])
def test_a_step_is_perpendicular_to_its_contour_and_the_sum_of_its_parts(show, loss, scaling):
    app = show(showing("contour", loss=loss, scaling=scaling, step_parts=True))
    at_step(app, 1)
    drawing = record(app.panel("contour"))
    across, up, step = drawing.all("arrow")
    ring = drawing.one("shape", outline=look().data).pixels
    assert abs(cosine(direction_at(ring, step.pixels[0]), step.vector)) < 0.06
    assert across.vector + up.vector == pytest.approx(step.vector)
    assert (across.vector[1], up.vector[0]) == (0, 0)
    times = re.search(r"([\d,]+)×", drawing.legend[-1][0])
    taken = np.diff(run(app.solution).thetas[1:3], axis=0)[0] * (number(times[1]) if times else 1)
    assert step.vector / drawing.lens.scale == pytest.approx(taken)


@every_cost
def test_the_field_is_minus_the_gradient_at_one_scale(show, loss):
    drawing = record(show(showing("contour", loss=loss, gradient_field=True)).panel("contour"))
    shafts = drawing.all("segments", colour=look().residual)[0]
    tails, tips = drawing.in_data(shafts).transpose(1, 0, 2)
    downhill = -np.array([literal_gradient(loss, tail) for tail in tails])
    scale = np.linalg.norm(downhill) / np.linalg.norm(tips - tails)
    errors = np.abs(scale * (tips - tails) - downhill) / np.abs(downhill).max()
    assert np.median(errors) < 0.01
    assert errors.max() < (
        0.2 if loss == "absolute" else 0.08
    )  # across a crease it is the mean of both sides


def test_the_bowls_axes_are_the_eigenvectors(show):
    drawing = record(show(showing("contour", scaling="none", bowl_axes=True)).panel("contour"))
    design = scaled_design(X, "none")
    values, vectors = np.linalg.eigh(design.T @ design / len(X))
    steep, flat = drawing.all("arrow")
    for arrow, vector in ((flat, vectors[:, 0]), (steep, vectors[:, 1])):
        assert abs(cosine(arrow.vector * (1, -1), vector)) == pytest.approx(1)
    assert (flat.length / steep.length) ** 2 == pytest.approx(values[1] / values[0])
    written = [number(word.split(":")[0]) for word in drawing.words if word.startswith("eigenvalue")]
    assert written == pytest.approx(values[::-1], rel=5e-3)


def test_the_map_says_how_far_it_is_stretched_and_only_then(show):
    app = show(showing("contour", scaling="none", x=1000 * X))
    drawing = record(app.panel("contour"))
    said = re.search(r"θ₁ axis stretched ([\d,]+)×", " ".join(drawing.words))
    assert number(said[1]) == pytest.approx(-drawing.lens.scale[1] / drawing.lens.scale[0], rel=0.05)
    app.change(model={"scaling": "standard"})
    drawing = record(app.panel("contour"))
    assert drawing.lens.scale[0] == pytest.approx(-drawing.lens.scale[1])
    assert "stretched" not in " ".join(drawing.words)


@every_cost
def test_the_slice_is_the_cost_and_its_tangent_touches_it(show, loss):
    app = show(showing("slice", loss=loss))
    theta = at_step(app, 5)
    drawing = record(app.panel("slice"))
    values, costs = drawing.in_data(drawing.one("curve", colour=look().data)).T
    assert costs == pytest.approx(literal_cost(loss, np.column_stack([0 * values + theta[0], values])))
    across, up = np.diff(drawing.in_data(drawing.one("curve", colour=look().residual)), axis=0)[0]
    assert up / across == pytest.approx(literal_gradient(loss, theta)[1], abs=1e-5)


def test_one_symbol_has_one_value_and_the_conversion_is_a_hover_away(show):
    app = show(showing("fit", "contour", "slice", "mathematics"))
    slope, intercept = np.polyfit(X, Y, 1)
    app.hover("contour", best_fit(app.solution).scaled)
    texts = [app.panel(name).describe() for name in app.scene.view.panels]
    texts.append(app.panel("contour").pointer.hint)
    lines = "\n".join(texts).replace(", ", "\n").replace("    ", "\n").splitlines()
    for symbol, value in (("θ₀", intercept), ("θ₁", slope), ("θ′₁", slope * X.std(ddof=1))):
        stated = [number(line) for line in lines if line.startswith(f"{symbol} = ")]
        assert len(stated) >= 3
        assert stated == pytest.approx([value] * len(stated), rel=2e-3)


def test_theta_is_typed_in_either_units(show):
    app = show(showing("fit", "contour"))

    def type_in(name, text):
        app.field(name).typed.selectAll()
        QTest.keyClicks(app.field(name).typed, text + "\r")
        app.settle()

    type_in("theta", "-2, 0.5")
    assert "h(x) = −2 + 0.5" in app.panel("fit").caption_line.text
    assert app.scene.descent.start == pytest.approx((0.5 * X.mean() - 2, 0.5 * X.std(ddof=1)))
    type_in("scaled-theta", "1 2")
    assert app.scene.descent.start == (1, 2)
    for text, words in (("1", "2 in all"), ("1, two", "not a number")):
        type_in("theta", text)
        assert words in app.window.status.message.text()
    assert app.scene.descent.start == (1, 2)


def test_pins_race_in_step_under_names_of_their_own(show):
    scene = showing("contour").but(descent={"variant": "momentum", "alpha": 0.1})
    app = show(edits.pin_run(scene.but(descent={"momentum": 0.97}), 0.1).but(descent=scene.descent))
    at_step(app, 4)
    drawing, rival = record(app.panel("contour")), pinned(app.solution)[0]
    assert drawing.in_data(drawing.one("curve", colour=look().serial(0))) == pytest.approx(rival.thetas[:5])
    assert [key[0][-8:] for key in drawing.legend[:2]] == [" β = 0.8", "β = 0.97"]
    assert app.window.playback.run.last_step == rival.run.last_step > run(app.solution).last_step


def test_an_estimate_says_so_until_it_is_exact(show, qtbot):
    x = np.random.default_rng(2).normal(size=3000)
    app = show(showing("fit", "pca", loss="absolute", x=x, y=x + np.cos(50 * x)))
    fit, at = app.panel("fit"), app.panel("fit").landmarks()["point"]
    place = fit.view.geometry()
    app.press("fit", at)
    app.move("fit", (at[0], at[1] - 1))
    qtbot.waitUntil(lambda: "estimate" in fit.heading.text)
    assert ("estimate" in app.panel("pca").heading.text, fit.view.geometry()) == (False, place)
    app.release("fit", (at[0], at[1] - 1))
    assert fit.heading.text == "Fitted line"


def test_dragging_the_start_walks_over_a_sample_and_keeps_the_exact_map(show):
    x = np.random.default_rng(2).normal(size=3000)
    app = show(showing("contour", loss="huber", x=x, y=x + np.cos(50 * x)))
    exact, at = best_fit(app.solution), app.panel("contour").landmarks()["start"]
    app.press("contour", at)
    app.move("contour", (0.3, -0.2))
    assert (len(run(app.solution).objective.sample.y), app.solution.rough) == (1000, True)
    assert best_fit(app.solution).cost == exact.cost
    app.release("contour", (0.3, -0.2))
    assert run(app.solution).thetas[-1] == pytest.approx(exact.scaled, abs=1e-4)


def test_results_give_theta_with_digits_enough_for_the_curve(show):
    years = 2000 + X
    app = show(showing("results", x=years, y=Y + np.sin(X)).but(model={"degree": 3}))
    model = app.panel("results").model
    shown = [model.cell(row, 1)[0] for row in range(1, 5)]
    theta = [number(re.sub("×10(.*)", _exponent, text)) for text in shown]
    exact = best_fit(app.solution).hypothesis(years[:, None])
    assert np.polyval(theta[::-1], years) == pytest.approx(exact, abs=0.05)


def _exponent(match):
    return "e" + match[1].translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))


EVERYTHING = dict.fromkeys(
    ("pulls", "line_marks", "gradient_field", "step_parts", "bowl_axes", "all_losses"), True
)


@every_cost
@pytest.mark.parametrize(
    ("x", "y", "changes"),
    [
        (X[:1], Y[:1], {}),
        (X, 0 * Y, {}),
        (0 * X + 1, Y, {}),
        (1e100 * X, 1e-100 * Y, {"model": {"scaling": "none"}}),
        (X, Y, {"descent": {"alpha": 1e200}}),
        (np.column_stack([X, 2 * X, X**2]), Y, {"model": {"intercept": False, "ridge": 2.0}}),
    ],
    ids=["one row", "no y", "constant x", "far apart", "blown up", "dependent"],
)
def test_awkward_tables_are_drawn_with_all_the_working_on(show, loss, x, y, changes):
    panels = ("fit", "contour", "slice", "mathematics")
    scene = showing(*panels, loss=loss, x=x, y=y, residuals="squares", **EVERYTHING)
    app = show(scene.but(descent={"iterations": 40}).but(**changes))
    for step in (None, 40):
        app.store.go_to(step)
        for name in panels:
            drawing = record(app.panel(name))
            assert drawing.marks or drawing.texts
            assert not re.search("nan|inf", " ".join(drawing.words))
            app.panel(name).landmarks()


def test_the_figures_that_lessons_quote_of_the_map():
    solution, design = solve(showing(scaling="none").but(descent={"alpha": 0.01})), scaled_design(X, "none")
    quoted = {name: figure(solution) for name, figure in map_facts.FACTS.items()}
    gradient = literal_gradient("squared", np.zeros(2), "none")
    assert [quoted["start_gradient0"], quoted["start_gradient1"]] == pytest.approx(gradient)
    assert [quoted["first_change0"], quoted["first_change1"]] == pytest.approx(-0.01 * gradient)
    eigenvalues = np.linalg.eigvalsh(design.T @ design / len(X))
    assert [quoted["flat_eigenvalue"], quoted["steep_eigenvalue"]] == pytest.approx(eigenvalues)
    assert quoted["scaled_best1"] == pytest.approx(np.polyfit(X, Y, 1)[0])

"""Categories, transforms and the titles of built-in tables, in the window."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from ml_explorer.common.assets import ASSETS
from ml_explorer.files.samples import REAL_SAMPLES, sample_scene
from ml_explorer.files.scene_file import open_scene, save_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.lessons import facts, wording
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.normal_equation import normal_equation
from ml_explorer.ui.kit.theme import look
from tests.recording import record

CARS = pd.read_csv(ASSETS / "datasets" / "cars.csv")
ORIGINS = list(sample_scene("cars").data.column("origin").labels)  # in the order of their colours


def cars(view=None, **model):
    return sample_scene("cars").but(model=model, view={"panels": ("fit", "results")} | (view or {}))


def choose(driver, control, text):
    box = driver.field(control).box
    assert box.findText(text) >= 0
    box.setCurrentIndex(box.findText(text))
    driver.settle()


def tick(driver, field, name):
    field.list.item(field.names.index(name)).setCheckState(Qt.CheckState.Checked)
    driver.settle()


def best_lines(driver):
    """(points, 2) for each, in the units of the axes."""
    drawing = record(driver.panel("fit"))
    lines = [drawing.in_data(mark) for mark in drawing.all("curve", dashed=True)]
    return [line[np.isfinite(line).all(axis=1)] for line in lines]


def test_ticking_a_category_draws_a_line_for_each_group(show):
    driver = show(cars())
    features = driver.field("features")
    features.opener.menu().aboutToShow.emit()
    tick(driver, features, "origin")
    for formula in ("mpg ~ weight + origin", "mpg ~ weight * origin"):
        theirs = smf.ols(formula, CARS).fit()
        for origin, line in zip(ORIGINS, best_lines(driver), strict=True):
            wanted = theirs.predict(pd.DataFrame({"weight": line[:, 0], "origin": origin}))
            np.testing.assert_allclose(line[:, 1], wanted, rtol=1e-8)
        driver.field("own-slopes").box.click()
        driver.settle()
    drawing = record(driver.panel("fit"))
    for place, origin in enumerate(ORIGINS):
        assert len(drawing.one("dots", colour=look().serial(place)).pixels) == (CARS.origin == origin).sum()
        assert (origin, look().serial(place)) in [key[:2] for key in drawing.legend]


def test_the_design_matrix_shows_and_names_the_indicators(show):
    driver = show(cars({"panels": ("normal-equation",)}, features=("origin", "weight")))
    found = normal_equation(driver.solution)
    assert found.x[:, 1:3].tolist() == [[each == "Japan", each == "USA"] for each in CARS.origin[found.rows]]
    assert found.gram[1, 2] == 0
    assert (
        "X = [1, region=Japan, region=USA, car weight]" in driver.panel("normal-equation").caption_line.text
    )


def test_a_column_colours_the_points_without_entering_the_model(show):
    driver = show(cars())
    choose(driver, "fit-colour", "region")
    assert (driver.scene.model.inputs, len(best_lines(driver))) == (("weight",), 1)
    assert set(ORIGINS) <= {key[0] for key in record(driver.panel("fit")).legend}
    choose(driver, "fit-colour", "car")
    assert "other" in [key[0] for key in record(driver.panel("fit")).legend]


def test_a_category_alone_shows_each_groups_mean_over_its_name(show):
    driver = show(cars(features=("origin",)))
    for origin, line in zip(ORIGINS, best_lines(driver), strict=True):
        assert line[:, 1] == pytest.approx(CARS.mpg[CARS.origin == origin].mean())
        assert line[:, 0].mean() == pytest.approx(sorted(ORIGINS).index(origin), abs=0.02)
    assert record(driver.panel("fit")).words == sorted(ORIGINS)


def test_transforms_are_picked_in_the_columns_list_and_seen_both_ways(show):
    driver = show(cars())
    choose(driver, "x", "log(car weight)")
    choose(driver, "y", "1/(fuel economy)")
    theirs = smf.ols("I(1 / mpg) ~ np.log(weight)", CARS).fit().params.to_numpy()
    ((x, y),) = (line.T for line in best_lines(driver))
    np.testing.assert_allclose(y, theirs[0] + theirs[1] * x, rtol=1e-8)
    driver.field("original-axes").box.click()
    driver.settle()
    ((x, y),) = (line.T for line in best_lines(driver))
    np.testing.assert_allclose(y, 1 / (theirs[0] + theirs[1] * np.log(x)), rtol=1e-8)
    assert len(x) > 100
    assert driver.panel("fit").titles()[0][0] == "car weight (lb)"


def test_a_ticked_transform_takes_its_columns_place_in_pca(show):
    driver = show(sample_scene("cars").but(view={"workspace": "pca", "panels": ("pca",)}))
    columns = driver.field("pca-columns")
    columns.opener.menu().aboutToShow.emit()
    columns.list.setCurrentRow(columns.names.index("weight"))
    columns.transform_button.click()
    tick(driver, columns, "sqrt(weight)")
    assert {"weight", "sqrt(weight)"} & set(driver.scene.pca.columns) == {"sqrt(weight)"}
    assert driver.panel("pca").ready


@pytest.mark.parametrize("original", [False, True])
def test_a_dragged_point_edits_its_cells_on_either_axes(show, original):
    driver = show(cars({"original_axes": original}, target="log(mpg)", features=("log(weight)",)))
    row, end = CARS.weight.idxmax(), np.array([4500.0, 35.0])
    driver.press("fit", driver.panel("fit").landmarks()["point"])
    driver.move("fit", tuple(end if original else np.log(end)))
    during = best_fit(driver.solution).theta
    driver.release("fit", tuple(end if original else np.log(end)))
    cells = driver.scene.data.take(("weight", "mpg"), driver.scene.data.rows())
    assert cells[row] == pytest.approx(end, rel=0.01)
    np.testing.assert_allclose(during, np.polyfit(*np.log(cells).T, 1)[::-1], rtol=1e-8)


def test_a_groups_line_is_lifted_alone_and_a_new_point_joins_the_nearest(show):
    driver = show(cars({"path": False}, features=("weight", "origin")))
    fit = best_fit(driver.solution)
    apart = np.array([20.0, 0, 30, 40])  # Europe at 20, Japan at 50, the USA at 60
    driver.change(descent={"start": tuple(fit.design.scale(apart))})
    driver.panel("fit").double_click((3400, 52))
    driver.settle()
    assert driver.scene.data.column("origin").text(398) == "Japan"
    design = best_fit(driver.solution).design
    before = design.unscale(np.array(driver.scene.descent.start))
    driver.drag("fit", (3600, before[0] + before[2]), (3600, before[0] + before[2] - 5))
    assert design.unscale(np.array(driver.scene.descent.start)) - before == pytest.approx(
        [0, 0, -5, 0], abs=0.2
    )


def test_a_prediction_is_typed_with_its_label(show):
    driver = show(cars(features=("origin", "log(weight)")))
    typed = driver.field("predict").typed
    QTest.keyClicks(typed, "japan, 3000")
    QTest.keyClick(typed, Qt.Key.Key_Return)
    driver.settle()
    assert driver.scene.view.predict == pytest.approx((np.log(3000), 1, 0))
    assert typed.text() == "Japan, 3000"


def test_titles_are_for_the_eye_and_names_for_files_and_conditions(tmp_path):
    save_scene(sample_scene("penguins"), tmp_path / "birds.mlscene")
    scene = open_scene(tmp_path / "birds.mlscene")
    assert scene.data.title(scene.model.target) == "body mass (g)"
    values = facts.figures(solve(scene), ["x", "y"])
    assert wording.filled("{y} on {x}", values) == "body mass on flipper length"
    assert facts.holds(["y == body_mass_g"], values)


@pytest.mark.parametrize("name", [name for name in REAL_SAMPLES if name != "digits"])
def test_no_built_in_column_is_shown_by_its_code_name(name):
    data = sample_scene(name).data
    assert not [title for title in map(data.title, data.names) if "_" in title]

"""Which column is the target, which value is 1, and what is said of separable classes."""

import csv
import json

import numpy as np
import pytest

import ml_explorer as mx
from ml_explorer.cli import main
from ml_explorer.common.text import InputError
from ml_explorer.files.opening import read_file
from ml_explorer.files.samples import sample_scene
from ml_explorer.files.scene_file import save_scene
from ml_explorer.files.spreadsheets import write_data
from ml_explorer.files.tables import ImportOptions
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.scene import Drag, Grip
from ml_explorer.model.core.solution import Effort, solve
from ml_explorer.model.pca.component_features import with_component_features
from ml_explorer.model.regression.class_edits import choose_target, switch_class
from ml_explorer.model.regression.confusion import resting_confusions
from ml_explorer.model.regression.edits import pin_scalings
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.runs import pinned, run
from ml_explorer.model.topics import FACTS, checked_scene, remarks
from tests.oracles import scene_of

X = np.arange(8.0)
Y = np.array([0, 0, 1, 0, 1, 0, 1, 1])
THETA = mx.fit(X[:, None], Y, loss="logistic").theta


@pytest.mark.parametrize(
    ("values", "positive", "sign", "named"),
    [
        (("no", "yes"), None, 1, "yes"),
        (("yes", "no"), None, -1, "yes"),
        (("no", "yes"), "NO", -1, "no"),
        ((9, 10), None, 1, "10"),
        ((-1, 0.5), "-1.0", -1, "-1"),
        ((0, 1), 0, -1, "0"),
        ((False, True), None, 1, None),
        ((False, True), False, -1, None),
    ],
)
def test_the_later_value_is_1_unless_another_is_named(values, positive, sign, named):
    result = mx.fit({"label": [values[y] for y in Y], "x": X}, loss="logistic", positive=positive)
    assert result.theta == pytest.approx(sign * THETA)
    assert (result.target, result.features) == ("label", ["x"])
    assert named in (None, result.positive)
    assert not result.notices


def test_one_against_the_rest_from_the_command_line(tmp_path, capsys):
    labels = ["b" if y else "ac"[place % 2] for place, y in enumerate(Y)]
    path = tmp_path / "a.csv"
    path.write_text(
        "x,kind\n" + "".join(f"{x},{label}\n" for x, label in zip(X, labels, strict=True)) + "9,\n"
    )
    command = ["fit", str(path), "--loss", "logistic", "--target", "kind"]
    assert main(command) == 2
    assert "two values" in capsys.readouterr().err
    assert main([*command, "--positive", "b", "--predict", "3.5", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["theta"] == pytest.approx(THETA)
    assert (found["prediction"], found["accuracy"], found["dropped_rows"]) == (pytest.approx(0.5), 0.75, 1)
    assert found["confusion"] == [[3, 1], [1, 3]]


@pytest.mark.parametrize(
    ("y", "options", "words"),
    [
        (X, {"loss": "logistic"}, "has 8"),
        (0 * X, {"loss": "logistic"}, "both classes"),
        (Y, {"loss": "logistic", "examples": 2}, "both classes"),
        (Y, {"loss": "logistic", "positive": 2}, "no value “2”"),
        (Y, {"positive": 1}, "logistic cost only"),
    ],
)
def test_a_target_that_will_not_do_is_refused(y, options, words):
    with pytest.raises(InputError, match=words):
        mx.fit(X[:, None], y, **options)


def test_descent_reaches_the_minimum_and_pins_predict_probabilities():
    assert mx.fit(X[:, None], Y, loss="logistic", method="descent").theta == pytest.approx(THETA, rel=1e-9)
    unscaled = pinned(solve(pin_scalings(scene_of(X, Y, loss="logistic"))))[0]
    assert unscaled.design.hypothesis(unscaled.run.thetas[-1]).at([3.5]) == pytest.approx(0.5, abs=1e-3)


def test_separable_classes_are_explained_once_and_ridge_cures_them():
    solution = solve(scene_of(X, X > 3, loss="logistic"), [run, best_fit])
    said = remarks(solution)
    assert "grows for ever" in str(said.headline.message)
    assert said.notices == []
    assert (np.diff(run(solution).thetas[:, 1]) > 0).all()
    assert run(solve(said.headline.remedies[0][1](solution.scene))).status == "converged"
    result = mx.fit(X[:, None], X > 3, loss="logistic", method="descent")
    assert (result.status, result.advice, result.accuracy) == ("unfinished", {"ridge": 1.0}, 1)
    assert sum("separable" in notice for notice in result.notices) == 1


def test_choosing_y_chooses_the_kind_of_model():
    scene = choose_target(sample_scene("penguins"), "sex")
    assert (scene.model.target, scene.model.loss) == ("sex=male", "logistic")
    assert choose_target(scene, "body_mass_g").model.loss == "squared"
    linear = solve(scene_of(X, Y + 1), [run, best_fit])
    offered = remarks(linear).notices[-1].remedies[0][1](linear.scene)
    assert best_fit(solve(offered)).theta == pytest.approx(THETA)


def test_a_transform_of_two_values_is_fitted_as_a_number_and_an_indicator_is_classified():
    scene = choose_target(scene_of(X, Y + 1), "log(y)")
    assert (scene.model.target, scene.model.loss) == ("log(y)", "squared")
    scene = choose_target(sample_scene("penguins"), "sex=male")
    assert (scene.model.target, scene.model.loss) == ("sex=male", "logistic")


def test_the_class_of_a_derived_target_is_switched_in_the_cells_behind_it():
    table = mx.load({"a": Y, "b": 2 * Y, "y": X})
    scene = choose_target(with_component_features(new_scene(table).but(pca={"columns": ("a", "b")})), "PC1")
    edited = switch_class(scene, np.array([0]))
    assert edited.data["a"][0] != 0
    assert edited.data["PC1"][0] != scene.data["PC1"][0]


def test_a_long_run_that_settles_in_a_quick_solve_is_still_made_exact():
    """Only some of its steps are recorded, and which they are depends on how many it may make."""
    scene = sample_scene("exam").but(descent={"iterations": 15_000, "alpha": 1.0})
    quick = solve(scene, [run], effort=Effort.QUICK)
    assert run(quick).status == "converged"
    assert run(quick).last_step != run(solve(scene)).last_step
    assert (quick.provisional, quick.rough) == (True, False)
    assert run(solve(scene, previous=quick)).last_step == run(solve(scene)).last_step


def test_a_lesson_patch_may_name_a_text_target():
    scene = sample_scene("penguins").with_setup({"model": {"loss": "logistic", "target": "sex"}})
    solution = solve(checked_scene(scene))
    assert FACTS["positive_class"](solution) == "male"
    assert FACTS["positive_rows"](solution) == 168


def test_the_straight_fit_is_dragged_off_by_far_rows_and_the_curve_is_not():
    solution = solve(scene_of([*X, 60, 70, 80], [*Y, 1, 1, 1], loss="logistic"))
    slope, intercept = np.polyfit([*X, 60, 70, 80], [*Y, 1, 1, 1], 1)
    assert FACTS["straight_threshold"](solution) == pytest.approx((0.5 - intercept) / slope)
    assert FACTS["best_threshold"](solution) == pytest.approx(3.5)
    assert FACTS["best_accuracy"](solution) == pytest.approx(9 / 11)


def test_a_saved_scene_keeps_its_positive_class_even_without_rows(tmp_path):
    scene = choose_target(sample_scene("penguins"), "sex")
    for rows in ([], np.flatnonzero(scene.data["sex=male"] == 1)):
        edited = switch_class(scene, np.array(rows, np.intp))
        save_scene(edited, tmp_path / "a.mlscene")
        opened = read_file(tmp_path / "a.mlscene", ImportOptions())
        assert opened.model == scene.model
        assert np.nansum(opened.data["sex=male"]) == 168 - len(rows)


def test_the_csv_has_probabilities_classes_and_costs(tmp_path):
    result = mx.fit({"x": X, "label": [("a", "b")[y] for y in Y]}, loss="logistic")
    write_data(result.solution, tmp_path / "a.csv")
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["probability of label=b"]) for row in rows] == pytest.approx(result.predict(X[:, None]))
    assert "".join(row["predicted label"] for row in rows) == "aaaabbbb"
    assert np.mean([float(row["cross-entropy"]) for row in rows]) == pytest.approx(result.cost)


def test_no_frame_visits_all_the_rows_of_a_large_table():
    rng = np.random.default_rng(0)
    x = rng.normal(size=20_000)
    scene = scene_of(x, x + rng.logistic(size=len(x)) > 0, loss="logistic", iterations=20)
    rest = solve(scene, [run, resting_confusions])
    for held in (
        scene.but(descent={"start": (1, 1)}),
        scene.but(drag=Drag(Grip(np.arange(1)), (("x1", 1.0),))),
    ):
        frame = solve(held, [run, resting_confusions], rest, Effort.FRAME)
        assert run(frame).objective.step_cells <= 2 * 1000
        assert resting_confusions(frame)[0].estimated
        assert resting_confusions(frame)[0].accuracy == pytest.approx(
            resting_confusions(rest)[0].accuracy, abs=0.05
        )


def test_the_error_curve_leaves_out_the_degrees_that_separate_the_classes():
    curve = mx.fit(X[:, None], Y, loss="logistic").error_by_degree
    assert curve.sizes.tolist() == [1, 2, 3, 4]  # Y changes class five times
    assert (np.diff(curve.training) < 1e-12).all()
    assert len(mx.fit(X[:, None], Y, loss="logistic", ridge=1).error_by_degree.sizes) == 10

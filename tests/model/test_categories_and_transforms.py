"""Text columns as features, and log, √ and 1/x of any column."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import ml_explorer as mx
from ml_explorer.cli import main
from ml_explorer.common.text import InputError
from ml_explorer.files.samples import sample_scene
from ml_explorer.files.scene_file import open_scene, save_scene
from ml_explorer.files.scripts import write_script
from ml_explorer.model.core.scene import Drag, Grip
from ml_explorer.model.core.solution import solve
from ml_explorer.model.data.cellwise import Indicator, Transform
from ml_explorer.model.lessons.patch import Patch, patched
from ml_explorer.model.pca.component_features import with_component_features
from ml_explorer.model.pca.components import components
from ml_explorer.model.regression.curves import error_by_degree
from ml_explorer.model.regression.edits import add_point, drop_term
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.terms import term_count, terms_of


def people(rows=150):
    random = np.random.default_rng(5)
    frame = pd.DataFrame(
        {
            "age": random.uniform(18, 70, rows),
            "smoker": random.choice(["yes", "no"], rows),
            "region": random.choice(["south west", "east", "north"], rows),
            "bmi": random.uniform(16, 40, rows),
        }
    )
    frame["cost"] = np.exp(6 + 0.03 * frame.age + (frame.smoker == "yes") + random.normal(0, 0.3, rows))
    frame.loc[[3, 9], "region"] = None
    frame.loc[[4, 20], "age"] = np.nan
    return frame


YES, NORTH, WEST = "I(1 * (smoker == 'yes'))", "I(1 * (region == 'north'))", "I(1 * (region == 'south west'))"
MODELS = [  # our options, and statsmodels' formula with the terms in the same order
    ({"features": "smoker,age"}, f"cost ~ {YES} + age"),
    ({"features": "region", "degree": 3}, f"cost ~ {NORTH} + {WEST}"),
    ({"features": "region,age,smoker", "degree": 2}, f"cost ~ {NORTH} + {WEST} + age + I(age**2) + {YES}"),
    (
        {"features": "age,region", "products": "age*region"},
        f"cost ~ age + {NORTH} + {WEST} + age:{NORTH} + age:{WEST}",
    ),
    ({"features": "age", "products": "smoker*bmi"}, f"cost ~ age + {YES}:bmi"),
    (
        {"features": "smoker,region", "products": "smoker*region"},
        f"cost ~ {YES} + {NORTH} + {WEST} + {YES}:{NORTH} + {YES}:{WEST}",
    ),
    ({"features": "age,smoker", "intercept": False}, f"cost ~ 0 + age + {YES}"),
    (
        {"target": "log(cost)", "features": "sqrt(age),1/bmi,log10(bmi),smoker"},
        f"np.log(cost) ~ np.sqrt(age) + I(1 / bmi) + np.log10(bmi) + {YES}",
    ),
    ({"target": "smoker=yes", "features": "log(cost)"}, f"{YES} ~ np.log(cost)"),
]


@pytest.mark.parametrize("holdout", [0, 0.3])
@pytest.mark.parametrize(("options", "formula"), MODELS)
def test_fits_and_predictions_agree_with_statsmodels(options, formula, holdout):
    frame = people()
    ours = mx.fit(frame, holdout=holdout, **options)
    complete = frame.dropna(subset=[name for name in frame if name in formula])
    rows = split(ours.solution)
    theirs = smf.ols(formula, frame.loc[rows.training_rows]).fit()
    assert ours.rows + ours.held_out_rows == len(complete)
    assert term_count(ours.solution.scene.model) == len(ours.terms)
    np.testing.assert_allclose(ours.theta, theirs.params, rtol=1e-9)
    np.testing.assert_allclose(ours.standard_errors, theirs.bse, rtol=1e-9)
    np.testing.assert_allclose(ours.predict(complete), theirs.predict(complete), rtol=1e-9)


@pytest.mark.parametrize(("place", "name"), [(2, "fit.py"), (3, "fit.py"), (7, "fit.py"), (7, "fit.m")])
def test_scripts_and_saved_scenes_give_the_same_model(place, name, tmp_path):
    program = sys.executable if name == "fit.py" else shutil.which("octave-cli")
    if program is None:
        pytest.skip("Octave is not installed")
    options = MODELS[place][0]
    ours = mx.fit(people(), holdout=0.2, predict=people().iloc[[0]], **options)
    write_script(ours.solution, tmp_path / name)
    lines = subprocess.check_output([program, tmp_path / name], text=True).splitlines()
    printed = {line.split(" = ")[0]: np.array(line.split(" = ")[1].split(), float) for line in lines}
    np.testing.assert_allclose(printed["theta"], ours.theta, rtol=1e-8)
    np.testing.assert_allclose(printed["prediction"], ours.prediction, rtol=1e-8)
    np.testing.assert_allclose(printed["J_held_out"], ours.held_out_cost, rtol=1e-8)

    save_scene(ours.solution.scene, tmp_path / "fit.mlscene")
    again = mx.fit(tmp_path / "fit.mlscene")
    assert (again.terms, again.prediction) == (ours.terms, pytest.approx(ours.prediction))


def test_the_command_line_takes_labels_and_untransformed_values(tmp_path, capsys):
    frame = people().assign(smokes=lambda rows: rows.smoker.map({"yes": "TRUE", "no": "FALSE"}))
    frame.to_csv(tmp_path / "people.csv", index=False)
    options = [
        "--target",
        "log(cost)",
        "--features",
        "log(age),smokes,region",
        "--predict",
        "40,TRUE,south west",
    ]
    assert main(["fit", str(tmp_path / "people.csv"), "--json", *options]) == 0
    result = json.loads(capsys.readouterr().out)
    theirs = smf.ols("np.log(cost) ~ np.log(age) + smokes + region", frame).fit()
    wanted = theirs.predict(pd.DataFrame({"age": [40], "smokes": ["TRUE"], "region": ["south west"]}))[0]
    assert result["terms"] == ["intercept", "log(age)", "smokes=TRUE", "region=north", "region=south west"]
    assert result["prediction"] == pytest.approx(wanted, rel=1e-9)


def test_every_way_to_give_a_label_predicts_the_same():
    fit = mx.fit(people(), features="smoker,age")
    for inputs in (
        ["yes", 40],
        [["YES", 40]],
        {"age": 40, "smoker": "yes"},
        pd.Series({"age": 40, "smoker": "yes"}),
    ):
        assert fit.predict(inputs) == pytest.approx([fit.theta @ [1, 1, 40]])
    assert np.isnan(fit.predict({"age": [40, 40], "smoker": ["no", None]})).tolist() == [False, True]
    alone = mx.fit(people(), features="smoker", predict="no")
    assert alone.prediction == pytest.approx(people().query("smoker == 'no'").cost.mean())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"features": "id"}, "“id” has 150 different labels"),
        ({"features": "same"}, "“same” is “a” in every row"),
        ({"features": "age,smoker", "predict": [40, "maybe"]}, "not seen “maybe” in “smoker”"),
        ({"features": "log(age)", "predict": [-1]}, r"“log\(age\)” is undefined at -1"),
        ({"features": "log(smoker)"}, "“smoker” does not hold plain numbers"),
        ({"features": "smoker", "products": "smoker*smoker"}, "multiplied by itself"),
        ({"features": "age", "target": "smoker"}, "holds text"),
    ],
)
def test_refusals_name_the_cause(options, cause):
    frame = people().assign(id=[f"p{n}" for n in range(150)], same="a")
    with pytest.raises(InputError, match=cause):
        mx.fit(frame, **options)


def test_a_level_is_refused_if_only_held_out_and_ignored_if_only_in_dropped_rows():
    frame = people()
    frame.loc[4, "smoker"] = "once"  # this row has no age
    fit = mx.fit(frame, features="age,smoker", holdout=0.3)
    assert fit.terms == ["intercept", "age", "smoker=yes"]
    frame.loc[split(fit.solution).held_out_rows[0], "smoker"] = "rare"
    with pytest.raises(InputError, match="only held-out rows have “rare”"):
        mx.fit(frame, features="age,smoker", holdout=0.3)


def test_undefined_rows_are_counted_apart_from_gaps_and_a_real_name_wins():
    table = {"x": [0, -1, 1, 2, np.nan, 8], "y": [1, 2, 3, 5, 5, 6.5]}
    fit = mx.fit(table, features="log(x)")
    assert (fit.rows, fit.dropped_rows) == (3, 3)
    assert "Rows left out where “log(x)” is undefined: 2." in fit.notices
    assert "Rows left out for a missing value: 1, in “x”." in fit.notices
    assert mx.fit({"log(x)": [1, 2, 3, 4, 5, 7]} | table, features="log(x)").rows == 6


def test_the_source_of_the_target_is_neither_a_default_feature_nor_in_the_scores():
    fit = mx.fit(people(), target="log(cost)")
    assert fit.features == ["age", "bmi"]
    assert "Columns left out by default: “smoker”, “region” (text)." in fit.notices
    scene = sample_scene("cars").but(model={"target": "log(mpg)"})
    assert "mpg" not in with_component_features(scene).pca.columns


def test_pca_takes_transforms_and_their_scores_follow_the_cells(tmp_path):
    frame = people().dropna()
    ours = mx.pca(frame, columns="log(cost),1/bmi,age")
    expected = np.linalg.eigvalsh(np.corrcoef([np.log(frame.cost), 1 / frame.bmi, frame.age]))[::-1]
    np.testing.assert_allclose(ours.eigenvalues, expected)

    scene = sample_scene("cars").but(pca={"columns": ("log(weight)", "displacement")})
    scene = with_component_features(scene)
    moved = scene.but(data=scene.data.moved(np.array([0]), {"weight": 900}))
    save_scene(moved, tmp_path / "scores.mlscene")
    assert moved.data["PC1"][0] != scene.data["PC1"][0]
    np.testing.assert_allclose(open_scene(tmp_path / "scores.mlscene").data["PC1"], moved.data["PC1"])


CARS = {"target": "log(mpg)", "features": ("origin", "log(weight)", "weight"), "scaling": "range"}


@pytest.mark.parametrize("loss", ["squared", "huber"])
@pytest.mark.parametrize(
    "by", [{"log(weight)": 0.4, "log(mpg)": -0.3}, {"weight": 700, "mpg": 9}, {"weight": -1e6, "mpg": -99}]
)
def test_a_drag_on_either_axes_shows_what_letting_go_gives(by, loss):
    scene = sample_scene("cars").but(
        model=CARS | {"loss": loss, "delta": 0.1}, pca={"columns": ("1/weight", "mpg")}
    )
    held = scene.but(drag=Drag(Grip(np.array([2, 30, 31])), tuple(by.items())))
    during, after = solve(held, previous=solve(scene, [best_fit])), solve(held.dropped())
    assert best_fit(after).design.count == 398  # no row was dragged out of the logarithm's reach
    np.testing.assert_allclose(
        best_fit(during).scaled, best_fit(after).scaled, rtol=1e-3 if loss == "huber" else 1e-8
    )
    np.testing.assert_allclose(components(during).eigenvalues, components(after).eigenvalues)
    assert not np.allclose(best_fit(after).theta, best_fit(solve(scene)).theta)


def test_moving_or_adding_on_a_transformed_axis_edits_the_cell():
    scene = sample_scene("cars").but(model=CARS)
    assert scene.data.moved(np.array([0]), {"log(mpg)": np.log(2)})["mpg"][0] == pytest.approx(36)
    added = add_point(scene, {"log(weight)": np.log(3000), "log(mpg)": np.log(20)}, {"origin": "Japan"})
    assert added.data.take(("weight", "mpg", "origin=Japan"), np.array([398]))[0] == pytest.approx(
        [3000, 20, 1]
    )
    rooted = scene.but(model={"target": "sqrt(mpg)"})
    assert add_point(rooted, {"sqrt(mpg)": -1.0}).data is rooted.data


def test_a_frame_maps_only_the_held_rows(monkeypatch):
    scene = sample_scene("cars").but(model=CARS)
    grip = Grip(np.array([5]))
    first = solve(scene.but(drag=Drag(grip, (("weight", 1.0),))), [best_fit])
    sizes = []
    for rule in (Transform, Indicator):
        real = rule.forward
        monkeypatch.setattr(
            rule, "forward", lambda self, cells, real=real: sizes.append(cells.size) or real(self, cells)
        )
    solve(scene.but(drag=Drag(grip, (("weight", 50.0),))), [best_fit], first)
    assert set(sizes) == {1}


def test_levels_follow_the_table():
    scene = sample_scene("cars").but(model={"features": ("weight", "origin")}, view={"predict": (3000, 1, 0)})
    assert drop_term(scene, terms_of(scene.model)[-1]).model.inputs == ("weight",)
    fewer = scene.but(data=scene.data.without_rows(np.flatnonzero(scene.data["origin=Europe"])))
    assert (fewer.model.inputs, fewer.view.predict) == (("weight", "origin=USA"), ())


def test_the_error_curve_raises_only_numbers_to_powers():
    curve = mx.fit(people(), features="smoker,age").solution
    cubic = mx.fit(people(), features="smoker,age", degree=3)
    assert error_by_degree(curve).training[2] == pytest.approx(cubic.cost)


def test_a_lesson_can_patch_in_categories_transforms_and_labels():
    patch = Patch(model={"features": ["Origin", "LOG(weight)"]}, view={"predict_for": ["USA", 3000]})
    scene = patched(sample_scene("cars"), patch, lambda scene, _patch: scene)
    assert dict(zip(scene.model.inputs, scene.view.predict, strict=True)) == pytest.approx(
        {"log(weight)": np.log(3000), "origin=Japan": 0, "origin=USA": 1}
    )


def test_anscombes_sets_differ_but_have_his_line():
    fits = [mx.fit(sample_scene(f"anscombe-{number}")) for number in range(1, 5)]
    assert len({fit.solution.scene.data["y"].tobytes() for fit in fits}) == 4
    for fit in fits:
        assert (fit.rows, fit.theta) == (11, pytest.approx([3, 0.5], abs=0.003))

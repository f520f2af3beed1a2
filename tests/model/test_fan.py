"""The fan and the line without a point, against fitting each sample by itself."""

import numpy as np
import pytest

import ml_explorer as mx
from ml_explorer.files.samples import sample_scene
from ml_explorer.files.scene_file import open_scene, save_scene
from ml_explorer.model.core.scene import Drag, Grip
from ml_explorer.model.core.solution import Effort, solve
from ml_explorer.model.regression import other_samples
from ml_explorer.model.regression.fan import fan, fit_without
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.notices import uncertainty_notices
from ml_explorer.model.regression.options import with_options
from ml_explorer.model.regression.other_samples import draw_samples, picked_rows, regenerated, training_cells

MODELS = [
    {},
    {"degree": 4},
    {"degree": 3, "ridge": 0.5},
    {"ridge": 3.0, "scaling": "none", "intercept": False},
    {"products": "x1*x2", "holdout": 0.3},
    {"loss": "huber", "delta": 0.5},
]
NEW = np.array([[1.0, 300.0], [4.0, 900.0]])


def cells_of(rows):
    rng = np.random.default_rng(3)
    x = rng.uniform([0, 100], [5, 1000], (rows, 2))
    return np.column_stack([x, x @ [2, 0.01] + rng.normal(size=rows)])


def alone(cells, options):
    return mx.fit(cells, **{**options, "holdout": 0})


@pytest.mark.parametrize("rows", [40, 900])
@pytest.mark.parametrize("options", MODELS)
def test_each_line_is_the_fit_to_a_resample(options, rows):
    solution = solve(draw_samples(mx.fit(cells_of(rows), **options).solution.scene, 3))
    cells, drawn = training_cells(solution), fan(solution)
    assert len(drawn) == 3
    for number in range(3):
        expected = alone(cells[picked_rows(number, len(cells))], options)
        assert drawn.thetas[number] == pytest.approx(expected.theta, rel=1e-5, abs=1e-5)
        assert drawn.heights(NEW)[number] == pytest.approx(expected.predict(NEW), rel=1e-5)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("curve", {"degree": 9, "holdout": 0.2}),
        ("curve", {"degree": 9, "ridge": 0.01}),
        ("city-profit", {"target": "log(profit)", "features": ["1/population"]}),
        ("collinear", {"features": ["x1", "x2"]}),
    ],
)
def test_generated_points_are_replaced_and_their_lines_stay(kind, options):
    scenes = [with_options(sample_scene(kind), **options)]
    for _ in range(3):
        scenes.append(draw_samples(scenes[-1], 1))
    earlier = np.array([best_fit(solve(scene)).theta for scene in scenes[:-1]])
    assert len(np.unique(earlier[:, 1])) == 3
    assert fan(solve(scenes[-1])).thetas == pytest.approx(earlier, rel=1e-6)


def test_categories_and_transforms_are_resampled_with_their_rows():
    cells = cells_of(40)
    table = {"x": cells[:, 0], "side": np.array(["left", "right"] * 20), "y": cells[:, 2] + 5}
    options = {"target": "log(y)", "features": ["sqrt(x)", "side"], "products": "sqrt(x)*side"}
    drawn = fan(solve(draw_samples(mx.fit(table, **options).solution.scene, 3)))
    for number in range(3):
        resample = {name: column[picked_rows(number, 40)] for name, column in table.items()}
        assert drawn.thetas[number] == pytest.approx(mx.fit(resample, **options).theta)


def test_the_newest_fifty_stay_and_are_saved(tmp_path):
    fifty = draw_samples(sample_scene("penguins"), 50)
    save_scene(draw_samples(fifty, 1), tmp_path / "a.mlscene")
    before, after = (fan(solve(scene)).thetas for scene in (fifty, open_scene(tmp_path / "a.mlscene")))
    assert after.shape == (50, 2)
    assert after[:-1] == pytest.approx(before[1:])


def test_ridge_and_more_rows_calm_the_fan():
    def spread(scene):
        return fan(solve(draw_samples(scene, 50))).heights(np.array([[0.2], [9.8]])).std(axis=0).max()

    scene = with_options(sample_scene("curve"), degree=9)
    assert spread(with_options(scene, ridge=0.1)) < spread(scene) / 4
    assert spread(regenerated(scene, scene.data.recipe.but(size=300))) < spread(scene) / 4


def test_resamples_that_do_not_determine_theta_are_counted():
    cells = np.array([[1.0, 2], [2, 5], [4, 4]])
    solution = solve(draw_samples(mx.fit(cells).solution.scene, 50), [fan])
    one_point = sum(len(set(picked_rows(number, 3))) == 1 for number in range(50))
    assert 0 < one_point == fan(solution).left_out == 50 - len(fan(solution))
    assert str(one_point) in str(uncertainty_notices(solution)[0].message)


def dragged(rows):
    scene = draw_samples(mx.fit(cells_of(rows)).solution.scene, 5)
    return solve(scene, [fan]), scene.but(drag=Drag(Grip(np.array([2])), (("y", 30.0), ("x1", 1.0))))


def test_a_small_fan_is_exact_under_a_drag():
    before, moving = dragged(40)
    frame = solve(moving, [fan], before, Effort.FRAME)
    assert not frame.rough
    assert fan(frame).thetas == pytest.approx(fan(solve(moving.dropped())).thetas)
    assert fan(solve(before.scene, [fan], frame)).thetas == pytest.approx(fan(before).thetas)


def test_a_large_fan_follows_a_drag_without_visiting_its_rows(monkeypatch):
    before, moving = dragged(3000)
    monkeypatch.setattr(other_samples, "picked_rows", None)
    frame = solve(moving, [fan], before, Effort.FRAME)
    assert frame.rough
    assert fan(frame).thetas - best_fit(frame).theta == pytest.approx(
        fan(before).thetas - best_fit(before).theta
    )


def test_a_large_fan_waits_for_a_full_solve_and_then_follows_the_ridge_slider():
    scene = draw_samples(mx.fit(cells_of(30_000)).solution.scene, 2)
    quick = solve(scene, [fan], effort=Effort.QUICK)
    assert quick.provisional
    assert fan(quick) is None
    ridged = scene.but(model={"ridge": 1e4})
    frame = solve(ridged, [fan], solve(scene, [fan], quick), Effort.FRAME)
    assert fan(frame).thetas == pytest.approx(fan(solve(ridged)).thetas)


@pytest.mark.parametrize("options", MODELS)
def test_the_line_without_a_point(options):
    solution = mx.fit(cells := cells_of(30), **options).solution
    training = training_cells(solution)
    for row in range(0, 30, 3):
        others, found = training[training[:, 0] != cells[row, 0]], fit_without(solution, row)
        if len(others) == len(training):  # held out
            assert found is None
        else:
            assert found(NEW) == pytest.approx(alone(others, options).predict(NEW), rel=1e-5)


def test_no_line_without_a_point_that_decides_it():
    solution = mx.fit(np.array([[1.0, 2], [1, 3], [4, 4]])).solution
    assert fit_without(solution, 2) is None
    assert fit_without(solution, 0).at([1]) == pytest.approx(3)

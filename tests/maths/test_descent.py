import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ml_explorer as mx
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.maths.objectives.landscapes import LANDSCAPES
from ml_explorer.maths.optimisers import OPTIMISERS
from ml_explorer.maths.optimisers.shuffling import shuffled_order
from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.regression.fit import bowl
from ml_explorer.model.regression.landscape import landscape_run
from ml_explorer.model.regression.runs import run
from tests.oracles import literal_descent, literal_row, literal_steps, scaled_design, scene_of, target_for


def test_the_course_figures(reference):
    expected = json.loads((reference / "course" / "expected.json").read_text())
    one, path = expected["ex1data1"], reference / "course" / "ex1data1.txt"
    result = mx.fit(path, method="descent", alpha=0.01, iterations=1500, scaling="none", predict=3.5)
    close = {"rel": 1e-9}
    assert result.theta == pytest.approx(one["gd_alpha_0_01_steps_1500"]["theta"], **close)
    assert result.cost == pytest.approx(one["gd_alpha_0_01_steps_1500"]["J"], **close)
    assert result.prediction == pytest.approx(one["gd_alpha_0_01_steps_1500"]["predict_3_5"], **close)
    assert result.alpha_limit == pytest.approx(one["alpha_limit_unscaled"], **close)
    costs = bowl(result.solution).cost(np.array([[0.0, 0], [-1, 2]]))
    assert costs == pytest.approx([one["J_at_0_0"], one["J_at_minus1_2"]], **close)

    two, path = expected["ex1data2"], reference / "course" / "ex1data2.txt"
    house = {"predict": [1650, 3]}
    assert mx.fit(path, **house).prediction == pytest.approx(two["normal_equation"]["price_1650_3"], **close)
    assert mx.fit(path, method="descent", **house).theta == pytest.approx(
        two["normal_equation"]["theta"], **close
    )
    for scaling, price in (
        ("standard", two["gd_alpha_0_01_steps_400"]["price_1650_3"]),
        ("range", two["price_alpha_0_01_steps_400_range_scaling"]),
    ):
        result = mx.fit(path, method="descent", alpha=0.01, iterations=400, scaling=scaling, **house)
        assert result.prediction == pytest.approx(price, **close)
    assert mx.fit(path, scaling="none").alpha_limit == pytest.approx(two["alpha_limit_unscaled"], **close)


@pytest.mark.parametrize("variant", [name for name, each in OPTIMISERS.items() if each.shortcut])
@given(
    seed=st.integers(0, 2**32),
    share=st.sampled_from([1e-6, 0.05, 0.5, 0.99, 1.3]),
    scaling=st.sampled_from(["standard", "range", "none"]),
    shape=st.sampled_from([(12, 1), (12, 3), (3, 5), (30, 20)]),
    singular=st.booleans(),
    intercept=st.booleans(),
    ridge=st.sampled_from([0, 0, 2.5]),
)
def test_every_shortcut_equals_its_literal_loop(
    variant, seed, share, scaling, shape, singular, intercept, ridge
):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(1, 2, shape), rng.normal(3, 1, shape[0])
    if singular:
        x[:, -1] = 2 * x[:, 0] if shape[1] > 1 else 14.62
    start = rng.normal(size=shape[1] + intercept)
    model = {"scaling": scaling, "intercept": intercept}
    scene = scene_of(x, y, variant=variant, iterations=60, start=start, batch_size=5, ridge=ridge, **model)
    limit = run(solve(scene)).limit
    alpha = share * (limit if limit < np.inf else bowl(solve(scene)).alpha_limit)
    path = run(solve(scene.but(descent={"alpha": alpha})))
    size = {"stochastic": 1, "mini-batch": 5}.get(variant)
    loop = literal_descent(
        scaled_design(x, **model),
        y,
        alpha,
        path.last_step,
        start,
        ridge=ridge,
        batches=size and shuffled_order(len(y), 0, 0, 60 * size).reshape(60, size),
        variant=variant,
    )
    assert path.last_step == 60 or path.status == "diverged"
    assert (np.abs(path.thetas - loop).max(axis=1) <= 1e-9 * np.abs(loop).max(axis=1)).all()
    errors = loop @ scaled_design(x, **model).T - y
    costs = ((errors**2).sum(axis=1) + ridge * (loop[:, intercept:] ** 2).sum(axis=1)) / (2 * len(y))
    assert path.costs == pytest.approx(costs, rel=1e-7, abs=1e-12)
    if limit < np.inf:
        assert (path.status == "diverged") == (share > 1)


@pytest.mark.parametrize("other", [[0.3, 1, 1], [0.5, 0.2, 0.3]])
@pytest.mark.parametrize(("share", "status"), [(0.98, "converged"), (1.02, "diverged")])
def test_the_limit_of_one_at_a_time_is_where_its_loop_stops_converging(other, share, status):
    x, y = np.column_stack([[1, 1, 0.3], other]), np.array([1.0, 2, 4])
    scene = scene_of(x, y, variant="one-at-a-time", scaling="none", intercept=False, iterations=1500)
    alpha = share * run(solve(scene)).limit
    end = literal_descent(x, y, alpha, 1500, variant="one-at-a-time")[-1]
    assert np.allclose(end, np.linalg.lstsq(x, y)[0]) == (status == "converged")
    assert run(solve(scene.but(descent={"alpha": alpha}))).status == status


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("variant", OPTIMISERS)
@pytest.mark.parametrize(("ridge", "scaling"), [(0, "standard"), (2.5, "none")])
def test_every_optimiser_equals_its_literal_loop_on_every_cost(variant, loss, ridge, scaling):
    rng = np.random.default_rng(len(variant + loss))
    x, y, start = rng.normal(1, 2, (15, 2)), target_for(loss, rng.normal(3, 1, 15)), rng.normal(size=3)
    cost = {"loss": loss, "delta": 0.6}
    options = {"variant": variant, "ridge": ridge, "start": start, **cost}
    result = mx.fit(x, y, method="descent", iterations=40, batch_size=5, scaling=scaling, **options)
    size = {"stochastic": 1, "mini-batch": 5}.get(variant)
    batches = size and shuffled_order(15, 0, 0, 40 * size).reshape(40, size)
    design = scaled_design(x, scaling)
    loop = literal_descent(design, y, result.alpha, 40, batches=batches, **options)
    path = run(result.solution)
    assert path.thetas == pytest.approx(loop, rel=1e-9, abs=1e-12)
    assert result.cost == pytest.approx(
        np.mean([literal_row(*pair, **cost)[0] for pair in zip(design @ loop[-1], y, strict=True)])
    )
    assert result.cost + result.penalty == pytest.approx(path.costs[-1])
    assert path.step_from(17)[2][0] == pytest.approx(loop[18], rel=1e-9)


@pytest.mark.parametrize("name", LANDSCAPES)
@pytest.mark.parametrize("variant", OPTIMISERS)
def test_every_optimiser_equals_its_literal_loop_on_every_landscape(variant, name):
    landscape = LANDSCAPES[name]
    scene = demo_scene().but(view={"landscape": name}, descent={"variant": variant, "iterations": 30})
    path = landscape_run(solve(scene))
    size = {"stochastic": 1, "mini-batch": 8}.get(variant, 0)

    def gradient(theta, step):
        rows = shuffled_order(landscape.count, 0, step * size, size) if size else slice(None)
        return landscape.gradient(theta) + landscape.tilts[rows].mean(axis=0)

    loop = literal_steps(gradient, path.plan.start, path.alpha, path.last_step, variant)
    assert path.thetas == pytest.approx(loop, abs=1e-9)


def test_adam_converges_and_is_not_said_to_diverge():
    result = mx.fit(demo_scene().data, method="descent", variant="adam", alpha=50)
    assert result.status == "converged"
    assert result.iterations < 2000
    assert result.theta == pytest.approx(mx.fit(demo_scene().data).theta, rel=1e-9)
    assert result.to_dict()["alpha_limit"] is None


@pytest.mark.parametrize("variant", sorted(OPTIMISERS.keys() - {"rmsprop"}))  # which amplifies rounding
def test_long_runs_record_true_steps(variant):
    rng = np.random.default_rng(0)
    x, y = rng.normal(5, 1, 9), rng.normal(size=9)
    path = run(solve(scene_of(x, y, variant=variant, alpha=1e-4, iterations=5000, scaling="none")))
    size = {"stochastic": 1, "mini-batch": 8}.get(variant)
    loop = literal_descent(
        scaled_design(x, "none"),
        y,
        1e-4,
        5000,
        batches=size and shuffled_order(9, 0, 0, 5000 * size).reshape(5000, size),
        variant=variant,
    )
    assert path.last_step == 5000
    assert path.thetas == pytest.approx(loop[path.steps], abs=1e-11)
    assert path.every_step()[1] == pytest.approx(loop, abs=1e-11)


def test_each_epoch_visits_every_row_once():
    epochs = shuffled_order(7, 3, 0, 7 * 5000).reshape(-1, 7)
    assert (np.sort(epochs) == np.arange(7)).all()
    assert len(np.unique(epochs, axis=0)) > 1000
    assert (shuffled_order(7, 3, 16_000, 900) == epochs.ravel()[16_000:16_900]).all()


@pytest.mark.parametrize("variant", OPTIMISERS)
@given(
    seed=st.integers(0, 2**32),
    scaling=st.sampled_from(["standard", "range", "none"]),
    loss=st.sampled_from(["squared", *LOSSES]),
    ridge=st.sampled_from([0, 1e3]),
)
def test_the_default_alpha_never_diverges(variant, seed, scaling, loss, ridge):
    rng = np.random.default_rng(seed)
    x = rng.lognormal(0, 2, (20, 2)) * 10.0 ** rng.integers(-6, 6, 2)
    scene = scene_of(
        x,
        target_for(loss, rng.normal(size=20)),
        variant=variant,
        scaling=scaling,
        degree=int(rng.integers(1, 4)),
    )
    scene = scene.but(model={"loss": loss, "ridge": ridge}, descent={"iterations": 200})
    assert run(solve(scene)).status != "diverged"


def test_the_default_alpha_of_stochastic_descent_survives_a_late_steep_row():
    for seed in range(30):
        rng = np.random.default_rng(seed)
        x, y = rng.lognormal(0, 1.5, 6000), rng.lognormal(0, 1.5, 6000)
        assert mx.fit(x[:, None], y, method="descent", variant="stochastic", degree=2).status != "diverged"


def test_steps_needed_is_the_first_step_that_converges():
    scene = scene_of([1, 2, 4, 7], [2, 3, 7, 9], alpha=1e-4)
    needed = run(solve(scene)).steps_needed
    ends = [
        run(solve(scene.but(descent={"iterations": n, "stop": "never"}))).status for n in (needed - 1, needed)
    ]
    assert ends == ["unfinished", "converged"]

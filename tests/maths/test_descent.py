import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ml_explorer as mx
from ml_explorer.maths.optimisers import VARIANTS
from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.regression.fit import bowl
from ml_explorer.model.regression.runs import run, shuffled_order
from ml_explorer.model.regression.verdict import verdict
from tests.oracles import literal_descent, scaled_design, scene_of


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


@pytest.mark.parametrize("variant", VARIANTS)
@given(
    seed=st.integers(0, 2**32),
    share=st.sampled_from([1e-6, 0.05, 0.5, 0.99, 1.3]),
    scaling=st.sampled_from(["standard", "range", "none"]),
    shape=st.sampled_from([(12, 1), (12, 3), (3, 5), (30, 20)]),
    singular=st.booleans(),
    intercept=st.booleans(),
    ridge=st.sampled_from([0, 0, 2.5]),
)
def test_every_variant_equals_its_literal_loop(
    variant, seed, share, scaling, shape, singular, intercept, ridge
):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(1, 2, shape), rng.normal(3, 1, shape[0])
    if singular:
        x[:, -1] = 2 * x[:, 0] if shape[1] > 1 else 14.62
    start = rng.normal(size=shape[1] + intercept)
    model = {"scaling": scaling, "intercept": intercept}
    scene = scene_of(x, y, variant=variant, iterations=60, start=start, batch_size=5, ridge=ridge, **model)
    alpha = share * run(solve(scene)).limit
    path = run(solve(scene.but(descent={"alpha": alpha})))
    size = {"stochastic": 1, "mini-batch": 5}.get(variant)
    loop = literal_descent(
        scaled_design(x, **model),
        y,
        alpha,
        path.last_step,
        start,
        ridge=ridge,
        momentum=0.8 * (variant == "momentum"),
        batches=size and shuffled_order(len(y), 0, 0, 60 * size).reshape(60, size),
        in_turn=variant == "one-at-a-time",
    )
    assert path.last_step == 60 or path.status == "diverged"
    assert (np.abs(path.thetas - loop).max(axis=1) <= 1e-9 * np.abs(loop).max(axis=1)).all()
    errors = loop @ scaled_design(x, **model).T - y
    costs = ((errors**2).sum(axis=1) + ridge * (loop[:, intercept:] ** 2).sum(axis=1)) / (2 * len(y))
    assert path.costs == pytest.approx(costs, rel=1e-7, abs=1e-12)
    if not size and not (variant == "one-at-a-time" and share > 1):
        assert (path.status == "diverged") == (share > 1)


@pytest.mark.parametrize(("other", "status"), [([0.3, 1, 1], "diverged"), ([0.5, 0.2, 0.3], "converged")])
def test_above_its_limit_one_at_a_time_ends_as_its_loop_does(other, status):
    x, y = np.column_stack([[1, 1, 0.3], other]), np.array([1.0, 2, 4])
    scene = scene_of(x, y, variant="one-at-a-time", scaling="none", intercept=False, iterations=1500)
    alpha = 1.02 * run(solve(scene)).limit
    end = literal_descent(x, y, alpha, 1500, in_turn=True)[-1]
    assert np.allclose(end, np.linalg.lstsq(x, y)[0]) == (status == "converged")
    assert run(solve(scene.but(descent={"alpha": alpha}))).status == status


@pytest.mark.parametrize("variant", VARIANTS)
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
        momentum=0.8 * (variant == "momentum"),
        batches=size and shuffled_order(9, 0, 0, 5000 * size).reshape(5000, size),
        in_turn=variant == "one-at-a-time",
    )
    assert path.last_step == 5000
    assert path.thetas == pytest.approx(loop[path.steps], abs=1e-11)
    assert path.every_step()[1] == pytest.approx(loop, abs=1e-11)


def test_each_epoch_visits_every_row_once():
    epochs = shuffled_order(7, 3, 0, 7 * 5000).reshape(-1, 7)
    assert (np.sort(epochs) == np.arange(7)).all()
    assert len(np.unique(epochs, axis=0)) > 1000
    assert (shuffled_order(7, 3, 16_000, 900) == epochs.ravel()[16_000:16_900]).all()


@pytest.mark.parametrize("variant", VARIANTS)
@given(seed=st.integers(0, 2**32), scaling=st.sampled_from(["standard", "range", "none"]))
def test_the_default_alpha_never_diverges(variant, seed, scaling):
    rng = np.random.default_rng(seed)
    x = rng.lognormal(0, 2, (20, 2)) * 10.0 ** rng.integers(-6, 6, 2)
    scene = scene_of(x, rng.normal(size=20), variant=variant, scaling=scaling, degree=int(rng.integers(1, 4)))
    assert run(solve(scene)).status != "diverged"


@pytest.mark.parametrize(
    ("alpha", "outcome"),
    [(1e-4, "slow"), (0.3, "converged"), (1.9, "oscillating"), (2.1, "diverged"), (1e300, "diverged")],
)
def test_the_verdict_names_what_happened(alpha, outcome):
    solution = solve(scene_of([1, 2, 4, 7], [2, 3, 7, 9], alpha=alpha))
    assert verdict(solution).outcome == outcome
    assert np.isfinite(run(solution).costs).all()
    assert np.isfinite(run(solution).thetas).all()


def test_steps_needed_is_the_first_step_that_converges():
    scene = scene_of([1, 2, 4, 7], [2, 3, 7, 9], alpha=1e-4)
    needed = run(solve(scene)).steps_needed
    ends = [
        run(solve(scene.but(descent={"iterations": n, "stop": "never"}))).status for n in (needed - 1, needed)
    ]
    assert ends == ["unfinished", "converged"]


@pytest.mark.parametrize(("alpha", "outcome"), [(1e-5, "slow"), (0.05, "noisy"), (1.0, "oscillating")])
def test_the_verdict_on_a_random_run_and_its_advice(alpha, outcome):
    scene = demo_scene().but(descent={"variant": "stochastic", "alpha": alpha})
    found = verdict(solve(scene))
    assert found.outcome == outcome
    advised = scene.but(descent={"alpha": float(found.message.values["advice"])})
    assert verdict(solve(advised)).outcome == "noisy"

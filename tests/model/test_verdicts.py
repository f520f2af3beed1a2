import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ml_explorer as mx
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.maths.optimisers import OPTIMISERS
from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.regression.landscape import basins, landscape_of, landscape_run
from ml_explorer.model.regression.runs import run
from ml_explorer.model.regression.verdict import landscape_verdict, verdict
from tests.oracles import scene_of, target_for


@pytest.mark.parametrize(
    ("alpha", "outcome"),
    [(1e-4, "slow"), (0.3, "converged"), (1.9, "oscillating"), (2.1, "diverged"), (1e300, "diverged")],
)
def test_the_verdict_names_what_happened(alpha, outcome):
    solution = solve(scene_of([1, 2, 4, 7], [2, 3, 7, 9], alpha=alpha))
    assert verdict(solution).outcome == outcome
    assert np.isfinite(run(solution).costs).all()
    assert np.isfinite(run(solution).thetas).all()


@pytest.mark.parametrize(
    ("loss", "variant", "alpha", "outcome"),
    [
        ("squared", "stochastic", 1e-5, "slow"),
        ("squared", "stochastic", 0.05, "noisy"),
        ("squared", "stochastic", 1.0, "oscillating"),
        ("huber", "rmsprop", None, "noisy"),
        ("squared", "adagrad", None, "converged"),
        ("absolute", "batch", None, "noisy"),
        ("absolute", "batch", 1e3, "oscillating"),
        ("huber", "batch", None, "converged"),
    ],
)
def test_a_run_without_a_limit_is_judged_by_what_it_did(loss, variant, alpha, outcome):
    found = verdict(
        solve(
            demo_scene().but(
                model={"loss": loss}, descent={"variant": variant, "alpha": alpha, "stop": "never"}
            )
        )
    )
    assert found.outcome == outcome
    assert "limit" not in str(found.message)


def _slow(features, **options):
    rng = np.random.default_rng(0)
    x = 100 + rng.normal(size=(30, 1)) + 0.01 * rng.normal(size=(30, features))
    found = verdict(solve(scene_of(x, x @ np.arange(1, features + 1) + rng.normal(size=30), **options)))
    assert found.outcome == "slow"
    return str(found.message), found.advice.changes if found.advice else {}


def test_a_slow_run_is_blamed_only_on_what_causes_it():
    assert "correlated" in _slow(2)[0]
    assert "unscaled" in _slow(1, scaling="none")[0]
    assert _slow(1, scaling="none")[1] == {"scaling": "standard"}
    assert "because ridge" in _slow(1, ridge=1e6)[0]
    assert "variant" not in _slow(2, variant="momentum")[1]
    assert "correlated" not in _slow(1, alpha=1e-5)[0]


@settings(max_examples=120)
@given(
    seed=st.integers(0, 2**32),
    variant=st.sampled_from(list(OPTIMISERS)),
    loss=st.sampled_from(["squared", *LOSSES]),
    alpha=st.sampled_from([None, 1e-5, 0.01, 0.9, 1.9, 30]),
    scaling=st.sampled_from(["standard", "none"]),
    ridge=st.sampled_from([0, 0, 1e4]),
    degree=st.integers(1, 3),
)
def test_any_advice_converges_or_halves_the_distance(seed, **options):
    rng = np.random.default_rng(seed)
    x, y = rng.lognormal(1, 0.7, (15, 1)), target_for(options["loss"], rng.normal(5, 2, 15))
    options["iterations"] = 100

    def distance(options):
        result = mx.fit(x, y, method="descent", **options)
        exact = mx.fit(x, y, **options)
        left = np.inf if result.cost is None else result.cost + result.penalty - exact.cost - exact.penalty
        return result, left

    before, far = distance(options)
    if before.advice:
        assert any(options.get(key) != value for key, value in before.advice.items())
        after, near = distance(options | before.advice)
        cured = "ridge" in before.advice and mx.fit(x, y, **options | before.advice).status == "exact"
        assert after.status == "converged" or near <= far / 2 or cured


def test_advice_reaches_the_json():
    result = mx.fit(demo_scene().data, method="descent", alpha=5).to_dict()
    assert result["advice"] == {"alpha": 1.0}
    assert result["notices"][-1].endswith("Try α = 1.")


def test_basins_agree_with_single_runs_and_a_local_minimum_is_named():
    scene = demo_scene().but(view={"panels": ("valleys",), "landscape": "hills", "basins": True})
    found, minima = basins(solve(scene)), landscape_of(scene).minima
    assert set(found.ends.ravel()) >= {0, 1, 2, 3}
    for place in [(5, 7), (80, 20), (30, 70), (90, 90)]:
        solution = solve(scene.but(descent={"spot": tuple(found.starts[place])}))
        assert landscape_run(solution).thetas[-1] == pytest.approx(minima[found.ends[place]], abs=1e-3)
        assert landscape_verdict(solution).outcome == ("trapped" if found.ends[place] else "converged")

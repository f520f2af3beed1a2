from itertools import combinations

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

import ml_explorer as mx
from ml_explorer.maths.objectives import newton
from ml_explorer.model.regression.fit import best_fit
from tests.oracles import design_rows, digits, scaled_design


def two_classes(seed, rows, features=2):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, features))
    y = x @ rng.uniform(0.5, 1, features) + 0.4 + 1.5 * rng.logistic(size=rows) > 0
    return (x + rng.uniform(-3, 3, features)) * 10.0 ** rng.integers(-1, 2, features), y.astype(float)


def fit(x, y, **options):
    return mx.fit(np.reshape(x, (len(y), -1)).astype(float), np.array(y, float), loss="logistic", **options)


@given(
    seed=st.integers(0, 2**32),
    degree=st.integers(1, 2),
    intercept=st.booleans(),
    scaling=st.sampled_from(["standard", "range", "none"]),
)
def test_estimates_and_their_uncertainty_agree_with_statsmodels(seed, degree, intercept, scaling):
    x, y = two_classes(seed, 150)
    design = np.array(design_rows(x, degree, intercept))
    theirs = sm.Logit(y, design).fit(disp=0, tol=1e-13, maxiter=50)
    ours = fit(x, y, degree=degree, intercept=intercept, scaling=scaling, predict=x[0])
    assert digits(ours.theta, theirs.params) > 8
    assert digits(ours.standard_errors, theirs.bse) > 8
    assert ours.intervals == pytest.approx(theirs.conf_int(), rel=1e-8, abs=1e-8 * theirs.bse.max())
    assert ours.p_values == pytest.approx(theirs.pvalues, rel=1e-7)
    assert ours.cost == pytest.approx(-theirs.llf / len(y), rel=1e-12)
    assert ours.predict(x) == pytest.approx(theirs.predict(), rel=1e-9)
    assert ours.confusion.tolist() == theirs.pred_table().tolist()
    assert ours.mean_interval == pytest.approx(theirs.get_prediction(design[:1]).conf_int()[0], rel=1e-7)
    assert (ours.prediction_interval, ours.r2, ours.rmse) == (None, None, None)


def test_the_published_fit_of_spector_and_mazzeo():
    data = sm.datasets.spector.load()
    ours = mx.fit(data.exog, data.endog, loss="logistic")
    assert ours.theta == pytest.approx([-13.0213, 2.8261, 0.0952, 2.3787], abs=5e-5)
    assert ours.standard_errors == pytest.approx([4.931, 1.263, 0.142, 1.065], abs=5e-4)


@pytest.mark.parametrize("kind", ["shuffled", "sorted", "alternating", "rare class", "rare feature"])
def test_a_large_table_is_as_exact_whatever_its_subsets_are_like(kind, monkeypatch):
    monkeypatch.setattr(newton, "_CHEAP_CELLS", 0)  # as if it were larger still
    x, y = two_classes(3, 40_000, 3)
    if kind == "sorted":
        x, y = x[np.argsort(y)], np.sort(y)
    if kind == "alternating":  # every eighth row is of one class
        y[::2] = 1
    if kind == "rare class":
        y[200:] = 0
    if kind == "rare feature":
        x[:, 2] = np.isin(np.arange(len(y)), [1, 2, 3, 5])
        y[[1, 2, 3, 5]] = 0, 1, 1, 1
    theirs = sm.Logit(y, sm.add_constant(x)).fit(disp=0, tol=1e-13)
    ours = fit(x, y)
    assert digits(ours.theta, theirs.params) > 8
    assert digits(ours.standard_errors, theirs.bse) > 8


@given(seed=st.integers(0, 2**32), ridge=st.sampled_from([1e-6, 1.0, 1e6]), rows=st.sampled_from([2, 6, 60]))
def test_with_ridge_the_gradient_vanishes_even_for_separable_classes(seed, ridge, rows):
    x, y = two_classes(seed, rows, 3)
    y[:2] = 0, 1
    result = fit(x, y, ridge=ridge)
    design, theta = scaled_design(x), result.theta_scaled
    pull = ridge * np.append(0, theta[1:])
    assert result.status == "exact"
    assert (y - expit(design @ theta)) @ design == pytest.approx(pull, abs=1e-8 * np.abs(pull).max() + 1e-13)


def test_a_repeated_column_shares_its_weight_and_far_values_do_no_harm():
    x, y = two_classes(0, 80, 1)
    plain = fit(x, y)
    twice = fit(np.hstack([x, x]), y)
    assert twice.theta == pytest.approx([plain.theta[0], plain.theta[1] / 2, plain.theta[1] / 2])
    assert twice.standard_errors is None
    assert fit(x + 1e7, y).theta[1] == pytest.approx(plain.theta[1], rel=1e-6)
    for far in (1e3, 1e6, 1e9):  # such a row is classified beyond doubt, so it changes nothing
        with_outlier = fit(np.append(x, far * x.std()), np.append(y, 1))
        assert with_outlier.status == "exact"
        assert with_outlier.theta == pytest.approx(plain.theta, rel=1e-6)
        assert with_outlier.standard_errors == pytest.approx(plain.standard_errors, rel=1e-6)


def exactly_separable(points, y):
    """In whole numbers. The directions that misplace no row form a cone, whose edges each touch two rows."""
    rows = np.column_stack([np.ones(len(y), int), points]) * (2 * y[:, None] - 1)
    edges = [sign * np.cross(a, b) for a, b in combinations(rows, 2) for sign in (1, -1)]
    margins = [rows @ edge for edge in edges if (rows @ edge).min() >= 0]
    total = np.sum(margins, axis=0) if margins else np.zeros(1)
    return "completely" if total.all() else "partly" if total.any() else "no"


def test_separability_agrees_with_exact_arithmetic():
    rng, seen = np.random.default_rng(0), set()
    for _case in range(150):
        points = rng.integers(0, 4, (rng.integers(4, 12), 2))
        y = (points @ rng.normal(size=2) + rng.normal(size=len(points)) > 0).astype(int)
        if y.min() == y.max() or np.linalg.matrix_rank(points - points[0]) < 2:
            continue
        result = fit(points * [0.1, 300] + [7, -20], y)
        expected = exactly_separable(points, y)
        seen.add(expected)
        assert best_fit(result.solution).separable == expected
        assert any("separable" in notice for notice in result.notices) == (expected != "no")
        if expected != "no":
            assert result.status == "separable"
            assert np.abs(result.theta_scaled).max() < 30
            assert result.standard_errors is None
        if expected == "completely":
            assert result.accuracy == 1
    assert len(seen) == 3


@pytest.mark.parametrize("rows", [10, 30_000])
@pytest.mark.parametrize(("gap", "expected"), [(1e-6, "completely"), (0, "partly"), (-1e-6, "no")])
def test_a_hair_decides(rows, gap, expected):
    x = np.append(np.linspace(-1, 0, rows), np.linspace(gap, 1, rows))
    assert best_fit(fit(x, np.repeat([0, 1], rows)).solution).separable == expected


def test_one_pure_level_of_a_category_among_many_rows_is_found():
    x, y = two_classes(1, 30_000)
    x[:, 1] = np.arange(len(y)) == 77
    result = fit(x, y)
    assert best_fit(result.solution).separable == "partly"
    assert np.abs(result.theta).max() < 30


@pytest.mark.parametrize("offset", [0, 1e9])
def test_a_large_table_keeps_its_digits_however_far_it_lies_from_zero(offset):
    x, y = two_classes(2, 100_000, 3)
    x = np.round(x * 1024) / 1024  # so that adding the offset is exact
    theirs = sm.Logit(y, sm.add_constant(x)).fit(disp=0, tol=1e-13)
    ours = fit(x + offset, y)
    assert digits(ours.theta[1:], theirs.params[1:]) > 10
    assert digits(ours.standard_errors[1:], theirs.bse[1:]) > 10
    np.testing.assert_allclose(ours.predict(x + offset), theirs.predict(), rtol=1e-10)

import json

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ml_explorer as mx
from ml_explorer.model.core.solution import solve
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.results.regression import FitResult
from tests.oracles import design_rows, digits, exact_theta, scaled_design, scene_of

seeds = st.integers(0, 2**32)
NIST = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *(f"Wampler{i}" for i in range(1, 6))]


def fit(x, y, **options):
    return FitResult(solve(scene_of(x, y, **options)))


@pytest.mark.parametrize("name", NIST)
def test_nist(reference, name):
    certified = json.loads((reference / "nist" / "certified.json").read_text())[name]
    result = mx.fit(
        reference / "nist" / f"{name}.csv", degree=certified["degree"], intercept=certified["intercept"]
    )
    assert digits(result.theta, certified["coefficients"]) >= 13
    assert digits(result.standard_errors, certified["coefficient_sd"]) >= 12
    assert result.r2 == pytest.approx(float(certified["r_squared"]), abs=2e-15, rel=0)


@given(seeds, st.integers(1, 12), st.sampled_from([0, 3, 1e3, 1.7e9]), st.booleans(), st.booleans())
def test_polynomials_match_exact_arithmetic(seed, degree, offset, intercept, skewed):
    rng = np.random.default_rng(seed)
    x = offset + (rng.lognormal(0, 1.5, 30) if skewed else rng.uniform(-1, 1, 30))
    y = rng.normal(size=30) * 10.0 ** rng.integers(-8, 8)
    model = {"degree": degree, "intercept": intercept}
    assert digits(fit(x, y, **model).theta, exact_theta(x, y, **model)) >= 12


def test_degree_twenty():
    rng = np.random.default_rng(1)
    x, y = rng.uniform(800, 4500, 40).round(), rng.normal(3e5, 1e5, 40)
    assert digits(fit(x, y, degree=20).theta, exact_theta(x, y, degree=20)) >= 13


@given(seeds, st.integers(2, 11), st.booleans())
def test_nearly_collinear_columns_match_exact_arithmetic(seed, closeness, intercept):
    rng = np.random.default_rng(seed)
    x = (rng.normal(size=(25, 1)) + 10.0**-closeness * rng.normal(size=(25, 3))) * 10.0 ** rng.integers(
        -15, 15, 3
    )
    y = rng.normal(size=25)
    assert digits(fit(x, y, intercept=intercept).theta, exact_theta(x, y, intercept=intercept)) >= 12


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("features", [["x1", "x2"], ["x1"], ["x2"], []])
def test_products_with_or_without_their_factors(features, intercept):
    rng = np.random.default_rng(2)
    x, y = rng.normal(1000, 3, (30, 2)), rng.normal(size=30)
    result = fit(x, y, features=features, products=[("x1", "x2")], degree=2, intercept=intercept)
    with mpmath.workdps(80):
        rows = design_rows(x, 2, intercept, [(0, 1)], mpmath.mpf)
        used = [True] * intercept + ["x1" in features] * 2 + ["x2" in features] * 2 + [True]
        matrix = mpmath.matrix([[v for v, keep in zip(row, used, strict=True) if keep] for row in rows])
        true = mpmath.lu_solve(matrix.T * matrix, matrix.T * mpmath.matrix(y.tolist()))
    assert digits(result.theta, [float(v) for v in true]) >= 13


@pytest.mark.parametrize("closeness", [1, 1e-3, 1e-8])
@pytest.mark.parametrize("order", ["C", "F"])
def test_large_tables_keep_their_digits_on_every_route(closeness, order):
    rng = np.random.default_rng(3)
    x, y = rng.normal(size=(40, 1)) + closeness * rng.normal(size=(40, 3)), rng.normal(size=40)
    result = mx.fit(np.tile(x, (6000, 1)).copy(order), np.tile(y, 6000))
    assert digits(result.theta, exact_theta(x, y)) >= 12


@given(seeds, st.sampled_from(["standard", "range", "none"]), st.booleans(), st.sampled_from([3, 30]))
def test_singular_fits_have_the_least_scaled_norm(seed, scaling, intercept, rows):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(2, 1, (rows, 5)), rng.normal(size=rows)
    x[:, 3] = x[:, 1] * 0.3048
    design = scaled_design(x, scaling, intercept=intercept)
    result = fit(x, y, scaling=scaling, intercept=intercept)
    assert result.rank == min(rows, 4 + intercept)
    assert result.theta_scaled == pytest.approx(np.linalg.pinv(design, rcond=1e-12) @ y, abs=1e-9)
    assert result.hypothesis(x) == pytest.approx(design @ result.theta_scaled, abs=1e-9)


@given(seeds, st.sampled_from(["standard", "range", "none"]), st.booleans(), st.sampled_from([3, 30]))
def test_ridge_spares_the_intercept(seed, scaling, intercept, rows):
    rng = np.random.default_rng(seed)
    x, y, ridge = rng.normal(2, 1, (rows, 2)), rng.normal(9, 1, rows), 10 ** rng.uniform(-2, 4)
    design = scaled_design(x, scaling, degree=3, intercept=intercept)
    hessian = design.T @ design + ridge * np.diag([0] * intercept + [1] * 6)
    result = fit(x, y, scaling=scaling, degree=3, intercept=intercept, ridge=ridge)
    assert result.theta_scaled == pytest.approx(np.linalg.solve(hessian, design.T @ y), abs=1e-8)
    assert result.alpha_limit == pytest.approx(2 * rows / np.linalg.eigvalsh(hessian)[-1])


def test_one_quantity_in_two_units_names_just_those_columns():
    rng = np.random.default_rng(4)
    celsius = rng.normal(20, 0.5, 50)
    kelvin = [float(f"{value + 273.15:.15g}") for value in celsius]
    result = fit(np.column_stack([celsius, rng.normal(size=50), kelvin]), rng.normal(size=50))
    assert result.rank == 3
    assert result.notices[0].startswith("“x1”, “x3” are linearly dependent")


@pytest.mark.parametrize("rows", [1000, 50_000])
def test_copies_of_one_value_are_constant(rows):
    x = np.random.default_rng(5).normal(size=rows)
    result = fit(np.column_stack([np.full(rows, 14.62), x]), 3 + 2 * x)
    assert result.theta == pytest.approx([3, 0, 2], abs=1e-12)
    assert result.rank == 2
    assert "“x1” is constant" in result.notices[0]


@pytest.mark.parametrize("scaling", ["standard", "none"])
@pytest.mark.parametrize("x", [np.arange(10) * 1e-15, 1.7e9 + np.arange(10), 1.7e15 + np.arange(10.0)])
def test_tiny_values_and_timestamps_are_not_constant(x, scaling):
    y = np.random.default_rng(6).normal(size=10)
    assert digits(fit(x, y, scaling=scaling).theta, exact_theta(x, y)) >= 14


def test_constant_y_perfect_fit_and_one_row():
    x = np.arange(1.0, 8)
    constant = fit(x, np.full(7, 14.62))
    assert (constant.theta.tolist(), constant.r2, constant.cost) == ([14.62, 0], None, 0)
    perfect = fit(x, 2 * x + 1)
    assert (perfect.theta.tolist(), perfect.r2, perfect.cost) == ([1, 2], 1, 0)
    same = fit(x, x * 0.1, target="x1", features=["x1"])
    assert same.theta.tolist() == [0, 1]
    assert "both a feature and the target" in same.notices[0]
    single = fit([2.0], [5.0])
    assert single.theta == pytest.approx([5, 0])
    assert "only one row" in single.notices[0]


def test_more_powers_than_points_still_passes_through_them():
    rng = np.random.default_rng(7)
    x, y = rng.uniform(1000, 3000, 8), rng.normal(size=8)
    result = fit(x, y, degree=20)
    assert result.rank == 8
    assert result.hypothesis(np.c_[x]) == pytest.approx(y, abs=1e-8)


def test_held_out_rows_take_no_part_in_the_fit():
    rng = np.random.default_rng(8)
    x, y = rng.normal(size=40), rng.normal(size=40)
    result = fit(x, y, holdout=0.25, degree=2)
    held = split(result.solution).held_out
    assert (result.rows, result.held_out_rows) == (30, 10)
    assert digits(result.theta, exact_theta(x[~held], y[~held], degree=2)) >= 14
    assert result.held_out_cost == pytest.approx(
        np.mean((np.polyval(result.theta[::-1], x[held]) - y[held]) ** 2) / 2
    )


def test_the_split_is_unrelated_to_data_made_with_the_same_seed():
    x = np.random.default_rng(0).random(1000)
    assert x[split(solve(scene_of(x, x, holdout=0.3, seed=0))).held_out].mean() == pytest.approx(
        0.5, abs=0.06
    )


@pytest.mark.parametrize("size", [1e200, 1e-200])
def test_extreme_sizes_fit_or_say_why(size):
    x, y = np.array([1.0, 2, 4]), np.array([1.0, 3, 4])
    assert digits(fit(x * size, y).theta, exact_theta(x * size, y)) >= 14
    with pytest.raises(mx.InputError, match="too large"):
        fit(x * size, y, degree=2)

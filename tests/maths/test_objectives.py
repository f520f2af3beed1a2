import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog, minimize

import ml_explorer as mx
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.maths.objectives.landscapes import LANDSCAPES
from ml_explorer.maths.objectives.relief import half_widths, relief_of
from ml_explorer.model.core.scene import Drag, Grip
from ml_explorer.model.core.solution import Effort, solve
from ml_explorer.model.regression.fit import best_fit, objective
from ml_explorer.model.regression.runs import run
from tests.oracles import literal_loss, scaled_design, scene_of, target_for


def noisy_table(seed, rows, features=2):
    rng = np.random.default_rng(seed)
    x = rng.normal(3, 2, (rows, features))
    return x, x.sum(axis=1) + rng.standard_t(2, rows)


def differences(cost, theta):
    return np.array(
        [(cost(theta + nudge) - cost(theta - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(len(theta))]
    )


def least_absolute(design, y):
    """As a linear program, by HiGHS."""
    rows, terms = design.shape
    costs = np.append(np.zeros(terms), np.ones(2 * rows))
    equations = np.hstack([design, np.eye(rows), -np.eye(rows)])
    bounds = [(None, None)] * terms + [(0, None)] * 2 * rows
    return np.abs(design @ linprog(costs, A_eq=equations, b_eq=y, bounds=bounds).x[:terms] - y).mean()


@pytest.mark.parametrize("loss", LOSSES)
@given(seed=st.integers(0, 2**32), ridge=st.sampled_from([0, 4.0]))
def test_each_gradient_equals_finite_differences(loss, seed, ridge):
    x, y = noisy_table(seed, 12)
    surface = objective(solve(scene_of(x, target_for(loss, y), loss=loss, ridge=ridge)))
    theta = np.random.default_rng(seed).normal(3, 2, 3)
    assert surface.gradient(theta) == pytest.approx(differences(surface.cost, theta), abs=1e-6)


@pytest.mark.parametrize("name", LANDSCAPES)
def test_a_landscape_has_the_slopes_and_minima_that_it_claims(name):
    landscape = LANDSCAPES[name]
    ends = []
    for start in landscape.grid(4).reshape(-1, len(landscape.box)):
        assert landscape.gradient(start) == pytest.approx(differences(landscape.cost, start), abs=1e-6)
        ends.append(minimize(landscape.cost, start, method="Nelder-Mead", tol=1e-12))
    assert min(end.fun for end in ends) == pytest.approx(landscape.minimum, abs=1e-10)
    for minimum in landscape.minima:
        assert min(np.abs(end.x - minimum).max() for end in ends) < 1e-6


@given(
    seed=st.integers(0, 2**32),
    rows=st.sampled_from([4, 9, 60]),
    degree=st.integers(1, 3),
    intercept=st.booleans(),
    kind=st.sampled_from(["plain", "whole numbers", "repeated column"]),
    unit=st.sampled_from([1e-9, 1, 1e9]),
)
def test_the_least_absolute_error_agrees_with_a_linear_program(seed, rows, degree, intercept, kind, unit):
    x, y = noisy_table(seed, rows)
    if kind == "whole numbers":  # many ties, and many best lines
        x, y = x.round(), y.round()
    if kind == "repeated column":
        x[:, 1] = 2 * x[:, 0]
    model = {"degree": degree, "intercept": intercept}
    result = mx.fit(x, y * unit, loss="absolute", **model)
    least = least_absolute(scaled_design(x, **model), y)
    assert result.cost / unit == pytest.approx(least, rel=1e-9, abs=1e-11)
    assert np.abs(result.predict(x) / unit - y).mean() == pytest.approx(least, rel=1e-9, abs=1e-11)


@given(seed=st.integers(0, 2**32), delta=st.sampled_from([0.05, 1, 1e3]), ridge=st.sampled_from([0, 3.0]))
def test_the_least_huber_error_agrees_with_a_general_solver(seed, delta, ridge):
    x, y = noisy_table(seed, 25)
    design = scaled_design(x)

    def cost(theta):
        values, slopes = np.array([literal_loss(e, "huber", delta) for e in design @ theta - y]).T
        shrunk = ridge * np.append(0, theta[1:])
        return (values.sum() + shrunk @ theta / 2) / len(y), (slopes @ design + shrunk) / len(y)

    least = minimize(cost, np.zeros(3), jac=True, method="BFGS", tol=1e-13).fun
    result = mx.fit(x, y, loss="huber", delta=delta, ridge=ridge)
    assert result.cost + result.penalty == pytest.approx(least, rel=1e-9)
    assert result.standard_errors is None


@given(seed=st.integers(0, 2**32), ridge=st.sampled_from([0.5, 20.0]))
def test_the_least_absolute_error_with_ridge_agrees_with_its_dual(seed, ridge):
    x, y = noisy_table(seed, 12)
    design = scaled_design(x, intercept=False)
    gram = design @ design.T / ridge
    dual = minimize(
        lambda u: (u @ gram @ u / 2 - u @ y, gram @ u - y),
        np.zeros(12),
        jac=True,
        bounds=[(-1, 1)] * 12,
        options={"ftol": 0, "gtol": 1e-13},
    )
    result = mx.fit(x, y, loss="absolute", ridge=ridge, intercept=False)
    assert result.cost + result.penalty == pytest.approx(-dual.fun / 12, rel=1e-9)


def test_the_default_delta_suits_the_units_and_ignores_an_outlier():
    x, y = noisy_table(0, 200, 1)
    delta = mx.fit(x, y, loss="huber").loss_options["delta"]
    y[0] = 1e9
    assert mx.fit(x, 1000 * y, loss="huber").loss_options["delta"] == pytest.approx(1000 * delta, rel=0.1)


@pytest.mark.parametrize("loss", ["absolute", "huber"])
@pytest.mark.parametrize("scaling", ["standard", "none"])
def test_contours_lie_at_their_heights(loss, scaling):
    surface = objective(solve(scene_of(*noisy_table(1, 40, 1), loss=loss, scaling=scaling)))
    relief = relief_of(surface, [0, 1], half_widths(surface, [0, 1], np.zeros(2)), 1_000_000)
    rises = float(surface.excess(np.zeros(2))) * np.array([0.02, 0.3, 1.0])
    points = relief.contours(rises)
    assert surface.excess(points) / rises[:, None] == pytest.approx(1, abs=0.03)  # a corner may be cut
    assert relief.rise_at(points) / rises[:, None] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("loss", ["absolute", "huber"])
def test_a_drag_on_a_large_table_is_an_estimate_and_the_release_is_exact(loss):
    x, y = noisy_table(2, 20_000, 1)
    scene = scene_of(x, y, loss=loss, iterations=20)
    held = scene.but(drag=Drag(Grip(np.arange(5000)), (("y", 6.0),)))
    frame = solve(held, [run], effort=Effort.FRAME)
    y[:5000] += 6
    exact = mx.fit(x, y, loss=loss, delta=objective(frame).options.get("delta"))
    assert frame.rough
    assert objective(frame).step_cells <= 2 * 1000
    assert best_fit(frame).theta == pytest.approx(exact.theta, abs=0.25)
    released = solve(held.dropped().but(model=exact.solution.scene.model), [run], frame)
    assert not released.provisional
    assert best_fit(released).theta == pytest.approx(exact.theta, rel=1e-9)


def test_delta_is_chosen_for_a_singular_model_under_ridge():
    x, y = np.zeros((5, 2)), np.array([1.0, -2, 3, 4, -5])
    ridged = mx.fit(x, y, loss="huber", intercept=False, ridge=1)
    assert ridged.loss_options == {"delta": pytest.approx(2 * np.median(np.abs(y)))}

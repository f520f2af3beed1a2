import json
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ml_explorer as mx


def assert_agrees_with_svd(result, x, standardize):
    centred = x - x[0]
    centred -= centred.mean(axis=0)
    centred /= centred.std(axis=0) if standardize else 1
    _, values, right = np.linalg.svd(centred, full_matrices=False)
    count = len(result.eigenvalues)
    signs = np.sign((right[:count] * result.components).sum(axis=1))[:, None]
    assert result.eigenvalues == pytest.approx(values[:count] ** 2 / len(x), rel=1e-9)
    assert np.abs(result.components - signs * right[:count]).max() < 1e-9
    assert np.abs(result.scores - centred @ result.components.T).max() < 1e-9 * values[0]


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize(
    ("rows", "columns", "offset"),
    [(40, 5, 0), (40, 5, 1e9), (30_000, 6, 0), (30_000, 20, 9), (30_000, 20, 1e9)],
)
def test_agrees_with_an_independent_svd(rows, columns, offset, standardize):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, columns)) @ rng.normal(size=(columns, columns)) + offset
    assert_agrees_with_svd(mx.pca(x, standardize=standardize), x, standardize)


@pytest.mark.parametrize("count", [2, 30])
def test_leading_components_of_a_nearly_singular_table(count):
    rng = np.random.default_rng(3)
    x = rng.normal(size=(20_000, 30)) * np.geomspace(1, 1e-5, 30) @ np.linalg.qr(rng.normal(size=(30, 30)))[0]
    assert_agrees_with_svd(mx.pca(x, components=count, standardize=False), x, False)


def test_many_columns_build_no_square_matrix():
    x = np.random.default_rng(1).normal(size=(50, 20_000))
    tracemalloc.start()
    result = mx.pca(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * x.nbytes
    assert len(result.eigenvalues) == 49
    assert_agrees_with_svd(result, x, True)


@pytest.mark.parametrize(("key", "standardize"), [("standardised", True), ("centred_only", False)])
def test_the_course_figures(reference, key, standardize):
    expected = json.loads((reference / "course" / "expected.json").read_text())["ex7data1"][key]
    result = mx.pca(reference / "course" / "ex7data1.csv", standardize=standardize)
    assert result.eigenvalues == pytest.approx(expected["eigenvalues"], rel=1e-9)
    assert result.explained_ratio == pytest.approx(expected["explained_ratio"], rel=1e-9)
    assert result.components[0] == pytest.approx(np.abs(expected["pc1"]), rel=1e-9)


@given(st.integers(0, 2**32), st.integers(2, 12), st.integers(1, 8), st.integers(1, 8), st.booleans())
def test_properties(seed, rows, columns, kept, standardize):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, columns)) @ rng.normal(size=(columns, columns))
    whole, some = (mx.pca(x, standardize=standardize, components=k) for k in (None, kept))
    count, size = len(whole.eigenvalues), whole.eigenvalues[0]
    assert len(some.eigenvalues) == min(kept, count) == min(kept, rows - 1, columns)
    assert whole.components @ whole.components.T == pytest.approx(np.eye(count), abs=1e-12)
    assert (np.diff(np.append(whole.eigenvalues, 0)) <= 0).all()
    assert whole.scores.T @ whole.scores / rows == pytest.approx(np.diag(whole.eigenvalues), abs=1e-11 * size)
    error = (((some.reconstruct() - x) / some.scale) ** 2).sum() / rows
    assert error == pytest.approx(whole.eigenvalues[kept:].sum(), abs=1e-11 * size)
    shuffled = mx.pca(rng.permutation(x), standardize=standardize)
    assert shuffled.components[0] == pytest.approx(whole.components[0], abs=1e-8)


def test_constant_columns_gaps_and_a_full_variance_target():
    rng = np.random.default_rng(2)
    a, b = rng.normal(size=(2, 1000))
    a[5] = np.nan
    result = mx.pca({"a": a, "flat": np.full(1000, 14.62), "b": b, "twice b": 2 * b}, variance=1)
    assert (result.columns, result.rows, result.dropped_rows) == (["a", "b", "twice b"], 999, 1)
    assert result.eigenvalues.sum() == pytest.approx(3)
    assert result.scores.shape == (999, 2)
    assert any("“flat”" in notice for notice in result.notices)


def wide_table(rng, rows, columns, strengths, noise):
    """Its centred singular values are `strengths`, but for the noise."""
    left = rng.normal(size=(rows, len(strengths)))
    left = np.linalg.qr(left - left.mean(axis=0))[0]
    right = np.linalg.qr(rng.normal(size=(columns, len(strengths))))[0]
    return left * strengths @ right.T + noise * rng.normal(size=(rows, columns))


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize(
    ("rows", "columns", "count", "strengths", "noise", "offset", "unit", "order"),
    [
        (300, 200, 2, [9, 5, 2], 0.01, 1e6, 1, "C"),
        (300, 200, 2, [9, 5, 2], 0.1, 2.5, 1, "F"),  # as far from 0 as a table that is not copied may lie
        (170, 600, 2, [9, 5, 2], 0.1, 2.5, 1, "C"),
        (170, 600, 2, [9, 5, 2], 0.01, 0, 1e-120, "F"),
        (170, 600, 2, [9, 5, 2], 0.01, 0, 1e90, "C"),
        (260, 250, 3, [0], 1, 3, 1, "C"),  # no value stands out
        (200, 300, 2, [1500], 1, 0, 1, "C"),  # one dwarfs the rest
        (200, 180, 2, [1, 1e-4, 1e-5], 0, 0, 1, "C"),  # too small for Σ to hold
        (200, 180, 2, [2, 1], 0, 0, 1, "C"),  # there are no others
        (1500, 160, 2, [9, 5, 2], 0.01, 0, 1, "C"),
        (40, 400, 10, [9, 5, 2], 0.1, 0, 1, "C"),
    ],
)
def test_leading_components_of_wide_tables(
    rows, columns, count, strengths, noise, offset, unit, order, standardize
):
    x = wide_table(np.random.default_rng(rows), rows, columns, strengths, noise) * unit + offset
    result = mx.pca(np.array(x, order=order), components=count, standardize=standardize)
    assert len(result.eigenvalues) == count
    assert_agrees_with_svd(result, x, standardize)
    total = columns if standardize else (x - x[0]).var(axis=0).sum()
    assert result.explained_ratio == pytest.approx(result.eigenvalues / total, rel=1e-11)


@pytest.mark.parametrize("shape", [(700, 1000), (1000, 700)])
def test_two_components_of_a_wide_table_take_no_copy_of_it(shape):
    x = wide_table(np.random.default_rng(6), *shape, [900, 500, 200], 0.5) + 3
    tracemalloc.start()
    result = mx.pca(x, components=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 2
    assert_agrees_with_svd(result, x, True)


def test_equal_leading_eigenvalues_are_both_found():
    x = wide_table(np.random.default_rng(4), 200, 300, [10, 10, 9, 1, 0.5], 0)
    result = mx.pca(x, components=2, standardize=False)
    assert result.eigenvalues == pytest.approx([0.5, 0.5], rel=1e-12)
    assert result.components @ result.components.T == pytest.approx(np.eye(2), abs=1e-12)


def test_a_wide_table_with_gaps_and_constant_columns():
    x = wide_table(np.random.default_rng(5), 180, 250, [9, 5, 2], 0.01)
    x[:, [3, 100]] = 14.62, 0
    x[7, 20] = np.nan
    result = mx.pca(x, components=2)
    assert (result.rows, len(result.columns)) == (179, 248)
    assert_agrees_with_svd(result, np.delete(np.delete(x, 7, axis=0), [3, 100], axis=1), True)


def test_a_wide_table_of_rank_one_has_a_second_component_without_variance():
    x = np.outer(np.arange(170.0), np.arange(1.0, 201))
    result = mx.pca(x, components=2)
    assert result.explained_ratio == pytest.approx([1, 0], abs=1e-12)
    assert result.components @ result.components.T == pytest.approx(np.eye(2), abs=1e-12)


def test_two_components_of_a_wide_table_take_no_large_decomposition(monkeypatch):
    sides = []
    for name in ("svd", "eigh", "qr"):
        real = getattr(np.linalg, name)
        monkeypatch.setattr(
            np.linalg, name, lambda a, real=real, **how: sides.append(min(a.shape)) or real(a, **how)
        )
    mx.pca(wide_table(np.random.default_rng(6), 300, 400, [100], 1), components=2)
    assert 0 < max(sides) <= 40

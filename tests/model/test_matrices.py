from fractions import Fraction
from itertools import combinations, permutations
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml_explorer.common.text import InputError
from ml_explorer.files.scene_file import open_scene, save_scene
from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.matrices.edits import reshape, set_entries
from ml_explorer.model.matrices.snapping import snapped
from ml_explorer.model.matrices.spelling import lit_entry
from ml_explorer.model.matrices.working import determinant, plane_map, working
from ml_explorer.model.settings.matrices import Matrices
from ml_explorer.model.settings.regression import Model

SCENE = demo_scene()
SIDES = st.integers(1, 5)
WIDE = [[1, 2, 3], [4, 5, 6]]


def solved(operation, **settings):
    return solve(SCENE.but(matrices=Matrices().patched({"operation": operation, **settings})))


def result(operation, **settings):
    return np.array(working(solved(operation, **settings)).equations[0].result.cells)


def tenths(data, rows, columns):
    """Whole numbers of tenths, so that numpy's integer arithmetic is an exact oracle."""
    row = st.lists(st.integers(-30, 30), min_size=columns, max_size=columns)
    return np.array(data.draw(st.lists(row, min_size=rows, max_size=rows)))


@given(st.data(), SIDES, SIDES, SIDES, SIDES)
def test_operations_agree_with_integer_arithmetic(data, m, n, p, q):
    a, alike, b, c, v = (tenths(data, *shape) for shape in ((m, n), (m, n), (n, p), (p, q), (n, 1)))
    typed = {
        "a": (a / 10).tolist(),
        "b": (b / 10).tolist(),
        "c": (c / 10).tolist(),
        "v": (v[:, 0] / 10).tolist(),
    }
    assert np.array_equal(10 * result("sum", a=typed["a"], b=(alike / 10).tolist()), a + alike)
    assert np.array_equal(100 * result("scalar", k=-0.3, **typed), -3 * a)
    assert np.array_equal(100 * result("vector", **typed), a @ v)
    assert np.array_equal(100 * result("product", **typed), a @ b)
    assert np.array_equal(10 * result("transpose", **typed), a.T)
    for operation, scale, expected in (("associate", 1000, a @ b @ c), ("identity", 10, a)):
        worked = working(solved(operation, **typed))
        assert worked.equal
        assert all(np.array_equal(scale * np.array(side.cells), expected) for side in worked.compared)


@given(st.data(), SIDES)
def test_the_inverse_exists_exactly_when_the_sum_over_permutations_is_not_zero(data, n):
    a = tenths(data, n, n)
    expected = sum(
        (-1) ** sum(x > y for x, y in combinations(order, 2))
        * prod(int(a[i, j]) for i, j in enumerate(order))
        for order in permutations(range(n))
    )
    solution = solved("inverse", a=(a / 10).tolist())
    assert determinant(solution) == Fraction(expected, 10**n)
    found = working(solution).equations[0].result.cells
    assert bool(found) == bool(expected)
    if found:
        assert np.array_equal(np.array(found) @ a.astype(object), 10 * np.eye(n))


def test_the_inverse_of_hilberts_matrix_is_the_published_one():
    hilbert = [[f"1/{i + j + 1}" for j in range(5)] for i in range(5)]
    assert determinant(solved("inverse", a=hilbert)) == Fraction(1, 266_716_800_000)
    found = result("inverse", a=hilbert)
    assert found[0].tolist() == [25, -300, 1050, -1400, 630]
    assert found.diagonal().tolist() == [25, 4800, 79380, 179200, 44100]


def test_fractions_stay_fractions_through_the_working_and_a_file(tmp_path):
    solution = solved("vector", a=[["1/3", "-1/6"], [0.25, "1/2"]], v=[3, 3])
    assert lit_entry(solution).text == "(Av)₁ = (1/3)·3 + (−1/6)·3 = 1/2"
    assert "singular" in str(working(solved("inverse", a=[["1/3", 1], [1, 3]])).problem)
    save_scene(solution.scene, tmp_path / "saved.mlscene")
    assert open_scene(tmp_path / "saved.mlscene").matrices.a == (("1/3", "-1/6"), (0.25, "1/2"))


def test_a_rounded_result_is_not_called_equal():
    assert lit_entry(solved("inverse", a=[[30001]])).text.endswith("≈ 3.3332×10⁻⁵")
    assert lit_entry(solved("inverse", a=[[40000]])).text.endswith("= 2.5×10⁻⁵")


def test_singularity_is_decided_on_the_typed_decimals():
    for a in ([[0.1, 0.2], [0.3, 0.6]], [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]]):
        assert "singular" in str(working(solved("inverse", a=a)).problem)
    assert working(solved("inverse", a=[[0.1, 0.2], [0.3, 0.600000000000001]])).equal


@pytest.mark.parametrize(
    ("b", "equal", "words"),
    [
        ([[0, 1], [1, 0]], False, "AB ≠ BA"),
        ([[7, 10], [15, 22]], True, "AB = BA"),
        (WIDE, None, "BA is undefined"),
    ],
)
def test_the_two_orders_are_compared(b, equal, words):
    worked = working(solved("commute", a=[[1, 2], [3, 4]], b=b))
    assert worked.equal is equal
    assert words in str(worked.verdict)


@pytest.mark.parametrize(
    ("operation", "words"),
    [
        ("sum", "2×3 and 2×2"),
        ("vector", "a row of A has length 3, but a column of v has length 2"),
        ("associate", "AB is undefined"),
        ("inverse", "only a square matrix"),
    ],
)
def test_what_is_undefined_says_why(operation, words):
    solution = solved(operation, a=WIDE)
    assert words in str(working(solution).problem)
    assert (lit_entry(solution) is None) == (operation != "associate")  # BC is still defined
    assert "maps ℝ³ to ℝ²" in str(solution.problem([plane_map]))


@pytest.mark.parametrize(
    ("operation", "lit", "text"),
    [
        ("product", (1, 0), "(AB)₂₁ = 3·5 + 4·(−7) = −13"),
        ("sum", (9, 9), "(A + B)₂₂ = 4 + 8 = 12"),
        ("scalar", (0, 1), "(kA)₁₂ = 1.5·2 = 3"),
        ("transpose", (0, 1), "(Aᵀ)₁₂ = A₂₁ = 3"),
        ("inverse", (1, 0), "(A⁻¹)₂₁ = (−3) ÷ (−2) = 1.5"),
        ("shape", (1, 0), "A₂₁ = 3"),
    ],
)
def test_an_entry_is_spelled_out(operation, lit, text):
    assert lit_entry(solved(operation, a=[[1, 2], [3, 4]], b=[[5, 6], [-7, 8]], lit=lit)).text == text


@pytest.mark.parametrize("degree", [1, 3])
def test_predictions_are_the_first_complete_rows_times_the_best_fit(degree):
    x, z, y = np.random.default_rng(0).normal(size=(3, 30))
    x[1] = np.nan
    data = Dataset((Column.of("x", x), Column.of("z", z), Column.of("y", y)))
    solution = solve(Scene(data, Model("y", ("x", "z"), degree), matrices=Matrices(operation="predict")))
    x, z, y = (np.delete(values, 1) for values in (x, z, y))
    design = np.column_stack([x**0, *(values**k for values in (x, z) for k in range(1, degree + 1))])
    theta = np.linalg.lstsq(design, y)[0][:, None]
    worked = working(solution)
    shown = (*worked.equations[0].operands, worked.equations[0].result)
    for matrix, expected in zip(shown, (design, theta, design @ theta), strict=True):
        assert matrix.shape == expected.shape
        np.testing.assert_allclose(np.array(matrix.cells, float), expected[:4, :4])
    assert worked.rows == (0, 2, 3, 4)
    assert ("…" in lit_entry(solution).text) == (degree == 3)


@pytest.mark.parametrize(
    "bad",
    [
        {"a": []},
        {"a": [[]]},
        {"b": [[1, 2], [3]]},
        {"c": [[1] * 6]},
        {"k": "1/0"},
        {"k": "third"},
        {"k": "1/3e999999999"},
        {"v": ["1/9999999"]},
        {"v": ["9999999/2"]},
        {"v": []},
        {"k": float("nan")},
        {"a": [[1e7]]},
        {"a": [[1e-300]]},
        {"lit": [-1, 0]},
        {"operation": "divide"},
    ],
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(InputError):
        Matrices().patched(bad)


def test_edits_stay_in_bounds_and_survive_a_file(tmp_path):
    scene = set_entries(reshape(SCENE, "a", 3, 3), "a", {(0, 0): 1e9, (0, 1): 1e-9})
    assert scene.matrices.a == ((1e6, 0, 0), (1, 1, 0), (0, 0, 1))
    save_scene(scene, tmp_path / "saved.mlscene")
    assert open_scene(tmp_path / "saved.mlscene").matrices == scene.matrices


def test_tips_snap_to_halves_and_exactly_onto_the_other_column():
    assert snapped((1.03, 0.72), 0.05) == (1, 0.7)
    x, y = snapped((0.31, 0.89), 0.05, other=(0.1, 0.3))
    assert (x, y) == (0.3, 0.9)
    assert snapped((0.24, 0.71), 0.05, other=("1/3", 1)) == ("71/300", 0.71)
    assert determinant(solved("inverse", a=[[x, 0.1], [y, 0.3]])) == 0

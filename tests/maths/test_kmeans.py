from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans

from ml_explorer.maths.kmeans import empty_cells, lloyd, region, seeded_rows


def literal(points, centres):
    """Each step's labels, centres and cost, in the arithmetic of its arguments."""

    def distance(point, centre):
        return sum((a - b) ** 2 for a, b in zip(point, centre, strict=True))

    def note():
        cost = sum(distance(p, centres[k]) for p, k in zip(points, labels, strict=True)) / len(points)
        steps.append((list(labels), list(centres), cost))

    steps, labels, clusters = [], None, range(len(centres))
    while True:
        before, labels = labels, [min(clusters, key=lambda k: distance(p, centres[k])) for p in points]
        note()
        if labels == before:
            return steps
        for k in clusters:
            far = [
                distance(p, centres[j]) * (labels.count(j) > 1) for p, j in zip(points, labels, strict=True)
            ]
            if k not in labels and max(far) > 0:
                labels[far.index(max(far))] = k
        for k in set(labels):
            members = [p for p, j in zip(points, labels, strict=True) if j == k]
            centres[k] = [sum(column) / len(members) for column in zip(*members, strict=True)]
        note()


def check_against_the_loop(points, start, exact=float):
    run = lloyd(np.array(points, float).T.copy(), np.array(start, float))
    steps = literal(*([[exact(v) for v in row] for row in rows] for rows in (points, start)))
    assert run.last_step == len(steps)
    for step, (labels, centres, cost) in enumerate(steps, 1):
        assert run.labels_at(step).tolist() == labels
        np.testing.assert_allclose(run.centres_at(step), np.array(centres, float), rtol=1e-12, atol=1e-12)
        assert run.costs[step] == pytest.approx(float(cost), rel=1e-9, abs=1e-20)
    assert (np.diff(run.costs) <= 0).all()
    return run


def grid_rows(most):
    return st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), min_size=1, max_size=most)


@given(grid_rows(14), grid_rows(5))
def test_ties_duplicates_and_empty_clusters_follow_exact_arithmetic(points, start):
    check_against_the_loop(points, start, Fraction)


@pytest.mark.parametrize("seed", range(4))
def test_every_step_equals_the_literal_loop(seed):
    points = np.random.default_rng(seed).normal(size=(90, 1 + seed))
    assert check_against_the_loop(points.tolist(), points[:4].tolist()).iterations > 2


def test_tight_clumps_far_apart_keep_their_digits():
    points = np.random.default_rng(0).normal(size=(40, 2)) + np.repeat([[-1e8, 0], [1e8, 0]], 20, axis=0)
    run = lloyd(points.T.copy(), points[[0, 1, 20, 21]])
    labels, _centres, cost = literal(points.tolist(), points[[0, 1, 20, 21]].tolist())[-1]
    assert (run.labels.tolist(), run.cost) == (labels, pytest.approx(cost))


@pytest.mark.parametrize(("rows", "columns", "clusters"), [(300, 2, 3), (30_000, 3, 5), (1500, 40, 12)])
@pytest.mark.parametrize("one_is_empty", [False, True])
def test_it_equals_scikit_learn_from_the_same_start(rows, columns, clusters, one_is_empty):
    chance = np.random.default_rng(rows)
    points = chance.normal(size=(rows, columns)) + 2 * chance.integers(2, size=(rows, columns))
    start = points[:clusters].copy()
    start[-1] += 100 * one_is_empty
    cells = empty_cells(columns, rows)
    cells[:] = points.T
    run = lloyd(cells, start)
    theirs = KMeans(clusters, init=start, n_init=1, tol=0, max_iter=1000).fit(points)
    assert (run.iterations, run.refills) == (theirs.n_iter_, one_is_empty)
    assert (run.labels == theirs.labels_).all()
    np.testing.assert_allclose(run.centres[-1], theirs.cluster_centers_, atol=1e-11)
    assert run.cost == pytest.approx(theirs.inertia_ / rows, rel=1e-11)


@given(grid_rows(12), st.integers(1, 8), st.integers(0, 99), st.booleans())
def test_a_seeded_start_has_only_different_rows(points, count, seed, spread_out):
    cells = np.array(points).T * 0.1 + 0.3
    rows = seeded_rows(cells, count, seed, spread_out)
    assert len({points[row] for row in rows}) == len(rows) == min(count, len(set(points)))
    assert (rows == seeded_rows(cells, count, seed, spread_out)).all()


def test_kmeans_plus_plus_finds_a_lone_far_row_that_chance_misses():
    cells = np.append(np.random.default_rng(0).normal(size=200), 1e4)[None]
    assert all(200 in seeded_rows(cells, 2, seed) for seed in range(20))
    assert sum(200 in seeded_rows(cells, 2, seed, spread_out=False) for seed in range(20)) < 3


@given(grid_rows(6))
def test_regions_share_out_the_view_by_the_nearest_centre(centres):
    centres, view = np.array(centres, float), np.array([[-5.0, -5], [5, -5], [5, 5], [-5, 5]])
    area = 0
    for cluster in range(len(centres)):
        corners = region(centres, cluster, view)
        distances = np.linalg.norm(corners[:, None] - centres, axis=2)
        assert (distances[:, cluster] <= distances.min(axis=1) + 1e-9).all()
        x, y = corners.T
        area += (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2
    assert area == pytest.approx(100)

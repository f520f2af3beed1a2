"""`fit` and `pca` from Python, against scikit-learn and the plain loop."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler

import ml_explorer as mx
from tests.benchmarks.measuring import about, median_ms, once, rng, table


def _compare(report, rows, features, order, mixed=False):
    cells = table(about(rows), features, order)
    if mixed:
        cells[:, :-1] = rng.normal(size=(len(cells), features)) @ rng.normal(size=(features, features))
    x, y, large = np.array(cells[:, :-1], order=order), cells[:, -1].copy(), rows >= 100_000
    shape = f"{rows:,} × {features}, {order} order" + ", nearly collinear" * mixed
    np.testing.assert_allclose(mx.fit(x, y).theta[1:], LinearRegression().fit(x, y).coef_, rtol=1e-5)
    theirs = median_ms(lambda: LinearRegression().fit(x, y))
    report.faster(
        f"`fit`, {shape}", median_ms(lambda: mx.fit(x, y)), "`LinearRegression`", theirs, 3 if large else 2
    )
    theirs = median_ms(lambda: PCA(2).fit_transform(StandardScaler().fit_transform(x)))
    report.faster(
        f"`pca`, {shape}",
        median_ms(lambda: mx.pca(x, components=2).scores),
        "`StandardScaler` + `PCA`",
        theirs,
        2,
    )


def solvers(report):
    report.section("Python")
    for rows, features, orders in (
        (100, 3, "C"),
        (10_000, 10, "C"),
        (1_000_000, 10, "CF"),
        (100_000, 100, "CF"),
    ):
        for order in orders:
            _compare(report, rows, features, order)
    _compare(report, 100_000, 100, "C", mixed=True)
    x, y = table(about(1_000_000), 1).T

    def loop():
        design, theta = np.column_stack([np.ones(len(x)), (x - x.mean()) / x.std(ddof=1)]), np.zeros(2)
        for _ in range(1500):
            theta -= 0.01 / len(y) * (design.T @ (design @ theta - y))

    ours = median_ms(lambda: mx.fit(x, y, method="descent", alpha=0.01, iterations=1500))
    report.faster("1,500 steps of descent, 1,000,000 rows", ours, "the numpy loop", once(loop), 100)

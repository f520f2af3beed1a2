"""`fit` and `pca` from Python, against scikit-learn and the plain loop."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, LogisticRegression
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


def _logistic(report, units):
    """Against the quicker of scikit-learn's solvers, each at the loosest tolerance that gives 8 digits."""
    cells = table(about(1_000_000), 10, "C")
    x, score = np.ascontiguousarray(cells[:, :-1]), cells[:, -1] / cells[:, -1].std()
    y = (2 * score + rng.logistic(size=len(x)) > 0.3).astype(float)
    if not units:
        x = StandardScaler().fit_transform(x)
    exact, times = mx.fit(x, y, loss="logistic").theta[1:], {}
    for solver in ("newton-cholesky",) if units else ("newton-cholesky", "lbfgs"):  # unscaled, L-BFGS crawls
        for tolerance in 10.0 ** -np.arange(5, 13):
            model = LogisticRegression(C=np.inf, solver=solver, tol=tolerance, max_iter=300)
            if np.allclose(model.fit(x, y).coef_[0], exact, rtol=1e-8, atol=0):
                times[solver] = median_ms(lambda model=model: model.fit(x, y), repeats=3)
                break
    quickest = min(times, key=times.get)
    report.faster(
        "logistic `fit`, 1,000,000 × 10" + ("" if units else ", standardised"),
        median_ms(lambda: mx.fit(x, y, loss="logistic").standard_errors),
        f"`LogisticRegression`, {quickest}",
        times[quickest],
        3,
    )


def solvers(report):
    report.section("Python")
    for units in (True, False):
        _logistic(report, units)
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

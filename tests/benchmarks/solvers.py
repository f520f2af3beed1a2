"""`fit` and `pca` from Python, against scikit-learn and the plain loop."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import polars
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.preprocessing import StandardScaler

import ml_explorer as mx
from tests.benchmarks.measuring import about, median_ms, once, rng, table, turn_about, wide_table


def their_scores(x, solver="auto", count=2):
    return PCA(count, svd_solver=solver).fit_transform(StandardScaler().fit_transform(x))


def _compare(report, rows, features, order, least_for_fit, least_for_pca, mixed=False):
    cells = table(about(rows), features, order)
    if mixed:
        cells[:, :-1] = rng.normal(size=(len(cells), features)) @ rng.normal(size=(features, features))
    x, y = np.array(cells[:, :-1], order=order), cells[:, -1].copy()
    shape = f"{rows:,} × {features}, {order} order" + ", nearly collinear" * mixed
    np.testing.assert_allclose(mx.fit(x, y).theta[1:], LinearRegression().fit(x, y).coef_, rtol=1e-5)
    ours, theirs = turn_about(lambda: mx.fit(x, y).theta, lambda: LinearRegression().fit(x, y))
    report.faster(f"`fit`, {shape}", ours, "`LinearRegression`", theirs, least_for_fit)
    ours, theirs = turn_about(lambda: mx.pca(x, components=2).scores, lambda: their_scores(x))
    report.faster(f"`pca`, {shape}", ours, "`StandardScaler` + `PCA`", theirs, least_for_pca)


def _many_features(report, rows, features):
    cells = table(about(rows), about(features), "C")
    x, y = cells[:, :-1].copy(), cells[:, -1].copy()
    ours, theirs = turn_about(lambda: mx.fit(x, y).theta, lambda: LinearRegression().fit(x, y))
    report.faster(f"`fit`, {rows:,} × {features:,}", ours, "`LinearRegression`", theirs, 2)
    ours, theirs = turn_about(lambda: mx.pca(x).scores, lambda: their_scores(x, count=None))
    report.faster(f"all components, {rows:,} × {features:,}", ours, "`StandardScaler` + `PCA`", theirs, 2)


def _agree(scores, others):
    """To 9 digits, whatever their signs."""
    signs = np.sign((scores * others).sum(axis=0))
    return np.abs(scores - signs * others).max() < 1e-9 * np.abs(scores).max()


def _wide(report, x, shape):
    """Against scikit-learn's default, whatever its digits, and its quickest solver that gives 9."""
    scores = mx.pca(x, components=2).scores
    solvers = ["auto", "arpack", *["covariance_eigh"] * (x.shape[1] < 1000)]
    exact = [solver for solver in solvers if _agree(scores, their_scores(x, solver))]
    assert "arpack" in exact
    ours, *theirs = turn_about(
        lambda: mx.pca(x, components=2).scores, *(partial(their_scores, x, solver) for solver in solvers)
    )
    times = dict(zip(solvers, theirs, strict=True))
    for solver in dict.fromkeys(["auto", min(exact, key=times.get)]):
        peer = f"`StandardScaler` + `PCA`, {solver}" + ", short of 9 digits" * (solver not in exact)
        report.faster(f"two components, {shape}", ours, peer, times[solver], 2 if solver in exact else None)


def _wide_command(report, rows, columns):
    """Whole processes, each reading the same CSV."""
    script = (
        "import sys, pandas; from sklearn.decomposition import PCA; from sklearn.preprocessing import scale;"
        "print(PCA(2).fit(scale(pandas.read_csv(sys.argv[1]))).components_.tolist())"
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "wide.csv"
        polars.DataFrame(wide_table(about(rows), about(columns))).write_csv(path, float_precision=6)
        commands = (["-m", "ml_explorer", "pca", path, "--components", "2", "--json"], ["-c", script, path])
        ours, theirs = turn_about(
            *(
                partial(subprocess.run, [sys.executable, *each], capture_output=True, check=True)
                for each in commands
            )
        )
    report.faster(
        f"the command `pca`, two components, {rows:,} × {columns:,}", ours, "pandas + `PCA`", theirs, 2
    )


def _logistic(report, units):
    """Against the quicker of scikit-learn's solvers, each at the loosest tolerance that gives 8 digits."""
    cells = table(about(1_000_000), 10, "C")
    x, score = np.ascontiguousarray(cells[:, :-1]), cells[:, -1] / cells[:, -1].std()
    y = (2 * score + rng.logistic(size=len(x)) > 0.3).astype(float)
    if not units:
        x = StandardScaler().fit_transform(x)
    exact, models = mx.fit(x, y, loss="logistic").theta[1:], []
    for solver in ("newton-cholesky",) if units else ("newton-cholesky", "lbfgs"):  # unscaled, L-BFGS crawls
        for tolerance in 10.0 ** -np.arange(5, 13):
            model = LogisticRegression(C=np.inf, solver=solver, tol=tolerance, max_iter=300)
            if np.allclose(model.fit(x, y).coef_[0], exact, rtol=1e-8, atol=0):
                models.append(model)
                break
    ours, *theirs = turn_about(
        lambda: mx.fit(x, y, loss="logistic").standard_errors,
        *(partial(model.fit, x, y) for model in models),
        seconds=3,
    )
    report.faster(
        "logistic `fit`, 1,000,000 × 10" + ("" if units else ", standardised"),
        ours,
        f"`LogisticRegression`, {models[np.argmin(theirs)].solver}",
        min(theirs),
        3,
    )


def solvers(report):
    report.section("Python")
    for rows, columns in ((2000, 784), (2500, 2000), (500, 5000)):
        _wide(report, wide_table(about(rows), about(columns)), f"{rows:,} × {columns:,}")
    for rows, columns in ((2000, 784), (500, 5000)):
        _wide(
            report, table(about(rows), about(columns), "C"), f"{rows:,} × {columns:,}, the second mere noise"
        )
    _wide_command(report, *rng.choice([(2000, 784), (500, 5000)]).tolist())
    for units in (True, False):
        _logistic(report, units)
    for rows, features, orders, least_for_fit, least_for_pca in (
        (100, 3, "C", 1.5, 2),
        (10_000, 10, "C", 1.5, 2),
        (700_000, int(rng.integers(12, 15)), "CF", 5, 4),
        (1_000_000, 10, "CF", 3, 2),
        (100_000, 100, "CF", 3, 2),
    ):
        for order in orders:
            _compare(report, rows, features, order, least_for_fit, least_for_pca)
    _compare(report, 100_000, 100, "C", 3, 2, mixed=True)
    for rows, features in ((20_000, 300), (3000, 800), (200, 2000)):
        _many_features(report, rows, features)
    x, y = table(about(1_000_000), 1).T

    def loop():
        design, theta = np.column_stack([np.ones(len(x)), (x - x.mean()) / x.std(ddof=1)]), np.zeros(2)
        for _ in range(1500):
            theta -= 0.01 / len(y) * (design.T @ (design @ theta - y))

    ours = median_ms(lambda: mx.fit(x, y, method="descent", alpha=0.01, iterations=1500))
    report.faster("1,500 steps of descent, 1,000,000 rows", ours, "the numpy loop", once(loop), 100)

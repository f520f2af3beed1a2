"""k-means: against scikit-learn from Python, and its drag frames against the plain one."""

from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler

import ml_explorer as mx
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.topics import TOPICS
from tests.benchmarks.measuring import about, rng, turn_about
from tests.benchmarks.window import PLAIN, drag_frame, plain


def blobs(rows, columns, clusters):
    """Clumps that touch, so that a run takes some iterations."""
    middles = rng.normal(size=(clusters, columns)) * 5 / columns**0.5
    return middles[rng.integers(clusters, size=rows)] + rng.normal(size=(rows, columns))


def _compare(report, rows, columns, clusters):
    cells = blobs(about(rows), columns, clusters)
    start = cells[:clusters]

    def theirs():
        scaler = StandardScaler().fit(cells)
        model = KMeans(clusters, init=scaler.transform(start), n_init=1, tol=0, max_iter=1000)
        return model.fit(scaler.transform(cells))

    ours = mx.cluster(cells, start=start)
    assert (ours.labels == theirs().labels_).all()
    work = f"`cluster`, {rows:,} × {columns}, K = {clusters}, {ours.iterations} iterations from one start"
    ours_ms, theirs_ms = turn_about(lambda: mx.cluster(cells, start=start), theirs)
    report.faster(work, ours_ms, "`StandardScaler` + `KMeans`", theirs_ms, 1)


def _scene(rows):
    scene = new_scene(mx.load(blobs(rows, 2, 3)))
    return scene.but(view={"workspace": "clustering", "panels": TOPICS["clustering"].first_panels(scene)})


def kmeans(report):
    report.section("k-means")
    for shape in ((1000, 2, 3), (100_000, 50, 10), (1_000_000, 2, 5), (1_000_000, 10, 8)):
        _compare(report, *shape)
    for rows, most in ((100, 2), (1000, 2), (1_000_000, 3)):
        for held, landmark in (("a point", "point"), ("a starting centre", "start-1")):
            ours = drag_frame(_scene(rows), panel="clusters", landmark=landmark)
            report.within(f"dragging {held}, {rows:,} rows", ours, PLAIN, plain(), most)

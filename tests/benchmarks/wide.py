"""Wide tables and heavy models in the window."""

import ml_explorer as mx
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.history import History
from tests.benchmarks.measuring import about, turn_about, wide_table
from tests.benchmarks.solvers import their_scores
from tests.benchmarks.window import PLAIN, drag_frame, plain, scene_with, window_on

_FRAMES = 50


def _opening(report):
    """From cells in memory to the last panel painted, in a window that is already open."""
    x = wide_table(about(3500), about(3072), "F")
    with window_on(scene_with(100)) as app:

        def open_table():
            app.store.reset(History(new_scene(mx.load(x))))
            app.settle()
            assert not app.store.solution.provisional

        ours, theirs = turn_about(open_table, lambda: their_scores(x), seconds=4)
    report.within(
        "opening 3,500 × 3,072", ours, f"scikit-learn's two components, {theirs:,.0f} ms", theirs, 2
    )


def wide(report):
    report.section("Wide tables and heavy models")
    _opening(report)
    batches = {"variant": "mini-batch", "batch_size": 200}
    for work, make in {
        "dragging with 700 columns": lambda: new_scene(mx.load(wide_table(about(2000), about(700)))),
        "dragging with 3,000 columns": lambda: new_scene(mx.load(wide_table(about(1000), about(3000)))),
        "mini-batches of 200 on 200,000 × 16": lambda: scene_with(about(200_000), 16, True, **batches),
        "300 features": lambda: scene_with(about(2000), about(300), True),
        "300 features, mini-batches of 200": lambda: scene_with(about(2000), about(300), True, **batches),
    }.items():
        report.within(work, drag_frame(make(), count=_FRAMES), PLAIN, plain(), 3)

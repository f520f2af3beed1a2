"""What a frame does not do. Work is counted, never timed."""

import gc
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QEvent

import ml_explorer as mx
from ml_explorer.maths.linear.design import Design
from ml_explorer.maths.objectives import bowl
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.regression.options import with_options
from ml_explorer.model.regression.runs import run
from tests.driver import NO_BUTTON


def calls_of(monkeypatch, owner, name):
    """A list that gets the arguments of each call."""
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or real(*given))
    return calls


@pytest.fixture
def in_batches(show):
    """A window on a model of many terms, with a point held that has moved once."""
    data = mx.load(np.random.default_rng(0).normal(size=(400, 121)))
    options = {"variant": "mini-batch", "batch_size": 200, "iterations": 40}
    app = show(with_options(new_scene(data), features=data.names[:-1], **options))
    x, y = app.panel("fit").landmarks()["point"]
    app.press("fit", (x, y))
    app.move("fit", (x + 0.5, y + 1))
    return app


def test_a_frame_of_mini_batches_finds_no_curvatures_and_expands_only_the_held_row(in_batches, monkeypatch):
    decompositions = calls_of(monkeypatch, bowl, "eigenpairs")
    expansions = calls_of(monkeypatch, Design, "terms")
    before = in_batches.solution
    in_batches.move("fit", (1, 2))
    assert in_batches.solution is not before
    assert not decompositions
    assert 0 < sum(len(inputs) for _design, inputs in expansions) < 20


def test_the_batches_of_a_frame_have_the_held_row_where_it_is(in_batches):
    everywhere = np.arange(400)
    dropped = run(solve(in_batches.scene.dropped())).plan.rows(everywhere)
    assert np.allclose(run(in_batches.solution).plan.rows(everywhere), dropped, rtol=0, atol=1e-10)
    one_by_one = np.vstack([run(in_batches.solution).plan.rows(np.array([row])) for row in everywhere])
    assert np.allclose(one_by_one, dropped, rtol=0, atol=1e-10)


def test_letting_go_does_not_draw_the_outdated_picture_again(show, monkeypatch):
    app = show()
    x, y = app.panel("fit").landmarks()["point"]
    app.press("fit", (x, y))
    app.move("fit", (x, y + 3))
    shown = calls_of(monkeypatch, app.panel("contour"), "show_solution")
    app.send(QEvent.Type.MouseButtonRelease, "fit", (x, y + 3), buttons=NO_BUTTON)
    app.settle()
    assert shown
    assert not any(solution.scene.drag for (solution,) in shown)


def test_old_solutions_are_freed_without_waiting_for_the_collector(show):
    """On a large table each holds tens of megabytes, and a full collection is rare."""
    app = show()
    usual = gc.get_threshold()
    gc.set_threshold(0)
    try:
        first = weakref.ref(app.solution)
        for alpha in (0.01, 0.02, 0.03):
            app.change(descent={"alpha": alpha})
        assert first() is None
    finally:
        gc.set_threshold(*usual)

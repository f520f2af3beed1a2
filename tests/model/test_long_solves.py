"""What a frame of a drag leaves out on large problems, and how long solves are got out of."""

import threading

import numpy as np
import pytest

import ml_explorer as mx
from ml_explorer.common import progress
from ml_explorer.maths.linear import decompositions
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.scene import Drag, Grip
from ml_explorer.model.core.solution import Effort, solve
from ml_explorer.model.pca.components import components, plane_components
from ml_explorer.model.pca.projection import plane, projected
from ml_explorer.model.regression.curves import error_by_degree
from ml_explorer.model.regression.fit import best_fit, bowl
from ml_explorer.model.regression.options import with_options
from ml_explorer.model.regression.runs import run

LARGE = np.broadcast_to(1.0, (600, 600))


def scene_of(rows, columns, **options):
    rng = np.random.default_rng(columns)
    data = mx.load(rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1)))
    return with_options(new_scene(data), features=data.names[:-1], **options)


def dragged(scene, by):
    return scene.but(drag=Drag(Grip(np.array([3])), (("x1", by),)))


def test_a_wide_table_keeps_its_components_during_a_drag_and_the_held_row_moves_on_them():
    scene = scene_of(180, 200)
    before = solve(scene, [projected])
    assert components not in before.results
    frame = solve(dragged(scene, 50.0), [projected], before, Effort.FRAME)
    found = plane_components(before)
    assert frame.rough
    assert plane_components(frame) is found
    expected = projected(before).positions.x.copy()
    expected[3] += 50 * found.vectors[0, 0] / found.scale[0]
    assert projected(frame).positions.x == pytest.approx(expected)

    for exact in (solve(frame.scene.dropped(), [], frame, Effort.QUICK), solve(frame.scene, [], frame)):
        whole = components(solve(frame.scene.dropped()))
        assert plane_components(exact).eigenvalues == pytest.approx(whole.eigenvalues[:2], rel=1e-11)
        assert not exact.provisional


def test_a_wide_table_can_be_plotted_on_later_components():
    solution = solve(scene_of(180, 200).but(pca={"plane": (4, 0)}))
    assert plane(solution) == [4, 0]
    assert plane_components(solution).possible == 179
    assert plane_components(solution).vectors[4] == pytest.approx(components(solution).vectors[4], abs=1e-10)


def test_a_frame_shows_the_first_steps_of_large_batches_with_the_same_alpha():
    scene = scene_of(3000, 17, variant="mini-batch", batch_size=200, iterations=400).but(view={"path": True})
    before = solve(scene, [run])
    frame = solve(dragged(scene, 0.1), [run], before, Effort.FRAME)
    whole = run(solve(frame.scene))
    assert frame.rough
    assert 8 < run(frame).last_step < 100
    assert run(frame).alpha == whole.alpha
    assert run(frame).thetas == pytest.approx(whole.thetas[: len(run(frame).thetas)])
    released = solve(frame.scene.dropped(), [run], frame, Effort.QUICK)
    assert (run(released).last_step, released.provisional) == (400, False)


@pytest.mark.parametrize("scaling", ["standard", "none"])
def test_the_modes_of_many_terms_agree_with_an_svd(scaling):
    x = np.random.default_rng(0).normal(size=(300, 120)) * np.geomspace(1, 1e6, 120)
    cost = bowl(mx.fit(x, x[:, 0] ** 2, scaling=scaling).solution)
    seen = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1) if scaling == "standard" else x
    values = np.linalg.svd(np.column_stack([np.ones(300), seen]), compute_uv=False)
    assert cost.modes[0] == pytest.approx(values**2 / 300, rel=1e-9)


def test_cancel_does_not_wait_for_a_long_decomposition():
    watcher = progress.Progress()
    may_end, ended = threading.Event(), threading.Event()

    def work(matrix):
        watcher.cancelled = True
        may_end.wait(60)
        ended.set()

    with watcher.watching(), pytest.raises(progress.Cancelled):
        decompositions.interruptibly(work, LARGE)
    assert not ended.is_set()
    may_end.set()


def test_a_long_decomposition_hands_back_its_result_or_its_error():
    assert decompositions.interruptibly(np.sum, LARGE) == 360_000
    with pytest.raises(np.linalg.LinAlgError):
        decompositions.interruptibly(np.linalg.inv, LARGE)


@pytest.mark.parametrize(
    ("part", "options"),
    [
        (plane_components, {}),
        (run, {"variant": "one-at-a-time"}),
        (error_by_degree, {"features": "x1"}),
        (best_fit, {"loss": "absolute", "features": "x1"}),
    ],
)
def test_long_solves_tell_how_far_they_are(part, options, monkeypatch):
    scene = with_options(scene_of(180, 170), **options).but(view={"path": True})
    fractions = []
    monkeypatch.setattr(progress, "report", lambda fraction=None: fractions.append(fraction))
    part(solve(scene))
    told = {fraction for fraction in fractions if fraction is not None}
    assert len(told) >= 4
    assert min(told) >= 0
    assert 0.5 < max(told) <= 1

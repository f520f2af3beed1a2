import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml_explorer.maths.linear.basis import Basis
from ml_explorer.model.core.history import History
from ml_explorer.model.core.scene import Drag, Grip
from ml_explorer.model.core.solution import solve
from ml_explorer.model.pca.components import components
from ml_explorer.model.regression.fit import best_fit, held_out
from ml_explorer.model.regression.runs import run
from tests.oracles import scene_of

NEEDS = (best_fit, run, components, held_out)


@given(
    st.integers(0, 2**32),
    st.integers(1, 4),
    st.sampled_from(["standard", "range", "none"]),
    st.booleans(),
    st.sampled_from([0, 0.2]),
    st.sampled_from(["batch", "mini-batch"]),
)
def test_every_frame_of_any_drags_equals_a_fresh_fit(seed, degree, scaling, intercept, holdout, variant):
    rng = np.random.default_rng(seed)
    cells = rng.normal(2, 1, (40, 3))
    cells[7, 1] = np.nan
    options = {"degree": degree, "scaling": scaling, "intercept": intercept, "holdout": holdout}
    options |= {"products": [("x1", "x2")], "variant": variant, "iterations": 30}
    scene = scene_of(cells[:, :2].copy(), cells[:, 2].copy(), **options)
    solution = solve(scene, NEEDS)
    for count in (1, 12, 40):
        grip = Grip(np.sort(rng.choice(40, count, replace=False)))
        for dx, dy in rng.normal(size=(2, 2)):
            held = scene.but(drag=Drag(grip, (("x1", dx), ("y", dy))))
            solution = solve(held, NEEDS, solution)
            moved = cells.copy()
            moved[grip.rows] += dx, 0, dy
            fresh = solve(scene_of(moved[:, :2], moved[:, 2], **options))
            assert best_fit(solution).theta == pytest.approx(best_fit(fresh).theta, rel=1e-7, abs=1e-8)
            assert run(solution).costs == pytest.approx(run(fresh).costs, rel=1e-8)
            assert components(solution).eigenvalues == pytest.approx(components(fresh).eigenvalues, rel=1e-10)
            if holdout:
                errors = [best_fit(s).hypothesis.cost(held_out(s)) for s in (solution, fresh)]
                assert errors[0] == pytest.approx(errors[1], rel=1e-7)
        scene, cells = held.dropped(), moved
        solution = solve(scene, NEEDS, solution)
        assert best_fit(solution).theta.tolist() == best_fit(fresh).theta.tolist()


@pytest.mark.parametrize("count", [1, 5000])
def test_a_move_touches_no_rows(monkeypatch, count):
    rng = np.random.default_rng(0)
    scene, grip = scene_of(rng.normal(size=50_000), rng.normal(size=50_000), degree=3), Grip(np.arange(count))
    touched, evaluate = [], Basis.evaluate
    monkeypatch.setattr(
        Basis,
        "evaluate",
        lambda self, parts, out=None: touched.append(len(parts[0])) or evaluate(self, parts, out),
    )
    solution = solve(scene.but(drag=Drag(grip, (("x1", 1.0), ("y", 1.0)))), NEEDS)
    assert sum(touched) >= 50_000
    touched.clear()
    solve(scene.but(drag=Drag(grip, (("x1", 2.0), ("y", 3.0)))), NEEDS, solution)
    assert touched == []


@pytest.mark.parametrize("standardize", [True, False])
def test_components_do_not_flip_during_a_drag(standardize):
    rng = np.random.default_rng(1)
    x = rng.normal(size=20)
    scene, grip = (
        scene_of(x, x + rng.normal(size=20) / 3).but(pca={"standardize": standardize}),
        Grip(np.array([0])),
    )
    solution = solve(scene, NEEDS)
    for angle in np.linspace(0.8, 7, 200):
        before = components(solution).vectors
        by = (("x1", 30 * np.cos(angle)), ("y", 30 * np.sin(angle)))
        solution = solve(scene.but(drag=Drag(grip, by)), NEEDS, solution)
        assert ((before * components(solution).vectors).sum(axis=1) > -1e-9).all()


def test_undo_restores_the_very_same_numbers():
    scene = scene_of([0.1, 0.2, 0.7], [1.0, 2, 3])
    history = History(scene)
    for data in (
        lambda d: d.moved(np.array([0, 2]), {"x1": 1e17}),
        lambda d: d.with_row({"x1": 5, "y": 6}),
        lambda d: d.without_rows(np.array([1])),
    ):
        history.push("edit", history.scene.but(data=data(history.scene.data)))
    assert history.scene.data.compacted()["x1"].tolist() == [1e17, 1e17, 5]
    for _ in range(3):
        history.undo()
    assert history.scene.data["x1"].tolist() == [0.1, 0.2, 0.7]
    history.redo()
    assert history.scene.data["x1"].tolist() == [1e17, 0.2, 1e17]

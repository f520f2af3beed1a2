"""Component columns follow their sources, whatever is done to the scene."""

import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ml_explorer.common.text import InputError
from ml_explorer.files.scene_file import open_scene, save_scene
from ml_explorer.model.core.scene import Drag, Grip, Scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.pca.component_features import ComponentScores, with_component_features
from ml_explorer.model.regression.edits import add_point, change_model
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.settings.components import Pca
from ml_explorer.model.settings.regression import Model
from tests.oracles import dataset

SOURCES = ("a", "b", "c")


def regressed(rows=30, spoiled=()):
    random = np.random.default_rng(1)
    a, b, c, y, extra = (random.normal(size=(rows, 5)) @ random.normal(size=(5, 5))).T
    extra[::4] = np.nan
    a[list(spoiled)] += 1000
    data = dataset(a=a, b=100 * b, c=c + 50, y=y, extra=extra)
    return with_component_features(Scene(data, Model("y", ("a",)), pca=Pca(SOURCES)))


def assert_follows(scene, sources=SOURCES):
    data, held_out = scene.data, split(solve(scene)).held_out
    rows = data.rows(sources)
    seen = rows if held_out is None else rows[~held_out[rows]]
    pipeline = make_pipeline(StandardScaler(), PCA(2)).fit(scene.take(sources, seen))
    wanted = pipeline.transform(scene.take(sources, rows))
    found = scene.take(("PC1", "PC2"), rows)
    assert found * np.sign((found * wanted).sum(axis=0)) == pytest.approx(wanted, abs=1e-8)
    assert np.array_equal(data.rows(["PC1"]), rows)


def with_gap(scene, name, rows):
    return scene.but(data=scene.data.with_columns(scene.data.column(name).assigned(rows, np.nan)))


EDITS = {
    "move": lambda scene, rows: scene.but(data=scene.data.moved(rows, {"a": 3.0, "b": -70.0})),
    "move a score": lambda scene, rows: scene.but(data=scene.data.moved(rows, {"PC1": 1.0, "y": 1.0})),
    "delete": lambda scene, rows: scene.but(data=scene.data.without_rows(rows)),
    "gap in a source": lambda scene, rows: with_gap(scene, "c", rows),
    "gap in the target": lambda scene, rows: with_gap(scene, "y", rows),
    "add": lambda scene, rows: add_point(scene, {"a": float(rows[0]), "y": 2.0}),
    "add by its score": lambda scene, rows: add_point(scene, {"PC1": 1.5, "y": 2.0}),
    "hold out": lambda scene, rows: change_model(scene, holdout=0.3, seed=int(rows[0])),
    "a feature with gaps": lambda scene, rows: change_model(scene, features=("PC1", "PC2", "extra")),
}


@given(st.lists(st.tuples(st.sampled_from(sorted(EDITS)), st.integers(0, 29)), min_size=1, max_size=6))
def test_scores_follow_any_edits_and_earlier_scenes_keep_theirs(edits):
    scenes = [regressed()]
    for name, row in edits:
        scenes.append(EDITS[name](scenes[-1], np.array([row])))
        assert_follows(scenes[-1])
    for scene in scenes:
        assert_follows(scene)


def test_rows_held_out_later_have_no_say_in_the_fit():
    scene = change_model(regressed(), holdout=0.3)
    held = np.flatnonzero(split(solve(scene)).held_out)
    spoiled = change_model(regressed(spoiled=held), holdout=0.3)
    assert best_fit(solve(spoiled)).theta == pytest.approx(best_fit(solve(scene)).theta, rel=1e-9)


def test_a_source_that_becomes_the_target_leaves_the_components():
    assert_follows(change_model(regressed(), target="c"), ("a", "b"))


def test_scores_follow_a_drag_and_letting_go_changes_nothing():
    scene = regressed()
    held = scene.but(drag=Drag(Grip(np.array([2, 5])), (("a", 4.0), ("y", 1.0))))
    assert_follows(held)
    assert best_fit(solve(held)).theta == pytest.approx(best_fit(solve(held.dropped())).theta)
    assert np.array_equal(held.but(drag=None).data["PC1"], scene.data["PC1"])


def test_a_large_table_is_worked_out_on_release_and_not_for_other_settings(monkeypatch):
    scene, calls, work_out = regressed(3000), [], ComponentScores.work_out
    solve(scene, [best_fit])
    monkeypatch.setattr(ComponentScores, "work_out", lambda *given: calls.append(1) or work_out(*given))
    held = scene.but(descent={"alpha": 0.1}, drag=Drag(Grip(np.array([2])), (("a", 4.0),)))
    solve(held, [best_fit])
    assert not calls
    assert_follows(held.dropped())
    assert len(calls) == 1


def test_moving_or_adding_a_score_sets_the_cells_behind_it():
    scene, row = regressed(2000), np.array([7])  # so many that one row hardly turns the components
    before = scene.data.take(("PC1", "PC2"), row)[0]
    moved = scene.but(data=scene.data.moved(row, {"PC1": 1.0}))
    assert moved.data.take(("PC1", "PC2"), row)[0] - before == pytest.approx([1, 0], abs=0.02)
    assert add_point(scene, {"PC1": 2.0, "y": 0.0}).data["PC1"][-1] == pytest.approx(2, abs=0.02)


def test_moving_a_missing_score_spoils_no_cell():
    row = np.array([3])
    scene = with_gap(regressed(), "c", row)
    assert scene.data.moved(row, {"PC1": 1.0})["a"][3] == scene.data["a"][3]


def test_with_too_few_rows_the_scores_are_gaps():
    scene = regressed()
    scene = scene.but(data=scene.data.without_rows(np.arange(29)))
    assert "PC1" in str(solve(scene).problem([best_fit]))


def test_components_of_components_follow_too():
    scene = with_component_features(regressed().but(pca={"columns": ("PC1", "a"), "components": 1}))
    scene = change_model(add_point(scene, {"PC1 (2)": 1.0, "y": 0.0}), holdout=0.2)
    training = split(solve(scene)).training_rows
    correlation = np.corrcoef(scene.data.take(("PC1", "a"), training).T)[0, 1]
    assert scene.data["PC1 (2)"][training].var() == pytest.approx(1 + abs(correlation))


def test_a_file_keeps_the_formula_and_not_the_values(tmp_path):
    scene = change_model(regressed(), holdout=0.2)
    scene = scene.but(data=scene.data.without_rows(np.array([1])))
    save_scene(scene, tmp_path / "a.mlscene")
    with zipfile.ZipFile(tmp_path / "a.mlscene") as archive:
        assert "columns/5.f64" not in archive.namelist()
    back = open_scene(tmp_path / "a.mlscene")
    assert best_fit(solve(back)).theta == pytest.approx(best_fit(solve(scene)).theta, rel=1e-12)
    assert_follows(EDITS["move"](back, np.array([4])))


@pytest.mark.parametrize(
    "change",
    [
        lambda entry: entry["formula"].update(sources=["PC2"]),
        lambda entry: entry["formula"].update(sources=[]),
        lambda entry: entry["formula"].update(sources=["a", "a"]),
        lambda entry: entry.update(output=10**9),
    ],
)
def test_a_formula_that_makes_no_sense_is_refused(tmp_path, change):
    save_scene(regressed(), tmp_path / "a.mlscene")
    with zipfile.ZipFile(tmp_path / "a.mlscene") as old, zipfile.ZipFile(tmp_path / "b.mlscene", "w") as new:
        manifest = json.loads(old.read("scene.json"))
        change(manifest["table"]["columns"][-1])
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == "scene.json" else old.read(name))
    with pytest.raises(InputError, match="damaged"):
        open_scene(tmp_path / "b.mlscene")

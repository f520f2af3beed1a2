import csv
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler

import ml_explorer as mx
from ml_explorer.cli import main
from ml_explorer.common.assets import ASSETS
from ml_explorer.files.samples import sample_scene
from ml_explorer.files.scene_file import open_scene, save_scene
from ml_explorer.files.scripts import write_script
from ml_explorer.files.spreadsheets import write_data, write_history
from ml_explorer.model.clustering.running import clustered
from ml_explorer.model.clustering.topic import FACTS
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.scene import Drag, Grip
from ml_explorer.model.core.solution import Effort, solve
from ml_explorer.model.lessons.facts import figures

PENGUINS = ASSETS / "datasets" / "penguins.csv"
VIEW = {"workspace": "clustering", "panels": ("clusters",)}


def scene_of(name, **settings):
    return sample_scene(name).but(view=VIEW, clustering=settings)


@pytest.mark.parametrize("standardize", [True, False])
def test_the_command_gives_a_fixed_point_in_the_datas_units(capsys, standardize):
    names = ["bill_length_mm", "body_mass_g"]
    words = ["cluster", str(PENGUINS), "--clusters", "4", "--columns", ",".join(names), "--seed", "2"]
    assert main([*words, "--json", *["--no-standardize"] * (not standardize)]) == 0
    found = json.loads(capsys.readouterr().out)
    assert " ".join(found) == "rows dropped_rows columns centres labels cost iterations notices"
    assert (found["rows"], found["dropped_rows"], found["columns"]) == (342, 2, names)
    data = mx.load(PENGUINS)
    cells = data.take(names, data.rows(names))
    scaler = StandardScaler(with_std=standardize).fit(cells)
    theirs = KMeans(4, init=scaler.transform(found["centres"]), n_init=1).fit(scaler.transform(cells))
    assert theirs.labels_.tolist() == found["labels"]
    assert found["cost"] == pytest.approx(theirs.inertia_ / 342)
    np.testing.assert_allclose(found["centres"], scaler.inverse_transform(theirs.cluster_centers_))
    assert mx.cluster(PENGUINS, 4, columns=names, seed=2, standardize=standardize).to_dict() == found
    assert main(words) == 0
    assert "body_mass_g" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"clusters": 4}, "4 clusters need at least as many complete rows; there are 3"),
        ({"clusters": 0}, "from 1 to 1000"),
        ({"columns": "z"}, "no column “z”"),
        ({"start": [[1], [2]]}, "needs 2 numbers"),
        ({"start": [[1, 2]], "clusters": 2}, "has 1 centres, but K is 2"),
        ({"standardize": False}, "too large or too small to square"),
    ],
)
def test_refusals_name_the_cause(options, cause):
    with pytest.raises(mx.InputError, match=cause):
        mx.cluster({"x": [1e200, 5e200, 2e200], "y": [3, 1, 7]}, **options)


def test_duplicates_constants_and_extreme_units():
    found = mx.cluster({"x": [1e200, 1e200, 3e200, 3e200], "same": [0.1] * 4, "y": [1e-200] * 2 + [0] * 2}, 3)
    assert (found.columns, found.cost) == (["x", "y"], pytest.approx(0))
    np.testing.assert_allclose(sorted(found.centres[:, 0]), [1e200, 3e200])
    assert "“same”" in found.notices[0]
    assert "K is 2, not 3" in found.notices[1]
    assert mx.cluster({"x": [4.0, 4.0]}, 2).centres.tolist() == [[4]]
    assert "left with no rows" in mx.cluster({"x": [0.0, 1, 5]}, start=[[0], [99]]).notices[0]


def test_the_sample_has_a_good_start_and_a_bad_one_that_is_a_true_local_minimum():
    good, bad = (figures(solve(scene_of("clumps", pick=pick)), FACTS) for pick in ("kmeans++", "worst"))
    assert (good["local_minimum"], good["cluster_agreement_percent"]) == (0, 100)
    assert (bad["local_minimum"], bad["cluster_agreement_percent"]) == (1, 66.7)
    assert bad["cluster_best_cost"] == pytest.approx(good["cluster_cost"])
    assert bad["cluster_cost"] > 3 * good["cluster_cost"]
    assert good["one_cluster_cost"] == pytest.approx(2)
    stuck = clustered(solve(scene_of("clumps", pick="worst")))
    nudged = stuck.centres_at(stuck.run.last_step) + np.random.default_rng(0).normal(size=(3, 2)) / 100
    assert mx.cluster(scene_of("clumps"), start=nudged).cost == pytest.approx(bad["cluster_cost"])


def test_a_start_by_hand_is_saved_and_gives_way_to_another_k_or_other_columns(tmp_path):
    scene = scene_of("clumps", start=[[1, 2], [3, 4]], start_columns=("x1", "x2"), reveal=True)
    save_scene(scene, tmp_path / "a.mlscene")
    opened = open_scene(tmp_path / "a.mlscene")
    assert opened.group("clustering") == scene.group("clustering")
    np.testing.assert_allclose(clustered(solve(opened)).centres_at(0), [[1, 2], [3, 4]])
    for other in (opened.but(clustering={"clusters": 4}), opened.but(pca={"columns": ("x2", "x1")})):
        assert FACTS["cluster_start"](solve(other)) == "kmeans"


def test_a_frame_of_a_large_table_is_a_sample_that_says_so_and_the_full_solve_is_exact():
    chance = np.random.default_rng(0)
    cells = chance.normal(size=(6000, 2)) + 6 * chance.integers(2, size=(6000, 1))
    scene = new_scene(mx.load(cells)).but(view=VIEW, clustering={"start": cells[:2].tolist()})
    dragged = scene.but(drag=Drag(Grip(np.arange(3000)), ((scene.data.names[0], 2.0),)))
    frame = solve(dragged, [clustered], effort=Effort.FRAME)
    full = solve(dragged.dropped(), [clustered], frame)
    assert (frame.rough, len(clustered(frame).run.labels), full.provisional) == (True, 1000, False)
    cells = cells + np.outer(np.arange(6000) < 3000, [2, 0])
    exact = mx.cluster(cells, start=scene.group("clustering").start)
    assert (clustered(full).run.labels == exact.labels).all()
    rough = clustered(frame)
    np.testing.assert_allclose(rough.centres_at(rough.run.last_step), exact.centres, atol=0.2)


@pytest.mark.parametrize(("suffix", "program"), [(".py", sys.executable), (".m", "octave")])
@pytest.mark.parametrize(
    ("name", "settings", "step"),
    [("penguins", {}, None), ("clumps", {"start": [[0, 0], [50, 50], [9, 9], [60, 0]]}, 2)],
)
def test_the_script_prints_what_is_on_show(tmp_path, suffix, program, name, settings, step):
    if not shutil.which(program):
        pytest.skip("Octave is not installed")
    solution = solve(scene_of(name, **settings))
    write_script(solution, tmp_path / f"a{suffix}", step)
    output = subprocess.run([program, tmp_path / f"a{suffix}"], capture_output=True, text=True, check=True)
    printed = {line.split()[0]: np.array(line.split()[2:], float) for line in output.stdout.splitlines()}
    shown = clustered(solution)
    np.testing.assert_allclose(printed["centres"], shown.centres_at(shown.run.index_of(step)).ravel())
    np.testing.assert_allclose(printed["cluster_cost"], shown.run.costs[shown.run.index_of(step)])


def test_spreadsheets_have_the_clusters_and_the_history(tmp_path):
    def rows_of(write, scene):
        write(solve(scene), tmp_path / "a.csv")
        return list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))

    scene = scene_of("penguins")
    found = mx.cluster(scene)
    written = [row["cluster"] for row in rows_of(write_data, scene)]
    assert (written.count(""), [int(each) - 1 for each in written if each]) == (2, found.labels.tolist())
    assert "cluster" not in rows_of(write_data, sample_scene("penguins"))[0]
    last = rows_of(write_history, scene)[-3:]
    assert [float(row["body_mass_g"]) for row in last] == found.centres[:, -1].tolist()
    assert float(last[0]["J"]) == found.cost

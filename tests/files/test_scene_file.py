import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

import ml_explorer as mx
from ml_explorer.files.atomic import replacing
from ml_explorer.files.samples import sample_scene
from ml_explorer.files.scene_file import VERSION, open_scene, save_scene
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.regression.edits import pin_ladder
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.row_split import split
from tests.oracles import scene_of

FIXTURES = Path(__file__).parent / "fixtures"
posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX resource limits and signals")


def edited_scene():
    scene = pin_ladder(sample_scene("penguins"), 2).but(
        model={"holdout": 0.2, "degree": 2}, descent={"alpha": 0.1 + 0.2}
    )
    data = scene.data.moved(np.array([0, 9]), {"body_mass_g": 1 / 3}).without_rows(np.array([5, 6]))
    return scene.but(data=data, view={"panels": ("bowl", "table")})


def test_a_scene_comes_back_bit_for_bit(tmp_path):
    scene = edited_scene()
    save_scene(scene, tmp_path / "a.mlscene")
    back = open_scene(tmp_path / "a.mlscene")
    assert back.setup == scene.setup
    for before, after in zip(scene.data.compacted().columns, back.data.compacted().columns, strict=True):
        assert (before.name, before.kind) == (after.name, after.kind)
        assert [before.text(row) for row in range(len(before))] == [
            after.text(row) for row in range(len(after))
        ]
        assert before.kind == "text" or before.values.tobytes() == after.values.tobytes()
    assert best_fit(solve(back)).theta.tolist() == best_fit(solve(scene)).theta.tolist()


def test_deleted_rows_leave_nothing_in_the_file(tmp_path):
    data = mx.load({"who": ["Secret", "b", "c"], "x": [123.456, 2, 3], "y": [1.0, 2, 4]})
    scene = mx.fit(data).solution.scene
    save_scene(scene.but(data=data.without_rows(np.array([0]))), tmp_path / "a.mlscene")
    content = (tmp_path / "a.mlscene").read_bytes()
    assert b"Secret" not in content
    assert np.float64(123.456).tobytes() not in content


def test_import_notes_stay_out_of_the_file(tmp_path):
    (tmp_path / "t.csv").write_text("Confidential marks\n\nx,y\n1,2\n2,expelled\n3,5\n4,9\n5,9\n")
    data = mx.load(tmp_path / "t.csv")
    assert "expelled" in " ".join(map(str, data.notes))
    save_scene(new_scene(data.without_rows(np.array([1]))), tmp_path / "a.mlscene")
    content = (tmp_path / "a.mlscene").read_bytes()
    assert b"expelled" not in content
    assert b"Confidential" not in content


def test_format_1_with_plain_component_columns_opens_whole():
    scene = open_scene(FIXTURES / "version-1-components.mlscene")
    assert scene.model.features == ("PC1", "PC2")
    correlations = np.corrcoef([scene.data[name] for name in scene.pca.columns])
    assert scene.data["PC1"].var() == pytest.approx(np.linalg.eigvalsh(correlations)[-1])


def test_format_1_opens_whole():
    scene = open_scene(FIXTURES / "version-1.mlscene")
    assert (len(scene.data), scene.data.size, scene.data.column("species").text(0)) == (342, 344, "Adelie")
    assert scene.data["body_mass_g"][0] == 3750 + 1 / 3
    assert [pin.descent.alpha for pin in scene.pins] == [0.01, 0.03, 0.1, 0.3, 1]
    assert (scene.model.degree, scene.descent.alpha, scene.view.panels) == (2, 0.1 + 0.2, ("bowl", "table"))


def test_format_2_opens_whole():
    scene = open_scene(FIXTURES / "version-2.mlscene")
    model = scene.model
    assert (len(scene.data), scene.data.size) == (342, 344)
    assert (model.target, model.features) == ("log(body_mass_g)", ("PC1", "species"))
    assert (model.loss, model.value("delta")) == ("huber", 0.05)
    assert [(pin.descent.variant, pin.descent.alpha) for pin in scene.pins] == [("adam", 0.1)]
    assert scene.group("clustering").value("clusters") == 4
    correlations = np.ma.corrcoef([np.ma.masked_invalid(scene.data[name]) for name in scene.pca.columns])
    assert np.nanvar(scene.data["PC1"]) == pytest.approx(np.linalg.eigvalsh(correlations)[-1])


def rewritten(tmp_path, change):
    with (
        zipfile.ZipFile(FIXTURES / "version-1.mlscene") as old,
        zipfile.ZipFile(tmp_path / "b.mlscene", "w") as new,
    ):
        manifest = json.loads(old.read("scene.json"))
        change(manifest)
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == "scene.json" else old.read(name))
    return tmp_path / "b.mlscene"


def test_the_examples_of_format_1_stay_the_first_rows_also_when_saved_again(tmp_path):
    path = rewritten(tmp_path, lambda m: m["setup"]["model"].update(examples=5, holdout=0))
    save_scene(open_scene(path), path)
    scene = open_scene(path)
    rows = split(solve(scene))
    assert rows.training_rows.tolist() == np.flatnonzero(rows.pool)[:5].tolist()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda m: m.update(version=VERSION + 1, extra=1), "newer"),
        (lambda m: m["table"].update(rows=10**9), "200 million"),
        (lambda m: m["table"].update(rows=343), "damaged"),
        (lambda m: m["setup"]["model"].update(degree=99), "degree"),
        (lambda m: m["setup"]["model"].update(target="species"), "holds text"),
    ],
)
def test_a_wrong_manifest_is_refused_with_its_cause(tmp_path, change, cause):
    with pytest.raises(mx.InputError, match=cause):
        open_scene(rewritten(tmp_path, change))


SAVE = """
import os, resource, signal, sys
from pathlib import Path
from ml_explorer.cli import main
from ml_explorer.files import scene_file
folder, how = Path(sys.argv[1]), sys.argv[2]
main(["export", str(folder / "t.csv"), "--out", str(folder / "warm.mlscene")])
scene_file.open_scene(folder / "warm.mlscene")  # imports all it needs while it still may
if how == "kill":
    scene_file._write_column = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
if how == "full":
    resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
os.chdir(folder)
if how == "read-only":
    folder.chmod(0o555)
    if os.geteuid() == 0:
        os.setuid(65534)
sys.exit(main(["export", "warm.mlscene", "--out", "old.mlscene"]))
"""


@posix
@pytest.mark.parametrize(("how", "status"), [("kill", -9), ("full", 2), ("read-only", 2)])
def test_a_failed_save_leaves_the_old_file_whole(tmp_path, how, status):
    np.savetxt(tmp_path / "t.csv", np.random.default_rng(0).normal(size=(500, 2)), delimiter=",")
    save_scene(scene_of([1, 2], [3, 4]), tmp_path / "old.mlscene")
    before = (tmp_path / "old.mlscene").read_bytes()
    ended = subprocess.run([sys.executable, "-c", SAVE, tmp_path, how], capture_output=True, text=True)
    tmp_path.chmod(0o755)
    assert ended.returncode == status, ended.stderr
    assert (tmp_path / "old.mlscene").read_bytes() == before
    if how == "kill":
        assert list(tmp_path.glob(".*.part"))
        save_scene(scene_of([1, 2], [3, 4]), tmp_path / "another.mlscene")
    else:
        assert "could not be written" in ended.stderr
    assert not list(tmp_path.glob(".*.part"))


def test_a_save_spares_one_under_way_and_the_files_of_other_programs(tmp_path):
    (tmp_path / ".download.part").write_text("theirs")
    with replacing(tmp_path / "slow.txt") as slow:
        slow.write(b"whole")
        save_scene(scene_of([1, 2], [3, 4]), tmp_path / "quick.mlscene")
    assert (tmp_path / "slow.txt").read_bytes() == b"whole"
    assert (tmp_path / ".download.part").exists()

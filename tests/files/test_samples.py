import numpy as np
import pytest
from sklearn.datasets import load_digits, load_wine

from ml_explorer.common.assets import ASSETS
from ml_explorer.common.text import InputError
from ml_explorer.files.samples import REAL_SAMPLES, SAMPLE_NAMES, sample_scene
from ml_explorer.files.scene_file import open_scene, save_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.pca.components import components, pca_columns
from ml_explorer.model.regression.fit import best_fit


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("name", REAL_SAMPLES)
def test_shipped_sets_agree_with_an_independent_svd(name, standardize):
    solution = solve(sample_scene(name).but(pca={"standardize": standardize}))
    table = np.genfromtxt(ASSETS / "datasets" / f"{name}.csv", delimiter=",", names=True)
    x = np.column_stack([table[column] for column in pca_columns(solution)])
    x = x[np.isfinite(x).all(axis=1)]
    varying = x.std(axis=0) > 0
    x = (x - x.mean(axis=0))[:, varying]
    _, values, right = np.linalg.svd(x / x.std(axis=0) if standardize else x, full_matrices=False)
    found = components(solution)
    vectors = found.vectors[:, varying]
    assert found.eigenvalues == pytest.approx(values**2 / len(x), rel=1e-9)
    assert np.abs(vectors - np.sign((vectors * right).sum(axis=1))[:, None] * right).max() < 1e-9


@pytest.mark.parametrize(("name", "load", "first"), [("wine", load_wine, 1), ("digits", load_digits, 0)])
def test_values_are_those_of_the_source(name, load, first):
    scene, source = sample_scene(name), load()
    rows, labels = scene.data.rows(), scene.data.column(scene.pca.colour)
    assert np.array_equal(scene.data.take(pca_columns(solve(scene)), rows), source.data)
    assert [int(labels.text(row)) - first for row in rows] == source.target.tolist()


@pytest.mark.parametrize("name", SAMPLE_NAMES)
def test_every_sample_fits_and_says_where_it_is_from(name):
    scene = sample_scene(name)
    assert not best_fit(solve(scene)).singular
    assert ("Generated" in str(scene.data.credit)) == (name not in REAL_SAMPLES)
    assert (f"`{name}.csv`" in (ASSETS / "datasets" / "CREDITS.md").read_text("utf-8")) == (
        name in REAL_SAMPLES
    )


def test_digits_stay_pictures_in_a_saved_scene(tmp_path):
    scene = sample_scene("digits").but(pca={"noise": 0.5, "pair": ("r2c2", "r3c3"), "point": (1.0, -2.0)})
    save_scene(scene, tmp_path / "digits.mlscene")
    opened = open_scene(tmp_path / "digits.mlscene")
    assert (opened.data.image_shape, opened.pca) == ((8, 8), scene.pca)
    assert not opened.pca.standardize


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match=r"“iris”.*“penguins”.*“cloud”"):
        sample_scene("iris")

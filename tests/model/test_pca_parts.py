import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import NearestCentroid
from sklearn.preprocessing import StandardScaler

from ml_explorer.common.text import InputError
from ml_explorer.files.samples import sample_scene
from ml_explorer.model.core.scene import Drag, Grip
from ml_explorer.model.core.solution import solve
from ml_explorer.model.pca import classifying, pair, projection, rebuilding
from ml_explorer.model.pca.component_features import all_features, with_component_features
from ml_explorer.model.pca.components import components, covariances, kept_count, kept_share, pca_columns
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.row_split import split


def solved(name, **settings):
    solution = solve(sample_scene(name).but(pca=settings))
    names, data = pca_columns(solution), solution.scene.data
    return solution, data.take(names, data.rows(names))


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("angle", [0, 37.5, 140, -100])
def test_the_axis_figures_are_those_of_the_projected_points(angle, standardize):
    solution, x = solved("cloud", angle=angle, standardize=standardize)
    x = (x - x.mean(axis=0)) / (x.std(axis=0) if standardize else 1)
    u = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    assert pair.axis_variance(solution) == pytest.approx((x @ u).var(), rel=1e-12)
    assert pair.axis_error(solution) == pytest.approx(
        ((x - np.outer(x @ u, u)) ** 2).sum() / len(x), rel=1e-12
    )
    assert pair.angle_to_best(solution) == pytest.approx(
        np.degrees(np.arccos(abs(PCA().fit(x).components_[0] @ u)))
    )
    assert pair.pair(solution).slope == pytest.approx(np.polyfit(*x.T, 1)[0])
    assert pair.pair_points(solution).positions.y == pytest.approx(x[:, 1])


def test_a_snapped_axis_is_an_eigenvector():
    solution, x = solved("cloud", snap=True, standardize=False)
    u = pair.direction(pair.axis_angle(solution))
    assert np.cov(x.T, bias=True) @ u == pytest.approx(np.linalg.eigvalsh(np.cov(x.T, bias=True))[-1] * u)


def test_the_heat_map_holds_correlations_or_uncorrelated_scores():
    solution, x = solved("wine")
    assert covariances(solution).matrix == pytest.approx(np.corrcoef(x.T))
    scores = covariances(solved("wine", of_scores=True)[0]).matrix
    assert scores == pytest.approx(np.diag(np.linalg.eigvalsh(np.corrcoef(x.T))[::-1]), abs=1e-12)


@pytest.mark.parametrize("settings", [{"variance": 1.0}, {"components": 999}])
def test_k_stops_at_what_the_data_has(settings):
    solution, _ = solved("digits", **settings)
    assert (kept_count(solution), kept_share(solution)) == (61, pytest.approx(1))
    with pytest.raises(InputError, match="rebuilt exactly"):
        rebuilding.anomalies(solution)


@pytest.mark.parametrize("count", [1, 12])
def test_rebuilding_and_ranking_agree_with_scikit_learn(count):
    solution, x = solved("digits", components=count)
    model = PCA(count, svd_solver="full").fit(x)
    rebuilt = model.inverse_transform(model.transform(x))
    errors, ranking = ((x - rebuilt) ** 2).sum(axis=1), rebuilding.anomalies(solution)
    assert rebuilding.rebuilt_rows(solution, np.arange(9))[2] == pytest.approx(rebuilt[:9], abs=1e-9)
    assert rebuilding.reconstruction_error(solution) == pytest.approx(errors.mean(), rel=1e-9)
    assert ranking.rows.tolist() == np.argsort(-errors)[: len(ranking.rows)].tolist()
    assert ranking.errors == pytest.approx(errors[ranking.rows], rel=1e-9)


def test_a_row_dragged_off_the_line_tops_the_ranking_before_it_is_dropped():
    scene = sample_scene("cloud").but(pca={"components": 1}, drag=Drag(Grip(np.array([7])), (("x2", 9.0),)))
    live, dropped = (rebuilding.anomalies(solve(each)) for each in (scene, scene.dropped()))
    assert live.rows[0] == 7
    assert live.errors == pytest.approx(dropped.errors)


@pytest.mark.parametrize(("name", "count"), [("digits", 14), ("penguins", 2)])
def test_denoising_errors_are_those_of_the_rows_shown(name, count):
    solution, x = solved(name, components=count, noise=1.0)
    _, noisy, cleaned = rebuilding.rebuilt_rows(solution, rebuilding.pca_rows(solution))
    scale = x.std(axis=0) if solution.scene.pca.standardize else 1
    before, after = ((((rows - x) / scale) ** 2).sum(axis=1).mean() for rows in (noisy, cleaned))
    assert rebuilding.denoising(solution).noisy_error == pytest.approx(before, rel=1e-9)
    assert rebuilding.denoising_error(solution) == pytest.approx(after, rel=1e-9)
    assert after < before


def test_a_made_up_row_projects_back_onto_its_point():
    solution, x = solved("digits", point=(12.0, -7.0), plane=(2, 0))
    scores = PCA(4, svd_solver="full").fit(x).transform([projection.synthesised(solution)])[0]
    assert np.abs(scores) == pytest.approx([7, 0, 12, 0], abs=1e-9)


@pytest.mark.filterwarnings("ignore:self.within_class_std_dev_")
@pytest.mark.parametrize("examples", [None, 60])
def test_guesses_agree_with_scikit_learn_and_use_no_held_out_row(examples):
    solution, x = solved("digits", components=9, examples=examples)
    model, y = classifying.classifier(solution), solution.scene.data["digit"].astype(int)
    reducer = PCA(9, svd_solver="full").fit(x[model.training])
    centroids = NearestCentroid().fit(reducer.transform(x[model.training]), y[model.training])
    guesses = centroids.predict(reducer.transform(x[model.held_out]))
    assert not set(model.training) & set(model.held_out)
    assert len(model.training) == (examples or 1258)
    assert np.array_equal(classifying.held_out_guesses(solution), guesses)
    assert classifying.held_out_accuracy(solution) == np.mean(guesses == y[model.held_out])
    assert classifying.confusion(solution).sum(axis=0).tolist() == np.bincount(guesses).tolist()


def test_groups_are_labels_or_bands_with_gaps_apart():
    sexes = projection.groups(solved("penguins", colour="sex")[0])
    assert ([str(title) for title in sexes.titles], np.bincount(sexes.codes).tolist()) == (
        ["male", "female"],
        [168, 165, 11],
    )
    solution, x = solved("wine", colour="proline")
    bands = projection.groups(solution)
    assert np.all(np.diff(bands.codes[np.argsort(x[:, -1])]) >= 0)
    assert np.bincount(bands.codes) == pytest.approx([178 / 5] * 5, abs=3)
    with pytest.raises(InputError, match="needs labels"):
        classifying.classifier(solution)


def test_components_as_features_leave_the_target_out():
    solution, x = solved("longley", components=3)
    scene = with_component_features(solution.scene)
    scores = PCA(3).fit_transform((x[:, :-1] - x[:, :-1].mean(axis=0)) / x[:, :-1].std(axis=0))
    fitted = best_fit(solve(scene)).hypothesis(scene.data.take(scene.model.features, scene.data.rows()))
    assert scene.model.features == ("PC1", "PC2", "PC3")
    assert fitted == pytest.approx(LinearRegression().fit(scores, x[:, -1]).predict(scores), rel=1e-9)
    assert components(solve(scene)).eigenvalues[:3] == pytest.approx(scores.var(axis=0))


def test_components_as_features_are_found_without_the_held_out_rows():
    solution, x = solved("longley", components=1)
    scene = with_component_features(solution.scene.but(model={"holdout": 0.3}))
    seen = x[split(solve(scene)).training_rows, :-1]
    assert len(seen) == 11
    scaler = StandardScaler().fit(seen)
    scores = PCA(1).fit(scaler.transform(seen)).transform(scaler.transform(x[:, :-1]))
    assert scene.data["PC1"] == pytest.approx(scores[:, 0])


def test_component_columns_are_reused_but_never_overwritten():
    first = with_component_features(sample_scene("longley"))
    assert all_features(first) == first.pca.columns
    assert with_component_features(first).data.names == first.data.names
    other = with_component_features(first.but(pca={"standardize": False}))
    assert other.model.features == ("PC1 (2)", "PC2 (2)")
    assert np.array_equal(other.data["PC1"], first.data["PC1"])


def test_one_component_repairs_the_collinear_regression():
    scene = sample_scene("collinear").but(model={"features": ("x1", "x2")}, pca={"components": 1})
    assert best_fit(solve(scene)).singular
    assert not best_fit(solve(with_component_features(scene))).singular

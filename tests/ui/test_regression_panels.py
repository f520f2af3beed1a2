import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from ml_explorer import load
from ml_explorer.maths import race
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.regression.curves import error_by_degree, error_by_examples
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.normal_equation import normal_equation
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.runs import pinned, run
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.panels.regression.check_dialog import CheckDialog
from tests.driver import NO_BUTTON, NO_KEY
from tests.oracles import design_rows, exact_theta, literal_descent, scaled_design, scene_of
from tests.recording import record

rng = np.random.default_rng(0)
X = rng.normal([20, 3], [5, 1], (30, 2))
Y = X @ [2, 5] + rng.normal(size=30)


def showing(*panels, x=X, **options):
    return scene_of(x, Y, **options).but(view={"panels": panels})


def test_the_first_screen_is_calm_and_hidden_panels_cost_nothing(show):
    app = show()
    assert [name for name, field in app.window.sidebar.fields.items() if field.isVisible()] == [
        *("x", "y", "alpha", "scaling", "iterations", "degree", "residuals")
    ]
    assert list(app.window.grid.panels) == ["fit", "contour", "cost", "pca"]
    app.change(view={"panels": ("table",)})
    assert best_fit not in app.solution.results


@pytest.mark.parametrize("ridge", [0, 3])
def test_the_matrices_of_the_normal_equation(ridge):
    found, design = normal_equation(solve(showing(ridge=ridge))), np.array(design_rows(X))
    gram = design.T @ design + ridge * np.diag([0, *X.var(axis=0, ddof=1)])
    assert found.x == pytest.approx(design[[0, 1, -1]])
    assert found.gram == pytest.approx(gram)
    assert found.inverse == pytest.approx(np.linalg.inv(gram))
    assert found.inverse @ found.moment == pytest.approx(found.theta)


def test_error_curves_match_separate_fits():
    solution = solve(showing(x=X[:, 0], holdout=0.3))
    held, x = split(solution).held_out, X[:, 0]

    def held_out_cost(count, degree):
        rows = split(solve(solution.scene.but(model={"examples": count}))).training_rows
        theta = exact_theta(x[rows], Y[rows], degree=degree)
        return np.mean((np.polyval(theta[::-1], x[held]) - Y[held]) ** 2) / 2

    assert error_by_degree(solution).held_out[:4] == pytest.approx(
        [held_out_cost(None, d) for d in (1, 2, 3, 4)]
    )
    curve = error_by_examples(solution)
    assert curve.held_out == pytest.approx([held_out_cost(count, 1) for count in curve.sizes.tolist()])


def test_examples_are_a_fair_sample_of_a_sorted_table_and_more_of_them_only_adds_rows():
    scene = showing(x=np.sort(X[:, 0]), holdout=0.3)

    def rows(count, seed):
        return set(split(solve(scene.but(model={"examples": count, "seed": seed}))).training_rows.tolist())

    assert [len(rows(count, 0)) for count in (1, 5, 6)] == [1, 5, 6]
    assert rows(1, 0) < rows(5, 0) < rows(6, 0) < rows(10**6, 0) == rows(None, 0)
    assert np.mean([[*rows(5, seed)] for seed in range(100)]) == pytest.approx(len(X) / 2, rel=0.1)


def test_one_click_cures_a_singular_fit(show):
    app = show(showing("fit", "contour", x=np.column_stack([X[:, 0], X[:, 0] * 0.3048])))
    assert "“x1”, “x2” are linearly dependent" in app.window.status.notices[0]
    assert app.panel("contour").pair == [1, 2]
    for text, cured in (
        ("Drop “x2”", lambda m: m.features == ("x1",)),
        ("Turn on ridge", lambda m: m.ridge > 0),
    ):
        next(b for b in app.window.status.findChildren(QToolButton) if b.text() == text).click()
        app.settle()
        assert cured(app.scene.model)
        app.do("undo")


def test_comparisons(show):
    app = show(showing("contour", "cost", x=X[:, 0]))
    app.field("ladder").button.click()
    app.settle()
    assert [each.run.alpha for each in pinned(app.solution)] == [0.01, 0.03, 0.1, 0.3, 1]
    assert (np.diff([each.steps_needed for each in pinned(app.solution)]) < 0).all()
    app.field("compare-scaling").button.click()
    app.settle()
    assert pinned(app.solution)[0].steps_needed > 100 * run(app.solution).steps_needed
    assert [app.panel(name).titles()[0][0][:2] for name in ("contour", "pinned-contour")] == ["θ′", "θ₀"]
    for name in ("contour", "pinned-contour"):  # the pinned run has one colour on both maps
        assert record(app.panel(name)).all("curve", colour=look().serial(0))
    assert not record(app.panel("pinned-contour")).all("curve", colour=look().current)


def test_a_prediction_is_typed_and_shown_as_a_date(show):
    app = show(new_scene(load({"day": ["2024-01-01", "2024-01-02", "2024-01-04"], "y": [1, 2, 4]})))
    field = app.field("predict")
    QTest.keyClicks(field.typed, "2024-01-09\r")
    app.settle()
    assert (field.typed.text(), field.exact.text) == ("2024-01-09", "normal equation: 9")


def test_predictions_results_and_the_live_update(show):
    app = show(showing("results", "mathematics", "contour", alpha=0.1))
    field = app.field("predict")
    QTest.keyClicks(field.typed, "21, 4\r")
    app.settle()
    expected = f"{exact_theta(X, Y) @ [1, 21, 4]:.5f}"[:5]
    assert expected in field.exact.text
    assert expected in field.descended.text
    assert "slice" in app.panel("contour").caption_line.text
    app.panel("results").copy_tool.click()
    copied = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]
    assert [float(line[1]) for line in copied[1:4]] == pytest.approx(exact_theta(X, Y), rel=1e-15)
    app.store.go_to(1)
    after = literal_descent(scaled_design(X), Y, 0.1, 2)[2]
    assert f"= {after[0]:.4g}" in app.panel("mathematics").describe()


def test_the_bowl_turns_and_the_slice_sets_the_start(show):
    app = show(showing("bowl", "slice", x=X[:, 0]))
    before, scene = app.panel("bowl").view.grab().toImage(), app.scene
    app.drag("bowl", (200, 200), (300, 230))
    assert app.panel("bowl").view.grab().toImage() != before
    assert app.scene.but(view=scene.view) == scene
    app.click("slice", (3, 500))
    theta, design = run(app.solution).thetas[0], scaled_design(X[:, 0])
    assert theta[1] == pytest.approx(3)
    assert app.panel("slice").tangent().slope == pytest.approx((design @ theta - Y) @ design[:, 1] / 30)


def test_both_racers_solve_the_problem_and_the_race_can_be_cancelled(show):
    x, y = rng.normal(size=(400, 5)), rng.normal(size=400)
    for method in (race.by_descent, race.by_normal_equation):
        assert method(x, y) == pytest.approx(np.linalg.lstsq(x, y)[0], abs=1e-8)
    app = show(showing("race"))
    panel = app.panel("race")
    assert "n = " in panel.caption_line.text
    panel.tool.click()
    assert panel.running
    panel.tool.click()
    app.settle()
    assert (panel.running, panel.caption()[0][0]) == (False, "Racing…")


def test_check_my_run_from_the_dialog(show):
    app = show(showing("fit", "contour", "cost", "pca", scaling="none"))
    app.do("check")
    dialog = app.window.findChild(CheckDialog)
    dialog.text.setPlainText("print(theta)")
    dialog.check()
    app.settle()
    assert "no numbers" in dialog.problem.text()
    dialog.text.setPlainText(
        str(literal_descent(scaled_design(X, "none"), Y, 0.001, 50, variant="one-at-a-time"))
    )
    dialog.check()
    app.settle()
    assert "not simultaneous" in app.panel("check").describe()


def test_the_table_edits_cells_and_follows_the_selection(show):
    app = show(showing("fit", "table"))
    panel = app.panel("table")
    assert not panel.model.setData(panel.model.index(2, 0), "abc")
    assert "“abc” is not a number" in app.window.status.message.text()
    assert panel.model.setData(panel.model.index(2, 0), "−1.5")
    app.settle()
    assert app.scene.data["x1"][2] == -1.5
    QTest.mouseClick(
        panel.table.viewport(),
        Qt.MouseButton.LeftButton,
        pos=panel.table.visualRect(panel.model.index(4, 1)).center(),
    )
    assert app.store.selection.tolist() == [4]
    for keys, value in (("4.5\r", 4.5), ("\b", np.nan)):
        for key in keys:
            app.key({"\r": Qt.Key.Key_Return, "\b": Qt.Key.Key_Backspace}.get(key, key))
        assert (app.scene.data["x2"][4], len(app.scene.data)) == (pytest.approx(value, nan_ok=True), 30)


def test_the_wheel_over_a_control_changes_nothing(show):
    app = show()
    wheel = QWheelEvent(
        QPointF(9, 9),
        QPointF(),
        QPoint(),
        QPoint(0, -360),
        NO_BUTTON,
        NO_KEY,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    for widget in (app.field("alpha").bar, app.field("scaling").box, app.field("iterations").box):
        QGuiApplication.sendEvent(widget, wheel)
    assert app.store.history.undo_label is None


@pytest.mark.parametrize(("typed", "words"), [("16,500", "16500 or 16.500"), ("abc", "not a number")])
def test_a_prediction_in_doubt_says_why(show, typed, words):
    app = show(showing("fit", x=X[:, 0]))
    QTest.keyClicks(app.field("predict").typed, typed + "\r")
    assert words in app.window.status.message.text()


def test_a_limit_on_the_examples_keeps_its_control_until_it_is_lifted(show):
    app = show(showing("fit").but(model={"examples": 5}))
    field = app.window.sidebar.fields["examples"]
    assert field.isVisible()
    field.bar.setValue(field.bar.maximum())
    app.settle()
    assert (app.scene.model.examples, field.isVisible()) == (None, False)


def test_ridge_shows_one_j(show):
    app = show(showing("results", "fit", ridge=10.0))
    shown = next(row[1] for row in app.panel("results").model.table if row[0] == "J")
    assert shown == pytest.approx(run(app.solution).costs[-1])


def test_a_diverging_run_stays_in_the_slice(show):
    panel = show(showing("slice", alpha=2.5)).panel("slice")
    (left, right, bottom, top), (theta, cost) = panel.lens.bounds, panel.landmarks()["theta"]
    assert left < theta < right
    assert bottom < cost < top


@pytest.mark.parametrize(("across", "up"), [(1, 1e-100), (1e-100, 1), (1e100, 1e-100)])
def test_a_diverged_theta_overflows_without_a_warning(across, up):
    design = best_fit(solve(scene_of(X[:, 0] * across, X[:, 1] * up))).design
    hypothesis = design.hypothesis(np.array([1e300, 1e300]))
    assert not np.isfinite(hypothesis.cost())


def test_rounding_is_not_drawn_as_overfitting(show):
    app = show(scene_of(X[:, 0], 2 * X[:, 0] + 1, holdout=0.3).but(view={"panels": ("degrees",)}))
    assert "fits perfectly" in app.panel("degrees").accessibleDescription()


def test_an_inferred_alpha_is_not_offered_as_the_students(show):
    app = show(showing("contour"))
    for alpha in (0.01, 0.02):
        dialog = CheckDialog(app.window, app.store)
        history = literal_descent(scaled_design(X), Y, alpha, 20)
        dialog.text.setPlainText("\n".join(" ".join(map(str, theta)) for theta in history))
        dialog.check()
        app.settle()
        assert "Your run is right" in app.panel("check").describe()


def test_keys_leave_the_table_alone_where_it_is_not_on_show(show):
    app = show()
    data = app.scene.data
    for command in ("matrices", "add", "select-all", "delete"):
        app.do(command)
    assert app.scene.data is data

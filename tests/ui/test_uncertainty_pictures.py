"""The bands, the fan and the hover, as they are drawn."""

import numpy as np
import pytest
import statsmodels.api as sm

import ml_explorer as mx
from ml_explorer.files.samples import sample_scene
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.lessons.facts import figures
from ml_explorer.model.regression.fan import fan
from ml_explorer.ui.kit.theme import look
from tests.recording import record


def points(scene):
    return scene.take(("x", "y"), scene.data.rows()).T


def test_both_bands_follow_a_drag_and_agree_with_statsmodels(show):
    app = show(sample_scene("line"))
    app.field("bands").box.click()
    app.settle()
    start = app.panel("fit").landmarks()["point"]
    app.press("fit", start)
    app.move("fit", (start[0] - 1, start[1] - 3))
    assert app.scene.drag
    x, y = points(app.scene)
    theirs, drawing = sm.OLS(y, sm.add_constant(x)).fit(), record(app.panel("fit"))
    for band, of_a_point in zip(drawing.all("polygon", fill=look().best), (True, False), strict=True):
        lower, upper = np.split(drawing.in_data(band), 2)
        expected = theirs.get_prediction(sm.add_constant(lower[:, 0])).conf_int(obs=of_a_point)
        assert np.column_stack([lower[:, 1], upper[::-1, 1]]) == pytest.approx(expected, rel=1e-8)


def test_each_group_has_its_bands_on_the_original_axes(show):
    rng, right = np.random.default_rng(5), np.arange(40) % 2
    x = rng.uniform(1, 9, 40)
    y = np.exp(0.2 * x + right + rng.normal(0, 0.2, 40))
    table = {"x": x, "side": np.array(["left", "right"])[right], "y": y}
    scene = mx.fit(table, target="log(y)", features=["x", "side"]).solution.scene
    app = show(scene.but(view={"panels": ("fit",), "bands": True, "original_axes": True}))
    theirs = sm.OLS(np.log(y), np.column_stack([np.ones(40), x, right])).fit()
    drawing = record(app.panel("fit"))
    for group in (0, 1):
        bands = drawing.all("polygon", fill=look().serial(group))
        for band, of_a_point in zip(bands, (True, False), strict=True):
            lower, upper = np.split(drawing.in_data(band), 2)
            rows = np.array([[1, place, group] for place in lower[:, 0]])
            expected = np.exp(theirs.get_prediction(rows).conf_int(obs=of_a_point))
            seen = expected[:, 1] < drawing.lens.bounds[3]
            assert seen.mean() > 0.8
            assert np.column_stack([lower[:, 1], upper[::-1, 1]])[seen] == pytest.approx(
                expected[seen], rel=1e-8
            )


def test_with_ridge_there_are_no_bands_and_the_window_says_why(show):
    app = show(sample_scene("line").but(model={"ridge": 1.0}, view={"panels": ("fit", "results")}))
    assert not app.window.status.notices
    assert "ridge" in app.panel("results").caption_line.text
    app.change(view={"bands": True})
    assert not record(app.panel("fit")).all("polygon")
    assert "ridge" in app.window.status.notices[0]


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_the_results_and_the_prediction_show_their_intervals(show, size):
    app = show(sample_scene("line").but(view={"panels": ("fit", "results"), "predict": (4.0,)}), size)
    x, y = points(app.scene)
    theirs = sm.OLS(y, sm.add_constant(x)).fit()
    table = app.panel("results").model.table
    slope = [row for row in table if row[0].startswith("θ₁")][-1]
    assert slope[-3:] == pytest.approx([*theirs.conf_int()[1], theirs.pvalues[1]], rel=1e-8)
    assert len(slope) == (7 if size[0] == 1920 else 4)
    low, high = theirs.get_prediction([1, 4]).conf_int(obs=True)[0]
    assert app.field("predict").intervals.new_point.text.endswith(f"{low:.4g} to {high:.4g}")
    found = figures(app.solution, ["high1", "p_value1", "prediction_low"])
    assert [found["high1"], found["p_value1"], found["prediction_low"]] == pytest.approx([*slope[-2:], low])


@pytest.mark.parametrize("generated", [True, False])
def test_other_samples_stay_as_a_fan_and_can_be_undone(show, generated):
    scene = sample_scene("line")
    app = show(scene if generated else new_scene(mx.load({name: scene.data[name] for name in "xy"})))
    first = app.scene
    for control, count in (("resample", 1), ("resample-fifty", 50)):
        app.field(control).button.click()
        app.settle()
        assert (app.scene.data is not first.data) == generated
        thetas, drawing = fan(app.solution).thetas, record(app.panel("fit"))
        ends = drawing.in_data(drawing.one("segments", colour=look().best))
        assert len(ends) == count
        assert ends[..., 1] == pytest.approx(thetas[:, :1] + thetas[:, 1:] * ends[..., 0])
        drawing, x = record(app.panel("contour")), points(app.scene)[0]
        minima = drawing.in_data(drawing.one("dots", colour=look().best, shape="dot"))
        assert minima == pytest.approx(thetas @ [[1, 0], [x.mean(), x.std(ddof=1)]])
    app.field("clear-samples").button.click()
    app.settle()
    assert not record(app.panel("fit")).all("segments", colour=look().best)
    for _ in range(3):
        app.do("undo")
    assert app.scene == first


def test_hovering_shows_the_line_without_that_point(show):
    app = show(sample_scene("outlier"))
    x, y = points(app.scene)
    app.hover("fit", (x[0], y[0]))
    drawing, without = record(app.panel("fit")), np.polyfit(x[1:], y[1:], 1)
    line = drawing.in_data(drawing.one("curve", colour=look().ink, dashed=True))
    assert line[:, 1] == pytest.approx(np.polyval(without, line[:, 0]))
    move = np.polyval(without - np.polyfit(x, y, 1), x[0])
    assert f"{move:.3g} higher" in app.panel("fit").pointer.hint
    app.change(view={"best_fit": False})
    assert not record(app.panel("fit")).all("curve", dashed=True)


@pytest.mark.parametrize("sample", ["cars", "taipei-homes"])
def test_in_small_panels_both_bands_are_named_and_no_leader_or_title_is_spoilt(show, sample):
    app = show(sample_scene(sample).but(view={"panels": ("fit", "bowl", "contour", "cost"), "bands": True}))
    fit, surface = (record(app.panel(name)) for name in ("fit", "bowl"))
    assert sum("95 % band" in text for text in fit.words) == 2
    assert not [text for text in surface.words if text.endswith("…")] + surface.clipped_texts()
    for drawing in (fit, surface):
        for leader in drawing.all("segments", width=0.8):
            on_it = np.linspace(*leader.pixels.reshape(2, 2), 20)[4:-2]
            boxes = [text.box for text in (*drawing.texts, *drawing.names)]
            assert not any(box.contains(*spot) for box in boxes for spot in on_it.tolist())

"""Intervals, p-values and bands against statsmodels, and what is said where there are none."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import ml_explorer as mx
from ml_explorer.cli import main
from ml_explorer.model.regression.row_split import split

GROUPS = ["group[T.south]", "group[T.west]"]
# Our options, the same model as a formula, and its terms in our order.
MODELS = {
    "line": ({"features": ["a"]}, "y ~ a", ["Intercept", "a"]),
    "no intercept": ({"features": ["a", "b"], "intercept": False}, "y ~ a + b - 1", ["a", "b"]),
    "cubic": (
        {"features": ["a"], "degree": 3, "scaling": "range"},
        "y ~ a + I(a**2) + I(a**3)",
        ["Intercept", "a", "I(a ** 2)", "I(a ** 3)"],
    ),
    "product": ({"features": ["a", "b"], "products": "a*b"}, "y ~ a * b", ["Intercept", "a", "b", "a:b"]),
    "category": ({"features": ["a", "group"]}, "y ~ a + group", ["Intercept", "a", *GROUPS]),
    "category and product": (
        {"features": ["a", "group"], "products": "a*group"},
        "y ~ a * group",
        ["Intercept", "a", *GROUPS, *(f"a:{group}" for group in GROUPS)],
    ),
    "transforms": (
        {"target": "log(y)", "features": ["sqrt(a)", "1/b", "group"]},
        "np.log(y) ~ np.sqrt(a) + I(1 / b) + group",
        ["Intercept", "np.sqrt(a)", "I(1 / b)", *GROUPS],
    ),
    "product alone": ({"features": ["a"], "products": "a*b"}, "y ~ a + a:b", ["Intercept", "a", "a:b"]),
}


def table(rows=80):
    rng = np.random.default_rng(7)
    frame = pd.DataFrame({"a": rng.uniform(1, 9, rows), "b": rng.uniform(100, 900, rows)})
    frame["group"] = rng.choice(["north", "south", "west"], rows)
    frame["y"] = 40 + 3 * frame.a + frame.b / 200 + 4 * (frame.group == "west") + rng.normal(0, 3, rows)
    frame.loc[[3, 11], "a"] = frame.loc[20, "y"] = np.nan
    return frame


def close(ours, theirs):
    np.testing.assert_allclose(ours, np.asarray(theirs), rtol=1e-9)


@pytest.mark.parametrize("holdout", [0, 0.25])
@pytest.mark.parametrize("name", MODELS)
def test_agreement_with_statsmodels(name, holdout):
    (options, formula, terms), frame = MODELS[name], table()
    fit = mx.fit(frame, holdout=holdout, **{"target": "y", **options})
    theirs = smf.ols(formula, frame.iloc[split(fit.solution).training_rows]).fit(method="qr")
    assert fit.rows == 77 - round(77 * holdout)
    close(fit.theta, theirs.params[terms])
    close(fit.standard_errors, theirs.bse[terms])
    close(fit.intervals, theirs.conf_int().loc[terms])
    close(fit.p_values, theirs.pvalues[terms])
    new = pd.DataFrame({"a": [0.5, 4, 20], "b": [50.0, 400, 1000], "group": ["west", "north", "south"]})
    bands, expected = fit.predict_intervals(new), theirs.get_prediction(new)
    close(bands.mean, expected.conf_int())
    close(bands.prediction, expected.conf_int(obs=True))


def test_the_command_line(tmp_path, capsys):
    frame, path = table(), str(tmp_path / "a.csv")
    frame.to_csv(path, index=False)
    theirs = smf.ols("y ~ a + b", frame).fit()
    expected = theirs.get_prediction(pd.DataFrame({"a": [2], "b": [300]}))
    assert main(["fit", path, "--predict", "2,300", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    close(printed["intervals"], theirs.conf_int())
    close(printed["p_values"], theirs.pvalues)
    close(printed["mean_interval"], expected.conf_int()[0])
    close(printed["prediction_interval"], expected.conf_int(obs=True)[0])
    main(["fit", path, "--predict", "2,300"])
    text = capsys.readouterr().out
    for value in (printed["intervals"][1][0], printed["p_values"][2], printed["prediction_interval"][1]):
        assert f"{value:.10g}" in text


def test_the_command_line_with_a_category_and_a_logarithm(tmp_path, capsys):
    frame, path = table(), str(tmp_path / "a.csv")
    frame.to_csv(path, index=False)
    theirs = smf.ols("np.log(y) ~ group + np.log(a)", frame).fit()
    expected = theirs.get_prediction(pd.DataFrame({"group": ["west"], "a": [2]}))
    main(["fit", path, "--target", "log(y)", "--features", "group,log(a)", "--predict", "west,2", "--json"])
    printed = json.loads(capsys.readouterr().out)
    close(printed["intervals"], theirs.conf_int())
    close(printed["p_values"], theirs.pvalues)
    close(printed["prediction_interval"], expected.conf_int(obs=True)[0])


def test_intervals_cover_the_truth_95_times_in_100():
    """With six rows the normal distribution in place of Student's would cover only 88."""
    rng, x, trials = np.random.default_rng(1), np.arange(6.0)[:, None], 600
    hits = np.zeros(3)
    for _ in range(trials):
        fit = mx.fit(x, 2 + 0.8 * x[:, 0] + rng.normal(size=6), predict=[5])
        ends = np.array([fit.intervals[1], fit.mean_interval, fit.prediction_interval])
        truths = np.array([0.8, 6, 6 + rng.normal()])
        hits += (ends[:, 0] < truths) & (truths < ends[:, 1])
    assert hits / trials == pytest.approx([0.95] * 3, abs=0.025)


def test_bands_keep_their_digits_on_timestamps():
    x, y = np.arange(30.0)[:, None], np.random.default_rng(2).normal(size=30)
    near, far = (mx.fit(x + start, y, degree=4, predict=[start + 7.5]) for start in (0, 1.7e9))
    close(far.mean_interval, near.mean_interval)
    close(far.p_values[-1], near.p_values[-1])


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"ridge": 1}, "ridge"),
        ({"loss": "huber"}, "squared error"),
        ({"features": ["a", "twice"]}, "singular"),
        ({"examples": 3}, "more rows"),
    ],
)
def test_where_there_are_none_it_says_why(options, reason):
    frame = table().assign(twice=lambda frame: 2 * frame.a)
    fit = mx.fit(frame, target="y", predict=[1, 2], **{"features": ["a", "b"], **options})
    keys = ("standard_errors", "intervals", "p_values", "mean_interval", "prediction_interval")
    assert [fit.to_dict()[key] for key in keys] == [None] * 5
    assert any(text.startswith("No intervals") and reason in text for text in fit.notices)
    with pytest.raises(mx.InputError, match=reason):
        fit.predict_intervals([[1, 2]])


def test_descent_has_intervals_only_at_the_minimum():
    close(mx.fit(table(), method="descent").intervals, mx.fit(table()).intervals)
    assert mx.fit(table(), method="descent", iterations=2).intervals is None


def test_a_perfect_fit_has_no_p_values():
    fit = mx.fit(np.arange(5.0)[:, None], 0.1 * np.arange(5.0))
    assert fit.p_values is None
    assert fit.intervals[1] == pytest.approx([0.1, 0.1])


def test_figures_asked_for_later_ignore_changes_to_the_callers_arrays():
    cells = table().dropna()[["a", "b", "y"]].to_numpy(copy=True)
    for options in ({}, {"loss": "huber"}, {"method": "descent", "variant": "stochastic", "iterations": 50}):
        mine = cells.copy()
        expected = mx.fit(mine, holdout=0.2, predict=[1, 2], **options).to_dict()
        fit = mx.fit(mine, holdout=0.2, predict=[1, 2], **options)
        mine[:] = 0
        assert fit.to_dict() == expected


def test_scipy_is_not_imported_for_a_plain_fit():
    code = "import sys, ml_explorer as mx; mx.fit([[1, 2], [2, 3], [3, 7]]).notices"
    code += "; print('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


def nearly_dependent(frame, **options):
    return [text for text in mx.fit(frame, target="y", **options).notices if "nearly dependent" in text]


def test_nearly_dependent_features_are_named():
    frame = table().assign(feet=lambda frame: (frame.b * 10.7639).round())
    (text,) = nearly_dependent(frame)
    assert text.startswith("“b”, “feet” are")
    assert nearly_dependent(frame, degree=2) == [text]
    assert not nearly_dependent(frame, ridge=1)


def test_every_part_of_a_rounded_total_is_named():
    frame = table().assign(
        total=lambda frame: (frame.b + 30 * frame.a).round(-2) / 9 + frame.b + 30 * frame.a
    )
    assert nearly_dependent(frame)[0].startswith("“a”, “b”, “total” are")


def test_powers_and_products_are_not_nagged_about():
    frame = table().assign(a=lambda frame: frame.a + 2000)
    assert not nearly_dependent(frame, degree=5, products="a*b")
    assert not nearly_dependent(frame, features=["a", "log(a)"])


def test_a_rare_first_level_is_not_nagged_about():
    frame = table(3000)
    frame.loc[0, "group"] = "east"
    assert not nearly_dependent(frame, features=["a", "group"])

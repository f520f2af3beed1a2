from datetime import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest

import ml_explorer as mx
from tests.oracles import exact_theta

rng = np.random.default_rng(0)
X, Y = rng.normal(size=(12, 2)), rng.normal(size=12)
COLUMNS = {"a": X[:, 0], "b": X[:, 1], "price": Y}


@pytest.mark.parametrize(
    "arguments",
    [
        (X, Y),
        (X.tolist(), Y.tolist()),
        (X, Y[:, None]),
        (np.column_stack([X, Y]),),
        (COLUMNS,),
        (pd.DataFrame(COLUMNS),),
        (pl.DataFrame(COLUMNS),),
        (pd.DataFrame(X), pd.Series(Y)),
        (pl.DataFrame(X), pl.Series("y", Y)),
        ({"y": X[:, 0], "b": X[:, 1]}, Y),
        (mx.load(COLUMNS),),
    ],
)
def test_every_kind_of_table_gives_the_same_fit(arguments):
    assert mx.fit(*arguments).theta == pytest.approx(exact_theta(X, Y), rel=1e-14)


def test_predictions_take_rows_or_names():
    result = mx.fit(COLUMNS)
    expected = result.theta[0] + X @ result.theta[1:]
    for inputs in (
        X,
        X.tolist(),
        {"B": X[:, 1], "a": X[:, 0]},
        pd.DataFrame(COLUMNS),
        pl.DataFrame(COLUMNS),
        mx.load(COLUMNS),
    ):
        assert result.predict(inputs) == pytest.approx(expected)
    assert result.predict(X[0]) == pytest.approx(expected[:1])
    assert mx.fit(X[:, 0], Y).predict([1, 2, 3]).shape == (3,)
    with pytest.raises(mx.InputError, match="“a”, “b”"):
        result.predict(np.ones((2, 3)))


def test_a_labelled_row_and_a_file_are_predicted_by_name(tmp_path):
    result = mx.fit(COLUMNS)
    (tmp_path / "new.csv").write_text("b;a\n2,5;1\n")
    for inputs in (pd.Series({"b": 2.5, "a": 1}), {"b": 2.5, "a": 1}, tmp_path / "new.csv"):
        assert result.predict(inputs) == pytest.approx([result.theta @ [1, 1, 2.5]])


@pytest.mark.parametrize(
    "inputs",
    [
        pd.DataFrame({"day": pd.to_datetime(["2024-01-09"])}),
        pd.Series(pd.to_datetime(["2024-01-09"])),
        pl.DataFrame({"day": [datetime(2024, 1, 9)]}),
        np.array(["2024-01-09"], "datetime64[ns]"),
        {"day": datetime(2024, 1, 9)},
        ["2024-01-09"],
    ],
)
def test_dates_to_predict_for_count_in_days_too(inputs):
    result = mx.fit({"day": pd.date_range("2024-01-01", periods=3), "y": [1, 2, 3]})
    assert result.predict(inputs) == pytest.approx([9])


def test_a_name_with_a_comma_is_quoted_in_a_list():
    result = mx.fit({"area, m²": X[:, 0], "b": X[:, 1], "y": Y}, features='b, "area, m²"')
    assert result.features == ["b", "area, m²"]


def test_the_callers_arrays_are_left_alone_and_may_change_later():
    x = X.copy()
    data, result = mx.load(x), mx.fit(x, Y)
    before = result.predict(X)
    assert (x == X).all()
    x[:] = 0
    assert data["x1"].tolist() == X[:, 0].tolist()
    assert result.predict(X).tolist() == before.tolist()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mx.fit(X, Y[:5]), "12 rows"),
        (lambda: mx.fit(X, Y, degre=2), "degre"),
        (lambda: mx.fit({"y": Y}), "only “y”"),
        (lambda: mx.fit(np.ones((3, 600)), np.ones(3), degree=20), "10,000"),
        (lambda: mx.fit(X, Y, method="descent", alpha=9).predict(X), "diverged"),
        (lambda: mx.pca(X * 1e-200, standardize=False), "too small"),
        (lambda: mx.pca(X[:1]), "two complete rows"),
    ],
)
def test_mistakes_are_named(call, cause):
    with pytest.raises(mx.InputError, match=cause):
        call()


def test_explore_shows_a_window_with_the_checked_run(qtbot):
    from tests.driver import Driver
    from tests.oracles import literal_descent, scaled_design

    window = mx.explore(
        COLUMNS, features="a,b", block=False, history=literal_descent(scaled_design(X), Y, -0.1, 20)
    )
    try:
        assert window.isVisible()
        assert "Wrong sign" in Driver(window).panel("check").describe()
    finally:
        window.close_now()
